package interp_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/interp/interptest"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/loader/loadertest"
	"gojava/internal/object"
)

// redefinable declares a class whose main returns 10 times its own number, plus that of the version which it calls.
func redefinable(number int) string {
	return fmt.Sprintf("class Main | static main ()I = invokestatic Main pause ()V, iconst_%[1]d, iconst_5, imul, iconst_2, imul, invokestatic Main number ()I, iadd, ireturn"+
		" | static number ()I = iconst_%[1]d, ireturn | static native pause ()V | static fail ()V", number)
}

func redefine(t *testing.T, vm *interptest.VM, declaration string) error {
	t.Helper()
	return vm.Redefine([]loader.Redefinition{{Class: vm.Class("Main"), Data: loadertest.FilesOf(t, declaration)["Main"]}})
}

func TestOldFramesOutliveRedefinitions(t *testing.T) {
	vm := interptest.New(t, redefinable(1))
	var redefinitions int
	vm.Natives["pause"] = func(*java.Env, java.Args) (heap.Value, error) {
		for range redefinitions {
			loadertest.Must(t, redefine(t, vm, redefinable(3)))
		}
		return heap.Void, nil
	}
	expectMain := func(want int32) {
		t.Helper()
		if got, err := vm.Main(); err != nil || got.Int() != want {
			t.Errorf("main gave %d, %v; want %d", got.Int(), err, want)
		}
	}
	expectMain(11)
	loadertest.Must(t, redefine(t, vm, redefinable(2)))
	expectMain(22)
	redefinitions = 19
	expectMain(23)

	var kept []int
	for v := range vm.Class("Main").Versions() {
		kept = append(kept, v.Number)
	}
	if want := []int{20, 19, 18, 17, 16, 15, 14, 13, 1, 0}; !slices.Equal(kept, want) {
		t.Errorf("the versions are %v; want the latest, the one that ran, and the first: %v", kept, want)
	}
}

// RegisterNatives leaves no other trace, and the version that it met may be dropped before the method is next called.
func TestNativeMethodsKeepTheirFunctions(t *testing.T) {
	const function = 0x1230
	vm := interptest.New(t, redefinable(1))
	loadertest.Must(t, redefine(t, vm, redefinable(2)))
	pause := vm.Class("Main").DeclaredMethod("pause", "()V")
	pause.CFunction.Store(function)
	for range 10 {
		loadertest.Must(t, redefine(t, vm, redefinable(3)))
	}
	if got := pause.Current().CFunction.Load(); got != function {
		t.Errorf("the method is bound to %#x", got)
	}
}

func TestBacktraceKnowsItsVersion(t *testing.T) {
	vm := interptest.New(t, redefinable(1))
	loadertest.Must(t, redefine(t, vm, redefinable(2)))
	fail := vm.Class("Main").DeclaredMethod("fail", "()V")
	packed, err := vm.NewArray("[J", 1)
	loadertest.Must(t, err)
	heap.Elements[object.PackedFrame](vm.Heap, packed)[0] = object.Pack(class.Frame{Method: fail, BCI: 1})

	loadertest.Must(t, redefine(t, vm, redefinable(3)))
	if got := vm.Backtrace(packed).Frame(0); got.Method != fail || got.BCI != 1 {
		t.Errorf("the frame is at %d in version %d", got.BCI, got.Method.Version.Number)
	}
	for range 10 {
		loadertest.Must(t, redefine(t, vm, redefinable(3)))
	}
	if got := vm.Backtrace(packed).Frame(0); got.Method != fail.Current() || got.BCI != class.LostBCI {
		t.Errorf("once its version is dropped, the frame is at %d in version %d", got.BCI, got.Method.Version.Number)
	}
}

func TestRefusalsAreTyped(t *testing.T) {
	const methods = " | static main ()I = iconst_1, ireturn"
	for declaration, want := range map[string]loader.RefusalReason{
		"class Main | n I" + methods:                          loader.SchemaChanged,
		"class Main | static more ()V" + methods:              loader.MethodAdded,
		"class Main":                                          loader.MethodDeleted,
		"final class Main" + methods:                          loader.ClassModifiersChanged,
		"class Main implements java/lang/Cloneable" + methods: loader.HierarchyChanged,
		"class Main host Other version 55" + methods:          loader.ClassAttributeChanged,
		"class Main | static main ()I = aconst_null, ireturn": loader.FailsVerification,
	} {
		vm := interptest.New(t, "class Main"+methods)
		if refusal, ok := errors.AsType[*loader.Refusal](redefine(t, vm, declaration)); !ok || refusal.Reason != want {
			t.Errorf("%s: got %v; want: %v", declaration, refusal, want)
		}
		if vm.Class("Main").Current.Number != 0 {
			t.Errorf("%s: the class has changed", declaration)
		}
	}
}
