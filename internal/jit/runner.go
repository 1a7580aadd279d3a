package jit

import (
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/intrinsic"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	"gojava/internal/object"
	"gojava/internal/throw"
)

// A runner runs one thread's compiled code, and serves it when it stops.
type runner struct {
	cx          abi.Context
	compiler    *Compiler
	thread      *object.Mutator
	stack       *frame.Stack
	interpreter frame.Interpreter
}

// NewRunner returns the runner for a thread, which is in Java state.
func (c *Compiler) NewRunner(t *object.Mutator, stack *frame.Stack, interpreter frame.Interpreter) frame.Runner {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stacks[stack] = struct{}{}
	r := c.spareRunner()
	*r = runner{compiler: c, thread: t, stack: stack, interpreter: interpreter, cx: abi.Context{
		LockID: t.LockID, Spans: &t.Allocator.Spans, Classes: c.classes.Table(), Stubs: c.code.stubs,
		HeapBase: c.classes.Heap.Base(), Budget: c.budget(),
	}}
	r.readyForWrappers()
	return r
}

func (c *Compiler) budget() int {
	if c.options.DeoptimizeRandom {
		return randomBudget
	}
	return abi.Budget
}

// Close implements [frame.Runner].
func (r *runner) Close() {
	r.compiler.mu.Lock()
	defer r.compiler.mu.Unlock()
	delete(r.compiler.stacks, r.stack)
	r.compiler.keepSpare(r)
}

// Enter implements [frame.Runner].
func (r *runner) Enter(address uintptr) {
	r.cx.Callee, r.cx.Entry = r.stack.Top.Code, address
	r.goOn(r.cx.Stubs.Enter, unsafe.Pointer(r.stack.Top), r.stack.FP)
}

// Return implements [frame.Runner].
func (r *runner) Return() {
	r.cx.Result = *r.stack.FP.At(0)
	r.goOn(r.cx.Stubs.Return, unsafe.Pointer(r.stack.Top), r.stack.FP)
}

// Run implements [frame.Runner].
func (r *runner) Run() { thisProcessor().run(&r.cx, r) }

// goOn says where compiled code is to go on.
func (r *runner) goOn(stub uintptr, sp unsafe.Pointer, fp frame.Window) {
	cx := &r.cx
	cx.Target, cx.SP, cx.FP = stub, sp, fp.P
	cx.Limit, cx.Self = r.stack.Limit, r.thread.Self
}

// Serve implements [abi.Server].
func (r *runner) Serve() bool {
	cx, stack := &r.cx, r.stack
	sp, fp := cx.SP, frame.Window{P: cx.FP}
	switch cx.Stop {
	case abi.Helping:
		r.help()
		return true
	case abi.Calling:
		if cx.Wrapper.Need != abi.NoNeed {
			return r.serveWrapper()
		}
		return r.serveCall(sp, fp, cx.Callee)
	case abi.Exited:
		return r.serveExit(sp, fp)
	case abi.Returned:
		stack.Top, stack.FP = (*frame.Record)(sp), fp
		stack.Pop()
		stack.Complete(cx.Result)
		if stack.HasReturnedToGo() {
			return false
		}
		if !stack.HasReturnedToCompiled() {
			r.compiler.Called(stack.Top.Code)
		}
	case abi.Invalidated:
		return r.serveInvalidated(sp, fp)
	case abi.Faulted:
		state, expected := r.compiler.code.faultState(*(*uintptr)(sp))
		if state != nil && state.Layout != nil {
			*(*uintptr)(sp)++ // See the state's Offset.
			r.deoptimize(r.enterRuntime(state, sp, fp))
		} else if state != nil {
			stack.Deoptimize(state, sp, fp, &cx.Registers)
		}
		if !expected {
			panic("a memory fault in compiled code")
		}
	}
	return r.interpreter.Interpret(false)
}

// isBudgetSpent reports whether compiled code has stopped in order to poll, and renews the budget if so.
func (r *runner) isBudgetSpent() bool {
	spent := r.cx.Budget < 0
	if spent {
		r.cx.Budget = r.compiler.budget()
	}
	return spent
}

// serveCall starts a method that compiled code could not run.
func (r *runner) serveCall(sp unsafe.Pointer, fp frame.Window, code *class.Code) bool {
	c, stack, interpreter := r.compiler, r.stack, r.interpreter
	hadRecord := stack.IsEntry(sp) // Then the interpreter made the call, and has checked for room.
	stack.PushFromCompiled(sp, fp, code)
	if !hadRecord && !stack.Fits(fp, code) {
		stack.EnterRuntime(sp, fp)
		interpreter.Throw(throw.New(throw.StackOverflowError, ""))
		return interpreter.Interpret(false)
	}
	mayEnter := r.isBudgetSpent()
	if mayEnter {
		r.deoptimizeAtRandom()
	}
	if interpreter.Safepoint() {
		interpreter.Heed()
		return interpreter.Interpret(false)
	}
	if isDue := c.isDue(code); isDue || mayEnter {
		return interpreter.Interpret(isDue || !hadRecord) // Or a routine that spends the budget and declines would be entered for ever.
	}
	if code.Compiled == c.Uncompiled() {
		c.Called(code)
		mayEnter = c.readyRoutine(code) || c.options.Eager
	}
	if hadRecord || code.Info[0].Op != ir.Native {
		return interpreter.Interpret(mayEnter)
	}
	if !interpreter.CallNative() {
		return interpreter.Interpret(false)
	}
	r.cx.Result = *fp.At(code.Entry.A)
	r.goOn(r.cx.Stubs.Return, sp, fp)
	return true
}

// serveExit deoptimises the frame that has exited, and does what its state asks. If compiled code can
// then resume, that only takes putting back the return addresses and the machine's registers.
func (r *runner) serveExit(sp unsafe.Pointer, fp frame.Window) bool {
	returnAddress := *(*uintptr)(sp)
	u := r.compiler.code.unitBefore(returnAddress)
	state := u.stateAt(returnAddress)
	if state.Layout != nil {
		return r.serveOptimized(u, r.enterRuntime(state, sp, fp))
	}
	registers := r.cx.Registers // Serving may run other compiled code.
	undo := r.stack.Deoptimize(state, sp, fp, &registers)
	if !r.compiler.noteExit(u, state) || !r.perform(state.Action) || u.invalid {
		return r.interpreter.Interpret(false)
	}
	if state.Action == frame.Poll && u.profiling {
		if loop := r.compiler.polled(u, state); loop != nil {
			return r.replaceFrame(loop)
		}
	}
	r.stack.Revert(undo)
	r.cx.Registers = registers
	r.goOn(r.cx.Stubs.Resume, sp, fp)
	return true
}

// replaceFrame goes on in the code for a loop, if the innermost frame is at its header. Otherwise the interpreter will get there.
func (r *runner) replaceFrame(loop *unit) bool {
	if r.stack.Top.Code != loop.code || r.stack.Index() != loop.index {
		return r.interpreter.Interpret(false)
	}
	r.Enter(loop.address)
	return true
}

// perform reports whether the action leaves the frames as compiled code expects to find them.
func (r *runner) perform(action frame.Action) bool {
	switch action {
	case frame.Poll:
		r.isBudgetSpent()
		return !r.interpreter.Safepoint() // The reference maps allow for an exception only at the next branch.
	case frame.Step:
		in := r.stack.PC
		if r.interpreter.Step() {
			r.cx.Result = *r.stack.FP.At(in.A)
			return true
		}
	}
	return false
}

// intrinsicCost is charged to the budget, as an intrinsic may be given a long array.
const intrinsicCost = abi.Budget / 50

// help runs the [abi.Helper] that compiled code has stopped for.
func (r *runner) help() {
	cx, t := &r.cx, r.thread
	first, second := cx.Operands[0], cx.Operands[1]
	switch cx.Helper {
	case abi.RefillSpan:
		sizeClass := (uintptr(second) - uintptr(unsafe.Pointer(cx.Spans))) / uintptr(abi.SpanSize)
		cx.Answer = t.Allocator.Refill(uint8(sizeClass))
	case abi.TryLock:
		cx.Answer = t.TryLock(heap.Ref(first))
	case abi.TryUnlock:
		cx.Answer = t.Unlock(heap.Ref(first)) == nil
	case abi.TestSubtype:
		cx.Answer = cx.Classes[heap.ShapeID(first)].TestSubtype(cx.Classes[heap.ShapeID(second)])
	case abi.Remainder:
		cx.Result = heap.Double(ir.Remainder(heap.Value(first).Double(), heap.Value(second).Double()))
	case abi.RunIntrinsic:
		row := *(**intrinsic.Row)(unsafe.Pointer(&cx.Operands[0]))
		cx.Result, cx.Answer = row.Leaf(t, unsafe.Slice((*heap.Value)(cx.FP), second))
		cx.Budget -= intrinsicCost
	}
	cx.Target = cx.Stubs.Helped
}
