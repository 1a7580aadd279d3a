package test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gojava/internal/config/flags"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

const unlockAll = "-XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions"

// Each flag goes back to gojava with the value that java lists for it.
func TestEveryFlagOfJavaIsAccepted(t *testing.T) {
	row := regexp.MustCompile(`(?m)^ *(\w+) (\w+) +:?= (\S*) +\{`)
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		args := strings.Fields(unlockAll + " -Xmx32m")
		for _, m := range row.FindAllStringSubmatch(sh.java(append(args, "-XX:+PrintFlagsFinal", "-version")...).stdout, -1) {
			if s := (flags.Setting{Flag: flags.Flag{Type: flags.Type(m[1]), Name: m[2]}, Value: m[3]}); s.Value != "" {
				args = append(args, s.Option())
			}
		}
		got := sh.gojava(append(args, "-version")...)
		if len(args) < 500 || got.status != 0 || !regexp.MustCompile(` MaxHeapSize +:?= 33554432 `).MatchString(got.stdout) {
			t.Errorf("%d flags gave status %d and %s", len(args), got.status, got.stderr)
		}
	})
}

func TestWarningsAboutOldFlagsAreJavas(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		args := strings.Fields(unlockAll)
		for f := range flags.All(j.Release) {
			switch {
			case f.Name == "UseAppCDS": // java has a sentence of its own for this one.
			case f.Kind == flags.Obsolete:
				args = append(args, "-XX:+"+f.Name)
			case f.Since != "":
				args = append(args, flags.Setting{Flag: f, Value: f.Default}.Option())
			}
		}
		warnings := func(o outcome) []string {
			return slices.Sorted(slices.Values(regexp.MustCompile(`.*VM warning: .*removed in.*`).FindAllString(o.stderr, -1)))
		}
		args = append(args, "-Xmx32m", "-version")
		if got, want := warnings(sh.gojava(args...)), warnings(sh.java(args...)); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("the list %s", firstDifference(strings.Join(got, "\n"), strings.Join(want, "\n")))
		}
	})
}

// shellWithFiller has a class Filler, which runs out of memory twice and carries on.
func shellWithFiller(t *testing.T, j jdk.JDK) shell {
	t.Helper()
	sh := newShell(t, j)
	sh.write("Filler.java", `class Filler {
		public static void main(String[] args) {
			for (int i = 0; i < 2; i++) {
				try {
					for (Object[] kept = null; ; ) kept = new Object[] {kept, new long[10000]};
				} catch (OutOfMemoryError e) {
					System.out.println("carried on");
				}
			}
		}
	}`)
	sh.tool("javac", "Filler.java")
	return sh
}

// only returns the text of the one file that matches a pattern.
func (s shell) only(pattern string) string {
	s.Helper()
	names, err := filepath.Glob(filepath.Join(s.dir, pattern))
	if err != nil || len(names) != 1 {
		s.Fatalf("%s matches %q, %v; want one file", pattern, names, err)
	}
	text, err := os.ReadFile(names[0])
	s.must(err)
	return string(text)
}

func TestOptionsForRunningOutOfMemory(t *testing.T) {
	sh := shellWithFiller(t, jdktest.All(t)[0])
	for _, options := range [][]string{
		{"-XX:OnOutOfMemoryError=echo a 100%%; false;echo b", "-XX:OnOutOfMemoryError=echo c"},
		{"-XX:OnOutOfMemoryError=echo a", "-XX:+ExitOnOutOfMemoryError"},
		{"-XX:+ExitOnOutOfMemoryError", "-XX:+DisplayVMOutputToStderr"},
	} {
		args := append(options, "-Xmx16m", "Filler")
		sh.expect(sh.gojava(args...), sh.java(args...), true)
	}

	const withoutCore = `ulimit -c 0; "$0" -Xmx16m "$@" Filler; echo status $?`
	for _, tt := range []struct{ option, report, want string }{
		{"-XX:OnError=cp hs_err_pid%p.log copy", "copy", "Aborting due to java.lang.OutOfMemoryError: Java heap space\n"},
		{"-XX:ErrorFile=report-%p", "report-[0-9]*", "status 134\n"},
	} {
		got := sh.run("/bin/sh", "-c", withoutCore, sh.link("gojava"), "-XX:+CrashOnOutOfMemoryError", tt.option)
		if report := sh.only(tt.report); !strings.Contains(got.stdout, tt.want) || !strings.Contains(report, "at Filler.main(") {
			t.Errorf("%s: got %+v and the report %q; want %q", tt.option, got, report, tt.want)
		}
	}
}

func TestLogsGoToFiles(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := shellWithFiller(t, j)
		options := []string{"-Xloggc:gc-%p", "-XX:+PrintGCDateStamps"}
		lines := map[string]string{"gc-pid[0-9]*": `(?m)^\d{4}-\S+: \d+\.\d{3}: \[Full GC \(`}
		if j.Modular() {
			options = []string{"-Xlog:gc*:file=gc-%p:pid,level", "-Xlog:class+load:classes:none"}
			lines = map[string]string{"gc-[0-9]*": `(?m)^\[\d+\]\[info\] GC\(\d+\) Pause Full `, "classes": `(?m)^Filler source: file:`}
		}
		sh.expect(sh.gojava(append(options, "-Xmx16m", "Filler")...), outcome{stdout: "carried on\ncarried on\n"}, true)
		for file, line := range lines {
			if text := sh.only(file); !regexp.MustCompile(line).MatchString(text) {
				t.Errorf("%s has no line like %s:\n%.500s", file, line, text)
			}
		}
	})
}
