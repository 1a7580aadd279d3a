package natives

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classpath"
	"gojava/internal/intrinsic"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
	"gojava/internal/natives/instrument"
	"gojava/internal/natives/native"
)

// A census is what one JDK declares. Methods are named as in "java/lang/Object.hashCode()I".
type census struct {
	core    []string                   // The native methods that must be accounted for.
	methods map[string]classfile.Flags // All those of the classes that have a table.
}

// isCorePackage picks out of rt.jar what later became java.base and java.management.
func isCorePackage(file string) bool {
	core := strings.Fields(`java/io/ java/lang/ java/math/ java/net/ java/nio/ java/security/ java/text/ java/time/ java/util/
		javax/management/ javax/net/ javax/security/ jdk/internal/ sun/invoke/ sun/launcher/ sun/management/ sun/misc/ sun/net/
		sun/nio/ sun/reflect/ sun/security/provider/ sun/security/util/ sun/util/`)
	within := func(prefix string) bool { return strings.HasPrefix(file, prefix) }
	return slices.ContainsFunc(core, within) && !within("sun/nio/ch/sctp/")
}

// eachFile visits the files of a class library, and says which belong to its core.
func eachFile(t *testing.T, j jdk.JDK, visit func(name string, core bool, read func() ([]byte, error))) {
	t.Helper()
	if j.Modular() {
		image, err := classpath.OpenImage(j.Image())
		if err != nil {
			t.Fatal(err)
		}
		for module, name := range image.All() {
			visit(name, module == "java.base" || module == "java.management", func() ([]byte, error) { return image.Read(module, name) })
		}
		return
	}
	for _, path := range append(j.BootPath(), j.ExtDirs()[0]+"/sunec.jar", j.Home+"/lib/tools.jar") {
		jar, err := classpath.OpenJar(path)
		if err != nil {
			continue // The default boot path names files that no JDK has.
		}
		for name := range jar.Names() {
			visit(name, strings.HasSuffix(path, "/rt.jar") && isCorePackage(name), func() ([]byte, error) { return jar.Read(name) })
		}
	}
}

func takeCensus(t *testing.T, j jdk.JDK, tables []native.Table, intrinsics *intrinsic.Table) census {
	t.Helper()
	c := census{methods: map[string]classfile.Flags{}}
	hasTable := map[string]bool{}
	for _, table := range tables {
		hasTable[table.Class] = true
	}
	for className := range intrinsics.All() {
		hasTable[className] = true
	}
	eachFile(t, j, func(name string, core bool, read func() ([]byte, error)) {
		className, isClass := strings.CutSuffix(name, ".class")
		if !isClass || className == "module-info" || !core && !hasTable[className] {
			return
		}
		data, err := read()
		if err != nil {
			t.Fatal(err)
		}
		file, err := classfile.Parse(data, classfile.Options{Release: j.Release, Trusted: true})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, m := range file.Methods {
			if hasTable[className] {
				c.methods[className+"."+m.Name+m.Descriptor] = m.Flags
			}
			// The interpreter links the signature polymorphic methods (JVMS §2.9.3), which are varargs.
			polymorphic := strings.HasPrefix(className, "java/lang/invoke/") && m.Flags.Has(classfile.Varargs)
			if core && m.Flags.Has(classfile.Native) && !polymorphic {
				c.core = append(c.core, className+"."+m.Name+m.Descriptor)
			}
		}
	})
	return c
}

// A row is a method or a hook of a table.
type row struct {
	className, method string
	isNative          bool
	noReceiver        bool
	covered           bool // Its range and its table's hold the release.
}

func (r row) String() string { return r.className + "." + r.method }

func rowsOf(tables []native.Table, release jdk.Release) []row {
	covers := func(since, until jdk.Release) bool { return since <= release && (until == 0 || release <= until) }
	var rows []row
	for _, table := range tables {
		inTable := covers(table.Since, table.Until)
		for _, m := range table.Methods {
			rows = append(rows, row{table.Class, m.Method, true, m.NoReceiver, inTable && covers(m.Since, m.Until)})
		}
		for _, h := range table.Hooks {
			rows = append(rows, row{table.Class, h.Method, false, false, inTable && covers(h.Since, h.Until)})
		}
	}
	return rows
}

// checkRanges holds the rows against a JDK: a method that it declares has exactly one row for its
// release, and one that it lacks has none. It returns the former, and for each whether it is native.
func checkRanges(t *testing.T, rows []row, c census) map[string]bool {
	t.Helper()
	declares := func(r row) bool {
		flags, ok := c.methods[r.String()]
		return ok && flags.Has(classfile.Native) == r.isNative
	}
	bound := map[string]bool{}
	for _, r := range rows {
		if !r.covered {
			continue
		}
		if _, twice := bound[r.String()]; twice {
			t.Errorf("%s has two rows", r)
		}
		if !declares(r) {
			t.Errorf("%s is not declared, so its row needs a Since or an Until", r)
		}
		bound[r.String()] = r.isNative
	}
	for _, r := range rows {
		if _, ok := bound[r.String()]; !ok && declares(r) {
			t.Errorf("%s is declared, but the range of its row leaves out this release", r)
		}
	}
	return bound
}

// checkIntrinsics adds the replaced methods to those named, and those that the JDK declares to those used.
func checkIntrinsics(t *testing.T, table *intrinsic.Table, c census, bound, named, used map[string]bool) {
	t.Helper()
	seen := map[string]bool{}
	for className, row := range table.All() {
		method := className + "." + row.Method
		isNative, hasGoCode := bound[method]
		if seen[method] || hasGoCode && !isNative {
			t.Errorf("%s has two rows", method)
		}
		seen[method], named[method] = true, true
		if flags, declared := c.methods[method]; declared {
			used[method] = true
			if flags.Has(classfile.Native) && !isNative {
				t.Errorf("%s is replaced, but has no native to fall back on", method)
			}
		}
	}
}

// TestCoverage prints, with -v, the totals that docs/testing.md gives.
func TestCoverage(t *testing.T) {
	named, used := map[string]bool{}, map[string]bool{}
	jdks := jdktest.All(t)
	source := loadSource(t)
	for _, j := range jdks {
		t.Run(fmt.Sprint("jdk", j.Release), func(t *testing.T) {
			host := &native.Host{Release: j.Release}
			tables := append(Tables(host), instrument.New(host, nil, nil).Tables()...)
			intrinsics := intrinsic.NewTable(j.Release, false)
			rows := rowsOf(tables, j.Release)
			c := takeCensus(t, j, tables, intrinsics)
			bound := checkRanges(t, rows, c)
			for _, r := range rows {
				named[r.String()] = true
			}
			for method := range bound {
				used[method] = true
			}
			checkIntrinsics(t, intrinsics, c, bound, named, used)
			accountFor(t, c.core, bound, used)
			checkArguments(t, source, rows, c)
		})
	}
	t.Run("nothing is named that no JDK declares", func(t *testing.T) {
		if len(jdks) < len(jdk.Releases()) {
			t.Skipf("needs all of the releases %v, and has %d of them", jdk.Releases(), len(jdks))
		}
		for _, method := range slices.Concat(slices.Sorted(maps.Keys(named)), slices.Sorted(maps.Keys(exclusions))) {
			if !used[method] {
				t.Errorf("%s matches nothing", method)
			}
		}
	})
}

// accountFor checks that each method is bound or excluded, and notes the exclusions that it used.
func accountFor(t *testing.T, methods []string, bound, used map[string]bool) {
	t.Helper()
	var withRow, setUp, excluded int
	for _, method := range methods {
		className, signature, _ := strings.Cut(method, ".")
		name, _, _ := strings.Cut(method, "(")
		switch {
		case bound[method]:
			withRow++
		case IsSetUp(signature):
			setUp++
		case exclusions[name] != "":
			used[name] = true
			excluded++
		case exclusions[className] != "":
			used[className] = true
			excluded++
		default:
			t.Errorf("%s is neither bound nor excluded", method)
		}
	}
	if withRow == 0 {
		t.Error("found no bound method")
	}
	t.Logf("%d native methods: %d bound, %d that only set up C code, %d excluded", len(methods), withRow, setUp, excluded)
}
