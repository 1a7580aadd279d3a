package test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"gojava/internal/config"
	"gojava/internal/jdk/jdktest"
)

func TestLogsHaveTheFormOfTheJDKInUse(t *testing.T) {
	for _, j := range jdktest.All(t) {
		s := newShell(t, j)
		s.write("Unloads.java", `public class Unloads {
			public static void main(String[] args) throws Exception {
				java.net.URL[] path = {new java.io.File(".").toURI().toURL()};
				new java.net.URLClassLoader(path, null).loadClass("Unloads");
				System.out.println("step");
				System.gc();
			}
		}`)
		s.tool("javac", "Unloads.java")
		lines := `(?s)\[Loaded java.lang.Object from .*rt.jar\]\n.*\[Loaded Unloads from file:.*\nstep\n` +
			`\[Unloading class Unloads.*\[Full GC \(System.gc\(\)\)  \d+K->\d+K\(\d+K\), [\d.]+ secs\]\n`
		if j.Modular() {
			lines = `(?s)^\S+\[gc\] Using gojava\n\[[\d.]+s\]\[info\]\[class,load\] java.lang.Object source: jrt:/java.base\n.*\] Unloads source: file:.*\nstep\n` +
				`.*\[class,unload\] unloading class Unloads.*\[gc\] GC\(\d+\) Pause Full \(System.gc\(\)\) \d+M->\d+M\(\d+M\) [\d.]+ms\n`
		}
		if got := s.gojava("-verbose:class", "-verbose:gc", "Unloads"); !regexp.MustCompile(lines).MatchString(got.stdout) {
			t.Errorf("on %v, the log does not match %s. It ends:\n%s", j, lines, got.stdout[max(0, len(got.stdout)-2000):])
		}
	}
}

func TestAFaultEndsWithAShortReport(t *testing.T) {
	s := newShell(t, jdktest.All(t)[0])
	s = s.with("TMPDIR=" + s.dir)
	s.write("Forges.java", `public class Forges {
		Object field;
		public static void main(String[] args) throws Exception {
			java.lang.reflect.Field theUnsafe = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
			theUnsafe.setAccessible(true);
			sun.misc.Unsafe unsafe = (sun.misc.Unsafe) theUnsafe.get(null);
			Forges holder = new Forges();
			unsafe.putInt(holder, unsafe.objectFieldOffset(Forges.class.getDeclaredField("field")), 0x100000);
			holder.field.toString();
		}
	}`)
	s.tool("javac", "Forges.java")
	got := s.gojava("-Xint", "Forges")
	for _, want := range []string{"gojava has crashed", config.Version, s.jdk.Version, "at Forges.main(Forges.java:"} {
		if got.status != 134 || !strings.Contains(got.stderr, want) {
			t.Fatalf("got %+v, want status 134 and %q", got, want)
		}
	}
	report, err := os.ReadFile(regexp.MustCompile(`\S+gojava-crash-\S+`).FindString(got.stderr))
	if err != nil || !strings.Contains(string(report), "goroutine ") {
		t.Errorf("the file has no Go trace: %v\n%s", err, report)
	}
}
