package baseline

import (
	"math/bits"

	"gojava/internal/classfile"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
)

// The upper half of a machine register that holds an int means nothing, as in the frame.

// widthOf returns the width of the integers that an op reads.
func widthOf(op ir.Op) x.Width {
	if op.OperandKind() == classfile.Long {
		return x.W64
	}
	return x.W32
}

// integer compiles the arithmetic on ints and longs.
func (c *compilation) integer() {
	op, w := c.in.Op.Operator(), widthOf(c.in.Op)
	k, known := c.in.Wide(), c.in.Op.HasImmediate()
	left, right := c.in.B, c.in.C
	if op == ir.Neg {
		op, k, known = ir.Mul, -1, true
	}
	if !known && op.Commutes() && c.slot(left).has(constant) {
		left, right = right, left
	}
	if !known && c.slot(right).has(constant) {
		k, known = c.slot(right).bits, true
	}
	k = narrow(w, k)
	switch {
	case known && c.slot(left).has(constant) && (k != 0 || op != ir.Div && op != ir.Rem):
		c.setConstant(c.in.A, classfile.Long, fold(op, w, narrow(w, c.slot(left).bits), k))
	case op == ir.Div, op == ir.Rem:
		switch {
		case known && w == x.W32 && k != 0:
			c.divideBy(op, k)
		case known && k > 1:
			c.divideLongBy(op, k)
		default:
			c.divide(op, w)
		}
	case op == ir.Shl, op == ir.Shr, op == ir.Ushr:
		c.shift([...]x.Unary{ir.Shl: x.Shl, ir.Shr: x.Sar, ir.Ushr: x.Shr}[op], w, k, known)
	case known && fitsImmediate(k):
		c.withImmediate(op, w, left, int32(k))
	case known:
		source := c.operand(left, x.AX)
		c.Const(x.CX, k)
		c.binary(machineOp(op), w, general, source, x.R(x.CX))
	default:
		c.binary(machineOp(op), w, general, c.operand(left, x.AX), c.operand(right, x.CX))
	}
}

func machineOp(op ir.Operator) x.Op {
	return [...]x.Op{ir.Add: x.Add, ir.Sub: x.Sub, ir.Mul: x.Mul, ir.And: x.And, ir.Or: x.Or, ir.Xor: x.Xor}[op]
}

func narrow(w x.Width, k int64) int64 {
	if w == x.W32 {
		return int64(int32(k))
	}
	return k
}

func shiftCount(w x.Width, k int64) uint8 { return uint8(k) & (8<<w - 1) }

func fold(op ir.Operator, w x.Width, a, b int64) int64 {
	switch op {
	case ir.Add:
		a += b
	case ir.Sub:
		a -= b
	case ir.Mul:
		a *= b
	case ir.Div:
		a /= b
	case ir.Rem:
		a %= b
	case ir.And:
		a &= b
	case ir.Or:
		a |= b
	case ir.Xor:
		a ^= b
	case ir.Shl:
		a <<= shiftCount(w, b)
	case ir.Shr:
		a >>= shiftCount(w, b)
	default:
		unused := 64 - 8<<w
		a = int64(uint64(a) << unused >> unused >> shiftCount(w, b))
	}
	return narrow(w, a)
}

// resultOver is result, in the register of an operand if that is free.
func (c *compilation) resultOver(bank x.RegSet, o x.Operand) x.Reg {
	if reg, ok := o.Register(); ok {
		return c.result(bank, reg)
	}
	return c.result(bank, noReg)
}

// binary emits A = left op right.
func (c *compilation) binary(op x.Op, w x.Width, bank x.RegSet, left, right x.Operand) {
	to := c.resultOver(bank, left)
	work := to
	if right == x.R(to) && left != right {
		switch {
		case bank == floating: // Swapping could change which NaN comes out.
			work = x.X0
		case op == x.Sub:
			work = x.AX
		default:
			left, right = right, left
		}
	}
	c.Move(work, left)
	c.Do(op, w, work, right)
	c.Move(to, x.R(work))
}

func (c *compilation) withImmediate(op ir.Operator, w x.Width, left ir.Reg, k int32) {
	source := c.operand(left, x.AX)
	to := c.resultOver(general, source)
	from, inRegister := source.Register()
	switch {
	case op == ir.Add && inRegister && from != to:
		c.Do(x.Lea, w, to, x.At(from, k))
	case op != ir.Mul:
		c.Move(to, source)
		c.Imm(machineOp(op), w, x.R(to), k)
	case k == -1:
		c.Move(to, source)
		c.Unary(x.Neg, w, x.R(to))
	case k > 0 && k&(k-1) == 0:
		c.Move(to, source)
		c.Shift(x.Shl, w, to, uint8(bits.TrailingZeros32(uint32(k))))
	default:
		c.MulImm(w, to, source, k)
	}
}

func (c *compilation) shift(op x.Unary, w x.Width, k int64, known bool) {
	source := c.operand(c.in.B, x.AX)
	if !known {
		c.fetch(x.CX, c.at(c.in.C))
	}
	to := c.resultOver(general, source)
	c.Move(to, source)
	if known {
		c.Shift(op, w, to, shiftCount(w, k))
	} else {
		c.Unary(op, w, x.R(to))
	}
}

// divide takes -1 apart, since the processor faults on MIN_VALUE / -1.
func (c *compilation) divide(op ir.Operator, w x.Width) {
	divisor := c.use(c.in.C, x.CX)
	if !c.slot(c.in.C).has(nonZero) {
		c.Do(x.Test, w, divisor, x.R(divisor))
		c.JumpIf(x.Equal, c.failure())
	}
	c.fetch(x.AX, c.at(c.in.B))
	negate, done := c.NewLabel(), c.NewLabel()
	c.Aside(negate, func() {
		c.Unary(x.Neg, w, x.R(x.AX))
		c.Const(x.DX, 0)
		c.Jump(done)
	})
	c.Imm(x.Cmp, w, x.R(divisor), -1)
	c.JumpIf(x.Equal, negate)
	c.ExtendAX(w)
	c.Unary(x.Div, w, x.R(divisor))
	c.Bind(done)
	if op == ir.Div {
		c.resultFrom(x.AX)
	} else {
		c.resultFrom(x.DX)
	}
}

// divideBy divides an int by multiplying (Granlund and Montgomery 1994, theorem 5.1).
func (c *compilation) divideBy(op ir.Operator, k int64) {
	size := max(k, -k)
	shift := 31 + bits.Len64(uint64(size-1))
	c.Do(x.SignExtend32, x.W64, x.DX, c.operand(c.in.B, x.AX))
	c.Const(x.AX, 1<<shift/size+1)
	c.Do(x.Mul, x.W64, x.AX, x.R(x.DX))
	c.Shift(x.Sar, x.W64, x.AX, uint8(shift))
	c.Move(x.CX, x.R(x.DX))
	c.Shift(x.Sar, x.W32, x.CX, 31)
	c.Do(x.Sub, x.W32, x.AX, x.R(x.CX))
	if op == ir.Rem {
		c.MulImm(x.W32, x.AX, x.R(x.AX), int32(size))
		c.Do(x.Sub, x.W32, x.DX, x.R(x.AX))
		c.resultFrom(x.DX)
		return
	}
	if k < 0 {
		c.Unary(x.Neg, x.W32, x.R(x.AX))
	}
	c.resultFrom(x.AX)
}

// divideLongBy is divideBy for a long and a divisor above 1. The factor takes 65 bits, the highest
// of which is an addition.
func (c *compilation) divideLongBy(op ir.Operator, k int64) {
	shift := uint8(bits.Len64(uint64(k-1)) - 1)
	factor, _ := bits.Div64(1<<shift, 0, uint64(k))
	dividend := x.R(c.use(c.in.B, x.CX))
	c.Const(x.AX, int64(factor+1))
	c.Unary(x.MulWide, x.W64, dividend)
	c.Do(x.Add, x.W64, x.DX, dividend)
	c.Shift(x.Sar, x.W64, x.DX, shift)
	c.Move(x.AX, dividend)
	c.Shift(x.Shr, x.W64, x.AX, 63)
	c.Do(x.Add, x.W64, x.DX, x.R(x.AX))
	if op == ir.Rem {
		c.Const(x.AX, -k)
		c.Do(x.Mul, x.W64, x.DX, x.R(x.AX))
		c.Do(x.Add, x.W64, x.DX, dividend)
	}
	c.resultFrom(x.DX)
}
