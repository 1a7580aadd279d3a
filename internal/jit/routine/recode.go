package routine

import (
	"math"
	"unicode"

	x "gojava/internal/jit/amd64"
)

// The registers of a routine that copies between bytes and chars.
const narrow, wide, characters, position = x.SI, x.DI, x.BX, x.R8

// recoding checks the arguments of such a routine, which are those of System.arraycopy.
func (b *builder) recoding(bytes, chars argument) {
	const length argument = 4
	const wideSize = x.R9
	b.need(x.HasAVX2)
	b.distinct(bytes, chars)
	b.count(characters, length, x.W8)
	b.Do(x.Lea, x.W64, wideSize, plus(characters, characters, 0))
	b.slice(narrow, bytes, bytes+1, x.W8, characters)
	b.slice(wide, chars, chars+1, x.W16, wideSize)
	b.charge(wideSize)
	b.Const(position, 0)
}

func narrowAt() x.Operand { return plus(narrow, position, 0) }

func wideAt(offset int32) x.Operand { return x.Indexed(wide, position, 1, offset) }

// inGroups does all the characters so many at a time, and the last group overlaps the one before. It
// ends with leave, and falls through if there are too few.
func (b *builder) inGroups(n int32, step, leave func()) {
	const last = x.CX
	fewer := b.NewLabel()
	b.whenK(characters, x.Below, n, fewer)
	b.Do(x.Lea, x.W64, last, x.At(characters, -n))
	next := b.Here()
	step()
	b.advance(n, position)
	b.when(position, x.Less, x.R(last), next)
	b.Move(position, x.R(last))
	step()
	leave()
	b.Bind(fewer)
}

// oneByOne does the characters that are left.
func (b *builder) oneByOne(step func()) {
	test := b.NewLabel()
	b.Jump(test)
	next := b.Here()
	step()
	b.advance(1, position)
	b.Bind(test)
	b.when(position, x.Below, x.R(characters), next)
}

func (b *builder) inflate() {
	const source, destination argument = 0, 2
	b.recoding(source, destination)
	for _, l := range [...]x.Length{x.YMM, x.XMM} {
		b.inGroups(l.Bytes()/2, func() {
			b.Vex2(x.PMOVZXBW, l, v0, narrowAt())
			b.store(l, wideAt(0), v0)
		}, func() {
			mover{b, inHeap, l.Bytes()}.end()
			b.Ret()
		})
	}
	b.oneByOne(func() {
		b.widen(x.AX, narrowAt(), x.W8)
		b.Put(x.W16, wideAt(0), x.AX)
	})
	b.Ret()
}

// compress leaves text beyond Latin-1 to the library, as the result for that changed within JDK 21.
func (b *builder) compress() { b.narrowUpTo(math.MaxUint8, b.ownCode) }

func (b *builder) encodeLatin1() { b.narrowUpTo(math.MaxUint8, b.returningPosition()) }

func (b *builder) encodeASCII() { b.narrowUpTo(unicode.MaxASCII, b.returningPosition()) }

func (b *builder) returningPosition() x.Label {
	return b.aside(func() { b.returnFrom(x.R(position)) })
}

// narrowUpTo copies chars to bytes and returns their number. It jumps at the first that is above most.
func (b *builder) narrowUpTo(most uint8, beyond x.Label) {
	const source, destination argument = 0, 2
	const forbidden = v2
	b.recoding(destination, source)
	b.constant(x.XMM, forbidden, ^most, 0xFF)
	slowly := b.NewLabel()
	check := func(chars x.Reg) {
		b.Vex2(x.PTEST, x.XMM, chars, x.R(forbidden))
		b.JumpIf(x.NotEqual, slowly)
	}
	all := func() { b.returnFrom(x.R(characters)) }
	b.inGroups(xmmSize, func() {
		b.load(x.XMM, v0, wideAt(0))
		b.load(x.XMM, v1, wideAt(xmmSize))
		b.xmm(x.POR, v3, v0, v1)
		check(v3)
		b.xmm(x.PACKUSWB, v0, v0, v1)
		b.store(x.XMM, narrowAt(), v0)
	}, all)
	b.inGroups(xmmSize/2, func() {
		b.load(x.XMM, v0, wideAt(0))
		check(v0)
		b.xmm(x.PACKUSWB, v0, v0, v0)
		b.Vex2(x.MOVQStore, x.XMM, v0, narrowAt())
	}, all)
	b.Bind(slowly)
	b.oneByOne(func() {
		b.widen(x.AX, wideAt(0), x.W16)
		b.whenK(x.AX, x.Above, int32(most), beyond)
		b.Put(x.W8, narrowAt(), x.AX)
	})
	all()
}
