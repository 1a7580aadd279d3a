package natives

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classpath"
	"gojava/internal/intrinsic"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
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
	for _, path := range append(j.BootPath(), j.ExtDirs()[0]+"/sunec.jar") {
		jar, err := classpath.OpenJar(path)
		if err != nil {
			continue // The default boot path names files that no JDK has.
		}
		for name := range jar.Names() {
			visit(name, strings.HasSuffix(path, "/rt.jar") && isCorePackage(name), func() ([]byte, error) { return jar.Read(name) })
		}
	}
}

func takeCensus(t *testing.T, j jdk.JDK, binder *Binder, intrinsics *intrinsic.Table) census {
	t.Helper()
	c := census{methods: map[string]classfile.Flags{}}
	replaced := maps.Collect(intrinsics.All())
	eachFile(t, j, func(name string, core bool, read func() ([]byte, error)) {
		class, isClass := strings.CutSuffix(name, ".class")
		_, hasTable := binder.byClass[class]
		hasTable = hasTable || replaced[class] != nil
		if !isClass || class == "module-info" || !core && !hasTable {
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
			if hasTable {
				c.methods[class+"."+m.Name+m.Descriptor] = m.Flags
			}
			// The interpreter links the signature polymorphic methods (JVMS §2.9.3), which are varargs.
			polymorphic := strings.HasPrefix(class, "java/lang/invoke/") && m.Flags.Has(classfile.Varargs)
			if core && m.Flags.Has(classfile.Native) && !polymorphic {
				c.core = append(c.core, class+"."+m.Name+m.Descriptor)
			}
		}
	})
	return c
}

// rows returns the methods that the tables name, and for each whether it is to be native.
func rows(t *testing.T, binder *Binder) map[string]bool {
	t.Helper()
	all := map[string]bool{}
	add := func(method string, isNative bool) {
		if _, twice := all[method]; twice {
			t.Errorf("%s has two rows", method)
		}
		all[method] = isNative
	}
	for class, table := range binder.byClass {
		for _, row := range table.Methods {
			add(class+"."+row.Method, true)
		}
		for _, row := range table.Hooks {
			add(class+"."+row.Method, false)
		}
	}
	return all
}

// checkIntrinsics adds the replaced methods to those named, and those that the JDK declares to those used.
func checkIntrinsics(t *testing.T, table *intrinsic.Table, c census, bound, named, used map[string]bool) {
	t.Helper()
	seen := map[string]bool{}
	for class, row := range table.All() {
		method := class + "." + row.Method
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

// TestCoverage prints, with -v, the totals that docs/compatibility.md gives.
func TestCoverage(t *testing.T) {
	named, used := map[string]bool{}, map[string]bool{}
	jdks := jdktest.All(t)
	for _, j := range jdks {
		binder := NewBinder(Tables(&native.Host{Release: j.Release}))
		intrinsics := intrinsic.NewTable(j.Release, false)
		own, c := rows(t, binder), takeCensus(t, j, binder, intrinsics)
		checkIntrinsics(t, intrinsics, c, own, named, used)
		maps.Copy(named, own)
		for method, isNative := range own {
			if flags, ok := c.methods[method]; ok && flags.Has(classfile.Native) == isNative {
				used[method] = true
			}
		}
		t.Run("jdk"+j.Release.String(), func(t *testing.T) { accountFor(t, c.core, own, used) })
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
		class, signature, _ := strings.Cut(method, ".")
		name, _, _ := strings.Cut(method, "(")
		switch {
		case bound[method]:
			withRow++
		case IsSetUp(signature):
			setUp++
		case exclusions[name] != "":
			used[name] = true
			excluded++
		case exclusions[class] != "":
			used[class] = true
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
