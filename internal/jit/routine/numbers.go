package routine

import (
	"math"

	"gojava/internal/classfile"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

func (b *builder) fusedMultiplyAdd() {
	const factor, otherFactor, addend argument = 0, 1, 2
	b.need(x.HasFMA)
	op, compare := x.FMADD231SD, x.CompareF
	if b.parameters[factor] == "F" {
		op, compare = x.FMADD231SS, compare.Single()
	}
	b.Move(v0, addend.home())
	b.Move(v1, factor.home())
	b.Vex(op, x.XMM, v0, v1, otherFactor.home())
	b.returnNumber(compare)
}

// power does only squares, where one multiplication gives the nearest result.
func (b *builder) power() {
	const base, exponent argument = 0, 1
	b.Const(x.AX, int64(math.Float64bits(2)))
	b.when(x.AX, x.NotEqual, exponent.home(), b.decline)
	b.Move(v0, base.home())
	b.Do(x.MulF, x.W32, v0, x.R(v0))
	b.returnNumber(x.CompareF)
}

// returnNumber returns v0, but leaves it to the library to choose the bits of a NaN.
func (b *builder) returnNumber(compare x.Op) {
	b.Do(compare, x.W32, v0, x.R(v0))
	b.JumpIf(x.Parity, b.ownCode)
	b.Move(x.AX, x.R(v0))
	b.Ret()
}

// A BigInteger's magnitude has 32-bit words, the highest first. These routines start at the end, and take two
// words at a time: a 64-bit load gives a pair with its halves swapped.
const (
	wordSize = 4

	multiplier, carry = x.DX, x.R8
	multiplicand      = x.SI // Its first word.
	multiplicandSize  = x.BX
	product           = x.DI // The word in line with the first of the multiplicand.
)

// addProduct adds multiplicand × multiplier to as many words of the product, and leaves what does not fit
// there in carry. It destroys AX, CX, R9 and R10.
func (b *builder) addProduct() {
	const at, low, high, term = x.CX, x.AX, x.R9, x.R10
	step := func() {
		b.Vex(x.MULX|x.Wide, x.XMM, high, low, x.R(low))
		for _, addend := range [...]x.Reg{term, carry} {
			b.Do(x.Add, x.W64, low, x.R(addend))
			b.Imm(x.AddWithCarry, x.W64, x.R(high), 0)
		}
	}
	b.Const(carry, 0)
	b.Move(at, x.R(multiplicandSize))
	test, done := b.NewLabel(), b.NewLabel()
	b.Jump(test)
	pair := b.Here()
	b.rotateRight(low, plus(multiplicand, at, 0), 32)
	b.rotateRight(term, plus(product, at, 0), 32)
	step()
	b.rotateRight(low, x.R(low), 32)
	b.Put(x.W64, plus(product, at, 0), low)
	b.Move(carry, x.R(high))
	b.Bind(test)
	b.Imm(x.Sub, x.W64, x.R(at), 2*wordSize)
	b.JumpIf(x.AboveOrEqual, pair)
	b.whenK(at, x.NotEqual, -wordSize, done)
	b.Do(x.Load, x.W32, low, x.At(multiplicand, 0))
	b.Do(x.Load, x.W32, term, x.At(product, 0))
	step()
	b.Put(x.W32, x.At(product, 0), low)
	b.Shift(x.Shr, x.W64, low, 32)
	b.Shift(x.Shl, x.W64, high, 32)
	b.Do(x.Lea, x.W64, carry, plus(high, low, 0))
	b.Bind(done)
}

// multiplyAddWords is implMulAdd, whose offset counts from the low end of its output.
func (b *builder) multiplyAddWords() {
	const out, in, offset, length, factor argument = 0, 1, 2, 3, 4
	b.need(x.HasBMI2)
	b.distinct(out, in)
	b.count(multiplicandSize, length, x.W32)
	b.slice(multiplicand, in, none, x.W32, multiplicandSize)
	b.reference(product, out.home())
	b.sizeOf(x.AX, product, x.W32)
	b.count(x.CX, offset, x.W32)
	b.Do(x.Add, x.W64, x.CX, x.R(multiplicandSize))
	b.Do(x.Sub, x.W64, x.AX, x.R(x.CX))
	b.JumpIf(x.Below, b.decline)
	b.locate(product, x.W32, multiplicandSize)
	b.charge(multiplicandSize)
	b.unsigned(multiplier, factor)
	b.addProduct()
	b.returnFrom(x.R(carry))
}

// multiplyWords makes the rows few and long.
func (b *builder) multiplyWords() {
	const first, firstLength, second, secondLength, result argument = 0, 1, 2, 3, 4
	b.unsigned(x.AX, firstLength)
	b.Do(x.Cmp, x.W32, x.AX, secondLength.home())
	b.JumpIf(x.Above, b.aside(func() { b.multiply(second, secondLength, first, firstLength, result) }))
	b.multiply(first, firstLength, second, secondLength, result)
}

func (b *builder) squareWords() {
	const number, length, result, resultLength argument = 0, 1, 2, 3
	b.unsigned(x.AX, length)
	b.Do(x.Add, x.W32, x.AX, x.R(x.AX))
	b.Do(x.Cmp, x.W32, x.AX, resultLength.home())
	b.JumpIf(x.NotEqual, b.decline)
	b.reference(x.AX, result.home())
	b.multiply(number, length, number, length, result)
}

// multiply is long multiplication, with a row for each pair of the first factor's words. It returns the
// result's array, which it allocates if it is given null.
func (b *builder) multiply(first, firstLength, second, secondLength, result argument) {
	const rows, rowsSize, size = x.R11, x.R12, x.R9
	ints := b.method.Class.Universe().Primitive(classfile.Int).Array.Load()
	b.need(x.HasBMI2)
	if ints == nil || !b.method.IsStatic() { // Early updates of JDK 8 have a receiver.
		b.unfit = true
		return
	}
	b.distinct(first, result)
	b.distinct(second, result)
	b.count(multiplicandSize, secondLength, x.W32)
	b.slice(multiplicand, second, none, x.W32, multiplicandSize)
	b.count(size, firstLength, x.W32)
	b.slice(x.R10, first, none, x.W32, size)
	b.Move(x.AX, x.R(size))
	b.Do(x.Mul, x.W64, x.AX, x.R(multiplicandSize))
	b.Shift(x.Shr, x.W64, x.AX, 4)
	b.whenK(x.AX, x.Equal, 0, b.decline)
	b.limit(x.AX)
	b.charge(x.AX)
	b.Do(x.Add, x.W64, size, x.R(multiplicandSize))

	b.unsigned(product, result)
	allocated := b.NewLabel()
	b.whenBits(product, x.Equal, b.aside(func() {
		const length = x.R8
		b.Move(length, x.R(size))
		b.unscale(length, x.W32)
		b.allocateArray(ints, length)
		b.Move(product, x.R(x.AX))
		b.Jump(allocated)
	}))
	b.Bind(allocated)
	b.sizeOf(x.AX, product, x.W32)
	b.when(x.AX, x.Below, x.R(size), b.decline)
	b.Put(x.W32, scratch(0), product)
	b.Move(rows, x.R(x.R10))
	b.count(rowsSize, firstLength, x.W32)
	b.Do(x.Lea, x.W64, product, within(product, abi.ArrayElements))
	b.Do(x.Add, x.W64, product, x.R(rowsSize))
	b.Move(x.CX, x.R(multiplicandSize))
	b.consume(wordSize, x.CX, nil, func() { b.Imm(x.Store, x.W32, plus(product, x.CX, -wordSize), 0) })

	b.consume(2*wordSize, rowsSize, nil, func() {
		b.rotateRight(multiplier, plus(rows, rowsSize, -2*wordSize), 32)
		b.addProduct()
		b.advance(-2*wordSize, product)
		b.rotateRight(carry, x.R(carry), 32)
		b.Put(x.W64, x.At(product, 0), carry)
	})
	b.consume(wordSize, rowsSize, nil, func() {
		b.Do(x.Load, x.W32, multiplier, x.At(rows, 0))
		b.addProduct()
		b.Put(x.W32, x.At(product, -wordSize), carry)
	})
	b.returnFrom(scratch(0))
}
