package verify

import (
	"fmt"

	"gojava/internal/classfile"
)

// A frame gives the types of the local variables and operands. A long or double takes two slots.
type frame struct {
	locals            []vtype // Those past the end are top.
	stack             []vtype
	thisUninitialized bool
	calls             []call // The subroutines that every path here has entered and not left, outermost first.
}

func (f *frame) local(slot int) vtype {
	if slot < len(f.locals) {
		return f.locals[slot]
	}
	return top
}

// adopt makes the current frame a copy of f.
func (m *method) adopt(f *frame) {
	m.spend(len(f.locals) + len(f.stack))
	m.frame = frame{append(m.locals[:0], f.locals...), append(m.stack[:0], f.stack...), f.thisUninitialized, m.copyCalls(f.calls)}
	m.height = len(m.stack)
	m.localsChanged = true
}

func (m *method) push(t vtype) {
	if len(m.stack)+t.slots() > int(m.code.MaxStack) {
		m.reject(m.because("Exceeded max stack size."), m.worded("Operand stack overflow", "Stack size too large"))
		return
	}
	m.stack = append(m.stack, t)
	if t.isWide() {
		m.stack = append(m.stack, t.high())
	}
}

// popSlot pops one slot, whatever is in it.
func (m *method) popSlot() vtype {
	if len(m.stack) == 0 {
		m.reject(m.because("Attempt to pop empty stack."),
			m.worded("Operand stack underflow", "Unable to pop operand off an empty stack"))
		return top
	}
	t := m.stack[len(m.stack)-1]
	m.stack = m.stack[:len(m.stack)-1]
	return t
}

const (
	badOperand     = "Bad type on operand stack"
	localOverflow  = "Local variable table overflow"
	expectedObject = "Expecting to find object/array on stack"
)

// wrongOperand rejects the slot that was popped last.
func (m *method) wrongOperand(got vtype, want, checking, inferring string) {
	if m.err == nil {
		m.reject(m.because(m.mismatch(m.onStack(got), want)), m.worded(checking, inferring))
	}
}

// pop pops a value that is assignable to want, and returns its type. While inferring it accepts any
// initialized object for a class, and the caller goes on to require, as HotSpot checks classes last.
func (m *method) pop(want vtype) vtype {
	if below := len(m.stack) - 1; below >= 0 && m.stack[below] == want && !want.isWide() {
		m.stack = m.stack[:below]
		return want
	}
	if !want.isReference() {
		m.popPrimitive(want)
		return want
	}
	got := m.popSlot()
	if !got.isInitialized() || !m.inferring && !m.assignable(got, want) {
		m.wrongOperand(got, m.typeName(want), badOperand, expectedObject)
	}
	return got
}

func (m *method) popPrimitive(want vtype) {
	if want.isWide() {
		m.popExactly(want.high(), want)
	}
	m.popExactly(want, want)
}

func (m *method) popExactly(slot, value vtype) {
	if got := m.popSlot(); got != slot {
		m.wrongOperand(got, m.typeName(slot), badOperand, "Expecting to find "+m.typeName(value)+" on stack")
	}
}

// require makes the check of a class that pop leaves out during inference.
func (m *method) require(got, want vtype, complaint string) {
	if m.inferring && !m.assignable(got, want) {
		m.reject(detail{reason: m.mismatch(m.typeName(got), m.typeName(want))}, complaint)
	}
}

// popReference pops an object, which may be uninitialized where the driver allows that.
func (m *method) popReference() vtype {
	got := m.popSlot()
	ok := got.isReference()
	switch {
	case !m.inferring, m.op == classfile.OpIfnull, m.op == classfile.OpIfnonnull:
	case isStore(m.op):
		ok = ok || got.kind == kindReturnAddress
	default:
		ok = got.isInitialized()
	}
	if !ok {
		m.wrongOperand(got, "reference type", badOperand, expectedObject)
	}
	return got
}

// popWords pops one or two slots that hold whole values, and returns them bottom first.
func (m *method) popWords(n int) (words [2]vtype) {
	const split = "Attempt to split long or double on the stack"
	narrow := func(t vtype) bool { return t != top && !t.isWide() && !t.isHigh() || t == top && m.inferring }
	upper := m.popSlot()
	switch {
	case narrow(upper):
	case n == 1:
		m.wrongOperand(upper, "category1 type", badOperand, split)
	case !upper.isHigh():
		m.reject(m.because("Invalid type: "+m.onStack(upper)), m.worded(badOperand+" in "+m.op.String(), split))
	}
	if n == 1 {
		return [2]vtype{upper}
	}
	lower := m.popSlot()
	if upper.isHigh() && !lower.isWide() {
		m.wrongOperand(lower, "category2 type", badOperand, split)
	} else if !upper.isHigh() && !narrow(lower) {
		m.wrongOperand(lower, "category1 type", badOperand, split)
	}
	return [2]vtype{lower, upper}
}

func (m *method) pushWords(words []vtype) {
	for _, t := range words {
		if !t.isHigh() {
			m.push(t)
		}
	}
}

// loadLocal returns the type of a local variable, which must be of kind k.
func (m *method) loadLocal(slot int, k classfile.Kind) vtype {
	if k.Slots() == 2 && slot+2 > len(m.locals) && !m.inferring {
		m.badSlot(slot, "get long/double overflows locals")
		return top
	}
	if slot >= int(m.code.MaxLocals) {
		m.badSlot(slot, localOverflow)
		return top
	}
	got, want := m.local(slot), primitive(k)
	switch {
	case k == classfile.Reference:
		if !got.isReference() {
			m.wrongLocal(slot, slot, k, "reference type")
		}
	case got != want:
		m.wrongLocal(slot, slot, k, m.typeName(want))
	case want.isWide() && m.local(slot+1) != want.high():
		m.wrongLocal(slot, slot+1, k, m.typeName(want.high()))
	}
	m.touch(slot, k.Slots())
	return got
}

func (m *method) badSlot(slot int, complaint string) {
	m.reject(detail{reason: fmt.Sprintf("Local index %d is invalid", slot)}, complaint)
}

func (m *method) wrongLocal(slot, culprit int, k classfile.Kind, want string) {
	got := m.local(culprit)
	unset := slot+k.Slots() > len(m.locals)
	switch d := m.because(m.mismatch(m.slotName(got, "current frame, locals", culprit), want)); {
	case !m.inferring:
		m.reject(d, "Bad local variable type")
	case k.Slots() == 2 && unset:
		m.rejectf(d, "Accessing value from uninitialized register pair %d/%d", slot, slot+1)
	case k.Slots() == 2:
		m.rejectf(d, "Register pair %d/%d contains wrong type", slot, slot+1)
	case unset:
		m.rejectf(d, "Accessing value from uninitialized register %d", slot)
	case got.kind == kindReturnAddress && k == classfile.Reference:
		m.rejectf(d, "Cannot load return address from register %d", slot)
	default:
		m.rejectf(d, "Register %d contains wrong type", slot)
	}
}

// storeLocal sets a local variable, and makes unusable any long or double of which it overwrites one slot.
func (m *method) storeLocal(slot int, t vtype) {
	end := slot + t.slots()
	if end > int(m.code.MaxLocals) {
		m.badSlot(slot, localOverflow)
		return
	}
	if grow := end - len(m.locals); grow > 0 {
		m.spend(grow)
		m.locals = append(m.locals, make([]vtype, grow)...)
	}
	m.touch(slot, t.slots())
	if m.locals[slot] == t && (!t.isWide() || m.locals[slot+1] == t.high()) {
		return
	}
	if m.locals[slot].isHigh() && slot > 0 && m.locals[slot-1].isWide() {
		m.locals[slot-1] = top
	}
	if m.locals[end-1].isWide() && m.local(end).isHigh() {
		m.locals[end] = top
	}
	appendType(m.locals[:slot], t)
	m.localsChanged = true
}

// replace changes every occurrence of an uninitialized type in the current frame.
func (m *method) replace(from, to vtype) {
	m.spend(len(m.locals) + len(m.stack))
	for i, t := range m.locals {
		if t == from {
			m.storeLocal(i, to)
		}
	}
	for i, t := range m.stack {
		if t == from {
			m.stack[i] = to
		}
	}
}
