package emit_test

import (
	"slices"
	"testing"

	"gojava/internal/frame"
	"gojava/internal/jit/emit"
	"gojava/internal/jit/regalloc"
	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/ssatest"
)

// ready gives a function an allocation without moves, and block n the label n+1.
func ready(f *ssa.Func) *emit.Func[int32] {
	f.Analyze()
	allocation := &regalloc.Allocation{Blocks: make([][]regalloc.Instruction, len(f.Blocks))}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			exit := &frame.State{Window: 9, Reason: frame.UnexpectedNull, Layout: new(frame.Layout)}
			allocation.Blocks[b.Index] = append(allocation.Blocks[b.Index], regalloc.Instruction{Value: v, Exit: exit})
		}
	}
	var last int32
	return emit.New(f, allocation, func() int32 {
		last++
		return last
	})
}

// The function is the package's example.
func TestEmptyBlocksHaveNoCode(t *testing.T) {
	b := ssatest.New()
	entry, end := b.Block, b.NewBlock(1)
	empty, adding := b.If(b.Int(1), 0.1)
	b.Block = empty
	b.Jump(end)
	b.Block = adding
	b.Add(ssa.Add, ssa.Int, b.Int(1), b.Int(2))
	b.Jump(end)
	b.Add(ssa.Return, ssa.Void)
	f := ready(b.Func)

	if got := slices.Collect(f.InOrder); !slices.Equal(got, []*ssa.Block{entry, adding, end}) {
		t.Errorf("the order is %v", got)
	}
	if f.LabelOf(empty) != f.LabelOf(end) || f.LabelOf(adding) == f.LabelOf(end) {
		t.Error("an edge does not lead to the first block that has code")
	}
	for range f.InOrder {
		if outcome, taken, other := f.Branch(&f.Allocation.Blocks[0][0]); !outcome || taken != empty || !f.FallsInto(other) {
			t.Errorf("the branch goes to %v if %v, and else to %v", taken, outcome, other)
		}
		break
	}
}

func TestStates(t *testing.T) {
	b := ssatest.New()
	usual, pad := b.NewBlock(1), b.NewBlock(0.1)
	b.Add(ssa.Length, ssa.Int, b.Null())
	b.Add(ssa.Call, ssa.Void)
	b.Add(ssa.Call, ssa.Void)
	b.Add(ssa.Catch, ssa.Void)
	entry := b.Block
	for _, b.Block = range []*ssa.Block{usual, pad} {
		entry.AddEdge(b.Block)
		b.Add(ssa.Return, ssa.Void)
	}
	f := ready(b.Func)
	code := f.Allocation.Blocks[0]
	f.Mark(&code[2], frame.Call, 30)
	f.Mark(&code[0], frame.Fault, 10)
	f.Mark(&code[1], frame.Call, 20)

	states := f.States(func(label int32) int { return 10 * int(label) })
	if s := states[0]; s.Offset != 101 || s.Reason != frame.NoTrap {
		t.Errorf("a fault has the state %+v, which is not inside its instruction, or is a trap", s)
	}
	if first, last := states[1].Layout.Pad, states[2].Layout.Pad; first != 0 || last != 10*f.LabelOf(pad) {
		t.Errorf("the calls have the pads %d and %d, where only the last is caught", first, last)
	}
	if f.WindowAtStart(pad) != 9 || f.WindowAtStart(usual) != 0 {
		t.Error("only a pad starts with the callee's window")
	}
}
