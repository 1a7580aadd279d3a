package interp

import (
	"sync/atomic"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/object"
	"gojava/internal/thread"
	"gojava/internal/throw"
)

// racing sends synchronisation through the driver, which tells Go's race detector of it.
const racing = thread.Race

// Run implements [java.Engine].
func (t *Interpreter) Run(code *class.Code, args ...heap.Value) (heap.Value, error) {
	caller := t.stack.Position
	if !t.stack.PushFromGo(code, args) {
		return heap.Void, stackOverflow()
	}
	window := t.stack.FP
	thrown := t.drive()
	t.stack.Position = caller
	if thrown != nil {
		t.Keep(thrown.Ref)
		return heap.Void, thrown
	}
	result := *window.At(0)
	if code.ReturnsReference {
		t.Keep(result.Ref())
	}
	return result, nil
}

func stackOverflow() error { return throw.New(throw.StackOverflowError, "") }

// drive runs until the method that Go called has returned or thrown.
func (t *Interpreter) drive() (thrown *object.Thrown) {
	outer := t.mark
	t.mark, t.arrived = t.Mark(), true
	if t.interpret() {
		t.runner.Run()
	}
	thrown, t.thrown, t.mark = t.thrown, nil, outer
	return thrown
}

// interpret is drive, but stops and reports true as soon as compiled code is to run.
func (t *Interpreter) interpret() bool {
	for t.thrown == nil {
		if t.arrived && t.enterCompiled() {
			return true
		}
		t.loop()
		switch {
		case t.stack.HasReturnedToGo():
			return false
		case t.stack.HasReturnedToCompiled():
			t.runner.Return()
			return true
		case t.budget < 0:
			if t.tick() {
				return true
			}
		case !t.arrived:
			t.finish(t.step())
		}
	}
	return false
}

// finish ends an instruction that the driver has run.
func (t *Interpreter) finish(err error) {
	if err == thread.ErrUnmounting { //nolint:errorlint // It is never wrapped.
		t.thrown = &t.Machine.unmounting
	} else if err != nil && err != errFramesChanged { //nolint:errorlint // Nor is this.
		t.thrown = t.unwind(err)
	}
	t.ReleaseTo(t.mark)
}

// tick is what a thread does between two stretches of the loop. It reports whether compiled code is to go on with the frame.
func (t *Interpreter) tick() bool {
	t.budget = ticks
	return !t.poll() && t.Machine.Compiler != nil && !t.traced && t.sample()
}

// poll is a safepoint at which the thread heeds requests. It reports whether there were any, after
// which the frames may have changed.
func (t *Interpreter) poll() bool {
	t.Poll()
	asked := t.asked
	if asked {
		t.arrived = false
		t.finish(t.heed(nil))
	}
	return asked
}

// step runs the instruction at pc in full. It goes by what the translator emitted, as another thread
// may have rewritten the instruction since the loop gave up on it.
func (t *Interpreter) step() error {
	code, in := t.stack.Top.Code, t.stack.PC
	info := &code.Info[code.IndexOf(in)]
	var err error
	switch op := info.Op; op {
	case ir.Native:
		err = t.callNative(code, in)
	case ir.Probe:
		return t.probe(code)
	case ir.Hook:
		return t.callHook(code, in)
	case ir.InvokeVirtual, ir.InvokeSpecial, ir.InvokeStatic, ir.InvokeInterface:
		if t.runIntrinsic() {
			return nil
		}
		return t.invoke(code.Method, in, info)
	case ir.InvokeDynamic:
		return t.invokeDynamic(code.Method, in, info)
	case ir.Throw:
		return t.Raise(t.stack.FP.Ref(in.B))
	case ir.MonitorEnter, ir.MonitorExit:
		err = t.monitor(t.stack.FP.Ref(in.B), op == ir.MonitorEnter)
	case ir.DivI, ir.RemI, ir.DivL, ir.RemL:
		return throw.New(throw.ArithmeticException, "/ by zero")
	case ir.RemF:
		*t.stack.FP.At(in.A) = heap.Float(float32(ir.Remainder(float64(t.stack.FP.F(in.B)), float64(t.stack.FP.F(in.C)))))
	case ir.RemD:
		t.stack.FP.SetD(in.A, ir.Remainder(t.stack.FP.D(in.B), t.stack.FP.D(in.C)))
	case ir.Length:
		return nullPointer()
	case ir.Ldc:
		err = t.loadConstant(code.Method.Version, in, info)
	case ir.GetField, ir.PutField, ir.GetStatic, ir.PutStatic:
		err = t.accessField(code.Method, in, info)
	case ir.New:
		err = t.newObject(code.Method, in, info)
	case ir.NewArray, ir.MultiNewArray:
		err = t.newArray(code.Method.Version, in, info)
	case ir.CheckCast, ir.InstanceOf:
		err = t.testType(code.Method.Version, in, info)
	default:
		err = t.accessElement(in, op)
	}
	if err == nil {
		t.stack.PC = in.Next()
	}
	return err
}

// rewrite replaces a symbolic instruction with a resolved one, keeping its registers. The op goes
// last, so a thread that sees it sees its operands. Threads that race write the same.
//
//go:norace
func rewrite(in *ir.Insn, with ir.Insn) {
	in.X, in.Y = with.X, with.Y
	if racing { // To the detector, the store below would race with readers of A, which it leaves as it is.
		thread.RaceReleaseAt(unsafe.Pointer(in))
		*(*uint16)(unsafe.Pointer(in)) = uint16(with.Op) | uint16(with.Aux)<<8
		return
	}
	atomic.StoreUint32((*uint32)(unsafe.Pointer(in)), uint32(with.Op)|uint32(with.Aux)<<8|uint32(in.A)<<16)
}

// pointingTo returns an instruction whose operand is a pointer that Go's collector cannot see.
// Something that the instruction's class keeps alive must also refer to the target.
func pointingTo[T any](op ir.Op, target *T) ir.Insn {
	return ir.Insn{Op: op}.WithWide(int64(uintptr(unsafe.Pointer(target))))
}

func nullPointer() error { return throw.New(throw.NullPointerException, "") }

func (t *Interpreter) monitor(object heap.Ref, enter bool) error {
	switch {
	case object == heap.Null:
		return nullPointer()
	case enter && t.Machine.Debugger != nil:
		t.lock(object)
	case enter:
		return t.LockOrUnmount(object)
	case t.Unlock(object) != nil:
		return throw.New(throw.IllegalMonitorStateException, "")
	}
	return nil
}
