package routine

import x "gojava/internal/jit/amd64"

// A probe tests the vector at the offset in CX, and sets a bit of AX for each byte that it looks for.
// It may use v0 and v1.
type probe func(l x.Length)

// scan puts in AX the offset of the first of so many bytes that a probe looks for, or jumps if there is none.
// The vectors that the probe compares with are given as 16 bytes. It destroys CX and DX.
func (b *builder) scan(size x.Reg, probe probe, absent x.Label, compared ...x.Reg) {
	b.need(x.HasAVX2 | x.HasBMI1 | x.HasBMI2)
	const at, last = x.CX, x.DX
	hit, found := b.NewLabel(), b.NewLabel()
	long := b.aside(func() {
		for _, v := range compared {
			b.Vex2(x.PBROADCASTQ, x.YMM, v, x.R(v))
		}
		b.Do(x.Lea, x.W64, last, x.At(size, -ymmSize))
		next, stop := b.Here(), b.NewLabel()
		probe(x.YMM)
		b.whenBits(x.AX, x.NotEqual, stop)
		b.advance(ymmSize, at)
		b.when(at, x.Below, x.R(last), next)
		b.Move(at, x.R(last))
		probe(x.YMM)
		b.Bind(stop)
		b.ZeroUpper()
		b.charge(at)
		b.whenBits(x.AX, x.NotEqual, hit)
		b.Jump(absent)
	})
	b.whenK(size, x.Above, xmmSize, b.aside(func() {
		b.Const(at, 0)
		b.whenK(size, x.Above, ymmSize, long)
		probe(x.XMM)
		b.whenBits(x.AX, x.NotEqual, hit)
		b.Do(x.Lea, x.W64, at, x.At(size, -xmmSize))
		probe(x.XMM)
		b.whenBits(x.AX, x.Equal, absent)
		b.Bind(hit)
		b.Legacy(x.TZCNT, x.AX, x.R(x.AX))
		b.Do(x.Add, x.W32, x.AX, x.R(at))
		b.Jump(found)
	}))
	b.Do(x.Lea, x.W64, at, x.At(size, -xmmSize))
	probe(x.XMM)
	b.Unary(x.Neg, x.W32, x.R(at))
	b.Vex(x.SHRX, x.XMM, x.AX, at, x.R(x.AX))
	b.whenBits(x.AX, x.Equal, absent)
	b.Legacy(x.TZCNT, x.AX, x.R(x.AX))
	b.Bind(found)
}

// differences returns the probe for bytes that differ between two ranges.
func (b *builder) differences(first, second x.Reg, r reach) probe {
	return func(l x.Length) {
		m := mover{b, r, l.Bytes()}
		m.read(0, plus(first, x.CX, 0))
		m.read(1, plus(second, x.CX, 0))
		b.Vex(x.PCMPEQB, l, v0, v0, x.R(v1))
		b.Vex2(x.PMOVMSKB, l, x.AX, x.R(v0))
		b.Imm(x.Xor, x.W32, x.R(x.AX), int32(int64(1)<<l.Bytes()-1))
	}
}

// equalTo returns the comparison of bytes or chars.
func equalTo(w x.Width) x.VexOp { return [...]x.VexOp{x.W8: x.PCMPEQB, x.W16: x.PCMPEQW}[w] }

// returnEqual returns whether two ranges are equal.
func (b *builder) returnEqual(first, second, size x.Reg) {
	equal := b.NewLabel()
	b.scan(size, b.differences(first, second, inHeap), equal)
	b.returnK(0)
	b.Bind(equal)
	b.returnK(1)
}

func (b *builder) equalArrays() {
	const one, other argument = 0, 1
	const first, second, size, otherSize = x.SI, x.DI, x.BX, x.R8
	b.whole(first, one, size)
	b.whole(second, other, otherSize)
	b.when(size, x.NotEqual, x.R(otherSize), b.returning(0))
	b.returnEqual(first, second, size)
}

// mismatch is that of ArraysSupport, with or without the indices to start at.
func (b *builder) mismatch() {
	const first, second, size = x.SI, x.DI, x.BX
	var one, oneIndex, other, otherIndex, length argument = 0, 1, 2, 3, 4
	if len(b.parameters) == 3 {
		oneIndex, other, otherIndex, length = none, 1, none, 2
	}
	w := b.elementWidth(one)
	b.count(size, length, w)
	b.slice(first, one, oneIndex, w, size)
	b.slice(second, other, otherIndex, w, size)
	b.scan(size, b.differences(first, second, inHeap), b.returning(-1))
	b.unscale(x.AX, w)
	b.Ret()
}

// mismatchMemory is vectorizedMismatch, which buffers use. Without a mismatch, its result is the complement
// of the number of elements that it has left out.
func (b *builder) mismatchMemory() {
	const one, other, length, width argument = 0, 2, 4, 5
	const first, second, size = x.SI, x.DI, x.BX
	b.unsigned(size, length)
	b.unsigned(x.CX, width)
	b.Unary(x.Shl, x.W64, x.R(size))
	b.limit(size)
	b.whenK(size, x.Below, xmmSize, b.decline) // Memory outside the heap has no header.
	b.address(first, one, size)
	b.address(second, other, size)
	b.scan(size, b.differences(first, second, anywhere), b.returning(^0))
	b.unsigned(x.CX, width)
	b.Unary(x.Shr, x.W32, x.R(x.AX))
	b.Ret()
}

// countPositives is also hasNegatives.
func (b *builder) countPositives() {
	const array, index, length argument = 0, 1, 2
	const from, size = x.SI, x.BX
	b.count(size, length, x.W8)
	b.slice(from, array, index, x.W8, size)
	all := b.NewLabel()
	b.scan(size, func(l x.Length) {
		b.load(l, v0, plus(from, x.CX, 0))
		b.Vex2(x.PMOVMSKB, l, x.AX, x.R(v0))
	}, all)
	if b.returnsBoolean() {
		b.returnK(1)
		b.Bind(all)
		b.returnK(0)
		return
	}
	b.Ret()
	b.Bind(all)
	b.returnFrom(x.R(size))
}

func (b *builder) returnsBoolean() bool {
	return b.method.Descriptor[len(b.method.Descriptor)-1] == 'Z'
}
