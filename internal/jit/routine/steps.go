package routine

import (
	"bytes"
	"encoding/binary"

	x "gojava/internal/jit/amd64"
)

// The vector registers.
const (
	v0 = x.X0 + iota
	v1
	v2
	v3
	v4
	v5
	v6
	v7
	v8
	v9
	v10
	v11
	v12
	v13
	v14
	v15
)

// xmmSize and ymmSize are the bytes in a vector.
const xmmSize, ymmSize = 16, 32

// scratch is the routine's own memory, of which it may use some kilobytes.
func scratch(offset int32) x.Operand { return x.At(x.FrameReg, scratchStart+offset) }

func scratchAt(index x.Reg, offset int32) x.Operand {
	return x.Indexed(x.FrameReg, index, 0, scratchStart+offset)
}

// scratchStart is past the arguments of any method.
const scratchStart = 256 * 8

// plus is the memory at the sum of two registers and an offset.
func plus(base, index x.Reg, offset int32) x.Operand { return x.Indexed(base, index, 0, offset) }

// aside returns the label of some code that is out of the way. It must not fall through.
func (b *builder) aside(emit func()) x.Label {
	l := b.NewLabel()
	b.Aside(l, emit)
	return l
}

// when jumps if a register compares so with another operand, in all 64 bits.
func (b *builder) when(r x.Reg, c x.Cond, other x.Operand, to x.Label) {
	b.Do(x.Cmp, x.W64, r, other)
	b.JumpIf(c, to)
}

// whenK is when, for a constant.
func (b *builder) whenK(r x.Reg, c x.Cond, k int32, to x.Label) {
	b.Imm(x.Cmp, x.W64, x.R(r), k)
	b.JumpIf(c, to)
}

// whenAt jumps if a place in memory compares so with a constant.
func (b *builder) whenAt(w x.Width, place x.Operand, c x.Cond, k int32, to x.Label) {
	b.Imm(x.Cmp, w, place, k)
	b.JumpIf(c, to)
}

// whenBits jumps if the low 32 bits of a register are zero, for Equal, or are not.
func (b *builder) whenBits(r x.Reg, c x.Cond, to x.Label) {
	b.Do(x.Test, x.W32, r, x.R(r))
	b.JumpIf(c, to)
}

// advance adds a constant to some registers.
func (b *builder) advance(by int32, registers ...x.Reg) {
	for _, r := range registers {
		b.Imm(x.Add, x.W64, x.R(r), by)
	}
}

// consume repeats a step while at least so many bytes are left. After each, it takes them off size and
// moves the pointers past them.
func (b *builder) consume(n int32, size x.Reg, pointers []x.Reg, step func()) {
	done := b.NewLabel()
	b.whenK(size, x.Less, n, done)
	again := b.Here()
	step()
	b.advance(n, pointers...)
	b.advance(-n, size)
	b.whenK(size, x.GreaterOrEqual, n, again)
	b.Bind(done)
}

// scale multiplies a register by the size of an element.
func (b *builder) scale(r x.Reg, w x.Width) {
	if w != x.W8 {
		b.Shift(x.Shl, x.W64, r, uint8(w))
	}
}

// unscale turns bytes into elements.
func (b *builder) unscale(r x.Reg, w x.Width) {
	if w != x.W8 {
		b.Shift(x.Sar, x.W64, r, uint8(w))
	}
}

func (b *builder) returnIf(cond x.Cond) {
	b.Set(cond, x.AX)
	b.Do(x.ZeroExtend8, x.W32, x.AX, x.R(x.AX))
	b.Ret()
}

// returning returns the label of a return of an int.
func (b *builder) returning(k int32) x.Label { return b.aside(func() { b.returnK(k) }) }

func (b *builder) returnK(k int32) {
	b.Const(x.AX, int64(uint32(k)))
	b.Ret()
}

func (b *builder) returnFrom(o x.Operand) {
	b.Do(x.Load, x.W32, x.AX, o)
	b.Ret()
}

// xmm emits to = first op second.
func (b *builder) xmm(op x.VexOp, to, first, second x.Reg) { b.Vex(op, x.XMM, to, first, x.R(second)) }

// ymm is xmm for whole registers.
func (b *builder) ymm(op x.VexOp, to, first, second x.Reg) { b.Vex(op, x.YMM, to, first, x.R(second)) }

// load reads a vector. Every processor has the shorter.
func (b *builder) load(l x.Length, to x.Reg, from x.Operand) {
	if b.features.Has(x.HasAVX) {
		b.Vex2(x.MOVDQU, l, to, from)
	} else {
		b.Do(x.Load128, x.W32, to, from)
	}
}

func (b *builder) store(l x.Length, to x.Operand, from x.Reg) {
	if b.features.Has(x.HasAVX) {
		b.Vex2(x.MOVDQUStore, l, from, to)
	} else {
		b.Do(x.Store128, x.W32, from, to)
	}
}

// The orders for shuffle.
const (
	swapHalves    = 0b01_00_11_10
	swapNeighbors = 0b10_11_00_01
	reverseLanes  = 0b00_01_10_11
)

// shuffle rearranges the 32-bit lanes in each 16 bytes. The order has two bits for each, the lowest last.
func (b *builder) shuffle(l x.Length, to x.Reg, from x.Operand, order uint8) {
	b.Vex2(x.PSHUFD, l, to, from)
	b.Imm8(order)
}

// sumLanes adds up the eight ints of a vector. It destroys that, and v1.
func (b *builder) sumLanes(to, vector x.Reg) {
	b.Vex2(x.EXTRACTI128, x.YMM, vector, x.R(v1))
	b.Imm8(1)
	b.xmm(x.PADDD, vector, vector, v1)
	for _, order := range [...]uint8{swapHalves, swapNeighbors} {
		b.shuffle(x.XMM, v1, x.R(vector), order)
		b.xmm(x.PADDD, vector, vector, v1)
	}
	b.Vex2(x.MOVDStore, x.XMM, vector, x.R(to))
}

// rotateRight emits to = from, rotated.
func (b *builder) rotateRight(to x.Reg, from x.Operand, by uint8) {
	b.Vex2(x.RORX|x.Wide, x.XMM, to, from)
	b.Imm8(by)
}

// constant fills a vector with copies of some bytes. It destroys AX.
func (b *builder) constant(l x.Length, to x.Reg, pattern ...byte) {
	b.AddressOf(x.AX, b.Data(bytes.Repeat(pattern, int(l.Bytes())/len(pattern))))
	b.load(l, to, x.At(x.AX, 0))
}

// words returns the bytes of some 32-bit lanes.
func words(lanes ...uint32) (data []byte) {
	for _, lane := range lanes {
		data = binary.LittleEndian.AppendUint32(data, lane)
	}
	return data
}

// byteSwap returns the operand of a PSHUFB that reverses each group of so many bytes.
func byteSwap(group byte) []byte {
	order := make([]byte, xmmSize)
	for i := range order {
		order[i] = byte(i) ^ (group - 1)
	}
	return order
}
