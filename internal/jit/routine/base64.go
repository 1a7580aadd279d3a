package routine

import (
	"bytes"
	"slices"

	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// An alphabet has the character for each 6 bits (RFC 4648).
type alphabet string

const (
	letters                = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	basicAlphabet alphabet = letters + "+/"
	urlAlphabet   alphabet = letters + "-_"
)

// The arguments of encodeBlock and decodeBlock, and their registers.
const (
	base64Source, base64Start, base64End, base64Destination, base64Index, base64IsURL argument = 1, 2, 3, 4, 5, 6

	input, output, inputSize, tables = x.SI, x.DI, x.BX, x.R8
)

// base64Input checks the input, and points to the tables for the alphabet that is asked for.
func (b *builder) base64Input(tablesOf func(alphabet) []byte) {
	b.need(x.HasAVX2 | x.HasMOVBE)
	b.distinct(base64Source, base64Destination)
	b.between(inputSize, base64Start, base64End, x.W8)
	b.slice(input, base64Source, base64Start, x.W8, inputSize)
	b.AddressOf(tables, b.Data(tablesOf(basicAlphabet)))
	b.AddressOf(x.AX, b.Data(tablesOf(urlAlphabet)))
	b.Imm(x.Cmp, x.W32, base64IsURL.home(), 0)
	b.Do(x.MoveIf(x.NotEqual), x.W64, tables, x.R(x.AX))
}

// encodingTables returns what to add to the values of each run, and then the alphabet. The capitals are
// run 0, the small letters run 1, and each value from 52 is a run of its own.
func (a alphabet) encodingTables() []byte {
	offsets := []byte{'A', 'a' - 26, xmmSize - 1: 0}
	for value := 52; value < len(a); value++ {
		offsets[value-50] = a[value] - byte(value)
	}
	return append(offsets, a...)
}

// encodeBase64 turns 12 bytes into 16 characters at a time. Each 32-bit lane gets three bytes as two
// big-endian halves, ab and bc. Two multiplications then shift its four groups of 6 bits into bytes of their own.
func (b *builder) encodeBase64() {
	const outputSize = x.R9
	const spread, evenBits, evenShifts, oddBits, oddShifts, lastSmall, lastCapital, offsets = v4, v5, v6, v7, v8, v9, v10, v11
	b.base64Input(alphabet.encodingTables)
	b.Const(x.AX, 1<<33/3+1)
	b.Do(x.Mul, x.W64, x.AX, x.R(inputSize))
	b.Shift(x.Shr, x.W64, x.AX, 33)
	b.Do(x.Lea, x.W64, outputSize, x.Scaled(x.AX, 2, 0))
	b.Do(x.Lea, x.W64, x.AX, x.Indexed(x.AX, x.AX, 1, 0))
	b.when(x.AX, x.NotEqual, x.R(inputSize), b.decline)
	b.slice(output, base64Destination, base64Index, x.W8, outputSize)
	b.charge(outputSize)
	b.constant(x.XMM, spread, 5, 4, 6, 5, 8, 7, 9, 8, 11, 10, 12, 11, 14, 13, 15, 14)
	b.constant(x.XMM, evenBits, words(0x0FC0_FC00)...)
	b.constant(x.XMM, evenShifts, words(1<<10<<16|1<<6)...)
	b.constant(x.XMM, oddBits, words(0x003F_03F0)...)
	b.constant(x.XMM, oddShifts, words(1<<8<<16|1<<4)...)
	b.constant(x.XMM, lastSmall, 51)
	b.constant(x.XMM, lastCapital, 25)
	b.load(x.XMM, offsets, x.At(tables, 0))
	b.consume(12, inputSize, []x.Reg{input}, func() {
		b.load(x.XMM, v0, x.At(input, 12-xmmSize))
		b.xmm(x.PSHUFB, v0, v0, spread)
		b.xmm(x.PAND, v1, v0, evenBits)
		b.xmm(x.PMULHUW, v1, v1, evenShifts)
		b.xmm(x.PAND, v0, v0, oddBits)
		b.xmm(x.PMULLW, v0, v0, oddShifts)
		b.xmm(x.POR, v0, v0, v1)
		b.xmm(x.PSUBUSB, v1, v0, lastSmall)
		b.xmm(x.PCMPGTB, v2, v0, lastCapital)
		b.xmm(x.PSUBB, v1, v1, v2)
		b.xmm(x.PSHUFB, v1, offsets, v1)
		b.xmm(x.PADDB, v0, v0, v1)
		b.store(x.XMM, x.At(output, 0), v0)
		b.advance(xmmSize, output)
	})
	b.consume(3, inputSize, []x.Reg{input}, func() {
		b.Legacy(x.MOVBE, x.AX, x.At(input, -1))
		for i := int32(3); i >= 0; i-- {
			b.Move(x.CX, x.R(x.AX))
			b.Imm(x.And, x.W32, x.R(x.CX), 1<<6-1)
			b.widen(x.CX, plus(tables, x.CX, xmmSize), x.W8)
			b.Put(x.W8, x.At(output, i), x.CX)
			b.Shift(x.Shr, x.W32, x.AX, 6)
		}
		b.advance(4, output)
	})
	b.Ret()
}

// The tables for decoding.
const (
	validRows     = 0 * xmmSize // By a character's low 4 bits: a bit for each value of the high 4 that makes it valid.
	rowOffsets    = 1 * xmmSize // By its high 4 bits: what to add to get its value.
	lastCharacter = 2 * xmmSize // The one for 63, which is out of step with its row.
	values        = 3 * xmmSize // By the character: its value, or -1.
)

func (a alphabet) decodingTables() []byte {
	valid, offsets, all := make([]byte, xmmSize), make([]byte, xmmSize), bytes.Repeat([]byte{0xFF}, 256)
	for value, c := range slices.Backward([]byte(a)) {
		valid[c&15] |= 1 << (c >> 4)
		offsets[c>>4] = byte(value) - c
		all[c] = byte(value)
	}
	return slices.Concat(valid, offsets, bytes.Repeat([]byte{a[len(a)-1]}, xmmSize), all)
}

// decodeBase64 decodes groups of four characters up to the first that has any other, and returns the number of bytes.
func (b *builder) decodeBase64() {
	const start, end = x.R9, x.R10
	const nibble, rowBits, sixBits, pairs, quads, gather = v4, v5, v6, v7, v8, v9
	b.base64Input(alphabet.decodingTables)
	b.Const(start, 0)
	b.slice(output, base64Destination, base64Index, x.W8, start)
	b.unsigned(x.AX, base64Destination)
	b.sizeOf(end, x.AX, x.W8)
	b.Do(x.Lea, x.W64, x.AX, within(x.AX, abi.ArrayElements))
	b.Do(x.Add, x.W64, end, x.R(x.AX))
	b.Move(start, x.R(output))
	hasRoom := func(n int32, otherwise x.Label) {
		b.Do(x.Lea, x.W64, x.CX, x.At(output, n))
		b.when(x.CX, x.Above, x.R(end), otherwise)
	}
	b.constant(x.XMM, nibble, 0x0F)
	b.constant(x.XMM, rowBits, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0)
	b.constant(x.XMM, sixBits, 1<<6-1)
	b.constant(x.XMM, pairs, 1<<6, 1)
	b.constant(x.XMM, quads, words(1<<16|1<<12)...)
	b.constant(x.XMM, gather, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0)
	lookUp := func(to x.Reg, table int32, index x.Reg) {
		b.load(x.XMM, v10, x.At(tables, table))
		b.xmm(x.PSHUFB, to, v10, index)
	}
	slowly, done := b.NewLabel(), b.NewLabel()
	b.consume(xmmSize, inputSize, []x.Reg{input}, func() {
		const text, row, column, rowBit = v0, v1, v2, v3
		hasRoom(12, slowly)
		b.load(x.XMM, text, x.At(input, 0))
		b.VexShift(x.PSRLDImm, x.XMM, row, text, 4)
		b.xmm(x.PAND, row, row, nibble)
		b.xmm(x.PAND, column, text, nibble)
		lookUp(column, validRows, column)
		b.xmm(x.PSHUFB, rowBit, rowBits, row)
		b.xmm(x.PAND, column, column, rowBit)
		b.xmm(x.PXOR, rowBit, rowBit, rowBit)
		b.xmm(x.PCMPEQB, column, column, rowBit)
		b.Vex2(x.PMOVMSKB, x.XMM, x.AX, x.R(column))
		b.whenBits(x.AX, x.NotEqual, slowly)
		b.Vex(x.PCMPEQB, x.XMM, column, text, x.At(tables, lastCharacter))
		lookUp(row, rowOffsets, row)
		b.xmm(x.PADDB, text, text, row)
		b.xmm(x.POR, text, text, column)
		b.xmm(x.PAND, text, text, sixBits)
		b.xmm(x.PMADDUBSW, text, text, pairs)
		b.xmm(x.PMADDWD, text, text, quads)
		b.xmm(x.PSHUFB, text, text, gather)
		b.Vex2(x.MOVQStore, x.XMM, text, x.At(output, 0))
		b.Vex2(x.PEXTRD, x.XMM, text, x.At(output, 8))
		b.Imm8(2)
		b.advance(12, output)
	})
	b.Bind(slowly)
	b.consume(4, inputSize, []x.Reg{input}, func() {
		b.Const(x.AX, 0)
		for i := range int32(4) {
			b.widen(x.CX, x.At(input, i), x.W8)
			b.Do(x.SignExtend8, x.W32, x.CX, plus(tables, x.CX, values))
			b.Shift(x.Shl, x.W32, x.AX, 6)
			b.Do(x.Or, x.W32, x.AX, x.R(x.CX))
		}
		b.JumpIf(x.Sign, done)
		hasRoom(3, b.decline) // The library writes the same again, and throws.
		for i := int32(2); i >= 0; i-- {
			b.Put(x.W8, x.At(output, i), x.AX)
			b.Shift(x.Shr, x.W32, x.AX, 8)
		}
		b.advance(3, output)
	})
	b.Bind(done)
	b.Do(x.Sub, x.W64, output, x.R(start))
	b.charge(output)
	b.returnFrom(x.R(output))
}
