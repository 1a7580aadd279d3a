package lower

import (
	"gojava/internal/classfile"
	"gojava/internal/jit/abi"
	a "gojava/internal/jit/arm64"
	"gojava/internal/jit/ssa"
)

// The ops that are one instruction.
var (
	integerOps = [...]a.Op{
		ssa.Add: a.Add, ssa.Sub: a.Sub, ssa.Mul: a.Mul, ssa.Div: a.Div, ssa.And: a.And, ssa.Or: a.Or, ssa.Xor: a.Xor,
		ssa.Shl: a.Shl, ssa.Shr: a.Shr, ssa.Ushr: a.Ushr,
	}
	floatOps = [...]a.Op{
		ssa.Add: a.AddF, ssa.Sub: a.SubF, ssa.Mul: a.MulF, ssa.Div: a.DivF, ssa.Neg: a.NegF, ssa.Abs: a.AbsF,
		ssa.Sqrt: a.SqrtF, ssa.Floor: a.FloorF, ssa.Ceil: a.CeilF, ssa.Rint: a.RintF,
	}
)

func (e *emitter) binary() {
	op, w, to, x := e.in.Op, widthOf(e.in.Type), e.result(), e.reg(0)
	switch k, isConstant := e.constant(1); {
	case to.IsFloating():
		e.Do(floatOps[op], w, to, x, e.reg(1))
	case !isConstant:
		e.Do(integerOps[op], w, to, x, e.reg(1))
	case op >= ssa.Shl:
		e.Shift(integerOps[op], w, to, x, k)
	default:
		e.Imm(integerOps[op], w, to, x, k)
	}
}

func (e *emitter) otherBinary() {
	w, to, x, y := widthOf(e.in.Args[0].Type), e.result(), e.reg(0), e.reg(1)
	k, isConstant := e.constant(1)
	switch op := e.in.Op; {
	case op == ssa.Rem && to.IsFloating():
		e.floatRemainder(w, to, x, y)
	case op == ssa.Rem:
		e.Do(a.Div, w, a.T0, x, y)
		e.MulSub(w, to, x, a.T0, y)
	case op == ssa.RotateLeft && isConstant:
		e.Shift(a.RotateRight, w, to, x, -k)
	case op == ssa.RotateLeft:
		e.Do(a.Sub, a.W32, a.T0, a.ZR, y)
		e.Do(a.RotateRight, w, to, x, a.T0)
	case op == ssa.Min:
		e.Compare(w, x, y)
		e.Choose(a.OrElse, w, a.Less, to, x, y)
	case op == ssa.Max:
		e.Compare(w, x, y)
		e.Choose(a.OrElse, w, a.Greater, to, x, y)
	case op == ssa.MulHigh && w == a.W64:
		e.Do(a.MulHigh, w, to, x, y)
	case op == ssa.MulHigh:
		e.Unary(a.SignExtend32, a.W64, a.T0, x)
		e.Unary(a.SignExtend32, a.W64, a.T1, y)
		e.Do(a.Mul, a.W64, to, a.T0, a.T1)
		e.Shift(a.Ushr, a.W64, to, to, 32)
	default:
		less := a.Less // It holds for NaN too.
		if x.IsFloating() && e.in.Aux > 0 {
			less = a.Negative
		}
		e.Compare(w, x, y)
		e.Set(a.NotEqual, to)
		e.Choose(a.OrElseNegated, a.W32, less.Not(), to, to, to)
	}
}

// floatRemainder has Go work on doubles, which is exact for floats too.
func (e *emitter) floatRemainder(w a.Width, to, x, y a.Reg) {
	if w == a.W32 {
		e.Unary(a.ToDouble, a.W32, a.V0, x)
		e.Unary(a.ToDouble, a.W32, a.V1, y)
		x, y = a.V0, a.V1
	}
	e.Move(a.X0, x)
	e.Move(a.T0, y)
	e.CallHelper(abi.Remainder)
	e.Move(to, a.X0)
	if w == a.W32 {
		e.Unary(a.ToFloat, a.W64, to, to)
	}
}

func (e *emitter) unary() {
	w, to, x := widthOf(e.in.Args[0].Type), e.result(), e.reg(0)
	switch op := e.in.Op; {
	case to.IsFloating():
		e.Unary(floatOps[op], w, to, x)
	case op == ssa.Neg:
		e.Do(a.Sub, w, to, a.ZR, x)
	case op == ssa.Abs:
		e.CompareImm(w, x, 0)
		e.Choose(a.OrElseNegated, w, a.GreaterOrEqual, to, x, x)
	case op == ssa.ReverseBytes && w == a.W64:
		e.Unary(a.ReverseBytes64, w, to, x)
	case op == ssa.ReverseBytes:
		e.Unary(a.ReverseBytes32, w, to, x)
	case op == ssa.LeadingZeros:
		e.Unary(a.LeadingZeros, w, to, x)
	case op == ssa.TrailingZeros:
		e.Unary(a.ReverseBits, w, to, x)
		e.Unary(a.LeadingZeros, w, to, to)
	default:
		e.BitCount(w, to, x)
	}
}

func (e *emitter) convert() {
	to, x, from, t := e.result(), e.reg(0), e.in.Args[0].Type, e.in.Type
	switch {
	case e.in.Op == ssa.Narrow:
		e.extend(to, x)
	case e.in.Op == ssa.Bitcast, from == ssa.Long && t == ssa.Int:
		e.Copy(widthOf(t), to, x)
	case from == ssa.Int && t == ssa.Long:
		e.Unary(a.SignExtend32, a.W64, to, x)
	case from.IsInteger():
		e.FromInteger(widthOf(t), widthOf(from), to, x)
	case t.IsInteger():
		e.ToInteger(widthOf(t), widthOf(from), to, x)
	case t == ssa.Double:
		e.Unary(a.ToDouble, a.W32, to, x)
	default:
		e.Unary(a.ToFloat, a.W64, to, x)
	}
}

// extend makes a value of the instruction's Kind, in the low bits of a general register, one of its Type.
func (e *emitter) extend(to, from a.Reg) {
	switch e.in.Kind {
	case classfile.Boolean, classfile.Byte:
		e.Unary(a.SignExtend8, a.W32, to, from)
	case classfile.Short:
		e.Unary(a.SignExtend16, a.W32, to, from)
	case classfile.Char:
		e.Unary(a.ZeroExtend16, a.W32, to, from)
	default:
		e.Copy(widthOf(e.in.Type), to, from)
	}
}

func (e *emitter) choose() {
	op, n := a.OrElse, len(e.in.Args)
	if e.in.Type.IsFloating() {
		op = a.OrElseF
	}
	e.Choose(op, widthOf(e.in.Type), e.test(e.in.Test), e.result(), e.reg(n-2), e.reg(n-1))
}
