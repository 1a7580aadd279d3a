package jni

import (
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/sys/c"
)

// An Upcall is a C function that runs Java code, as the foreign function API makes them.
type Upcall struct {
	c.Callback
	vm    *VM
	place int // Of its target among the global references.
}

// NewUpcall returns a function that runs body in Java state, on whatever thread C calls it. The
// target stays alive until Free. C cannot be told of an error, so one ends the process.
func (vm *VM) NewUpcall(target heap.Ref, body func(*java.Env, *c.Frame) error) (*Upcall, error) {
	if err := vm.start(); err != nil {
		return nil, err
	}
	callback, err := c.NewCallback(func(side *c.Thread, frame *c.Frame) {
		switch e := vm.Attach(side); {
		case e == nil:
			vm.Supervisor.CrashedInC(nil, "an upcall came on a thread that could not be attached")
		case e.attached != nil:
			e.attached.Guard(func() { e.upcall(body, frame) })
		default:
			e.upcall(body, frame)
		}
	})
	if err != nil {
		return nil, err
	}
	vm.mu.Lock()
	defer vm.mu.Unlock()
	return &Upcall{callback, vm, vm.globals.add(target)}, nil
}

func (e *Env) upcall(body func(*java.Env, *c.Frame) error, frame *c.Frame) {
	e.EnterJava()
	mark := e.Mark()
	if err := body(e.Env, frame); err != nil {
		e.vm.Supervisor.CrashedInC(e.Env, "an upcall threw "+err.Error())
	}
	e.ReleaseTo(mark)
	e.LeaveJava()
}

// Free ends the function, which C must not call again.
func (u *Upcall) Free() {
	u.Callback.Free()
	u.vm.mu.Lock()
	defer u.vm.mu.Unlock()
	u.vm.globals.remove(u.place)
}
