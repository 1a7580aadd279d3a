package nullmessage

import (
	"encoding/binary"
	"strings"

	"gojava/internal/classfile"
)

// A slot is the top of an operand stack. Stacks share their lower parts, which never change.
type slot struct {
	source int // The instruction that pushed it, or unknown.
	below  *slot
}

// unknown is the source of a slot that different paths fill differently.
const unknown = -1

// down returns the stack n slots below. It tolerates code that was never verified.
func (s *slot) down(n int) *slot {
	for ; n > 0 && s != nil; n-- {
		s = s.below
	}
	return s
}

func (s *slot) origin() int {
	if s == nil {
		return unknown
	}
	return s.source
}

// merge returns the stack where two paths meet.
func merge(a, b *slot) *slot {
	if a == b || a == nil || b == nil {
		return a
	}
	merged := slot{a.source, merge(a.below, b.below)}
	if a.source != b.source {
		merged.source = unknown
	}
	if merged == *a {
		return a
	}
	return &merged
}

// A state is what is known before an instruction.
type state struct {
	reached bool
	written uint64 // Which of the first 64 local variables have been stored to.
	stack   *slot
}

// replace pops and then pushes some slots for the instruction at bci.
func (s *state) replace(bci, popped, pushed int) {
	s.stack = s.stack.down(popped)
	for range pushed {
		s.stack = &slot{bci, s.stack}
	}
}

// A method is code, and what is known of it.
type method struct {
	*classfile.Method
	pool   *classfile.Pool
	code   classfile.Code
	states []state
}

// trace finds the source of each operand, sweeping the code until the instruction at goal is
// reached. Like HotSpot's, it seeks no fixed point: a message is only a hint.
func (m *method) trace(goal int) {
	m.states = make([]state, len(m.code.Bytes))
	m.states[0].reached = true
	for _, h := range m.code.Handlers {
		m.flow(int(h.Target), state{reached: true, stack: &slot{source: unknown}})
	}
	for grew := true; grew; {
		grew = false
		for bci, length := 0, 1; length > 0; bci += length {
			length = classfile.InstructionLength(m.code.Bytes, bci)
			if length == 0 || !m.states[bci].reached {
				continue
			}
			after := m.execute(bci, m.states[bci])
			for _, next := range m.successors(bci, length) {
				grew = m.flow(next, after) || grew
			}
		}
		if m.states[goal].reached {
			return
		}
	}
}

// flow carries a state to an instruction, and reports whether it is the first to get there.
func (m *method) flow(bci int, s state) bool {
	if bci < 0 || bci >= len(m.states) {
		return false
	}
	known := &m.states[bci]
	if !known.reached {
		*known = s
		return true
	}
	known.stack = merge(known.stack, s.stack)
	known.written |= s.written
	return false
}

func (m *method) u2(at int) int { return int(binary.BigEndian.Uint16(m.code.Bytes[at:])) }
func (m *method) s4(at int) int { return int(int32(binary.BigEndian.Uint32(m.code.Bytes[at:]))) }

func (m *method) member(bci int) classfile.MemberRef {
	return m.pool.Member(classfile.Index(m.u2(bci + 1)))
}

// opcode returns the opcode at bci, looking past a wide prefix.
func (m *method) opcode(bci int) classfile.Opcode {
	if classfile.Opcode(m.code.Bytes[bci]) == classfile.OpWide {
		bci++
	}
	return classfile.Opcode(m.code.Bytes[bci])
}

// valueKinds are those of each family of loads and stores, in the order of their opcodes.
const valueKinds = "IJFDLBCS"

// variable decodes a load or store, given the opcodes of its family for int and for int 0.
func (m *method) variable(bci int, general, short classfile.Opcode) (index int, kind classfile.Kind) {
	switch op := m.opcode(bci); {
	case op >= short:
		return int(op-short) % 4, classfile.Kind(valueKinds[(op-short)/4])
	case classfile.Opcode(m.code.Bytes[bci]) == classfile.OpWide:
		return m.u2(bci + 2), classfile.Kind(valueKinds[op-general])
	default:
		return int(m.code.Bytes[bci+1]), classfile.Kind(valueKinds[op-general])
	}
}

func slotsOf(kinds string) (n int) {
	for i := range len(kinds) {
		n += classfile.Kind(kinds[i]).Slots()
	}
	return n
}

// execute returns the state after the instruction at bci.
func (m *method) execute(bci int, s state) state {
	switch op := m.opcode(bci); {
	case op.Effect() != "":
		popped, pushed, _ := strings.Cut(op.Effect(), ">")
		s.replace(bci, slotsOf(popped), slotsOf(pushed))
	case op == classfile.OpLdc2W:
		s.replace(bci, 0, 2)
	case op < classfile.OpLdc2W, op == classfile.OpNew, op == classfile.OpJsr, op == classfile.OpJsrW:
		s.replace(bci, 0, 1)
	case op <= classfile.OpAload3:
		_, kind := m.variable(bci, classfile.OpIload, classfile.OpIload0)
		s.replace(bci, 0, kind.Slots())
	case op <= classfile.OpSaload:
		s.replace(bci, 2, classfile.Kind(valueKinds[op-classfile.OpIaload]).Slots())
	case op <= classfile.OpAstore3:
		index, kind := m.variable(bci, classfile.OpIstore, classfile.OpIstore0)
		s.replace(bci, kind.Slots(), 0)
		s.written |= (1<<kind.Slots() - 1) << index
	case op <= classfile.OpSastore:
		s.replace(bci, 2+classfile.Kind(valueKinds[op-classfile.OpIastore]).Slots(), 0)
	case op <= classfile.OpSwap:
		s.stack = shuffle(s.stack, op)
	case classfile.OpGetstatic <= op && op <= classfile.OpInvokedynamic:
		popped, pushed := m.memberEffect(bci)
		s.replace(bci, popped, pushed)
	case op == classfile.OpMultianewarray:
		s.replace(bci, int(m.code.Bytes[bci+3]), 1)
	case op == classfile.OpNewarray, op == classfile.OpAnewarray, op == classfile.OpArraylength, op == classfile.OpInstanceof:
		s.replace(bci, 1, 1)
	}
	return s // A cast leaves its operand's source as it is.
}

// shuffle runs one of the instructions from pop to swap. Copies have the source of the original.
func shuffle(stack *slot, op classfile.Opcode) *slot {
	// A rule's first digit is how many slots the instruction pops. The rest are those that it pushes,
	// by their former depth: swap, "201", pops two and pushes the old top, then the one below it.
	rule := [...]string{"1", "2", "100", "2010", "30210", "21010", "310210", "4103210", "201"}[op-classfile.OpPop]
	result := stack.down(int(rule[0] - '0'))
	for _, depth := range rule[1:] {
		result = &slot{stack.down(int(depth - '0')).origin(), result}
	}
	return result
}

// memberEffect returns how many slots a field access or call pops and pushes.
func (m *method) memberEffect(bci int) (popped, pushed int) {
	op, descriptor := m.opcode(bci), m.member(bci).Descriptor
	switch op {
	case classfile.OpGetfield, classfile.OpPutfield, classfile.OpInvokevirtual, classfile.OpInvokespecial, classfile.OpInvokeinterface:
		popped = 1
	case classfile.OpInvokedynamic:
		_, _, descriptor = m.pool.Dynamic(classfile.Index(m.u2(bci + 1)))
	}
	switch op {
	case classfile.OpGetstatic, classfile.OpGetfield:
		return popped, classfile.KindOf(descriptor).Slots()
	case classfile.OpPutstatic, classfile.OpPutfield:
		return popped + classfile.KindOf(descriptor).Slots(), 0
	}
	return popped + classfile.ParameterSlots(descriptor), classfile.KindOf(classfile.ReturnType(descriptor)).Slots()
}

// successors returns where control can go from an instruction, exceptions and ret aside.
func (m *method) successors(bci, length int) []int {
	switch op := m.opcode(bci); {
	case op == classfile.OpGoto, op == classfile.OpJsr:
		return []int{bci + int(int16(m.u2(bci+1)))}
	case op == classfile.OpGotoW, op == classfile.OpJsrW:
		return []int{bci + m.s4(bci+1)}
	case classfile.OpIfeq <= op && op <= classfile.OpIfAcmpne, op == classfile.OpIfnull, op == classfile.OpIfnonnull:
		return []int{bci + length, bci + int(int16(m.u2(bci+1)))}
	case op == classfile.OpTableswitch, op == classfile.OpLookupswitch:
		start, stride := (bci+4)&^3, 4
		if op == classfile.OpLookupswitch {
			stride = 8
		}
		targets := []int{bci + m.s4(start)}
		for at := start + 12; at < bci+length; at += stride {
			targets = append(targets, bci+m.s4(at))
		}
		return targets
	case classfile.OpRet <= op && op <= classfile.OpReturn, op == classfile.OpAthrow:
		return nil
	}
	return []int{bci + length}
}
