package test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// The shop in testdata/explain is compiled against lib-2.jar, and lib-1.jar is an older version.
const (
	goodPath    = "out:lib/lib-2.jar"
	oldPath     = "out:lib/lib-1.jar"
	clashedPath = "out:lib/lib-1.jar:lib/lib-2.jar"
)

// TestExplaining builds the shop once, with the oldest JDK. What depends on the library's loaders
// runs on every JDK, and the rest on the oldest and the newest.
func TestExplaining(t *testing.T) {
	t.Parallel()
	all := jdktest.All(t)
	shop := buildShop(t, all[0])
	for i, j := range all {
		t.Run(fmt.Sprint("jdk", j.Release), func(t *testing.T) {
			s := newShell(t, j)
			s.dir = shop
			run := func(name string, test func(shell)) { t.Run(name, func(t *testing.T) { test(s.in(t)) }) }
			run("trace", testTrace)
			run("why", testWhy)
			run("check", testCheck)
			if i == 0 || i == len(all)-1 {
				run("explain", testExplain)
				run("multi-release", testMultiRelease)
				run("which", testWhich)
				run("tiers", testTiers)
			}
			if i == 0 {
				run("endings", testEndings)
				run("settings", testWatchSettings)
				run("terminal", testTerminal)
				run("names", testNamesStayText)
				run("reach", testReach)
				run("layout", testLayout)
				run("baseline", testBaseline)
				run("ignore", testIgnore)
				run("sarif", testSARIF)
				run("commands", testCommands)
				run("formats", testFormats)
				run("first config file", testFirstConfigFile)
				run("report", testReport)
				run("container report", testReportOfContainer)
			}
		})
	}
}

func explainData(name string) string {
	path, _ := filepath.Abs(filepath.Join("../testdata/explain", name))
	return path
}

func buildShop(t *testing.T, j jdk.JDK) (folder string) {
	s, scratch := newShell(t, j), t.TempDir()
	compile := func(source, output string, options ...string) compilation {
		files, _ := filepath.Glob(explainData(source + "/*/*.java"))
		return compilation{output, append(options, files...)}
	}
	jobs := []compilation{compile("lib-1", scratch+"/lib-1"), compile("lib-2", scratch+"/lib-2"), compile("app", s.dir+"/out", "-cp", scratch+"/lib-2")}
	s.compileAll(jobs)
	for _, job := range jobs {
		if messages, failed := job.failure(); failed {
			t.Fatal(messages)
		}
	}
	s.jar("lib/lib-1.jar", scratch+"/lib-1", "")
	s.jar("lib/lib-2.jar", scratch+"/lib-2", "")
	for _, class := range []string{"Token", "Guest"} {
		s.write("plugin/shop/Faults$"+class+".class", s.read("out/shop/Faults$"+class+".class"))
	}
	return s.dir
}

// copied returns a shell in a copy of its folder, for a test that adds files.
func (s shell) copied() shell {
	folder := s.TempDir()
	s.must(os.CopyFS(folder, os.DirFS(s.dir)))
	s.dir = folder
	return s
}

func (s shell) read(name string) string {
	s.Helper()
	content, err := os.ReadFile(filepath.Join(s.dir, name))
	s.must(err)
	return string(content)
}

// jar packs a folder, with a manifest if there are attributes.
func (s shell) jar(name, folder, attributes string) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	if attributes != "" {
		manifest, err := w.Create("META-INF/MANIFEST.MF")
		s.must(err)
		fmt.Fprintf(manifest, "Manifest-Version: 1.0\n%s\n", attributes)
	}
	s.must(w.AddFS(os.DirFS(folder)))
	s.must(w.Close())
	s.write(name, archive.String())
}

// command runs a subcommand, which no flag of the tests may come before.
func (s shell) command(args ...string) outcome {
	s.Helper()
	return s.run(s.link("gojava"), args...)
}

// contains fails the test unless the text has the parts, in that order.
func (s shell) contains(text string, parts ...string) {
	s.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		if !found {
			s.Errorf("%q is missing, or out of order, in:\n%.6000s", part, text)
			return
		}
	}
}

func (s shell) lacks(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			s.Errorf("%q should not be in:\n%.6000s", part, text)
		}
	}
}

func (s shell) exits(got outcome, status int) outcome {
	s.Helper()
	if got.status != status {
		s.Errorf("exit status %d, want %d:\n%.3000s%.3000s", got.status, status, got.stdout, got.stderr)
	}
	return got
}

// middleTier returns the name of the loader between the bootstrap and application loaders.
func (s shell) middleTier() string {
	if s.jdk.Modular() {
		return "platform"
	}
	return "extension"
}

// decodeAll reads a sequence of JSON values.
func decodeAll[T any](s shell, text string) (values []T) {
	s.Helper()
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			s.Fatalf("%v in:\n%.3000s", err, text)
		}
		values = append(values, value)
	}
	if len(values) == 0 {
		s.Fatal("there is no JSON")
	}
	return values
}

// onTerminal runs gojava with a terminal for standard error, and returns what appeared there.
func (s shell) onTerminal(args ...string) string {
	s.Helper()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	s.must(err)
	defer master.Close()
	s.must(unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	s.must(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	s.must(err)
	cmd := exec.CommandContext(s.Context(), s.link("gojava"), args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, slices.Concat([]string{"TERM=xterm"}, s.env), terminal
	s.must(cmd.Start())
	s.must(terminal.Close())
	screen, _ := io.ReadAll(master) // It ends with EIO, when the process does.
	_ = cmd.Wait()
	return string(screen)
}

func (s shell) exists(name string) bool {
	_, err := fs.Stat(os.DirFS(s.dir), name)
	return err == nil
}
