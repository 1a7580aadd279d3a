package java_test

import (
	"errors"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/interp/interptest"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/loader/loadertest"
	"gojava/internal/object"
)

func TestCallsByName(t *testing.T) {
	vm := interptest.New(t, "class B | name ()I = iconst_1, ireturn | <init> ()V = aload_0, invokespecial java/lang/Object <init> ()V, return",
		"class A extends B | n I | name ()I = aload_0, getfield A n I, ireturn"+
			" | <init> (I)V = aload_0, invokespecial B <init> ()V, aload_0, iload_1, putfield A n I, return")
	if _, err := vm.Construct(vm.Class("A"), "()V"); loadertest.Outcome(err) != "NoSuchMethodError" {
		t.Errorf("a constructor that only the superclass has: %v", err)
	}
	a, err := vm.Construct(vm.Class("A"), "(I)V", heap.Int(7))
	loadertest.Must(t, err)
	if got, err := vm.CallVirtual(a, "name()I"); err != nil || got.Int() != 7 {
		t.Errorf("got %d, %v; want the receiver's own method", got.Int(), err)
	}
	for want, receiver := range map[string]heap.Ref{"NoSuchMethodError": a, "NullPointerException": heap.Null} {
		if _, err := vm.CallVirtual(receiver, "name()J"); loadertest.Outcome(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestBoxing(t *testing.T) {
	vm := interptest.New(t)
	box, err := vm.Box(classfile.Int, heap.Int(-3))
	loadertest.Must(t, err)
	if kind, v := vm.Unbox(box); kind != classfile.Int || v.Int() != -3 {
		t.Errorf("got %c %d", kind, v.Int())
	}
}

// A call through the class and one through the interface share a selector.
func TestASelectionThatAnInterfaceWouldRefuseIsNotCached(t *testing.T) {
	vm := interptest.New(t, "interface I | public abstract m ()V", "abstract class B implements I", "class A extends B | m ()V")
	a, i := vm.Class("A"), vm.Class("I")
	m := &i.Methods[0]
	_, err := vm.Dispatch(a, vm.Class("B"), m)
	loadertest.Must(t, err)
	if _, err := vm.Dispatch(a, i, m); loadertest.Outcome(err) != "IllegalAccessError" || a.CachedCall(m.SelectorFor(i)) != nil {
		t.Errorf("got %v, and the cache has %v", err, a.CachedCall(m.SelectorFor(i)))
	}
}

func TestAFailedInitializerIsWrappedAndSummarized(t *testing.T) {
	vm := interptest.New(t, "class A | static <clinit> ()V = iconst_1, iconst_0, idiv, return")
	first := vm.Initialize(vm.Class("A"), loader.Why{})
	if loadertest.Outcome(first) != "ExceptionInInitializerError" || loadertest.Outcome(object.CauseOf(first)) != "ArithmeticException" {
		t.Errorf("got %v, because of %v", first, object.CauseOf(first))
	}
	const want = `java.lang.ExceptionInInitializerError: Exception java.lang.ArithmeticException: / by zero [in thread "main"]`
	if summary := errors.Unwrap(vm.Initialize(vm.Class("A"), loader.Why{})); summary == nil || summary.Error() != want {
		t.Errorf("the second failure is because of %v", summary)
	}
}

func TestASummaryNamesTheExceptionAsJavaDoes(t *testing.T) {
	const name = "p/\xed\xa0\x81\xed\xb0\x80" // U+10400, in modified UTF-8.
	vm := interptest.New(t, "class "+name+" extends java/lang/Error", "class A | static native fail ()V | static <clinit> ()V = invokestatic A fail ()V, return")
	thrown, err := vm.Allocate(vm.Class(name))
	loadertest.Must(t, err)
	vm.Natives["fail"] = func(*java.Env, java.Args) (heap.Value, error) { return heap.Void, vm.Raise(thrown) }
	for range 2 {
		err = vm.Initialize(vm.Class("A"), loader.Why{})
	}
	if got, want := object.AsThrown(errors.Unwrap(err)).Message(), "Exception p.\U00010400 [in thread \"main\"]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
