package test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
)

type checkResult struct {
	Accepted, Stale int
	Findings        []struct {
		Kind, Source, Subject, Member string
		Users, Chain                  []struct{ Class, Method string }
	}
}

// findings runs a check, and returns a line for each finding.
func (s shell) findings(args ...string) string {
	s.Helper()
	got := s.command(append([]string{"check", "--json"}, args...)...)
	if got.stdout == "" {
		s.Fatalf("check %q: %s", args, got.stderr)
	}
	var lines strings.Builder
	for _, f := range decodeAll[checkResult](s, got.stdout)[0].Findings {
		lines.WriteString(strings.TrimSpace(strings.Join([]string{f.Source + ":", f.Kind, f.Subject, f.Member}, " ")))
		for _, user := range f.Users {
			lines.WriteString(" <- " + user.Class)
		}
		lines.WriteString("\n")
	}
	s.exits(got, min(lines.Len(), 1))
	return lines.String()
}

func (s shell) finds(want string, args ...string) {
	s.Helper()
	if got := s.findings(args...); got != want {
		s.Errorf("check %q found:\n%swant:\n%s", args, got, want)
	}
}

func testCheck(s shell) {
	s.finds("", "-cp", goodPath)
	s.finds(`out: missing-method lib.Prices total:(II)I <- shop.Checkout <- shop.Faults$Reference
out: missing-field lib.Prices currency:Ljava/lang/String; <- shop.Faults$Field
out: illegal-access lib.Prices discount:()I <- shop.Faults$Access
out: incompatible-change lib.Basket <- shop.Faults$Supertype
out: unimplemented-method shop.Faults$Unimplemented open:()V
out: verify-error shop.Faults$Verify run:(Ljava/lang/String;)Llib/Item;
lib/lib-2.jar: duplicate-class lib.Basket
lib/lib-2.jar: duplicate-class lib.Book
lib/lib-2.jar: duplicate-class lib.Prices
lib/lib-2.jar: duplicate-class lib.Till
`, "-cp", clashedPath)
	s.expect(s.command("check", "-cp", oldPath, "--main", "shop.Main"), outcome{status: 1, stdout: fmt.Sprintf(`out (1 finding)
  missing method: lib.Prices (from lib/lib-1.jar) has no method int total(int, int).
      <- static call at shop.Checkout.pay:18
         from shop.Main.main:8
      It has only int total(int).
      lib/lib-2.jar has a copy that has the method, but is not on the class path.
      Fix: use lib/lib-2.jar instead of lib/lib-1.jar.

1 finding in 3 classes reachable from shop.Main, on JDK %d.
`, s.jdk.Release)}, true)
}

func testReach(s shell) {
	s = s.copied()
	s.write("out/META-INF/services/shop.Routes$Step", "# Providers\r\nshop.Routes$Provided\r\n")
	s.jar("app.jar", s.dir+"/out", "Main-Class: shop.Routes\nClass-Path: lib/lib-1.jar\n")
	users := strings.Split(strings.TrimSpace(s.findings("-jar", "app.jar")), " <- shop.Routes$")
	slices.Sort(users)
	if want := []string{"Callback", "Initialiser", "Provided", "Reference", "Reflected", "Virtual", "app.jar: missing-class lib.Receipt"}; !slices.Equal(users, want) {
		s.Errorf("got %q, want %q", users, want)
	}
	s.finds("", "-jar", "app.jar", "--main", "shop.Endings")
	s.contains(s.findings("-cp", "app.jar"), "shop.Routes$NeverCalled <- shop.Routes$NeverMade")
}

func testLayout(s shell) {
	s = s.copied()
	counter := s.read("out/shop/Counter.class")
	s.write("odd/shop/Counter.class", "\xca\xfe\xba\xbe\x00\x00\x00\x63"+counter[8:])
	s.write("odd/Cut.class", counter[:40])
	s.write("odd/Moved.class", counter)
	s.write("odd/WEB-INF/classes/shop/Counter.class", counter)
	s.write("broken.jar", "not a zip")
	s.jar("sealed.jar", s.dir+"/plugin", "Sealed: true\nClass-Path: absent.jar\n")
	s.finds(`odd: too-new shop.Counter <- shop.Checkout <- shop.Endings
odd: invalid-class Cut
odd: misplaced-class Moved
broken.jar: dead-entry broken.jar
sealed.jar: dead-entry absent.jar
sealed.jar: sealed-package shop
out: duplicate-class shop.Counter
`, "-cp", "odd:broken.jar:sealed.jar:"+goodPath)
	alone := s.copied()
	alone.must(os.RemoveAll(alone.dir + "/lib"))
	s.contains(alone.command("check", "-cp", "out").stdout, "missing class: lib.Item", "missing class: 3 more of lib, which --json lists")
	s.write("war/WEB-INF/classes/shop/Counter.class", counter)
	s.contains(s.exits(s.command("check", "-cp", "war"), 0).stdout, "in 1 class of war")
	s.contains(s.exits(s.command("check", "-cp", "war:lib/lib-2.jar"), 0).stdout, "in 6 classes", "skipped 1")
}

// testTiers puts a class where its loader cannot see what it needs, and where it hides another.
func testTiers(s shell) {
	s = s.copied()
	s.jar("ext/shop.jar", s.dir+"/out", "")
	s.finds("ext/shop.jar: missing-class lib.Prices <- shop.Checkout\n", "-Djava.ext.dirs=ext", "-cp", "lib/lib-2.jar", "--main", "shop.Main")
	s.contains(s.gojava("--explain", "-Djava.ext.dirs=ext", "-cp", "lib/lib-2.jar", "shop.Main").stderr,
		"lib/lib-2.jar has it, but belongs to the app loader, which the "+s.middleTier()+" loader does not ask")
	s.contains(s.command("check", "-Xbootclasspath/a:lib/lib-1.jar", "-cp", goodPath, "--main", "shop.Main").stdout,
		"has no method int total(int, int)", "the bootstrap loader found lib/lib-1.jar first")

	// Counter is made to call an internal class of the JDK.
	s.write("internal/shop/Counter.class", strings.Replace(s.read("out/shop/Counter.class"), "\x00\x10java/lang/System", "\x00\x10sun/nio/ch/Util9", 1))
	s.finds("internal: missing-class sun.nio.ch.Util9 <- shop.Counter\n", "-cp", "internal")
	s.write("internal/shop/Counter.class", strings.Replace(s.read("out/shop/Counter.class"), "\x00\x10java/lang/System", "\x00\x0fsun/nio/ch/Util", 1))
	missing := "internal: missing-method sun.nio.ch.Util nanoTime:()J <- shop.Counter\n"
	if s.jdk.Release >= 16 {
		s.finds("internal: illegal-access sun.nio.ch.Util <- shop.Counter\n", "-cp", "internal")
		s.finds(missing, "--add-exports", "java.base/sun.nio.ch=ALL-UNNAMED", "-cp", "internal")
	} else {
		s.finds(missing, "-cp", "internal")
	}
}

func testWhich(s shell) {
	s = s.copied()
	s.write("ext/a.jar", s.read("lib/lib-2.jar"))
	s.write("out/config/app.properties", "a=1")
	got := s.exits(s.command("which", "lib.Prices", "-Xbootclasspath/a:lib/lib-1.jar", "-Djava.ext.dirs=ext", "-cp", "out:lib/lib-1.jar"), 0)
	s.contains(got.stdout, "lib/Prices.class\n", "wins    bootstrap  lib/lib-1.jar", "hidden  "+s.middleTier(), "ext/a.jar", "differs\n", "hidden  app", "lib/lib-1.jar", "identical\n")
	for name, file := range map[string]string{
		"shop/Main.class": "shop/Main.class", "shop.Faults.Token": "shop/Faults$Token.class",
		"/config/app.properties": "config/app.properties", "java.util.Map$Entry": "java/util/Map$Entry.class",
	} {
		s.contains(s.exits(s.command("which", "-cp", "out", name), 0).stdout, file+"\n  wins")
	}
	s.contains(s.exits(s.command("which", "-cp", "out", "shop.Mian"), 1).stderr, "There is no class shop.Mian", "A near name is shop.Main")
	s.contains(s.exits(s.command("which", "--json", "app.xml"), 1).stdout, `"file": "app.xml"`, `"copies": []`)
}

func testBaseline(s shell) {
	s = s.copied()
	s.exits(s.command("check", "-cp", oldPath, "--main", "shop.Main", "--write-baseline", "b.json"), 0)
	s.finds("", "-cp", oldPath, "--main", "shop.Main", "--baseline", "b.json")
	s.contains(s.findings("-cp", oldPath, "--baseline", "b.json"), "total:(II)I <- shop.Faults$Reference\n")
	s.contains(s.exits(s.command("check", "-cp", goodPath, "--baseline", "b.json"), 0).stdout, "1 entry that nothing matches")

	s.write("lib/renamed-1.1.jar", s.read("lib/lib-1.jar"))
	s.write("saved.json", "\ufeff"+strings.ReplaceAll(s.read("b.json"), "\n", "\r\n"))
	s.finds("", "-cp", "out:lib/renamed-1.1.jar", "--main", "shop.Main", "--baseline", "saved.json")

	for content, want := range map[string]string{
		`{"v": 2, "accepted": []}`:              "has version 2, and this gojava reads only version 1",
		`{"v": "1", "accepted": []}`:            `which has "v": 1`,
		"\n":                                    "it is empty",
		`{"v": 1, "findings": []}`:              "no baseline",
		"{\"v\": 1,\n<<<<<<< HEAD\n":            "line 2",
		`{"v": 1, "accepted": [{"kind": "x"}]}`: "entry 1 needs",
	} {
		s.write("bad.json", content)
		s.contains(s.exits(s.command("check", "-cp", goodPath, "--baseline", "bad.json"), 2).stderr, "baseline bad.json: ", want)
	}
	s.exits(s.command("check", "-cp", oldPath, "--write-baseline", "lib/lib-2.jar"), 2)
	s.finds("", "-cp", goodPath)
}

func testCommands(s shell) {
	for args, want := range map[string]string{
		"check -cp out --main shop.Mian":    "A near name is shop.Main",
		"check -cp out --main shop.Counter": "has no main method",
		"check -cp lib":                     "no class outside the JDK",
		"check out":                         `"out" is no option`,
		"check --nonsense":                  "Unrecognized option: --nonsense",
		"check -jar absent.jar":             "Unable to access jarfile",
		"check --baseline absent.json":      "no such file",
		"check -cp a.jar b.jar":             "quote a wildcard",
		"which lib.*":                       "the whole name",
		"which":                             "it takes one class or resource",
		"which --java-home out X":           "out",
	} {
		s.contains(s.exits(s.command(strings.Fields(args)...), 2).stderr, want)
	}
	for args, want := range map[string]string{
		"check --help":                       "gojava check -jar app.jar --baseline",
		"which -h":                           "Examples:",
		"__complete which -cp out shop.Fa":   "shop.Faults\n:",
		"__complete check -cp out --main sh": "shop.\n:",
		"__complete check --write":           "--write-baseline",
	} {
		s.contains(s.exits(s.command(strings.Fields(args)...), 0).stdout, want)
	}
	s.contains(s.exits(s.run("sh", "-c", `"$0" which -cp out shop.Main >/dev/full`, s.link("gojava")), 2).stderr, "no space left")
	s.contains(s.exits(s.gojava("-cp", "out", "check"), 1).stderr, "Could not find or load main class check")
}

// testFormats holds today's output to samples of version 1: it may add fields, and change nothing else.
func testFormats(s shell) {
	traced, _, _ := strings.Cut(s.gojava("--trace-format=json", "-cp", clashedPath, "shop.Main").stderr, "Exception in")
	for sample, output := range map[string]string{
		"trace-1.jsonl": strings.ReplaceAll(traced, s.dir, "/shop"),
		"which-1.json":  s.command("which", "--json", "-cp", clashedPath, "lib.Prices").stdout,
		"check-1.json":  s.command("check", "--json", "-cp", clashedPath, "--main", "shop.Main").stdout,
	} {
		stored, err := os.ReadFile(explainData("formats/" + sample))
		s.must(err)
		if where := departure(decodeAll[any](s, output), decodeAll[any](s, string(stored)), sample); where != "" {
			s.Errorf("%s in:\n%s", where, output)
		}
	}
	got := s.exits(s.command("check", "--json", "-cp", clashedPath+":typo.jar", "--baseline", explainData("formats/baseline-1.json")), 0)
	if result := decodeAll[checkResult](s, got.stdout)[0]; result.Accepted != 11 || result.Stale != 0 {
		s.Errorf("the stored baseline gave %+v", result)
	}
}

// departure returns where a JSON value fails to have what a sample has. Of the fields that hold
// prose, or depend on the JDK or the clock, only the type counts.
func departure(got, want any, where string) string {
	if reflect.TypeOf(got) != reflect.TypeOf(want) {
		return fmt.Sprintf("%s is %v, want %v", where, got, want)
	}
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			field := got.(map[string]any)[key]
			if slices.Contains(strings.Fields("reason notes fix error micros jdk size sha256"), key) && reflect.TypeOf(field) == reflect.TypeOf(value) {
				continue
			}
			if d := departure(field, value, where+"."+key); d != "" {
				return d
			}
		}
	case []any:
		if len(got.([]any)) != len(want) {
			return fmt.Sprintf("%s has %d items, want %d", where, len(got.([]any)), len(want))
		}
		for i, value := range want {
			if d := departure(got.([]any)[i], value, fmt.Sprintf("%s[%d]", where, i)); d != "" {
				return d
			}
		}
	default:
		if got != want {
			return fmt.Sprintf("%s is %v, want %v", where, got, want)
		}
	}
	return ""
}
