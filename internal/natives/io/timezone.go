package io

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
	"unicode"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/natives/native"
)

func timeZoneTable(host *native.Host) native.Table {
	return native.Table{Class: "java/util/TimeZone", Methods: []native.Method{
		{Method: "getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;", Func: func(t *java.Env, _ java.Args) (heap.Value, error) {
			return optionalString(t, zoneID(os.Getenv("TZ"), os.DirFS("/"), host.Release))
		}},
		{Method: "getSystemGMTOffsetID()Ljava/lang/String;", Func: func(t *java.Env, _ java.Args) (heap.Value, error) {
			return optionalString(t, offsetID(time.Now().In(systemZone(os.LookupEnv, os.DirFS("/"))), host.Release))
		}},
	}}
}

func optionalString(t *java.Env, s string) (heap.Value, error) {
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
func zoneID(variable string, root fs.FS, release jdk.Release) string {
	id := variable
	if id == "" && release.ReadsDebianTimeZone() {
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

// systemZone returns the zone as tzset(3) sees it: TZ names a file or is a rule, and otherwise means UTC.
func systemZone(lookupEnv func(string) (string, bool), root fs.FS) *time.Location {
	variable, set := lookupEnv("TZ")
	if !set {
		variable = "/" + localZoneFile
	}
	variable = strings.TrimPrefix(variable, ":")
	file := variable
	if !path.IsAbs(file) {
		folder, _ := lookupEnv("TZDIR")
		file = path.Join(cmp.Or(folder, zoneFolder), file)
	}
	data := zoneFile(root, strings.TrimPrefix(path.Clean(file), "/"))
	if data == nil {
		data = ruleAsZoneFile(variable)
	}
	zone, err := time.LoadLocationFromTZData("", data)
	if err != nil {
		return time.UTC
	}
	return zone
}

// zoneFile returns the content of a file, or nil if it cannot be that of a zone.
func zoneFile(root fs.FS, name string) []byte {
	const largest = 1 << 20 // Real ones have a few kilobytes.
	if info, err := fs.Stat(root, name); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	data, err := fs.ReadFile(root, name)
	if err != nil {
		return nil
	}
	return data
}

// ruleAsZoneFile wraps a POSIX rule such as "CET-1CEST", which Go reads only as the footer of a zone
// file (RFC 8536 §3.3). The file has a single unnamed type at offset zero and no transitions.
func ruleAsZoneFile(rule string) []byte {
	const block = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + "\x00\x00\x00\x01\x00\x00\x00\x01" +
		"\x00\x00\x00\x00\x00\x00" + "\x00"
	// Go would take "Etc/GMT+15" for a rule, but a name that is not in angle brackets has only letters.
	if end := strings.IndexAny(rule, "<+-0123456789"); end > 0 && strings.TrimFunc(rule[:end], unicode.IsLetter) != "" {
		return nil
	}
	return []byte(block + block + "\n" + rule + "\n")
}

// offsetID names the offset from GMT, which Java falls back on when it does not know the zone.
func offsetID(now time.Time, release jdk.Release) string {
	const monthsToSearch = 12
	for months := 0; release.FallsBackOnStandardOffset() && now.IsDST() && months < monthsToSearch; months++ {
		now = now.AddDate(0, -1, 0)
	}
	return "GMT" + strings.TrimPrefix(now.Format("Z07:00"), "Z")
}
