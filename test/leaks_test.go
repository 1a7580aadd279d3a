package test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gojava/internal/jdk/jdktest"
)

const noLeak = "No loader is kept alive"

// buildLeaks returns a folder with the host in out, and the application that it deploys in web.jar.
func buildLeaks(s shell) string {
	job := compilation{s.dir + "/out", []string{explainData("leaks/host/Host.java"), explainData("leaks/web/App.java")}}
	s.compileAll([]compilation{job})
	if messages, failed := job.failure(); failed {
		s.Fatal(messages)
	}
	web := s.TempDir()
	s.must(os.Rename(filepath.Join(s.dir, "out/web"), filepath.Join(web, "web")))
	s.jar("web.jar", web, "")
	return s.dir
}

// TestLeaks runs each kind of leak, and on the newest JDK again with the fix that was printed.
func TestLeaks(t *testing.T) {
	t.Parallel()
	all := jdktest.All(t)
	folder := buildLeaks(newShell(t, all[0]))
	for i, j := range all {
		t.Run(fmt.Sprint("jdk", j.Release), func(t *testing.T) {
			s := newShell(t, j)
			s.dir = folder
			testLeakKinds(s, i == len(all)-1)
			testFullMetaspace(s)
		})
	}
}

func testLeakKinds(s shell, applyFixes bool) {
	const freed = "That frees all 12."
	run := func(kind string, options ...string) string {
		return s.exits(s.gojava(append(options, "-Xmx64m", "--leaks", "-cp", "out", "host.Host", "12", kind)...), 0).stderr
	}
	for kind, want := range map[string][]string{
		"threadlocal": {"12 loaders of class host.Host$1, for web.jar,", "though closed",
			`Thread "main" has a web.App$Buffer in the ThreadLocal web.App.BUFFER.`, "-> threadLocals", "-> table[", "-> value", "the loader host.Host$1#", "remove()", freed},
		"session":            {"has a java.util.ArrayList, and through it a web.App$Buffer, in the ThreadLocal host.Host.SESSION", freed},
		"static":             {"The static field host.Host.LISTENERS holds a web.App.", "out of host.Host.LISTENERS", freed},
		"threadlocal,static": {"the ThreadLocal web.App.BUFFER", "That is not enough", "host.Host.LISTENERS holds", freed},
		"weakmap":            {"host.Host.CACHE", "WeakHashMap", freed},
		"previous":           {"One of these loaders keeps another: web.App.previous", "That frees 11, and leaves 1.", "set host.Host.last to null"},
		"parent":             {"is the parent of another", "a parent that lasts", "set host.Host.last to null"},
		"thread":             {`Thread "poller" is still running the loader's code, in web.App.poll:`, freed},
		"context":            {`Thread "pool" has it as its context class loader.`, freed},
		"local":              {"A local variable of host.Host.main:", freed},
		"driver":             {"JDBC drivers", "deregisterDriver", freed},
		"hook":               {"A shutdown hook holds", "removeShutdownHook", freed},
		"provider":           {"security providers", "removeProvider", freed},
		"mbean":              {"An MBean server holds a web.App$Stats", "unregisterMBean", freed},
		"scheduled":          {"A scheduled executor's list of tasks", "setRemoveOnCancelPolicy"},
		"property":           {"A system property holds a web.App", freed},
		"uncaught":           {"The default handler of uncaught exceptions", "Nothing else holds it."},
		"classvalue":         {"A ClassValue", "ClassValue.remove", freed},
		"handler":            {"java.util.logging.Logger", "removeHandler", freed},
	} {
		s.contains(run(kind), want...)
		if applyFixes {
			s.contains(run(kind, "-Dfixed=true"), noLeak)
		}
	}
	s.contains(run("task"), "A Timer's list of tasks", "Timer.purge")
	s.contains(run("open"), "11 loaders", "though a newer one defines the same classes", "That frees all 11.")
	s.contains(run("finalizer"), "wait for their finalizers")
	s.contains(run("soft"), noLeak)
	if s.jdk.Release < 24 { // Later threads do not remember who started them.
		s.contains(run("timer"), `Thread "own timer" was started by the loader's code`, freed)
	}
}

func testFullMetaspace(s shell) {
	run := func(options ...string) outcome {
		return s.gojava(append([]string{"-Xmx64m", "-XX:MaxMetaspaceSize=1m", "-cp", "out"}, options...)...)
	}
	const heading = "gojava: why OutOfMemoryError: Metaspace is thrown"
	got := s.exits(run("--explain=all", "host.Host", "500", "threadlocal"), 1)
	s.contains(got.stderr, heading, "web.jar", "the ThreadLocal web.App.BUFFER", "That frees all")
	s.lacks(got.stderr, "refused it", "raise -XX:MaxMetaspaceSize")
	s.lacks(s.exits(run("--explain=all", "-Dfixed=true", "host.Host", "500", "threadlocal"), 0).stderr, heading)
	page := filepath.Join(s.TempDir(), "run.html")
	s.lacks(s.exits(run("--report", page, "host.Host", "500", "threadlocal"), 1).stderr, heading)
	data, err := os.ReadFile(page)
	s.must(err)
	s.contains(string(data), `"title":"OutOfMemoryError: Metaspace"`, "the ThreadLocal web.App.BUFFER", `"metaspaceFull":true`)
	s.contains(s.exits(run("--explain", "host.Host", "0", "proxies"), 1).stderr,
		heading, noLeak, "The loader java.net.URLClassLoader#1 has", "$Proxy", "raise -XX:MaxMetaspaceSize")
}
