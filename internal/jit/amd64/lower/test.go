package lower

import (
	"cmp"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/regalloc"
	"gojava/internal/jit/ssa"
)

func testConstraints(v *ssa.Value, test ssa.Op) (c regalloc.Constraints) {
	switch {
	case test == ssa.IsExact:
	case test == ssa.CanStore:
		c.Destroys = cxAndDX
	case test == ssa.IsInstance && ssa.IsLeaf(v.Class):
	case test == ssa.IsInstance, test == ssa.IsFinalizable:
		c.Destroys = cx
	case v.InArray:
		c.Constants = immediate(v, 0) | near(v, 1, heap.RefShift)
	case v.Args[0].Type.IsFloating():
	case immediate(v, 1) != 0:
		c.Constants, c.Slots = 2, 1
	case immediate(v, 0) != 0:
		c.Constants, c.Slots = 1, 2
	default:
		c.Slots = 2
	}
	return c
}

// test sets the flags, and returns what they say if a condition holds. It may jump to ifTrue or ifFalse instead.
func (e *emitter) test(op ssa.Op) x.Cond {
	switch {
	case op == ssa.IsExact:
		e.mayFault()
		e.Imm(x.Cmp, x.W32, within(e.reg(0), abi.ObjectShape), int32(e.in.Class.ID))
	case op == ssa.IsInstance:
		e.isInstance(e.reg(0), e.in.Class)
	case op == ssa.CanStore:
		e.canStore(e.reg(0), e.reg(1))
	case op == ssa.IsFinalizable:
		e.classOf(e.reg(0))
		e.Imm(x.Cmp, x.W8, x.At(x.AX, abi.ClassFinalizable), 1)
	case e.in.Args[0].Type.IsFloating():
		return e.compareFloats(op)
	default:
		return e.compare(op)
	}
	return x.Equal
}

func (e *emitter) compare(op ssa.Op) x.Cond {
	w := widthOf(e.in.Args[0].Type)
	cond := [...]x.Cond{ssa.Eq: x.Equal, ssa.Lt: x.Less, ssa.Below: x.Below}[op]
	right := e.operand(1)
	if e.in.InArray {
		right = e.inObject(1, abi.ArrayLength)
	}
	e.mayFault()
	if e.in.Masked {
		if k, ok := e.constant(1); ok {
			e.TestBits(w, e.operand(0), int32(k))
		} else {
			e.Do(x.Test, w, e.reg(0), right)
		}
		return cond
	}
	if k, ok := e.constant(0); ok {
		e.Imm(x.Cmp, w, right, int32(k))
		return [...]x.Cond{ssa.Eq: x.Equal, ssa.Lt: x.Greater, ssa.Below: x.Above}[op]
	}
	switch k, ok := e.constant(1); {
	case !ok || e.in.InArray:
		e.Do(x.Cmp, w, e.reg(0), right)
	case k == 0 && e.in.Operands[0].Place == regalloc.InRegister:
		e.Do(x.Test, w, e.reg(0), e.operand(0))
	default:
		e.Imm(x.Cmp, w, e.operand(0), int32(k))
	}
	return cond
}

func (e *emitter) compareFloats(op ssa.Op) x.Cond {
	single := e.in.Args[0].Type == ssa.Float
	if op == ssa.Eq { // The flags would take two tests, for NaN.
		e.fetch(x.X0, 0)
		e.Do(x.MaskF.For(single), x.W32, x.X0, e.operand(1))
		e.Imm8(0)
		e.Do(x.StoreSSE, x.W32, x.X0, x.R(x.AX))
		e.Do(x.Test, x.W32, x.AX, x.R(x.AX))
		return x.NotEqual
	}
	e.Do(x.CompareF.For(single), x.W32, e.reg(1), e.operand(0)) // NaN counts as below.
	if op == ssa.Lt {
		return x.Above
	}
	return x.AboveOrEqual
}

// classOf points AX to the class of an object, and CX to the table of classes.
func (e *emitter) classOf(object x.Reg) {
	e.Do(x.Load, x.W32, x.AX, within(object, abi.ObjectShape))
	e.Move(x.CX, x.InContext(abi.ContextClasses))
	e.Move(x.AX, x.Indexed(x.CX, x.AX, 3, 0))
}

func (e *emitter) isInstance(object x.Reg, target *class.Class) {
	done := e.NewLabel()
	switch e.in.Aux {
	case 1:
		e.Do(x.Test, x.W32, object, x.R(object))
		e.JumpIf(x.Equal, cmp.Or(e.ifTrue, done))
	case 0:
		e.Imm(x.Cmp, x.W32, x.R(object), 1)
		e.JumpIf(x.Below, cmp.Or(e.ifFalse, done))
	}
	if met := e.in.Met; met != nil && !ssa.IsLeaf(target) {
		for _, c := range met {
			if c == nil {
				break
			}
			to := e.ifFalse
			if c.IsSubtypeOf(target) {
				to = cmp.Or(e.ifTrue, done)
			}
			if to != 0 {
				e.Imm(x.Cmp, x.W32, within(object, abi.ObjectShape), int32(c.ID))
				e.JumpIf(x.Equal, to)
			}
		}
	}
	switch {
	case ssa.IsLeaf(target):
		e.Imm(x.Cmp, x.W32, within(object, abi.ObjectShape), int32(target.ID))
	case target.Depth < class.DisplaySize:
		e.classOf(object)
		e.Const(x.CX, abi.Address(target))
		e.Do(x.Cmp, x.W64, x.CX, x.At(x.AX, abi.ClassDisplay+8*int32(target.Depth)))
	default:
		unknown := e.NewLabel()
		e.Aside(unknown, func() {
			e.Do(x.Load, x.W32, x.AX, within(object, abi.ObjectShape))
			e.Const(x.CX, int64(target.ID))
			e.help(abi.TestSubtype)
			e.Jump(done)
		})
		e.classOf(object)
		e.ProbeCache(uint32(target.Test), unknown)
		e.Imm(x.Cmp, x.W8, x.CacheEntry(abi.EntryIsSubtype), 1)
	}
	e.Bind(done)
}

// canStore fails for a test that the dispatch cache does not know yet. The interpreter then enters it there.
func (e *emitter) canStore(array, value x.Reg) {
	done := e.NewLabel()
	e.Do(x.Load, x.W32, x.DX, within(array, abi.ObjectShape))
	e.Imm(x.Cmp, x.W32, x.R(x.DX), int32(e.f.Classes.Known.Objects.ID))
	e.JumpIf(x.Equal, done)
	e.Do(x.Test, x.W32, value, x.R(value))
	e.JumpIf(x.Equal, done)
	e.classOf(value)
	e.Move(x.DX, x.Indexed(x.CX, x.DX, 3, 0))
	e.Move(x.DX, x.At(x.DX, abi.ClassComponent))
	e.Do(x.Cmp, x.W64, x.AX, x.R(x.DX))
	e.JumpIf(x.Equal, done)
	e.CallStub(abi.StubSubtype)
	e.Bind(done)
}
