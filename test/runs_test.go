package test

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gojava/internal/jdk/jdktest"
)

// A workshop packs the classes of testdata/explain/runs into JARs, in a folder of its own.
type workshop struct {
	shell
	classes string
}

// TestExplainingRuns covers what --explain knows only from a run. Each fix is followed, and must work.
func TestExplainingRuns(t *testing.T) {
	t.Parallel()
	all := jdktest.All(t)
	builder := newShell(t, all[0])
	sources := func(pattern string) []string {
		files, _ := filepath.Glob(explainData("runs/" + pattern))
		return files
	}
	jobs := []compilation{
		{builder.dir + "/main", slices.Concat(sources("main/*/*.java"), sources("main/*/*/*.java"))},
		{builder.dir + "/other", append([]string{"-cp", builder.dir + "/main"}, sources("other/*/*.java")...)},
	}
	builder.compileAll(jobs)
	for _, job := range jobs {
		if messages, failed := job.failure(); failed {
			t.Fatal(messages)
		}
	}
	for _, j := range slices.Compact(append(all[:1:1], all[len(all)-1])) {
		for name, test := range map[string]func(workshop){
			"services": testServices, "drivers": testDrivers, "resources": testResources, "casts": testCasts, "signatures": testSignatures,
			"loaders": testOtherLoaders, "noise": testNoise, "deadlock": testInitialiserDeadlock, "lookups": testResourceLookups,
			"page": testExplanationsOnPage,
		} {
			t.Run(fmt.Sprint("jdk", j.Release, "/", name), func(t *testing.T) {
				w := workshop{newShell(t, j), builder.dir}
				w.pack("app.jar", "main/app")
				w.pack("api.jar", "main/api")
				test(w)
			})
		}
	}
}

// pack makes a JAR of compiled folders, such as "main/api", and of files given as "name=content".
func (w workshop) pack(jar string, parts ...string) {
	folder := w.shell
	folder.dir = w.TempDir()
	for _, part := range parts {
		if name, content, isFile := strings.Cut(part, "="); isFile {
			folder.write(name, content)
			continue
		}
		_, pkg, _ := strings.Cut(part, "/")
		w.must(os.CopyFS(filepath.Join(folder.dir, pkg), os.DirFS(filepath.Join(w.classes, part))))
	}
	w.jar(jar, folder.dir, "")
}

// fails runs a command line that must fail, and returns the explanation, which must have some parts.
func (w workshop) fails(line string, parts ...string) string {
	w.Helper()
	got := w.exits(w.gojava(append([]string{"--explain"}, strings.Fields(line)...)...), 1)
	_, explanation, _ := strings.Cut(got.stderr, "\ngojava: ")
	w.Log(line, "\n", explanation)
	w.contains(explanation, parts...)
	return explanation
}

// works runs a command line that must succeed, with nothing to explain.
func (w workshop) works(line string) {
	w.Helper()
	w.lacks(w.exits(w.gojava(append([]string{"--explain"}, strings.Fields(line)...)...), 0).stderr, "gojava:")
}

const codecs = "META-INF/services/api.Codec="

func testServices(w workshop) {
	const line = "-cp app.jar:api.jar:codecs.jar app.Run find packed"
	for listed, want := range map[string][]string{
		"old.packed.PackedCodec":             {"Line 1 of META-INF/services/api.Codec in codecs.jar", "codecs.jar has packed.PackedCodec", "Fix: write packed.PackedCodec there"},
		"plain.PlainCodecpacked.PackedCodec": {"plain.PlainCodec and packed.PackedCodec run together"},
		"\uFEFFpacked.PackedCodec":           {"byte order mark", "Fix: save it as UTF-8 without a BOM"},
		"\xFF\xFEp\x00.\x00P\x00":            {"Fix: save the file as UTF-8, and not as UTF-16"},
		"# ours\npacked/PackedCodec":         {"Line 2", "Fix: write the name as packed.PackedCodec"},
		"gone.Absent":                        {"gone.Absent, which was not found", "then: app.jar, api.jar, codecs.jar", "take the line out"},
		"odd.Codecs.Picky":                   {"Fix: write the nested class as odd.Codecs$Picky"},
		"odd.Codecs$Stranger":                {"which is no api.Codec"},
		"odd.Codecs$Picky":                   {"It has no public constructor without parameters"},
		"odd.Codecs$Needy":                   {"could not be instantiated", "javax.tally.Counter was not found"},
	} {
		w.pack("codecs.jar", "main/plain", "main/packed", "main/odd", codecs+listed)
		w.fails(line, append([]string{"why ServiceConfigurationError was thrown"}, want...)...)
	}
	w.pack("codecs.jar", "main/packed", "META-INF/services/unshaded.api.Codec=unshaded.packed.PackedCodec")
	w.fails(line, "a possible cause of IllegalStateException", "no service file lists any", "Fix: rename it to META-INF/services/api.Codec")
	w.pack("codecs.jar", "main/packed", "META-INF/service/api.Codec=packed.PackedCodec")
	w.fails(line, "META-INF/service/api.Codec, where nothing looks")
	w.pack("codecs.jar", "main/packed", codecs+"packed.PackedCodec")
	w.works(line)

	// The first byte of a deflated member says what kind its first block is, and there is no fourth kind.
	w.pack("torn.jar", codecs+"packed.PackedCodec")
	torn, err := zip.OpenReader(filepath.Join(w.dir, "torn.jar"))
	w.must(err)
	start, err := torn.File[len(torn.File)-1].DataOffset()
	w.must(errors.Join(err, torn.Close()))
	content := w.read("torn.jar")
	w.write("torn.jar", content[:start]+"\x07"+content[start+1:])
	w.fails("-cp app.jar:api.jar:torn.jar:codecs.jar app.Run find packed", "api.Codec in torn.jar cannot be read", "Fix: build or download torn.jar again")
	w.write("torn.jar", content)
	w.works("-cp app.jar:api.jar:torn.jar:codecs.jar app.Run find packed")

	w.pack("all.jar", "main/app", "main/api", "main/plain", "main/packed", codecs+"plain.PlainCodec")
	w.fails("-cp all.jar app.Run find packed", "lists only plain.PlainCodec", "not listed: packed.PackedCodec in all.jar", "ServicesResourceTransformer")
	w.fails("-cp app.jar:api.jar app.Run foreign all.jar", "which is no api.Codec", "one from api.jar", "one from all.jar", "Fix: pass ServiceLoader.load the loader of Codec")

	// The program prints no exception, and the JAR that is to blame has no class.
	w.pack("plain.jar", "main/plain")
	w.pack("switch.jar", codecs+"plain.PlainCodec")
	w.fails("-cp app.jar:api.jar:plain.jar:switch.jar app.Run parse", "a possible cause of exit status 1", "switch.jar supplies the service api.Codec", "So api.jar took plain.PlainCodec", "remove switch.jar")
	w.works("-cp app.jar:api.jar:plain.jar app.Run parse")

	// A library that lists some of its implementations means to leave the others out.
	w.pack("codecs.jar", "main/plain", "main/packed", codecs+"plain.PlainCodec")
	w.lacks(w.fails(line), "Codec")
}

func testDrivers(w workshop) {
	const drivers = "META-INF/services/java.sql.Driver="
	w.pack("lib/db.jar", "main/db")
	w.lacks(w.fails("-cp app.jar:lib/db.jar app.Run connect jdbc:tiny:secret", "jdbc:tiny:", "not listed: db.TinyDriver in lib/db.jar"), "secret")
	w.pack("lib/db.jar", "main/db", drivers+"db.TinyDriver")
	w.works("-cp app.jar:lib/db.jar app.Run connect jdbc:tiny:")
	w.fails("-cp app.jar app.Run connect jdbc:tiny:", "Fix: add lib/db.jar to the class path")
	w.fails("-cp app.jar:lib/db.jar app.Run connect tiny://host", "does not begin like")
	w.pack("stale.jar", drivers+"gone.Driver")
	w.fails("-cp app.jar:stale.jar:lib/db.jar app.Run connect jdbc:tiny:", "in stale.jar names gone.Driver")

	w.write("host/app/Host.class", w.readClass("main/app/Host"))
	w.fails("-cp host app.Host app.jar:lib/db.jar connect jdbc:tiny:", "looks for drivers only once", `Class.forName("db.TinyDriver")`, "move lib/db.jar to the class path")
	w.works("-cp host:lib/db.jar app.Host app.jar connect jdbc:tiny:")
}

func (w workshop) readClass(name string) string {
	content, err := os.ReadFile(filepath.Join(w.classes, name+".class"))
	w.must(err)
	return string(content)
}

func testResources(w workshop) {
	w.pack("app.jar", "main/app", "settings.properties=target=log")
	w.pack("lib.jar", "main/plain", "settings.properties=level=debug")
	got := w.fails("-cp lib.jar:app.jar:api.jar app.Run class /settings.properties", "settings.properties from lib.jar", "copy in app.jar", "Fix: put app.jar before lib.jar.")
	w.lacks(got, "remove")
	w.works("-cp app.jar:lib.jar app.Run class /settings.properties")
	w.lacks(w.fails("-cp app.jar:lib.jar app.Run nonsense"), "settings")

	w.fails("-cp app.jar app.Run class settings.properties", "for app/settings.properties, and got nothing", "Fix: ask for /settings.properties")
	w.fails("-cp app.jar app.Run loader /settings.properties", "Fix: drop the leading slash")
	w.fails("-cp app.jar app.Run loader Settings.properties", "Fix: write the name in the same case")
	w.works("-cp app.jar app.Run loader settings.properties")
	w.write("src/main/resources/texts.properties", "")
	w.fails("-cp app.jar app.Run bundle texts", "why MissingResourceException", "add src/main/resources to the class path")
	w.works("-cp app.jar:src/main/resources app.Run bundle texts")
	w.fails("-cp app.jar app.Run bundle settings.properties", "Fix: write the name as settings.")
}

func testCasts(w workshop) {
	w.pack("plain.jar", "main/plain", codecs+"plain.PlainCodec")
	w.pack("packed.jar", "main/packed", codecs+"packed.PackedCodec")
	w.fails("-cp app.jar:api.jar:plain.jar:packed.jar app.Run first", "why ClassCastException", "Two JARs supply the service api.Codec", "Fix: put packed.jar before plain.jar")
	w.works("-cp app.jar:api.jar:packed.jar:plain.jar app.Run first")

	w.pack("binding.jar", "other/api")
	w.fails("-cp app.jar:api.jar:plain.jar:packed.jar:binding.jar app.Run bind", "binding.jar has a copy of api.Binder that uses packed.PackedCodec", "Fix: put binding.jar before api.jar.")
	w.works("-cp app.jar:binding.jar:api.jar:plain.jar:packed.jar app.Run bind")
	w.lacks(w.fails("-cp app.jar:api.jar:packed.jar:plain.jar app.Run bind"), "Fix")
}

func testSignatures(w workshop) {
	store := []string{"-keystore", "keys", "-storepass", "secret"}
	w.tool("keytool", append(store, "-genkeypair", "-keyalg", "EC", "-alias", "vendor", "-dname", "CN=vendor", "-keypass", "secret")...)
	w.pack("signed.jar", "main/api", "main/plain")
	w.tool("jarsigner", append(store, "signed.jar", "vendor")...)
	w.tool("jar", "xf", "signed.jar", "META-INF")
	signature := func(names ...string) (parts []string) {
		for _, name := range names {
			parts = append(parts, "META-INF/"+name+"="+w.read("META-INF/"+name))
		}
		return parts
	}
	const line = "-cp app.jar:packed.jar:lib.jar app.Run bind"
	w.pack("packed.jar", "main/packed")
	w.pack("lib.jar", append(signature("VENDOR.SF", "VENDOR.EC"), "main/api", "META-INF/MANIFEST.MF=Manifest-Version: 1.0\nMerged: yes\n\n")...)
	w.fails(line, "lib.jar has the signature META-INF/VENDOR.SF", "Fix: delete META-INF/VENDOR.SF and META-INF/VENDOR.EC")
	changed := []string{"other/api", "api/Codec.class=" + w.readClass("main/api/Codec")}
	w.pack("lib.jar", append(signature("VENDOR.SF", "VENDOR.EC", "MANIFEST.MF"), changed...)...)
	w.fails(line, "lib.jar has been changed since it was signed: api/Binder.class")
	w.pack("lib.jar", changed...)
	w.works(line)

	w.pack("patch.jar", "other/api")
	w.fails("-cp app.jar:packed.jar:patch.jar:signed.jar app.Run bind", "the package api must have the same signers", "patch.jar is not signed", "signed.jar is signed in META-INF/VENDOR.EC")
}

func testOtherLoaders(w workshop) {
	w.write("host/app/Host.class", w.readClass("main/app/Host"))
	w.pack("shop/WEB-INF/lib/app.jar", "main/app")
	w.pack("shop/WEB-INF/lib/api.jar", "main/api")
	const line = "-cp host app.Host shop/WEB-INF/lib/app.jar:shop/WEB-INF/lib/api.jar "
	w.fails(line+"pool api.Codec", "api.jar has it, but belongs to the web application shop", `on thread "pooled", whose context loader is the app loader`, "Fix: ask Run.class.getClassLoader()")
	w.fails(line+"host api.Codec", "app.Host (from host) asked for it by name", "Fix: move host to WEB-INF/lib of shop, or else shop/WEB-INF/lib/api.jar to the class path")
	w.works("-cp host:api.jar app.Host shop/WEB-INF/lib/app.jar host api.Codec")
	w.lacks(w.fails(line+"count", "was not found by the web application shop", "then: WEB-INF/lib/app.jar, WEB-INF/lib/api.jar (in shop)", "to WEB-INF/lib of shop"), "URLClassLoader")

	w.pack("odd.jar", "main/odd")
	w.fails("-cp app.jar:odd.jar app.Run reflect odd.Codecs$Holder", "odd.Codecs$Holder (from odd.jar) needs it")

	w.pack("tally-3.jar", "main/jakarta")
	w.fails("-cp app.jar:tally-3.jar app.Run count", "tally-3.jar has jakarta.tally.Counter", "Fix: port the application to jakarta.*")
}

// until runs a program that reads its input last, and ends that once a line of standard error has a text.
func (w workshop) until(text string, args ...string) string {
	w.Helper()
	ctx, cancel := context.WithTimeout(w.Context(), hangLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, w.link("gojava"), args...)
	cmd.Dir, cmd.Env = w.dir, w.env
	stdin, err := cmd.StdinPipe()
	w.must(err)
	stderr, err := cmd.StderrPipe()
	w.must(err)
	w.must(cmd.Start())
	var all strings.Builder
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		fmt.Fprintln(&all, lines.Text())
		if stdin != nil && strings.Contains(lines.Text(), text) {
			w.must(stdin.Close())
			stdin = nil
		}
	}
	if err := cmd.Wait(); err != nil {
		w.Fatalf("%v, waiting for %q in:\n%s", err, text, &all)
	}
	return all.String()
}

func testNoise(w workshop) {
	w.pack("app.jar", "main/app", "settings.properties=")
	got := w.until("Fix:", "--explain=all", "-cp", "app.jar", "app.Run", "log")
	w.contains(got, "gojava: why the logged NoClassDefFoundError was thrown", "javax.tally.Counter was not found", "Expected: resource bundles (", "bean infos (", "optional libraries (1)")
	if n := strings.Count(got, "gojava:"); n != 2 {
		w.Errorf("there are %d blocks:\n%s", n, got)
	}
	w.lacks(w.gojava("--explain=uncaught", "-cp", "app.jar", "app.Run", "log").stderr, "gojava:")
	w.works("-cp app.jar app.Run probe")
	w.contains(w.gojava("--why", "optional.Library", "-cp", "app.jar", "app.Run", "probe").stderr, "optional.Library was not found")
	w.fails("-cp app.jar app.Run rethrow api.Codec", "rethrown as IllegalStateException", "Fix: add api.jar")
	w.fails("-cp app.jar app.Run forget api.Codec", "why IllegalStateException was thrown", "Fix: add api.jar")
}

func testInitialiserDeadlock(w workshop) {
	got := w.until("Fix:", "--explain", "-cp", "app.jar", "app.Run", "deadlock")
	w.contains(got, "class initialisation has deadlocked", `"one" needs app.Run$Right (from app.jar), which "two" is initialising <- new at app.Run$Left.<clinit>`)
	w.contains(got, `"two" needs app.Run$Left`)
	w.contains(w.until("Fix:", "--explain", "-cp", "app.jar", "app.Run", "stall"), "class initialisation is stuck", `"helper" needs app.Run$Joiner`)
}

func testResourceLookups(w workshop) {
	w.pack("app.jar", "main/app", "conf/settings.properties=target=log")
	w.pack("lib.jar", "main/plain", "conf/settings.properties=", codecs+"plain.PlainCodec")
	run := func(line string) string {
		return w.exits(w.gojava(append([]string{"-cp", "app.jar:lib.jar:api.jar"}, strings.Fields(line)...)...), 0).stderr
	}
	w.contains(run("--why /conf/settings.properties,META-INF/services/api.Codec,logback.xml app.Run class /conf/settings.properties"),
		"why conf/settings.properties", "requested   getResource at app.Run.main", "won         app.jar", "hidden      lib.jar (app, 0 bytes, differs)",
		"why META-INF/services/api.Codec", "No class loader was asked for it", "would win   lib.jar", "why logback.xml", "There is no logback.xml")
	got := run("--trace=resource app.Run find plain")
	w.contains(got, "[main] resource META-INF/services/api.Codec <- service at app.Run.find:", "(app: lib.jar)\n")
	if strings.Count(got, "\n") != 1 {
		w.Errorf("one look-up has several lines:\n%s", got)
	}
	w.contains(run("--trace=resource --trace-format=json app.Run bundle conf.settings"), `"v":1,"event":"resource","class":""`, `"resource":"conf/settings.properties","found":["app.jar"]`)
	w.lacks(run("--trace app.Run find plain"), "] resource")
}

// testExplanationsOnPage covers the failures that no event of class loading stands for.
func testExplanationsOnPage(w workshop) {
	program, err := exec.LookPath("chromium")
	if err != nil {
		w.Skip("needs chromium on PATH")
	}
	shows := func(parts ...string) {
		w.Helper()
		seen, _ := browser{w.shell, program}.visit("run.html", "", `see("failures", "failures")`)
		w.contains(seen["failures"], parts...)
	}
	w.pack("codecs.jar", "main/odd", codecs+"odd.Codecs$Stranger")
	w.fails("--report run.html -cp app.jar:api.jar:codecs.jar app.Run find packed")
	shows("ServiceConfigurationError", "uncaught", "which is no api.Codec", "Fix:")
	w.until("Fix:", "--explain", "--report", "run.html", "-cp", "app.jar", "app.Run", "deadlock")
	shows("Class initialisation has deadlocked", `"one" needs app.Run$Right`, "Fix:")
	if w.jdk.Release >= 17 {
		w.fails("--report run.html -cp app.jar app.Run pry")
		shows("InaccessibleObjectException", "uncaught", "--add-opens java.base/java.lang=ALL-UNNAMED")
		w.works("--add-opens java.base/java.lang=ALL-UNNAMED -cp app.jar app.Run pry")
		w.fails("--report run.html --add-modules absent -cp app.jar app.Run pry")
		shows("absent", "Fix:")
	}
}
