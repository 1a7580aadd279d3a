package interp

import (
	"math/rand/v2"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/object"
	"gojava/internal/thread"
)

// A Compiler is the tier above the interpreter.
type Compiler interface {
	// Uncompiled returns the Code.Compiled of a method that has no compiled code.
	Uncompiled() uintptr
	// Unoptimized returns the Code.Direct of a method that has no optimised code.
	Unoptimized() uintptr
	// IsEager reports whether Called must be told of every call.
	IsEager() bool
	// CodeMap returns what a walk of a stack needs for compiled frames.
	CodeMap() frame.CodeMap
	// NewRunner returns what runs compiled code on a thread's stack.
	NewRunner(t *object.Mutator, stack *frame.Stack, interpreter frame.Interpreter) frame.Runner

	// Called notes a call of a method that has no compiled code.
	Called(code *class.Code)
	// Sample notes where a thread was at a tick. It returns the address of code that can replace the frame there, or zero.
	Sample(code *class.Code, index int) uintptr

	// These announce a change that compiled code may have ruled out. See the methods of Interpreter with the same names.
	Defined(t *thread.Thread, c *class.Class)
	Reassign(t *thread.Thread, f *class.Field)
	Retarget(t *thread.Thread, callSite heap.Ref, set func())
	// Discard takes back the code that runs some methods, or is bound to call them. The world is stopped.
	Discard(methods []*class.Method)
	// Forget frees all that is kept for a version which will never run again. The world is stopped.
	Forget(v *class.Version)
}

// Defined implements [java.Engine].
func (t *Interpreter) Defined(c *class.Class) {
	if compiler := t.Machine.Compiler; compiler != nil {
		compiler.Defined(t.Thread, c)
	}
}

// Reassign implements [java.Engine].
func (t *Interpreter) Reassign(f *class.Field) {
	if compiler := t.Machine.Compiler; compiler != nil {
		compiler.Reassign(t.Thread, f)
	}
}

// Retarget implements [java.Engine].
func (t *Interpreter) Retarget(callSite heap.Ref, set func()) {
	if compiler := t.Machine.Compiler; compiler != nil {
		compiler.Retarget(t.Thread, callSite, set)
	} else {
		set()
	}
}

// Exit ends a thread that has no frames. See [thread.Thread.Exit].
func (t *Interpreter) Exit() {
	if t.runner != nil {
		t.runner.Close()
	}
	t.Thread.Exit()
}

// enterCompiled hands a frame that has just been called to its compiled code, if there is any.
func (t *Interpreter) enterCompiled() bool {
	t.arrived = false
	m, code := t.Machine, t.stack.Top.Code
	if t.traced {
		m.Debugger.Entered(t, code.Method)
		return false
	}
	if m.Compiler == nil {
		return false
	}
	if code.Compiled == m.uncompiled {
		m.Compiler.Called(code)
	}
	address := code.Compiled
	if address != m.uncompiled {
		t.handOver(address)
	}
	return address != m.uncompiled
}

// sample tells the compiler where the thread is, and hands over the frame if it is at a compiled loop.
func (t *Interpreter) sample() bool {
	t.budget -= rand.IntN(64) // Or the ticks might never fall on a loop's header.
	address := t.Machine.Compiler.Sample(t.stack.Top.Code, t.stack.Index())
	if address != 0 {
		t.handOver(address)
	}
	return address != 0
}

func (t *Interpreter) handOver(address uintptr) {
	if t.runner == nil {
		t.runner = t.Machine.Compiler.NewRunner(&t.Mutator, &t.stack, lowerTier{t})
	}
	t.runner.Enter(address)
}

// A lowerTier is a thread as its compiled code sees it. It implements [frame.Interpreter].
type lowerTier struct{ t *Interpreter }

func (l lowerTier) Interpret(mayEnter bool) bool {
	l.t.arrived = mayEnter
	return l.t.interpret()
}

func (l lowerTier) Step() bool {
	err := l.t.stepOver()
	l.t.finish(err)
	return err == nil
}

func (l lowerTier) CallNative() bool {
	err := l.t.callNative(l.t.stack.Top.Code, l.t.stack.PC)
	l.t.finish(err)
	return err == nil
}

func (l lowerTier) Throw(err error) { l.t.finish(err) }

func (l lowerTier) Unwind(exception heap.Ref) {
	l.t.thrown = l.t.seekHandler(object.ThrownOf(l.t.Classes, exception))
	l.t.finish(nil)
}

func (l lowerTier) Lock(ref heap.Ref) { l.t.lock(ref) }

func (l lowerTier) Safepoint() bool {
	l.t.Poll()
	return l.t.asked
}

func (l lowerTier) Heed() { l.t.finish(l.t.heed(nil)) }

func (l lowerTier) Asked() *bool { return &l.t.asked }

func (l lowerTier) EnterC() frame.CSide { return l.t.Machine.C.Admit(&l.t.Env) }

// stepOver is step, but runs a call to its end.
func (t *Interpreter) stepOver() error {
	s := &t.stack
	top := s.Top
	if err := t.step(); err != nil || s.Top == top {
		return err
	}
	if t.Machine.Debugger != nil { // It could not pop a frame that Go has called.
		return errFramesChanged
	}
	callee := s.Top.Code
	s.Pop()
	result, err := t.Run(callee, s.FP.Slice(s.PC.B, len(callee.Parameters))...)
	if err == nil {
		s.Complete(result)
	}
	return err
}
