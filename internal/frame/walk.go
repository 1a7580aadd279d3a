package frame

import (
	"slices"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// An Activation is one method's frame, on a stack that holds still. It may be interpreted, compiled or
// inlined. It has four words, the most that Go keeps in machine registers.
type Activation struct {
	Code *class.Code
	PC   *ir.Insn
	FP   Window

	// calling is nil unless the frame is in a call, when the registers from PC.B up are the callee's.
	// It is the frame's own scope if that is compiled, and else an empty one.
	calling *Scope
}

// Activations yields the frames, innermost first.
func (s *Stack) Activations(yield func(Activation) bool) { s.walk(yield, nil) }

// walk is Activations. Unless visitAddress is nil, it also gives that each return address into a compiled frame.
func (s *Stack) walk(yield func(Activation) bool, visitAddress func(slot *uintptr, state *State)) {
	a := Activation{PC: s.PC, FP: s.FP}
	for r := s.Top; a.PC != nil; r = r.older() {
		a.Code = r.Code
		if !yield(a) {
			return
		}
		for r.Caller == &s.toCompiled[0] { // A run of compiled frames, of which the oldest has a record.
			sp := unsafe.Pointer(r.older())
			for ; !s.IsEntry(sp); sp = unsafe.Add(sp, addressSize) {
				state := s.stateAt((*uintptr)(sp))
				if visitAddress != nil {
					visitAddress((*uintptr)(sp), state)
				}
				a.FP = a.FP.Below(state.Window)
				for scope, i := state.Scope, state.Index; scope != nil; scope, i = scope.Caller, scope.Call {
					if !yield(Activation{scope.Code, &scope.Code.Insns[i], a.FP.Above(scope.Base), scope}) {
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
		a.references(visit)
	}
}

// Frame returns the method and how far it has got.
func (a Activation) Frame() class.Frame {
	return class.Frame{Method: a.Code.Method, BCI: a.Code.Info[a.Code.IndexOf(a.PC)].BCI}
}

func (a Activation) roots() ir.Set { return a.Code.Roots(a.Code.IndexOf(a.PC)) }

func (a Activation) references(visit func(heap.Ref)) {
	for r := range a.roots().All() {
		if a.keeps(r) {
			visit(a.FP.Ref(r))
		}
	}
}

// keeps reports whether one of the method's roots still has its value.
func (a Activation) keeps(r ir.Reg) bool {
	return a.calling == nil || r < a.PC.B && a.calling.keeps(a.Code.IndexOf(a.PC), r)
}

// IsCalling reports whether the frame has called the next one itself, with no Go code between.
func (a Activation) IsCalling() bool { return a.calling != nil }

// HoldsReference reports whether a register has a reference, or null, that the collector traces.
func (a Activation) HoldsReference(r ir.Reg) bool { return a.roots().Has(r) && a.keeps(r) }

// Objects returns the objects that the frame refers to, its parameters first.
func (a Activation) Objects() (objects []heap.Ref) {
	a.references(func(ref heap.Ref) {
		if ref != heap.Null {
			objects = append(objects, ref)
		}
	})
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
		if a.HoldsReference(r) && a.FP.Ref(r) != heap.Null {
			objects = append(objects, a.FP.Ref(r))
		}
	}
	return objects
}
