package routine

import (
	"gojava/internal/class"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

const (
	aesClass  = "com/sun/crypto/provider/AESCrypt"
	blockSize = 16

	// atOnce is how many blocks go through the rounds together, to hide the instructions' latency.
	atOnce = 8

	// lastKey has the offset of the last round key in the scratch memory, which has them in the order of their use.
	lastKey = x.R12
)

// A direction has the instructions for a round and for the last one.
type direction struct{ round, last x.VexOp }

func encryption() direction { return direction{x.AESENC, x.AESENCLAST} }

func decryption() direction { return direction{x.AESDEC, x.AESDECLAST} }

// loadKeys copies the round keys of the AESCrypt in AX. The library has them as big-endian words, and
// for decryption has moved the last to the front. It destroys AX, CX and DX.
func (b *builder) loadKeys(aes *class.Class, d direction) {
	const keys, fewestRounds, mostRounds = x.DX, 10, 14
	b.need(x.HasAES | x.HasAVX)
	b.reference(keys, b.field(x.AX, aes, "K", "[I"))
	b.sizeOf(lastKey, keys, x.W32)
	b.Imm(x.And, x.W64, x.R(lastKey), -blockSize)
	b.advance(-blockSize, lastKey)
	b.whenK(lastKey, x.Less, fewestRounds*blockSize, b.decline)
	b.whenK(lastKey, x.Greater, mostRounds*blockSize, b.decline)
	b.pointInto(keys)
	b.constant(x.XMM, v1, byteSwap(4)...)
	copyKey := func(to, from x.Operand) {
		b.load(x.XMM, v0, from)
		b.xmm(x.PSHUFB, v0, v0, v1)
		b.store(x.XMM, to, v0)
	}
	if d == decryption() {
		copyKey(scratchAt(lastKey, 0), x.At(keys, 0))
		b.advance(blockSize, keys)
	} else {
		copyKey(scratchAt(lastKey, 0), plus(keys, lastKey, 0))
	}
	b.Const(x.CX, 0)
	next := b.Here()
	copyKey(scratchAt(x.CX, 0), plus(keys, x.CX, 0))
	b.advance(blockSize, x.CX)
	b.when(x.CX, x.Below, x.R(lastKey), next)
}

// rounds runs AES on the blocks in so many registers from v0. It destroys CX and v8.
func (b *builder) rounds(d direction, blocks int32) {
	round := func(op x.VexOp, key x.Operand) {
		b.load(x.XMM, v8, key)
		for v := v0; v < v0+x.Reg(blocks); v++ {
			b.xmm(op, v, v, v8)
		}
	}
	round(x.PXOR, scratch(0))
	b.Const(x.CX, blockSize)
	next := b.Here()
	round(d.round, scratchAt(x.CX, 0))
	b.advance(blockSize, x.CX)
	b.when(x.CX, x.Below, x.R(lastKey), next)
	round(d.last, scratchAt(lastKey, 0))
}

func (b *builder) aesBlock(d direction) {
	const source, sourceIndex, destination, destinationIndex argument = 1, 2, 3, 4
	b.Const(inputSize, blockSize)
	b.slice(input, source, sourceIndex, x.W8, inputSize)
	b.slice(output, destination, destinationIndex, x.W8, inputSize)
	b.unsigned(x.AX, this)
	b.loadKeys(b.method.Class, d)
	b.load(x.XMM, v0, x.At(input, 0))
	b.rounds(d, 1)
	b.store(x.XMM, x.At(output, 0), v0)
	b.Ret()
}

// modeLength is the argument that a mode's method returns.
const modeLength argument = 3

// modeArguments checks those of a mode of operation, and declines unless its cipher is AES. The library's
// loop then calls the cipher for each block.
func (b *builder) modeArguments(d direction) {
	const source, sourceIndex, destination, destinationIndex argument = 1, 2, 4, 5
	aes := b.method.Class.Loader.Loaded(aesClass)
	if aes == nil || aes.Current.Altered {
		b.unfit = true
		return
	}
	b.count(inputSize, modeLength, x.W8)
	b.slice(input, source, sourceIndex, x.W8, inputSize)
	b.slice(output, destination, destinationIndex, x.W8, inputSize)
	b.notAhead(output, input, inputSize)
	b.reference(x.AX, b.own("embeddedCipher", ""))
	b.whenAt(x.W32, within(x.AX, abi.ObjectShape), x.NotEqual, int32(aes.ID), b.decline)
	b.loadKeys(aes, d)
	b.charge(inputSize)
}

// inBlocks runs a step on the whole blocks of the input, so many at a time.
func (b *builder) inBlocks(n int32, step func(n int32)) {
	b.consume(n*blockSize, inputSize, []x.Reg{input, output}, func() { step(n) })
}

// codeBook is the ECB mode.
func (b *builder) codeBook(d direction) {
	b.modeArguments(d)
	step := func(n int32) {
		b.loadBlocks(n)
		b.rounds(d, n)
		for i := range n {
			b.store(x.XMM, x.At(output, i*blockSize), v0+x.Reg(i))
		}
	}
	b.inBlocks(atOnce, step)
	b.inBlocks(1, step)
	b.returnFrom(modeLength.home())
}

func (b *builder) loadBlocks(n int32) {
	for i := range n {
		b.load(x.XMM, v0+x.Reg(i), x.At(input, i*blockSize))
	}
}

// The registers of cipher block chaining: the latest block of ciphertext, and where the object has it.
const chained, chainedAt = v9, x.R8

func (b *builder) chainingArguments(d direction) {
	b.modeArguments(d)
	b.Move(x.AX, x.R(inputSize))
	b.Imm(x.And, x.W32, x.R(x.AX), blockSize-1)
	b.JumpIf(x.NotEqual, b.decline)
	b.atLeast(chainedAt, b.own("r", "[B"), blockSize)
	b.load(x.XMM, chained, x.At(chainedAt, 0))
}

func (b *builder) encryptCBC() {
	b.chainingArguments(encryption())
	b.load(x.XMM, v0, x.R(chained))
	b.inBlocks(1, func(int32) {
		b.Vex(x.PXOR, x.XMM, v0, v0, x.At(input, 0))
		b.rounds(encryption(), 1)
		b.store(x.XMM, x.At(output, 0), v0)
	})
	b.store(x.XMM, x.At(chainedAt, 0), v0)
	b.returnFrom(modeLength.home())
}

// decryptCBC declines an output that overlaps the input, as the library's loop reads a block again after
// it has written one.
func (b *builder) decryptCBC() {
	b.chainingArguments(decryption())
	b.notAhead(input, output, inputSize)
	b.when(input, x.Equal, x.R(output), b.decline)
	step := func(n int32) {
		b.loadBlocks(n)
		b.rounds(decryption(), n)
		for i := range n {
			b.xmm(x.PXOR, v8, v0+x.Reg(i), chained)
			b.load(x.XMM, chained, x.At(input, i*blockSize))
			b.store(x.XMM, x.At(output, i*blockSize), v8)
		}
	}
	b.inBlocks(atOnce, step)
	b.inBlocks(1, step)
	b.store(x.XMM, x.At(chainedAt, 0), chained)
	b.returnFrom(modeLength.home())
}

// counterMode uses up the block of keystream that the object has, then does whole blocks, and then makes
// another for the rest. It counts in the low 64 bits, and declines if those are about to overflow.
func (b *builder) counterMode() {
	const counterAt, keystream, used = x.R8, x.R9, x.R10
	const counter, increment, reverse = v9, v10, v11
	b.modeArguments(encryption())
	b.atLeast(counterAt, b.own("counter", "[B"), blockSize)
	b.atLeast(keystream, b.own("encryptedCounter", "[B"), blockSize)
	b.Do(x.Load, x.W32, used, b.own("used", "I"))
	b.whenAt(x.W32, x.At(counterAt, 8), x.Equal, -1, b.decline)
	b.constant(x.XMM, reverse, byteSwap(blockSize)...)
	b.constant(x.XMM, increment, words(1, 0, 0, 0)...)
	b.load(x.XMM, counter, x.At(counterAt, 0))
	b.xmm(x.PSHUFB, counter, counter, reverse)
	generate := func(n int32) {
		for i := range n {
			b.xmm(x.PSHUFB, v0+x.Reg(i), counter, reverse)
			b.xmm(x.PADDQ, counter, counter, increment)
		}
		b.rounds(encryption(), n)
	}
	step := func(n int32) {
		generate(n)
		for i := range n {
			b.Vex(x.PXOR, x.XMM, v8, v0+x.Reg(i), x.At(input, i*blockSize))
			b.store(x.XMM, x.At(output, i*blockSize), v8)
		}
	}

	usedUp, done := b.NewLabel(), b.NewLabel()
	bytes := b.Here()
	b.consume(1, inputSize, []x.Reg{input, output, used}, func() {
		b.whenK(used, x.AboveOrEqual, blockSize, usedUp)
		b.widen(x.AX, x.At(input, 0), x.W8)
		b.Do(x.Xor, x.W8, x.AX, plus(keystream, used, 0))
		b.Put(x.W8, x.At(output, 0), x.AX)
	})
	b.Jump(done)
	b.Bind(usedUp)
	b.inBlocks(atOnce, step)
	b.inBlocks(1, step)
	b.whenBits(inputSize, x.Equal, done)
	generate(1)
	b.store(x.XMM, x.At(keystream, 0), v0)
	b.Const(used, 0)
	b.Jump(bytes)
	b.Bind(done)
	b.xmm(x.PSHUFB, counter, counter, reverse)
	b.store(x.XMM, x.At(counterAt, 0), counter)
	b.Put(x.W32, b.own("used", "I"), used)
	b.returnFrom(modeLength.home())
}
