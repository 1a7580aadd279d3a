package lower

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jit/abi"
	a "gojava/internal/jit/arm64"
	"gojava/internal/jit/ssa"
)

// In this file a place is an offset from T0.

func (e *emitter) access() {
	switch e.in.Op {
	case ssa.Length:
		e.Point(a.T0, e.reg(0))
		e.At(a.Load, a.W32, e.result(), a.T0, abi.ArrayLength)
		e.mayFault()
	case ssa.Mirror:
		e.Field(a.W32, a.T0, e.reg(0), abi.ObjectShape)
		e.mayFault()
		e.ClassByID(a.T0)
		e.At(a.Load, a.W32, e.result(), a.T0, abi.ClassMirror)
	case ssa.CurrentThread:
		e.InContext(a.Load, a.W32, e.result(), abi.ContextSelf)
	case ssa.LoadField:
		e.load(e.field())
	case ssa.StoreField:
		e.store(e.field(), 1)
	case ssa.LoadElement:
		e.load(e.element())
	case ssa.StoreElement:
		e.store(e.element(), 2)
	case ssa.Fence:
		if e.in.Aux != 0 {
			e.Fence()
		}
	}
}

func (e *emitter) accessWidth() a.Width { return a.Width(class.SizeShift(e.in.Kind)) }

func (e *emitter) field() int32 {
	e.Point(a.T0, e.reg(0))
	return int32(e.in.Field.Offset)
}

func (e *emitter) element() int32 {
	shift := class.SizeShift(e.in.Kind)
	offset := abi.ArrayElements + int32(e.in.Aux)<<shift
	e.Point(a.T0, e.reg(0))
	if k, ok := e.constant(1); ok {
		return offset + int32(k)<<shift
	}
	e.AddScaled(a.T0, a.T0, e.reg(1), shift)
	return offset
}

// pointTo makes T0 the address of a place.
func (e *emitter) pointTo(place int32) {
	if place != 0 {
		e.Imm(a.Add, a.W64, a.T0, a.T0, int64(place))
	}
}

func (e *emitter) load(place int32) {
	if e.in.Ordered {
		e.pointTo(place)
		e.LoadAcquire(e.accessWidth(), a.T1, a.T0)
		e.mayFault()
		e.extend(e.result(), a.T1)
		return
	}
	op := a.Load
	if e.accessWidth() < a.W32 && e.in.Kind != classfile.Char {
		op = a.LoadSigned
	}
	e.At(op, e.accessWidth(), e.result(), a.T0, place)
	e.mayFault()
}

// store stores an argument.
func (e *emitter) store(place int32, i int) {
	w, value := e.accessWidth(), e.reg(i)
	isReference := e.in.Kind == classfile.Reference
	publishes := isReference && value != a.ZR && e.in.Args[0] != e.private
	hasBarrier := isReference && !e.in.NoBarrier
	if publishes || hasBarrier || e.in.Ordered {
		e.pointTo(place)
		place = 0
	}
	if publishes || e.in.Ordered {
		if value.IsFloating() {
			e.Move(a.T1, value)
			value = a.T1
		}
		e.StoreRelease(w, value, a.T0)
	} else {
		e.At(a.Store, w, value, a.T0, place)
	}
	e.mayFault()
	if publishes {
		e.private = nil
	}
	if hasBarrier {
		e.Barrier()
	}
	if e.in.Ordered {
		e.Fence()
	}
}

// rawPlace returns the place that Unsafe's first two arguments give.
func (e *emitter) rawPlace() int32 {
	if object := e.reg(0); object == a.ZR {
		e.Const(a.W64, a.T0, 0)
	} else {
		e.Point(a.T0, object)
		if e.in.State != nil { // It may be null.
			e.CompareImm(a.W32, object, 0)
			e.Choose(a.OrElse, a.W64, a.NotEqual, a.T0, a.T0, a.ZR)
		}
	}
	if k, ok := e.constant(1); ok {
		return int32(k)
	}
	e.Do(a.Add, a.W64, a.T0, a.T0, e.reg(1))
	return 0
}

func (e *emitter) rawAccess() {
	switch place := e.rawPlace(); e.in.Op {
	case ssa.RawLoad:
		e.load(place)
	case ssa.RawStore:
		e.store(place, 2)
	default:
		e.pointTo(place)
		e.update()
	}
}

// update emits RawAdd or RawSwap, at the address in T0.
func (e *emitter) update() {
	const old, sum, status = a.T2, a.T3, a.T4
	w, again, done, value := e.accessWidth(), e.Here(), e.NewLabel(), sum
	e.LoadExclusive(w, old, a.T0)
	e.mayFault()
	if e.in.Op == ssa.RawAdd {
		e.Do(a.Add, w, sum, old, e.reg(2))
	} else {
		value = e.reg(3)
		e.Compare(w, old, e.reg(2))
		e.JumpIf(a.NotEqual, done)
	}
	e.StoreExclusive(w, status, value, a.T0)
	e.mayFault()
	e.JumpUnlessZero(a.W32, status, again)
	if e.in.Kind == classfile.Reference {
		e.private = nil
		e.Barrier()
	}
	e.Bind(done)
	e.Fence()
	if e.in.Op == ssa.RawAdd {
		e.resultFrom(old)
	} else {
		e.Set(a.Equal, e.result())
	}
}
