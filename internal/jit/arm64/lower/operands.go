package lower

import (
	a "gojava/internal/jit/arm64"
	"gojava/internal/jit/regalloc"
	"gojava/internal/jit/ssa"
)

// The numbers are those of [a.Numbered].
var convention = regalloc.Convention{
	General:   []regalloc.Reg{8, 9, 10, 11, 12, 13, 14, 15, 1, 2, 3, 4, 5, 6, 7},
	Floating:  []regalloc.Reg{17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
	Arguments: []regalloc.Reg{1, 2, 3, 4, 5, a.Arguments}, Callee: 7,
	GeneralScratch: 0, FloatingScratch: 16,
}

// Convention implements [regalloc.Machine].
func (*Machine) Convention() *regalloc.Convention { return &convention }

func argument(i int) a.Reg { return a.Reg(convention.Arguments[i]) }

// fitting returns the bit for the second argument, if it is a constant that an instruction can have as its operand.
func fitting(v *ssa.Value, op a.Op) uint16 {
	if y := v.Args[1]; y.IsConst() && !y.Type.IsFloating() && a.Fits(op, widthOf(y.Type), y.Aux) {
		return 2
	}
	return 0
}

// zero returns the bit for an argument, if the zero register can stand for it.
func zero(v *ssa.Value, i int) uint16 {
	if v.Args[i].Is(0) {
		return 1 << i
	}
	return 0
}

// nearIndex bounds a constant index that is made part of an offset.
const nearIndex = 1 << 12

// Constraints implements [regalloc.Machine]. The code has enough temporary registers of its own to destroy no others.
func (*Machine) Constraints(v *ssa.Value) (c regalloc.Constraints) {
	op := v.Op
	if v.Test != ssa.Invalid {
		op = v.Test
	}
	switch op {
	case ssa.Eq, ssa.Lt, ssa.Below:
		if !v.InArray {
			c.Constants = fitting(v, a.SubFlags)
		}
	case ssa.Add, ssa.Sub, ssa.And, ssa.Or, ssa.Xor:
		c.Constants = fitting(v, integerOps[op])
	case ssa.Shl, ssa.Shr, ssa.Ushr, ssa.RotateLeft:
		c.Constants = 2
	case ssa.StoreField:
		c.Constants = zero(v, 1)
	case ssa.LoadElement, ssa.StoreElement:
		if index := v.Args[1]; index.IsConst() && uint64(index.Aux) < nearIndex {
			c.Constants = 2
		}
		if op == ssa.StoreElement {
			c.Constants |= zero(v, 2)
		}
	case ssa.RawLoad, ssa.RawStore, ssa.RawAdd, ssa.RawSwap:
		c.Constants = zero(v, 0) | fitting(v, a.Add)
	case ssa.NewArray:
		c.Constants = 1
	case ssa.Return, ssa.Throw, ssa.CountType:
		c.Constants, c.Slots = 1, 1
	}
	return c
}

func widthOf(t ssa.Type) a.Width {
	if t.IsWide() {
		return a.W64
	}
	return a.W32
}

func registerAt(l regalloc.Location) a.Reg { return a.Numbered(uint8(l.Index)) }

func (e *emitter) result() a.Reg { return registerAt(e.in.Result) }

// reg returns an argument that is in a register, or has been left the constant zero.
func (e *emitter) reg(i int) a.Reg {
	if e.in.Operands[i].Place == regalloc.IsConstant {
		return a.ZR
	}
	return registerAt(e.in.Operands[i])
}

// constant returns an argument that has been left a constant.
func (e *emitter) constant(i int) (int64, bool) {
	return e.in.Args[i].Aux, e.in.Operands[i].Place == regalloc.IsConstant
}

// fetch copies an argument to X0.
func (e *emitter) fetch(i int) { e.get(a.X0, e.in.Operands[i], e.in.Args[i]) }

// get copies a value to a register. It may destroy T0, and leaves the flags alone.
func (e *emitter) get(to a.Reg, from regalloc.Location, v *ssa.Value) {
	switch w := widthOf(v.Type); {
	case from.Place == regalloc.InRegister:
		e.Move(to, registerAt(from))
	case from.Place == regalloc.InSlot:
		e.InWindow(a.Load, w, to, int(from.Index))
	case to.IsFloating():
		e.Const(w, a.T0, v.Aux)
		e.Move(to, a.T0)
	default:
		e.Const(w, to, v.Aux)
	}
}

func (e *emitter) move(m regalloc.Move) {
	switch {
	case m.To == m.From:
	case m.To.Place == regalloc.InRegister:
		e.get(registerAt(m.To), m.From, m.Value)
	case m.From.Place == regalloc.InRegister:
		e.InWindow(a.Store, a.W64, registerAt(m.From), int(m.To.Index))
	default:
		e.get(a.T0, m.From, m.Value)
		e.InWindow(a.Store, a.W64, a.T0, int(m.To.Index))
	}
}

// resultFrom takes the result from a general register whose upper half may mean nothing.
func (e *emitter) resultFrom(r a.Reg) {
	if e.in.Result.Place != regalloc.Nowhere {
		e.Copy(widthOf(e.in.Type), e.result(), r)
	}
}
