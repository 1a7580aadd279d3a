package test

import (
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// The program loads one class of lib.jar, overwrites the JAR in place with so many bytes of rubbish,
// and then runs that class for the first time and asks for another.
const overwriterSource = `import java.io.*;

public class Overwriter {
    public static void main(String[] args) throws Exception {
        Class<?> early = Class.forName("kit.Early", false, ClassLoader.getSystemClassLoader());
        try (OutputStream out = new FileOutputStream("lib.jar")) {
            for (int n = Integer.parseInt(args[0]); n > 0; n--) out.write(0xff);
        }
        System.out.println(early.getMethod("greet").invoke(null));
        try {
            System.out.println(Class.forName("kit.Late"));
        } catch (ClassNotFoundException | LinkageError e) {
            System.out.println("not loaded");
        }
    }
}`

func TestAJarThatIsOverwrittenWhileInUse(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		sh.write("Overwriter.java", overwriterSource)
		sh.write("Early.java", `package kit; public class Early { public static String greet() { return "still here"; } }`)
		sh.write("Late.java", `package kit; public class Late {}`)
		sh.tool("javac", "-d", ".", "Overwriter.java", "Early.java", "Late.java")
		sh.tool("jar", "cf", "app.jar", "Overwriter.class")
		sh.tool("jar", "cf", "deflated.jar", "kit")
		sh.tool("jar", "cf0", "stored.jar", "kit")
		for _, path := range [][]string{
			{"-cp", "app.jar:lib.jar"},
			{"-cp", "app.jar", "-Xbootclasspath/a:lib.jar"},
			{"-cp", "app.jar", "-Xbootclasspath/p:lib.jar"},
		} {
			for _, original := range []string{"deflated.jar", "stored.jar"} {
				for _, size := range []string{"0", "5000"} {
					sh.run("cp", original, "lib.jar")
					if got := sh.gojava(append(path, "Overwriter", size)...); got.status != 0 || got.stdout != "still here\nnot loaded\n" {
						t.Errorf("%q, %s overwritten with %s bytes: %+v", path, original, size, got)
					}
				}
			}
		}
	})
}

func TestALibraryThatIsEmptiedWhileInUse(t *testing.T) {
	j := jdktest.Release(t, 8)
	sh := newShell(t, j)
	sh.write("Emptier.java", `public class Emptier {
    public static void main(String[] args) throws Exception {
        new java.io.FileOutputStream("library.jar").close();
        new java.util.concurrent.Phaser();
    }
}`)
	sh.tool("javac", "Emptier.java")
	sh.run("cp", j.JavaHome+"/lib/rt.jar", "library.jar")
	if got := sh.gojava("-Xbootclasspath:library.jar", "Emptier"); got.status != 1 || !strings.Contains(got.stderr, "NoClassDefFoundError") {
		t.Errorf("got %+v", got)
	}
}

func TestTheJarToolPacksAsUnderJava(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		if j.Release < 17 {
			t.Skip("the tool has no --date")
		}
		t.Parallel()
		sh := newShell(t, j)
		pack := func(file string) []string {
			return []string{"-m", "jdk.jartool/sun.tools.jar.Main", "--create", "--date=2024-01-02T03:04:05Z", "--file", file,
				"-C", j.Home, "lib/classlist", "-C", j.Home, "lib/tzdb.dat", "-C", j.Home, "lib/libjava.so"}
		}
		sh.expect(sh.gojava(pack("got.jar")...), sh.java(pack("want.jar")...), true)
		if compared := sh.run("cmp", "got.jar", "want.jar"); compared.status != 0 {
			t.Error(compared.stdout, compared.stderr)
		}
	})
}
