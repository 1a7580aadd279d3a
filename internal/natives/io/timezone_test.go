package io

import (
	"io/fs"
	"testing"
	"testing/fstest"
	"time"

	"gojava/internal/jdk"
)

func TestZoneID(t *testing.T) {
	link := &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../usr/share/zoneinfo//Asia/Tokyo")}
	text := func(s string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(s)} }
	debian := fstest.MapFS{"etc/timezone": text("Europe/Rome\n"), localZoneFile: link}
	copied := fstest.MapFS{localZoneFile: text("b"), zoneFolder + "/Africa/Lagos": text("a"), zoneFolder + "/Asia/Seoul": text("b")}
	for _, tt := range []struct {
		rule, variable string
		root           fs.FS
		release        jdk.Release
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
	root := fstest.MapFS{
		localZoneFile:         {Data: ruleAsZoneFile("LOC-4")},
		zoneFolder + "/A/One": {Data: ruleAsZoneFile("ONE-1SUM")},
		"elsewhere/A/One":     {Data: ruleAsZoneFile("TWO-2")},
	}
	type variables = map[string]string
	for _, tt := range []struct {
		rule       string
		env        variables
		on8, later string
	}{
		{"without TZ the local file counts", nil, "GMT+04:00", "GMT+04:00"},
		{"an empty TZ is UTC", variables{"TZ": ""}, "GMT", "GMT"},
		{"so is nonsense", variables{"TZ": "nonsense"}, "GMT", "GMT"},
		{"a missing file is no rule", variables{"TZ": "Etc/GMT+15"}, "GMT", "GMT"},
		{"a rule counts westwards", variables{"TZ": "XYZ3:30"}, "GMT-03:30", "GMT-03:30"},
		{"a name may be in brackets", variables{"TZ": "<+0330>-3:30"}, "GMT+03:30", "GMT+03:30"},
		{"JDK 8 ignores daylight saving", variables{"TZ": "CET-1CEST,M3.5.0,M10.5.0/3"}, "GMT+01:00", "GMT+02:00"},
		{"also in a file", variables{"TZ": ":A/One"}, "GMT+01:00", "GMT+02:00"},
		{"TZ may be a path", variables{"TZ": ":/elsewhere/A/One"}, "GMT+02:00", "GMT+02:00"},
		{"TZDIR moves the folder", variables{"TZ": "A/One", "TZDIR": "/elsewhere"}, "GMT+02:00", "GMT+02:00"},
	} {
		now := july.In(systemZone(func(name string) (string, bool) {
			value, set := tt.env[name]
			return value, set
		}, root))
		if on8, later := offsetID(now, 8), offsetID(now, 11); on8 != tt.on8 || later != tt.later {
			t.Errorf("%s: got %s and %s; want %s and %s", tt.rule, on8, later, tt.on8, tt.later)
		}
	}
}
