package escape

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jit/ssa"
)

// compare returns the condition that two references are the same, of which at least one is virtual. A virtual
// object is none but itself. But a box of a small value is the library's, and HashMap compares each key so.
func (a *analysis) compare(b *block, x, y *ssa.Value) *ssa.Value {
	isUnique := func(v *ssa.Value) bool { return v.Is(0) || a.isObject(v) && v.Op != ssa.Box }
	if !a.isObject(x) {
		x, y = y, x
	}
	if x == y || isUnique(x) || isUnique(y) || y.Facts.Exact && y.Facts.Class != x.Class {
		return a.f.Bool(x == y)
	}
	emit := func(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
		v := a.f.NewValue(op, t, args...)
		b.steps = append(b.steps, step{v, b.world})
		return v
	}
	value, cache := b.world.find(x).values[0], a.f.Const(ssa.Ref, x.Aux)
	t, length := value.Type, cache.Args[0]
	index := emit(ssa.Add, t, value, a.f.Const(t, -class.LowestCachedBox))
	isCached := emit(ssa.Below, ssa.Int, index, a.f.Const(t, length.Aux))
	var isSame *ssa.Value
	if a.isObject(y) {
		isSame = emit(ssa.Eq, ssa.Int, value, b.world.find(y).values[0])
	} else {
		if t == ssa.Long {
			index = emit(ssa.Convert, ssa.Int, index)
		}
		index = emit(ssa.And, ssa.Int, index, emit(ssa.Neg, ssa.Int, isCached)) // So the load is safe wherever it moves.
		cached := emit(ssa.LoadElement, ssa.Ref, cache, index)
		cached.Kind = classfile.Reference
		isSame = emit(ssa.Eq, ssa.Int, cached, y)
	}
	return emit(ssa.Eq, ssa.Int, emit(ssa.And, ssa.Int, isCached, isSame), a.f.Int(1))
}
