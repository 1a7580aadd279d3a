package baseline

import (
	"math"

	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// float compiles the arithmetic on floats and doubles.
func (c *compilation) float() {
	op, single := c.in.Op.Operator(), c.in.Op.OperandKind() == classfile.Float
	switch {
	case op == ir.Rem:
		c.remainder(single)
	case op != ir.Neg:
		machine := [...]x.Op{ir.Add: x.AddF, ir.Sub: x.SubF, ir.Mul: x.MulF, ir.Div: x.DivF}[op]
		c.binary(machine.For(single), x.W32, floating, c.operand(c.in.B, x.X0), c.operand(c.in.C, x.X1))
	case single:
		c.withMask(x.XorSSE, 1<<31)
	default:
		c.withMask(x.XorSSE, math.MinInt64)
	}
}

// withMask emits A = the bits of B op a constant.
func (c *compilation) withMask(op x.Op, mask int64) {
	source := c.operand(c.in.B, x.X0)
	c.Const(x.AX, mask)
	c.Move(x.X1, x.R(x.AX))
	c.binary(op, x.W32, floating, source, x.R(x.X1))
}

func (c *compilation) remainder(single bool) {
	c.fetch(x.X0, c.at(c.in.B))
	c.fetch(x.X1, c.at(c.in.C))
	c.Remainder(single, func() { c.help(abi.Remainder) })
	c.resultFrom(x.X0)
}

func (c *compilation) convert() {
	switch op := c.in.Op; op {
	case ir.L2I:
		c.set(c.at(c.in.A), c.shared(c.at(c.in.B)))
	case ir.I2L:
		c.extend(x.SignExtend32, x.W64, 32)
	case ir.I2B:
		c.extend(x.SignExtend8, x.W32, 8)
	case ir.I2C:
		c.extend(x.ZeroExtend16, x.W32, 16)
	case ir.I2S:
		c.extend(x.SignExtend16, x.W32, 16)
	case ir.I2F, ir.I2D, ir.L2F, ir.L2D:
		w, source := widthOf(op), c.operand(c.in.B, x.AX)
		to := c.result(floating, noReg)
		c.Do(x.XorSSE, x.W32, to, x.R(to)) // Or it would wait for the register's old value.
		c.Do(x.FromInt.For(op == ir.I2F || op == ir.L2F), w, to, source)
	case ir.F2D, ir.D2F:
		c.inPlace(x.ConvertF.For(op == ir.F2D))
	case ir.F2I, ir.D2I:
		c.truncate(x.W32, op == ir.F2I)
	default:
		c.truncate(x.W64, op == ir.F2L)
	}
}

// inPlace emits A = op B, for an instruction that keeps part of its destination.
func (c *compilation) inPlace(op x.Op) {
	source := c.operand(c.in.B, x.X0)
	to := c.resultOver(floating, source)
	c.Move(to, source)
	c.Do(op, x.W32, to, x.R(to))
}

// extend widens the low bits of B.
func (c *compilation) extend(op x.Op, w x.Width, bits uint) {
	if s := c.slot(c.in.B); s.has(constant) {
		k := s.bits << (64 - bits) >> (64 - bits)
		if op == x.ZeroExtend16 {
			k &= math.MaxUint16
		}
		c.setConstant(c.in.A, c.kind(), k)
		return
	}
	source := c.operand(c.in.B, x.AX)
	c.Do(op, w, c.resultOver(general, source), source)
}

func (c *compilation) truncate(w x.Width, single bool) {
	c.Truncate(w, c.use(c.in.B, x.X0), single)
	c.resultFrom(x.AX)
}

// compareFloats sets the flags as an unsigned comparison would. NaN counts as below.
func (c *compilation) compareFloats(left, right ir.Reg, single bool) {
	c.Do(x.CompareF.For(single), x.W32, c.use(left, x.X0), x.R(c.use(right, x.X1)))
}

func (c *compilation) threeWay() {
	op, left, right := c.in.Op, c.in.B, c.in.C
	nanIsGreater := op == ir.CmpFG || op == ir.CmpDG
	if nanIsGreater {
		left, right = right, left
	}
	greater, less := x.Above, x.Below
	if op == ir.CmpL {
		greater, less = x.Greater, x.Less
		c.Do(x.Cmp, x.W64, c.use(left, x.AX), c.operand(right, x.CX))
	} else {
		c.compareFloats(left, right, op.OperandKind() == classfile.Float)
	}
	if nanIsGreater {
		greater, less = less, greater
	}
	c.Set(greater, x.AX)
	c.Set(less, x.CX)
	c.Do(x.Sub, x.W8, x.AX, x.R(x.CX))
	c.Do(x.SignExtend8, x.W32, c.result(general, noReg), x.R(x.AX))
}
