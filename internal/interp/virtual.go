package interp

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/thread"
)

// A virtual thread unmounts in a wait: a native method or monitorenter fails with thread.ErrUnmounting, which
// takes Go's frames back to RunUnmountable or Remount but leaves Java's as they are, with the instruction not
// done. Remount runs that instruction again.

// NewVirtualInterpreter is NewInterpreter for a virtual thread. See [thread.Registry.NewVirtual].
func (m *Machine) NewVirtualInterpreter(stackSize int64) (*Interpreter, error) {
	return m.newInterpreter(stackSize, m.Registry.NewVirtual)
}

// Mount puts a new virtual thread in Java state, with a stack.
func (t *Interpreter) Mount() {
	t.Enter()
	t.useCarrier()
}

// RunUnmountable calls a void method on a virtual thread that has no frames. If that fails with
// [thread.ErrUnmounting], Unmount must follow, and Remount goes on with the call.
func (t *Interpreter) RunUnmountable(m *class.Method, args ...heap.Value) error {
	code, err := t.Executable(m)
	if err != nil {
		return err
	}
	if !t.stack.PushFromGo(code, args) {
		return stackOverflow()
	}
	t.mark, t.arrived = t.Mark(), true
	return t.driveUnmountable()
}

// PrepareToUnmount reports whether only Java's frames are needed to go on with the call of RunUnmountable. If
// so, Unmount must come before the next safepoint. A debugger keeps positions in stacks, so under one they stay
// where they are.
func (t *Interpreter) PrepareToUnmount() bool {
	if !t.unmountable || t.Machine.Debugger != nil || !t.stack.CanFreeze() {
		return false
	}
	if t.runner == nil {
		return true
	}
	var err error
	t.materialized, err = t.runner.Materialize()
	return err == nil // Without memory for them, the frames can stay as they are.
}

// Unmount moves the frames off the stack, and gives that up. See [thread.Thread.Unmount].
func (t *Interpreter) Unmount() {
	t.stack.Freeze(t.materialized)
	t.materialized = nil
	if t.runner != nil {
		t.runner.Close()
	}
	t.runner, t.spans = nil, nil
	t.Thread.Unmount()
}

// Remount undoes Unmount, and then is RunUnmountable.
func (t *Interpreter) Remount() error {
	t.Enter()
	frozen := t.stack.Position
	t.useCarrier()
	t.stack.Thaw(frozen)
	t.arrived, t.unmountable = false, true
	t.finish(t.step())
	return t.driveUnmountable()
}

func (t *Interpreter) driveUnmountable() error {
	t.unmountable = true
	if t.interpret() {
		t.runner.Run()
	}
	thrown := t.thrown
	t.thrown, t.unmountable = nil, false
	if thrown == &t.Machine.unmounting {
		return thread.ErrUnmounting
	}
	t.useCarrier()
	if thrown == nil {
		return nil
	}
	t.Keep(thrown.Ref)
	return thrown
}
