package check

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/config"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/check/world"
	et "gojava/internal/explain/explaintest"
	"gojava/internal/explain/search"
	"gojava/internal/loader"
)

const object = classfile.ObjectClass

func run(t *testing.T, cfg *config.Config, main string) *finding.Result {
	t.Helper()
	path, err := search.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	result, err := Run(path, cfg, Options{Main: main})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// inJar checks one JAR.
func inJar(t *testing.T, main string, members ...et.File) *finding.Result {
	t.Helper()
	return run(t, et.Layout(t, "app.jar", et.Jar(t, "app.jar", members...)), main)
}

// brief returns a phrase for each finding, such as "missing-class Gone <- Main".
func brief(r *finding.Result) string {
	var lines []string
	for _, f := range r.Findings {
		line := fmt.Sprint(f.Kind, " ", f.Subject)
		for _, user := range f.Users {
			line += " <- " + user.Class
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

func TestFindings(t *testing.T) {
	library := writer.New("Lib", object)
	library.Field(classfile.Private|classfile.Static, "secret", "I")
	library.Field(classfile.Public, "size", "I")
	for code, want := range map[string]string{
		"new Lib, return":                  "",
		"new Gone, return":                 "missing-class Gone <- Main",
		"invokestatic Lib run ()V, return": "missing-method Lib <- Main",
		"getstatic Lib count I, return":    "missing-field Lib <- Main",
		"getstatic Lib secret I, return":   "illegal-access Lib <- Main",
		"getstatic Lib size I, return":     "incompatible-change Lib <- Main",
		"iconst_0, athrow":                 "verify-error Main",
	} {
		t.Run(code, func(t *testing.T) {
			if got := brief(inJar(t, "", et.Class(t, "Main", object, code), et.Of(t, library))); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestMainKeepsToWhatItReaches(t *testing.T) {
	result := inJar(t, "Main", et.Class(t, "Main", object, "aload_0, invokestatic Used main ([Ljava/lang/String;)V, return"),
		et.Class(t, "Used", object, "new Gone, return"), et.Class(t, "Unused", object, "new AlsoGone, return"))
	if got := brief(result); got != "missing-class Gone <- Used" || len(result.Findings[0].Chain) != 2 {
		t.Errorf("got %q in %+v", got, result)
	}
}

func TestLayout(t *testing.T) {
	cfg := et.Layout(t, "a.jar:typo.jar:b.jar",
		et.Jar(t, "a.jar", et.Manifest("Sealed: true"), et.Empty(t, "p/Same"), et.Empty(t, "p/Changed")),
		et.Jar(t, "b.jar", et.Empty(t, "p/Same"), et.Class(t, "p/Changed", object, "return"), et.Empty(t, "p/Extra"), et.Empty(t, "Moved").Under("q")))
	const want = "sealed-package p, dead-entry typo.jar, misplaced-class q.Moved, duplicate-class p.Changed"
	if got := brief(run(t, cfg, "")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachClassOfACircleIsAFinding(t *testing.T) {
	got := brief(inJar(t, "", et.Class(t, "A", "B", "return"), et.Class(t, "B", "A", "return")))
	if got != "incompatible-change A, incompatible-change B" {
		t.Errorf("got %q", got)
	}
}

// chain returns classes that each extend the one before, the last first.
func chain(t *testing.T, root string, length int) (files []et.File) {
	for i := 1; i <= length; i++ {
		name := fmt.Sprint("C", i)
		files = append(files, et.Of(t, writer.New(name, root)))
		root = name
	}
	slices.Reverse(files)
	return files
}

func TestOnlyClassesPastTheDepthLimitFail(t *testing.T) {
	want := fmt.Sprintf("invalid-class C%d, invalid-class C%d", loader.MaxHierarchy+1, loader.MaxHierarchy+2)
	if got := brief(inJar(t, "", chain(t, object, loader.MaxHierarchy+2)...)); got != want {
		t.Errorf("got %.300q, want %q", got, want)
	}
}

// allocated returns how many bytes of Go's heap a check allocates, which stands for its work.
func allocated(t *testing.T, cfg *config.Config) (*finding.Result, uint64) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result := run(t, cfg, "")
	runtime.ReadMemStats(&after)
	return result, after.TotalAlloc - before.TotalAlloc
}

func TestWorkGrowsLinearly(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // Each thread tries a failing chain once.
	for name, layout := range map[string]func(t *testing.T, n int) (cfg *config.Config, findings int){
		"superclasses": func(t *testing.T, n int) (*config.Config, int) {
			return et.Layout(t, "app.jar", et.Jar(t, "app.jar", chain(t, "Gone", n)...)), 1
		},
		"JARs": func(t *testing.T, n int) (*config.Config, int) {
			var jars []et.File
			var names []string
			for i := range n {
				names = append(names, fmt.Sprint(i, ".jar"))
				jars = append(jars, et.Jar(t, names[i], et.Class(t, fmt.Sprintf("p%d/C", i), object, fmt.Sprintf("new q%d/C, return", i))))
			}
			return et.Layout(t, strings.Join(names, ":"), jars...), n
		},
		"dead entries": func(t *testing.T, n int) (*config.Config, int) {
			var files []et.File
			manifest := []string{"Class-Path: "}
			for i := range n {
				manifest = append(manifest, fmt.Sprintf("  lib/dep%d-1.jar", i))
				files = append(files, et.File{Name: fmt.Sprintf("lib/dep%d-2.jar", i)})
			}
			return et.Layout(t, "app.jar", append(files, et.Jar(t, "app.jar", et.Manifest(manifest...)))...), n
		},
	} {
		t.Run(name, func(t *testing.T) {
			var work []uint64
			for _, n := range []int{1, 100, 500} {
				cfg, findings := layout(t, n)
				result, bytes := allocated(t, cfg)
				if len(result.Findings) != findings {
					t.Fatalf("at size %d there are %d findings, want %d", n, len(result.Findings), findings)
				}
				work = append(work, bytes)
			}
			const noise = 2 << 20 // Inflaters are pooled, and a collection empties the pool.
			if work[2] > work[0]+10*(max(work[1], work[0])-work[0])+noise {
				t.Errorf("sizes 1, 100 and 500 allocate %d bytes", work)
			}
		})
	}
}

func TestZipBombIsNotInflated(t *testing.T) {
	padded := func(name string) et.File {
		c := writer.New(name, object)
		c.Attribute("Padding", make([]byte, world.MaxOverinflatedBytes/2))
		return et.Of(t, c)
	}
	cfg := et.Layout(t, "a.jar", et.Jar(t, "a.jar", padded("A"), et.Empty(t, "Small")), et.Jar(t, "b.jar", padded("B")))
	if got := brief(run(t, cfg, "")); got != "" {
		t.Errorf("below the limit got %q", got)
	}
	cfg.Properties.Set("java.class.path", "a.jar:b.jar")
	result, bytes := allocated(t, cfg)
	if got := brief(result); got != "invalid-class A, invalid-class B" || bytes > world.MaxOverinflatedBytes/2 {
		t.Fatalf("got %q, and allocated %d bytes", got, bytes)
	}
	et.Contains(t, result.Findings[0].Reason, "limit of 64 MiB")
}

func TestBaselineAcceptsOnlyKnownUsers(t *testing.T) {
	old := et.Class(t, "Old", object, "new Gone, return")
	saved, err := inJar(t, "", old).Baseline().Bytes()
	if err != nil {
		t.Fatal(err)
	}
	baseline, err := finding.ReadBaseline(bytes.NewReader(saved))
	if err != nil {
		t.Fatal(err)
	}
	result := inJar(t, "", old, et.Class(t, "New", object, "new Gone, return"))
	result.Accept(baseline)
	if got := brief(result); got != "missing-class Gone <- New" || result.Stale != 0 {
		t.Errorf("got %q in %+v", got, result)
	}
}
