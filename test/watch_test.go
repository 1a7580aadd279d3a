package test

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type traceLine struct {
	V                            int
	Event, Class, Loader, Source string
	Thread, Error                string
	Cause                        struct {
		Kind, Class, Method string
		Line                int
	}
}

func testTrace(s shell) {
	s.expect(s.gojava("--trace", "-cp", goodPath, "shop.Main"), outcome{stdout: "119\n", stderr: `[main] load shop.Main <- main class  (app: out)
[main] link shop.Main <- main class  (app: out)
[main] init shop.Main <- main class  (app: out)
[main] load shop.Checkout <- new at shop.Main.main:8  (app: out)
[main]   load shop.Counter <- superclass of shop.Checkout  (app: out)
[main] link shop.Checkout <- new at shop.Main.main:8  (app: out)
[main]   link shop.Counter <- superclass of shop.Checkout  (app: out)
[main] init shop.Checkout <- new at shop.Main.main:8  (app: out)
[main]   init shop.Counter <- superclass of shop.Checkout  (app: out)
[main] load lib.Prices <- static call at shop.Checkout.pay:18  (app: lib/lib-2.jar)
[main] link lib.Prices <- static call at shop.Checkout.pay:18  (app: lib/lib-2.jar)
[main] init lib.Prices <- static call at shop.Checkout.pay:18  (app: lib/lib-2.jar)
`}, true)

	got := s.gojava("--trace=delegate,miss", "--trace-filter", "lib.*", "-cp", "out", "shop.Main")
	s.contains(got.stderr, fmt.Sprintf(`[main] delegate lib.Prices <- static call at shop.Checkout.pay:18  (app)
[main]   delegate lib.Prices <- static call at shop.Checkout.pay:18  (%s)
[main]     delegate lib.Prices <- static call at shop.Checkout.pay:18  (bootstrap)
[main]     miss lib.Prices <- declined  (bootstrap)
[main]   miss lib.Prices <- declined  (%[1]s)
[main] miss lib.Prices <- static call at shop.Checkout.pay:18  (app)
Exception`, s.middleTier()))
	s.lacks(got.stderr, "] load", "shop.Counter")

	var events []string
	for _, e := range decodeAll[traceLine](s, strings.Split(s.gojava("--trace-format", "json", "--trace-jdk", "-cp", oldPath, "shop.Faults", "Cast").stderr, "Exception in")[0]) {
		events = append(events, fmt.Sprintln(e.V, e.Event, e.Class, e.Loader, e.Thread, e.Cause.Kind, e.Cause.Class, e.Cause.Method))
	}
	s.contains(strings.Join(events, ""), "1 load java.lang.Object bootstrap", "1 load shop.Faults$Cast app main reflection shop.Faults main\n",
		"1 load shop.Faults$Token shop.Faults$PluginLoader#1 main loadClass shop.Faults$Cast run\n", "1 init shop.Faults$Token shop.Faults$PluginLoader#1 main reflection")
}

func testWhy(s shell) {
	got := s.exits(s.gojava("--why", "lib.Prices", "--why=shop/Counter.class,lib.Book,lib.Bok", "-cp", "out:lib/lib-2.jar:lib/lib-1.jar", "shop.Main"), 0)
	s.contains(got.stderr, "why lib.Prices", "requested   static call at shop.Checkout.pay:18", "shop.Main.main:8\n", "-> shop.Checkout.pay:18",
		"app, which asked "+s.middleTier()+", which asked bootstrap\n", "by the app loader, from lib/lib-2.jar",
		"won         lib/lib-2.jar", "hidden      lib/lib-1.jar", "differs", "initialised static call at shop.Checkout.pay:18",
		"why shop.Counter", "superclass of shop.Checkout", "shop.Main.main:8", "-> loading shop.Checkout (new)",
		"why lib.Book", "never loaded, because nothing asked", "would win   lib/lib-2.jar",
		"why lib.Bok", "never loaded", "A near name is lib.Book")
	got = s.gojava("--why", "shop.Faults.Supertype", "-cp", clashedPath, "shop.Faults", "Supertype")
	s.contains(got.stderr, "why shop.Faults$Supertype", "rejected", "never loaded", "lib.Basket (from lib/lib-1.jar) is an interface")
}

func testExplain(s shell) {
	s = s.copied()
	s.jar("app.jar", s.dir+"/out", "Main-Class: shop.Main\n")
	s.jar("starred.jar", s.TempDir(), "Class-Path: lib/*\n")
	s.jar("spaced.jar", s.TempDir(), "Class-Path: my lib.jar\n")
	s.write("my lib.jar", "")
	s.write("broken.jar", "<html>404</html>")
	s.write("new/lib/Prices.class", "\xca\xfe\xba\xbe\x00\x00\x00\x63"+s.read("out/shop/Counter.class")[8:])
	hides := "lib/lib-1.jar comes first and hides it.\n  Fix: remove lib/lib-1.jar from the class path, or put lib/lib-2.jar before it."
	twins := []string{"one from plugin, by the loader shop.Faults$PluginLoader#1", "one from out, by the app loader", "ask its parent first"}
	for _, tt := range []struct {
		rule, path, args string
		want             []string
	}{
		{"a hidden copy has the method", clashedPath, "shop.Main", []string{"lib.Prices (from lib/lib-1.jar) has no method int total(int, int)", "only int total(int)", hides}},
		{"or the method of a reference", clashedPath, "shop.Faults Reference", []string{"has no method int total(int, int)", hides}},
		{"or the field", clashedPath, "shop.Faults Field", []string{"has no field java.lang.String currency", hides}},
		{"or has it public", clashedPath, "shop.Faults Access", []string{"int discount() of lib.Prices (from lib/lib-1.jar) is private", hides}},
		{"or is a class", clashedPath, "shop.Faults Supertype", []string{"lib.Basket (from lib/lib-1.jar) is an interface", hides}},
		{"or has a default", clashedPath, "shop.Faults Unimplemented", []string{"does not implement the abstract method void open() of lib.Till", hides}},
		{"or would verify", clashedPath, "shop.Faults Verify", []string{"Bad return type", "a copy of lib.Book", hides}},
		{"a JAR beside the path has the method", oldPath, "shop.Main", []string{"Fix: use lib/lib-2.jar instead of lib/lib-1.jar"}},
		{"or the class", oldPath, "shop.Faults Missing", []string{"lib.Receipt was not found", "then: out, lib/lib-1.jar (app)", "Fix: add lib/lib-2.jar"}},
		{"another thread ends", oldPath, "shop.Faults OnThread", []string{"lib.Receipt was not found"}},
		{"entries are dead", "out:broken.jar:lib/lib2.jar", "shop.Faults Missing", []string{
			"broken.jar is not a usable JAR", "lib/lib2.jar does not exist", "Fix: write lib/lib-2.jar instead of lib/lib2.jar",
		}},
		{"-jar overrides -cp", "lib/lib-2.jar", "-jar app.jar", []string{"lib/lib-2.jar has it, but with -jar both -cp and CLASSPATH are ignored"}},
		{"a name is near", goodPath, "shop.Faults ByName lib.Price", []string{"A near name is lib.Prices, in lib/lib-2.jar"}},
		{"a name has slashes", goodPath, "shop.Faults ByName lib/Prices", []string{"write the name as lib.Prices"}},
		{"the main class lacks its package", "out", "Main", []string{"The same name is in another package: shop.Main in out"}},
		{"the path starts inside the package", "out/shop", "Main", []string{"put out on the class path instead of out/shop, and name the class shop.Main"}},
		{"a folder stands for its JARs", "out:lib", "shop.Main", []string{"only for the folder's class files", "Fix: add 'lib/*'"}},
		{"a wildcard has an extension", "out:lib/*.jar", "shop.Main", []string{"Fix: write lib/* instead of lib/*.jar"}},
		{"the shell has expanded a wildcard", "lib/lib-1.jar", "lib/lib-2.jar shop.Main", []string{"lib/lib-2.jar is a file", "-cp 'lib/*'"}},
		{"the separator is that of Windows", "out;lib/lib-2.jar", "shop.Main", []string{"Fix: write out:lib/lib-2.jar instead"}},
		{"-jar is left out", ".", "app.jar", []string{"Fix: run it with -jar app.jar"}},
		{"the main class is named as a file", ".", "out/shop/Main.class", []string{"Fix: put out on the class path, and name the class shop.Main"}},
		{"a manifest has a wildcard", "starred.jar:out", "shop.Main", []string{"a manifest has no wildcards", "Fix: name each JAR"}},
		{"or a space", "spaced.jar:out", "shop.Main", []string{"Fix: write each space in a name as %20"}},
		{"a class is too new", "out:new", "shop.Main", []string{fmt.Sprintf("lib.Prices (from new) needs Java 55 (class file version 99), and this is JDK %d", s.jdk.Release)}},
		{"the first failure was swallowed", goodPath, "shop.Faults InitFailed", []string{
			"failed earlier", "shop.Faults$Driver.<clinit>", "IllegalStateException: no driver", "db.Absent was not found",
		}},
		{"a cast fails between loaders", goodPath, "shop.Faults Cast", twins},
		{"a constraint is broken", goodPath, "shop.Faults Constraint", twins},
	} {
		got := s.gojava(slices.Concat([]string{"--explain", "-cp", tt.path}, strings.Fields(tt.args))...)
		if _, explanation, found := strings.Cut(got.stderr, "\ngojava: why "); found {
			s.contains(explanation, tt.want...)
		} else {
			s.Errorf("no explanation when %s:\n%s", tt.rule, got.stderr)
		}
	}
	s.write("é/lib.jar", s.read("lib/lib-2.jar"))
	s.contains(s.with("LC_ALL=C").gojava("--explain", "-cp", "out:é/lib.jar", "shop.Main").stderr, "é/lib.jar has it", "Fix: set LC_ALL=C.UTF-8")
	s.lacks(s.gojava("--explain", "-cp", goodPath, "shop.Faults", "Caught", "db.Absent").stderr, "gojava:")
	s.contains(s.gojava("--explain=all", "-cp", goodPath, "shop.Faults", "Caught", "db.Absent").stderr, "gojava: caught ClassNotFoundException", "db.Absent")

	plain, watched := s.gojava("-cp", clashedPath, "shop.Main"), s.gojava("--explain", "--trace-file=t", "--report=r", "-cp", clashedPath, "shop.Main")
	watched.stderr, _, _ = strings.Cut(watched.stderr, "\ngojava: ")
	s.expect(watched, plain, true)
}

func testMultiRelease(s shell) {
	s = s.copied()
	pack := func(name, attributes string, versions map[string]string) {
		folder := s.TempDir()
		for prefix, library := range versions {
			archive, err := zip.OpenReader(filepath.Join(s.dir, "lib", library))
			s.must(err)
			s.must(os.CopyFS(filepath.Join(folder, prefix), archive))
			s.must(archive.Close())
		}
		s.jar(name, folder, attributes)
	}
	explain := func(jar string, args ...string) string {
		return s.gojava(append([]string{"--explain", "-cp", "out:" + jar}, args...)...).stderr
	}
	pack("later.jar", "Multi-Release: true\n", map[string]string{".": "lib-1.jar", "META-INF/versions/99": "lib-2.jar"})
	s.contains(explain("later.jar", "shop.Main"), "later.jar has a copy that has the method, but only for Java 99 and later")
	s.contains(explain("later.jar", "shop.Faults", "Missing"), "later.jar has it, but only for Java 99 and later", "Fix: run on JDK 99")
	if s.jdk.Modular() {
		pack("shaded.jar", "", map[string]string{".": "lib-1.jar", "META-INF/versions/9": "lib-2.jar"})
		s.contains(explain("shaded.jar", "shop.Main"), `Fix: add "Multi-Release: true" to the manifest of shaded.jar`)
		pack("stale.jar", "Multi-Release: true\n", map[string]string{".": "lib-2.jar", "META-INF/versions/9": "lib-1.jar"})
		s.contains(explain("stale.jar", "shop.Main"), "a version under META-INF/versions hides it")
		s.contains(s.command("which", "-cp", "stale.jar", "lib.Prices").stdout, "the version for Java 9")
	}
}

func testEndings(s shell) {
	s = s.copied()
	for ending, status := range map[string]int{"exit": 3, "halt": 4, "sigterm": 143, "throw": 1} {
		got := s.gojava("--trace-format=json", "--trace-file", ending+".jsonl", "--why", "shop.Counter", "--report", ending+".html", "-cp", "out", "shop.Endings", ending)
		s.contains(s.exits(got, status).stderr, "why shop.Counter", "initialised new at shop.Endings.main:6")
		s.contains(s.read(ending+".html"), `"name":"shop.Counter"`, "</html>")
		lines := decodeAll[traceLine](s, s.read(ending+".jsonl"))
		if last := lines[len(lines)-1]; last.Event != "init" || last.Class != "shop.Counter" || last.Cause.Line != 6 {
			s.Errorf("after %s, the trace ends with %+v", ending, last)
		}
	}
	s.contains(s.gojava("--trace=unload", "-cp", "out", "shop.Generated", "1", "gone.Class").stderr, "[gc] unload gone.Class0 <- unreachable  (shop.Generated#1")
	s.contains(s.exits(s.gojava("--trace-file", "/dev/full", "-cp", goodPath, "shop.Main"), 0).stderr, "gojava: --trace-file: ", "no space left")
}

func testWatchSettings(s shell) {
	s = s.copied()
	s.write("config.toml", "version = 1\ntrace = [\"load\", \"init\"]\ntrace-filter = [\"lib.*\"]\ntrace-format = \"json\"\nwhy = [\"shop.Counter\"]\n")
	run := func(s shell, flags ...string) string {
		return s.exits(s.gojava(append(flags, "-cp", goodPath, "shop.Main")...), 0).stderr
	}
	filed := s.with("GOJAVA_CONFIG=config.toml")
	got := run(filed)
	s.contains(got, `"event":"load","class":"lib.Prices"`, `"event":"init"`, "why shop.Counter")
	s.lacks(got, `"link"`, `"class":"shop.Counter"`)
	s.contains(run(filed.with("GOJAVA_TRACE_FORMAT=text", "GOJAVA_TRACE=link")), "[main] link lib.Prices")
	s.lacks(run(filed.with("GOJAVA_TRACE=true"), "--trace=off"), "lib.Prices")
	if got := run(s.with("GOJAVA_TRACE_FORMAT=json")); got != "" {
		s.Errorf("a preference for a format turned the trace on:\n%s", got)
	}
	for args, want := range map[string]string{
		"--trace=lod":            `--trace: "lod" is none of load, link`,
		"--trace-format=xml":     `--trace-format: "xml" is neither text nor json`,
		"--explain=loudly":       `--explain: "loudly" is none of`,
		"--report=no/such.html":  "--report: open no/such.html",
		"--report":               "--report requires a value, but -cp follows it",
		"--report=lib/lib-2.jar": "--report: lib/lib-2.jar",
	} {
		s.contains(s.exits(s.gojava(args, "-cp", goodPath, "shop.Main"), 1).stderr, want)
	}
	s.contains(s.exits(s.gojava("--report=a", "--trace-file=./a", "-cp", goodPath, "shop.Main"), 1).stderr, "both name a")
	s.contains(s.exits(s.gojava("-cp", goodPath, "--why", "shop.Main"), 1).stderr, "--why took shop.Main as its value")
	run(s)
	if s.exists("-cp") {
		s.Error("an option was taken for a file")
	}
}

func testTerminal(s shell) {
	s = s.with("TERM=xterm", "NO_COLOR=")
	failing := []string{"--trace", "-cp", clashedPath, "shop.Main"}
	s.contains(s.onTerminal(failing...), "\x1b[32mload\x1b[0m", "why NoSuchMethodError was thrown")
	plain := s.with("NO_COLOR=1").onTerminal(failing...)
	s.contains(plain, "load shop.Main", "gojava: why NoSuchMethodError")
	s.lacks(plain, "\x1b")
	s.lacks(s.with("GOJAVA_EXPLAIN=never").onTerminal(failing...), "gojava:")
	s.lacks(s.gojava(failing...).stderr, "gojava:", "\x1b")

	s = s.copied()
	for i := range 300 {
		s.must(os.Link(filepath.Join(s.dir, "out/shop/Main.class"), filepath.Join(s.dir, fmt.Sprintf("plugin/Copy%d.class", i))))
	}
	s.contains(s.onTerminal("check", "-cp", "plugin"), "Checked 250 of 302 classes", "\r\x1b[K")
	s.lacks(s.command("check", "-cp", "plugin").stderr, "Checked")
}

// hostile is a name that a terminal, a JSON reader or a browser would act on.
const hostile = "<img src=x onerror=\"document.title='ran'\">\x1b]0\a\n\u202e<.script><!--é"

func testNamesStayText(s shell) {
	s = s.copied()
	got := s.gojava("--trace", "--explain", "--why", hostile[:10], "-cp", "out:"+hostile, "shop.Generated", "1", hostile)
	traced, rest, _ := strings.Cut(got.stderr, "Exception in thread") // Java prints its own message as it is.
	_, explained, _ := strings.Cut(rest, "\ngojava: ")
	s.write("odd/"+hostile+".class", "junk")
	for _, text := range []string{
		traced, explained, s.command("check", "-cp", hostile+":odd").stdout,
		s.command("which", "-cp", "odd", hostile+".class").stdout, s.command("which", hostile).stderr, s.command("check", "--"+hostile).stderr,
	} {
		s.contains(text, `\x1b]0\a`)
		s.lacks(text, "\x1b", "\a", "\u202e")
	}
	s.gojava("--trace-format=json", "--trace-file=t", "-cp", "out", "shop.Generated", "1", hostile)
	s.lacks(s.read("t"), "\x1b")
	if !slices.ContainsFunc(decodeAll[traceLine](s, s.read("t")), func(e traceLine) bool { return e.Class == hostile+"0" && e.Thread == hostile }) {
		s.Errorf("the name is not in the trace as it was:\n%s", s.read("t"))
	}
}
