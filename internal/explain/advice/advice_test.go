package advice

import (
	"strings"
	"testing"

	"gojava/internal/classfile"
	et "gojava/internal/explain/explaintest"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

func adviserFor(t *testing.T, classPath string, files ...et.File) *Adviser {
	t.Helper()
	path, err := search.New(et.Layout(t, classPath, files...))
	if err != nil {
		t.Fatal(err)
	}
	return &Adviser{Path: path}
}

func text(a Advice) string {
	var out strings.Builder
	a.Print(&out, false, "")
	return out.String()
}

func party(name, source string) trace.Party {
	return trace.Party{Name: name, Source: source, Loader: &trace.Loader{Name: trace.AppLoader}}
}

func TestNotFound(t *testing.T) {
	class := et.Empty(t, "shop/Prices")
	for _, tt := range []struct {
		rule, path string
		file       et.File
		brief      bool // Whether brief advice says it too.
		want       string
	}{
		{"a JAR nearby has it", "out", et.Jar(t, "lib/prices.jar", class), true, "add lib/prices.jar to the class path"},
		{"a folder does not stand for its JARs", "lib", et.Jar(t, "lib/prices.jar", class), true, "add 'lib/*'"},
		{"it is below the root of a folder", "out", class.Under("out/main/java"), true, "add out/main/java to the class path"},
		{"it is below the root of a JAR", "a.jar", et.Jar(t, "a.jar", class.Under("classes")), true, "build the JAR from inside classes"},
		{"the JAR does not say that it is multi-release", "a.jar", et.Jar(t, "a.jar", class.Under("META-INF/versions/8")), true, "Multi-Release: true"},
		{"it is in another package", "a.jar", et.Jar(t, "a.jar", et.Empty(t, "old/shop/Prices")), false, "old.shop.Prices in a.jar"},
		{"its name is misspelt", "a.jar", et.Jar(t, "a.jar", et.Empty(t, "shop/Pirce")), false, "A near name is shop.Pirce, in a.jar"},
		{"an entry is misspelt", "prcies.jar", et.Jar(t, "prices.jar", class), false, "write prices.jar instead of prcies.jar"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			a := adviserFor(t, tt.path, tt.file)
			fault := &trace.Fault{Problem: trace.NotFound, Class: party("shop.Prices", "")}
			et.Contains(t, text(a.Explain(fault, nil)), tt.want)
			a.Brief = true
			if got := text(a.Explain(fault, nil)); strings.Contains(got, tt.want) != tt.brief {
				t.Errorf("the brief advice is %q", got)
			}
		})
	}
}

func TestOverriddenClassPath(t *testing.T) {
	a := adviserFor(t, "app.jar", et.Jar(t, "app.jar"), et.Jar(t, "lib.jar", et.Empty(t, "a/B")))
	a.Path.Ignored = []string{"absent", "./lib.jar"}
	et.Contains(t, text(a.Absent("a.B")), "./lib.jar has it, but with -jar")
}

func TestDeadEntry(t *testing.T) {
	a := adviserFor(t, "app.jar", et.Jar(t, "app.jar", et.Manifest("Class-Path: lib/log-1.2.jar lib/my lib/used-1.jar lib/used-2.jar")),
		et.Jar(t, "lib/log-2.10.4.jar"), et.Jar(t, "lib/my library.jar"), et.Jar(t, "lib/used-2.jar"))
	var all strings.Builder
	for _, place := range a.Path.Places {
		if place.Dead != "" {
			all.WriteString(place.Name + ": " + a.DeadEntry(place).Fix + "\n")
		}
	}
	et.Contains(t, all.String(), "lib/log-1.2.jar: write lib/log-2.10.4.jar instead", "lib/my: write each space in a name as %20", "lib/used-1.jar: put the file there")
}

func TestHiddenCopyHasTheMethod(t *testing.T) {
	a := adviserFor(t, "old.jar:new.jar", et.Jar(t, "old.jar", et.Empty(t, "a/B")), et.Jar(t, "new.jar", et.Class(t, "a/B", classfile.ObjectClass, "return")))
	fault := &trace.Fault{Problem: trace.NoMember, Class: party("a.B", "old.jar"), Name: "main", Descriptor: "([Ljava/lang/String;)V"}
	et.Contains(t, text(a.Explain(fault, nil)), "a.B (from old.jar) has no method void main(java.lang.String[]).", "put new.jar before it")
}

func TestLibraryComesBeforeItsBundle(t *testing.T) {
	class := et.Empty(t, "org/osgi/framework/Version")
	bundle := et.Jar(t, "lib/bnd.jar", class, et.Empty(t, "tool/A"), et.Empty(t, "tool/B"))
	a := adviserFor(t, "out", bundle, et.Jar(t, "lib/osgi.jar", class))
	et.Contains(t, text(a.Absent("org.osgi.framework.Version")), "lib/osgi.jar, lib/bnd.jar", "Fix: add lib/osgi.jar")
}
