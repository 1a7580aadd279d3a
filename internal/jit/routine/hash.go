package routine

import x "gojava/internal/jit/amd64"

// An elementLoad widens elements of one type to ints.
type elementLoad struct {
	width  x.Width
	scalar x.Op
	vector x.VexOp
}

func unsignedLoad(w x.Width) elementLoad {
	return [...]elementLoad{{x.W8, x.ZeroExtend8, x.PMOVZXBD}, {x.W16, x.ZeroExtend16, x.PMOVZXWD}}[w]
}

func (b *builder) hashArray() {
	b.hash(1, map[string]elementLoad{
		"[B": {x.W8, x.SignExtend8, x.PMOVSXBD},
		"[S": {x.W16, x.SignExtend16, x.PMOVSXWD},
		"[C": unsignedLoad(x.W16),
		"[I": {x.W32, x.Load, x.MOVDQU},
	}[b.parameters[0]])
}

func (b *builder) hashText() { b.hash(0, unsignedLoad(b.textWidth())) }

// The registers of a hash.
const hashed, hashedSize, hashSoFar = x.SI, x.BX, x.R8

// hash returns the hash of String and Arrays, which for each element e is h = 31h + e.
func (b *builder) hash(initial int64, load elementLoad) {
	const array argument = 0
	const longRun, shortRun = 4, 1 // In vectors.
	b.need(x.HasAVX2)
	b.whole(hashed, array, hashedSize)
	b.Const(hashSoFar, initial)
	rest := b.NewLabel()
	b.whenK(hashedSize, x.AboveOrEqual, 16<<load.width, b.aside(func() {
		b.charge(hashedSize)
		b.hashVectors(longRun, load)
		b.hashVectors(shortRun, load)
		b.ZeroUpper()
		b.Jump(rest)
	}))
	b.Bind(rest)
	for _, n := range [...]int32{4, 1} {
		b.consume(n<<load.width, hashedSize, []x.Reg{hashed}, func() {
			b.MulImm(x.W32, hashSoFar, x.R(hashSoFar), int32(powerOf31(n)))
			b.Do(load.scalar, x.W32, x.AX, x.At(hashed, (n-1)<<load.width))
			for i := range n - 1 {
				b.Do(load.scalar, x.W32, x.CX, x.At(hashed, i<<load.width))
				b.MulImm(x.W32, x.CX, x.R(x.CX), int32(powerOf31(n-1-i)))
				b.Do(x.Add, x.W32, x.AX, x.R(x.CX))
			}
			b.Do(x.Add, x.W32, hashSoFar, x.R(x.AX))
		})
	}
	b.returnFrom(x.R(hashSoFar))
}

func powerOf31(n int32) uint32 {
	power := uint32(1)
	for range n {
		power *= 31
	}
	return power
}

// hashVectors takes in elements n at a time, where n is the lanes of so many vectors. Lane i sums every
// nth element, with 31ⁿ in place of 31, and in the end weighs 31ⁿ⁻¹⁻ⁱ. The hash so far starts in the last lane.
func (b *builder) hashVectors(vectors int32, load elementLoad) {
	const lanes, factor, elements, sums = 8, v0, v1, v2
	n, skip := vectors*lanes, b.NewLabel()
	b.whenK(hashedSize, x.Below, n<<load.width, skip)
	last := sums + x.Reg(vectors-1)
	for sum := sums; sum < last; sum++ {
		b.xmm(x.PXOR, sum, sum, sum)
	}
	b.Vex2(x.MOVD, x.XMM, last, x.R(hashSoFar))
	b.constant(x.YMM, factor, words(1, 1, 1, 1, 1, 1, 1, 0)...)
	b.ymm(x.PERMD, last, factor, last)
	b.constant(x.YMM, factor, words(powerOf31(n))...)
	b.consume(n<<load.width, hashedSize, []x.Reg{hashed}, func() {
		for i := range vectors {
			sum := sums + x.Reg(i)
			b.Vex2(load.vector, x.YMM, elements, x.At(hashed, i*lanes<<load.width))
			b.ymm(x.PMULLD, sum, sum, factor)
			b.ymm(x.PADDD, sum, sum, elements)
		}
	})
	weights := make([]uint32, n)
	for i := range n {
		weights[i] = powerOf31(n - 1 - i)
	}
	b.AddressOf(x.AX, b.Data(words(weights...)))
	for i := range vectors {
		sum := sums + x.Reg(i)
		b.Vex(x.PMULLD, x.YMM, sum, sum, x.At(x.AX, i*ymmSize))
		if i > 0 {
			b.ymm(x.PADDD, sums, sums, sum)
		}
	}
	b.sumLanes(hashSoFar, sums)
	b.Bind(skip)
}
