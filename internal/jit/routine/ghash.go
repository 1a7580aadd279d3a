package routine

import x "gojava/internal/jit/amd64"

// GHASH (SP 800-38D §6.4) has its bits in the opposite order to PCLMULQDQ's. With the bytes of each block
// reversed, it is POLYVAL (RFC 8452, appendix A), whose product of a and b is a·b·x⁻¹²⁸, on the key times x.
// The hash of blocks m₁ to mₙ is then (s + m₁)·hⁿ + m₂·hⁿ⁻¹ + … + mₙ·h, which needs only one reduction.

// The registers of a product that is not yet reduced, and of the polynomial to reduce it by.
const productLow, productMiddle, productHigh, polynomial = v2, v3, v4, v5

// ghash is processBlocks, or processBlock, which has no count.
func (b *builder) ghash() {
	const data, index, count argument = 0, 1, 2
	const hashAt, keyAt, hash, key, reverse = x.DI, x.R8, v6, v7, v8
	stateArgument, keyArgument := argument(len(b.parameters)-2), argument(len(b.parameters)-1)
	b.need(x.HasPCLMUL | x.HasAVX)
	b.Const(inputSize, blockSize)
	if stateArgument != count {
		b.unsigned(x.AX, count)
		b.Do(x.Mul, x.W64, inputSize, x.R(x.AX))
		b.limit(inputSize)
	}
	b.slice(input, data, index, x.W8, inputSize)
	b.atLeast(hashAt, stateArgument.home(), 2)
	b.atLeast(keyAt, keyArgument.home(), 2)
	b.charge(inputSize)
	b.constant(x.XMM, reverse, byteSwap(blockSize)...)
	b.constant(x.XMM, polynomial, words(1, 0, 0, 0xC200_0000)...)
	b.shuffle(x.XMM, hash, x.At(hashAt, 0), swapHalves)
	b.shuffle(x.XMM, key, x.At(keyAt, 0), swapHalves)
	b.timesX(key)

	power := func(n int32) x.Operand { return scratch((n - 1) * blockSize) }
	step := func(n int32) {
		for i := n - 1; i >= 0; i-- { // The hash so far is needed last.
			b.load(x.XMM, v0, x.At(input, i*blockSize))
			b.xmm(x.PSHUFB, v0, v0, reverse)
			if i == 0 {
				b.xmm(x.PXOR, v0, v0, hash)
			}
			b.carrylessProduct(v0, power(n-i), i < n-1)
		}
		b.reduce(hash)
	}
	b.store(x.XMM, power(1), key)
	few := b.NewLabel()
	b.whenK(inputSize, x.Below, 2*atOnce*blockSize, few)
	for n := int32(2); n <= atOnce; n++ {
		b.load(x.XMM, v0, power(n/2))
		b.carrylessProduct(v0, power(n-n/2), false)
		b.reduce(v0)
		b.store(x.XMM, power(n), v0)
	}
	b.consume(atOnce*blockSize, inputSize, []x.Reg{input}, func() { step(atOnce) })
	b.Bind(few)
	b.consume(blockSize, inputSize, []x.Reg{input}, func() { step(1) })
	b.shuffle(x.XMM, hash, x.R(hash), swapHalves)
	b.store(x.XMM, x.At(hashAt, 0), hash)
	b.Ret()
}

// timesX shifts a polynomial by one bit, and reduces it.
func (b *builder) timesX(p x.Reg) {
	const highestLane = 0b11_11_11_11
	b.shuffle(x.XMM, v0, x.R(p), highestLane)
	b.VexShift(x.PSRADImm, x.XMM, v0, v0, 31)
	b.xmm(x.PAND, v0, v0, polynomial)
	b.VexShift(x.PSRLQImm, x.XMM, v1, p, 63)
	b.VexShift(x.PSLLDQImm, x.XMM, v1, v1, 8)
	b.xmm(x.PADDQ, p, p, p)
	b.xmm(x.POR, p, p, v1)
	b.xmm(x.PXOR, p, p, v0)
}

// The halves that PCLMULQDQ multiplies: that of its first source, and that of its second.
const lowLow, highLow, lowHigh, highHigh = 0x00, 0x01, 0x10, 0x11

// carrylessProduct starts a sum of products, or adds to it. It destroys v1.
func (b *builder) carrylessProduct(first x.Reg, second x.Operand, adds bool) {
	part := func(sum x.Reg, halves uint8, adds bool) {
		to := sum
		if adds {
			to = v1
		}
		b.Vex(x.PCLMULQDQ, x.XMM, to, first, second)
		b.Imm8(halves)
		if adds {
			b.xmm(x.PXOR, sum, sum, v1)
		}
	}
	part(productLow, lowLow, adds)
	part(productMiddle, highLow, adds)
	part(productMiddle, lowHigh, true)
	part(productHigh, highHigh, adds)
}

// reduce divides the product by x¹²⁸, 64 bits at a time, by adding the multiple of the polynomial that clears them.
func (b *builder) reduce(to x.Reg) {
	for _, above := range [...]x.Reg{productMiddle, productHigh} {
		b.xmm(x.PCLMULQDQ, v1, productLow, polynomial)
		b.Imm8(lowHigh)
		b.shuffle(x.XMM, productLow, x.R(productLow), swapHalves)
		b.xmm(x.PXOR, productLow, productLow, above)
		b.xmm(x.PXOR, productLow, productLow, v1)
	}
	b.load(x.XMM, to, x.R(productLow))
}
