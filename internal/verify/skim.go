package verify

import "gojava/internal/classfile"

// This file is the type checker's fast path. Most instructions move one value of one slot, or use a member,
// and have no frame, branch or handler to look after. It takes those with one dispatch each. It words no fault
// itself: if an instruction is not plainly right, the general rule gets it, with the frame untouched.

// An action is what an instruction does, if it is one of the common ones.
type action uint8

const (
	general action = iota
	loadsReference
	loadsInt
	storesReference
	storesInt
	pushesInt
	pushesNull
	pushesConstant
	combinesInts
	duplicates
	discards
	casts
	usesField
	calls
	creates
)

// A shortcut describes an opcode.
type shortcut struct {
	action action
	length uint8 // Zero if it varies.
	slot   uint8 // Of a load or store that has no operand.
}

var shortcuts = func() (table [256]shortcut) {
	for op := range classfile.OpJsrW {
		s := shortcut{action: actionOf(op), length: uint8(op.FixedLength())}
		if classfile.OpIload0 <= op && op <= classfile.OpAload3 {
			s.slot = uint8(op-classfile.OpIload0) % 4
		} else if classfile.OpIstore0 <= op && op <= classfile.OpAstore3 {
			s.slot = uint8(op-classfile.OpIstore0) % 4
		}
		table[op] = s
	}
	return table
}()

func actionOf(op classfile.Opcode) action {
	switch {
	case op == classfile.OpAload, classfile.OpAload0 <= op && op <= classfile.OpAload3:
		return loadsReference
	case op == classfile.OpIload, classfile.OpIload0 <= op && op <= classfile.OpIload3:
		return loadsInt
	case op == classfile.OpAstore, classfile.OpAstore0 <= op && op <= classfile.OpAstore3:
		return storesReference
	case op == classfile.OpIstore, classfile.OpIstore0 <= op && op <= classfile.OpIstore3:
		return storesInt
	case op.Effect() == ">I":
		return pushesInt
	case op == classfile.OpAconstNull:
		return pushesNull
	case op == classfile.OpLdc, op == classfile.OpLdcW:
		return pushesConstant
	case op.Effect() == "II>I":
		return combinesInts
	case op == classfile.OpDup:
		return duplicates
	case op == classfile.OpPop:
		return discards
	case op == classfile.OpCheckcast:
		return casts
	case classfile.OpGetstatic <= op && op <= classfile.OpPutfield:
		return usesField
	case classfile.OpInvokevirtual <= op && op <= classfile.OpInvokeinterface:
		return calls
	case op == classfile.OpNew:
		return creates
	}
	return general
}

// isNarrow reports whether a slot holds a whole value.
func (t vtype) isNarrow() bool { return t == integer || t.isReference() }

// skim checks instructions from a reachable offset on, and returns that of the first which it leaves to the general rule.
func (m *method) skim(bci int) int {
	code, marks, maxStack := m.code.Bytes, m.marks, int(m.code.MaxStack)
	hasHandlers := len(m.code.Handlers) > 0
	for bci < len(marks) && marks[bci] == markInstruction && m.err == nil && (!hasHandlers || !m.localsChanged) {
		s, height := shortcuts[code[bci]], len(m.stack)
		last := top
		if height > 0 {
			last = m.stack[height-1]
		}
		slot := int(s.slot)
		if s.length == 2 {
			slot = int(code[bci+1])
		}
		m.bci = bci
		m.op = classfile.Opcode(code[bci])
		m.height = height
		pushed := top
		switch s.action {
		case loadsReference:
			if t := m.local(slot); t.isReference() {
				pushed = t
			}
		case loadsInt:
			if m.local(slot) == integer {
				pushed = integer
			}
		case pushesInt:
			pushed = integer
		case pushesNull:
			pushed = null
		case pushesConstant:
			if m.pool.Tag(m.index()) == classfile.TagString {
				pushed = m.stringType()
			}
		case creates:
			if m.pool.Tag(m.index()) == classfile.TagClass && !m.classAt(m.index()).isArray() && m.err == nil {
				pushed = vtype{kind: kindUninitialized, id: uint32(bci)}
			}
		case duplicates:
			if last.isNarrow() {
				pushed = last
			}
		default:
			if !m.consume(s.action, last, slot) {
				return bci
			}
			bci += int(s.length)
			continue
		}
		if pushed == top || height >= maxStack {
			return bci
		}
		m.stack = append(m.stack, pushed)
		bci += int(s.length)
	}
	return bci
}

// consume takes the current instruction if it is plain and does more than push. Last is the top of the stack.
func (m *method) consume(a action, last vtype, slot int) bool {
	below := len(m.stack) - 1
	switch a {
	case calls:
		m.checkInvokeOperands()
		if m.err == nil {
			m.invoke()
		}
	case usesField:
		m.checkFieldOperand()
		if m.err == nil {
			m.accessField()
		}
	case storesReference, storesInt:
		if a == storesInt && last != integer || a == storesReference && !last.isReference() {
			return false
		}
		m.stack = m.stack[:below]
		m.storeLocal(slot, last)
	case combinesInts:
		if last != integer || below < 1 || m.stack[below-1] != integer {
			return false
		}
		m.stack = m.stack[:below]
	case discards:
		if !last.isNarrow() {
			return false
		}
		m.stack = m.stack[:below]
	case casts:
		if !last.isInitialized() || m.pool.Tag(m.index()) != classfile.TagClass {
			return false
		}
		m.stack[below] = m.classAt(m.index())
	default:
		return false
	}
	return true
}
