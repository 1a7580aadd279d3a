package classpath

import (
	"archive/zip"
	"errors"
	"io/fs"
	"slices"
	"testing"
)

func TestParseManifest(t *testing.T) {
	for _, tt := range []struct {
		rule, text, want string
		err              error
	}{
		{"lines may end in CRLF", "A: 1\r\nMain-Class: app.Main\r\n\r\n", "app.Main", nil},
		{"lines may end in CR", "A: 1\rMain-Class: app.Main\r", "app.Main", nil},
		{"a space continues a line", "Main-Class: ap\r\n p.Ma\n in\n", "app.Main", nil},
		{"names have any case", "main-class: app.Main  \n", "app.Main", nil},
		{"the last of a name wins", "Main-Class: app.Wrong\nMain-Class: app.Main\n", "app.Main", nil},
		{"an unended line is dropped", "A: 1\nMain-Class: app.Main", "", nil},
		{"later sections do not count", "A: 1\n\nName: app/\nMain-Class: app.Main\n", "", nil},
		{"a space must follow the colon", "Main-Class:app.Main\n", "", ErrBadManifest},
		{"the first line continues nothing", " Main-Class: app.Main\n", "", ErrBadManifest},
	} {
		if got, err := ParseManifest([]byte(tt.text)); !errors.Is(err, tt.err) || got.MainClass() != tt.want {
			t.Errorf("%s: got %q, %v; want %q, %v", tt.rule, got.MainClass(), err, tt.want, tt.err)
		}
	}
}

func TestManifestClassPath(t *testing.T) {
	for _, tt := range []struct {
		rule, value string
		want        []Reference
	}{
		{"elements are relative to the JAR", "a.jar  ../b.jar", []Reference{{"/app/a.jar", false}, {"/b.jar", false}}},
		{"escapes are decoded", "my%20libs/c++.jar", []Reference{{"/app/my libs/c++.jar", false}}},
		{"only a slash or a dot makes a folder", "out/ out .", []Reference{{"/app/out", true}, {"/app/out", false}, {"/app", true}}},
		{"file URLs are paths", "file:/x.jar file:///y.jar /z.jar", []Reference{{"/x.jar", false}, {"/y.jar", false}, {"/z.jar", false}}},
		{"other URLs and bad escapes are dropped", "jrt:/java.sql 100%.jar", nil},
	} {
		got := must(ParseManifest([]byte("Class-Path: " + tt.value + "\n"))).ClassPath("/app/app.jar")
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", tt.rule, got, tt.want)
		}
	}
}

func TestOnlyTheLauncherMindsTheManifestsCase(t *testing.T) {
	inFolderWith(t, map[string][]byte{"app.jar": zipOf(zip.Deflate, "", "META-INF/manifest.mf", "Multi-Release: TRUE\n")})
	if manifest, err := must(OpenJar("app.jar")).Manifest(); err != nil || !manifest.MultiRelease() {
		t.Errorf("Manifest = %v, %v", manifest, err)
	}
	if _, err := PeekManifest("app.jar"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("PeekManifest: %v", err)
	}
}

func TestVersionedName(t *testing.T) {
	jar := must(jarOf(zipOf(zip.Store, "", "A", "", "META-INF/versions/9/A", "", "META-INF/versions/11/A", "", "META-INF/versions/99/A", "")))
	for release, want := range map[int]string{8: "A", 10: "META-INF/versions/9/A", 17: "META-INF/versions/11/A"} {
		if got := jar.VersionedName("A", release); got != want {
			t.Errorf("on %d: got %q, want %q", release, got, want)
		}
	}
}
