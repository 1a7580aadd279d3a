package baseline

import (
	"slices"

	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// mark records the state at the return address of the call just emitted, or at the access that comes next.
func (c *compilation) mark(action frame.Action, why frame.TrapReason, window ir.Reg) {
	from := len(c.pending)
	for r, s := range c.slots {
		if s.has(dirty) {
			c.pending = append(c.pending, frame.Location{Constant: heap.Value(s.bits), Register: ir.Reg(r), Machine: uint8(s.reg), InMachine: s.reg != noReg})
		}
	}
	state := frame.State{Scope: c.Scope, Index: c.index, Window: window, Action: action, Reason: why}
	c.marks = append(c.marks, mark{state, c.Here(), from, len(c.pending)})
}

// A mark is a state before layout.
type mark struct {
	frame.State
	label    x.Label
	from, to int // Its part of compilation.pending.
}

// frameStates returns the states in order of address, in memory of their own, after layout.
func (c *compilation) frameStates() []frame.State {
	states, pending := make([]frame.State, len(c.marks)), slices.Clone(c.pending)
	for i, m := range c.marks {
		m.Pending, m.Offset = pending[m.from:m.to], int32(c.Offset(m.label))
		if m.Action == frame.Fault {
			m.Offset++ // Into the instruction, where no call can return to.
		}
		states[i] = m.State
	}
	slices.SortFunc(states, func(a, b frame.State) int { return int(a.Offset - b.Offset) })
	return states
}

// exit stops here, and has the runner do something.
func (c *compilation) exit(action frame.Action, why frame.TrapReason) {
	c.CallStub(abi.StubExit)
	c.mark(action, why, 0)
	if action != frame.Deoptimize {
		c.young = 0
	}
}

// deoptimize ends this path in the interpreter.
func (c *compilation) deoptimize(why frame.TrapReason) {
	c.exit(frame.Deoptimize, why)
	c.reachable = false
}

// failure returns a label that leaves the current instruction to the interpreter. Like slow, it
// holds only until a register is next assigned, so operands must be fetched first.
func (c *compilation) failure() x.Label {
	if c.failed == 0 {
		c.failed = c.NewLabel()
		c.Aside(c.failed, func() { c.exit(frame.Deoptimize, frame.NoTrap) })
	}
	return c.failed
}

// slow returns a label that has the interpreter run the current instruction, and goes on at done
// with the result in AX.
func (c *compilation) slow() (slow, done x.Label) { return c.detour(frame.Step, frame.NoTrap) }

func (c *compilation) detour(action frame.Action, why frame.TrapReason) (detour, done x.Label) {
	detour, done = c.NewLabel(), c.NewLabel()
	c.Aside(detour, func() {
		c.exit(action, why)
		c.Jump(done)
	})
	return detour, done
}

// help has Go run a helper. See [x.Assembler.CallHelper].
func (c *compilation) help(h abi.Helper) { c.CallHelper(h, c.taken) }
