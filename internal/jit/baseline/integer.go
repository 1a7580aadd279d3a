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
		if known && x.DividesQuickly(w, k) {
			c.resultFrom(c.DivideBy(w, c.operand(c.in.B, x.CX), k, op == ir.Rem))
		} else {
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

func (c *compilation) divide(op ir.Operator, w x.Width) {
	divisor := c.use(c.in.C, x.CX)
	if !c.slot(c.in.C).has(nonZero) {
		c.Do(x.Test, w, divisor, x.R(divisor))
		c.JumpIf(x.Equal, c.failure())
	}
	c.fetch(x.AX, c.at(c.in.B))
	c.resultFrom(c.Divide(w, divisor, op == ir.Rem))
}
