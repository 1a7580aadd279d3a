package jit

import (
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/amd64"
	"gojava/internal/loader"
	"gojava/internal/thread"
)

// Compiled code runs with the stack of frame records as its machine stack, where a frame that
// compiled code has called takes just a return address. Arguments are in the callee's window, the
// callee's Code is in AX, and the result comes back in AX. A call keeps only these registers:
const (
	frameReg   = amd64.BP  // The window of the running unit's method.
	budgetReg  = amd64.R13 // Counts calls and turns of loops down to the next poll.
	heapReg    = amd64.R14
	contextReg = amd64.R15
)

// budget keeps a thread in compiled code for some tens of microseconds at a time. Go cannot
// interrupt it there.
const budget = 20000

// A Reason is why compiled code has stopped.
type Reason uint32

// The reasons. In all but the first, SP points to a return address.
const (
	Returned Reason = iota // The code that was entered has returned its Result.
	Calling                // Callee, whose window is FP, has no compiled code, or found no stack or budget.
	Exited                 // At a Site.
	Faulted                // See FaultSite.
	helping                // For a job, which Serve does not hear of.
)

// A Context passes one thread's state between Go and compiled code.
type Context struct {
	Limit uintptr // The most bytes that may lie between SP and the end of the innermost frame.
	Self  heap.Ref

	thread  *thread.Thread
	lockID  uint32
	spans   *[heap.NumSizeClasses]heap.Span
	classes *[heap.MaxShapes]*loader.Class
	stubs

	SP, FP unsafe.Pointer
	Result heap.Value
	Callee *loader.Code
	Reason Reason

	// Serve is called each time that compiled code stops. It says where to go on with Enter, Return
	// or Resume, or reports false to end Run.
	Serve func() bool
	// Intrinsic offers a call to the Go function that its instruction points to.
	Intrinsic func(in *ir.Insn, arguments []heap.Value) (result heap.Value, done bool)

	base             unsafe.Pointer
	budget           int
	target, entry    uintptr
	fault            uintptr
	done             bool // The answer of a job.
	goSP, goBP, goPC uintptr
	Registers
}

// Registers are the machine's at a Site.
type Registers [amd64.NumRegs]uint64

// NewContext returns a context whose exported fields are yet to be set.
func (c *Compiler) NewContext(t *thread.Thread) *Context {
	return &Context{
		thread: t, lockID: t.LockID, spans: &t.Allocator.Spans,
		classes: c.classes.Table(), stubs: c.stubs, base: c.classes.Heap.Base(), budget: budget,
	}
}

// Enter goes on with a frame that has a record at SP, in the compiled code at an address.
func (cx *Context) Enter(code *loader.Code, address uintptr) {
	cx.Callee, cx.entry, cx.target = code, address, cx.enter
}

// Return goes on at the return address at SP, with the Result.
func (cx *Context) Return() { cx.target = cx.ret }

// Resume is Return to a Site, with its Registers.
func (cx *Context) Resume() { cx.target = cx.restore }

// Spent reports whether the thread is due to poll, and renews the budget if so.
func (cx *Context) Spent() bool {
	spent := cx.budget < 0
	if spent {
		cx.budget = budget
	}
	return spent
}

// Entered reports whether a return address is that of Enter, so that a record lies next to it.
func (c *Compiler) Entered(returnAddress uintptr) bool { return returnAddress == c.stubs.returned }

func inContext(offset uintptr) amd64.Operand { return amd64.At(contextReg, int32(offset)) }

// saved is where a context has a register while Go runs.
func saved(r amd64.Reg) amd64.Operand {
	return inContext(unsafe.Offsetof(Context{}.Registers) + 8*uintptr(r))
}

func inStubs(offset uintptr) amd64.Operand {
	return inContext(unsafe.Offsetof(Context{}.stubs) + offset)
}
