package logging

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"gojava/internal/config"
	"gojava/internal/jdk"
)

// run logs lines about collections as one run of a VM would, and returns its standard output.
func run(t *testing.T, log config.Log, lines ...string) string {
	t.Helper()
	var stdout strings.Builder
	log.Topics = config.LogGC
	logs, err := Open(&config.Config{JDK: jdk.JDK{Release: 17}, Logs: []config.Log{log}}, time.Now(), &stdout, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines {
		logs.Printf(config.LogGC, "%s", line)
		logs.Printf(config.LogClassLoad, "not asked for")
	}
	return stdout.String()
}

func expectFiles(t *testing.T, want map[string]string) {
	t.Helper()
	if entries, err := os.ReadDir("."); err != nil || len(entries) != len(want) {
		t.Errorf("got %v, %v; want %d files", entries, err, len(want))
	}
	for name, text := range want {
		if got, err := os.ReadFile(name); err != nil || string(got) != text {
			t.Errorf("%s has %q, %v; want %q", name, got, err, text)
		}
	}
}

func TestDecorators(t *testing.T) {
	got := run(t, config.Log{Output: config.Stdout, Decorators: config.Tags | config.PID | config.Level}, "text")
	if want := fmt.Sprintf("[%d][info][gc] text\n", os.Getpid()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFullFileIsSetAside(t *testing.T) {
	t.Chdir(t.TempDir())
	run(t, config.Log{Output: "file=gc", FileCount: 2, FileSize: 4}, strings.Fields("a b c d e f g")...)
	expectFiles(t, map[string]string{"gc.0": "e\nf\n", "gc.1": "c\nd\n", "gc": "g\n"})
}

func TestAnEarlierRunsFileIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, line := range []string{"a", "b", "c"} {
		run(t, config.Log{Output: "file=%p", FileCount: 11}, line)
	}
	name := fmt.Sprint(os.Getpid())
	expectFiles(t, map[string]string{name + ".00": "a\n", name + ".01": "b\n", name: "c\n"})
}

func TestALinkIsOnlyAppendedTo(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Symlink("target", "link"); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"a", "b"} {
		run(t, config.Log{Output: "file=link", FileCount: 2, FileSize: 1}, line)
	}
	expectFiles(t, map[string]string{"link": "a\nb\n", "target": "a\nb\n"})
}
