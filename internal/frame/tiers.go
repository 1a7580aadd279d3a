package frame

import (
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/sys/c"
)

// The interpreter and compiled code hand a thread's stack to each other through these two interfaces,
// so that neither package imports the other.

// An Interpreter is a thread's interpreter, as compiled code needs it. Its methods work on the innermost
// frame, which is interpreted. Those that meet an exception go to its handler, and report false.
type Interpreter interface {
	// Interpret runs until the latest call from Go has ended, or until the Runner has been given a frame
	// to go on with, in which case it reports true. If mayEnter is set, the frame is at its first
	// instruction, and goes to compiled code if there is any.
	Interpret(mayEnter bool) bool
	// Step runs the instruction at PC, and a call to its end.
	Step() bool
	// CallNative runs the native method that has just been called, and leaves its result in the register that PC names.
	CallNative() bool
	// Throw goes to the handler of an exception.
	Throw(err error)
	// Unwind is Throw for an exception that compiled code has passed on, of which a debugger has heard already.
	Unwind(exception heap.Ref)
	// Lock enters a monitor for an optimised frame.
	Lock(object heap.Ref)
	// Safepoint lets the world stop, and reports whether another thread has asked something of this one.
	Safepoint() (asked bool)
	// Heed does what has been asked. It may come only as a method is entered.
	Heed()
	// Asked returns the flag that Safepoint reports, for machine code to read in Java state.
	Asked() *bool
	// EnterC readies the thread for compiled code to call C. It returns nil if only CallNative may.
	EnterC() CSide
}

// A CSide is a thread that is ready for compiled code to call C, until one of Leave and TakeOver.
type CSide interface {
	// Direct returns the JNIEnv*, and what [c.Thread.Direct] does.
	Direct(token unsafe.Pointer) (env uintptr, direct c.Direct)
	// Leave undoes EnterC.
	Leave()
	// TakeOver says that the innermost frame has begun its call of C, so that running it only finishes that.
	TakeOver()
}

// A Runner runs one thread's compiled code.
type Runner interface {
	// Enter makes the innermost frame the one to go on with, in the code at an address.
	Enter(address uintptr)
	// Return makes a compiled caller the one to go on with, once [Stack.HasReturnedToCompiled].
	Return()
	// Run goes on until the latest call from Go has ended. It calls the Interpreter as needed.
	Run()
	// Materialize makes the objects for [Stack.Freeze], and keeps them on the thread. It is a safepoint.
	Materialize() ([][]heap.Ref, error)
	// Close must come before the thread frees its stack.
	Close()
}
