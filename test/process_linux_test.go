package test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// probeShell returns a shell whose folder has testdata/process/Probe, compiled.
func probeShell(t *testing.T, j jdk.JDK) shell {
	s := newShell(t, j)
	s.must(os.CopyFS(s.dir, os.DirFS("../testdata/process")))
	s.tool("javac", "-XDignore.symbol.file", "Probe.java")
	return s
}

// after runs a launcher once a shell has run setUp. Its output ends with the status as the shell
// gives it, which tells the signal that ended the launcher.
func (s shell) after(setUp, launcher string, args ...string) outcome {
	s.Helper()
	script := "ulimit -c 0; (" + setUp + `; exec "$@"); echo status $?`
	return s.run("sh", slices.Concat([]string{"-c", script, "sh", launcher, "-Xmx32m"}, args)...)
}

func TestProcessIsAsUnderJava(t *testing.T) {
	const (
		dies, lives = "-Dsleep=60000", "-Dsleep=100"
		goVariables = "export GODEBUG=fips140=only,containermaxprocs=0 GOMAXPROCS=509 GOGC=off GOMEMLIMIT=1MiB GOTRACEBACK=crash"
		fileLimits  = "ulimit -Sn 256; ulimit -Hn 2048"
		signalNames = "HUP INT QUIT ILL TRAP ABRT IOT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CLD CONT STOP TSTP URG " +
			"XCPU XFSZ VTALRM PROF WINCH IO POLL PWR SYS"
	)
	type row struct {
		rule, setUp string
		args        []string
	}
	handlers := strings.Fields("Probe handlers " + signalNames)
	rows := []row{
		{"Go's variables change nothing, and are passed on", goVariables, []string{"Probe", "compute"}},
		{"the limit on open files is raised", fileLimits, []string{"Probe", "shell", "ulimit -Sn"}},
		{"or kept", fileLimits, []string{"-XX:-MaxFDLimit", "Probe", "shell", "ulimit -Sn"}},
		{"or kept beside Go's variables", fileLimits + ";" + goVariables, []string{"-XX:-MaxFDLimit", "Probe", "shell", "ulimit -Sn"}},
		{"signals have java's handlers", ":", handlers},
		{"-Xrs reserves the signals for shutting down", ":", append([]string{"-Xrs"}, handlers...)},
		{"-Xrs leaves TERM alone", ":", []string{"-Xrs", dies, "Probe", "signal", "TERM"}},
		{"ignored signals are reported", "trap '' HUP INT ALRM TERM TSTP", handlers},
		{"children ignore them too", "trap '' HUP ALRM TERM", []string{"Probe", "shell", "kill -HUP $$; kill -ALRM $$; kill -TERM $$; echo alive"}},
		{"children die of PIPE", ":", []string{"Probe", "shell", "kill -PIPE $$; echo alive"}},
		{"TERM stays ignored beside Go's variables", "trap '' TERM;" + goVariables, []string{lives, "Probe", "signal", "TERM"}},
		{"an ignored signal can be handled and restored", "trap '' ALRM", []string{lives, "Probe", "restored", "ALRM"}},
	}
	everyRelease := len(rows) // The rows after these do not differ between releases.
	add := func(rule, setUp, sleep, job, names string) {
		for name := range strings.FieldsSeq(names) {
			rows = append(rows, row{name + rule, strings.ReplaceAll(setUp, "%s", name), []string{sleep, "Probe", job, name}})
		}
	}
	add(" is fatal", ":", dies, "signal", "TRAP ABRT USR1 ALRM TERM XCPU PROF SYS 40")
	add(" is harmless", ":", lives, "signal", "PIPE XFSZ URG WINCH")
	add(" stays ignored", "trap '' %s", lives, "signal", "ABRT USR1 TERM XCPU")
	add(" is fatal once restored", ":", dies, "restored", "TRAP ALRM TERM PROF")
	add(" is harmless once restored", ":", lives, "restored", "PIPE URG WINCH")

	first := jdktest.All(t)[0]
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		s := probeShell(t, j)
		rows := rows
		if j.Home != first.Home {
			rows = rows[:everyRelease]
		}
		for _, tt := range rows {
			t.Run(tt.rule, func(t *testing.T) {
				s := s.in(t)
				s.expect(s.after(tt.setUp, s.link("gojava"), tt.args...), s.after(tt.setUp, j.Tool("java"), tt.args...), false)
			})
		}
	})
}

// A shell reports 134 both for SIGABRT and for an exit with that status, so here the launcher replaces the shell.
func TestAFaultFromOutsideEndsInAbort(t *testing.T) {
	s := probeShell(t, jdktest.All(t)[0])
	const killed = -1
	for name := range strings.FieldsSeq("SEGV BUS FPE ILL") {
		got := s.run("sh", "-c", `ulimit -c 0; exec "$@"`, "sh", s.link("gojava"), "-Xmx32m", "-Dsleep=60000", "Probe", "signal", name)
		if got.status != killed || !strings.Contains(got.stderr, "aborting, as SIG"+name+" was sent") {
			t.Errorf("%s: got %+v, want a message and death by a signal", name, got)
		}
	}
}

func TestADeletedWorkingFolderStopsTheLaunch(t *testing.T) {
	s := newShell(t, jdktest.All(t)[0])
	got := s.after("mkdir gone; cd gone; rmdir ../gone", s.link("gojava"), "Main")
	if !strings.Contains(got.stdout, "Could not determine current working directory") || !strings.HasSuffix(got.stdout, "status 1\n") {
		t.Errorf("got %+v", got)
	}
}

func TestThreadStartFailsAtALimit(t *testing.T) {
	s := probeShell(t, jdktest.All(t)[0])
	want := outcome{stdout: "true true\nstatus 0\n"}
	for _, limit := range []string{"ulimit -v 4000000", "ulimit -d 3000000"} {
		t.Run(limit, func(t *testing.T) {
			s := s.in(t)
			s.expect(s.after(limit, s.link("gojava"), "-Xss8m", "-DatLeast=50", "Probe", "threads"), want, true)
		})
	}
	t.Run("processes", func(t *testing.T) {
		s.in(t).expectWithFewProcesses(jdk.Oldest, "-DatLeast=80 Probe threads", "true true\n")
	})

	t.Run("but virtual threads take turns at files", func(t *testing.T) {
		s := s.in(t)
		pipe := filepath.Join(s.dir, "pipe")
		s.must(syscall.Mkfifo(pipe, 0))
		s.must(os.Chmod(pipe, 0o666))
		s.expectWithFewProcesses(21, "Probe readers pipe", "served\n")
	})
}

// expectWithFewProcesses runs gojava under "ulimit -u", on a release from the given one on.
func (s shell) expectWithFewProcesses(since jdk.Release, args, want string) {
	if os.Getuid() != 0 {
		s.Skip("only root can be a user who has no other process")
	}
	jdks := jdktest.All(s.T)
	public := slices.IndexFunc(jdks, func(j jdk.JDK) bool { return j.Release >= since && isPublic(j.Home) })
	if public < 0 {
		s.Skip("no other user can reach a suitable JDK")
	}
	s = s.with("JAVA_HOME="+jdks[public].Home, "XDG_CONFIG_HOME="+filepath.Join(s.dir, "none"))
	binary, err := gojavaBinary()
	s.must(err)
	s.must(os.Chmod(filepath.Dir(s.dir), 0o755))
	ctx, cancel := context.WithTimeout(s.Context(), hangLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, "bash", "-c", `ulimit -u 150; exec "$0" -Xmx32m `+args, binary)
	cmd.Dir, cmd.Env = s.dir, s.env
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 61234, Gid: 61234}}
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != want {
		s.Errorf("got %v and %.2000s", err, out)
	}
}

// isPublic reports whether every user may enter a folder.
func isPublic(folder string) bool {
	info, err := os.Stat(folder)
	return err == nil && info.Mode()&0o001 != 0 && (folder == "/" || isPublic(filepath.Dir(folder)))
}
