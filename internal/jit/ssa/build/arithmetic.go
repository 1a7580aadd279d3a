package build

import (
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/ir"
	"gojava/internal/jit/ssa"
)

func (b *builder) arithmetic() {
	operator, t, x := b.in.Op.Operator(), ssa.TypeOf(b.in.Op.OperandKind()), b.get(b.in.B)
	op := [...]ssa.Op{
		ir.Add: ssa.Add, ir.Sub: ssa.Sub, ir.Mul: ssa.Mul, ir.Div: ssa.Div, ir.Rem: ssa.Rem, ir.And: ssa.And,
		ir.Or: ssa.Or, ir.Xor: ssa.Xor, ir.Shl: ssa.Shl, ir.Shr: ssa.Shr, ir.Ushr: ssa.Ushr, ir.Neg: ssa.Neg,
	}[operator]
	var y *ssa.Value
	switch {
	case op == ssa.Neg:
		b.result(b.emit(op, t, x))
		return
	case !b.in.Op.HasImmediate():
		y = b.get(b.in.C)
	case op >= ssa.Shl:
		y = b.f.Int(b.in.X)
	default:
		y = b.f.Const(t, b.in.Wide())
	}
	if (op == ssa.Div || op == ssa.Rem) && t.IsInteger() {
		if guard := b.guard(b.emit(ssa.Eq, ssa.Int, y, b.f.Const(t, 0)), false, frame.NoTrap); guard != nil {
			y = b.add(b.pi(y, guard))
		}
	}
	b.result(b.emit(op, t, x, y))
}

func (b *builder) convert() {
	x := b.get(b.in.B)
	if op := b.in.Op; op >= ir.I2B {
		b.result(b.narrow(x, [...]classfile.Kind{classfile.Byte, classfile.Char, classfile.Short}[op-ir.I2B]))
		return
	}
	b.result(b.emit(ssa.Convert, ssa.TypeOf(b.info().Kind), x))
}

func (b *builder) narrow(x *ssa.Value, kind classfile.Kind) *ssa.Value {
	v := b.f.NewValue(ssa.Narrow, ssa.Int, x)
	v.Kind = kind
	return b.add(v)
}

func (b *builder) threeWay() {
	v := b.f.NewValue(ssa.ThreeWay, ssa.Int, b.get(b.in.B), b.get(b.in.C))
	switch b.in.Op {
	case ir.CmpFL, ir.CmpDL:
		v.Aux = -1
	case ir.CmpFG, ir.CmpDG:
		v.Aux = 1
	}
	b.result(b.add(v))
}
