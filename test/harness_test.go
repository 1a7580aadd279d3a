package test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gojava/internal/jdk"
)

// hangLimit ends a run that hangs. It is far above what any needs, even on a busy machine.
const hangLimit = 5 * time.Minute

// An outcome is what a run of a program leaves.
type outcome struct {
	stdout, stderr string
	status         int
}

// A shell runs programs in a folder, with JAVA_HOME set and nothing else of the user's that
// affects a launch.
type shell struct {
	*testing.T
	jdk   jdk.JDK
	dir   string
	env   []string
	stdin string
}

func newShell(t *testing.T, j jdk.JDK) shell {
	t.Helper()
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.Contains(name, "JAVA") || name == "CLASSPATH"
	})
	env = append(env, "JAVA_HOME="+j.Home, "LC_ALL=C.UTF-8", "TZ=UTC", "XDG_CONFIG_HOME="+t.TempDir())
	// The tests share a cache that goes with the binary. GOJAVA_TEST_CACHE=off makes every run cold.
	env = append(env, "GOJAVA_CACHE_DIR="+filepath.Join(binaryFolder, "cache"), "GOJAVA_CACHE="+os.Getenv("GOJAVA_TEST_CACHE"))
	return shell{T: t, jdk: j, dir: t.TempDir(), env: env}
}

// in returns the shell for use in a subtest.
func (s shell) in(t *testing.T) shell {
	s.T = t
	return s
}

// with returns the shell with more environment variables.
func (s shell) with(env ...string) shell {
	s.env = slices.Concat(s.env, env)
	return s
}

func (s shell) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s shell) write(name, content string) {
	s.Helper()
	path := filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(content), 0o644))
}

func (s shell) run(program string, args ...string) outcome {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), hangLimit)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.dir, s.env, 5*time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		s.Fatalf("%s %q: %v\n%.2000s%.2000s", program, args, cmp.Or(ctx.Err(), err), &stdout, &stderr)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// link returns the path of a new link to gojava.
func (s shell) link(name string) string {
	s.Helper()
	self, err := gojavaBinary()
	s.must(err)
	path := filepath.Join(s.TempDir(), name)
	s.must(os.Symlink(self, path))
	return path
}

// gojava runs gojava with the options in GOJAVA_TEST_FLAGS. A Go trace fails the test.
func (s shell) gojava(args ...string) outcome {
	s.Helper()
	got := s.run(s.link("gojava"), slices.Concat(strings.Fields(os.Getenv("GOJAVA_TEST_FLAGS")), args)...)
	if strings.Contains(got.stderr, "\ngoroutine ") {
		s.Fatalf("gojava %q crashed:\n%.4000s", args, got.stderr)
	}
	return got
}

func (s shell) java(args ...string) outcome {
	s.Helper()
	return s.run(s.jdk.Tool("java"), args...)
}

// tool runs one of the JDK's programs, which must succeed.
func (s shell) tool(name string, args ...string) {
	s.Helper()
	if name == "javac" { // It ends before the optimising compiler or a concurrent collector would pay.
		args = slices.Concat([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"}, args)
	}
	if got := s.run(s.jdk.Tool(name), args...); got.status != 0 {
		s.Fatalf("%s %q:\n%s%s", name, args, got.stdout, got.stderr)
	}
}

// expect fails the test unless gojava's outcome is the one wanted.
func (s shell) expect(got, want outcome, compareStderr bool) {
	s.Helper()
	var faults []string
	if got.status != want.status {
		faults = append(faults, fmt.Sprintf("exit status %d, want %d", got.status, want.status))
	}
	if got.stdout != want.stdout {
		faults = append(faults, "standard output "+firstDifference(got.stdout, want.stdout))
	}
	if compareStderr && got.stderr != want.stderr {
		faults = append(faults, "standard error "+firstDifference(got.stderr, want.stderr))
	}
	if len(faults) > 0 {
		s.Errorf("on %v:\n%s\ngojava's standard error:\n%.3000s", s.jdk, strings.Join(faults, "\n"), got.stderr)
	}
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	n := 0
	for n < len(gotLines)-1 && n < len(wantLines)-1 && gotLines[n] == wantLines[n] {
		n++
	}
	return fmt.Sprintf("differs at line %d:\n   got %q\n  want %q", n+1, gotLines[n], wantLines[n])
}

// A compilation is one run of javac.
type compilation struct {
	output string   // The folder for the classes.
	args   []string // Options and source files.
}

// failure returns javac's messages if the compilation failed.
func (c compilation) failure() (string, bool) {
	messages, err := os.ReadFile(c.output + ".errors")
	return string(messages), err == nil
}

// compileAll runs the compilations in order, in one JVM.
func (s shell) compileAll(compilations []compilation) {
	s.Helper()
	var jobs strings.Builder
	for _, c := range compilations {
		s.must(os.MkdirAll(c.output, 0o755))
		fmt.Fprintf(&jobs, "%s.errors\t-encoding\tUTF-8\t-proc:none\t-d\t%[1]s\t%s\n", c.output, strings.Join(c.args, "\t"))
	}
	source, err := filepath.Abs("../testdata/tools/CompileEach.java")
	s.must(err)
	driver := s.TempDir()
	s.tool("javac", "-d", driver, source)
	s.stdin = jobs.String()
	s.tool("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", driver, "CompileEach")
}
