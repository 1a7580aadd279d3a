package jni

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/sys/c"
)

const invocationSlots = 8

// invocationHandlers returns the functions of JavaVM. They run outside Java state, perhaps on no Java thread.
func (vm *VM) invocationHandlers() []c.Handler {
	status := func(f func(*c.Thread, call) word) c.Handler {
		return func(side *c.Thread, frame *c.Frame) { frame.Ints[0] = uint64(f(side, call{frame})) }
	}
	return []c.Handler{
		3: status(func(*c.Thread, call) word { return failed }), // DestroyJavaVM is the launcher's to call.
		4: status(func(side *c.Thread, a call) word { return vm.attachCurrentThread(side, a, false) }),
		5: status(vm.detachCurrentThread),
		6: status(vm.getEnv),
		7: status(func(side *c.Thread, a call) word { return vm.attachCurrentThread(side, a, true) }),
	}
}

// GetCreatedJavaVMs is the [c.Handler] of JNI_GetCreatedJavaVMs.
func (vm *VM) GetCreatedJavaVMs(_ *c.Thread, frame *c.Frame) {
	a := call{frame}
	buffer, room, count := a.pointer(0), a.int(1), a.pointer(2)
	if room > 0 {
		*c.At[c.Pointer](buffer) = vm.JavaVM()
	}
	if count != 0 {
		*c.At[int32](count) = 1
	}
	frame.Ints[0] = uint64(ok)
}

func (vm *VM) getEnv(side *c.Thread, a call) word {
	result, version := c.At[c.Pointer](a.pointer(1)), a.int(2)
	*result = 0
	switch e, _ := side.Owner.(*Env); {
	case e == nil:
		return detached
	case !e.Classes.Release.SupportsJNI(version):
		return wrongVersion
	default:
		*result = e.pointer()
		return ok
	}
}

// attachArguments is JavaVMAttachArgs.
type attachArguments struct {
	version int32
	name    c.Pointer
	group   handle
}

func (vm *VM) attachCurrentThread(side *c.Thread, a call, daemon bool) word {
	var details attachArguments
	if p := a.pointer(2); p != 0 && c.At[attachArguments](p).version >= version1_2 {
		details = *c.At[attachArguments](p)
	}
	e := vm.attach(side, details, daemon)
	if e == nil {
		return failed
	}
	*c.At[c.Pointer](a.pointer(1)) = e.pointer()
	return ok
}

// Attach returns the Env of the thread that a callback has come on, outside Java state. A thread
// that C made becomes a daemon until it ends. The result is nil if that is impossible.
func (vm *VM) Attach(side *c.Thread) *Env { return vm.attach(side, attachArguments{}, true) }

func (vm *VM) attach(side *c.Thread, details attachArguments, daemon bool) *Env {
	if e, _ := side.Owner.(*Env); e != nil {
		return e
	}
	if vm.halted.Load() || !side.IsForeign() {
		return nil
	}
	t, err := vm.Threads.New(0)
	if err != nil {
		return nil
	}
	t.Enter()
	e := vm.newEnv(&t.Env)
	e.C = side
	e.attached = t
	side.Owner = e
	group := e.deref(details.group)
	if group == heap.Null {
		group = vm.Threads.MainGroup
	}
	t.Guard(func() { err = t.Attach(group, classfile.ToUTF8(details.name.Text()), daemon) })
	if err != nil {
		if vm.Threads.Of(t.Self) != nil {
			t.End(nil)
		}
		e.forget()
		return nil
	}
	side.OnExit = e.detach
	t.ReleaseTo(0)
	t.LeaveJava()
	return e
}

func (vm *VM) detachCurrentThread(side *c.Thread, _ call) word {
	e, _ := side.Owner.(*Env)
	switch {
	case e == nil:
		return ok
	case e.attached == nil || e.depth > 0: // It has Java frames.
		return failed
	}
	e.detach()
	return ok
}

// detach ends the Java side of a thread that C made.
func (e *Env) detach() {
	if e.vm.halted.Load() {
		return
	}
	e.EnterJava()
	e.attached.Guard(func() {
		for _, object := range slices.Backward(e.monitors) {
			_ = e.Unlock(object) // Java code may have left the monitor for it.
		}
		var uncaught error
		if e.pending != heap.Null {
			uncaught = e.Raise(e.pending)
		}
		e.attached.End(uncaught)
	})
	e.forget()
}

func (e *Env) forget() {
	e.C.Owner, e.C.OnExit = nil, nil
	e.ThreadEnded()
	e.attached.Exit()
}
