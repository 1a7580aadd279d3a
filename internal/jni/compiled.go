package jni

import (
	"unsafe"

	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/sys/c"
)

// Compiled code calls C through native wrappers, which leave all that is rare to this package. See package wrapper.

// Admit implements [interp.CCaller].
func (vm *VM) Admit(t *java.Env) frame.CSide {
	e, err := vm.Enter(t)
	if err != nil {
		return nil // Call will fail likewise.
	}
	if e.pending != heap.Null { // C has called Java with an exception pending, which only begin sets aside.
		e.Leave()
		return nil
	}
	return e
}

// Direct implements [frame.CSide].
func (e *Env) Direct(token unsafe.Pointer) (env uintptr, direct c.Direct) {
	return uintptr(e.pointer()), e.C.Direct(token)
}

// TakeOver implements [frame.CSide].
func (e *Env) TakeOver() { e.takenOver = true }

// TakenOver returns the thread's Env if a wrapper has begun the call of the native method that is about to
// run, and else nil. That stands for Enter, and Finish must follow at once.
func TakenOver(t *java.Env) *Env {
	e, _ := t.CSide.(*Env)
	if e == nil || !e.takenOver {
		return nil
	}
	e.takenOver = false
	return e
}

// Finish is Invoke for a call that has been taken over.
func (e *Env) Finish() {
	e.LeaveJava()
	e.C.Finish()
	e.EnterJava()
}
