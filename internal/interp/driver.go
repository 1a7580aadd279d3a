package interp

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit"
	"gojava/internal/loader"
	"gojava/internal/thread"
	"gojava/internal/throw"
)

const (
	// weaklyOrdered says that the processor needs fences where amd64 needs none.
	weaklyOrdered = runtime.GOARCH != "amd64"
	// racing sends synchronisation through the driver, which tells Go's race detector of it.
	racing = thread.Race

	// entryCost is charged to the Java stack for each call from Go, so that recursion through
	// natives and class loading ends in a StackOverflowError before Go's own stack is huge.
	entryCost = 256
)

// Run implements [java.Engine].
func (t *Thread) Run(code *loader.Code, args ...heap.Value) (heap.Value, error) {
	pc, fp, top := t.pc, t.fp, t.top
	window := frame{unsafe.Add(fp.p, top.code.FrameBytes+entryCost)}
	if !t.fits(window, code) {
		return heap.Void, stackOverflow()
	}
	copy(window.window(0, len(args)), args)
	t.top = top.pushRaw(unsafe.Pointer(pc), fp.p).push(&t.Machine.exit[0], code)
	t.pc, t.fp = code.Entry, window
	thrown := t.drive()
	t.pc, t.fp, t.top = pc, fp, top
	if thrown != nil {
		t.Keep(thrown.Ref)
		return heap.Void, thrown
	}
	result := *window.at(0)
	if code.ReturnsReference {
		t.Keep(result.Ref())
	}
	return result, nil
}

func (t *Thread) fits(window frame, code *loader.Code) bool {
	return uintptr(window.p)+code.FrameBytes+recordSize-uintptr(unsafe.Pointer(t.top)) <= t.limit
}

func stackOverflow() error { return throw.New(throw.StackOverflowError, "") }

// drive runs until the method that Go called has returned or thrown.
func (t *Thread) drive() (thrown *loader.Thrown) {
	outer := t.mark
	t.mark, t.arrived = t.Mark(), true
	if t.interpret() {
		jit.Run(t.cx)
	}
	thrown, t.thrown, t.mark = t.thrown, nil, outer
	return thrown
}

// interpret is drive, but stops and reports true as soon as compiled code is to run.
func (t *Thread) interpret() bool {
	m := t.Machine
	for t.thrown == nil {
		if t.arrived && t.enterCompiled() {
			return true
		}
		switch t.loop(); {
		case t.pc == &m.exit[1]:
			return false
		case t.pc == &m.resume[1]:
			t.returnToCompiled(unsafe.Pointer(t.top), t.fp, *t.fp.at(0))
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
func (t *Thread) finish(err error) {
	if err != nil {
		t.thrown = t.unwind(err)
	}
	t.ReleaseTo(t.mark)
}

// tick is what a thread does between two stretches of the loop. It reports whether compiled code is to take over.
func (t *Thread) tick() bool {
	t.budget = ticks
	return !t.poll() && t.Machine.compiler != nil && t.sample()
}

// poll is a safepoint at which the thread heeds requests. It reports whether there were any, after
// which the frames may have changed.
func (t *Thread) poll() bool {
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
func (t *Thread) step() error {
	code, in := t.top.code, t.pc
	info := &code.Info[indexOf(code, in)]
	var err error
	switch op := info.Op; op {
	case ir.Native:
		err = t.callNative(code, in)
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
		return t.Raise(t.fp.ref(in.B))
	case ir.MonitorEnter, ir.MonitorExit:
		err = t.monitor(t.fp.ref(in.B), op == ir.MonitorEnter)
	case ir.DivI, ir.RemI, ir.DivL, ir.RemL:
		return throw.New(throw.ArithmeticException, "/ by zero")
	case ir.RemF:
		*t.fp.at(in.A) = heap.Float(float32(ir.Remainder(float64(t.fp.f(in.B)), float64(t.fp.f(in.C)))))
	case ir.RemD:
		t.fp.setD(in.A, ir.Remainder(t.fp.d(in.B), t.fp.d(in.C)))
	case ir.Length:
		return nullPointer()
	case ir.Ldc:
		err = t.loadConstant(code.Method.Class, in, info)
	case ir.GetField, ir.PutField, ir.GetStatic, ir.PutStatic:
		err = t.accessField(code.Method, in, info)
	case ir.New:
		err = t.newObject(code.Method, in, info)
	case ir.NewArray, ir.MultiNewArray:
		err = t.newArray(code.Method.Class, in, info)
	case ir.CheckCast, ir.InstanceOf:
		err = t.testType(code.Method.Class, in, info)
	default:
		err = t.accessElement(in, op)
	}
	if err == nil {
		t.pc = next(in)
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

func (t *Thread) monitor(object heap.Ref, enter bool) error {
	switch {
	case object == heap.Null:
		return nullPointer()
	case enter:
		t.Lock(object)
	case t.Unlock(object) != nil:
		return throw.New(throw.IllegalMonitorStateException, "")
	}
	return nil
}
