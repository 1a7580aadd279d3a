package interp

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// This file lets a debugger read and change frames. Another thread may do so only while the world is stopped.

// A pause is a call of the debugger, after which the driver can go on from any frame.
type pause struct {
	frame.Position
	outer  *pause
	bci    ir.BCI // A probe stands for several.
	popped bool
	forced *heap.Value // What the innermost frame is to return.
}

// pausing calls the debugger, and returns errFramesChanged if that has removed frames.
func (t *Interpreter) pausing(bci ir.BCI, report func()) error {
	p := &pause{Position: t.stack.Position, outer: t.paused, bci: bci}
	t.paused = p
	report()
	t.paused = p.outer
	if p.forced != nil {
		at := class.Frame{Method: t.stack.Top.Code.Method, BCI: p.bci}
		t.Machine.Debugger.Reached(t, Site{Frame: at, Returns: true, Forced: true, Result: *p.forced})
		t.unlockFrame()
		t.stack.Pop()
		t.stack.Complete(*p.forced)
	} else if !p.popped {
		return nil
	}
	t.arrived = false
	return errFramesChanged
}

// A DebugFrame is a frame as a debugger sees it. It is valid until the thread runs.
type DebugFrame struct {
	class.Frame
	activation frame.Activation
}

// DebugFrames returns the thread's frames, innermost first.
func (t *Interpreter) DebugFrames() (frames []DebugFrame) {
	p := t.paused
	for a := range t.stack.Activations {
		f := DebugFrame{a.Frame(), a}
		if p != nil && p.FP == a.FP && p.PC == a.PC {
			f.BCI, p = p.bci, p.outer
		}
		if f.BCI == ir.NoBCI {
			f.BCI = 0
		}
		frames = append(frames, f)
	}
	return frames
}

// Depth returns the number of the thread's frames.
func (t *Interpreter) Depth() (depth int) {
	for range t.stack.Activations {
		depth++
	}
	return depth
}

// IsResolving reports whether a frame other than the innermost is waiting for the VM to resolve a call
// or a field, or to initialise a class for it.
func (f DebugFrame) IsResolving() bool {
	a := f.activation
	op := a.Code.Info[a.Code.IndexOf(a.PC)].Op
	return !a.IsCalling() && op.IsSymbolic() && op != ir.New
}

// Local returns a local variable. It reports false if the slot holds none of that kind.
func (f DebugFrame) Local(slot int, kind classfile.Kind) (heap.Value, bool) {
	r, ok := f.activation.Code.Variables.Register(slot, kind)
	if !ok {
		return 0, false
	}
	return f.activation.Value(r, kind == classfile.Reference)
}

// SetLocal assigns a variable that Local has found. The frame's method must have gone to [Interpreter.Deoptimize].
func (t *Interpreter) SetLocal(f DebugFrame, slot int, kind classfile.Kind, v heap.Value) {
	r, _ := f.activation.Code.Variables.Register(slot, kind)
	t.stack.Assign(f.activation, r, v)
}

// Locks is [frame.Activation.Locks].
func (f DebugFrame) Locks() []heap.Ref { return f.activation.Locks() }

// unlockFrame leaves the monitors that the innermost frame has entered.
func (t *Interpreter) unlockFrame() {
	for a := range t.stack.Activations {
		for _, ref := range a.Locks() {
			_ = t.Unlock(ref) // It fails for one that the frame was about to enter.
		}
		return
	}
}

// isPaused reports whether the innermost frame can be removed.
func (t *Interpreter) isPaused() bool {
	p := t.paused
	return p != nil && p.Position == t.stack.Position && !t.stack.Top.Code.Method.IsNative()
}

// PopFrames removes some frames of a thread that the debugger holds, so that the call of the last is
// made again. It reports false, and does nothing, if Go code lies between them or an argument is lost.
func (t *Interpreter) PopFrames(count int) bool {
	frames := t.DebugFrames()
	if !t.isPaused() || count >= len(frames) {
		return false
	}
	if slices.ContainsFunc(frames[1:count+1], func(f DebugFrame) bool { return !f.activation.IsCalling() }) {
		return false
	}
	callee, caller := frames[count-1].activation, frames[count].activation
	if int(caller.PC.C) > len(callee.Code.Parameters) {
		return false
	}
	var arguments []heap.Value
	for r, kind := range callee.Code.Parameters {
		v, ok := callee.Value(ir.Reg(r), kind == classfile.Reference)
		if !ok {
			return false
		}
		arguments = append(arguments, v)
	}
	for range count {
		t.unlockFrame()
		t.stack.Retreat()
	}
	copy(t.stack.FP.Slice(caller.PC.B, int(caller.PC.C)), arguments) // An optimised caller has kept none of them.
	p := t.paused
	p.Position, p.bci, p.popped, p.forced = t.stack.Position, t.bci(), true, nil
	return true
}

// ForceReturn makes the innermost frame of a thread that the debugger holds return a value, as soon as
// the thread goes on. It reports whether it can.
func (t *Interpreter) ForceReturn(result heap.Value) bool {
	if !t.isPaused() {
		return false
	}
	if t.stack.Top.Code.ReturnsReference {
		t.Keep(result.Ref())
	}
	t.paused.forced = &result
	return true
}
