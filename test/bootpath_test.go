package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// The probe prints, for each class named, the tier that defined it and its COPY field.
const probeSource = `public class Probe {
    public static void main(String[] names) throws Exception {
        ClassLoader app = ClassLoader.getSystemClassLoader();
        for (String name : names) {
            if (name.equals("release")) {
                System.out.println(System.getProperty("java.specification.version") + " " + System.getProperty("java.home"));
                continue;
            }
            Class<?> c = Class.forName(name);
            ClassLoader loader = c.getClassLoader();
            Object copy = "jdk";
            try {
                copy = c.getField("COPY").get(null);
            } catch (NoSuchFieldException e) {
            }
            System.out.println((loader == null ? "boot" : loader == app ? "app" : loader == app.getParent() ? "ext" : "?") + " " + copy);
        }
    }
}`

// buildTiers leaves a copy of kit.Tool in each of the folders one and two and in ext/tool.jar,
// another beside the probe in app, and a stand-in for a library class in patch. All are Java 8.
func buildTiers(sh shell) {
	var compilations []compilation
	add := func(output, name, source string) {
		file := filepath.Join("src", output, name+".java")
		sh.write(file, source)
		compilations = append(compilations, compilation{filepath.Join(sh.dir, output), []string{"-source", "8", "-target", "8", file}})
	}
	for _, name := range []string{"one", "two", "jar", "app"} {
		add(name, "Tool", `package kit; public class Tool { public static String COPY = "`+name+`"; }`)
	}
	add("app", "Probe", probeSource)
	add("patch", "Observable", `package java.util; public class Observable { public static String COPY = "patch"; }`)
	sh.compileAll(compilations)
	for _, c := range compilations {
		if messages, failed := c.failure(); failed {
			sh.Fatal(messages)
		}
	}
	sh.must(os.Mkdir(filepath.Join(sh.dir, "ext"), 0o755))
	sh.tool("jar", "cf", "ext/tool.jar", "-C", "jar", ".")
}

// JDK 8's java defines these options, and gojava keeps their meaning on every release.
func TestBootAndExtensionPaths(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		tiers := newShell(t, j)
		buildTiers(tiers)
		for _, tt := range []struct{ rule, flags, class, want string }{
			{"the class path comes last", "", "kit.Tool", "app app"},
			{"append hides the class path", "-Xbootclasspath/a:absent:one", "kit.Tool", "boot one"},
			{"append takes a JAR", "-Xbootclasspath/a:ext/tool.jar", "kit.Tool", "boot jar"},
			{"the first append wins", "-Xbootclasspath/a:one -Xbootclasspath/a:two", "kit.Tool", "boot one"},
			{"append does not hide the library", "-Xbootclasspath/a:patch", "java.util.Observable", "boot jdk"},
			{"prepend hides the library", "-Xbootclasspath/p:patch", "java.util.Observable", "boot patch"},
			{"prepend hides append", "-Xbootclasspath/a:one -Xbootclasspath/p:two", "kit.Tool", "boot two"},
			{"the last prepend wins", "-Xbootclasspath/p:one -Xbootclasspath/p:two", "kit.Tool", "boot two"},
			{"an extension hides the class path", "-Djava.ext.dirs=absent:ext", "kit.Tool", "ext jar"},
			{"loose classes are no extension", "-Djava.ext.dirs=one", "kit.Tool", "app app"},
			{"the boot path hides an extension", "-Djava.ext.dirs=ext -Xbootclasspath/a:one", "kit.Tool", "boot one"},
		} {
			t.Run(tt.rule, func(t *testing.T) {
				tiers.in(t).expectAsOn8(tt.want+"\n", append(strings.Fields(tt.flags), "-cp", "app", "Probe", tt.class)...)
			})
		}
		t.Run("a JDK 8 library replaces the JDK's own", func(t *testing.T) {
			home := jdktest.Release(t, 8).JavaHome
			tiers.in(t).expectAsOn8("1.8 "+home+"\nboot one\n", "-Xbootclasspath:"+home+"/lib/rt.jar:one", "-cp", "app", "Probe", "release", "kit.Tool")
		})
	})
}

// expectAsOn8 checks gojava's output and, on JDK 8, that java agrees.
func (s shell) expectAsOn8(stdout string, args ...string) {
	s.Helper()
	if s.jdk.Release == 8 {
		if got := s.java(args...); got.stdout != stdout {
			s.Fatalf("the test is wrong: java printed %q, not %q\n%s", got.stdout, stdout, got.stderr)
		}
	}
	s.expect(s.gojava(args...), outcome{stdout: stdout}, false)
}

func TestBootPathWithoutLibrary(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		got := newShell(t, j).gojava("-Xbootclasspath:out", "Main")
		if got.status != 1 || !strings.Contains(got.stderr, "no java.lang.Object") || !strings.Contains(got.stderr, "-Xbootclasspath/a:") {
			t.Errorf("got %+v, want a message about java.lang.Object that points to /a", got)
		}
	})
}
