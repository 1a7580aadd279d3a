package test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// withOwnCache returns the shell with an empty cache.
func (s shell) withOwnCache() shell { return s.with("GOJAVA_CACHE=on", "GOJAVA_CACHE_DIR=my cache") }

func (s shell) cacheFiles() []string {
	s.Helper()
	files, err := filepath.Glob(filepath.Join(s.dir, "my cache", "startup", "*"))
	s.must(err)
	return files
}

// cached runs gojava without the options in GOJAVA_TEST_FLAGS, some of which keep it from using the cache.
func (s shell) cached(args ...string) outcome {
	s.Helper()
	return s.run(s.link("gojava"), append([]string{"-Xmx128m"}, args...)...)
}

// warmUp runs a program until -Xlog:startuptime says something. An entry is lost if the machine is slow at the exit.
func (s shell) warmUp(sign string, args ...string) {
	s.Helper()
	var got outcome
	for range 30 {
		if got = s.cached(append([]string{"-Xlog:startuptime"}, args...)...); strings.Contains(got.stdout, sign) {
			return
		}
	}
	s.Fatalf("%q never appears in %.2000v", sign, got)
}

// sameAsCold runs a program with and without the cache.
func (s shell) sameAsCold(args ...string) outcome {
	s.Helper()
	cold := s.with("GOJAVA_CACHE=off").cached(args...)
	s.expect(s.cached(args...), cold, true)
	return cold
}

const restoredSign = "The module system came from the cache"

func TestRestoredBoot(t *testing.T) {
	t.Parallel()
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		if !j.Modular() {
			return
		}
		t.Parallel()
		sh := newShell(t, j).withOwnCache()
		source, err := filepath.Abs("../testdata/cache/BootLayer.java")
		sh.must(err)
		sh.tool("javac", "-d", "out", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", source)
		sh.with("WORD=secret-variable").warmUp(restoredSign, "-Dword=secret-property", "-cp", "out:secret-path", "--dry-run", "BootLayer", "secret-argument")
		for _, file := range sh.cacheFiles() {
			content, err := os.ReadFile(file)
			sh.must(err)
			if bytes.Contains(content, []byte("secret")) || bytes.Contains(content, []byte(sh.dir)) {
				t.Errorf("%s has a setting of the run", file)
			}
		}

		job := []string{"-Dword=other", "-cp", "./out", "BootLayer", "other"}
		want := sh.java(job...)
		if want.status != 0 {
			t.Fatalf("under java: %+v", want)
		}
		sh.warmUp(restoredSign, append([]string{"--dry-run"}, job...)...)
		sh.expect(sh.cached(job...), want, true)
		for _, option := range []string{"--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", "--limit-modules=java.sql"} {
			sh.expect(sh.cached(append([]string{option}, job...)...), sh.java(append([]string{option}, job...)...), true)
		}
	})
}

func TestDebuggerOnAWarmCache(t *testing.T) {
	t.Parallel()
	sh := newUpcastShell(t)
	job := []string{awaitDebugger + ",suspend=n,quiet=y", "-cp", "out", "Main"}
	sh.warmUp(restoredSign, job...)
	sh.warmUp(provedSign, job...)
	path := sh.compileForDebugging("testdata/debugger/Subject.java", "testdata/debugger/Session.java")
	sh.expect(sh.java("-cp", path, "Session", sh.link("gojava")), sh.java("-cp", path, "Session", sh.jdk.Tool("java")), false)
}

// Verifying Main loads Base and Derived, and relies on one extending the other.
const upcastSource = `public class Main {
    static Base upcast(Derived d) { return d; }
    public static void main(String[] args) { System.out.println("one"); }
}`

func newUpcastShell(t *testing.T) shell {
	t.Helper()
	all := jdktest.All(t)
	sh := newShell(t, all[len(all)-1]).withOwnCache()
	if !sh.jdk.Modular() {
		t.Skip("needs -Xlog")
	}
	sh.write("Main.java", upcastSource)
	sh.write("Base.java", "class Base {} class Derived extends Base {}")
	sh.tool("javac", "-d", "out", "Main.java", "Base.java")
	return sh
}

const provedSign = "spared the verifying of 1 classes"

func TestCacheFollowsChanges(t *testing.T) {
	t.Parallel()
	sh := newUpcastShell(t)
	job := []string{"-cp", "front:out", "Main"}
	sh.warmUp(restoredSign, job...)
	sh.warmUp(provedSign, job...)

	// Other threads load a few of the JDK's classes, in no fixed order with those of main.
	loaded := func(s shell) []string {
		return slices.Sorted(strings.Lines(s.cached(append([]string{"-Xlog:class+load::none"}, job...)...).stdout))
	}
	if cold, warm := loaded(sh.with("GOJAVA_CACHE=off")), loaded(sh); len(cold) < 100 || !slices.Equal(warm, cold) {
		t.Errorf("-verbose:class %s", firstDifference(strings.Join(warm, ""), strings.Join(cold, "")))
	}
	if got := sh.sameAsCold(append([]string{"--trace"}, job...)...); !strings.Contains(got.stderr, "Derived") {
		t.Errorf("the trace lacks what verification loads: %+v", got)
	}

	path := filepath.Join(sh.dir, "out", "Main.class")
	info, err := os.Stat(path)
	sh.must(err)
	content, err := os.ReadFile(path)
	sh.must(err)
	sh.write("out/Main.class", strings.Replace(string(content), "one", "two", 1))
	sh.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
	sh.expect(sh.cached(job...), outcome{stdout: "two\n"}, true)
	sh.write("out/Main.class", string(content))
	sh.warmUp(provedSign, job...)

	sh.write("Derived.java", "class Derived {}")
	sh.tool("javac", "-d", "front", "Derived.java")
	if got := sh.sameAsCold(job...); !strings.Contains(got.stderr, "VerifyError") {
		t.Errorf("with another Derived in front: %+v", got)
	}
	sh.must(os.Remove(filepath.Join(sh.dir, "out", "Base.class")))
	if got := sh.sameAsCold(job...); !strings.Contains(got.stderr, "NoClassDefFoundError") {
		t.Errorf("without Base: %+v", got)
	}
}

func TestCacheFollowsChangedJars(t *testing.T) {
	t.Parallel()
	sh := newUpcastShell(t)
	job := []string{"-cp", "app.jar", "Main"}
	sh.tool("jar", "cf", "app.jar", "-C", "out", ".")
	sh.warmUp("the inflating of 3,", job...)
	sh.expect(sh.cached(job...), outcome{stdout: "one\n"}, true)

	sh.write("out/Main.class", strings.Replace(sh.read("out/Main.class"), "one", "two", 1))
	sh.tool("jar", "cf", "app.jar", "-C", "out", ".")
	sh.expect(sh.cached(job...), outcome{stdout: "two\n"}, true)
	sh.warmUp("the inflating of 3,", job...)
	sh.expect(sh.cached(job...), outcome{stdout: "two\n"}, true)

	jar := []byte(sh.read("app.jar"))
	jar[bytes.Index(jar, []byte("Main.class"))+len("Main.class")] |= 0b110 // No block has this type.
	sh.write("app.jar", string(jar))
	if got := sh.sameAsCold(job...); got.status == 0 {
		t.Errorf("with a damaged member: %+v", got)
	}
}

func TestCacheSurvivesRacesAndDamage(t *testing.T) {
	t.Parallel()
	sh := newUpcastShell(t)
	job, want := []string{"-cp", "out", "Main"}, outcome{stdout: "one\n"}
	for range 2 {
		var all sync.WaitGroup
		for range 16 {
			all.Go(func() { sh.expect(sh.cached(job...), want, true) })
		}
		all.Wait()
	}
	for _, damage := range []func([]byte) []byte{
		func(b []byte) []byte { return b[:len(b)/2] },
		func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("java"), []byte("lava")) },
	} {
		sh.warmUp(restoredSign, job...)
		for _, file := range sh.cacheFiles() {
			content, err := os.ReadFile(file)
			sh.must(err)
			sh.must(os.WriteFile(file, damage(content), 0o600))
		}
		sh.expect(sh.cached(job...), want, true)
	}
	sh.warmUp(restoredSign, job...)

	// No file can grow, as on a full disk.
	full := sh.with("GOJAVA_CACHE_DIR=full")
	full.expect(full.run("sh", append([]string{"-c", `ulimit -f 0; exec "$@"`, "sh", sh.link("gojava"), "-XX:-UsePerfData"}, job...)...), want, true)
}

func TestCacheSettings(t *testing.T) {
	t.Parallel()
	sh := newUpcastShell(t)
	job, want := []string{"-cp", "out", "Main"}, outcome{stdout: "one\n"}
	shows := func(s shell, text string) {
		t.Helper()
		if got := s.run(s.link("gojava"), "cache"); !strings.Contains(got.stdout+got.stderr, text) {
			t.Errorf("gojava cache does not say %q: %+v", text, got)
		}
	}
	sh.write("off.toml", "version = 1\ncache = false")
	sh.write("moved.toml", "cache-dir = 'elsewhere'")
	for _, off := range []shell{sh.with("GOJAVA_CACHE=off"), sh.with("GOJAVA_CACHE=", "GOJAVA_CONFIG=off.toml")} {
		off.expect(off.cached(job...), want, true)
		shows(off, "State:    off")
	}
	if files := sh.cacheFiles(); files != nil {
		t.Errorf("a cache that is off has %v", files)
	}
	shows(sh.with("GOJAVA_CACHE=maybe"), "neither on nor off")
	shows(sh.with("GOJAVA_CACHE_DIR=", "GOJAVA_CONFIG=moved.toml"), "/elsewhere/startup\n")
	shows(sh.with("GOJAVA_CACHE_DIR=", "XDG_CACHE_HOME=/user"), " /user/gojava/startup\n")
	for _, nowhere := range []shell{sh.with("GOJAVA_CACHE_DIR=Main.java"), sh.with("GOJAVA_CACHE_DIR=", "XDG_CACHE_HOME=", "HOME=")} {
		nowhere.expect(nowhere.cached(job...), want, true)
	}

	sh.warmUp(provedSign, job...)
	shows(sh, "Programs: 1\n")
	sh.must(os.Chmod(filepath.Join(sh.dir, "my cache", "startup"), 0o777))
	shows(sh, "not used, as others can write")
	if got := sh.cached(append([]string{"-Xlog:startuptime"}, job...)...); strings.Contains(got.stdout, "cache") {
		t.Errorf("a folder that others can write to is used:\n%s", got.stdout)
	}
	sh.expect(sh.run(sh.link("gojava"), "cache", "clear"), outcome{}, true)
	if files := sh.cacheFiles(); files != nil {
		t.Errorf("clearing has left %v", files)
	}
}
