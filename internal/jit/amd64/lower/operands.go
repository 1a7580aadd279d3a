package lower

import (
	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/regalloc"
	"gojava/internal/jit/ssa"
)

func registers(regs ...x.Reg) []regalloc.Reg {
	converted := make([]regalloc.Reg, len(regs))
	for i, r := range regs {
		converted[i] = regalloc.Reg(r)
	}
	return converted
}

var convention = regalloc.Convention{
	General:   registers(x.BX, x.SI, x.DI, x.R8, x.R9, x.R10, x.R11, x.R12, x.DX, x.CX), // Some instructions destroy the last two.
	Floating:  []regalloc.Reg{18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
	Arguments: registers(x.Arguments[:]...), Callee: regalloc.Reg(x.CX),
	GeneralScratch: regalloc.Reg(x.AX), FloatingScratch: regalloc.Reg(x.X0),
}

// Convention implements [regalloc.Machine].
func (*Machine) Convention() *regalloc.Convention { return &convention }

const (
	cx      regalloc.RegSet = 1 << x.CX
	dx      regalloc.RegSet = 1 << x.DX
	cxAndDX                 = cx | dx
)

func fits(k int64) bool { return k == int64(int32(k)) }

// farthest bounds the constant parts of an address, so that their sum fits.
const farthest = 1 << 29

// immediate returns the bit for an argument, if it is a constant that an instruction can have as its operand.
func immediate(v *ssa.Value, i int) uint16 {
	if arg := v.Args[i]; arg.IsConst() && !arg.Type.IsFloating() && (arg.Type != ssa.Long || fits(arg.Aux)) {
		return 1 << i
	}
	return 0
}

// near is immediate for an object, an index or an offset that is scaled by a shift.
func near(v *ssa.Value, i int, shift uint8) uint16 {
	if arg := v.Args[i]; arg.IsConst() && uint64(arg.Aux) < farthest>>shift {
		return 1 << i
	}
	return 0
}

// Constraints implements [regalloc.Machine].
func (m *Machine) Constraints(v *ssa.Value) (c regalloc.Constraints) {
	switch op := v.Op; {
	case op.IsCondition():
		return testConstraints(v, op)
	case op == ssa.Select:
		c = testConstraints(v, v.Test)
		c.Constants |= 3 << (len(v.Args) - 2)
	case v.Test != ssa.Invalid:
		return testConstraints(v, v.Test)
	case op >= ssa.Add && op < ssa.Select:
		return m.arithmeticConstraints(v)
	case op == ssa.LoadField, op == ssa.Length:
		c.Constants = near(v, 0, heap.RefShift)
	case op == ssa.StoreField:
		c.Constants = near(v, 0, heap.RefShift) | immediate(v, 1)
	case op == ssa.LoadElement, op == ssa.StoreElement, op == ssa.ElementAddress:
		c.Constants = near(v, 0, heap.RefShift) | near(v, 1, class.SizeShift(v.Kind))
		if op == ssa.StoreElement {
			c.Constants |= immediate(v, 2)
		}
	case op >= ssa.RawLoad && op <= ssa.RawSwap:
		c.Constants = 1 | near(v, 1, 0)
		if op != ssa.RawLoad && (op != ssa.RawStore || v.Ordered) {
			c.Destroys = cx
		}
	case op == ssa.VectorLoop:
		return vectorConstraints(v.Kernel)
	case op == ssa.NewArray:
		c.Constants = 1
		if !v.Args[0].IsConst() {
			c.Destroys = cx
		}
	case op == ssa.Lock, op == ssa.Unlock, op == ssa.Member:
		c.Destroys = cxAndDX
	case op == ssa.Dispatch, op == ssa.Switch:
		c.Destroys = cx
	case op == ssa.Return, op == ssa.Throw:
		c.Constants, c.Slots = 1, 1
	}
	return c
}

func widthOf(t ssa.Type) x.Width {
	if t.IsWide() {
		return x.W64
	}
	return x.W32
}

func slot(i int) x.Operand { return x.At(x.FrameReg, int32(i)*frame.RegisterSize) }

func operandAt(l regalloc.Location) x.Operand {
	if l.Place == regalloc.InSlot {
		return slot(int(l.Index))
	}
	return x.R(x.Reg(l.Index))
}

func (e *emitter) result() x.Reg { return x.Reg(e.in.Result.Index) }

// reg returns an argument that is in a register.
func (e *emitter) reg(i int) x.Reg { return x.Reg(e.in.Operands[i].Index) }

// operand returns an argument that is in a register or a slot.
func (e *emitter) operand(i int) x.Operand { return operandAt(e.in.Operands[i]) }

// constant returns an argument that has been left a constant.
func (e *emitter) constant(i int) (int64, bool) {
	return e.in.Args[i].Aux, e.in.Operands[i].Place == regalloc.IsConstant
}

// fetch copies an argument to a register, and leaves the flags alone.
func (e *emitter) fetch(to x.Reg, i int) {
	e.move(regalloc.Move{To: regalloc.Location{Place: regalloc.InRegister, Index: uint16(to)}, From: e.in.Operands[i], Value: e.in.Args[i]})
}

func (e *emitter) move(m regalloc.Move) {
	to, w := x.Reg(m.To.Index), widthOf(m.Value.Type)
	k := m.Value.Aux
	if w == x.W32 {
		k = int64(uint32(k))
	}
	switch from := m.From.Place; {
	case m.To == m.From:
	case m.To.Place == regalloc.InSlot && from == regalloc.InRegister:
		e.Put(x.W64, operandAt(m.To), x.Reg(m.From.Index))
	case m.To.Place == regalloc.InSlot && from == regalloc.IsConstant && fits(k):
		e.Imm(x.Store, x.W64, operandAt(m.To), int32(k))
	case m.To.Place == regalloc.InSlot:
		e.move(regalloc.Move{To: regalloc.Location{Place: regalloc.InRegister, Index: uint16(x.AX)}, From: m.From, Value: m.Value})
		e.Put(x.W64, operandAt(m.To), x.AX)
	case from == regalloc.IsConstant && !to.IsSSE():
		e.Const(to, k)
	case from == regalloc.IsConstant && k == 0:
		e.Do(x.XorSSE, x.W32, to, x.R(to))
	case from == regalloc.IsConstant:
		e.Const(x.AX, k)
		e.Move(to, x.R(x.AX))
	case from == regalloc.InSlot && to.IsSSE():
		e.Do(x.LoadSSE, w, to, operandAt(m.From))
	case from == regalloc.InSlot:
		e.Do(x.Load, w, to, operandAt(m.From))
	default:
		e.Move(to, operandAt(m.From))
	}
}

// resultFrom takes the result from a register whose upper half may mean nothing.
func (e *emitter) resultFrom(r x.Reg) {
	switch to := e.result(); {
	case e.in.Result.Place == regalloc.Nowhere:
	case to.IsSSE() || e.in.Type.IsWide():
		e.Move(to, x.R(r))
	default:
		e.Do(x.Load, x.W32, to, x.R(r))
	}
}

// within is the memory at an offset in the object that a register refers to.
func within(object x.Reg, offset int32) x.Operand {
	return x.Indexed(x.HeapReg, object, heap.RefShift, offset)
}

// inObject is within for an argument, which may be a constant that is near.
func (e *emitter) inObject(i int, offset int32) x.Operand {
	if k, ok := e.constant(i); ok {
		return x.At(x.HeapReg, int32(k)<<heap.RefShift+offset)
	}
	return within(e.reg(i), offset)
}
