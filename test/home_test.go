package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// home runs "gojava home", and returns the folder that it prints.
func (s shell) home(args ...string) string {
	s.Helper()
	got := s.run(s.link("gojava"), append([]string{"home"}, args...)...)
	if got.status != 0 || got.stderr != "" {
		s.Fatalf("gojava home %q: %+v", args, got)
	}
	return strings.TrimSuffix(got.stdout, "\n")
}

const forkSource = `public class Fork {
    public static void main(String[] args) throws Exception {
        String home = System.getProperty("java.home");
        System.out.println(System.getProperty("java.vm.name") + " " + home);
        if (args.length > 0) {
            System.exit(new ProcessBuilder(home + "/bin/java", "Fork").inheritIO().start().waitFor());
        }
    }
}`

func TestHome(t *testing.T) {
	t.Parallel()
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j) // Its JAVA_HOME stays the JDK's, which must not matter to a home's programs.
		home := sh.home("my jdk")
		bin, javaHome := home+"/bin/", home
		if !j.Modular() {
			javaHome += "/jre"
		}
		twice := outcome{stdout: strings.Repeat("gojava "+javaHome+"\n", 2)}
		sh.write("Fork.java", forkSource)
		sh.write("sources", "Fork.java")
		sh.expect(sh.run(bin+"javac", "@sources"), outcome{}, true)

		t.Run("java.home is the home however a program starts", func(t *testing.T) {
			sh := sh.in(t)
			sh.must(os.Symlink(bin+"java", sh.dir+"/alias"))
			sh.expect(sh.with("GOJAVA_JAVA_HOME="+j.Home).run(bin+"java", "Fork", "again"), twice, true)
			sh.expect(sh.run("./alias", "Fork", "again"), twice, true)
			sh.expect(sh.with("JAVA_HOME="+home).gojava("Fork", "again"), twice, true)
			sh.expect(sh.with("JAVA_HOME=", "PATH="+bin).gojava("Fork", "again"), twice, true)
			if !j.Modular() {
				sh.expect(sh.run(bin+"java", "-Xbootclasspath:"+javaHome+"/lib/rt.jar", "Fork", "again"), twice, true)
			}
		})
		t.Run("tools answer as the JDK's do", func(t *testing.T) {
			sh := sh.in(t).with("JDK_JAVA_OPTIONS=-Xrefused")
			sh.write("lib/.keep", "")
			sh.expect(sh.run(bin+"jar", "cf", "lib/fork.jar", "Fork.class"), outcome{}, true)
			for _, line := range []string{"jar tf lib/fork.jar", "javap -cp lib/* -J-Xmx64m Fork", "javac -J", "javac home", "jar", "keytool -list -keystore absent"} {
				words := strings.Fields(line)
				sh.expect(sh.run(bin+words[0], words[1:]...), sh.run(j.Tool(words[0]), words[1:]...), true)
			}
			if got := sh.run(bin+"jar", "-J-XshowSettings:properties", "tf", "lib/fork.jar"); !strings.Contains(got.stderr, "java.vm.name = gojava") {
				t.Errorf("jar does not run on gojava: %+v", got)
			}
		})
		t.Run("jshell runs snippets in a second gojava", func(t *testing.T) {
			if !j.Modular() {
				t.Skip("JDK 8 has no jshell")
			}
			sh := sh.in(t)
			sh.stdin = `System.out.println(System.getProperty("java.vm.name") + " " + System.getProperty("java.home"))` + "\n/exit\n"
			sh.expect(sh.run(bin+"jshell", "-J-Djava.util.prefs.userRoot=.", "-s", "-"), outcome{stdout: "gojava " + home + "\n"}, false)
		})
		t.Run("jfr reads a recording", func(t *testing.T) {
			sh := sh.in(t)
			sh.tool("java", "-XX:StartFlightRecording=filename=run.jfr", "Fork")
			for _, args := range [][]string{{"summary", "run.jfr"}, {"print", "--events", "CPUInformation,GCHeapConfiguration,ThreadStart", "run.jfr"}} {
				sh.expect(sh.run(bin+"jfr", args...), sh.run(j.Tool("jfr"), args...), true)
			}
		})
		t.Run("jlink makes an image", func(t *testing.T) {
			if launcher, _ := j.Release.Launcher("jlink"); !launcher.CopiesRuntime {
				t.Skip("it reads only jmods")
			}
			sh := sh.in(t)
			sh.expect(sh.run(bin+"jlink", "--add-modules", "java.base", "--output", "image"), outcome{}, true)
			image := sh.home("--java-home", "image", "image's home")
			sh.expect(sh.run(image+"/bin/java", "Fork"), outcome{stdout: "gojava " + image + "\n"}, true)
		})
		t.Run("each VM has files of its own", func(t *testing.T) {
			sh := sh.in(t).with("GOJAVA_REPORT=report-%p.html", "GOJAVA_TRACE=on", "GOJAVA_TRACE_FILE=100%-%%p-%p.txt", "GOJAVA_CPUPROFILE=%p.pprof")
			sh.expect(sh.run(bin+"java", "Fork", "again"), twice, false)
			for _, pattern := range []string{"report-[1-9]*.html", "100%-%p-[1-9]*.txt", "[1-9]*.pprof"} {
				if files, _ := filepath.Glob(filepath.Join(sh.dir, pattern)); len(files) != 2 {
					t.Errorf("%s: %q, want two files", pattern, files)
				}
			}
		})
		t.Run("the JDK's classes are still told from the program's", func(t *testing.T) {
			sh := sh.in(t)
			sh.write("Zip.java", `public class Zip { public static void main(String[] args) { java.nio.file.spi.FileSystemProvider.installedProviders(); } }`)
			sh.tool("javac", "Zip.java")
			sh.expect(sh.run(bin+"java", "--trace=load", "Zip"), sh.gojava("--trace=load", "Zip"), true)
		})
	})
}

func TestHomeWhoseJDKHasMoved(t *testing.T) {
	t.Parallel()
	j := jdktest.All(t)[0]
	sh := newShell(t, j)
	sh.must(os.Mkdir(sh.dir+"/jdk", 0o755))
	parts, _ := filepath.Glob(j.Home + "/*")
	for _, part := range parts {
		sh.must(os.Symlink(part, sh.dir+"/jdk/"+filepath.Base(part)))
	}
	home := sh.home("--java-home", "jdk", "home")
	sh.must(os.Rename(sh.dir+"/jdk", sh.dir+"/moved"))
	sh = sh.with("JAVA_HOME=" + home)
	for _, got := range []outcome{sh.run(home+"/bin/java", "-version"), sh.run(home+"/bin/javac", "-version"), sh.run(sh.link("gojava"), "home")} {
		if got.status != 1 || got.stdout != "" || !strings.Contains(got.stderr, "/jdk, which has moved or changed.\nMake it again with: gojava home --java-home") {
			t.Errorf("%+v", got)
		}
	}
	sh.home("--java-home", "moved", home)
	sh.expect(sh.run(home+"/bin/javac", "-version"), sh.run(j.Tool("javac"), "-version"), true)
}
