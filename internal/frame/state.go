package frame

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// A Scope is a compiled method, or one inlined in it.
type Scope struct {
	Code     *class.Code
	Liveness *ir.Sets
	Base     ir.Reg // Of its window, in that of the outermost scope.
	Caller   *Scope // Nil for the outermost.
	Call     int    // The instruction of Caller that it stands for.
}

// keeps reports whether a register has its value at an instruction. An inlined method keeps only those
// that are live, and the outermost scope all that the interpreter would.
func (s *Scope) keeps(index int, r ir.Reg) bool {
	return s.Caller == nil || s.Liveness.At(index).Has(r)
}

// A State is the frames that the interpreter would have at one address of compiled code, where the
// innermost of some scopes is about to run an instruction.
type State struct {
	*Scope
	Index   int
	Pending []Location // The values that the registers of the frames do not have yet.
	Layout  *Layout    // Nil for baseline code, and else it takes the place of Pending.
	Site    int32      // The instruction that a trap is about. Only for a branch is that not Index.
	Offset  int32      // Of the address, in its code.
	Window  ir.Reg     // How far a call has moved the frame pointer.
	Action  Action
	Reason  TrapReason
}

// An Action is what compiled code asks for at a State.
type Action uint8

// The actions.
const (
	Call       Action = iota // None: it has called a method. Nothing is pending.
	Deoptimize               // Interpret from this instruction on.
	Step                     // Run this instruction, and resume with its result.
	Poll                     // Pass a safepoint, and resume.
	Fault                    // None: it is about to access memory that may be missing.

	// Optimised code cannot resume once it has been deoptimised, so for it the runtime does these in place of a Step.
	// Their operand is in the register for results, and the lengths of arrays in the context.
	NewInstance // Of the class with an ID.
	NewArray
	NewArrays // Of two dimensions.
	Lock
	Throw
)

// A TrapReason says that compiled code stops because it was compiled for too little, so that
// compiling again would give better code.
type TrapReason uint8

// The reasons.
const (
	NoTrap             TrapReason = iota
	Unresolved                    // The instruction was symbolic.
	UnexpectedReceiver            // The class of a receiver, or of another object, was not in the profile.
	UnexpectedNull
	UnexpectedBranch // A branch or a switch went where it never had.
	UnexpectedValue  // Such as a string that is not Latin-1.
	FailedPrediction // A guard failed that had been hoisted out of the loop at this header.
	UnexpectedThrow  // A handler was not compiled.
)

func (r TrapReason) String() string {
	return [...]string{
		"", "unresolved", "unexpected receiver", "unexpected null", "unexpected branch", "unexpected value", "failed prediction", "unexpected throw",
	}[r]
}

// Event returns what a profile records when code has trapped for the reason.
func (r TrapReason) Event() ir.Event { return ir.FirstTrap + ir.Event(r) }

// A Location says where the value for a register is: in a machine register, or else constant.
type Location struct {
	Constant  heap.Value
	Register  ir.Reg // In the window of the outermost scope.
	Machine   uint8
	InMachine bool
}

// Registers are the machine's, by number, as compiled code left them.
type Registers [32]uint64

// spill makes the windows of the scopes what the interpreter's would be.
func (s *State) spill(window Window, machine *Registers) {
	for _, l := range s.Pending {
		v := l.Constant
		if l.InMachine {
			v = heap.Value(machine[l.Machine])
		}
		*window.At(l.Register) = v
	}
	// The collector would trace the dead locals of inlined methods, which were never stored.
	for scope, index := s.Scope, s.Index; scope.Caller != nil; scope, index = scope.Caller, scope.Call {
		for r := range scope.Code.Roots(index).All() {
			if !scope.keeps(index, r) {
				*window.At(scope.Base + r) = 0
			}
		}
	}
}

// A CodeMap says what the return addresses on a stack stand for.
type CodeMap interface {
	// StateAt returns the state at a return address in a compiled method.
	StateAt(returnAddress uintptr) *State
	// EntryReturn is where a compiled frame returns to that has a record, which lies next to that address.
	EntryReturn() uintptr
	// InvalidatedReturn is where a callee returns to once its caller's code has been invalidated.
	InvalidatedReturn() uintptr
}
