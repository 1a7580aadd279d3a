package frame

import (
	"unsafe"

	"gojava/internal/class"
)

// In this file sp is the stack pointer of compiled code, and points to a return address.

const addressSize = 8

// IsEntry reports whether a return address is that of a compiled frame which has a record.
func (s *Stack) IsEntry(sp unsafe.Pointer) bool { return *(*uintptr)(sp) == s.entryReturn }

// StateAt returns the state that a return address stands for.
func (s *Stack) StateAt(sp unsafe.Pointer) *State {
	slot := (*uintptr)(sp)
	if len(s.redirected) > 0 {
		if state := s.redirected[slot]; state != nil {
			return state
		}
	}
	return s.codeMap.StateAt(*slot)
}

// recordFor returns a record for the frame that returns to the address at sp.
func (s *Stack) recordFor(sp unsafe.Pointer, code *class.Code) *Record {
	if s.IsEntry(sp) {
		return (*Record)(unsafe.Add(sp, addressSize))
	}
	return (*Record)(sp).push(&s.toCompiled[0], code)
}

// CompiledCaller returns the Record.Caller of a method that compiled code has called, for native wrappers,
// which do what PushFromCompiled does.
func (s *Stack) CompiledCaller() uintptr { return uintptr(unsafe.Pointer(&s.toCompiled[0])) }

// PushFromCompiled makes the innermost frame one for a method that compiled code has just called.
// It does not check for room.
func (s *Stack) PushFromCompiled(sp unsafe.Pointer, window Window, code *class.Code) {
	s.Position = Position{code.Entry, window, s.recordFor(sp, code)}
}

// DeoptimizeCaller makes the compiled frame that a callee would return to the innermost, and
// interpreted. It is left at its call. The window is the callee's. An optimised frame must have no Objects to make.
func (s *Stack) DeoptimizeCaller(sp unsafe.Pointer, window Window) {
	state := s.StateAt(sp)
	if state.Layout != nil {
		s.Rebuild(state, sp, window.Below(state.Window), nil)
		return
	}
	delete(s.redirected, (*uintptr)(sp))
	s.Deoptimize(state, sp, window.Below(state.Window), nil)
}

// An Undo has what [Stack.Deoptimize] may have overwritten.
type Undo struct {
	at        *[2]uintptr
	addresses [2]uintptr // Into the frame, and into its caller.
}

// Deoptimize turns the baseline frame that has stopped in a state, and those inlined in it, into
// interpreted ones. The window is that of the outermost scope.
func (s *Stack) Deoptimize(state *State, sp unsafe.Pointer, window Window, machine *Registers) Undo {
	undo := Undo{(*[2]uintptr)(sp), *(*[2]uintptr)(sp)}
	state.spill(window, machine)
	s.interpret(state, sp, window)
	return undo
}

func (s *Stack) interpret(state *State, sp unsafe.Pointer, window Window) {
	top := s.recordsFor(state.Scope, unsafe.Add(sp, addressSize))
	s.Position = Position{&state.Code.Insns[state.Index], window.Above(state.Base), top}
}

func (s *Stack) recordsFor(scope *Scope, sp unsafe.Pointer) *Record {
	if scope.Caller == nil {
		return s.recordFor(sp, scope.Code)
	}
	return s.recordsFor(scope.Caller, sp).push(&scope.Caller.Code.Insns[scope.Call], scope.Code)
}

// Revert lets compiled code resume after Deoptimize. An address into a compiled caller was never
// overwritten, and must stay as it is, since it may have been redirected meanwhile.
func (s *Stack) Revert(u Undo) {
	u.at[0] = u.addresses[0]
	if u.addresses[1] == s.entryReturn {
		u.at[1] = u.addresses[1]
	}
}

// Redirect has the compiled frames at invalid return addresses deoptimised when their callees end.
// After it the stack no longer points into their code. The world is stopped.
func (s *Stack) Redirect(isInvalid func(returnAddress uintptr) bool) {
	all := func(Activation) bool { return true }
	s.walk(all, func(slot *uintptr, state *State) {
		if s.redirected[slot] == nil && isInvalid(*slot) {
			s.redirect(slot, state)
		}
	})
}

func (s *Stack) redirect(slot *uintptr, state *State) {
	if s.redirected == nil {
		s.redirected = map[*uintptr]*State{}
	}
	s.redirected[slot] = state
	*slot = s.codeMap.InvalidatedReturn()
}
