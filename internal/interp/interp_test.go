package interp_test

import (
	"fmt"
	"slices"
	"testing"

	"gojava/internal/heap"
	"gojava/internal/interp/interptest"
	"gojava/internal/intrinsic"
	"gojava/internal/ir"
	"gojava/internal/java"
	"gojava/internal/loader/loadertest"
	"gojava/internal/object"
	"gojava/internal/throw"
)

// The classes are of version 49 where they branch, and so need no stack maps.
const (
	constructor = " | <init> ()V = aload_0, invokespecial java/lang/Object <init> ()V, return"
	box         = "class Box implements Sized | n I | wide J | static count I" + constructor +
		" | final get ()I = aload_0, getfield Box n I, ireturn" +
		" | final next ()I = aload_0, getfield Box n I, iconst_1, iadd, ireturn" +
		" | final synchronized locked ()I = aload_0, getfield Box n I, ireturn" +
		" | final other (LBox;)I = aload_1, getfield Box n I, ireturn" +
		" | final nothing ()V = return" +
		" | public size ()I = iconst_1, ireturn" +
		" | static twice (I)I = iload_0, iload_0, iadd, ireturn"
	crate = "class Crate extends Box | public size ()I = iconst_2, ireturn"
	sized = "interface Sized | public abstract size ()I"
)

// program returns a VM whose Main has a method with some code, of a Box and giving an int.
func program(t *testing.T, code string, others ...string) *interptest.VM {
	return interptest.New(t, append(others, "class Main version 49 | static main (LBox;)I = "+code, box, crate, sized)...)
}

// instance returns a Box or Crate whose n is 5.
func instance(t *testing.T, vm *interptest.VM, className string) heap.Value {
	ref, err := vm.Allocate(vm.Class(className))
	loadertest.Must(t, err)
	vm.Class("Box").DeclaredField("n", "I").Set(ref, heap.Int(5))
	return ref.Value()
}

// expect runs the program twice, as the first run is the driver's and the second the loop's. It wants a
// number, or the simple name of an exception's class.
func expect(t *testing.T, vm *interptest.VM, argument heap.Value, want string) {
	t.Helper()
	for run := 1; run <= 2; run++ {
		v, err := vm.Main(argument)
		got := loadertest.Outcome(err)
		if err == nil {
			got = fmt.Sprint(v.Int())
		}
		if got != want {
			t.Fatalf("run %d gave %s (%v), want %s", run, got, err, want)
		}
	}
}

// rewritten returns what the first instruction of Main's method that began as op is now.
func rewritten(vm *interptest.VM, op ir.Op) ir.Insn {
	code := vm.Class("Main").Methods[0].Translated.Load()
	return code.Insns[slices.IndexFunc(code.Info, func(info ir.Info) bool { return info.Op == op })]
}

func TestInstructionsAreRewritten(t *testing.T) {
	const null = "NullPointerException"
	for _, tt := range []struct {
		rule, code     string
		from, to       ir.Op
		want, withNull string
	}{
		{"a field is read at its offset", "aload_0, getfield Box n I", ir.GetField, ir.GetI, "5", null},
		{"and written there", "aload_0, lconst_1, putfield Box wide J, aload_0, getfield Box wide J, l2i", ir.PutField, ir.PutL, "1", null},
		{"so is a static one", "iconst_3, putstatic Box count I, getstatic Box count I", ir.GetStatic, ir.GetStaticI, "3", "3"},
		{"a constant becomes its value", "ldc_w text, instanceof java/lang/String", ir.Ldc, ir.Const, "1", "1"},
		{"new allocates in the loop", "new Box, dup, invokespecial Box <init> ()V, getfield Box n I", ir.New, ir.Alloc, "0", "0"},
		{"so does anewarray", "iconst_3, anewarray Box, arraylength", ir.NewArray, ir.AllocArray, "3", "3"},
		{"instanceof has its class", "aload_0, instanceof Sized", ir.InstanceOf, ir.Instance, "1", "0"},
		{"so has checkcast", "aload_0, checkcast Sized, pop, iconst_1", ir.CheckCast, ir.Cast, "1", "1"},
		{"a static call is direct", "iconst_4, invokestatic Box twice (I)I", ir.InvokeStatic, ir.Call, "8", "8"},
		{"so is that of a final method", "aload_0, invokevirtual Box next ()I", ir.InvokeVirtual, ir.CallNonNull, "6", null},
		{"a virtual call has a selector", "aload_0, invokevirtual Box size ()I", ir.InvokeVirtual, ir.CallVirtual, "1", null},
		{"so has an interface's", "aload_0, invokeinterface Sized size ()I", ir.InvokeInterface, ir.CallVirtual, "1", null},
		{"a getter becomes its field", "aload_0, invokevirtual Box get ()I", ir.InvokeVirtual, ir.GetI, "5", null},
		{"unless it locks", "aload_0, invokevirtual Box locked ()I", ir.InvokeVirtual, ir.CallNonNull, "5", null},
		{"or reads another object", "aload_0, aload_0, invokevirtual Box other (LBox;)I", ir.InvokeVirtual, ir.CallNonNull, "5", null},
		{"an empty method is not called", "aload_0, invokevirtual Box nothing ()V, iconst_0", ir.InvokeVirtual, ir.Intrinsic, "0", null},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			vm := program(t, tt.code+", ireturn")
			expect(t, vm, instance(t, vm, "Box"), tt.want)
			if got := rewritten(vm, tt.from).Op; got != tt.to {
				t.Errorf("%s became %s, want %s", tt.from, got, tt.to)
			}
			expect(t, vm, heap.Null.Value(), tt.withNull)
		})
	}
}

func TestObjectsConstructorIsNotCalled(t *testing.T) {
	vm := program(t, "new java/lang/Object, invokespecial java/lang/Object <init> ()V, iconst_0, ireturn")
	expect(t, vm, heap.Null.Value(), "0")
	if in := rewritten(vm, ir.InvokeSpecial); in.Op != ir.Intrinsic || intrinsic.ID(in.Aux) != intrinsic.ObjectInit {
		t.Errorf("the call became %s %d", in.Op, in.Aux)
	}
}

func TestOneCallSiteServesEveryReceiver(t *testing.T) {
	vm := program(t, "aload_0, invokeinterface Sized size ()I, ireturn")
	named := vm.Class("Sized")
	for name, want := range map[string]string{"Box": "1", "Crate": "2"} {
		expect(t, vm, instance(t, vm, name), want)
		c := vm.Class(name)
		if code := c.CachedCall(named.Methods[0].SelectorFor(named)); code == nil || code.Method.Class != c {
			t.Errorf("the dispatch cache of %s has %v", name, code)
		}
	}
	expect(t, vm, vm.Classes.Known.Object.Mirror.Value(), "IncompatibleClassChangeError")
}

// A rewritten instruction would let other threads use the class without waiting.
func TestAnInstructionStaysSymbolicWhileItsClassIsInitialized(t *testing.T) {
	vm := program(t, "getstatic Slow n I, ireturn",
		"class Slow | static n I | static native look ()V | static <clinit> ()V = invokestatic Slow look ()V, iconst_1, putstatic Slow n I, return")
	vm.Natives["look"] = func(*java.Env, java.Args) (heap.Value, error) {
		expect(t, vm, heap.Null.Value(), "0")
		if op := rewritten(vm, ir.GetStatic).Op; op != ir.GetStatic {
			t.Errorf("getstatic has become %s already", op)
		}
		return heap.Void, nil
	}
	expect(t, vm, heap.Null.Value(), "1")
}

func TestExceptions(t *testing.T) {
	const divide = "a: iconst_1, iconst_0, idiv, ireturn, b: pop, iconst_2, ireturn, c: pop, iconst_3, ireturn"
	for _, tt := range []struct{ rule, code, want string }{
		{"an index is checked", "iconst_1, anewarray Box, iconst_1, aaload, pop, iconst_0, ireturn", "ArrayIndexOutOfBoundsException"},
		{"so is a length", "iconst_m1, anewarray Box, arraylength, ireturn", "NegativeArraySizeException"},
		{"and what is stored", "iconst_1, anewarray Crate, iconst_0, aload_0, aastore, iconst_0, ireturn", "ArrayStoreException"},
		{"and a cast", "aload_0, checkcast Crate, pop, iconst_0, ireturn", "ClassCastException"},
		{"a cast of null resolves nothing", "aconst_null, checkcast Missing, pop, iconst_0, ireturn", "0"},
		{"only an owner leaves a monitor", "aload_0, monitorexit, iconst_0, ireturn", "IllegalMonitorStateException"},
		{"a stack has an end", "aload_0, invokestatic Main main (LBox;)I, ireturn", "StackOverflowError"},
		{"a native method needs a body", "invokestatic Bad unbound ()I, ireturn", "UnsatisfiedLinkError"},
		{"the first handler that fits is taken", divide + ", catch a b b java/lang/RuntimeException, catch a b c java/lang/ArithmeticException", "2"},
		{"one of another class is not", divide + ", catch a b b java/lang/Error, catch a b c", "3"},
		{"nor one of other instructions", divide + ", catch b c c", "ArithmeticException"},
		{"a caller's handler is", "a: invokestatic Bad fail ()I, ireturn, b: pop, iconst_2, ireturn, catch a b b", "2"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			vm := program(t, tt.code, "class Bad | static native unbound ()I | static fail ()I")
			expect(t, vm, instance(t, vm, "Box"), tt.want)
		})
	}
}

func TestAnExceptionLeavesMonitorsAndRecordsItsFrames(t *testing.T) {
	vm := program(t, "invokestatic Bad locked ()I, ireturn", "class Bad | static native fail ()I | static synchronized locked ()I = invokestatic Bad fail ()I, ireturn")
	lock := vm.Class("Bad").Mirror
	vm.Natives["fail"] = func(*java.Env, java.Args) (heap.Value, error) {
		if !vm.HoldsLock(lock) {
			t.Error("a static method has not locked its class")
		}
		return heap.Void, throw.New(throw.StackOverflowError, "")
	}
	_, err := vm.Main(heap.Null.Value())
	var frames []string
	for trace := object.AsThrown(err).Backtrace(); len(frames) < trace.Len(); {
		frames = append(frames, trace.Frame(len(frames)).Method.Name)
	}
	if !slices.Equal(frames, []string{"fail", "locked", "main"}) || vm.HoldsLock(lock) {
		t.Errorf("the frames are %v; still locked: %v", frames, vm.HoldsLock(lock))
	}
}

func TestFramesAreRoots(t *testing.T) {
	// The loop allocates several times the heap, while one Box is in a local and one on the operand stack.
	vm := program(t, "new Box, dup, invokespecial Box <init> ()V, dup, iconst_2, putfield Box n I, astore_0"+
		", new Box, dup, invokespecial Box <init> ()V, dup, iconst_3, putfield Box n I, iconst_1, iconst_5, iconst_4, imul, ishl, istore_1"+
		", loop: new Box, invokespecial Box <init> ()V, iload_1, iconst_1, isub, dup, istore_1, ifne loop"+
		", getfield Box n I, aload_0, getfield Box n I, imul, ireturn")
	expect(t, vm, heap.Null.Value(), "6")
}
