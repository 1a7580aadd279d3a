package build

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/assume"
	"gojava/internal/jit/ssa"
)

// A fieldOf is a field of an object that the unit has made.
type fieldOf struct {
	object *ssa.Value
	field  *class.Field
}

// A store is the latest assignment to such a field. Knowing it lets a call on what a lambda has captured,
// or on what an iterator wraps, be inlined.
type store struct {
	value *ssa.Value
	block *ssa.Block
	in    *activation
}

// field builds a resolved access to a field, or the call of a getter that has become one.
func (b *builder) field() {
	op, resolution := b.in.Op, b.Code.Method.Version.Resolved(b.info().Index)
	f := resolution.Field
	if f == nil {
		f = b.getterField(resolution)
	}
	var object *ssa.Value
	switch {
	case f == nil:
		b.deoptimize(frame.Unresolved)
		return
	case op.IsStatic():
		assume.Loaded(b.assume, f.Class)
		object = b.f.MirrorOf(f.Class)
	default:
		object = b.nonNull(b.get(b.in.B))
	}
	if op.Stores() {
		b.storeField(object, f, b.get(b.in.A), f.Flags.Has(classfile.Volatile))
	} else {
		b.result(b.loadField(object, f, f.Flags.Has(classfile.Volatile)))
	}
}

// getterField looks in the class that the call names, or for invokespecial in the caller's, which has all that it can select.
func (b *builder) getterField(r *class.Resolution) *class.Field {
	if b.info().Op == ir.InvokeSpecial {
		return b.Code.Method.Class.FieldAt(heap.Offset(b.in.X))
	}
	return r.Method.Class.FieldAt(heap.Offset(b.in.X))
}

func (b *builder) loadField(object *ssa.Value, f *class.Field, ordered bool) *ssa.Value {
	t, base := ssa.TypeOf(f.Kind), object.Base()
	if k, ok := b.constantField(base, f); ok {
		v := b.constant(t, k.Value)
		v.Facts.Stable = v.Facts.Stable || k.Stable && t == ssa.Ref
		return v
	}
	if base.Op == ssa.Box && f.Class == base.Class {
		return base.Args[0]
	}
	stored, isStored := b.stores[fieldOf{base, f}]
	if isStored && assume.IsImmutable(f) && stored.in.returned && dominates(stored.block, b.block) {
		return stored.value
	}
	v := b.emit(ssa.LoadField, t, object)
	// The collector clears a referent, so a loop that waits for that must read it each time.
	v.Field, v.Kind, v.Ordered = f, f.Kind, ordered || f.Name == "referent" && f.Class.Name == "java/lang/ref/Reference"
	if stored, isStored = b.stores[fieldOf{b.likelyValue(base).Base(), f}]; isStored && t == ssa.Ref {
		b.likely[v] = b.likelyValue(stored.value)
	}
	return v
}

func (b *builder) likelyValue(v *ssa.Value) *ssa.Value {
	if likely := b.likely[v.Base()]; likely != nil {
		return likely
	}
	return v
}

func (b *builder) constantField(object *ssa.Value, f *class.Field) (assume.Constant, bool) {
	switch {
	case f.IsStatic():
		return assume.StaticValue(b.assume, f)
	case !object.IsConst() || !f.Class.IsInstance(object.Object()): // A path that is never taken may have any object.
		return assume.Constant{}, false
	}
	return assume.FieldValue(b.assume, object.Object(), f)
}

func (b *builder) storeField(object *ssa.Value, f *class.Field, value *ssa.Value, ordered bool) {
	b.checkpoint(value)
	value = b.asStored(value, f.Kind)
	v := b.emit(ssa.StoreField, ssa.Void, object, value)
	v.Field, v.Kind, v.Ordered = f, f.Kind, ordered
	if base := b.likelyValue(object).Base(); base.Op == ssa.New && (base == object.Base() || !assume.IsImmutable(f)) {
		b.stores[fieldOf{base, f}] = store{value, b.block, b.activation}
	}
}

// asStored returns what a load will give after a value has been stored, so that the one can stand for the other.
func (b *builder) asStored(value *ssa.Value, kind classfile.Kind) *ssa.Value {
	if value.Type == ssa.Int && kind != classfile.Int {
		return b.narrow(value, kind)
	}
	return value
}

func (b *builder) array() {
	array := b.nonNull(b.get(b.in.B))
	length := b.emit(ssa.Length, ssa.Int, array)
	if b.in.Op == ir.Length {
		b.result(length)
		return
	}
	index := b.inBounds(b.emit(ssa.Add, ssa.Int, b.get(b.in.C), b.f.Int(b.in.X)), length)
	kind := b.elementKind()
	if !b.in.Op.Stores() {
		b.result(b.loadElement(array, index, kind))
		return
	}
	value := b.get(b.in.A)
	switch kind {
	case classfile.Reference:
		b.checkpoint(value)
		array = b.checkStore(array, value)
	case classfile.Byte:
		value = b.byteOrBoolean(array, value)
	}
	b.emit(ssa.StoreElement, ssa.Void, array, index, b.asStored(value, kind)).Kind = kind
}

func (b *builder) elementKind() classfile.Kind {
	if op := b.in.Op; op == ir.LoadB || op == ir.StoreB {
		return classfile.Byte
	}
	return b.info().Kind
}

func (b *builder) loadElement(array, index *ssa.Value, kind classfile.Kind) *ssa.Value {
	if base := array.Base(); kind == classfile.Reference && base.Facts.Stable && base.IsConst() && index.Base().IsConst() &&
		base.Facts.Class.IsArray() && !base.Facts.Class.Component.IsPrimitive() {
		if element, ok := assume.ElementValue(b.assume, b.Classes.Heap, base.Object(), int32(index.Base().Aux)); ok {
			return b.f.Object(element)
		}
	}
	v := b.emit(ssa.LoadElement, ssa.TypeOf(kind), array, index)
	v.Kind = kind
	if c := array.Facts.Class; kind == classfile.Reference && c != nil && c.IsArray() && !c.Component.IsPrimitive() {
		v.Facts = ssa.InstanceOf(c.Component)
	}
	return v
}

// byteOrBoolean returns what bastore stores, as the one instruction serves both sorts of array (JVMS §6.5).
func (b *builder) byteOrBoolean(array, value *ssa.Value) *ssa.Value {
	if low, high := ssa.Range(value); low >= 0 && high <= 1 {
		return value
	}
	isBoolean := b.classTest(ssa.IsExact, array, b.Classes.Known.Booleans, 0)
	if !isBoolean.IsConst() && !b.hasTrapped(frame.UnexpectedValue) {
		b.guard(isBoolean, false, frame.UnexpectedValue)
		return value
	}
	return b.emit(ssa.Select, ssa.Int, isBoolean, b.narrow(value, classfile.Boolean), value)
}

// checkStore builds the type test of aastore, and returns the array.
func (b *builder) checkStore(array, value *ssa.Value) *ssa.Value {
	if fits := b.emit(ssa.CanStore, ssa.Int, array, value); fits.Is(1) {
		return array
	}
	b.countType(array)
	if only := b.onlyClass(); only != nil && !array.Facts.Exact {
		array = b.exactly(array, only)
	}
	b.guard(b.emit(ssa.CanStore, ssa.Int, array, value), true, frame.NoTrap)
	return array
}

func (b *builder) allocate() {
	c := b.Classes.ClassByID(heap.ShapeID(b.in.X))
	if b.in.Op == ir.Alloc {
		b.result(b.newObject(ssa.New, c))
	} else {
		b.result(b.newObject(ssa.NewArray, c, b.length(b.get(b.in.B))))
	}
}

// length guards the length of a new array.
func (b *builder) length(n *ssa.Value) *ssa.Value {
	b.guard(b.emit(ssa.Lt, ssa.Int, n, b.f.Int(0)), false, frame.NoTrap)
	return n
}

func (b *builder) newObject(op ssa.Op, c *class.Class, args ...*ssa.Value) *ssa.Value {
	assume.Loaded(b.assume, c)
	v := b.emitAtState(op, ssa.Ref, args...)
	v.Class, v.Facts = c, ssa.Exactly(c)
	b.allocates = true
	return v
}

func (b *builder) allocateArrays() {
	switch r := b.Code.Method.Version.Resolved(b.info().Index); {
	case r == nil || r.Err != nil || b.in.C > 2:
		b.deoptimize(frame.Unresolved)
	case b.in.C == 1:
		b.result(b.newObject(ssa.NewArray, r.Class, b.length(b.get(b.in.B))))
	default:
		b.result(b.newObject(ssa.NewMultiArray, r.Class, b.length(b.get(b.in.B)), b.length(b.get(b.in.B+1))))
	}
}

func (b *builder) monitor() {
	op := ssa.Lock
	if b.in.Op == ir.MonitorExit {
		op = ssa.Unlock
	}
	b.emitAtState(op, ssa.Void, b.nonNull(b.get(b.in.B)))
}
