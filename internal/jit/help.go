package jit

import (
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
)

// A job is work that Go does for compiled code without a look at its frames, and so several times
// sooner than a Step. It must not block, throw or reach a safepoint. Its operands are in AX and CX.
type job uint8

const (
	refill       job = iota // The span at CX, if the thread has more free cells of its size.
	lock                    // The object in AX, if that needs no wait.
	unlock                  // The object in AX, if the thread holds it.
	testSubtype             // Whether the class with the ID in AX is a subtype of that in CX.
	remainder               // Of the doubles in AX and CX.
	runIntrinsic            // That of the instruction at AX, on the arguments at CX. It sets the Result.
)

// intrinsicCost is charged to the budget, as an intrinsic may be given a long array.
const intrinsicCost = budget / 50

// help does the job that compiled code has stopped for.
func (cx *Context) help() {
	first, second := cx.Registers[x.AX], cx.Registers[x.CX]
	var done bool
	switch t := cx.thread; job(cx.Registers[x.DX]) {
	case refill:
		done = t.Allocator.Refill(uint8((uintptr(second) - uintptr(unsafe.Pointer(cx.spans))) / unsafe.Sizeof(heap.Span{})))
	case lock:
		done = t.TryLock(heap.Ref(first))
	case unlock:
		done = t.Unlock(heap.Ref(first)) == nil
	case testSubtype:
		done = cx.classes[heap.ShapeID(first)].TestSubtype(cx.classes[heap.ShapeID(second)])
	case remainder:
		cx.Result = heap.Double(ir.Remainder(heap.Value(first).Double(), heap.Value(second).Double()))
	case runIntrinsic:
		in := *(**ir.Insn)(unsafe.Pointer(&cx.Registers[x.AX]))
		cx.Result, done = cx.Intrinsic(in, unsafe.Slice(*(**heap.Value)(unsafe.Pointer(&cx.Registers[x.CX])), in.C))
		cx.budget -= intrinsicCost
	}
	cx.done, cx.target = done, cx.helped
}

// help has Go do a job. Then AX has the Result, and the flags say Equal if the answer is yes.
func (c *compilation) help(j job) {
	for reg := range (c.taken & floating).all {
		c.Put(x.W64, saved(reg), reg)
	}
	c.Const(x.DX, int64(j))
	c.Unary(x.Call, x.W32, inStubs(unsafe.Offsetof(stubs{}.help)))
	for reg := range (c.taken & floating).all {
		c.Move(reg, saved(reg))
	}
}
