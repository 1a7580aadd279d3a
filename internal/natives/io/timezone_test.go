package io

import (
	"io/fs"
	"testing"
	"testing/fstest"
	"time"
)

func TestZoneID(t *testing.T) {
	link := &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../usr/share/zoneinfo//Asia/Tokyo")}
	text := func(s string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(s)} }
	debian := fstest.MapFS{"etc/timezone": text("Europe/Rome\n"), localZoneFile: link}
	copied := fstest.MapFS{localZoneFile: text("b"), zoneFolder + "/Africa/Lagos": text("a"), zoneFolder + "/Asia/Seoul": text("b")}
	for _, tt := range []struct {
		rule, variable string
		root           fs.FS
		release        int
		want           string
	}{
		{"TZ wins, without its prefixes", ":posix/America/Lima", debian, 17, "America/Lima"},
		{"Debian's file comes next", "", debian, 17, "Europe/Rome"},
		{"JDK 25 follows the link instead", "", debian, 25, "Asia/Tokyo"},
		{"a copy is found by its content", "", copied, 17, "Asia/Seoul"},
		{"there may be no zone", "", fstest.MapFS{}, 17, ""},
	} {
		if got := zoneID(tt.variable, tt.root, tt.release); got != tt.want {
			t.Errorf("%s: got %q; want %q", tt.rule, got, tt.want)
		}
	}
}

func TestOffsetID(t *testing.T) {
	july := time.Date(2020, 7, 1, 0, 0, 0, 0, time.UTC)
	for variable, want := range map[string]string{
		"": "GMT", "nonsense": "GMT", "XYZ3:30": "GMT-03:30", "CET-1CEST,M3.5.0,M10.5.0/3": "GMT+02:00",
	} {
		if got := offsetID(variable, july); got != want {
			t.Errorf("offsetID(%q) = %q; want %q", variable, got, want)
		}
	}
}
