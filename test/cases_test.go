package test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gojava/internal/jdk/jdktest"
)

// A diagnosis is what gojava must say of a case that ends in a class-loading error.
type diagnosis struct {
	culprit string // Parts of the explanation of a run, between bars.
	path    string // The options of check, if not "-cp out".
	finding string // Parts of what check finds. It is empty if only a run can tell.
}

func diagnoses() map[string]diagnosis {
	return map[string]diagnosis{
		"linking/abstract-method":          {culprit: "Main$Old (from out) does not implement|added() of Task|name() of Base", finding: "unimplemented-method Main$Old added|unimplemented-method Main$Old name"},
		"linking/circularity":              {culprit: "Hen (from out) extends Egg (from out) extends Hen", finding: "incompatible-change Egg|incompatible-change Hen"},
		"linking/class-interface-mismatch": {culprit: "WasClass (from out) is an interface|WasInterface (from out) is a class", finding: "incompatible-change WasClass|Main$Extender|WasInterface|Main$Implementor"},
		"linking/class-version":            {culprit: "Sample|needs Java 18 (class file version 62), and this is JDK 17|install JDK 55"},
		"linking/default-conflict":         {culprit: "Main$Torn|interfaces: Left, Right", finding: "incompatible-change Main$Torn side"},
		"linking/duplicate-definition":     {culprit: "Sample (defined by the loader BytesLoader#1) has been defined already"},
		"linking/failure-is-remembered":    {culprit: "Late was not found by the loader DirLoader#1|was missing when Early first needed it"},
		"linking/final-superclass":         {culprit: "Closed (from out) is final|act() of Fixed (from out) is final", finding: "Closed <- Main$Extender|Fixed act:()V <- Main$Overrider"},
		"linking/hidden-class":             {culprit: "Ghost was not found by the app loader"},
		"linking/illegal-access":           {culprit: "nowPrivate of lib.Lib (from out) is private|is final|is package-private|is protected|lib.Internal", finding: "lib.Internal|nowPackage|nowPrivate|nowProtected|nowFinal"},
		"linking/instantiation":            {culprit: "Shape (from out) is abstract|Sink (from out) is abstract", finding: "incompatible-change Shape|incompatible-change Sink"},
		"linking/loader-constraint":        {culprit: "passes Token between them|ChildFirstLoader#1|from out, by the app loader"},
		"linking/missing-field":            {culprit: "Lib (from out) has no field int removed|only long widened", finding: "missing-field Lib removed|missing-field Lib widened"},
		"linking/missing-method":           {culprit: "has no method int removed()|only java.lang.String narrowed()|no constructor Lib(int)", finding: "missing-method Lib <init>|narrowed|removed"},
		"linking/missing-superclass":       {culprit: "lib.Base was not found|Main$Extender|lib.Marker was not found", finding: "missing-class lib.Base <- Main$Extender|lib.Marker <- Main$Implementor"},
		"linking/nestmates":                {culprit: "Vault does not list both as members", path: "-cp out:altered", finding: "illegal-access Vault secret"},
		"linking/runtime-package":          {culprit: "shop.Till|shop.Clerk (defined by the loader DirLoader#1)|needs the same loader"},
		"linking/sealed-jar":               {culprit: "sealed.jar seals the package box|in outside", path: "-cp out:sealed.jar:outside", finding: "sealed.jar: sealed-package box"},
		"linking/sealed-superclass":        {culprit: "Shape (from out) is sealed, and does not permit Main$Blob", finding: "incompatible-change Shape <- Main$Blob"},
		"linking/static-mismatch":          {culprit: "field int wasStatic|is not static|field int wasInstance|method int wasStatic()|method int wasInstance()", finding: "wasInstance:()I|wasInstance:I|wasStatic:()I|wasStatic:I"},
		"linking/unsatisfied-link":         {culprit: "poll(java.lang.String) of Main$Device (from out) is native"},
		"linking/wrong-name":               {culprit: "Thing.class in out holds the class real.Thing", finding: "misplaced-class Thing"},

		"reports/could-not-initialize-class":   {culprit: `NoClassDefFoundError|failed earlier|Main$Profiles.<clinit>:9|not ready|thread "Thread-0"`},
		"reports/jar-ignores-class-path":       {culprit: "driver.jar has it, but with -jar both -cp and CLASSPATH are ignored", path: "-cp driver.jar -jar app.jar", finding: "dead-entry driver.jar"},
		"reports/manifest-class-path-escapes":  {culprit: "mirror:82/b.jar (from the manifest of app.jar) does not exist|write each % as %25", path: "-jar app.jar", finding: "dead-entry mirror:82/b.jar"},
		"reports/old-jar-shadows-superclass":   {culprit: "walker-v1.jar comes first and hides it", path: "-cp out:walker-v1.jar:walker-v2.jar", finding: "walker-v2.jar: duplicate-class"}, // Main catches the error, so its reference is optional.
		"reports/plugin-bundles-host-api":      {culprit: "passes Journal between them|Main$PluginLoader#2|the app loader"},
		"reports/wildcard-over-missing-folder": {culprit: "absent/* is in a folder that does not exist|empty/* matches no JAR|add lib/nested/nested.jar", path: "-cp absent/*:empty/*:lib/*:out", finding: "dead-entry absent/*|dead-entry empty/*"},
	}
}

// TestCasesAreDiagnosed also holds check to silence on the cases that have nothing wrong.
func TestCasesAreDiagnosed(t *testing.T) {
	casesFolder := os.Getenv("GOJAVA_TEST_CASES")
	if casesFolder == "" {
		t.Skip("GOJAVA_TEST_CASES must be the absolute path of the acceptance cases")
	}
	t.Parallel()
	sh := newShell(t, jdktest.Release(t, 17))
	sh = sh.with("JDK=17", "JAVA="+sh.link("gojava"), "PATH="+filepath.Dir(sh.jdk.Tool("javac"))+":"+os.Getenv("PATH"))
	var names []string
	var plain []compilation
	for _, group := range []string{"linking", "reports", "language", "init"} {
		sh.must(os.CopyFS(filepath.Join(sh.dir, group), os.DirFS(filepath.Join(casesFolder, group))))
		folders, _ := filepath.Glob(filepath.Join(sh.dir, group, "*", "src"))
		for _, src := range folders {
			s := sh
			s.dir = filepath.Dir(src)
			settings := s.script(`echo " $JDKS "; type -t build`).stdout
			if !strings.Contains(settings, " 17 ") {
				continue
			}
			names = append(names, group+"/"+filepath.Base(s.dir))
			if !strings.Contains(settings, "function") {
				top, _ := filepath.Glob(src + "/*.java")
				nested, _ := filepath.Glob(src + "/*/*.java")
				plain = append(plain, compilation{s.dir + "/out", slices.Concat(top, nested)})
			}
		}
	}
	sh.compileAll(plain)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := sh.in(t)
			s.dir = filepath.Join(sh.dir, name)
			s.exits(s.script(`set -e; [ "$(type -t build)" != function ] || build`), 0)
			diagnose(s, diagnoses()[name])
		})
	}
}

func diagnose(s shell, d diagnosis) {
	options := strings.Fields(cmp.Or(d.path, "-cp out"))
	if d.finding == "" {
		s.finds("", append(options, "--main", "Main")...)
	} else {
		s.contains(s.findings(options...), strings.Split(d.finding, "|")...)
	}
	if d.culprit != "" {
		s.contains(s.with("GOJAVA_EXPLAIN=all").script("run").stderr, strings.Split(d.culprit, "|")...)
	}
}

// script runs commands with a case's settings and functions.
func (s shell) script(commands string) outcome {
	return s.run("bash", "-c", `JDKS="8 17"
javac() { command javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "$@"; }
run() { "$JAVA" -cp out Main; }
[ ! -f case.sh ] || . ./case.sh
`+commands)
}
