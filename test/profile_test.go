package test

import (
	"os/exec"
	"strings"
	"testing"

	"gojava/internal/jdk/jdktest"
)

func TestCPUProfileNamesJavaMethods(t *testing.T) {
	s := newShell(t, jdktest.All(t)[0])
	s.write("Busy.java", `public class Busy {
		static volatile long sink;
		static void spin() { for (int i = 0; i < 100000; i++) sink += i; }
		static void idle() { try { Thread.sleep(60000); } catch (InterruptedException e) { } }
		public static void main(String[] args) {
			Thread sleeper = new Thread() { public void run() { idle(); } };
			sleeper.start();
			for (int i = 0; i < 500; i++) spin();
			System.exit(3);
		}
	}`)
	s.tool("javac", "Busy.java")
	if got := s.gojava("--cpuprofile", "cpu.pprof", "Busy"); got.status != 3 {
		t.Fatalf("got %+v, want status 3", got)
	}
	// The go command builds pprof at its first use, which must not count against the limit of a run.
	pprof, err := exec.Command("go", "tool", "-n", "pprof").Output()
	s.must(err)
	top := s.run(strings.TrimSpace(string(pprof)), "-top", "-lines", "-symbolize=none", "cpu.pprof")
	if !strings.Contains(top.stdout, "Busy.spin Busy.java:3") || strings.Contains(top.stdout, "Thread.sleep") {
		t.Errorf("want Busy.spin and not the sleeping thread in the profile:\n%s%s", top.stdout, top.stderr)
	}
}
