package process

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestSearch(t *testing.T) {
	root := t.TempDir()
	for dir, mode := range map[string]os.FileMode{"first": 0o755, "second": 0o755, "locked": 0o644} {
		if err := os.Mkdir(filepath.Join(root, dir), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, dir, "tool"), []byte("printf "+dir), mode); err != nil {
			t.Fatal(err)
		}
	}
	for _, tt := range []struct {
		rule, dir string
		path      []string
		want      string
		err       error
	}{
		{"the first match wins", "", []string{root + "/absent", root + "/first", root + "/second"}, "first", nil},
		{"a file that may not be run is passed over", "", []string{root + "/locked", root + "/second"}, "second", nil},
		{"but it is the reason if nothing else is found", "", []string{root + "/locked", root + "/absent"}, "", unix.EACCES},
		{"a relative entry starts at the child's directory", root, []string{"second"}, "second", nil},
		{"an empty entry is that directory", root + "/first", []string{""}, "first", nil},
		{"the directory must exist", root + "/absent", []string{root + "/first"}, "", unix.ENOENT},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			pid, ends, err := Command{Argv: []string{"tool"}, Dir: tt.dir, Path: tt.path, Streams: [3]int{0, Piped, 2}}.Start()
			if !errors.Is(err, tt.err) {
				t.Fatalf("start = %v; want %v", err, tt.err)
			} else if err != nil {
				return
			}
			output := os.NewFile(uintptr(ends[1]), "output")
			defer func() { _ = output.Close() }()
			got, _ := io.ReadAll(output)
			if status, err := Wait(pid, true); string(got) != tt.want || status != 0 || err != nil {
				t.Errorf("printed %q and ended with %d, %v; want %q", got, status, err, tt.want)
			}
		})
	}
}

func TestMarkEachCloseOnExec(t *testing.T) {
	inherited, err := unix.Dup(unix.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	defer closeAll([]int{inherited})
	markEachCloseOnExec()
	for fd, want := range map[int]int{inherited: unix.FD_CLOEXEC, unix.Stderr: 0} {
		if got, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); got != want || err != nil {
			t.Errorf("descriptor %d has the flags %d, %v; want %d", fd, got, err, want)
		}
	}
}

func TestStatusSkipsAnyName(t *testing.T) {
	got, ok := parseStatus("7 (a) S 1 (b) S 42 7 7 0 -1 0 0 0 0 0 30 20 0 0 20 0 1 0 500 0 0\n")
	if want := (Status{Parent: 42, CPU: 500 * time.Millisecond, Started: 5 * time.Second}); !ok || got != want {
		t.Errorf("parseStatus = %+v, %v; want %+v", got, ok, want)
	}
}
