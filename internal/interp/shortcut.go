package interp

import (
	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/loader"
)

// An intrinsic is a method of the library that the loop runs in place of the call. Where it would
// throw, or meets a case that the loop does not cover, the real method is called after all.
type intrinsic uint8

const (
	nothing  intrinsic = iota // An instance method with an empty body.
	sameBits                  // Between float and int, or double and long.
	getClass
	currentThread
	squareRoot
	minInt
	maxInt
	fence

	// Unsafe's accesses to objects.
	get32
	get64
	getVolatile32
	getVolatile64
	put32
	put64
	putRef
	putVolatileRef
	add32
	add64
	swap32 // Compare and swap.
	swap64
	swapRef
)

// shortcut returns an instruction that does all that a direct call of some code would.
// No such method can be seen on a stack, so leaving out its frame changes no trace.
func (t *Thread) shortcut(code *loader.Code) (ir.Insn, bool) {
	m := code.Method
	if m.Class.Loader.IsBoot() {
		if id, ok := libraryIntrinsic(m); ok {
			return ir.Insn{Op: ir.Intrinsic, Aux: uint8(id)}, true
		}
	}
	if m.IsStatic() {
		return ir.Insn{}, false
	}
	if code.Info[0].Op == ir.ReturnVoid {
		return ir.Insn{Op: ir.Intrinsic, Aux: uint8(nothing)}, true
	}
	if field := getterOf(code); field != nil && (!racing || !field.Flags.Has(classfile.Volatile)) {
		return fieldAccess(field, false), true
	}
	return ir.Insn{}, false
}

// getterOf returns the field of its own class that an instance method does nothing but return.
func getterOf(code *loader.Code) *loader.Field {
	in := code.Insns
	if len(in) != 2 || code.Info[0].Op != ir.GetField || code.Info[1].Op != ir.Return || in[0].B != 0 || in[1].B != in[0].A {
		return nil
	}
	c := code.Method.Class
	ref := c.File.Pool.Member(code.Info[0].Index)
	if field := c.DeclaredField(ref.Name, ref.Descriptor); ref.Class == c.File.Name && field != nil && !field.IsStatic() {
		return field
	}
	return nil
}

func libraryIntrinsic(m *loader.Method) (intrinsic, bool) {
	switch m.Class.Name {
	case "java/lang/Object":
		return getClass, m.Name == "getClass"
	case "java/lang/Thread":
		return currentThread, m.Name == "currentThread"
	case "java/lang/Float":
		return sameBits, m.Name == "floatToRawIntBits" || m.Name == "intBitsToFloat"
	case "java/lang/Double":
		return sameBits, m.Name == "doubleToRawLongBits" || m.Name == "longBitsToDouble"
	case "java/lang/Math", "java/lang/StrictMath":
		switch m.Name + m.Descriptor {
		case "sqrt(D)D":
			return squareRoot, true
		case "min(II)I":
			return minInt, true
		case "max(II)I":
			return maxInt, true
		}
	case "jdk/internal/misc/Unsafe":
		return unsafeIntrinsic(m)
	case "sun/misc/Unsafe": // From JDK 9 it only passes calls on, and may warn.
		if m.Class.Loader.Loaded("jdk/internal/misc/Unsafe") == nil {
			return unsafeIntrinsic(m)
		}
	}
	return 0, false
}

func unsafeIntrinsic(m *loader.Method) (intrinsic, bool) {
	const location = "(Ljava/lang/Object;J"
	if racing {
		return 0, false
	}
	if m.Name == "loadFence" || m.Name == "storeFence" || m.Name == "storeStoreFence" {
		if !weaklyOrdered {
			return nothing, true
		}
		return fence, true
	}
	if len(m.Descriptor) < len(location) || m.Descriptor[:len(location)] != location {
		return fence, m.Name == "fullFence"
	}
	switch m.Name {
	case "getInt", "getObject", "getReference":
		return get32, true
	case "getLong":
		return get64, true
	case "getIntVolatile", "getIntAcquire", "getObjectVolatile", "getObjectAcquire", "getReferenceVolatile", "getReferenceAcquire":
		return getVolatile32, true
	case "getLongVolatile", "getLongAcquire":
		return getVolatile64, true
	case "putInt":
		return put32, true
	case "putLong":
		return put64, true
	case "putObject", "putReference":
		return putRef, true
	case "putOrderedObject", "putObjectRelease", "putReferenceRelease":
		if !weaklyOrdered {
			return putRef, true
		}
		return putVolatileRef, true
	case "putObjectVolatile", "putReferenceVolatile":
		return putVolatileRef, true
	case "getAndAddInt":
		return add32, true
	case "getAndAddLong":
		return add64, true
	case "compareAndSwapInt", "compareAndSetInt", "weakCompareAndSetInt":
		return swap32, true
	case "compareAndSwapLong", "compareAndSetLong", "weakCompareAndSetLong":
		return swap64, true
	case "compareAndSwapObject", "compareAndSetObject", "compareAndSetReference", "weakCompareAndSetReference":
		return swapRef, true
	}
	return 0, false
}
