package routine

import (
	"math"

	x "gojava/internal/jit/amd64"
)

// longDigest is the size from which Go's loop over the blocks makes up for setting it up.
const longDigest = 4096

// digestBlocks leaves a short input to the library's loop, which calls the routine for one block.
func (b *builder) digestBlocks() {
	const first, last argument = 2, 3
	b.need(x.HasSHA | x.HasAVX2 | x.HasBMI1 | x.HasBMI2)
	b.unsigned(x.AX, last)
	b.Do(x.Sub, x.W32, x.AX, first.home())
	b.whenK(x.AX, x.Below, longDigest, b.ownCode)
}

// The registers of a digest.
const block, state = x.SI, x.DI

// digestArguments checks those of implCompress.
func (b *builder) digestArguments(blockSize int32, stateType string, stateWords int32) {
	const data, index argument = 1, 2
	b.Const(x.BX, int64(blockSize))
	b.slice(block, data, index, x.W8, x.BX)
	b.atLeast(state, b.own("state", stateType), stateWords)
	b.charge(x.BX)
}

// md5 is RFC 1321 §3.4.
func (b *builder) md5() {
	const mixed = x.AX
	b.digestArguments(64, "[I", 4)
	registers := [...]x.Reg{x.R8, x.R9, x.R10, x.R11}
	for i, r := range registers {
		b.Do(x.Load, x.W32, r, x.At(state, int32(4*i)))
	}
	op := func(op x.Op, to, from x.Reg) { b.Do(op, x.W32, to, x.R(from)) }
	for step := range 64 {
		p, q, r, s := registers[-step&3], registers[(1-step)&3], registers[(2-step)&3], registers[(3-step)&3]
		round := step / 16
		word := [...]int{step, 5*step + 1, 3*step + 5, 7 * step}[round] % 16
		b.Imm(x.Add, x.W32, x.R(p), int32(uint32(math.Abs(math.Sin(float64(step+1)))*(1<<32))))
		b.Do(x.Add, x.W32, p, x.At(block, int32(4*word)))
		op(x.Load, mixed, s)
		switch round { // The latest result, q, comes in as late as it can.
		case 0:
			op(x.Xor, mixed, r)
			op(x.And, mixed, q)
			op(x.Xor, mixed, s)
		case 1:
			b.Unary(x.Not, x.W32, x.R(mixed))
			op(x.And, mixed, r)
			op(x.Add, p, mixed)
			op(x.Load, mixed, s)
			op(x.And, mixed, q)
		case 2:
			op(x.Xor, mixed, r)
			op(x.Xor, mixed, q)
		default:
			b.Unary(x.Not, x.W32, x.R(mixed))
			op(x.Or, mixed, q)
			op(x.Xor, mixed, r)
		}
		op(x.Add, p, mixed)
		b.Shift(x.Rol, x.W32, p, [4][4]uint8{{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}}[round][step%4])
		op(x.Add, p, q)
	}
	b.addToState(x.W32, registers[:])
}

// addToState ends a block, and returns.
func (b *builder) addToState(w x.Width, registers []x.Reg) {
	for i, r := range registers {
		b.Do(x.Add, w, r, x.At(state, int32(i)<<w))
		b.Put(w, x.At(state, int32(i)<<w), r)
	}
	b.Ret()
}

// A schedule keeps the latest vectors of a message schedule in so many registers from v8.
type schedule int

func (s schedule) at(i int) x.Reg { return v8 + x.Reg(i%int(s)) }

// loadSchedule loads the block, and reverses each group of so many bytes.
func (b *builder) loadSchedule(s schedule, group byte) {
	b.constant(x.XMM, v0, byteSwap(group)...)
	for i := range int(s) {
		b.load(x.XMM, s.at(i), x.At(block, int32(i)*xmmSize))
		b.xmm(x.PSHUFB, s.at(i), s.at(i), v0)
	}
}

// straddle loads the 16 bytes that start so many into low, and go on in high.
func (b *builder) straddle(to, high, low x.Reg, bytes uint8) {
	b.xmm(x.PALIGNR, to, high, low)
	b.Imm8(bytes)
}

// sha1 is FIPS 180-4 §6.1.2, four rounds at a time.
func (b *builder) sha1() {
	const abcd, e, earlier, firstABCD, firstE, w = v1, v2, v3, v4, v5, schedule(4)
	b.need(x.HasSHA | x.HasAVX2)
	b.digestArguments(64, "[I", 5)
	b.loadSchedule(w, xmmSize)
	b.shuffle(x.XMM, firstABCD, x.At(state, 0), reverseLanes)
	b.Vex2(x.MOVD, x.XMM, firstE, x.At(state, xmmSize))
	b.VexShift(x.PSLLDQImm, x.XMM, firstE, firstE, 12)
	b.load(x.XMM, abcd, x.R(firstABCD))
	for i := range 20 {
		if i >= 4 {
			b.Legacy(x.SHA1MSG1, w.at(i), x.R(w.at(i-3)))
			b.xmm(x.PXOR, w.at(i), w.at(i), w.at(i-2))
			b.Legacy(x.SHA1MSG2, w.at(i), x.R(w.at(i-1)))
		}
		if i == 0 {
			b.xmm(x.PADDD, e, firstE, w.at(i))
		} else {
			b.load(x.XMM, e, x.R(earlier))
			b.Legacy(x.SHA1NEXTE, e, x.R(w.at(i)))
		}
		b.load(x.XMM, earlier, x.R(abcd))
		b.Legacy(x.SHA1RNDS4, abcd, x.R(e))
		b.Imm8(uint8(i / 5))
	}
	b.Legacy(x.SHA1NEXTE, earlier, x.R(firstE))
	b.xmm(x.PADDD, abcd, abcd, firstABCD)
	b.shuffle(x.XMM, abcd, x.R(abcd), reverseLanes)
	b.store(x.XMM, x.At(state, 0), abcd)
	b.Vex2(x.PEXTRD, x.XMM, earlier, x.At(state, xmmSize))
	b.Imm8(3)
	b.Ret()
}

// sha256 is FIPS 180-4 §6.2.2, four rounds at a time. SHA256RNDS2 takes two words of the schedule from v0.
func (b *builder) sha256() {
	const abef, cdgh, abcd, efgh, constants, w = v1, v2, v3, v4, x.BX, schedule(4)
	b.need(x.HasSHA | x.HasAVX2)
	b.digestArguments(64, "[I", 8)
	b.atLeast(constants, b.static("ROUND_CONSTS", "[I"), 64)
	b.loadSchedule(w, 4)
	swap := func() {
		b.shuffle(x.XMM, abef, x.R(abef), swapNeighbors)
		b.shuffle(x.XMM, cdgh, x.R(cdgh), swapNeighbors)
	}
	b.load(x.XMM, abcd, x.At(state, 0))
	b.load(x.XMM, efgh, x.At(state, xmmSize))
	b.xmm(x.PUNPCKLQDQ, abef, efgh, abcd)
	b.xmm(x.PUNPCKHQDQ, cdgh, efgh, abcd)
	swap()
	for i := range 16 {
		if i >= 4 {
			b.Legacy(x.SHA256MSG1, w.at(i), x.R(w.at(i-3)))
			b.straddle(v0, w.at(i-1), w.at(i-2), 4)
			b.xmm(x.PADDD, w.at(i), w.at(i), v0)
			b.Legacy(x.SHA256MSG2, w.at(i), x.R(w.at(i-1)))
		}
		b.Vex(x.PADDD, x.XMM, v0, w.at(i), x.At(constants, int32(i)*xmmSize))
		b.Legacy(x.SHA256RNDS2, cdgh, x.R(abef))
		b.shuffle(x.XMM, v0, x.R(v0), swapHalves)
		b.Legacy(x.SHA256RNDS2, abef, x.R(cdgh))
	}
	swap()
	b.xmm(x.PUNPCKHQDQ, v0, abef, cdgh)
	b.xmm(x.PADDD, abcd, abcd, v0)
	b.xmm(x.PUNPCKLQDQ, v0, abef, cdgh)
	b.xmm(x.PADDD, efgh, efgh, v0)
	b.store(x.XMM, x.At(state, 0), abcd)
	b.store(x.XMM, x.At(state, xmmSize), efgh)
	b.Ret()
}

// sha512 is FIPS 180-4 §6.4.2. A turn of its loop has 16 rounds in the general registers, while the vector
// registers work out the schedule for the next.
func (b *builder) sha512() {
	const constants, w, rounds = x.DX, schedule(8), 80
	statePointer, end, terms := scratch(0), scratch(8), int32(xmmSize)
	b.need(x.HasAVX2 | x.HasBMI1 | x.HasBMI2)
	b.digestArguments(128, "[J", 8)
	b.atLeast(constants, b.static("ROUND_CONSTS", "[J"), rounds)
	b.loadSchedule(w, 8)
	b.Do(x.Lea, x.W64, x.AX, x.At(constants, 8*rounds))
	b.Put(x.W64, end, x.AX)
	b.Put(x.W64, statePointer, state)
	registers := []x.Reg{x.BX, x.SI, x.R8, x.R9, x.R10, x.R11, x.R12, state}
	for i, r := range registers {
		b.Move(r, x.At(state, int32(8*i)))
	}
	turn := b.Here()
	for i := range int(w) {
		b.Vex(x.PADDQ, x.XMM, v0, w.at(i), x.At(constants, int32(i)*xmmSize))
		b.store(x.XMM, scratch(terms), v0)
		b.straddle(v0, w.at(i+1), w.at(i), 8)
		b.addSigma(w.at(i), v0, 1, 8, 7)
		b.straddle(v0, w.at(i+5), w.at(i+4), 8)
		b.xmm(x.PADDQ, w.at(i), w.at(i), v0)
		b.addSigma(w.at(i), w.at(i+7), 19, 61, 6)
		for half := range 2 {
			b.sha512Round(func(n int) x.Reg { return registers[(n-2*i-half)&7] }, scratch(terms+int32(8*half)))
		}
	}
	b.advance(int32(w)*xmmSize, constants)
	b.when(constants, x.Below, end, turn)
	b.Move(x.AX, x.R(state))
	b.Move(state, statePointer)
	b.addToState(x.W64, append(registers[:7:7], x.AX))
}

// addSigma adds to each half of a vector the σ of another: the sum, without carries, of two rotations and a shift.
func (b *builder) addSigma(to, from x.Reg, rotation, otherRotation, shift uint8) {
	const sigma, term = v1, v2
	b.VexShift(x.PSRLQImm, x.XMM, sigma, from, shift)
	for _, by := range [...]uint8{rotation, otherRotation} {
		b.VexShift(x.PSRLQImm, x.XMM, term, from, by)
		b.xmm(x.PXOR, sigma, sigma, term)
		b.VexShift(x.PSLLQImm, x.XMM, term, from, 64-by)
		b.xmm(x.PXOR, sigma, sigma, term)
	}
	b.xmm(x.PADDQ, to, to, sigma)
}

// sha512Round leaves the new e in the register of d, and the new a in that of h.
func (b *builder) sha512Round(variable func(int) x.Reg, term x.Operand) {
	va, vb, vc, vd, ve, vf, vg, vh := variable(0), variable(1), variable(2), variable(3), variable(4), variable(5), variable(6), variable(7)
	op := func(op x.Op, to, from x.Reg) { b.Do(op, x.W64, to, x.R(from)) }
	addSum := func(of x.Reg, first, second, third uint8) {
		b.rotateRight(x.AX, x.R(of), first)
		for _, by := range [...]uint8{second, third} {
			b.rotateRight(x.CX, x.R(of), by)
			op(x.Xor, x.AX, x.CX)
		}
		op(x.Add, vh, x.AX)
	}
	addBoth := func(first, second x.Reg) {
		b.Move(x.AX, x.R(first))
		op(x.And, x.AX, second)
		op(x.Add, vh, x.AX)
	}
	b.Do(x.Add, x.W64, vh, term)
	b.Vex(x.ANDN|x.Wide, x.XMM, x.AX, ve, x.R(vg))
	op(x.Add, vh, x.AX)
	addBoth(vf, ve)
	addSum(ve, 14, 18, 41)
	op(x.Add, vd, vh)
	addBoth(vb, vc)
	b.Move(x.AX, x.R(vb))
	op(x.Xor, x.AX, vc)
	addBoth(x.AX, va)
	addSum(va, 28, 34, 39)
}
