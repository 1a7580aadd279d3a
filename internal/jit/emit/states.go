package emit

import (
	"cmp"
	"slices"

	"gojava/internal/frame"
	"gojava/internal/jit/regalloc"
	"gojava/internal/jit/ssa"
)

// A Mark is a state before layout.
type Mark[L ~int32] struct {
	frame.State
	label, pad L
}

// Mark records an instruction's state at a return address, or for [frame.Fault] at the access. The result is
// valid until the next call.
func (f *Func[L]) Mark(in *regalloc.Instruction, action frame.Action, at L) *Mark[L] {
	m := Mark[L]{State: *in.Exit, label: at}
	m.Action = action
	switch b := in.Block; {
	case action == frame.Fault:
		m.Reason = frame.NoTrap
	case action == frame.Call && b.Terminator().Op == ssa.Catch && b.Values[len(b.Values)-2] == in.Value:
		m.pad = f.labels[b.Succs[1].Index]
	}
	f.marks = append(f.marks, m)
	return &f.marks[len(f.marks)-1]
}

// States returns the states of the marks, by offset, once the code has been laid out.
func (f *Func[L]) States(offsetOf func(L) int) []frame.State {
	states := make([]frame.State, len(f.marks))
	for i, m := range f.marks {
		m.Offset = int32(offsetOf(m.label))
		if m.Action == frame.Fault {
			m.Offset++ // Into the instruction, where no call can return to.
		}
		if m.pad != 0 {
			m.Layout.Pad = int32(offsetOf(m.pad))
		}
		states[i] = m.State
	}
	slices.SortFunc(states, func(a, b frame.State) int { return cmp.Compare(a.Offset, b.Offset) })
	return states
}

// AllocationAction returns what has the runtime do the work of an op that allocates.
func AllocationAction(op ssa.Op) frame.Action {
	switch op {
	case ssa.NewArray:
		return frame.NewArray
	case ssa.NewMultiArray:
		return frame.NewArrays
	}
	return frame.NewInstance
}
