package jit

import (
	"sync/atomic"

	"gojava/internal/ir"
	"gojava/internal/loader"
)

// A method is what the compiler keeps about a method that it has compiled or inlined.
type method struct {
	live *ir.Sets // Nil if the method is too large to compile.
	// loopEnds has, for the first instruction of each loop, one more than its last. Loops nest.
	loopEnds []int32
	// reached marks the instructions that compiled code left to the interpreter as never yet run.
	reached []atomic.Bool

	units     []*unit // Replaced ones too, since a frame may still run them.
	entrances map[int]*entrance
}

// An entrance is a loop at which compiled code may take over from the interpreter.
type entrance struct {
	unit    *unit
	samples int
}

// The limits of a method. Compiling takes time for each register at each instruction, and the
// windows of inlined methods must fit in the stack's slack.
const (
	mostRegisters = 1000
	mostCells     = 1 << 20
)

func (c *Compiler) method(code *loader.Code) *method {
	m := c.methods[code]
	if m == nil {
		m = new(method)
		if code.Registers <= mostRegisters && code.Registers*len(code.Insns) <= mostCells {
			m.live, m.loopEnds, m.reached = code.Live(), findLoops(code.Body), make([]atomic.Bool, len(code.Insns))
		}
		c.methods[code] = m
	}
	return m
}

// findLoops takes a loop to be the instructions from the target of a backward branch to that branch,
// and on to the end of any loop that starts among them.
func findLoops(b *ir.Body) []int32 {
	ends := make([]int32, len(b.Insns))
	for i, info := range b.Info {
		if info.Op.IsBranch() {
			if target := b.Target(i); target <= i {
				ends[target] = int32(i + 1)
			}
		}
	}
	for start := len(ends) - 1; start >= 0; start-- {
		for i := int32(start + 1); i < ends[start]; i = max(i+1, ends[i]) {
			ends[start] = max(ends[start], ends[i])
		}
	}
	return ends
}

// entranceAt returns nil unless a loop starts at the instruction. The method may be nil.
func (m *method) entranceAt(index int) *entrance {
	if m == nil || m.live == nil || m.loopEnds[index] == 0 {
		return nil
	}
	if m.entrances == nil {
		m.entrances = map[int]*entrance{}
	}
	if m.entrances[index] == nil {
		m.entrances[index] = new(entrance)
	}
	return m.entrances[index]
}
