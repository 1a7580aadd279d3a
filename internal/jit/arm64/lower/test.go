package lower

import (
	"gojava/internal/class"
	"gojava/internal/jit/abi"
	a "gojava/internal/jit/arm64"
	"gojava/internal/jit/ssa"
)

func (e *emitter) condition() { e.Set(e.test(e.in.Op), e.result()) }

// jumpOn jumps if the instruction's Test has an outcome.
func (e *emitter) jumpOn(holds bool, to a.Label) {
	if e.in.Test == ssa.Eq && e.in.Args[1].Is(0) && !e.reg(0).IsFloating() {
		if w := widthOf(e.in.Args[0].Type); holds {
			e.JumpIfZero(w, e.reg(0), to)
		} else {
			e.JumpUnlessZero(w, e.reg(0), to)
		}
		return
	}
	cond := e.test(e.in.Test)
	if !holds {
		cond = cond.Not()
	}
	e.JumpIf(cond, to)
}

// test sets the flags, and returns what they say if a condition holds.
func (e *emitter) test(op ssa.Op) a.Cond {
	switch op {
	case ssa.IsExact:
		e.Field(a.W32, a.T0, e.reg(0), abi.ObjectShape)
		e.mayFault()
		e.CompareImm(a.W32, a.T0, int64(e.in.Class.ID))
	case ssa.IsInstance:
		e.isInstance(e.reg(0), e.in.Class)
	case ssa.CanStore:
		e.canStore(e.reg(0), e.reg(1))
	case ssa.IsFinalizable:
		e.ClassOf(a.T0, e.reg(0))
		e.At(a.Load, a.W8, a.T0, a.T0, abi.ClassFinalizable)
		e.CompareImm(a.W32, a.T0, 1)
	default:
		return e.compare(op)
	}
	return a.Equal
}

func (e *emitter) compare(op ssa.Op) a.Cond {
	w, x := widthOf(e.in.Args[0].Type), e.reg(0)
	switch k, isConstant := e.constant(1); {
	case e.in.InArray:
		e.Field(a.W32, a.T0, e.reg(1), abi.ArrayLength)
		e.mayFault()
		e.Compare(w, x, a.T0)
	case isConstant:
		e.CompareImm(w, x, k)
	default:
		e.Compare(w, x, e.reg(1))
	}
	if x.IsFloating() {
		return [...]a.Cond{ssa.Eq: a.Equal, ssa.Lt: a.Negative, ssa.Le: a.BelowOrEqual}[op]
	}
	return [...]a.Cond{ssa.Eq: a.Equal, ssa.Lt: a.Less, ssa.Le: a.LessOrEqual, ssa.Below: a.Below}[op]
}

func (e *emitter) isInstance(object a.Reg, target *class.Class) {
	done := e.NewLabel()
	switch e.in.Aux {
	case 0:
		e.CompareImm(a.W32, object, 1)
		e.JumpIf(a.Below, done)
	case 1:
		e.CompareImm(a.W32, object, 0)
		e.JumpIf(a.Equal, done)
	}
	switch {
	case ssa.IsLeaf(target):
		e.Field(a.W32, a.T0, object, abi.ObjectShape)
		e.CompareImm(a.W32, a.T0, int64(target.ID))
	case target.Depth < class.DisplaySize:
		e.ClassOf(a.T0, object)
		e.At(a.Load, a.W64, a.T0, a.T0, abi.ClassDisplay+8*int32(target.Depth))
		e.CompareImm(a.W64, a.T0, abi.Address(target))
	default:
		e.ClassOf(a.T0, object)
		e.Const(a.W32, a.T1, int64(target.Test))
		e.ProbeCache(e.Aside(func() {
			e.Field(a.W32, a.X0, object, abi.ObjectShape)
			e.Const(a.W32, a.T0, int64(target.ID))
			e.CallHelper(abi.TestSubtype)
			e.Jump(done)
		}))
		e.At(a.Load, a.W8, a.T0, a.T0, abi.EntryIsSubtype)
		e.CompareImm(a.W32, a.T0, 1)
	}
	e.Bind(done)
}

// canStore fails for a test that the dispatch cache does not know yet. The interpreter then enters it there.
func (e *emitter) canStore(array, value a.Reg) {
	done := e.NewLabel()
	e.Field(a.W32, a.T1, array, abi.ObjectShape)
	e.CompareImm(a.W32, a.T1, int64(e.f.Classes.Known.Objects.ID))
	e.JumpIf(a.Equal, done)
	e.CompareImm(a.W32, value, 0)
	e.JumpIf(a.Equal, done)
	e.ClassOf(a.T0, value)
	e.ClassByID(a.T1)
	e.At(a.Load, a.W64, a.T1, a.T1, abi.ClassComponent)
	e.Compare(a.W64, a.T0, a.T1)
	e.JumpIf(a.Equal, done)
	e.CallStub(abi.StubSubtype)
	e.Bind(done)
}
