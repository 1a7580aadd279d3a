package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gojava/internal/config"
	et "gojava/internal/explain/explaintest"
	"gojava/internal/trace"
)

func open(t *testing.T, cfg *config.Config) *Path {
	t.Helper()
	path, err := New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func sources(copies []Copy) string {
	var names []string
	for _, c := range copies {
		names = append(names, c.Source)
	}
	return strings.Join(names, " ")
}

func TestSearchOrder(t *testing.T) {
	class := et.Empty(t, "a/B")
	cfg := et.Layout(t, "", class.Under("out"), et.Jar(t, "one.jar", class), et.Jar(t, "two words.jar", class),
		et.Jar(t, "app.jar", et.Manifest("Class-Path: two%20words.jar out/ app.jar")), et.Jar(t, "slashless.jar", et.Manifest("Class-Path: out")))
	for _, tt := range []struct{ rule, path, want string }{
		{"entries keep their order", "one.jar:out", "one.jar out"},
		{"a missing entry is skipped", "typo.jar:out", "out"},
		{"an entry counts once", "one.jar:./one.jar", "one.jar"},
		{"a manifest's entries follow their JAR", "app.jar:one.jar", "two words.jar out one.jar"},
		{"a manifest's folder needs its slash", "slashless.jar", ""},
	} {
		cfg.Properties.Set("java.class.path", tt.path)
		if got := sources(open(t, cfg).Copies("a/B.class")); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.rule, got, tt.want)
		}
	}
}

func TestWhich(t *testing.T) {
	changed := et.Class(t, "a/B$C", "java/lang/Object", "return")
	path := open(t, et.Layout(t, "one.jar:two.jar", et.Jar(t, "one.jar", et.Empty(t, "a/B$C")), et.Jar(t, "two.jar", changed)))
	for _, name := range []string{"a.B$C", "a.B.C", "a/B$C.class", "/a/B$C"} {
		answer := path.Which(name)
		if c := answer.Copies; len(c) != 2 || !c[0].Wins || c[1].Wins || !c[1].Differs {
			t.Errorf("Which(%q) = %+v", name, answer)
		}
	}
	if answer := path.Which("a.Absent"); answer.Found() {
		t.Errorf("found %+v", answer)
	}
}

func TestRemarksCountBytes(t *testing.T) {
	for want, l := range map[string]Listed{
		"1 byte": {Size: 1, Wins: true}, "1 byte, differs": {Size: 1, Differs: true}, "0 bytes": {Wins: true}, "2 bytes": {Size: 2, Wins: true},
	} {
		if got := l.Remarks(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestModules(t *testing.T) {
	path := open(t, et.Layout(t, "out", et.Empty(t, "java/sql/Date").Under("out")))
	if path.Modules == nil {
		t.Skip("needs a JDK with modules")
	}
	copies := path.Copies("java/sql/Date.class")
	if len(copies) != 2 || copies[0].Loader != trace.PlatformLoader || copies[1].HiddenBy != "java.sql" {
		t.Errorf("got %+v", List(copies, Winner(copies)))
	}
	if place := path.PlaceOf("jrt:/java.sql"); place != copies[0].Place {
		t.Errorf("the place of a module is %v", place)
	}
}

func TestThrough(t *testing.T) {
	class := et.Empty(t, "a/B")
	path := open(t, et.Layout(t, "app.jar", et.Jar(t, "app.jar", class), et.Jar(t, "plugin.jar", class)))
	url := "file:" + RealPath("plugin.jar")
	app, boot := &trace.Loader{Name: trace.AppLoader}, &trace.Loader{Name: trace.BootstrapLoader}
	for want, loader := range map[string]*trace.Loader{
		"[]":                    boot,
		"app.jar[]":             app,
		"app.jar plugin.jar[]":  {Name: "URLs#1", Parent: app, URLs: []string{url}},
		"plugin.jar[]":          {Name: "URLs#2", Parent: boot, URLs: []string{url}},
		"app.jar[Generating#1]": {Name: "Generating#1", Parent: app},
	} {
		visible, opaque := path.Through(loader)
		if got := fmt.Sprint(sources(visible.Copies("a/B.class")), opaque); strings.Replace(got, " [", "[", 1) != want {
			t.Errorf("%s sees %s, want %s", loader.Name, got, want)
		}
		if found := visible.PlaceOf(url) != nil; found != (loader.URLs != nil) {
			t.Errorf("%s has a place for the plugin: %t", loader.Name, found)
		}
	}
}

func TestOnlySomeLoadersFollowAManifest(t *testing.T) {
	path := open(t, et.Layout(t, "app.jar", et.Jar(t, "app.jar"), et.Jar(t, "lib.jar", et.Manifest("Class-Path: named.jar")), et.Jar(t, "named.jar", et.Empty(t, "a/B"))))
	for ignores, want := range map[bool]int{false: 1, true: 0} {
		visible, _ := path.Through(&trace.Loader{Name: "Web#1", URLs: []string{"file:" + RealPath("lib.jar")}, IgnoresClassPath: ignores})
		if got := visible.Count("a/B.class"); got != want {
			t.Errorf("a loader that ignores Class-Path (%t) sees %d copies", ignores, got)
		}
	}
}

func TestIndexAsksFewPlaces(t *testing.T) {
	shared, versioned := et.Empty(t, "a/Shared"), et.Empty(t, "a/New")
	files := []et.File{shared.Under("out"), et.Jar(t, "multi.jar", et.Manifest("Multi-Release: true"), versioned.Under("META-INF/versions/9"))}
	entries := []string{"multi.jar"}
	for i := range 4 * fewPlaces {
		members := []et.File{et.Empty(t, fmt.Sprint("a/C", i))}
		if i%30 == 0 {
			members = append(members, shared)
		}
		files = append(files, et.Jar(t, fmt.Sprint(i, ".jar"), members...))
		entries = append(entries, fmt.Sprint(i, ".jar"))
	}
	path := open(t, et.Layout(t, strings.Join(slices.Insert(entries, 20, "out"), ":"), files...))
	want := map[string]string{
		"a/Shared.class": "0.jar out 30.jar 60.jar", "a/C7.class": "7.jar", "a/Absent.class": "", "META-INF/versions/9/a/New.class": "multi.jar",
	}
	if path.Modules != nil {
		want["a/New.class"] = "multi.jar"
	}
	for range 20 { // The answers are the same before and after the JARs are listed.
		for file, want := range want {
			if got := sources(path.Copies(file)); got != want {
				t.Fatalf("%s is in %q, want %q", file, got, want)
			}
		}
	}
	asked := slices.DeleteFunc(slices.Clone(path.Candidates("a/C7.class")), func(p *Place) bool { return p.InJDK })
	if fmt.Sprint(asked) != "[7.jar out]" {
		t.Errorf("a look-up asks %v", asked)
	}
}
