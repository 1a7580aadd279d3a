package interp

import (
	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/loader"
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
		return ir.Insn{Op: ir.Intrinsic, Aux: uint8(ir.Nothing)}, true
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

func libraryIntrinsic(m *loader.Method) (ir.Shortcut, bool) {
	switch m.Class.Name {
	case "java/lang/Object":
		return ir.GetClass, m.Name == "getClass"
	case "java/lang/Thread":
		return ir.CurrentThread, m.Name == "currentThread"
	case "java/lang/Float":
		return ir.SameBits, m.Name == "floatToRawIntBits" || m.Name == "intBitsToFloat"
	case "java/lang/Double":
		return ir.SameBits, m.Name == "doubleToRawLongBits" || m.Name == "longBitsToDouble"
	case "java/lang/Math", "java/lang/StrictMath":
		switch m.Name + m.Descriptor {
		case "sqrt(D)D":
			return ir.SquareRoot, true
		case "min(II)I":
			return ir.MinInt, true
		case "max(II)I":
			return ir.MaxInt, true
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

func unsafeIntrinsic(m *loader.Method) (ir.Shortcut, bool) {
	const location = "(Ljava/lang/Object;J"
	if racing {
		return 0, false
	}
	if m.Name == "loadFence" || m.Name == "storeFence" || m.Name == "storeStoreFence" {
		if !weaklyOrdered {
			return ir.Nothing, true
		}
		return ir.Fence, true
	}
	if len(m.Descriptor) < len(location) || m.Descriptor[:len(location)] != location {
		return ir.Fence, m.Name == "fullFence"
	}
	switch m.Name {
	case "getInt", "getObject", "getReference":
		return ir.Get32, true
	case "getLong":
		return ir.Get64, true
	case "getIntVolatile", "getIntAcquire", "getObjectVolatile", "getObjectAcquire", "getReferenceVolatile", "getReferenceAcquire":
		return ir.GetVolatile32, true
	case "getLongVolatile", "getLongAcquire":
		return ir.GetVolatile64, true
	case "putInt":
		return ir.Put32, true
	case "putLong":
		return ir.Put64, true
	case "putObject", "putReference":
		return ir.PutReference, true
	case "putOrderedObject", "putObjectRelease", "putReferenceRelease":
		if !weaklyOrdered {
			return ir.PutReference, true
		}
		return ir.PutVolatileRef, true
	case "putObjectVolatile", "putReferenceVolatile":
		return ir.PutVolatileRef, true
	case "getAndAddInt":
		return ir.Add32, true
	case "getAndAddLong":
		return ir.Add64, true
	case "compareAndSwapInt", "compareAndSetInt", "weakCompareAndSetInt":
		return ir.Swap32, true
	case "compareAndSwapLong", "compareAndSetLong", "weakCompareAndSetLong":
		return ir.Swap64, true
	case "compareAndSwapObject", "compareAndSetObject", "compareAndSetReference", "weakCompareAndSetReference":
		return ir.SwapRef, true
	}
	return 0, false
}
