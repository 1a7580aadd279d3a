package frame

import (
	"slices"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// An Activation is one method's frame, on a stack that holds still. It may be interpreted, compiled or
// inlined.
type Activation struct {
	Code *class.Code
	PC   *ir.Insn
	FP   Window // In optimised code, that of the outermost scope.

	// calling is nil unless the frame is in a call, when the registers from PC.B up are the callee's.
	// It is the frame's own scope if that is compiled, and else an empty one.
	calling *Scope
	state   *State // Nil unless it is compiled.
}

// Activations yields the frames, innermost first.
func (s *Stack) Activations(yield func(Activation) bool) { s.walk(yield, nil) }

// walk is Activations. Unless visitAddress is nil, it also gives that each return address into a compiled frame.
func (s *Stack) walk(yield func(Activation) bool, visitAddress func(slot *uintptr, state *State)) {
	a := Activation{PC: s.PC, FP: s.FP}
	for r := s.Top; a.PC != nil; r = r.older() {
		a.Code = r.Code
		if a.Code != &s.noCode && !yield(a) {
			return
		}
		for r.Caller == &s.toCompiled[0] { // A run of compiled frames, of which the oldest has a record.
			sp := unsafe.Pointer(r.older())
			for ; !s.IsEntry(sp); sp = unsafe.Add(sp, addressSize) {
				state := s.StateAt(sp)
				if visitAddress != nil {
					visitAddress((*uintptr)(sp), state)
				}
				a.FP = a.FP.Below(state.Window)
				for scope, i := state.Scope, state.Index; scope != nil; scope, i = scope.Caller, scope.Call {
					window := a.FP
					if state.Layout == nil {
						window = window.Above(scope.Base)
					}
					if !yield(Activation{scope.Code, &scope.Code.Insns[i], window, scope, state}) {
						return
					}
				}
			}
			r = (*Record)(unsafe.Add(sp, addressSize))
		}
		if r.Caller == &s.toGo[0] {
			r = r.older()
			saved := (*savedFrame)(unsafe.Pointer(r))
			a = Activation{PC: saved.pc, FP: saved.fp}
		} else {
			a = Activation{PC: r.Caller, FP: a.FP.Below(r.Caller.B), calling: &s.noScope}
		}
	}
}

// Roots reports what the frames refer to, the classes of their methods included.
func (s *Stack) Roots(visit func(heap.Ref)) {
	for a := range s.Activations {
		visit(a.Code.Method.Class.Mirror)
		if !a.isOptimized() {
			a.references(visit)
		} else if a.calling == a.state.Scope {
			a.state.Layout.roots(a.FP, visit)
		}
	}
}

func (a Activation) isOptimized() bool { return a.state != nil && a.state.Layout != nil }

// Frame returns the method and how far it has got.
func (a Activation) Frame() class.Frame {
	return class.Frame{Method: a.Code.Method, BCI: a.Code.Info[a.Code.IndexOf(a.PC)].BCI}
}

func (a Activation) roots() ir.Set { return a.Code.Roots(a.Code.IndexOf(a.PC)) }

func (a Activation) references(visit func(heap.Ref)) {
	for r := range a.roots().All() {
		if a.keeps(r) {
			visit(a.reference(r))
		}
	}
}

func (a Activation) reference(r ir.Reg) heap.Ref {
	if a.isOptimized() {
		return a.state.Layout.reference(a.FP, a.calling.Base+r)
	}
	return a.FP.Ref(r)
}

// keeps reports whether one of the method's roots still has its value.
func (a Activation) keeps(r ir.Reg) bool {
	if a.isOptimized() {
		return a.calling == a.state.Scope || r < a.PC.B
	}
	return a.calling == nil || r < a.PC.B && a.calling.keeps(a.Code.IndexOf(a.PC), r)
}

// IsCalling reports whether the frame has called the next one itself, with no Go code between.
func (a Activation) IsCalling() bool { return a.calling != nil }

// HoldsReference reports whether a register has a reference, or null, that the collector traces.
func (a Activation) HoldsReference(r ir.Reg) bool { return a.roots().Has(r) && a.keeps(r) }

// Objects returns the objects that the frame refers to, its parameters first. What optimised code keeps
// for no register counts as the innermost scope's.
func (a Activation) Objects() (objects []heap.Ref) {
	add := func(ref heap.Ref) {
		if ref != heap.Null {
			objects = append(objects, ref)
		}
	}
	a.references(add)
	if a.isOptimized() && a.calling == a.state.Scope {
		l := a.state.Layout
		for _, s := range l.Roots {
			if !slices.ContainsFunc(l.Cells, func(c Cell) bool { return c.Source == s }) {
				add(l.Value(s, a.FP, nil).Ref())
			}
		}
	}
	return objects
}

// Locks returns the objects that the frame has still to unlock, innermost first. One that it is
// blocked on is among them, so the caller must ask who owns each.
//
// Frames keep no record of their locks. But a locked object stays in the register that its
// monitorexit reads, which is live from the monitorenter on.
func (a Activation) Locks() (objects []heap.Ref) {
	var registers []ir.Reg // The handlers that unlock come last, and the outermost last of all.
	for i, info := range slices.Backward(a.Code.Info) {
		if info.Op == ir.MonitorExit && !slices.Contains(registers, a.Code.Insns[i].B) {
			registers = append(registers, a.Code.Insns[i].B)
		}
	}
	for _, r := range slices.Backward(registers) {
		if a.HoldsReference(r) && a.reference(r) != heap.Null {
			objects = append(objects, a.reference(r))
		}
	}
	return objects
}
