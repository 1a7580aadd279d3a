package verify

import (
	"math/bits"
	"slices"

	"gojava/internal/classfile"
)

// infer verifies the method by type inference (JVMS §4.10.2). It keeps frames where paths
// join, and sweeps the code from start to end until none of them has changed.
func (m *method) infer() {
	m.checkStatically()
	m.checkHandlerTable()
	if m.err != nil {
		return
	}
	for _, h := range m.code.Handlers {
		m.marks[h.Target] |= markJoin
	}
	m.flow(&m.frame, 0)
	for end := len(m.marks); m.nextPending < end && m.err == nil; {
		bci := m.nextPending
		m.nextPending = end
		for m.spend((end - bci) / 2); bci < end && m.err == nil; bci++ {
			if m.marks[bci]&markPending != 0 {
				m.marks[bci] &^= markPending
				m.inferBlock(bci)
			}
		}
	}
}

// maxDenseSlots is the size up to which a method gets a frame at every instruction. HotSpot always
// has that, and its merges between joins load classes too, though they never change the verdict.
const maxDenseSlots = 1 << 18

// checkStatically checks the operands of every instruction, reachable or not, and marks the joins.
func (m *method) checkStatically() {
	if bits.OnesCount16(uint16(m.Flags&(classfile.Public|classfile.Private|classfile.Protected))) > 1 {
		m.reject(detail{}, "Inconsistent access bits.") // JDK 8's format checks let such a constructor by.
	}
	m.nextPending = 0
	joinEverywhere := len(m.marks)*(int(m.code.MaxLocals)+int(m.code.MaxStack)) <= maxDenseSlots
	m.marks[0] |= markJoin
	for bci := 0; bci < len(m.marks) && m.err == nil; {
		next := m.moveTo(bci)
		m.checkOperands()
		if slot, k, ok := m.variable(); ok && slot+k.Slots() > int(m.code.MaxLocals) {
			m.badSlot(slot, "Illegal local variable number")
		}
		complaint := "Illegal target of jump or branch"
		if isSwitch(m.op) {
			complaint = "Illegal default target in switch"
		}
		for target := range m.targets {
			if !m.isInstruction(target) {
				m.reject(detail{}, complaint)
				return
			}
			m.marks[target] |= markJoin
			complaint = "Illegal branch in tableswitch"
		}
		// A subroutine's return combines the frames at the jsr and at the ret, so both are kept.
		if isJsr(m.op) || m.op == classfile.OpRet || joinEverywhere {
			m.marks[bci] |= markJoin
		}
		bci = next
	}
}

// stepsPerInstruction is the charge for examining an instruction, which inference may do many times.
const stepsPerInstruction = 16

// inferBlock follows the code from one join to the next.
func (m *method) inferBlock(bci int) {
	m.adopt(m.frames[bci])
	for m.err == nil {
		m.spend(stepsPerInstruction)
		next := m.moveTo(bci)
		m.reachHandlers(m.thisUninitialized)
		switch {
		case isJsr(m.op):
			m.callSubroutine()
			return
		case m.op == classfile.OpRet:
			m.leaveSubroutine()
			return
		}
		m.execute()
		if fallsThrough(m.op) && (next == len(m.marks) || m.marks[next]&markJoin != 0) {
			m.flow(&m.frame, next)
		}
		for target := range m.targets {
			m.flow(&m.frame, target)
		}
		if m.err != nil || !fallsThrough(m.op) || m.marks[next]&markJoin != 0 {
			return
		}
		bci = next
	}
}

// flow merges f into the frame at target.
func (m *method) flow(f *frame, target int) {
	if target == len(m.marks) {
		m.reject(detail{}, "Falling off the end of the code")
	}
	if m.err != nil {
		return
	}
	known := m.frames[target]
	if known == nil {
		m.keep(len(f.locals) + len(f.stack) + callSlots(f.calls))
		known = &m.spareFrames.take(1)[0]
		*known = frame{m.spareSlots.clone(f.locals), m.spareSlots.clone(f.stack), f.thisUninitialized, m.copyCalls(f.calls)}
		m.frames[target] = known
	} else if !m.mergeFrame(f, known) {
		return
	}
	m.revisit(target)
}

func (m *method) revisit(join int) {
	m.marks[join] |= markPending
	m.nextPending = min(m.nextPending, join)
}

// mergeFrame widens known to cover f, and reports whether that changed it.
func (m *method) mergeFrame(f, known *frame) (changed bool) {
	if len(f.stack) != len(known.stack) {
		m.rejectf(detail{}, "Inconsistent stack height %d != %d", len(f.stack), len(known.stack))
		return false
	}
	m.spend(1 + len(known.locals) + len(known.stack))
	for i, t := range slices.Backward(f.stack) {
		if !m.assignable(t, known.stack[i]) {
			changed = m.mergeStack(f.stack, known.stack)
			break
		}
	}
	for i, t := range known.locals {
		if got := f.local(i); got != t && !m.assignable(got, t) {
			changed = m.mergeLocals(f, known, i) || changed
			break
		}
	}
	if f.thisUninitialized && !known.thisUninitialized {
		known.thisUninitialized = true
		changed = true
	}
	return m.mergeCalls(f.calls, known) || changed
}

func (m *method) mergeStack(stack, known []vtype) (changed bool) {
	for i, t := range slices.Backward(stack) {
		merged := m.merge(t, known[i])
		if merged == top {
			m.reject(detail{reason: m.mismatch(m.typeName(t), m.typeName(known[i]))}, "Mismatched stack types")
		}
		changed = changed || merged != known[i]
		known[i] = merged
	}
	return changed
}

// mergeLocals merges the locals from the first that does not fit. Those that become top at the end are dropped.
func (m *method) mergeLocals(f, known *frame, first int) (changed bool) {
	locals := known.locals
	for i := first; i < len(locals); i++ {
		merged := m.merge(f.local(i), locals[i])
		changed = changed || merged != locals[i]
		locals[i] = merged
	}
	for len(locals) > 0 && locals[len(locals)-1] == top {
		locals = locals[:len(locals)-1]
	}
	known.locals = locals
	return changed
}
