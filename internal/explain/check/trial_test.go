package check

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
	"gojava/internal/config"
	"gojava/internal/explain/check/finding"
	et "gojava/internal/explain/explaintest"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// calling returns the code that calls the main method of a class.
func calling(class string) string {
	return "aload_0, invokestatic " + class + " main ([Ljava/lang/String;)V, return"
}

func TestTrial(t *testing.T) {
	cfg := et.Layout(t, "app.jar:old.jar:new.jar:bundle.jar",
		et.Jar(t, "app.jar", et.Class(t, "app/Main", object, calling("app/Sub")), et.Of(t, writer.New("app/Sub", "lib/Base"))),
		et.Jar(t, "old.jar", et.Class(t, "lib/Base", object, "return")),
		et.Jar(t, "new.jar", et.Empty(t, "lib/Base"), et.Empty(t, "lib/Unused")),
		et.Jar(t, "bundle.jar", et.Empty(t, "lib/Base"), et.Empty(t, "db/Driver")),
		et.Jar(t, "needy.jar", et.Class(t, "lib/Base", object, "new dep/Gone, return")),
		et.Jar(t, "fine.jar", et.Class(t, "lib/Base", object, "nop, return"), et.Class(t, "lib/Extra", object, "new dep/Gone, return")))
	path, err := search.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	old := path.PlaceOf("old.jar")
	trial := NewTrial(cfg)
	for _, tt := range []struct {
		rule   string
		change search.Change
		want   string
	}{
		{"an inherited method is lost", search.Change{Remove: old}, "app.Main needs app.Sub.main"},
		{"also by reordering", search.Change{Insert: path.PlaceOf("new.jar"), Before: old}, "app.Main needs app.Sub.main"},
		{"a hidden version can go", search.Change{Remove: path.PlaceOf("new.jar")}, ""},
		{"another library cannot, as reflection may use it", search.Change{Remove: path.PlaceOf("bundle.jar")}, "only bundle.jar has db.Driver"},
		{"the new copy must link", search.Change{Remove: old, Insert: path.Open("needy.jar"), Before: old}, "lib.Base needs dep.Gone"},
		{"but not what nothing uses", search.Change{Remove: old, Insert: path.Open("fine.jar"), Before: old}, ""},
	} {
		if got := trial.Breaks(path, tt.change); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.rule, got, tt.want)
		}
	}
	for _, main := range []string{"", "app.Main"} {
		var fixes []string
		for _, f := range run(t, cfg, main).Findings {
			fixes = append(fixes, f.Fix)
		}
		if len(fixes) != 2 || fixes[0] != "keep one version: remove new.jar." {
			t.Fatalf("with the main class %q the fixes are %q", main, fixes)
		}
		et.Contains(t, fixes[1], "Neither is safe to remove: only bundle.jar has db.Driver")
	}
}

func TestSmallWorldsGiveTheSameResult(t *testing.T) {
	var files []et.File
	for i := range 40 {
		code := calling(fmt.Sprint("C", (i*7+3)%43))
		if i%9 == 0 {
			code = "iconst_0, athrow"
		}
		files = append(files, et.Class(t, fmt.Sprint("C", i), fmt.Sprint("B", i%5), code))
	}
	files = append(files, et.Empty(t, "B0"), et.Class(t, "B1", "B0", "iconst_0, athrow"), et.Class(t, "B2", "B3", "return"), et.Class(t, "B3", "B2", "return"))
	cfg := et.Layout(t, "app.jar", et.Jar(t, "app.jar", files...))
	path, err := search.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	small, err := Run(path, cfg, Options{worldBytes: 1000})
	if err != nil {
		t.Fatal(err)
	}
	if whole := run(t, cfg, ""); len(whole.Findings) < 5 || brief(small) != brief(whole) || !reflect.DeepEqual(small.Baseline(), whole.Baseline()) {
		t.Errorf("got %q, want %q", brief(small), brief(whole))
	}
}

func TestPrefetchingChangesNoChain(t *testing.T) {
	const classes = 300
	var files []et.File
	for i := range classes {
		code := strings.TrimSuffix(calling(fmt.Sprint("C", 2*i+1)), "return") + calling(fmt.Sprint("C", (3*i+2)%classes))
		if i%17 == 16 {
			code = "iconst_0, athrow"
		}
		files = append(files, et.Class(t, fmt.Sprint("C", i), object, code))
	}
	cfg := et.Layout(t, "app.jar", et.Jar(t, "app.jar", files...))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := run(t, cfg, "C0")
	runtime.GOMAXPROCS(4)
	if got, want := text(run(t, cfg, "C0"), true), text(alone, true); got != want || len(alone.Findings) < 20 {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestADuplicateInALaunchedJarCountsOnlyIfItsWinnerIsAtFault(t *testing.T) {
	files := []et.File{
		et.Manifest("Main-Class: Launcher", "Start-Class: Main"), et.Class(t, "Launcher", object, "return"),
		et.Class(t, "Main", object, "new spare/Twin, pop, new old/Api, pop, "+calling("old/Api")).Under("BOOT-INF/classes"),
		et.Jar(t, "BOOT-INF/lib/a.jar", et.Empty(t, "old/Api"), et.Empty(t, "spare/Twin")),
		et.Jar(t, "BOOT-INF/lib/b.jar", et.Class(t, "old/Api", object, "return")),
		et.Jar(t, "BOOT-INF/lib/c.jar", et.Class(t, "spare/Twin", object, "return")),
	}
	cfg := et.Layout(t, "app.jar", et.Jar(t, "app.jar", files...))
	cfg.Mode, cfg.Main = config.ModeJar, "app.jar"
	path, err := search.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	path.Launch(cfg, "")
	result, err := Run(path, cfg, Options{Main: "Main"})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Findings) != 2 || result.Findings[1].Subject != "old.Api" || len(result.Warnings) != 1 || result.Warnings[0].Subject != "spare.Twin" {
		t.Errorf("got:\n%s", text(result, true))
	}
}

func TestALibraryMayMissWhatItTestsFor(t *testing.T) {
	const needs = "new org/extra/lib/Gone, return"
	cfg := et.Layout(t, "", et.Jar(t, "shop.war",
		et.Class(t, "Own", object, "new Api, pop, aload_0, invokestatic Direct main ([Ljava/lang/String;)V, "+
			"aload_0, invokestatic Plain main ([Ljava/lang/String;)V, "+calling("Api")).Under("WEB-INF/classes"),
		et.Jar(t, "WEB-INF/lib/frame.jar", et.Class(t, "Api", object, calling("Inner")), et.Class(t, "Inner", object, needs),
			et.Class(t, "Direct", object, "new org/extra/lib/Needed, return"), et.Class(t, "Test", object, "ldc_w org.extra.lib.Marker, return")),
		et.Jar(t, "WEB-INF/lib/plain.jar", et.Class(t, "Plain", object, calling("Deep")), et.Class(t, "Deep", object, needs))))
	path, err := search.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	path.Deploy("shop.war", false)
	result, err := Run(path, cfg, Options{})
	if err != nil {
		t.Fatal(err)
	}
	const want = "missing-class org.extra.lib.Needed <- Direct, missing-class org.extra.lib.Gone <- Deep"
	if brief(result) != want || len(result.Warnings) != 1 || result.Warnings[0].Doubt != finding.Probed {
		t.Errorf("got:\n%s", text(result, true))
	}
}

func TestOnlyAJarIsSaidToBeMerged(t *testing.T) {
	api := writer.New("Api", object)
	api.Flags = classfile.Public | classfile.Interface | classfile.Abstract
	provider := writer.New("moved/Impl", object, "Api")
	classtest.Assemble(t, &provider.Pool, provider.Method(classfile.Public, "<init>", "()V").Code(1, 1), "aload_0, invokespecial java/lang/Object <init> ()V, return")
	asker := et.Class(t, "Own", object, "ldc_w class Api, invokestatic java/util/ServiceLoader load (Ljava/lang/Class;)Ljava/util/ServiceLoader;, return")
	for _, lines := range []string{"", "Impl", "OwnApi"} { // Unlisted, relocated, and two run together.
		for _, inJar := range []bool{false, true} {
			t.Run(fmt.Sprint(lines, inJar), func(t *testing.T) {
				library := []et.File{et.Of(t, provider), {Name: "META-INF/services/Api", Data: []byte(lines)}}
				members := []et.File{asker.Under("WEB-INF/classes"), et.Of(t, api).Under("WEB-INF/classes")}
				if inJar {
					members = append(members, et.Jar(t, "WEB-INF/lib/lib.jar", library...))
				} else {
					members = append(members, library[0].Under("WEB-INF/classes"), library[1].Under("WEB-INF/classes"))
				}
				cfg := et.Layout(t, "", et.Jar(t, "shop.war", members...))
				path, err := search.New(cfg)
				if err != nil {
					t.Fatal(err)
				}
				path.Deploy("shop.war", false)
				result, err := Run(path, cfg, Options{})
				if err != nil {
					t.Fatal(err)
				}
				if got := text(result, true); !strings.Contains(got, "Fix:") || strings.Contains(got, "ServicesResourceTransformer") != inJar {
					t.Errorf("got:\n%s", got)
				}
			})
		}
	}
}

func TestOnlyTheFirstOfACircleSpellsItOut(t *testing.T) {
	result := inJar(t, "", append(chain(t, "C300", 300), et.Class(t, "Below", "C7", "return"))...)
	if len(result.Findings) != 300 || strings.Count(result.Findings[0].Reason, "extends") != 300 {
		t.Fatalf("got %d findings, and first: %.300s", len(result.Findings), result.Findings[0].Reason)
	}
	et.Contains(t, result.Findings[1].Reason, "in one circle with C1")
}

func text(r *finding.Result, all bool) string {
	var out strings.Builder
	r.Print(&out, trace.StyleOf(&out), all)
	return out.String()
}

func TestTextGroupsByCauseWithTheApplicationFirst(t *testing.T) {
	cfg := et.Layout(t, "a.jar:b.jar:out",
		et.Jar(t, "a.jar", et.Class(t, "A", object, "new org/other/lib/Gone, return")),
		et.Jar(t, "b.jar", et.Class(t, "B", object, "new org/acme/lib/x/Gone, return")),
		et.Class(t, "Main", object, "new org/acme/lib/Gone, return").Under("out"))
	const want = `out (2 findings)
  missing class: org.acme.lib.Gone
      <- new at Main.main
  missing class: org.acme.lib.x.Gone
      <- new at B.main (from b.jar)

a.jar (1 finding)
`
	if got := text(run(t, cfg, ""), false); !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestLibraryCodeThatNothingReachesIsAWarning(t *testing.T) {
	cfg := et.Layout(t, "", et.Jar(t, "shop.war", et.Class(t, "Own", object, calling("Used")).Under("WEB-INF/classes"),
		et.Jar(t, "WEB-INF/lib/lib.jar", et.Class(t, "Used", object, "new Needed, return"), et.Class(t, "Unused", object, "new extra/Gone, return"))))
	path, err := search.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	path.Deploy("shop.war", false)
	result, err := Run(path, cfg, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if brief(result) != "missing-class Needed <- Used" || len(result.Warnings) != 1 || result.Warnings[0].Doubt != finding.Unreached {
		t.Fatalf("got:\n%s", text(result, true))
	}
	et.Contains(t, text(result, false), "from Own.main in shop.war!/WEB-INF/classes", "lib.jar: no extra\n")
	et.Contains(t, text(result, true), "missing class: extra.Gone")
}
