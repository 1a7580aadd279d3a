package interp

import (
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/java"
	"gojava/internal/loader"
)

// shortcut returns an instruction that does all that a direct call of some code would.
// No such method can be seen on a stack, so leaving out its frame changes no trace.
func (t *Thread) shortcut(code *loader.Code) (ir.Insn, bool) {
	m := code.Method
	if m.Class.Loader.IsBoot() && (m.IsNative() || !t.Machine.Patched) {
		if id, ok := libraryIntrinsic(m); ok {
			known := &t.Classes.Known
			return ir.Insn{Op: ir.Intrinsic, Aux: uint8(id), X: int32(known.StringValue), Y: int32(known.StringCoder)}, true
		}
		if body := t.Machine.Binder.Intrinsic(m); body != nil {
			in := pointingTo(ir.Intrinsic, body)
			in.Aux = uint8(ir.InGo)
			return in, true
		}
	}
	if m.IsStatic() {
		return ir.Insn{}, false
	}
	if m.Class == t.Classes.Known.Object && m.Name == classfile.InstanceInit && code.Info[1].Op == ir.ReturnVoid { // After its hook.
		return ir.Insn{Op: ir.Intrinsic, Aux: uint8(ir.ObjectInit)}, true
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

// runIntrinsic offers the call at pc to the Go function that it was rewritten to, if any, and
// reports whether that took it.
func (t *Thread) runIntrinsic() bool {
	in := t.pc.Snapshot()
	if in.Op != ir.Intrinsic || ir.Shortcut(in.Aux) != ir.InGo {
		return false
	}
	result, done := t.offer(&in, t.fp.window(in.B, int(in.C)))
	if done {
		*t.fp.at(in.A), t.pc = result, next(t.pc)
	}
	return done
}

func (t *Thread) offer(in *ir.Insn, arguments []heap.Value) (result heap.Value, done bool) {
	return (*(*java.Intrinsic)(pointer(in)))(&t.Env, arguments)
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
		return mathIntrinsic(m)
	case "java/lang/Integer":
		return zerosIntrinsic(m, ir.LeadingZeros32, ir.TrailingZeros32)
	case "java/lang/Long":
		return zerosIntrinsic(m, ir.LeadingZeros64, ir.TrailingZeros64)
	case "java/lang/String":
		if m.Name == "length" {
			return ir.StringLength, true
		}
		return ir.CharAt, m.Name == "charAt"
	case "jdk/internal/misc/Unsafe":
		return unsafeIntrinsic(m)
	case "sun/misc/Unsafe": // From JDK 9 it only passes calls on, and may warn.
		if m.Class.Loader.Loaded("jdk/internal/misc/Unsafe") == nil {
			return unsafeIntrinsic(m)
		}
	}
	return 0, false
}

func mathIntrinsic(m *loader.Method) (ir.Shortcut, bool) {
	switch m.Name + m.Descriptor {
	case "sqrt(D)D":
		return ir.SquareRoot, true
	case "min(II)I":
		return ir.MinInt, true
	case "max(II)I":
		return ir.MaxInt, true
	case "min(JJ)J":
		return ir.MinLong, true
	case "max(JJ)J":
		return ir.MaxLong, true
	case "abs(I)I":
		return ir.AbsInt, true
	case "abs(D)D":
		return ir.AbsDouble, true
	}
	return 0, false
}

func zerosIntrinsic(m *loader.Method, leading, trailing ir.Shortcut) (ir.Shortcut, bool) {
	if m.Name == "numberOfLeadingZeros" {
		return leading, true
	}
	return trailing, m.Name == "numberOfTrailingZeros"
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
