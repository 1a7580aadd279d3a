package frame

import (
	"unsafe"

	"gojava/internal/heap"
)

// Unwind removes the innermost frame, which has thrown, and the compiled frames under it that have no handler.
// It reports false if it has come to one that Go called.
//
// Baseline code runs no handlers, so such a frame is deoptimised. To an optimised one the exception is
// returned, and then [Stack.HasReturnedToCompiled]. It goes to the call's landing pad, or else has the frame
// deoptimised as if that were invalid: see [Stack.TakeThrown].
func (s *Stack) Unwind(exception heap.Ref) bool {
	for s.Top.Caller != &s.toGo[0] {
		s.Pop()
		if s.PC == &s.toCompiled[0] {
			sp := unsafe.Pointer(s.Top)
			state := s.StateAt(sp)
			switch {
			case !state.mayCatch():
				s.skip(state, sp)
				continue
			case state.Layout != nil:
				s.throwTo(state, (*uintptr)(sp), exception)
				return true
			}
			s.DeoptimizeCaller(sp, s.FP)
		}
		// The callee has used the registers of its arguments, which the caller's reference map still counts.
		clear(s.FP.Slice(s.PC.B, int(s.PC.C)))
		return true
	}
	return false
}

// skip gives the compiled frame that has a return address at sp a record, which is only fit to be popped.
func (s *Stack) skip(state *State, sp unsafe.Pointer) {
	delete(s.redirected, (*uintptr)(sp))
	s.FP, s.Top = s.FP.Below(state.Window), s.recordFor(unsafe.Add(sp, addressSize), &s.noCode)
}

func (s *Stack) throwTo(state *State, slot *uintptr, exception heap.Ref) {
	if pad := state.Layout.Pad; pad != 0 && s.redirected[slot] == nil {
		*slot += uintptr(pad - state.Offset)
	} else {
		s.thrown, s.thrownAt = true, *slot
		if s.redirected[slot] != nil {
			s.thrownAt = 0
		}
		s.redirect(slot, state)
	}
	s.Complete(exception.Value())
}

// TakeThrown reports whether what has just been returned to the stub for invalid code is an exception. If the
// code is in fact valid, and only has no landing pad, it also gives the return address.
func (s *Stack) TakeThrown() (returnAddress uintptr, thrown bool) {
	thrown, s.thrown = s.thrown, false
	return s.thrownAt, thrown
}

// mayCatch reports whether a handler covers the place of any of the state's frames.
func (s *State) mayCatch() bool {
	if s.Layout != nil && s.Layout.Uncaught {
		return false
	}
	for scope, i := s.Scope, s.Index; scope != nil; scope, i = scope.Caller, scope.Call {
		if scope.Code.IsCovered(i) {
			return true
		}
	}
	return false
}
