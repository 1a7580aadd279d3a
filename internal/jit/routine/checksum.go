package routine

import (
	"hash/crc32"

	x "gojava/internal/jit/amd64"
)

// A checksum's sum is its first argument, and is kept in this register.
const sum = x.R8

// eachByte runs a step on the bytes that CRC32 or Adler32 is given, in AX: one, or a range of an array. It
// declines a range of more than most, and lets bulk take the start of another.
func (b *builder) eachByte(most int32, bulk, step func()) {
	const data, index, length argument = 1, 2, 3
	if b.parameters[data] == "I" {
		b.widen(x.AX, data.home(), x.W8)
		step()
		return
	}
	b.unsigned(inputSize, length)
	b.whenK(inputSize, x.Above, most, b.decline)
	b.slice(input, data, index, x.W8, inputSize)
	bulk()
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
	b.eachByte(16, func() {}, func() {
		b.Do(x.Xor, x.W8, x.AX, x.R(sum))
		b.Shift(x.Shr, x.W32, sum, 8)
		b.Do(x.Xor, x.W32, sum, x.Indexed(table, x.AX, 2, 0))
	})
	b.Unary(x.Not, x.W32, x.R(sum))
	b.returnFrom(x.R(sum))
}

const adlerModulus = 65521

func (b *builder) adler32() {
	const low, high = sum, x.R9
	add := func(to, addend x.Reg) {
		b.Do(x.Add, x.W32, to, x.R(addend))
		b.Move(x.CX, x.R(to))
		b.Imm(x.Sub, x.W32, x.R(x.CX), adlerModulus)
		b.Do(x.MoveIf(x.AboveOrEqual), x.W32, to, x.R(x.CX))
	}
	b.unsigned(high, 0)
	b.widen(low, x.R(high), x.W16)
	b.Shift(x.Shr, x.W32, high, 16)
	b.eachByte(longest, func() { b.adlerVectors(low, high) }, func() {
		add(low, x.AX)
		add(high, low)
	})
	b.Shift(x.Shl, x.W32, high, 16)
	b.Do(x.Or, x.W32, high, x.R(low))
	b.returnFrom(x.R(high))
}

// adlerVectors takes in whole vectors, in runs so short that no lane overflows. Each vector adds its bytes to
// the low sum. To the high sum it adds them weighed by 32 down to 1, and 32 times what the low sum was before it.
func (b *builder) adlerVectors(low, high x.Reg) {
	const run, longestRun = x.R10, 128 * ymmSize
	const lows, highs, earlierLows, weights, ones, zero = v2, v3, v4, v5, v6, v7
	b.need(x.HasAVX2)
	done := b.NewLabel()
	b.whenK(inputSize, x.Below, ymmSize, done)
	b.charge(inputSize)
	descending := make([]byte, ymmSize)
	for i := range descending {
		descending[i] = byte(ymmSize - i)
	}
	b.constant(x.YMM, weights, descending...)
	b.constant(x.YMM, ones, 1, 0)
	b.xmm(x.PXOR, zero, zero, zero)
	again := b.Here()
	b.Const(run, longestRun)
	b.Do(x.Cmp, x.W32, run, x.R(inputSize))
	b.Do(x.MoveIf(x.Above), x.W32, run, x.R(inputSize))
	b.Imm(x.And, x.W32, x.R(run), -ymmSize)
	b.Do(x.Sub, x.W64, inputSize, x.R(run))
	b.Vex2(x.MOVD, x.XMM, lows, x.R(low))
	b.Vex2(x.MOVD, x.XMM, highs, x.R(high))
	b.xmm(x.PXOR, earlierLows, earlierLows, earlierLows)
	b.consume(ymmSize, run, []x.Reg{input}, func() {
		b.load(x.YMM, v0, x.At(input, 0))
		b.ymm(x.PADDD, earlierLows, earlierLows, lows)
		b.ymm(x.PSADBW, v1, v0, zero)
		b.ymm(x.PADDD, lows, lows, v1)
		b.ymm(x.PMADDUBSW, v0, v0, weights)
		b.ymm(x.PMADDWD, v0, v0, ones)
		b.ymm(x.PADDD, highs, highs, v0)
	})
	b.VexShift(x.PSLLDImm, x.YMM, earlierLows, earlierLows, 5)
	b.ymm(x.PADDD, highs, highs, earlierLows)
	b.Const(x.CX, adlerModulus)
	for _, pair := range [...][2]x.Reg{{low, lows}, {high, highs}} {
		b.sumLanes(x.AX, pair[1])
		b.Const(x.DX, 0)
		b.Unary(x.Div, x.W64, x.R(x.CX))
		b.Move(pair[0], x.R(x.DX))
	}
	b.whenK(inputSize, x.AboveOrEqual, ymmSize, again)
	b.ZeroUpper()
	b.Bind(done)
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
		b.whenK(inputSize, x.Above, longDigest, b.decline)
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
