package output

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inFolder makes a new folder the current one, with files given as a name and a content each.
func inFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for file := range slices.Chunk(files, 2) {
		must(t, os.MkdirAll(filepath.Dir(file[0]), 0o755))
		must(t, os.WriteFile(file[0], []byte(file[1]), 0o644))
	}
}

func claim(t *testing.T, name string) *File {
	t.Helper()
	file, err := new(Set).Claim("--out", name)
	must(t, err)
	return file
}

func holds(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func lists(t *testing.T, want ...string) {
	t.Helper()
	if got, _ := filepath.Glob("*"); !slices.Equal(got, want) {
		t.Errorf("the folder has %q, want %q", got, want)
	}
}

func TestClaimChangesNothing(t *testing.T) {
	inFolder(t, "old", "earlier")
	claim(t, "old").Stream()
	claim(t, "new").Stream()
	holds(t, "old", "earlier")
	lists(t, "old")
}

func TestClaimRefuses(t *testing.T) {
	var archive strings.Builder
	jar := zip.NewWriter(&archive)
	_, err := jar.Create("a.txt")
	must(t, err)
	must(t, jar.Close())
	inFolder(t, "app.war", archive.String(), "service", "#!/bin/sh\n"+archive.String(), "Main.bin", "\xCA\xFE\xBA\xBE", "args", "-cp .", "folder/file", "")
	must(t, os.Symlink("Main.java", "link"))
	must(t, os.Symlink("loop", "loop"))
	must(t, os.Link("args", "alias"))
	input, err := os.Open("args")
	must(t, err)
	defer input.Close()

	set := Set{Inputs: []string{"absent", "args"}}
	_, err = set.Claim("--first", "taken")
	must(t, err)
	for name, want := range map[string]string{
		"new.JAR":                          "--out: new.JAR is named like a part of a program",
		"link":                             "named like a part of a program",
		"app.war":                          "is an archive",
		"service":                          "is an archive",
		"Main.bin":                         "is a class file",
		"alias":                            "is an input of this command",
		"folder/../taken":                  "--first and --out both name folder/../taken",
		"folder":                           "--out: open folder: is a directory",
		"absent/file":                      "--out: open absent/file: no such file",
		"absent/":                          "no such file",
		"args/file":                        "not a directory",
		"loop":                             "too many levels",
		fmt.Sprint("/dev/fd/", input.Fd()): "only for reading",
	} {
		if _, err := set.Claim("--out", name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Claim(%q) = %v, want %q", name, err, want)
		}
	}
}

func TestReplaceKeepsModeAndLinks(t *testing.T) {
	inFolder(t, "real/deep/old", "a long earlier text")
	must(t, os.Chmod("real/deep/old", 0o660))
	must(t, os.Symlink("real/deep", "folder"))
	must(t, os.Symlink("folder/old", "link"))
	must(t, os.Symlink("folder/../new", "dangling"))
	must(t, claim(t, "link").Replace([]byte("one")))
	must(t, claim(t, "dangling").Replace([]byte("two")))
	holds(t, "real/deep/old", "one")
	holds(t, "real/new", "two")
	if info, err := os.Stat("real/deep/old"); err != nil || info.Mode() != 0o660 {
		t.Errorf("the file is %v, %v; want mode 0660", info, err)
	}
}

func TestFailedWriteKeepsTheFile(t *testing.T) {
	inFolder(t, "old", "earlier")
	var limit unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	const room = 1 << 20 // The limit also holds for the log that the go command keeps of a test.
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: room, Max: limit.Max}))
	defer func() { must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &limit)) }()

	tooLarge := make([]byte, room+1)
	for _, name := range []string{"old", "new"} {
		if err := claim(t, name).Replace(tooLarge); fmt.Sprint(err) != "--out: write "+name+": file too large" {
			t.Errorf("Replace of %s = %v", name, err)
		}
	}
	if err := overwrite("old", tooLarge); err == nil {
		t.Error("overwrite went past the limit")
	}
	holds(t, "old", "earlier")
	lists(t, "old")
}

func TestOverwrite(t *testing.T) {
	inFolder(t, "file", "earlier")
	for _, content := range []string{"a longer text", "short", ""} {
		must(t, overwrite("file", []byte(content)))
		holds(t, "file", content)
	}
}

func TestDescriptorIsWrittenWhereItStands(t *testing.T) {
	inFolder(t)
	log, err := os.Create("log")
	must(t, err)
	defer log.Close()
	file := claim(t, fmt.Sprint("/dev/fd/", log.Fd()))
	fmt.Fprint(log, "before ")
	must(t, file.Replace([]byte("output")))
	fmt.Fprint(log, " after")
	holds(t, "log", "before output after")
}

func TestNamedPipe(t *testing.T) {
	inFolder(t)
	must(t, unix.Mkfifo("pipe", 0o600))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|unix.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()
	must(t, claim(t, "pipe").Replace([]byte("output")))
	if got, err := io.ReadAll(reader); string(got) != "output" {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestStream(t *testing.T) {
	inFolder(t, "file", "a long earlier text")
	for _, content := range []string{"line", ""} {
		stream := claim(t, "file").Stream()
		if content != "" {
			fmt.Fprint(stream, content)
		}
		must(t, stream.Close())
		holds(t, "file", content)
	}
}
