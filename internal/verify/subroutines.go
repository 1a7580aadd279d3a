package verify

import (
	"slices"

	"gojava/internal/classfile"
)

// Subroutines (JVMS §4.10.2.5) are examined once for all their callers. After a return, the locals
// that the subroutine used have the types that it left, and the rest have those that the caller had.

// A call is a subroutine that has been entered, with the locals that it has used so far.
type call struct {
	entry int
	used  []uint64 // A bit for each local.
}

func (c call) uses(slot int) bool { return c.used[slot/64]&(1<<(slot%64)) != 0 }

// A subroutine records the instructions found so far that enter and leave it.
type subroutine struct {
	callers []int
	ret     int // Zero until one is found. None can stand there, as no address would be at hand.
}

func callSlots(calls []call) int {
	const header = 4
	if len(calls) == 0 {
		return 0
	}
	return len(calls) * (header + len(calls[0].used))
}

func (m *method) copyCalls(calls []call) []call {
	if len(calls) == 0 {
		return nil
	}
	m.spend(stepsPerInstruction*len(calls) + callSlots(calls))
	copied := make([]call, len(calls))
	for i, c := range calls {
		copied[i] = call{c.entry, slices.Clone(c.used)}
	}
	return copied
}

func findCall(calls []call, entry int) int {
	return slices.IndexFunc(calls, func(c call) bool { return c.entry == entry })
}

// touch notes that the current subroutines use some locals.
func (m *method) touch(slot, count int) {
	for _, c := range m.calls {
		for i := slot; i < slot+count; i++ {
			m.localsChanged = m.localsChanged || !c.uses(i)
			c.used[i/64] |= 1 << (i % 64)
		}
		m.spend(count)
	}
}

// mergeCalls keeps the calls that both paths have made, and reports whether known changed.
func (m *method) mergeCalls(calls []call, known *frame) (changed bool) {
	m.spend(callSlots(known.calls))
	common := known.calls[:0]
	for _, c := range known.calls {
		i := findCall(calls, c.entry)
		if i < 0 {
			m.spend(len(calls))
			changed = true
			continue
		}
		for word, bits := range calls[i].used {
			changed = changed || bits&^c.used[word] != 0
			c.used[word] |= bits
		}
		common = append(common, c)
		calls = calls[i+1:]
	}
	known.calls = common
	return changed
}

// forgetUninitialized keeps new objects from crossing a subroutine's edge, where two made by one
// instruction could be confused.
func (m *method) forgetUninitialized() {
	for _, types := range [...][]vtype{m.locals, m.stack} {
		for i, t := range types {
			if t.kind == kindUninitialized {
				types[i] = top
			}
		}
	}
}

func (m *method) callSubroutine() {
	for entry := range m.targets {
		if findCall(m.calls, entry) >= 0 {
			m.reject(detail{}, "Recursive call to jsr entry")
		}
		if m.subroutines == nil {
			m.subroutines = map[int]*subroutine{}
		}
		s := m.subroutines[entry]
		if s == nil {
			s = &subroutine{}
			m.subroutines[entry] = s
		}
		if i, found := slices.BinarySearch(s.callers, m.bci); !found {
			s.callers = slices.Insert(s.callers, i, m.bci)
		}
		if s.ret != 0 {
			m.revisit(s.ret)
		}
		m.forgetUninitialized()
		m.push(vtype{kind: kindReturnAddress, id: uint32(entry)})
		m.calls = append(m.calls, call{entry, make([]uint64, (int(m.code.MaxLocals)+63)/64)})
		m.flow(&m.frame, entry)
	}
}

func (m *method) leaveSubroutine() {
	slot, _, _ := m.variable()
	address := m.local(slot)
	if address.kind != kindReturnAddress {
		m.wrongLocal(slot, slot, classfile.Int, "returnAddress")
		return
	}
	m.touch(slot, 1)
	s := m.subroutines[int(address.id)]
	depth := findCall(m.calls, int(address.id))
	if s.ret != 0 && s.ret != m.bci {
		m.reject(detail{}, "Multiple returns to single jsr")
	} else if depth < 0 {
		m.reject(detail{}, "Illegal return from subroutine")
	}
	s.ret = m.bci
	m.forgetUninitialized()
	for i := 0; i < len(s.callers) && m.err == nil; i++ {
		m.returnTo(s.callers[i], depth)
	}
}

// returnTo follows the edge from the current ret to the instruction after a jsr.
func (m *method) returnTo(jsr, depth int) {
	caller := m.frames[jsr]
	locals := make([]vtype, max(len(m.locals), len(caller.locals)))
	m.spend(stepsPerInstruction + 2*len(locals))
	for i := range locals {
		if m.calls[depth].uses(i) {
			locals[i] = m.local(i)
		} else {
			locals[i] = caller.local(i)
		}
	}
	next := jsr + classfile.InstructionLength(m.code.Bytes, jsr)
	m.flow(&frame{locals, m.stack, m.thisUninitialized, m.calls[:depth]}, next)
}
