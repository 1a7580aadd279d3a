package c

import (
	"runtime"
	"syscall"
	"unsafe"

	"gojava/internal/sys"
)

// A Thread runs C for one goroutine, which alone may use it.
type Thread struct {
	// Frame has the arguments of the next Invoke, and the results of the last.
	Frame Frame
	// Owner is for the handlers of callbacks to find their own state by.
	Owner any
	// OnExit, while it is set on a thread that C made, keeps this Thread from one callback to the
	// next. It runs if the thread ends meanwhile.
	OnExit func()

	function Pointer
	sp       Pointer // C's stack is free below this.
	callback Pointer // The Frame of the callback that C is making, or 0 if it has returned.
	errnoAt  Pointer
	errno    int32

	// Where the goroutine stands. goSP is 0 unless C is running.
	goSP, goFP, goLR, goG uintptr

	stack      stack   // Empty on a thread that C made.
	outer      Pointer // The Thread that the kernel thread had before, if any.
	unblock    func()
	exitRounds int
}

// retired is the thread-specific value of a kernel thread of Go's that is about to end.
const retired = 1

// NewThread locks the goroutine to its kernel thread, and gives it a stack of at least that size for C.
func NewThread(stackBytes uintptr) (*Thread, error) {
	if err := Load(); err != nil {
		return nil, err
	}
	t, err := newThread(stackBytes)
	if err != nil {
		return nil, err
	}
	runtime.LockOSThread()
	t.bind()
	return t, nil
}

func newThread(stackBytes uintptr) (*Thread, error) {
	s, err := newStack(stackBytes)
	if err != nil {
		return nil, err
	}
	t := &Thread{stack: s, sp: s.top()}
	t.errnoAt = Pointer(unsafe.Pointer(&t.errno))
	return t, nil
}

// bind makes t the Thread that callbacks on this kernel thread go to.
func (t *Thread) bind() {
	t.unblock = sys.BlockPreemption()
	t.errnoAt = Pointer(t.Call(libc.errnoLocation))
	t.outer = Pointer(t.Call(libc.getSpecific, uintptr(libc.key)))
	if t.outer > retired {
		t.Owner = At[Thread](t.outer).Owner
	}
	t.Call(libc.setSpecific, uintptr(libc.key), uintptr(unsafe.Pointer(t)))
}

func (t *Thread) unbind(successor Pointer) {
	t.Call(libc.setSpecific, uintptr(libc.key), uintptr(successor))
	t.unblock()
}

// Close undoes NewThread.
func (t *Thread) Close() {
	t.unbind(t.outer)
	t.stack.release()
	runtime.UnlockOSThread()
}

// Retire is Close for a goroutine that is about to end. Its kernel thread ends with it, so that C's
// thread-local variables are destroyed, and no other goroutine finds them.
func (t *Thread) Retire() {
	t.unbind(retired)
	t.stack.release()
}

// With runs f on a Thread that lasts so long. It suits a few calls that need no state in between.
func With(f func(*Thread)) error {
	t, err := NewThread(0)
	if err != nil {
		return err
	}
	defer t.Close()
	f(t)
	return nil
}

// Call calls a function whose arguments and result are integers or pointers. It may be variadic.
// Go's memory may be passed as uintptr(unsafe.Pointer(p)), written in the call itself.
//
//go:uintptrescapes
func (t *Thread) Call(function Pointer, args ...uintptr) uintptr {
	var stack []uint64
	for i, arg := range args {
		if i < IntRegisters {
			t.Frame.Ints[i] = uint64(arg)
		} else {
			stack = append(stack, uint64(arg))
		}
	}
	t.Invoke(function, stack)
	return uintptr(t.Frame.Ints[0])
}

// Invoke calls any function, with the registers in t.Frame and some words on the stack. It serves
// the function's callbacks, and leaves its results in t.Frame.
func (t *Thread) Invoke(function Pointer, stack []uint64) {
	free := t.sp
	t.sp = (free - Pointer(8*len(stack))) &^ 15
	if len(stack) > 0 {
		copy(Slice[uint64](t.sp, len(stack)), stack)
	}
	t.function = function
	t.run()
	t.Finish()
	t.sp = free
}

// serve runs the handler of a callback, and leaves t ready to return from it.
func (t *Thread) serve(frame Pointer) {
	t.sp = frame
	f := At[Frame](frame)
	handlerOf(f.callback)(t, f)
	t.function = 0
}

// run lets Go's scheduler and collector go on without this goroutine while C runs.
//
//go:nosplit
func (t *Thread) run() {
	entersyscall()
	switchToC(t)
	exitsyscall()
}

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// Errno returns errno as the last function left it.
func (t *Thread) Errno() syscall.Errno { return syscall.Errno(t.errno) }

// SetErrno sets errno, for a function that tells of failure in no other way.
func (t *Thread) SetErrno(errno syscall.Errno) { *At[int32](t.errnoAt) = int32(errno) }

// IsForeign reports whether C made the thread.
func (t *Thread) IsForeign() bool { return t.stack == nil }

// HasRoom reports whether so many bytes of C's stack are free. That is taken on trust if C made the thread.
func (t *Thread) HasRoom(bytes uintptr) bool {
	return t.IsForeign() || t.sp-t.stack.bottom() >= Pointer(bytes)
}

// borrowedStack is the size of the stack on which Go's scheduler runs for a thread that C made.
const borrowedStack = 64 << 10 //nolint:unused // It is the assembly files'.

// adoptFunc gives the assembly files the address of adopt.
var adoptFunc = adopt //nolint:unused // They call it.

// adopt serves a thread that C made. It is given the frame of the first callback, and leaves in its
// place that of the last, which its caller returns from.
func adopt(frame *Pointer) { //nolint:unused // The assembly files call it.
	t := &Thread{sp: *frame}
	t.errnoAt = Pointer(unsafe.Pointer(&t.errno))
	t.bind()
	for t.serve(*frame); t.OnExit != nil; t.serve(*frame) {
		t.run()
		*frame = t.callback
	}
	t.unbind(0)
}

// exiting is the destructor of the thread-specific value. The C library calls destructors in up to
// four rounds, and waiting for the third lets those of libraries still use the thread.
func exiting(t *Thread, _ *Frame) {
	t.exitRounds++
	if onExit := t.OnExit; onExit != nil && t.exitRounds >= 3 {
		onExit()
		t.OnExit = nil
	}
}
