package io

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/natives/native"
)

func timeZoneTable(host *native.Host) native.Table {
	return native.Table{Class: "java/util/TimeZone", Methods: []native.Method{
		{Method: "getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;", Func: func(t *interp.Thread, _ interp.Args) (heap.Value, error) {
			return optionalString(t, zoneID(os.Getenv("TZ"), os.DirFS("/"), host.Release))
		}},
		{Method: "getSystemGMTOffsetID()Ljava/lang/String;", Func: func(t *interp.Thread, _ interp.Args) (heap.Value, error) {
			return optionalString(t, offsetID(os.Getenv("TZ"), time.Now()))
		}},
	}}
}

func optionalString(t *interp.Thread, s string) (heap.Value, error) {
	if s == "" {
		return heap.Null.Value(), nil
	}
	return native.Object(t.NewString(s))
}

const (
	localZoneFile = "etc/localtime"
	zoneFolder    = "usr/share/zoneinfo"
)

// zoneID returns the name of the machine's time zone, or "" if it has none.
func zoneID(variable string, root fs.FS, release int) string {
	id := variable
	if id == "" && release < 25 { // Later releases no longer read Debian's file.
		text, _ := fs.ReadFile(root, "etc/timezone")
		id, _, _ = strings.Cut(string(text), "\n")
	}
	if id == "" {
		target, _ := fs.ReadLink(root, localZoneFile)
		_, id, _ = strings.Cut(path.Clean(target), "zoneinfo/")
	}
	if id == "" {
		id = copiedZone(root)
	}
	return strings.TrimPrefix(strings.TrimPrefix(id, ":"), "posix/")
}

// copiedZone finds the zone of which the local zone file is a copy, as is usual in containers.
func copiedZone(root fs.FS) (id string) {
	local, err := fs.ReadFile(root, localZoneFile)
	if err != nil {
		return ""
	}
	matches := func(name string) bool {
		zone, err := fs.ReadFile(root, zoneFolder+"/"+name)
		return err == nil && bytes.Equal(zone, local)
	}
	for _, usual := range []string{"UTC", "GMT"} {
		if matches(usual) {
			return usual
		}
	}
	_ = fs.WalkDir(root, zoneFolder, func(file string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(file, zoneFolder+"/")
		if err == nil && entry.Type().IsRegular() && name != "posixrules" && name != "localtime" && matches(name) {
			id = name
			return fs.SkipAll
		}
		return nil // An unreadable folder is passed over.
	})
	return id
}

// offsetID names the present offset from GMT, which Java falls back on when it does not know the zone.
func offsetID(variable string, now time.Time) string {
	// Go reads a POSIX rule such as "CET-1CEST" only as the footer of a zone file (RFC 8536 §3.3),
	// so wrap it in one that has a single unnamed type at offset zero and no transitions.
	const block = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + "\x00\x00\x00\x01\x00\x00\x00\x01" +
		"\x00\x00\x00\x00\x00\x00" + "\x00"
	_, offset := now.Zone()
	if rule, err := time.LoadLocationFromTZData("", []byte(block+block+"\n"+variable+"\n")); offset == 0 && err == nil {
		now = now.In(rule)
	}
	return "GMT" + strings.TrimPrefix(now.Format("Z07:00"), "Z")
}
