package classpath

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const class = "a/B.class"

// inFolderWith changes to a new folder that holds the given files.
func inFolderWith(t *testing.T, files map[string][]byte) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		check(os.MkdirAll(filepath.Dir(name), 0o755))
		check(os.WriteFile(name, content, 0o644))
	}
}

func TestFind(t *testing.T) {
	jar := zipOf(zip.Deflate, "", class, "content")
	inFolderWith(t, map[string][]byte{
		"old/" + class: nil, "new/" + class: nil, "folder.jar/" + class: nil, "nested/" + class + "/x": nil, "flat/a": nil, "big/" + class: nil,
		"app.jar": jar, "no-suffix": jar, "cut.jar": jar[:40], "empty.jar": nil,
		"damaged.jar": patchHeader(jar, 42, 1), "bomb.jar": patchHeader(jar, 24, 1<<31),
		"pointer.jar": zipOf(zip.Store, "", manifestName, "Class-Path: app.jar\n"),
	})
	check(os.Symlink("loop", "loop"))
	check(syscall.Mkfifo("pipe", 0o644))
	check(os.Truncate("big/"+class, MaxFileSize+1))
	for _, tt := range []struct {
		rule, path, want string
		err              error
	}{
		{"the first entry wins", "old:new:app.jar", "old", nil},
		{"missing and broken entries are skipped", "typo:loop:pipe:cut.jar:empty.jar:app.jar", "app.jar", nil},
		{"a damaged copy is skipped", "damaged.jar:new", "new", nil},
		{"only a regular file is a class", "nested:flat:new", "new", nil},
		{"a folder may be named like a JAR", "folder.jar", "folder.jar", nil},
		{"a JAR may have any name", "no-suffix", "no-suffix", nil},
		{"manifests are ignored", "pointer.jar", "", fs.ErrNotExist},
		{"a damaged copy alone is absent", "damaged.jar", "", fs.ErrNotExist},
		{"an oversized copy in a JAR ends the search", "bomb.jar:new", "bomb.jar", ErrTooLarge},
		{"an oversized file ends the search", "big:new", "big", ErrTooLarge},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			_, entry, err := NewPath(strings.Split(tt.path, ":")).Find(class)
			if !errors.Is(err, tt.err) || (entry == nil) != (tt.want == "") || entry != nil && entry.String() != tt.want {
				t.Errorf("Find on %q = %v, %v; want %q, %v", tt.path, entry, err, tt.want, tt.err)
			}
		})
	}
}

func TestPathOpensLateAndRemembersWhy(t *testing.T) {
	inFolderWith(t, nil)
	path := NewPath([]string{"html.jar"})
	path.Append("late.jar")
	check(os.WriteFile("html.jar", []byte("<html>"), 0o644))
	check(os.WriteFile("late.jar", zipOf(zip.Store, "", class, ""), 0o644))
	if _, _, err := path.Find(class); err != nil {
		t.Fatal(err)
	}
	check(os.Remove("html.jar"))
	if _, err := slices.Collect(path.Elements())[0].Open(); err == nil || err.Error() != "html.jar: not a JAR or ZIP file" {
		t.Errorf("the reason for skipping html.jar is %v", err)
	}
}

func TestDirNamesFollowsLinksButNotLoops(t *testing.T) {
	inFolderWith(t, map[string][]byte{"out/" + class: nil, "elsewhere/C.class": nil})
	check(os.Symlink("../elsewhere", "out/linked"))
	check(os.Symlink("..", "out/a/up"))
	if got, want := slices.Collect(Dir("out").Names()), []string{class, "linked/C.class"}; !slices.Equal(got, want) {
		t.Errorf("Names = %q, want %q", got, want)
	}
}

func TestExpandWildcards(t *testing.T) {
	inFolderWith(t, map[string][]byte{
		"top.jar": nil, "lib/a.jar": nil, "lib/b.zip": nil, "lib/c.Jar": nil, "lib/d:e.jar": nil, "lib/deep/f.jar": nil,
		"upper/G.JAR": nil, "star/*": nil, "star/h.jar": nil,
	})
	for _, tt := range []struct{ rule, path, want string }{
		{"only JARs in the folder itself match", "out:lib/*", "out:lib/a.jar"},
		{"the suffix may be upper case", "upper/*", "upper/G.JAR"},
		{"a lone star is the current folder", "*::x", "top.jar::x"},
		{"no other pattern is a wildcard", "lib/*.jar:lib*", "lib/*.jar:lib*"},
		{"a wildcard without matches stays", "absent/*", "absent/*"},
		{"a file named star is itself", "star/*", "star/*"},
	} {
		if got := ExpandWildcards(tt.path); got != tt.want {
			t.Errorf("%s: %q became %q, want %q", tt.rule, tt.path, got, tt.want)
		}
	}
}
