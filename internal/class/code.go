package class

import (
	"sync/atomic"
	"unsafe"

	"gojava/internal/class/ccall"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// Code is a method ready to run. The interpreter makes it at the method's first call.
type Code struct {
	// Compiled is the address that compiled code calls: that of a stub that interprets, until there is better.
	Compiled uintptr
	// Direct is the address that optimised code calls, with the first arguments in machine registers. Unless the
	// method is optimised too, it is that of a stub which stores them and goes on to Compiled.
	Direct     uintptr
	Entry      *ir.Insn
	FrameBytes uintptr
	Method     *Method
	*ir.Body
	ReturnsReference bool
	HasNoIntrinsic   bool  // This spares looking for one at each call site.
	Probed           bool  // A debugger may stop in it, so it is interpreted. This changes while the world is stopped.
	Heat             int32 // The compiler's measure of how much it has been interpreted.

	cCall atomic.Pointer[ccall.Plan]
}

// CCall returns how a native method calls C, or nil if it is not known to.
func (c *Code) CCall() *ccall.Plan { return c.cCall.Load() }

// SetCCall records that a native method calls C. The compiler looks at it afresh, if it has given it up.
func (c *Code) SetCCall(plan *ccall.Plan) {
	c.cCall.Store(plan)
	c.Heat = 0
}

// IndexOf returns the index of one of the code's instructions.
func (c *Code) IndexOf(in *ir.Insn) int {
	return int(uintptr(unsafe.Pointer(in))-uintptr(unsafe.Pointer(c.Entry))) / ir.InsnSize
}

// A CallSite is a linked invokedynamic or signature-polymorphic call: it calls Code, with Appendix
// after the arguments.
type CallSite struct {
	Code     *Code
	Appendix heap.Ref
}

// HandleLayout leads from a method handle to the method that runs it: form.vmentry's target.
type HandleLayout struct{ Form, Entry, Target heap.Offset }

// MemberTarget returns the method that a resolved MemberName stands for.
func (u *Universe) MemberTarget(member heap.Ref) *Method {
	target := u.ClassOf(member).Ancestor(MemberNameClass).DeclaredField(TargetField, "")
	return u.MethodByID(MethodID(target.Get(member).Long()))
}
