package lower

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/ssa"
)

func (e *emitter) access() {
	switch op := e.in.Op; op {
	case ssa.Length:
		e.mayFault()
		e.Do(x.Load, x.W32, e.result(), e.inObject(0, abi.ArrayLength))
	case ssa.Mirror:
		e.mayFault()
		e.Do(x.Load, x.W32, x.AX, within(e.reg(0), abi.ObjectShape))
		e.Move(e.result(), x.InContext(abi.ContextClasses))
		e.Move(x.AX, x.Indexed(e.result(), x.AX, 3, 0))
		e.Do(x.Load, x.W32, e.result(), x.At(x.AX, abi.ClassMirror))
	case ssa.CurrentThread:
		e.Do(x.Load, x.W32, e.result(), x.InContext(abi.ContextSelf))
	case ssa.LoadField:
		e.mayFault()
		e.load(e.inObject(0, int32(e.in.Field.Offset)))
	case ssa.StoreField:
		e.mayFault()
		e.store(func() x.Operand { return e.inObject(0, int32(e.in.Field.Offset)) }, 1)
	case ssa.LoadElement:
		e.load(e.element(class.SizeShift(e.in.Kind)))
	case ssa.StoreElement:
		e.store(func() x.Operand { return e.element(class.SizeShift(e.in.Kind)) }, 2)
	case ssa.Fence:
		if e.in.Aux != 0 {
			e.Fence()
		}
	default:
		e.rawAccess()
	}
}

// element returns the place of the element that the first two arguments give. It may be in terms of AX.
func (e *emitter) element(shift uint8) x.Operand {
	offset := abi.ArrayElements + int32(e.in.Aux)<<shift
	if k, ok := e.constant(1); ok {
		return e.inObject(0, offset+int32(k)<<shift)
	}
	if k, ok := e.constant(0); ok {
		return x.Indexed(x.HeapReg, e.reg(1), shift, int32(k)<<heap.RefShift+offset)
	}
	if e.array != e.in.Args[0] {
		e.array = e.in.Args[0]
		e.Do(x.Lea, x.W64, x.AX, within(e.reg(0), 0))
	}
	return x.Indexed(x.AX, e.reg(1), shift, offset)
}

func (e *emitter) load(from x.Operand) {
	op := x.Widening(e.in.Kind)
	if e.in.Type.IsFloating() {
		op = x.LoadSSE
	} else if e.in.Unsigned {
		op = x.ZeroExtend8
	}
	e.Do(op, widthOf(e.in.Type), e.result(), from)
}

// store puts an argument in a place of the object that is the first. Working out the place may take AX.
func (e *emitter) store(place func() x.Operand, i int) {
	w := x.Width(class.SizeShift(e.in.Kind))
	if k, ok := e.constant(i); ok {
		e.Imm(x.Store, w, place(), int32(k))
	} else {
		e.Put(w, place(), e.reg(i))
	}
	if e.in.Kind == classfile.Reference && !e.in.NoBarrier {
		done := e.NewLabel()
		if _, isConstant := e.constant(0); !isConstant { // A constant is old, or soon will be.
			e.JumpIfYoung(x.AX, e.reg(0), e.f.Classes.Heap.MarksOffset(), done)
			e.array = nil
		}
		e.Barrier(x.AX, place())
		e.array = nil
		e.Bind(done)
	}
	if e.in.Ordered {
		e.Fence()
	}
}

// rawPlace returns the place that Unsafe's first two arguments give. It may be in terms of a scratch register.
func (e *emitter) rawPlace(scratch x.Reg) x.Operand {
	object, isConstant := e.constant(0)
	offset, isNear := e.constant(1)
	switch {
	case isConstant && object == 0 && !isNear:
		return x.At(e.reg(1), 0)
	case isConstant && object == 0:
		e.Const(scratch, 0)
	case isConstant:
		e.fetch(scratch, 0)
		e.Do(x.Lea, x.W64, scratch, within(scratch, 0))
	case e.in.State == nil && isNear:
		return within(e.reg(0), int32(offset))
	default:
		e.Do(x.Lea, x.W64, scratch, within(e.reg(0), 0))
		if e.in.State != nil {
			e.Do(x.Test, x.W32, e.reg(0), e.operand(0))
			e.Do(x.MoveIf(x.Equal), x.W64, scratch, e.operand(0))
		}
	}
	if isNear {
		return x.At(scratch, int32(offset))
	}
	return x.Indexed(scratch, e.reg(1), 0, 0)
}

func (e *emitter) rawAccess() {
	op, w, scratch := e.in.Op, x.Width(class.SizeShift(e.in.Kind)), x.AX
	isAtomic := op == ssa.RawAdd || op == ssa.RawSwap || op == ssa.RawStore && e.in.Ordered
	if isAtomic {
		scratch = x.CX
		e.fetch(x.AX, 2)
	}
	place := e.rawPlace(scratch)
	if e.in.State != nil {
		e.f.Mark(e.in, frame.Fault, e.Here())
	}
	switch {
	case op == ssa.RawLoad:
		e.load(place)
		return
	case op == ssa.RawAdd:
		e.Do(x.LockXadd, w, x.AX, place)
	case op == ssa.RawSwap:
		e.Do(x.LockCmpxchg, w, e.reg(3), place)
		e.Set(x.Equal, x.AX)
		e.Do(x.ZeroExtend8, x.W32, x.AX, x.R(x.AX))
	case isAtomic:
		e.Do(x.Xchg, w, x.AX, place)
	default:
		e.Put(w, place, e.reg(2))
	}
	if e.in.Kind == classfile.Reference {
		e.Barrier(scratch, place)
	}
	e.resultFrom(x.AX)
}
