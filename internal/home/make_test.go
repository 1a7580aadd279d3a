package home

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gojava/internal/jdk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.RemoveAll(path)) // Writing in place would change every hard link.
	must(t, os.WriteFile(path, []byte(text), 0o755))
}

// newScene makes a new folder the current one, with a gojava and JDKs 8 and 17. Each file holds its own name.
func newScene(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name := range strings.FieldsSeq(`gojava 17/lib/modules 17/conf/net 17/bin/java 17/bin/javac 17/bin/jshell 17/bin/other
		8/jre/lib/rt.jar 8/lib/tools.jar 8/bin/java 8/bin/javac 8/jre/bin/java 8/jre/bin/keytool`) {
		write(t, name, name)
	}
	write(t, "17/release", `JAVA_VERSION="17.0.1"`)
	write(t, "8/release", `JAVA_VERSION="1.8.0_1"`)
}

func tryMake(folder, from string) (Home, error) {
	j, err := jdk.Open(from)
	if err != nil {
		return Home{}, err
	}
	return Make(folder, j, "gojava")
}

func mustMake(t *testing.T, folder, from string) Home {
	t.Helper()
	made, err := tryMake(folder, from)
	must(t, err)
	return made
}

// holds takes a path and its text each, or "" for a path that must not exist.
func holds(t *testing.T, files ...string) {
	t.Helper()
	for file := range slices.Chunk(files, 2) {
		text, _ := os.ReadFile(file[0])
		if _, err := os.Lstat(file[0]); string(text) != file[1] || (err == nil) != (file[1] != "") {
			t.Errorf("%s holds %q, %v; want %q", file[0], text, err, file[1])
		}
	}
}

func TestToolsAreGojavaAndTheRestIsTheJDKs(t *testing.T) {
	newScene(t)
	mustMake(t, "a home", "17")
	holds(t, "a home/bin/java", "gojava", "a home/bin/javac", "gojava", "a home/bin/jar", "", "a home/bin/other", "17/bin/other", "a home/conf/net", "17/conf/net")
	made := mustMake(t, "old", "8")
	holds(t, "old/jre/bin/keytool", "gojava", "old/jre/../bin/javac", "gojava", "old/jre/../lib/tools.jar", "8/lib/tools.jar")
	if j, err := jdk.Open("old"); err != nil || j.JavaHome != made.Folder+"/jre" {
		t.Errorf("the home opens as %+v, %v", j, err)
	}
}

func TestAnImageWithoutProgramsGetsJava(t *testing.T) {
	newScene(t)
	must(t, os.RemoveAll("17/bin"))
	mustMake(t, "home", "17")
	holds(t, "home/bin/java", "gojava")
}

func TestEachJDKHasItsPlaceInTheCache(t *testing.T) {
	newScene(t)
	cache, err := realPath(t.TempDir())
	must(t, err)
	t.Setenv("XDG_CACHE_HOME", cache)
	must(t, os.CopyFS("another 17", os.DirFS("17")))
	first := mustMake(t, "", "17").Folder
	if !strings.HasPrefix(first, cache+"/gojava/") || first == mustMake(t, "", "another 17").Folder {
		t.Errorf("the home is %s", first)
	}
	if again := mustMake(t, "", first).Folder; again != first {
		t.Errorf("made from itself, %s became %s", first, again)
	}
}

func TestMakingAgainWritesNothing(t *testing.T) {
	newScene(t)
	mustMake(t, "home", "17")
	for _, name := range []string{markerName, "bin/java", "lib"} {
		must(t, os.Link("home/"+name, "before")) // This also keeps the inode from being used again.
		mustMake(t, "home", "home")
		before, _ := os.Lstat("before")
		after, _ := os.Lstat("home/" + name)
		if !os.SameFile(before, after) {
			t.Errorf("%s was replaced", name)
		}
		must(t, os.Remove("before"))
	}
}

func TestMakingAgainFollowsChanges(t *testing.T) {
	newScene(t)
	mustMake(t, "home", "17")
	write(t, "gojava", "newer")
	write(t, "17/bin/jar", "jar")
	must(t, os.Remove("17/bin/jshell"))
	must(t, os.Remove("home/conf"))
	must(t, os.Rename("17", "moved"))
	must(t, os.Rename("home", "here"))
	mustMake(t, "here", "moved")
	holds(t, "here/bin/java", "newer", "here/bin/jar", "newer", "here/bin/jshell", "", "here/conf/net", "17/conf/net")

	mustMake(t, "here", "8")
	holds(t, "here/jre/bin/java", "newer", "here/conf", "", "here/bin/other", "")
	mustMake(t, "here", "moved")
	holds(t, "here/jre", "", "here/lib/modules", "17/lib/modules", "8/jre/bin/java", "8/jre/bin/java")
}

func TestTheUsersFilesStay(t *testing.T) {
	newScene(t)
	mustMake(t, "home", "8")
	mine := []string{"home/bin/javac", "mine", "home/bin/jshell", "mine", "home/jre/bin/tool", "mine", "home/release", "mine", "home/notes", "mine"}
	for file := range slices.Chunk(mine, 2) {
		write(t, file[0], file[1])
	}
	write(t, "gojava", "newer")
	for range 2 {
		if kept := mustMake(t, "home", "17").Kept; !slices.Equal(kept, []string{"bin/javac", "bin/jshell", "release"}) {
			t.Errorf("kept %q", kept)
		}
		holds(t, append(mine, "home/bin/java", "newer", "home/jre/bin/java", "")...)
	}
}

func TestALinkInPlaceOfAFolderIsNotFollowed(t *testing.T) {
	newScene(t)
	mustMake(t, "home", "17")
	must(t, os.Rename("home/bin", "mine"))
	must(t, os.Symlink("../mine", "home/bin"))
	write(t, "gojava", "newer")
	if kept := mustMake(t, "home", "17").Kept; !slices.Equal(kept, []string{"bin"}) {
		t.Errorf("kept %q", kept)
	}
	holds(t, "mine/java", "gojava")
}

func TestAnInterruptedRunIsFinished(t *testing.T) {
	newScene(t)
	mustMake(t, "home", "17")
	record, err := readMarker("home")
	must(t, err)
	record.Made["bin/java"] = append(record.Made["bin/java"], fileOf([]byte("newer")))
	must(t, record.write("home"))
	write(t, "home/bin/java", "newer")
	write(t, "home/"+scratchName, "half")
	write(t, "gojava", "newest")
	mustMake(t, "home", "17")
	holds(t, "home/bin/java", "newest", "home/bin/javac", "newest", "home/"+scratchName, "")
}

func TestSeveralRunsAtOnce(t *testing.T) {
	newScene(t)
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			if made, err := tryMake("new/home", []string{"8", "17"}[i%2]); err != nil || made.Kept != nil {
				t.Errorf("made %+v, %v", made, err)
			}
		})
	}
	runs.Wait()
	holds(t, "new/home/bin/javac", "gojava")
}

func TestRefusals(t *testing.T) {
	newScene(t)
	write(t, "later/"+markerName, `{"version": 2, "made": "otherwise"}`)
	write(t, "cut/"+markerName, `{"version": 1, "jd`)
	write(t, "bare/"+markerName, `{}`)
	write(t, "stray/"+markerName, `{"version": 1, "jdk": "/jdk", "made": {"lib/modules": ["folder"]}}`)
	for folder, want := range map[string]string{
		"8":          "is not empty, and gojava did not make it",
		"17":         "is part of the JDK itself",
		"17/new/one": "is part of the JDK itself",
		"gojava":     "not a directory",
		"a:b":        "has a colon",
		"later":      "has version 2, and this gojava knows only version 1",
		"cut":        "is damaged",
		"bare":       "is damaged",
		"stray":      `"lib/modules" is no path in a home`,
	} {
		if _, err := tryMake(folder, "17"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", folder, err, want)
		}
	}
	holds(t, "8/bin/java", "8/bin/java", "8/"+markerName, "", "17/new", "", "later/bin", "")
}
