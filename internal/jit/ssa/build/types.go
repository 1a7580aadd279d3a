package build

import (
	"cmp"
	"slices"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/assume"
	"gojava/internal/jit/ssa"
)

// A share is a class that an instruction has met, and how often among all objects.
type share struct {
	class    *class.Class
	fraction float64
}

// shares returns the current instruction's classes, the commonest first, and whether it has met no others.
func (b *builder) shares() (shares []share, complete bool) {
	counted := b.graph.profile.Types(b.index)
	if counted == nil || b.Quick {
		return nil, false
	}
	types := *counted
	total := float64(types.Others)
	complete = types.Others == 0
	for _, row := range types.Rows {
		total += float64(row.Count)
		if row.Class == 0 {
			continue
		}
		if c := b.Classes.ClassByID(heap.ShapeID(row.Class)); c != nil && c.IsDefined() {
			shares = append(shares, share{c, float64(row.Count)})
		}
	}
	if total < matureCount {
		return nil, false
	}
	for i := range shares {
		shares[i].fraction /= total
	}
	slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.fraction, a.fraction) })
	return shares, complete
}

// onlyClass returns the one class that the current instruction has met, unless it is no longer worth a guess.
func (b *builder) onlyClass() *class.Class {
	if shares, complete := b.shares(); complete && len(shares) == 1 && !b.hasTrapped(frame.UnexpectedReceiver) {
		return shares[0].class
	}
	return nil
}

// commonest returns the classes that are worth telling by their IDs in a type test.
func (b *builder) commonest() *[3]*class.Class {
	var met [3]*class.Class
	shares, _ := b.shares()
	for i, s := range shares[:min(len(shares), len(met))] {
		if s.fraction >= leastShare {
			assume.Loaded(b.assume, s.class)
			met[i] = s.class
		}
	}
	return &met
}

// guessClass guards what the profile says of the object that a type test is given, and returns the object.
func (b *builder) guessClass(object *ssa.Value, target *class.Class) *ssa.Value {
	shares, _ := b.shares()
	if len(shares) == 0 {
		return object
	}
	if b.graph.profile.Types(b.index).Nulls == 0 && !b.hasTrapped(frame.UnexpectedNull) && !object.Base().Is(0) {
		object = b.present(object, frame.UnexpectedNull)
	}
	only := b.onlyClass()
	if likely := b.likelyValue(object).Facts; likely.Exact && likely.Class != only {
		return object
	}
	if only != nil && object.Facts.NonNull && !ssa.IsLeaf(target) && (object.Facts.Class == nil || only.IsSubtypeOf(object.Facts.Class)) {
		object = b.exactly(object, only)
	}
	return object
}

// typeTest builds checkcast and instanceof.
func (b *builder) typeTest(target *class.Class) {
	object, ifNull := b.get(b.in.B), int64(0)
	if b.in.Op == ir.Cast {
		ifNull = 1
	}
	test := b.classTest(ssa.IsInstance, object, target, ifNull)
	if !test.IsConst() && !object.Facts.Exact {
		b.countType(object)
		object = b.guessClass(object, target)
		test = b.classTest(ssa.IsInstance, object, target, ifNull)
	}
	if test.Op == ssa.IsInstance && test.Met == nil {
		test.Met = b.commonest()
	}
	if b.in.Op == ir.Cast {
		b.checked(object, test, true, ssa.InstanceOf(target), frame.NoTrap)
	} else {
		b.result(test)
	}
}
