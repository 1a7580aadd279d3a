package loader_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/loader"
	"gojava/internal/loader/loadertest"
	"gojava/internal/throw"
)

// expect checks an outcome, which is "ok" or the simple name of an exception's class.
func expect(t *testing.T, err error, want string) {
	t.Helper()
	if got := loadertest.Outcome(err); got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

// declarations splits a text that has " & " between them.
func declarations(text string) []string {
	return strings.Split(text, " & ")
}

func TestDerivation(t *testing.T) {
	for _, tt := range []struct {
		rule          string
		release       jdk.Release
		classes, want string
	}{
		{"supertypes are loaded", 17, "class A extends B implements I & class B & interface I", "ok"},
		{"a class must exist", 17, "class B", "NoClassDefFoundError"},
		{"so must its superclass", 17, "class A extends B", "NoClassDefFoundError"},
		{"and its interfaces", 17, "class A implements I", "NoClassDefFoundError"},
		{"a class is not its own superclass", 17, "class A extends A", "ClassCircularityError"},
		{"not even indirectly", 17, "class A extends B & class B extends C & class C extends A", "ClassCircularityError"},
		{"nor an interface its own superinterface", 17, "interface A implements I & interface I implements A", "ClassCircularityError"},
		{"a diamond is no circle", 17, "class A implements L R & interface L implements I & interface R implements I & interface I", "ok"},
		{"a superclass is no interface", 17, "class A extends I & interface I", changed},
		{"a superinterface is no class", 17, "class A implements B & class B", changed},
		{"interfaces are checked first", 17, "class A extends Missing implements B & class B", changed},
		{"a superclass is not final", 17, "class A extends B & final class B", changed},
		{"which used to be a matter of verifying", 11, "class A extends B & final class B", "VerifyError"},
		{"a final method is not overridden", 17, "class A extends B | m ()V & class B extends C & class C | final m ()V", changed},
		{"unless it is private", 17, "class A extends B | m ()V & class B | private final m ()V", "ok"},
		{"or out of reach", 17, "class A extends p/B | m ()V & public class p/B | final m ()V", "ok"},
		{"a superclass is accessible", 17, "class A extends p/B & class p/B", "IllegalAccessError"},
		{"so is a superinterface", 17, "class A implements p/I & interface p/I", "IllegalAccessError"},
		{"a sealed class permits those that it lists", 17, "class A extends B & class B permits A", "ok"},
		{"and no others", 17, "class A extends B & class B permits C", changed},
		{"nor a non-public one in another package", 17, "class A extends p/B & public class p/B permits A", changed},
		{"a file is no newer than the library", 11, "class A version 56", "UnsupportedClassVersionError"},
		{"a file is well formed", 17, "class A | f I | f I", "ClassFormatError"},
		{"a missing interface counts for more", 17, "class A implements I | f I | f I", "NoClassDefFoundError"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			vm := loadertest.New(t, tt.release)
			l := vm.NewLoader(nil, declarations(tt.classes)...)
			_, err := vm.Require(l.Loader, "A", loader.Why{})
			expect(t, err, tt.want)
			if recorded := l.Loaded("A") != nil; recorded != (err == nil) {
				t.Errorf("recorded: %v, after %v", recorded, err)
			}
		})
	}
}

func TestDefinition(t *testing.T) {
	vm := loadertest.New(t, 17)
	files := loadertest.FilesOf(t, "class A", "class java/B")
	l := vm.NewLoader(nil)
	for _, tt := range []struct {
		rule       string
		definition loader.Definition
		want       string
	}{
		{"a file has the name asked for", loader.Definition{Name: "B", Data: files["A"]}, "NoClassDefFoundError"},
		{"a hidden class takes up no name", loader.Definition{Data: files["A"], Hidden: true}, "ok"},
		{"the name may be left to the file", loader.Definition{Data: files["A"]}, "ok"},
		{"a loader defines a name once", loader.Definition{Data: files["A"]}, "LinkageError"},
		{"but any number of hidden classes", loader.Definition{Data: files["A"], Hidden: true}, "ok"},
		{"java.* belongs to the JDK", loader.Definition{Data: files["java/B"]}, "SecurityException"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			_, err := vm.Define(l.Loader, tt.definition)
			expect(t, err, tt.want)
		})
	}
}

func TestALoaderIsAskedOnceForEachName(t *testing.T) {
	vm := loadertest.New(t, 17)
	parent := vm.NewLoader(nil, "class Shared", "class Own")
	child := vm.NewLoader(parent, "class Own")
	shared := child.Class("Shared")
	if shared.Loader != parent.Loader || child.Loaded("Shared") != shared || child.Class("Shared") != shared {
		t.Error("the parent must be the defining loader, and the child an initiating one")
	}
	if !slices.Equal(child.Asked, []string{"Shared"}) {
		t.Errorf("the child was asked for %v", child.Asked)
	}
	if a, b := child.Class("Own"), parent.Class("Own"); a == b || a.SamePackage(b) {
		t.Error("one name in two loaders must be two classes, in two run-time packages")
	}
}

func TestAPathLoaderAsksItsParentFirst(t *testing.T) {
	vm := loadertest.New(t, 17, "class Both")
	app := vm.System.PathLoader(t, "class Both", "class Own")
	for name, want := range map[string]*class.Loader{"Both": vm.Classes.Boot, "Own": app} {
		if c, err := vm.Require(app, name, loader.Why{}); err != nil || c.Loader != want {
			t.Errorf("%s = %v, %v; want that of %s", name, c, err, want)
		}
	}
}

func TestAnswersOfLoadClass(t *testing.T) {
	vm := loadertest.New(t, 17)
	answer := func(c *class.Class, err error) func(*loadertest.Loader) (*class.Class, error) {
		return func(*loadertest.Loader) (*class.Class, error) { return c, err }
	}
	for _, tt := range []struct {
		rule        string
		loadClass   func(*loadertest.Loader) (*class.Class, error)
		want, cause string
	}{
		{"null is no class", answer(nil, nil), "NoClassDefFoundError", "ok"},
		{"nor is one of another name", answer(vm.Classes.Known.String, nil), "NoClassDefFoundError", "ok"},
		{"a ClassNotFoundException becomes the cause", answer(nil, throw.New(throw.ClassNotFoundException, "")), "NoClassDefFoundError", "ClassNotFoundException"},
		{"any other exception is thrown as it is", answer(nil, throw.New(throw.ArithmeticException, "")), "ArithmeticException", "ok"},
		{"asking the VM back is a circle", func(l *loadertest.Loader) (*class.Class, error) { return vm.Load(l.Loader, "A", loader.Why{}) }, "ClassCircularityError", "ok"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			l := vm.NewLoader(nil)
			l.LoadClass = func(string) (*class.Class, error) { return tt.loadClass(l) }
			_, err := vm.Require(l.Loader, "A", loader.Why{})
			expect(t, err, tt.want)
			expect(t, errors.Unwrap(err), tt.cause)
		})
	}
}

func TestOnlyALoaderThatIsNotParallelCapableIsLocked(t *testing.T) {
	vm := loadertest.New(t, 17)
	for _, parallel := range []bool{false, true} {
		l, locked := vm.NewLoader(nil), parallel
		if parallel {
			vm.Fields(l.Object, class.ClassLoaderClass).SetRef("parallelLockMap", vm.Instance("java/lang/Object"))
		}
		l.LoadClass = func(string) (*class.Class, error) {
			locked = vm.HoldsLock(l.Object)
			return nil, nil
		}
		if _, err := vm.Load(l.Loader, "A", loader.Why{}); err != nil || locked == parallel || vm.HoldsLock(l.Object) {
			t.Errorf("parallel: %v, locked: %v, still locked: %v, %v", parallel, locked, vm.HoldsLock(l.Object), err)
		}
	}
}

func TestArrayClasses(t *testing.T) {
	vm := loadertest.New(t, 17)
	parent := vm.NewLoader(nil, "class A")
	child := vm.NewLoader(parent)
	if c := child.Class("[[LA;"); c.Loader != parent.Loader || c.Component != parent.Class("[LA;") || c.Element().State() != class.Loaded {
		t.Error("an array class must belong to the loader of its element type, which it only loads")
	}
	if !child.Class(strings.Repeat("[", 255) + "I").Loader.IsBoot() {
		t.Error("an array of primitives must belong to the bootstrap loader")
	}
	for _, name := range []string{"[", "[V", "[Q", "[L;", "[LA", "[LA;;", "[L[LA;;", strings.Repeat("[", 256) + "I"} {
		if c, err := vm.Load(child.Loader, name, loader.Why{}); c != nil || err != nil {
			t.Errorf("%.20s = %v, %v; want nothing", name, c, err)
		}
	}
}

func TestAHierarchyPastTheLimitIsRefused(t *testing.T) {
	chain := []string{"class C1"}
	for i := 2; i <= loader.MaxHierarchy+1; i++ {
		chain = append(chain, fmt.Sprintf("class C%d extends C%d", i, i-1))
	}
	vm := loadertest.New(t, 17)
	app := vm.System.PathLoader(t, chain...)
	for _, step := range []struct {
		height int
		want   string
	}{{loader.MaxHierarchy + 1, "LinkageError"}, {loader.MaxHierarchy, "ok"}, {loader.MaxHierarchy + 1, "LinkageError"}} {
		_, err := vm.Require(app, fmt.Sprint("C", step.height), loader.Why{})
		expect(t, err, step.want)
	}
}

func TestUnloading(t *testing.T) {
	for _, tt := range []struct {
		rule string
		root func(vm *loadertest.VM, l *loadertest.Loader) heap.Ref
		want int // How many of the loader's two classes go.
	}{
		{"an unreachable loader takes its classes along", func(*loadertest.VM, *loadertest.Loader) heap.Ref { return heap.Null }, 2},
		{"a loader keeps them", func(_ *loadertest.VM, l *loadertest.Loader) heap.Ref { return l.Object }, 0},
		{"one class keeps its loader", func(_ *loadertest.VM, l *loadertest.Loader) heap.Ref { return l.Class("A").Mirror }, 0},
		{"so does an array class", func(_ *loadertest.VM, l *loadertest.Loader) heap.Ref { return l.Class("[LA;").Mirror }, 0},
		{"and an instance", func(vm *loadertest.VM, l *loadertest.Loader) heap.Ref {
			ref, err := vm.Allocate(l.Class("A"))
			loadertest.Must(t, err)
			return ref
		}, 0},
		{"and an initiating loader", func(vm *loadertest.VM, l *loadertest.Loader) heap.Ref {
			peer := vm.NewLoader(nil)
			peer.LoadClass = func(name string) (*class.Class, error) { return l.Class(name), nil }
			peer.Class("A")
			return peer.Object
		}, 0},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			vm := loadertest.New(t, 17)
			mark := vm.Mark()
			l := vm.NewLoader(nil, "class A extends B", "class B")
			l.Class("A")
			root := tt.root(vm, l)
			vm.ReleaseTo(mark)
			vm.Keep(root)
			vm.Allocator.Collect(heap.Explicit)
			gone := tt.want > 0
			if len(vm.System.Unloaded) != tt.want || vm.Classes.Counts().Unloaded != int64(tt.want) || l.IsGone() != gone || (vm.Classes.Metaspace() == 0) != gone {
				t.Errorf("unloaded %v, leaving %d bytes; the loader is gone: %v", vm.System.Unloaded, vm.Classes.Metaspace(), l.IsGone())
			}
		})
	}
}

func TestAHiddenClassGoesBeforeItsLoaderUnlessStrong(t *testing.T) {
	vm := loadertest.New(t, 17)
	l := vm.NewLoader(nil, "class Weak", "class Strong")
	mark := vm.Mark()
	for name, data := range l.Files {
		_, err := vm.Define(l.Loader, loader.Definition{Data: data, Hidden: true, Strong: name == "Strong"})
		loadertest.Must(t, err)
	}
	vm.ReleaseTo(mark)
	vm.Allocator.Collect(heap.Explicit)
	if gone := vm.System.Unloaded; len(gone) != 1 || gone[0].File.Name != "Weak" {
		t.Errorf("unloaded %v", gone)
	}
}
