package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
	"gojava/internal/jit"
)

// bridge returns a shell with the class Bridge, and its library in lib/.
func bridge(t *testing.T, j jdk.JDK) shell { return withLibrary(t, j, "Bridge", "bridge") }

// withLibrary returns a shell with a class from testdata/native, and its library in lib/.
func withLibrary(t *testing.T, j jdk.JDK, class, library string) shell {
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("building a JNI library needs gcc")
	}
	sh := newShell(t, j)
	for _, name := range []string{class + ".java", library + ".c"} {
		source, err := os.ReadFile(filepath.Join("../testdata/native", name))
		sh.must(err)
		sh.write(name, string(source))
	}
	sh.tool("javac", "-encoding", "UTF-8", class+".java")
	sh.write("lib/note", "")
	sh.linkLibrary("lib/lib"+library+".so", library+".c")
	return sh
}

func (s shell) linkLibrary(library string, inputs ...string) {
	s.linkWith("gcc", library, inputs...)
}

func (s shell) linkWith(compiler, library string, inputs ...string) {
	include := filepath.Join(s.jdk.Home, "include")
	s.exits(s.run(compiler, append([]string{"-shared", "-fPIC", "-pthread", "-I" + include, "-I" + include + "/linux", "-o", library}, inputs...)...), 0)
}

func TestJNIAgreesWithJava(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := bridge(t, j)
		args := []string{"-Xmx64m", "-Djava.library.path=lib", "Bridge"}
		want := sh.exits(sh.java(args...), 0)
		if emulatesC() {
			sh.linkWith("aarch64-linux-gnu-gcc", "lib/libbridge.so", "bridge.c")
			sh = sh.with("QEMU_LD_PREFIX=/usr/aarch64-linux-gnu")
		}
		for _, mode := range []string{"-Xmixed", "-Xcomp", "-XX:StressGC=500"} {
			sh.expect(sh.gojava(append([]string{mode}, args...)...), want, false)
		}
	})
}

func TestJNIFromCompiledCode(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := withLibrary(t, j, "Hot", "hot")
		args := []string{"-Xmx64m", "-Djava.library.path=lib", "Hot"}
		want := sh.exits(sh.java(args...), 0)
		for _, mode := range []string{"-Xmixed", "-Xcomp", "-XX:StressGC=5000"} {
			sh.expect(sh.gojava(append([]string{mode}, args...)...), want, false)
		}
		if jit.Supported && jit.HasBaseline {
			crash := sh.gojava("-Xcomp", "-XX:+PrintCompilation", "-XX:-CreateCoredumpOnCrash", "-XX:+IgnoreUnrecognizedVMOptions",
				"-Xmx64m", "-Djava.library.path=lib", "Hot", "crash")
			sh.contains(crash.stdout, "Hot::store (")
			sh.contains(crash.stderr, "SIGSEGV for address 0x10", "at Java_Hot_store+", "at Hot.store(Native Method)", "at Hot.main(")
		}
	})
}

func TestFailuresOfNativeCodeAreExplained(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := bridge(t, j)
		sh.write("base.c", "int base;")
		sh.linkLibrary("lib/libbase.so", "base.c")
		sh.linkLibrary("lib/libneedy.so", "base.c", "-Wl,--no-as-needed", "-Llib", "-lbase")
		alien := []byte(sh.read("lib/libbase.so"))
		alien[18] = 243 // e_machine
		sh.write("lib/libalien.so", string(alien))
		sh.write("Twice.java", `public class Twice {
			public static void main(String[] args) throws Exception {
				System.loadLibrary("base");
				ClassLoader other = new java.net.URLClassLoader(new java.net.URL[] {new java.io.File(".").toURI().toURL()}, null);
				other.loadClass("Twice").getMethod("main", String[].class).invoke(null, (Object) args);
			}
		}`)
		sh.tool("javac", "Twice.java")
		for _, tt := range []struct{ args, want []string }{
			{[]string{"-Djava.library.path=absent", "Bridge"}, []string{"and in: absent", "-Djava.library.path=lib"}},
			{[]string{"-Dlibrary=needy", "Bridge"}, []string{"needs libbase.so", "which has it, to LD_LIBRARY_PATH"}},
			{[]string{"-Dlibrary=alien", "Bridge"}, []string{"built for the processor riscv"}},
			{[]string{"Twice"}, []string{"The loader app has it: loadLibrary at Twice.main:3"}},
			{[]string{"--trace=library", "Bridge", "misspelled"}, []string{"libbridge.so <- loadLibrary at Bridge.main", "has Java_Bridge_mispelled"}},
			{[]string{"Bridge", "crash"}, []string{"SIGSEGV for address 0x10", "libbridge.so, at store+", "at Bridge.crash(Native Method)"}},
			{[]string{"Bridge", "own"}, []string{"SIGSEGV for address 0x10", "libbridge.so, at store+"}},
		} {
			got := sh.gojava(append([]string{"-Xmx64m", "--explain", "-XX:-CreateCoredumpOnCrash", "-XX:+IgnoreUnrecognizedVMOptions", "-Djava.library.path=lib"}, tt.args...)...)
			sh.contains(got.stderr, tt.want...)
		}
	})
}

func TestDefaultLibraryPathIsJavas(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j).with("LD_LIBRARY_PATH=first")
		sh.write("Show.java", `class Show { public static void main(String[] a) { System.out.println(System.getProperty("java.library.path")); } }`)
		sh.tool("javac", "Show.java")
		sh.expect(sh.gojava("Show"), sh.java("Show"), false)
	})
}

func TestSystemProxiesComeFromGIO(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := withLibrary(t, j, "Proxies", "proxies")
		sh.must(os.Symlink("libproxies.so", filepath.Join(sh.dir, "lib/libgio-2.0.so.0")))
		sh = sh.with("LD_LIBRARY_PATH=" + filepath.Join(sh.dir, "lib"))
		want := "HTTP first.invalid:3128;"
		if j.Modular() {
			want += "SOCKS second.invalid:1080;DIRECT;"
		}
		got := sh.gojava("-Djava.net.useSystemProxies=true", "Proxies", "http://shop.invalid/a", "https://shop.invalid", "ftp://shop.invalid")
		sh.expect(got, outcome{stdout: want + "\nDIRECT;\nDIRECT;\n"}, true)
		sh.expect(sh.gojava("Proxies", "http://shop.invalid/a"), outcome{stdout: "DIRECT;\n"}, true)
	})
}
