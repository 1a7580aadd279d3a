package frame

import (
	"slices"
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/ir"
)

// This file lets a debugger read and write the registers of a frame in any tier. Under a debugger no Layout has Objects.

// Value returns what a register holds. It reports false if that is of the other sort, or has not been kept.
func (a Activation) Value(r ir.Reg, isReference bool) (heap.Value, bool) {
	if !a.isOptimized() {
		return *a.FP.At(r), a.HoldsReference(r) == isReference
	}
	layout := a.state.Layout
	i := layout.cellOf(a.calling.Base + r)
	if i < 0 || !a.keeps(r) {
		return 0, false
	}
	source := layout.Cells[i].Source
	return layout.Value(source, a.FP, nil), (source&IsReference != 0) == isReference
}

// Assign writes a register that has a Value. The frame's code must have been invalidated, and the world is stopped.
//
// Optimised code may keep two variables in one slot, or have a constant for one. So its frame gets a layout
// of its own, in which every register is a constant.
func (s *Stack) Assign(a Activation, r ir.Reg, v heap.Value) {
	if !a.isOptimized() {
		*a.FP.At(r) = v
		return
	}
	slot := s.returnAddressOf(a)
	state := *s.StateAt(unsafe.Pointer(slot))
	state.Layout = state.Layout.fixed(a.FP)
	(*state.Layout.Constants)[state.Layout.cellOf(a.calling.Base+r)] = v
	s.redirect(slot, &state)
}

// returnAddressOf returns where the return address into a compiled frame is.
func (s *Stack) returnAddressOf(a Activation) (slot *uintptr) {
	isOther := func(b Activation) bool { return b.FP != a.FP || b.calling != a.calling }
	s.walk(isOther, func(at *uintptr, _ *State) { slot = at })
	return slot
}

// fixed returns a layout whose constants are the values that the cells now have, in their order.
func (l *Layout) fixed(window Window) *Layout {
	values := make([]heap.Value, len(l.Cells))
	result := &Layout{Cells: slices.Clone(l.Cells), Constants: &values, Uncaught: l.Uncaught}
	for i, c := range l.Cells {
		values[i] = l.Value(c.Source, window, nil)
		source := InConstants | c.Source&IsReference | Source(i)
		result.Cells[i].Source = source
		if source&IsReference != 0 {
			result.Roots = append(result.Roots, source)
		}
	}
	return result
}
