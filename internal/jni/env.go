package jni

import (
	"errors"
	"fmt"
	"path/filepath"
	"unsafe"

	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/sys"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

// An Env is a thread's JNIEnv. C's pointer is to the Env itself.
type Env struct {
	functions *[slotCount]c.Pointer
	inGo      *[slotCount]c.Pointer
	heapBase  unsafe.Pointer
	pending   heap.Ref // The exception that is thrown when the native method returns.

	// These are for the functions that stay out of Go.
	libc        c.Routines
	stringValue heap.Offset
	stringCoder heap.Offset // Zero if strings have none.
	buffers     bufferLayout

	*java.Env
	// C runs the thread's C. A virtual thread has one only between Enter and Leave.
	C *c.Thread

	vm         *VM
	attached   *exec.JavaThread // Set if C made the thread.
	virtual    bool
	takenOver  bool // See TakeOver.
	depth      int  // How many calls of Enter are open.
	locals     table
	frames     []scope    // Those around each open PushLocalFrame.
	firstFrame int        // The first of frames that belongs to the running native method.
	monitors   []heap.Ref // Entered by MonitorEnter, once for each entry.
	args       []heap.Value
}

// cHeadroom is the stack that any call of C starts with, at least.
const cHeadroom = 1 << 20

// Enter readies a thread to call C. Leave must follow, unless it fails.
func (vm *VM) Enter(t *java.Env) (*Env, error) {
	e, _ := t.CSide.(*Env)
	if e == nil || e.C == nil {
		var err error
		if e, err = vm.connect(t, e); err != nil {
			return nil, err
		}
	}
	if !e.C.HasRoom(cHeadroom) {
		return nil, throw.New(throw.StackOverflowError, "")
	}
	e.depth++
	return e, nil
}

// connect gives a thread a stack for C, and an Env if it has none.
func (vm *VM) connect(t *java.Env, e *Env) (*Env, error) {
	err := vm.start()
	var side *c.Thread
	if err == nil {
		side, err = newSide(t)
	}
	switch {
	case errors.Is(err, c.ErrStatic):
		return nil, throw.New(throw.UnsatisfiedLinkError, err.Error())
	case err != nil:
		return nil, throw.New(throw.OutOfMemoryError, err.Error())
	case e == nil:
		e = vm.newEnv(t)
		e.virtual = t.IsVirtual()
	}
	e.C = side
	side.Owner = e
	return e, nil
}

// newSide locks a thread to a kernel thread, which a virtual one must first borrow.
func newSide(t *java.Env) (*c.Thread, error) {
	if t.IsVirtual() {
		t.BorrowKernelThread()
	}
	side, err := c.NewThread(2*t.StackSize + cHeadroom)
	if err != nil && t.IsVirtual() {
		t.ReturnKernelThread()
	}
	return side, err
}

func (vm *VM) newEnv(t *java.Env) *Env {
	e := &Env{functions: &vm.functions, inGo: &vm.inGo, heapBase: t.Heap.Base(), libc: c.MemoryRoutines(), Env: t, vm: vm}
	e.stringValue, e.stringCoder = t.Classes.Known.StringValue, t.Classes.Known.StringCoder
	t.CSide = e
	vm.mu.Lock()
	defer vm.mu.Unlock()
	vm.envs[e] = struct{}{}
	return e
}

// Leave ends an Enter. A virtual thread gives back its kernel thread, as it may change carriers under java.
func (e *Env) Leave() {
	e.depth--
	if e.virtual && e.depth == 0 {
		e.C.Close()
		e.C = nil
		e.ReturnKernelThread()
	}
}

// ThreadEnded implements [java.CSide].
func (e *Env) ThreadEnded() {
	if e.C != nil && e.attached == nil {
		e.C.Retire()
	}
	e.vm.mu.Lock()
	defer e.vm.mu.Unlock()
	delete(e.vm.envs, e)
}

// Outside runs f, which may use e.C, outside Java state.
func (e *Env) Outside(f func()) {
	e.LeaveJava()
	f()
	e.EnterJava()
}

// Invoke is [c.Thread.Invoke], outside Java state.
func (e *Env) Invoke(function c.Pointer, stack []uint64) {
	e.LeaveJava()
	e.C.Invoke(function, stack)
	e.EnterJava()
}

// pointer returns the JNIEnv*.
func (e *Env) pointer() c.Pointer { return c.Pointer(unsafe.Pointer(e)) }

// A call is the arguments of a function of JNIEnv. Number 0 is the JNIEnv* itself.
type call struct{ *c.Frame }

func (a call) int(i int) int32         { return int32(a.Ints[i]) }
func (a call) pointer(i int) c.Pointer { return c.Pointer(a.Ints[i]) }
func (a call) handle(i int) handle     { return handle(a.Ints[i]) }

// A word is the result of a function, of whatever type.
type word uint64

// The results that tell of success and failure.
const (
	ok           word = 0
	failed            = ^word(0) // JNI_ERR
	detached          = ^word(1)
	wrongVersion      = ^word(2)
)

func truth(b bool) word { return word(heap.Bool(b)) }

// A function is one of JNIEnv's. Its error becomes the pending exception, and its word is returned all the same.
type function func(e *Env, a call) (word, error)

func (vm *VM) handler(f function) c.Handler {
	return func(side *c.Thread, frame *c.Frame) {
		e, _ := side.Owner.(*Env)
		switch {
		case e == nil:
			vm.Supervisor.CrashedInC(nil, "a JNIEnv was used on a thread that is not attached")
		case e.attached != nil:
			e.attached.Guard(func() { e.serve(f, frame) })
		default:
			e.serve(f, frame)
		}
	}
}

func (e *Env) serve(f function, frame *c.Frame) {
	wasOutside := !e.IsInJava()
	if wasOutside {
		e.EnterJava()
	}
	mark := e.Mark()
	result, err := f(e, call{frame})
	if err != nil {
		e.pending = e.Throwable(err).Ref
	}
	frame.Ints[0], frame.Floats[0] = uint64(result), uint64(result)
	e.ReleaseTo(mark)
	if wasOutside {
		e.LeaveJava()
	}
}

// crashed reports a fault in C.
func (vm *VM) crashed(side *c.Thread, fault c.Fault) {
	var t *java.Env
	if e, _ := side.Owner.(*Env); e != nil {
		t = e.Env
		t.EnterJava()
	}
	where := "code of no library"
	// The thread's own stack may be what has run out.
	_ = c.With(func(spare *c.Thread) { // If there is no other, the report does without the name.
		if place, known := spare.PlaceOf(fault.PC); known {
			where = fmt.Sprintf("%s, at %s+%#x", place.File, nameOrFile(place), place.Offset)
		}
	})
	vm.Supervisor.CrashedInC(t, fmt.Sprintf("%s for address %#x in %s", sys.SignalName(fault.Signal), fault.Address, where))
}

func nameOrFile(place c.Place) string {
	if place.Symbol != "" {
		return place.Symbol
	}
	return filepath.Base(place.File)
}
