package jit

import (
	"math/rand/v2"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/jit/ssa"
)

// This file serves optimised code. Its frame stays as it is, under one of the runtime's, unless it must be deoptimised.

// A stop is an optimised frame that waits for Go.
type stop struct {
	state *frame.State
	sp    unsafe.Pointer // Points to its return address.
	above frame.Window   // Where a callee's window would be.
}

func (s stop) window() frame.Window { return s.above.Below(s.state.Window) }

func (s stop) registers() *frame.Registers {
	return (*frame.Registers)(s.above.Below(frame.SavedRegisters).P)
}

// enterRuntime is for code that has stopped at an exit or a fault.
func (r *runner) enterRuntime(state *frame.State, sp unsafe.Pointer, fp frame.Window) stop {
	s := stop{state, sp, fp.Above(state.Window)}
	*s.registers() = r.cx.Registers
	r.stack.EnterRuntime(sp, s.above)
	return s
}

// serveOptimized does what an exit asks. If the code has been invalidated meanwhile, that is undone or
// dropped, and the interpreter runs the instruction.
func (r *runner) serveOptimized(u *unit, s stop) bool {
	t, operand := r.thread, heap.Ref(r.cx.Registers[operandRegister])
	r.compiler.noteTrap(u, s.state, s.state.Reason)
	var result heap.Ref
	var err error
	resumes := true
	switch action := s.state.Action; action {
	case frame.Poll:
		r.isBudgetSpent()
		resumes = !r.interpreter.Safepoint()
		r.deoptimizeAtRandom()
		if resumes && u.profiling && !u.invalid {
			if loop := r.compiler.polled(u, s.state); loop != nil {
				r.deoptimize(s) // The quick tier's frames lack no objects, so this passes no safepoint.
				return r.replaceFrame(loop)
			}
		}
	case frame.Lock:
		if t.IsAmongMany() { // Only the interpreter can unmount at a monitor.
			resumes = false
			break
		}
		r.interpreter.Lock(operand)
		if r.stack.IsRedirected(s.sp) {
			err = t.Unlock(operand)
		}
	case frame.NewInstance, frame.NewArray, frame.NewArrays:
		result, err = r.allocate(action, r.compiler.classes.ClassByID(heap.ShapeID(operand)))
	case frame.Throw:
		if !s.state.Layout.Uncaught {
			return r.deoptimizeAndThrow(s, operand)
		}
		r.interpreter.Unwind(operand)
		return r.interpreter.Interpret(false)
	default:
		resumes = false
	}
	switch {
	case err != nil:
		r.interpreter.Throw(err)
	case resumes && !r.stack.IsRedirected(s.sp):
		r.cx.Registers, r.cx.Result = *s.registers(), result.Value()
		r.goOn(r.cx.Stubs.Resume, s.sp, s.window())
		return true
	default:
		r.deoptimize(s)
	}
	return r.interpreter.Interpret(false)
}

func (r *runner) allocate(action frame.Action, c *class.Class) (heap.Ref, error) {
	t, lengths := r.thread, [...]int32{int32(r.cx.Operands[0]), int32(r.cx.Operands[1])}
	defer t.ReleaseTo(t.Mark())
	switch action {
	case frame.NewInstance:
		return t.Allocate(c)
	case frame.NewArray:
		return t.AllocateArray(c, lengths[0])
	}
	return t.AllocateArrays(c, lengths[:])
}

// serveInvalidated goes on in a frame whose callee has returned to the stub for invalid code.
func (r *runner) serveInvalidated(sp unsafe.Pointer, fp frame.Window) bool {
	s, result := stop{r.stack.StateAt(sp), sp, fp}, r.cx.Result
	if s.state.Layout == nil {
		r.stack.DeoptimizeCaller(sp, fp)
		r.stack.Complete(result)
		return r.interpreter.Interpret(false)
	}
	r.stack.EnterRuntime(sp, fp)
	if from, thrown := r.stack.TakeThrown(); thrown {
		if from != 0 {
			r.compiler.noteTrap(r.compiler.code.unitBefore(from), s.state, frame.UnexpectedThrow)
		}
		return r.deoptimizeAndThrow(s, result.Ref())
	}
	mark := r.thread.Mark()
	if ssa.TypeOf(s.state.Code.Info[s.state.Index].Kind) == ssa.Ref {
		r.thread.Keep(result.Ref())
	}
	if r.deoptimize(s) {
		r.stack.Complete(result)
		r.thread.ReleaseTo(mark)
	}
	return r.interpreter.Interpret(false)
}

func (r *runner) deoptimizeAndThrow(s stop, exception heap.Ref) bool {
	r.thread.Keep(exception)
	if r.deoptimize(s) {
		r.interpreter.Unwind(exception)
	}
	return r.interpreter.Interpret(false)
}

// deoptimize replaces an optimised frame with interpreted ones. If there is no memory for the objects that
// they need, it throws in the frame's caller, as HotSpot does, and reports false.
func (r *runner) deoptimize(s stop) bool {
	mark := r.thread.Mark()
	objects, err := r.materialize(s)
	if err != nil { // The error has opened the heap's reserve.
		objects, err = r.materialize(s)
	}
	if err != nil {
		for _, locked := range r.stack.Condemn(s.sp) {
			_ = r.thread.Unlock(locked) // It fails for one that the frame was about to lock.
		}
		r.interpreter.Throw(err)
		return false
	}
	r.stack.Rebuild(s.state, s.sp, s.window(), objects)
	r.thread.ReleaseTo(mark)
	return true
}

// Materialize implements [frame.Runner].
func (r *runner) Materialize() (all [][]heap.Ref, err error) {
	for _, f := range r.stack.Unmaterialized() {
		objects, err := r.materialize(stop{state: f.State, above: f.Window.Above(f.State.Window)})
		if err != nil {
			return nil, err
		}
		all = append(all, objects)
	}
	return all, nil
}

// materialize makes the objects that escape analysis has removed from a frame.
func (r *runner) materialize(s stop) (objects []heap.Ref, err error) {
	t, layout, window := r.thread, s.state.Layout, s.window()
	if len(layout.Objects) == 0 {
		return nil, nil
	}
	objects = make([]heap.Ref, len(layout.Objects))
	isShared := make([]bool, len(objects))
	for i, o := range layout.Objects {
		if o.IsBox {
			value := layout.Value(o.Values[0], window, nil)
			if ssa.TypeOf(o.Class.Unwrapped()) == ssa.Int {
				value = heap.Long(int64(value.Int()))
			}
			objects[i] = t.Classes.CachedBox(o.Class, value.Long())
			isShared[i] = objects[i] != heap.Null
		}
		switch {
		case isShared[i]:
		case o.Class.IsArray():
			objects[i], err = t.AllocateArray(o.Class, int32(len(o.Values)))
		default:
			objects[i], err = t.Allocate(o.Class)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, o := range layout.Objects {
		if !isShared[i] {
			r.fill(objects[i], o, func(s frame.Source) heap.Value { return layout.Value(s, window, objects) })
		}
	}
	return objects, nil
}

func (r *runner) fill(object heap.Ref, o frame.Object, value func(frame.Source) heap.Value) {
	if element := o.Class.Component; element != nil {
		for i, source := range o.Values {
			r.thread.Classes.Write(object, heap.ElementsOffset+heap.Offset(i)<<class.SizeShift(element.Kind), element.Kind, value(source))
		}
	} else {
		for i, f := range ssa.InstanceFields(o.Class) {
			f.Set(object, value(o.Values[i]))
		}
	}
	for range o.Locks {
		r.thread.Lock(object)
	}
}

// randomBudget takes the place of abi.Budget when code is deoptimised at random.
const randomBudget = 300

// deoptimizeAtRandom has some of the thread's optimised frames deoptimised when they next run, if the options ask for that.
func (r *runner) deoptimizeAtRandom() {
	if c := r.compiler; c.options.DeoptimizeRandom && rand.IntN(4) == 0 {
		r.stack.Redirect(func(returnAddress uintptr) bool {
			return c.code.unitBefore(returnAddress).optimized && rand.IntN(2) == 0
		})
	}
}
