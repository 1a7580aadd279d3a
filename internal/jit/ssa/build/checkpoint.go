package build

import (
	"gojava/internal/ir"
	"gojava/internal/jit/ssa"
)

// checkpoint keeps the state before the current instruction, which may let some values escape.
func (b *builder) checkpoint(values ...*ssa.Value) {
	for _, v := range values {
		if b.allocates && v != nil && v.Type == ssa.Ref && mayBeFresh(v.Base()) {
			b.emitAtState(ssa.Checkpoint, ssa.Void)
			return
		}
	}
}

func mayBeFresh(v *ssa.Value) bool {
	for v.Op == ssa.LoadField || v.Op == ssa.LoadElement {
		v = v.Args[0].Base()
	}
	return v.Op == ssa.New || v.Op == ssa.NewArray || v.Op == ssa.Box || v.Op == ssa.Phi
}

// checkpointEdge keeps the state at the end of a block that merges with others at an instruction.
func (b *builder) checkpointEdge(from *ssa.Block, index int, registers []*ssa.Value) {
	if b.allocates {
		current := b.registers
		b.registers = registers
		from.Append(b.f.NewValue(ssa.Checkpoint, ssa.Void)).State = b.stateAt(index, ir.Reg(len(registers)))
		b.registers = current
	}
}
