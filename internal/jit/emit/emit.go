// Package emit is the part of emitting optimised code that is the same on every processor: the order and labels
// of blocks, and the frame states of the unit. L is the type of an assembler's labels, whose zero is none.
//
// The register allocator splits edges so that they can have moves, and most get none. Such a block is empty:
// it has no code, and whatever jumps to it goes to its destination instead.
//
//	b1: If -> b2 b3        b1: test
//	b2: Jump -> b4             jump to b4 if true    b2 is empty
//	b3: Add, Jump -> b4    b3: add                   the likelier block would come next
//	b4: Return             b4: return
package emit

import (
	"slices"

	"gojava/internal/ir"
	"gojava/internal/jit/regalloc"
	"gojava/internal/jit/ssa"
)

// A Func is a function whose code is being emitted.
type Func[L ~int32] struct {
	*ssa.Func
	Allocation *regalloc.Allocation

	labels []L        // By block.
	next   *ssa.Block // In the code, or nil.
	marks  []Mark[L]
}

// New gives each block of a function a label.
func New[L ~int32](f *ssa.Func, allocation *regalloc.Allocation, newLabel func() L) *Func[L] {
	labels := make([]L, len(f.Blocks))
	for i := range labels {
		labels[i] = newLabel()
	}
	return &Func[L]{Func: f, Allocation: allocation, labels: labels}
}

// InOrder yields the blocks that have code, in the order of the code.
func (f *Func[L]) InOrder(yield func(*ssa.Block) bool) {
	order := f.Schedule(f.isEmpty)
	for i, b := range order {
		f.next = nil
		if i+1 < len(order) {
			f.next = order[i+1]
		}
		if !yield(b) {
			return
		}
	}
}

// LabelOf returns where the code starts that an edge to a block leads to.
func (f *Func[L]) LabelOf(b *ssa.Block) L { return f.labels[f.destination(b).Index] }

// FallsInto reports whether an edge from the current block to b needs no jump.
func (f *Func[L]) FallsInto(b *ssa.Block) bool { return f.destination(b) == f.next }

// Branch arranges an If, which ends the current block. The code goes to taken if the test has the outcome, and else
// to other. That is the next block if either is, and otherwise the less likely.
func (f *Func[L]) Branch(in *regalloc.Instruction) (outcome bool, taken, other *ssa.Block) {
	yes, no := in.Block.Succs[0], in.Block.Succs[1]
	if f.FallsInto(yes) || !f.FallsInto(no) && in.Probability < 0.5 {
		return false, no, yes
	}
	return true, yes, no
}

// WindowAtStart returns how far the frame pointer is from the frame as a block starts. It is 0 but at a landing
// pad, which a callee's exception comes to with the callee's window.
func (f *Func[L]) WindowAtStart(b *ssa.Block) ir.Reg {
	if !isPad(b) {
		return 0
	}
	before := f.Allocation.Blocks[b.Preds[0].Index]
	return before[len(before)-2].Exit.Window
}

// MakesCalls reports whether the code calls any method. If not, it need check neither the stack nor the budget as it starts.
func (f *Func[L]) MakesCalls() bool {
	return slices.ContainsFunc(f.Blocks, func(b *ssa.Block) bool {
		return slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return v.Op == ssa.Call })
	})
}

func isPad(b *ssa.Block) bool {
	return len(b.Preds) == 1 && b.Preds[0].Terminator().Op == ssa.Catch && b.Preds[0].Succs[1] == b
}

// isEmpty reports whether all that a block does is to jump.
func (f *Func[L]) isEmpty(b *ssa.Block) bool {
	first := &f.Allocation.Blocks[b.Index][0]
	return first.Op == ssa.Jump && len(first.Moves) == 0 && b.Index != 0 && !b.IsHeader() && !isPad(b)
}

// destination returns the first block with any code that an edge leads to.
func (f *Func[L]) destination(b *ssa.Block) *ssa.Block {
	for f.isEmpty(b) {
		b = b.Succs[0]
	}
	return b
}
