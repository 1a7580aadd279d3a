// Package abi is what machine code and Go agree on: the context that they pass a thread's state in,
// and the offset of every field that machine code reads. To move or retype a field that is named
// here is to change generated code.
//
// Compiled code runs with a stack's control words as its machine stack (see package frame). The
// arguments of a call are in the callee's window, and the callee's class.Code is in the register that
// the result comes back in. A call keeps only the registers for the window, the budget, the heap's
// base and the [Context].
//
// Machine code never calls Go. It saves its state in the context and jumps back to the assembly
// function that entered it, which calls a [Server] and then jumps to wherever that has said.
package abi

import (
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
)

// Budget is how many calls and turns of loops compiled code makes between polls. That takes some tens
// of microseconds, during which Go cannot interrupt the thread.
const Budget = 20000

// A Stop is why compiled code has stopped.
type Stop uint32

// The stops. In all but the first, SP points to a return address.
const (
	Returned    Stop = iota // The code that was entered has returned its Result.
	Calling                 // Callee, whose window is FP, has no compiled code, or found no stack or budget.
	Exited                  // At a frame.State.
	Faulted                 // The return address is that of an instruction that faulted.
	Invalidated             // A method whose window is FP has returned its Result to code that is invalid.
	Helping                 // For a Helper.
)

// A Helper is work that Go does for compiled code without a look at its frames, and so several times
// sooner than a frame.Step. It must not block, throw or reach a safepoint. It has two Operands, and
// may set Result and Answer.
type Helper uint32

// The helpers.
const (
	RefillSpan   Helper = iota // The span at the second operand, if the thread has more free cells of its size.
	TryLock                    // An object, if that needs no wait.
	TryUnlock                  // An object, if the thread holds it.
	TestSubtype                // Whether the class with the first ID is a subtype of that with the second.
	Remainder                  // Of two doubles.
	RunIntrinsic               // The Leaf of the row at the first operand, on as many arguments in the window as the second says.
)

// Stubs are the addresses of the routines that all compiled code shares.
type Stubs struct {
	// Compiled code calls or jumps to these.
	Exit      uintptr // Called at a frame.State.
	Interpret uintptr // Stands for a method that is not compiled.
	Subtype   uintptr // Compares two classes.
	Help      uintptr // Called for a Helper.
	CountType uintptr // Counts the class of an object in an ir.Types.
	Spread    uintptr // The class.Code.Direct of a method that is not optimised.

	// These are return addresses, and where the signal handler sends a thread.
	EntryReturn, InvalidatedReturn, Faulted uintptr

	// FromGo switches stacks, and goes on at the context's Target, which is one of the rest.
	FromGo uintptr
	Enter  uintptr // Calls Entry, with Callee.
	Return uintptr // Returns Result to the address at SP.
	Resume uintptr // Is Return, after restoring the Registers.
	Helped uintptr // Is Return, after a Helper.
}

// A Context passes one thread's state between Go and compiled code. What compiled methods read comes
// first, where it takes the shortest instructions.
type Context struct {
	Limit   uintptr // See frame.Stack.
	Self    heap.Ref
	LockID  uint32
	Spans   *[heap.NumSizeClasses]heap.Span
	Classes *[heap.MaxShapes]*class.Class
	Stubs   Stubs

	HeapBase      unsafe.Pointer
	Budget        int
	SP, FP        unsafe.Pointer
	Stop          Stop
	Helper        Helper
	Operands      [2]uint64
	Answer        bool
	Result        heap.Value
	Callee        *class.Code
	Target, Entry uintptr
	Fault         uintptr
	Registers     frame.Registers

	GoSP, GoFP, GoPC uintptr

	Wrapper WrapperState
}

// A Server is called each time that compiled code stops. It sets the context's Target, or reports false to end the run.
type Server interface {
	Serve() bool
}
