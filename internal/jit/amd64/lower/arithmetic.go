package lower

import (
	"math"
	"math/bits"

	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/regalloc"
	"gojava/internal/jit/ssa"
)

func (m *Machine) arithmeticConstraints(v *ssa.Value) (c regalloc.Constraints) {
	isFloating := v.Args[0].Type.IsFloating()
	switch op := v.Op; {
	case op == ssa.ThreeWay, isFloating && op == ssa.Rem:
		c.Destroys = cx
	case isFloating && op <= ssa.Div:
		c.Slots = 2
	case op == ssa.Div, op == ssa.Rem:
		c.Destroys = cxAndDX
		if v.Args[1].IsConst() && x.DividesQuickly(widthOf(v.Type), v.Args[1].Aux) {
			c.Constants = 2
		}
	case op == ssa.MulHigh:
		c.Destroys = dx
	case op >= ssa.Shl && op <= ssa.RotateLeft:
		c.Constants, c.Slots = 2, 1
		if !v.Args[1].IsConst() && (op == ssa.RotateLeft || !m.features.Has(x.HasBMI2)) {
			c.Destroys = cx
		}
	case op <= ssa.Xor:
		c.Constants, c.Slots = 1|immediate(v, 1), 3
	case op == ssa.Convert, op == ssa.Narrow, op == ssa.Bitcast:
		if !isFloating {
			c.Slots = 1
		}
	}
	return c
}

func (e *emitter) arithmetic() {
	to, w := e.result(), widthOf(e.in.Args[0].Type)
	switch op := e.in.Op; {
	case op == ssa.Select:
		e.choose()
	case op == ssa.ThreeWay:
		e.threeWay()
	case op == ssa.Convert:
		e.convert()
	case op == ssa.Narrow:
		e.Do(x.Widening(e.in.Kind), x.W32, to, e.operand(0))
	case op == ssa.Bitcast && to.IsSSE():
		e.Do(x.LoadSSE, w, to, e.operand(0))
	case op == ssa.Bitcast:
		e.Do(x.StoreSSE, w, e.reg(0), x.R(to))
	case e.in.Type.IsFloating():
		e.float()
	case op == ssa.Div, op == ssa.Rem:
		e.divide()
	case op <= ssa.Xor:
		e.binary()
	case op <= ssa.RotateLeft:
		e.shift()
	default:
		e.otherInteger(to, w)
	}
}

func (e *emitter) otherInteger(to x.Reg, w x.Width) {
	switch op := e.in.Op; op {
	case ssa.Min, ssa.Max:
		kept, other := e.reg(0), e.reg(1)
		if other == to {
			kept, other = other, kept
		}
		e.Move(to, x.R(kept))
		e.Do(x.Cmp, w, to, x.R(other))
		e.Do(x.MoveIf(map[ssa.Op]x.Cond{ssa.Min: x.Greater, ssa.Max: x.Less}[op]), w, to, x.R(other))
	case ssa.MulHigh:
		e.fetch(x.AX, 0)
		e.Unary(x.MulWide, w, e.operand(1))
		e.resultFrom(x.DX)
	case ssa.Neg:
		e.fetch(to, 0)
		e.Unary(x.Neg, w, x.R(to))
	case ssa.Abs:
		e.fetch(x.AX, 0)
		e.Unary(x.Neg, w, x.R(x.AX))
		e.Do(x.MoveIf(x.Sign), w, x.AX, e.operand(0))
		e.resultFrom(x.AX)
	case ssa.ReverseBytes:
		e.fetch(x.AX, 0)
		e.SwapBytes(w, x.AX)
		e.resultFrom(x.AX)
	case ssa.BitCount:
		e.Do(x.Popcnt, w, to, e.operand(0))
	default:
		e.Legacy(wide(map[ssa.Op]x.VexOp{ssa.LeadingZeros: x.LZCNT, ssa.TrailingZeros: x.TZCNT}[op], w), to, e.operand(0))
	}
}

func wide(op x.VexOp, w x.Width) x.VexOp {
	if w == x.W64 {
		return op | x.Wide
	}
	return op
}

func (e *emitter) isIn(i int, r x.Reg) bool {
	return e.in.Operands[i].Place == regalloc.InRegister && e.reg(i) == r
}

func (e *emitter) binary() {
	op := [...]x.Op{ssa.Add: x.Add, ssa.Sub: x.Sub, ssa.Mul: x.Mul, ssa.And: x.And, ssa.Or: x.Or, ssa.Xor: x.Xor}[e.in.Op]
	to, w := e.result(), widthOf(e.in.Type)
	isElsewhere := func(i int) bool { return e.in.Operands[i].Place == regalloc.InRegister && e.reg(i) != to }
	_, leftIsConstant := e.constant(0)
	switch k, isConstant := e.constant(1); {
	case op == x.Add && isElsewhere(0) && isConstant:
		e.Do(x.Lea, w, to, x.At(e.reg(0), int32(k)))
	case op == x.Add && isElsewhere(0) && isElsewhere(1):
		e.Do(x.Lea, w, to, x.Indexed(e.reg(0), e.reg(1), 0, 0))
	case isConstant && op == x.Mul && (k == 3 || k == 5 || k == 9) && e.in.Operands[0].Place == regalloc.InRegister:
		e.Do(x.Lea, w, to, x.Indexed(e.reg(0), e.reg(0), uint8(bits.TrailingZeros64(uint64(k-1))), 0))
	case isConstant && op == x.Mul:
		source := x.R(to)
		if leftIsConstant {
			e.fetch(to, 0)
		} else {
			source = e.operand(0)
		}
		e.MulImm(w, to, source, int32(k))
	case isConstant && op == x.And && k == math.MaxUint8 && !leftIsConstant:
		e.Do(x.ZeroExtend8, x.W32, to, e.operand(0))
	case isConstant:
		e.fetch(to, 0)
		e.Imm(op, w, x.R(to), int32(k))
	case !e.isIn(1, to) || e.isIn(0, to):
		e.fetch(to, 0)
		e.Do(op, w, to, e.operand(1))
	case op != x.Sub && !leftIsConstant:
		e.Do(op, w, to, e.operand(0))
	default:
		e.fetch(x.AX, 0)
		e.Do(op, w, x.AX, x.R(to))
		e.Move(to, x.R(x.AX))
	}
}

func (e *emitter) shift() {
	op := [...]x.Unary{ssa.Shl: x.Shl, ssa.Shr: x.Sar, ssa.Ushr: x.Shr, ssa.RotateLeft: x.Rol}[e.in.Op]
	to, w := e.result(), widthOf(e.in.Type)
	switch k, isConstant := e.constant(1); {
	case isConstant && op == x.Rol && e.features.Has(x.HasBMI2):
		e.Vex2(wide(x.RORX, w), x.XMM, to, e.operand(0))
		e.Imm8(uint8(-k) & (8<<w - 1))
	case isConstant:
		e.fetch(to, 0)
		e.Shift(op, w, to, uint8(k)&(8<<w-1))
	case op != x.Rol && e.features.Has(x.HasBMI2):
		e.Vex(wide(map[x.Unary]x.VexOp{x.Shl: x.SHLX, x.Sar: x.SARX, x.Shr: x.SHRX}[op], w), x.XMM, to, e.reg(1), e.operand(0))
	default:
		e.fetch(x.CX, 1)
		e.fetch(to, 0)
		e.Unary(op, w, x.R(to))
	}
}

func (e *emitter) divide() {
	w, isRemainder := widthOf(e.in.Type), e.in.Op == ssa.Rem
	if k, ok := e.constant(1); ok {
		e.resultFrom(e.DivideBy(w, e.operand(0), k, isRemainder))
		return
	}
	e.fetch(x.AX, 0)
	e.resultFrom(e.Divide(w, e.reg(1), isRemainder))
}

func (e *emitter) float() {
	to, single := e.result(), e.in.Type == ssa.Float
	switch op := e.in.Op; op {
	case ssa.Rem:
		e.fetch(x.X0, 0)
		e.fetch(x.X1, 1)
		e.Remainder(single, func() { e.help(abi.Remainder) })
		e.resultFrom(x.X0)
	case ssa.Neg, ssa.Abs:
		sign, machine := int64(math.MinInt64), x.XorSSE
		if single {
			sign = 1 << 31
		}
		if op == ssa.Abs {
			sign, machine = ^sign, x.AndSSE
		}
		e.Const(x.AX, sign)
		e.Move(x.X1, x.R(x.AX))
		e.fetch(to, 0)
		e.Do(machine, x.W32, to, x.R(x.X1))
	case ssa.Sqrt:
		e.fetch(to, 0)
		e.Do(x.SqrtF, x.W32, to, x.R(to))
	case ssa.Floor, ssa.Ceil, ssa.Rint:
		e.fetch(to, 0)
		e.Round(to, [...]x.Rounding{ssa.Floor: x.Down, ssa.Ceil: x.Up, ssa.Rint: x.ToNearest}[op])
	default:
		work := to
		if e.isIn(1, to) && !e.isIn(0, to) { // Swapping could change which NaN comes out.
			work = x.X0
		}
		e.fetch(work, 0)
		e.Do([...]x.Op{ssa.Add: x.AddF, ssa.Sub: x.SubF, ssa.Mul: x.MulF, ssa.Div: x.DivF}[op].For(single), x.W32, work, e.operand(1))
		e.Move(to, x.R(work))
	}
}

func (e *emitter) convert() {
	to, from, t := e.result(), e.in.Args[0].Type, e.in.Type
	switch {
	case from.IsInteger() && t == ssa.Long:
		e.Do(x.SignExtend32, x.W64, to, e.operand(0))
	case from.IsInteger() && t == ssa.Int:
		e.Do(x.Load, x.W32, to, e.operand(0))
	case from.IsInteger():
		e.Do(x.XorSSE, x.W32, to, x.R(to)) // Or it would wait for the register's old value.
		e.Do(x.FromInt.For(t == ssa.Float), widthOf(from), to, e.operand(0))
	case t.IsFloating():
		e.fetch(to, 0)
		e.Do(x.ConvertF.For(from == ssa.Float), x.W32, to, x.R(to))
	default:
		e.Truncate(widthOf(t), e.reg(0), from == ssa.Float)
		e.resultFrom(x.AX)
	}
}

func (e *emitter) threeWay() {
	t, left, right := e.in.Args[0].Type, e.reg(0), e.reg(1)
	greater, less := x.Above, x.Below // NaN counts as below.
	switch {
	case t == ssa.Long:
		greater, less = x.Greater, x.Less
		e.Do(x.Cmp, x.W64, left, x.R(right))
	case e.in.Aux > 0:
		greater, less = less, greater
		e.Do(x.CompareF.For(t == ssa.Float), x.W32, right, x.R(left))
	default:
		e.Do(x.CompareF.For(t == ssa.Float), x.W32, left, x.R(right))
	}
	e.Set(greater, x.AX)
	e.Set(less, x.CX)
	e.Do(x.Sub, x.W8, x.AX, x.R(x.CX))
	e.Do(x.SignExtend8, x.W32, e.result(), x.R(x.AX))
}

func (e *emitter) choose() {
	to, cond := e.result(), e.test(e.in.Test)
	yes, no := len(e.in.Args)-2, len(e.in.Args)-1
	if e.isIn(yes, to) {
		yes, no, cond = no, yes, cond.Not()
	}
	source := x.R(x.AX)
	if _, isConstant := e.constant(yes); isConstant {
		e.fetch(x.AX, yes)
	} else {
		source = e.operand(yes)
	}
	e.fetch(to, no)
	e.Do(x.MoveIf(cond), x.W64, to, source)
}
