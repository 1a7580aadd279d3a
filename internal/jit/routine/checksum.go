package routine

import (
	"hash/crc32"

	x "gojava/internal/jit/amd64"
)

// A checksum's sum is its first argument, and is kept in this register.
const sum = x.R8

// eachByte runs a step on the bytes that CRC32 or Adler32 is given, in AX: one, or a range of an array. It
// declines a range that Go is quicker for.
func (b *builder) eachByte(most int32, step func()) {
	const data, index, length argument = 1, 2, 3
	if b.parameters[data] == "I" {
		b.widen(x.AX, data.home(), x.W8)
		step()
		return
	}
	b.unsigned(inputSize, length)
	b.whenK(inputSize, x.Above, most, b.decline)
	b.slice(input, data, index, x.W8, inputSize)
	b.consume(1, inputSize, []x.Reg{input}, func() {
		b.widen(x.AX, x.At(input, 0), x.W8)
		step()
	})
}

func (b *builder) crc32() {
	const table = x.R9
	b.AddressOf(table, b.Data(words(crc32.IEEETable[:]...)))
	b.unsigned(sum, 0)
	b.Unary(x.Not, x.W32, x.R(sum))
	b.eachByte(16, func() {
		b.Do(x.Xor, x.W8, x.AX, x.R(sum))
		b.Shift(x.Shr, x.W32, sum, 8)
		b.Do(x.Xor, x.W32, sum, x.Indexed(table, x.AX, 2, 0))
	})
	b.Unary(x.Not, x.W32, x.R(sum))
	b.returnFrom(x.R(sum))
}

func (b *builder) adler32() {
	const modulus, low, high = 65521, sum, x.R9
	add := func(to, addend x.Reg) {
		b.Do(x.Add, x.W32, to, x.R(addend))
		b.Move(x.CX, x.R(to))
		b.Imm(x.Sub, x.W32, x.R(x.CX), modulus)
		b.Do(x.MoveIf(x.AboveOrEqual), x.W32, to, x.R(x.CX))
	}
	b.unsigned(high, 0)
	b.widen(low, x.R(high), x.W16)
	b.Shift(x.Shr, x.W32, high, 16)
	b.eachByte(48, func() {
		add(low, x.AX)
		add(high, low)
	})
	b.Shift(x.Shl, x.W32, high, 16)
	b.Do(x.Or, x.W32, high, x.R(low))
	b.returnFrom(x.R(high))
}

// crc32C takes a range of an array, or of the memory at an address.
func (b *builder) crc32C() {
	const data, index, end argument = 1, 2, 3
	b.need(x.HasCRC32)
	r := inHeap
	if b.parameters[data] == "J" {
		r = anywhere
		b.between(inputSize, index, end, x.W8)
		b.Do(x.SignExtend32, x.W64, input, index.home())
		b.Do(x.Add, x.W64, input, data.home())
	} else {
		b.unsigned(inputSize, end)
		b.Do(x.Sub, x.W32, inputSize, index.home())
		b.whenK(inputSize, x.Above, longDigest, b.interpreted())
		b.slice(input, data, index, x.W8, inputSize)
	}
	b.charge(inputSize)
	b.unsigned(sum, 0)
	for _, step := range [...]struct {
		unit int32
		op   x.VexOp
	}{{8, x.CRC32 | x.Wide}, {1, x.CRC32Byte}} {
		b.consume(step.unit, inputSize, []x.Reg{input}, func() {
			mover{b, r, step.unit}.read(0, x.At(input, 0))
			b.Legacy(step.op, sum, x.R(x.AX))
		})
	}
	b.returnFrom(x.R(sum))
}
