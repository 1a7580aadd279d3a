package ssa

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/frame"
)

// Lowered is what [Func.Lower] decides for a value, on any processor.
type Lowered struct {
	// Test is the op of the condition that a Guard, an If or a Select has taken in. The arguments of that
	// come first in the value's, and it has its Class and Aux.
	Test Op
	// InArray says that the Test is Below, and that its second argument is the array whose length is meant.
	InArray bool
	// ChecksNull says that the instruction's access to an object stands for a guard: it faults if that is null, and
	// is then deoptimised at its State.
	ChecksNull bool
	// NoBarrier marks the store of a reference that cannot make an old object refer to a young one.
	NoBarrier bool

	// A processor may set these for itself.
	Masked   bool // The Test is Eq, of the bits that the two arguments have in common, and zero.
	Unsigned bool // The load of a byte gives 0 to 255.
}

// Lower makes the values what a processor has instructions for, after which no pass may move them. Pis go,
// and each condition becomes part of what tests it. Dead code must be removed before and after [Func.FinishLowering].
func (f *Func) Lower() {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == Guard || v.Op == If || v.Op == Select {
				f.takeCondition(v)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			switch v.Op {
			case Pi:
				v.ReplaceWith(v.Args[0])
			case LoopEntry:
				v.Remove()
			}
		}
	}
	f.Resolve()
}

func (f *Func) takeCondition(v *Value) {
	test, rest := v.Args[0], v.Args[1:]
	if test.IsConst() {
		test = f.NewValue(Eq, Int, test, f.Int(1))
	}
	v.Test, v.Class, v.Aux, v.Met = test.Op, test.Class, test.Aux, test.Met
	args := slices.Concat(test.Args, rest)
	if test.Op == Below && args[1].Base().Op == Length {
		v.InArray, args[1] = true, args[1].Base().Args[0]
	}
	if test.Op == IsInstance && args[0].Facts.NonNull {
		v.Aux = NeverNull
	}
	v.Become(v.Op, args...)
}

// NeverNull is the Aux of a lowered test of IsInstance whose object is not null.
const NeverNull = -1

// FinishLowering drops the null checks and the barriers that other instructions make needless.
func (f *Func) FinishLowering() {
	fresh := make([]*Value, len(f.Blocks)) // The object allocated since the last safepoint, at the end of each block.
	for _, b := range f.Blocks {
		var object *Value
		if len(b.Preds) == 1 {
			object = fresh[b.Preds[0].Index]
		}
		for i, v := range b.Values {
			switch {
			case v.Op == New, v.Op == NewArray:
				object = v
			case v.Op.IsSafepoint():
				object = nil
			case v.Op == StoreField, v.Op == StoreElement:
				v.NoBarrier = v.Kind != classfile.Reference || v.Args[0] == object || v.Args[len(v.Args)-1].Is(0)
			case v.Op == Guard:
				mergeNullCheck(v, b.Values[i+1:])
			}
		}
		fresh[b.Index] = object
	}
	f.Resolve()
}

// nullPage is how much of the heap's start is sure to fault.
const nullPage = 4096

// mergeNullCheck lets the next access to an object stand for the guard against its being null. That is
// slow when it fails, so it is only for a null that would throw.
func mergeNullCheck(guard *Value, rest []*Value) {
	if guard.Test != Eq || !guard.Negated || guard.Reason != frame.NoTrap || guard.Args[0].Type != Ref || !guard.Args[1].Is(0) {
		return
	}
	object := guard.Args[0]
	for _, v := range rest {
		if accessed(v) == object && !object.IsConst() && (v.State == nil || v.State == guard.State) {
			v.ChecksNull, v.State = true, guard.State
			guard.Remove()
			return
		}
		if v.Op < Add || v.Op > ThreeWay {
			return
		}
	}
}

// accessed returns the object that a lowered instruction touches before it does anything else, or nil.
func accessed(v *Value) *Value {
	switch {
	case v.Op == Length, v.Op == Mirror, v.Op == Dispatch, v.Op == Guard && v.Test == IsExact:
		return v.Args[0]
	case (v.Op == LoadField || v.Op == StoreField) && v.Field.Offset < nullPage:
		return v.Args[0]
	case v.Op == Guard && v.InArray:
		return v.Args[1]
	}
	return nil
}

// SplitCriticalEdges gives a block of its own to each edge from a branch to a merge, for the moves that it may need.
func (f *Func) SplitCriticalEdges() {
	n := len(f.Blocks)
	for _, b := range f.Blocks[:n] {
		for _, s := range b.Succs {
			if b.Terminator().Op != Jump && len(s.Preds) > 1 {
				f.SplitEdge(b, s)
			}
		}
	}
	if len(f.Blocks) > n {
		f.Analyze()
	}
}

// Renumber gives the instructions the lowest IDs, in order, and the constants the next.
func (f *Func) Renumber() {
	f.values = 0
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			v.ID = f.values
			f.values++
		}
	}
	for _, v := range f.constants {
		v.ID = f.values
		f.values++
	}
}
