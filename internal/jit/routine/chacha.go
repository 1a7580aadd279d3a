package routine

import (
	"gojava/internal/class"
	x "gojava/internal/jit/amd64"
)

// chaCha20 makes keystream (RFC 8439 §2.3). A vector has one row of the state for one block, or for two.
// The method that takes a counter makes one block. The other finds it in the state, and returns how many
// bytes it has made, for which the library allows several blocks.
func (b *builder) chaCha20() {
	const initial argument = 0
	const rows, chaChaBlock, doubleRounds = 4, 64, 10
	const spare, by16, by8 = v13, v14, v15
	b.need(x.HasAVX2)
	result := argument(len(b.parameters) - 1)
	counter := x.At(input, 3*xmmSize)
	l, sets := x.YMM, int32(3)
	if takesCounter := len(b.parameters) == 3; takesCounter {
		counter = (initial + 1).home()
		l, sets = x.XMM, 1
	}
	perSet := l.Bytes() / xmmSize
	b.atLeast(input, initial.home(), 4*rows)
	b.atLeast(output, result.home(), sets*perSet*chaChaBlock)

	row := func(set, n int32) x.Reg { return v0 + x.Reg(set*rows+n) }
	saved := func(set, n int32) x.Operand { return scratch((set*rows + n) * ymmSize) }
	eachRow := func(emit func(set, n int32)) {
		for i := range sets * rows {
			emit(i/rows, i%rows)
		}
	}
	eachRow(func(set, n int32) {
		r := row(set, n)
		if n == 0 {
			b.constant(x.XMM, r, []byte("expand 32-byte k")...)
		} else {
			b.load(x.XMM, r, x.At(input, n*xmmSize))
		}
		if n == 3 {
			b.Vex(x.PINSRD, x.XMM, r, r, counter)
			b.Imm8(0)
		}
		if l == x.YMM {
			b.ymm(x.INSERTI128, r, r, r)
			b.Imm8(1)
		}
		if n == 3 && l == x.YMM {
			b.constant(l, spare, words(uint32(2*set), 0, 0, 0, uint32(2*set+1), 0, 0, 0)...)
			b.ymm(x.PADDD, r, r, spare)
		}
		b.store(l, saved(set, n), r)
	})
	b.constant(l, by16, 2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13)
	b.constant(l, by8, 3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14)

	mix := func(sum, addend, mixed int32, rotation uint8) {
		for set := range sets {
			r := row(set, mixed)
			b.Vex(x.PADDD, l, row(set, sum), row(set, sum), x.R(row(set, addend)))
			b.Vex(x.PXOR, l, r, r, x.R(row(set, sum)))
			switch rotation {
			case 16:
				b.Vex(x.PSHUFB, l, r, r, x.R(by16))
			case 8:
				b.Vex(x.PSHUFB, l, r, r, x.R(by8))
			default:
				b.VexShift(x.PSLLDImm, l, spare, r, rotation)
				b.VexShift(x.PSRLDImm, l, r, r, 32-rotation)
				b.Vex(x.POR, l, r, r, x.R(spare))
			}
		}
	}
	// Turning the other rows around row 1, which is ready last, makes columns of the diagonals.
	const left, right = 0b00_11_10_01, 0b10_01_00_11
	b.Const(x.CX, doubleRounds)
	b.consume(1, x.CX, nil, func() {
		for _, turns := range [...][rows]uint8{{right, 0, left, swapHalves}, {left, 0, right, swapHalves}} {
			mix(0, 1, 3, 16)
			mix(2, 3, 1, 12)
			mix(0, 1, 3, 8)
			mix(2, 3, 1, 7)
			eachRow(func(set, n int32) {
				if n != 1 {
					b.shuffle(l, row(set, n), x.R(row(set, n)), turns[n])
				}
			})
		}
	})
	eachRow(func(set, n int32) {
		r, at := row(set, n), set*perSet*chaChaBlock+n*xmmSize
		b.Vex(x.PADDD, l, r, r, saved(set, n))
		b.store(x.XMM, x.At(output, at), r)
		if l == x.YMM {
			b.Vex2(x.EXTRACTI128, l, r, x.At(output, at+chaChaBlock))
			b.Imm8(1)
		}
	})
	b.ZeroUpper()
	b.returnK(sets * perSet * chaChaBlock)
}

// xorBytes applies keystream.
func (b *builder) xorBytes() {
	const first, second, destination, length argument = 0, 2, 4, 6
	const keystream = x.R8
	b.need(x.HasAVX)
	b.count(inputSize, length, x.W8)
	b.slice(keystream, first, first+1, x.W8, inputSize)
	b.slice(input, second, second+1, x.W8, inputSize)
	b.slice(output, destination, destination+1, x.W8, inputSize)
	b.notAhead(output, keystream, inputSize)
	b.notAhead(output, input, inputSize)
	b.charge(inputSize)
	pointers := []x.Reg{keystream, input, output}
	b.consume(xmmSize, inputSize, pointers, func() {
		b.load(x.XMM, v0, x.At(input, 0))
		b.Vex(x.PXOR, x.XMM, v0, v0, x.At(keystream, 0))
		b.store(x.XMM, x.At(output, 0), v0)
	})
	b.consume(1, inputSize, pointers, func() {
		b.widen(x.AX, x.At(input, 0), x.W8)
		b.Do(x.Xor, x.W8, x.AX, x.At(keystream, 0))
		b.Put(x.W8, x.At(output, 0), x.AX)
	})
	b.Ret()
}

// The library has a number modulo 2¹³⁰ - 5 as an object with five signed limbs, which weigh 26 bits each.
const (
	fieldElement = "sun/security/util/math/intpoly/IntegerPolynomial$Element"
	limbs        = 5
	limbBits     = 26
)

// limbsOf points to the limbs of a number in a field of the receiver.
func (b *builder) limbsOf(pointer x.Reg, element *class.Class, field string) {
	b.reference(pointer, b.own(field, ""))
	b.atLeast(pointer, b.field(pointer, element, "limbs", "[J"), limbs)
}

// poly1305 takes in whole blocks: a = (a + block + 2¹²⁸) · r for each (RFC 8439 §2.5). It is processBlock,
// which must be given just one, or processMultipleBlocks.
func (b *builder) poly1305() {
	const data, index, length argument = 1, 2, 3
	const accumulator, column, term = x.DI, x.AX, x.CX
	element := b.method.Class.Loader.Loaded(fieldElement)
	b.count(inputSize, length, x.W8)
	if len(b.parameters) == 4 {
		b.whenK(inputSize, x.NotEqual, blockSize, b.decline)
	}
	b.slice(input, data, index, x.W8, inputSize)
	b.limbsOf(accumulator, element, "a")
	b.limbsOf(x.R8, element, "r")
	b.charge(inputSize)

	// Limb i of the sum meets factor(column - i). A product that passes 2¹³⁰ comes round five times as large.
	factor := func(n int32) x.Operand { return scratch(8 * (limbs + n)) }
	for i := range int32(limbs) {
		b.Move(term, x.At(x.R8, 8*i))
		b.Put(x.W64, factor(i), term)
		b.Do(x.Lea, x.W64, term, x.Indexed(term, term, 2, 0))
		b.Put(x.W64, factor(i-limbs), term)
	}
	limb := func(i int32) x.Operand { return x.At(accumulator, 8*i) }
	keepLow := func(i int32) {
		b.Move(term, x.R(column))
		b.Imm(x.And, x.W32, x.R(term), 1<<limbBits-1)
		b.Put(x.W64, limb(i), term)
		b.Shift(x.Sar, x.W64, column, limbBits)
	}
	b.consume(blockSize, inputSize, []x.Reg{input}, func() {
		for i := range int32(limbs) {
			r, at := x.R8+x.Reg(i), min(i*limbBits/8, blockSize-4)
			b.Do(x.Load, x.W32, r, x.At(input, at))
			b.Shift(x.Shr, x.W32, r, uint8(i*limbBits-8*at))
			if i < limbs-1 {
				b.Imm(x.And, x.W32, x.R(r), 1<<limbBits-1)
			} else {
				b.Imm(x.Or, x.W32, x.R(r), 1<<(8*blockSize-i*limbBits))
			}
			b.Do(x.Add, x.W64, r, limb(i))
		}
		b.Const(column, 0)
		for n := range int32(limbs) {
			for i := range int32(limbs) {
				b.Move(term, factor(n-i))
				b.Do(x.Mul, x.W64, term, x.R(x.R8+x.Reg(i)))
				b.Do(x.Add, x.W64, column, x.R(term))
			}
			keepLow(n)
		}
		b.Do(x.Lea, x.W64, column, x.Indexed(column, column, 2, 0))
		b.Do(x.Add, x.W64, column, limb(0))
		keepLow(0)
		b.Do(x.Add, x.W64, column, limb(1))
		b.Put(x.W64, limb(1), column)
	})
	b.Ret()
}
