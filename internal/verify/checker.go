package verify

import "math"

// check verifies the method by type checking (JVMS §4.10.1).
func (m *method) check() {
	m.checkHandlerTable()
	m.checkVariableRanges()
	m.readStackMap()
	reachable := true
	for bci := m.skim(0); bci < len(m.code.Bytes) && m.err == nil; {
		next := m.moveTo(bci)
		if declared := m.declaredAt(bci); declared != nil {
			if reachable {
				m.matchFrame(&m.frame, bci, "Instruction type does not match stack map")
			}
			m.adopt(declared)
		} else if !reachable {
			m.badCode("Expecting a stack map frame", "")
		}
		m.checkOperands()
		if m.err != nil {
			return
		}
		m.checkInstruction()
		bci = next
		reachable = fallsThrough(m.op)
		if reachable {
			bci = m.skim(bci)
		}
	}
	if reachable && m.err == nil {
		m.bci = len(m.code.Bytes)
		m.badCode("Control flow falls through code end", "")
	}
}

// declaredAt returns the frame that the StackMapTable has for an offset, or nil.
func (m *method) declaredAt(bci int) *frame {
	if bci < 0 || bci >= len(m.marks) || m.marks[bci]&markDeclared == 0 {
		return nil
	}
	return m.frames[bci]
}

func (m *method) checkInstruction() {
	if isStore(m.op) { // A handler sees the locals as they were before.
		m.reachHandlers(m.thisUninitialized)
		m.execute()
		return
	}
	m.execute()
	for target := range m.targets {
		m.matchFrame(&m.frame, target, "Inconsistent stackmap frames at branch target %d")
		if m.err != nil {
			return
		}
	}
	m.reachHandlers(m.thisUninitialized)
}

// checkVariableRanges checks that the scopes in the LocalVariableTable consist of whole instructions.
func (m *method) checkVariableRanges() {
	for start, length := range m.code.LocalScopes() {
		if !m.isInstruction(start) {
			m.malformed("", "Illegal local variable table start_pc %d", start)
		} else if !m.isBoundary(start + length) {
			m.malformed("", "Illegal local variable table length %d", length)
		}
	}
}

// matchFrame checks that f is assignable to the frame declared at target (JVMS §4.10.1.4). The
// complaint may have a verb for the target.
func (m *method) matchFrame(f *frame, target int, complaint string) {
	if distance := target - m.bci; max(distance, -distance) > math.MaxUint16 {
		m.rejectf(detail{reason: "Invalid stackmap specification."},
			"Illegal target of jump or branch (bci %d + offset %d)", m.bci, target-m.bci)
		return
	}
	declared := m.declaredAt(target)
	if declared == nil {
		m.rejectf(detail{reason: "Expected stackmap frame at this location."}, "Expecting a stackmap frame at branch target %d", target)
		return
	}
	m.spend(1 + len(declared.locals) + len(declared.stack))
	if reason := m.compareFrames(f, declared); reason != "" && m.err == nil {
		shown := *f
		if f == &m.frame {
			shown.stack = m.stack[:m.height]
		}
		m.frameMismatch(shown, target, reason, complaint)
	}
}

// compareFrames returns why f is not assignable to declared, or "".
func (m *method) compareFrames(f, declared *frame) string {
	if len(f.stack) != len(declared.stack) {
		return "Current frame's stack size doesn't match stackmap."
	}
	for i, want := range declared.locals {
		if got := f.local(i); got != want && !m.assignable(got, want) {
			return m.mismatch(m.slotName(got, "current frame, locals", i), m.slotName(want, "stack map, locals", i))
		}
	}
	for i, want := range declared.stack {
		if got := f.stack[i]; !m.assignable(got, want) {
			return m.mismatch(m.slotName(got, "current frame, stack", i), m.slotName(want, "stack map, stack", i))
		}
	}
	if f.thisUninitialized && !declared.thisUninitialized {
		return "Current frame's flags are not assignable to stack map frame's."
	}
	return ""
}
