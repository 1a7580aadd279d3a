package build

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/intrinsic"
	"gojava/internal/jit/assume"
	"gojava/internal/jit/ssa"
)

// callReplaced builds a call that the interpreter has replaced.
func (b *builder) callReplaced(args []*ssa.Value) {
	m := b.Code.Method.Version.ResolvedMethod(b.info().Index).Current()
	if !m.IsStatic() {
		args[0] = b.nonNull(args[0])
	}
	switch id := intrinsic.ID(b.in.Aux); {
	case id == intrinsic.Nothing && b.Intrinsics.Lookup(m) == nil:
		b.returnWith(nil)
	case id == intrinsic.ObjectInit && !b.hasTrapped(frame.UnexpectedValue):
		b.guard(b.emit(ssa.IsFinalizable, ssa.Int, args[0]), false, frame.UnexpectedValue)
		b.returnWith(nil)
	case m.Translated.Load() == nil:
		b.deoptimize(frame.Unresolved)
	default:
		b.callDirect(m.Translated.Load(), args)
	}
}

// arithmeticOf has the ops that are all of an intrinsic.
var arithmeticOf = map[intrinsic.ID]ssa.Op{
	intrinsic.SameBits: ssa.Bitcast, intrinsic.GetClass: ssa.Mirror, intrinsic.SquareRoot: ssa.Sqrt,
	intrinsic.MinInt: ssa.Min, intrinsic.MinLong: ssa.Min, intrinsic.MaxInt: ssa.Max, intrinsic.MaxLong: ssa.Max,
	intrinsic.AbsInt: ssa.Abs, intrinsic.AbsLong: ssa.Abs, intrinsic.AbsDouble: ssa.Abs,
	intrinsic.LeadingZeros32: ssa.LeadingZeros, intrinsic.LeadingZeros64: ssa.LeadingZeros,
	intrinsic.TrailingZeros32: ssa.TrailingZeros, intrinsic.TrailingZeros64: ssa.TrailingZeros,
	intrinsic.BitCount: ssa.BitCount, intrinsic.ReverseBytes: ssa.ReverseBytes, intrinsic.RotateLeft: ssa.RotateLeft,
	intrinsic.MultiplyHigh: ssa.MulHigh, intrinsic.Floor: ssa.Floor, intrinsic.Ceil: ssa.Ceil, intrinsic.Rint: ssa.Rint,
}

// expand builds the call of a replaced method as instructions, and reports whether it could.
func (b *builder) expand(m *class.Method, args []*ssa.Value) bool {
	row := b.Intrinsics.Lookup(m)
	if row == nil {
		return !b.Code.IsDebuggable() && b.box(m, args) // A debugger may want to stop in the constructor.
	}
	var result *ssa.Value
	switch op := arithmeticOf[row.ID]; {
	case row.Access != intrinsic.Access{}:
		result = b.unsafeAccess(row, args[1:])
	case op != ssa.Invalid && b.Supports(op):
		result = b.emit(op, ssa.TypeOf(classfile.KindOf(classfile.ReturnType(m.Descriptor))), args...)
		if result.Op == ssa.Mirror {
			result.Facts = ssa.Exactly(b.Classes.Known.Class)
		}
	case row.ID == intrinsic.Nothing:
		b.emit(ssa.Fence, ssa.Void)
	case row.ID == intrinsic.Fence:
		b.emit(ssa.Fence, ssa.Void).Aux = 1
	case row.ID == intrinsic.GetChar, row.ID == intrinsic.PutChar:
		result = b.accessChar(args...)
	case row.ID == intrinsic.StringLength, row.ID == intrinsic.CharAt:
		b.readString(args)
		return true
	default:
		if result = b.expandQuery(row.ID, args); result == nil {
			return false
		}
	}
	b.returnWith(result)
	return true
}

// expandQuery returns the result of a method that changes no object, or nil.
func (b *builder) expandQuery(id intrinsic.ID, args []*ssa.Value) *ssa.Value {
	switch id {
	case intrinsic.RotateRight:
		return b.emit(ssa.RotateLeft, args[0].Type, args[0], b.emit(ssa.Neg, ssa.Int, args[1]))
	case intrinsic.CurrentThread:
		thread := b.emit(ssa.CurrentThread, ssa.Ref)
		thread.Facts.NonNull = true
		return thread
	case intrinsic.IsCompileConstant:
		return b.f.Bool(args[0].Base().IsConst())
	case intrinsic.CallerClass:
		return b.callerClass(args)
	case intrinsic.IsInstance, intrinsic.IsAssignableFrom, intrinsic.IsArray, intrinsic.IsPrimitive, intrinsic.IsInterface,
		intrinsic.ComponentType, intrinsic.Modifiers, intrinsic.NewArray, intrinsic.NewInstance:
		if id == intrinsic.NewInstance {
			args = args[1:] // Unsafe.
		}
		if c := mirrored(args[0]); c != nil {
			return b.askClass(id, c, args)
		}
	}
	return nil
}

// mirrored returns the class that a value is the constant mirror of, or nil.
func mirrored(v *ssa.Value) *class.Class {
	if v = v.Base(); v.IsConst() {
		return v.Class
	}
	return nil
}

func (b *builder) askClass(id intrinsic.ID, c *class.Class, args []*ssa.Value) *ssa.Value {
	switch id {
	case intrinsic.IsArray:
		return b.f.Bool(c.IsArray())
	case intrinsic.IsPrimitive:
		return b.f.Bool(c.IsPrimitive())
	case intrinsic.IsInterface:
		return b.f.Bool(c.IsInterface())
	case intrinsic.Modifiers:
		return b.f.Int(int32(c.Modifiers()))
	case intrinsic.ComponentType:
		if !c.IsArray() {
			return b.f.Null()
		}
		return b.f.MirrorOf(c.Component)
	case intrinsic.NewArray:
		if array := c.Array.Load(); array != nil {
			return b.newObject(ssa.NewArray, array, b.length(args[1]))
		}
		return nil
	case intrinsic.NewInstance:
		if !c.IsInitialized() || c.Flags.Has(classfile.Abstract|classfile.Interface) || c.Finalizable || c == b.Classes.Known.Class {
			return nil
		}
		return b.newObject(ssa.New, c)
	case intrinsic.IsInstance:
		if c.IsPrimitive() {
			return b.f.Bool(false)
		}
		return b.classTest(ssa.IsInstance, args[1], c, 0)
	}
	if other := mirrored(args[1]); other != nil {
		return b.f.Bool(other.IsSubtypeOf(c))
	}
	return nil
}

// callerClass builds Reflection.getCallerClass, if the caller's frame is among the scopes.
func (b *builder) callerClass(args []*ssa.Value) *ssa.Value {
	for s := b.Caller; s != nil && len(args) == 0 && b.Code.Method.IsCallerSensitive(); s = s.Caller {
		if m := s.Code.Method; !m.IsReflective() {
			return b.f.MirrorOf(m.Class)
		}
	}
	return nil
}

// readString builds String.length or charAt.
func (b *builder) readString(args []*ssa.Value) {
	known := &b.Classes.Known
	text := args[0]
	value := b.nonNull(b.loadField(text, known.String.FieldAt(known.StringValue), false))
	length := b.emit(ssa.Length, ssa.Int, value)
	charAt := func(length *ssa.Value, kind classfile.Kind) *ssa.Value {
		return b.loadElement(value, b.inBounds(args[1], length), kind)
	}
	if known.StringCoder == 0 {
		if len(args) > 1 {
			length = charAt(length, classfile.Char)
		}
		b.returnWith(length)
		return
	}
	coder := b.loadField(text, known.String.FieldAt(known.StringCoder), false)
	if len(args) == 1 {
		b.returnWith(b.emit(ssa.Shr, ssa.Int, length, coder))
		return
	}
	isLatin1 := b.emit(ssa.Eq, ssa.Int, coder, b.f.Int(0))
	if !b.hasTrapped(frame.UnexpectedValue) {
		b.guard(isLatin1, true, frame.UnexpectedValue)
		isLatin1 = b.f.Bool(true)
	}
	b.split(isLatin1, 0.8, func(holds bool) {
		if holds {
			b.returnWith(b.emit(ssa.And, ssa.Int, charAt(length, classfile.Byte), b.f.Int(0xFF)))
			return
		}
		b.returnWith(b.accessChar(value, b.inBounds(args[1], b.emit(ssa.Shr, ssa.Int, length, b.f.Int(1)))))
	})
}

// accessChar reads the char at an index of a byte[], or writes it if there is a third argument. The library has checked the index.
// An element of another kind would not be known to depend on stores to the array.
func (b *builder) accessChar(args ...*ssa.Value) *ssa.Value {
	array := b.nonNull(args[0])
	index := b.emit(ssa.Shl, ssa.Long, b.emit(ssa.Convert, ssa.Long, args[1]), b.f.Int(1))
	offset := b.emit(ssa.Add, ssa.Long, index, b.f.Const(ssa.Long, heap.ElementsOffset))
	if len(args) > 2 {
		b.emit(ssa.RawStore, ssa.Void, b.learnFromHierarchy(array, ssa.Exactly(b.Classes.Known.Bytes)), offset, args[2]).Kind = classfile.Char
		return nil
	}
	char := b.emit(ssa.RawLoad, ssa.Int, array, offset)
	char.Kind = classfile.Char
	return char
}

// box builds Integer.valueOf or Long.valueOf as one instruction, which escape analysis can remove.
func (b *builder) box(m *class.Method, args []*ssa.Value) bool {
	if m.Name != "valueOf" || len(args) != 1 || !args[0].Type.IsInteger() || !b.Intrinsics.IsPristine(m) || !b.MayInline(m) {
		return false
	}
	cache := b.Classes.BoxCache(m.Class)
	if cache == heap.Null || ssa.TypeOf(m.Class.Unwrapped()) != args[0].Type {
		return false
	}
	if k := args[0].Base(); k.IsConst() { // It stays a Box for now, so that a phi of it and others can be removed.
		if box := b.Classes.CachedBox(m.Class, k.Aux); box != heap.Null {
			args = []*ssa.Value{k, b.f.Object(box)}
		}
	}
	b.assume.Refers(cache)
	box := b.newObject(ssa.Box, m.Class, args...)
	box.Aux = b.f.Object(cache).Aux // The passes can find its length through that constant.
	b.returnWith(box)
	return true
}

// unsafeAccess returns the result, if there is one.
func (b *builder) unsafeAccess(row *intrinsic.Row, args []*ssa.Value) *ssa.Value {
	a := row.Access
	if a.Absolute {
		args = append([]*ssa.Value{b.f.Null()}, args...)
	}
	if a.Kind == classfile.Reference {
		args[0] = b.nonNull(args[0]) // The barrier is for the heap alone.
	}
	ordered := row.IsOrdered()
	if f := b.fieldAt(args[0], args[1]); f != nil && f.Kind == a.Kind && !assume.IsImmutable(f) && !ordered {
		switch a.Op {
		case intrinsic.Get:
			return b.loadField(args[0], f, false)
		case intrinsic.Put:
			b.storeField(args[0], f, args[2], false)
			return nil
		}
	}
	op, t := ssa.RawStore, ssa.Void
	switch a.Op {
	case intrinsic.Get:
		op, t = ssa.RawLoad, ssa.TypeOf(a.Kind)
	case intrinsic.GetAndAdd:
		op, t = ssa.RawAdd, ssa.TypeOf(a.Kind)
	case intrinsic.CompareAndSet:
		op, t = ssa.RawSwap, ssa.Int
	}
	b.checkpoint(args...)
	if a.Op == intrinsic.Put && ordered { // It only releases.
		b.emit(ssa.Fence, ssa.Void)
		ordered = false
	}
	v := b.emit(op, t, args...)
	v.Kind, v.Ordered = a.Kind, ordered
	if !args[0].Facts.NonNull {
		v.State = b.state()
	}
	if t == ssa.Void {
		return nil
	}
	return v
}

// fieldAt returns the instance field at an offset, if both the class and the offset are known.
func (b *builder) fieldAt(object, offset *ssa.Value) *class.Field {
	facts, k := object.Facts, offset.Base()
	if !facts.NonNull || facts.Class == nil || !k.IsConst() || k.Aux != int64(heap.Offset(k.Aux)) {
		return nil
	}
	return facts.Class.FieldAt(heap.Offset(k.Aux))
}
