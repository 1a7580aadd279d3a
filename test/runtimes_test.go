package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

const describeRuntime = `public class Describe {
	public static void main(String[] args) throws Exception {
		System.out.println(System.getProperty("java.home") + " " + System.getProperty("java.version"));
		System.out.println(java.util.stream.Stream.of(2, 3).map(n -> "n" + n).count());
		System.out.println(Object.class.getResourceAsStream("Object.class").read());
		try {
			System.out.println(Class.forName("java.sql.Date"));
		} catch (ClassNotFoundException e) {
			System.out.println(e);
		}
	}
}`

// expectSameOn compares gojava with java on a run-time image that has no tools.
func (s shell) expectSameOn(home string) {
	s.Helper()
	s.write("Describe.java", describeRuntime)
	s.tool("javac", "Describe.java")
	s.expect(s.with("JAVA_HOME="+home).gojava("Describe"), s.run(filepath.Join(home, "bin/java"), "Describe"), true)
}

func TestRunsOnAJRE(t *testing.T) {
	t.Parallel()
	j := jdktest.Release(t, 8)
	sh := newShell(t, j)
	home := filepath.Join(sh.dir, "a jre")
	sh.expect(sh.run("cp", "-rL", j.JavaHome, home), outcome{}, true)
	sh.expectSameOn(home)
}

func TestRunsOnACompressedImageOfJlink(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		if !j.Modular() {
			t.Skip("jlink came with JDK 9")
		}
		t.Parallel()
		sh := newShell(t, j)
		// Limited to some packages, as jlink takes many seconds over all of java.base.
		made := sh.run(j.Tool("jlink"), "-J-XX:TieredStopAtLevel=1", "--add-modules=java.base",
			"--compress=2:filter=/java.base/java/lang/**", "--output=image")
		if made.status != 0 {
			t.Skipf("this JDK cannot make images: %s", made.stdout)
		}
		sh.expectSameOn(filepath.Join(sh.dir, "image"))
	})
}

func TestPreviewClassesNeedTheFlag(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		if j.Release < 11 {
			t.Skip("previews came with JDK 11")
		}
		t.Parallel()
		sh := newShell(t, j)
		sh.write("Describe.java", describeRuntime)
		sh.tool("javac", "Describe.java")
		path := filepath.Join(sh.dir, "Describe.class")
		class, err := os.ReadFile(path)
		sh.must(err)
		class[4], class[5] = 0xFF, 0xFF // minor_version (JVMS §4.1)
		sh.must(os.WriteFile(path, class, 0o644))

		refused := sh.gojava("Describe")
		if !strings.Contains(refused.stderr, "--enable-preview") {
			t.Errorf("without the flag: %+v", refused)
		}
		sh.expect(refused, sh.java("Describe"), true)
		sh.expect(sh.gojava("--enable-preview", "Describe"), sh.java("--enable-preview", "Describe"), true)
	})
}
