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
	b.distinct(bytes, chars)
	b.count(characters, length, x.W8)
	b.Do(x.Lea, x.W64, wideSize, plus(characters, characters, 0))
	b.slice(narrow, bytes, bytes+1, x.W8, characters)
	b.slice(wide, chars, chars+1, x.W16, wideSize)
	b.charge(wideSize)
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
	b.widenAll(b.Ret)
}

// widenAll copies bytes to chars, and ends each of its paths with leave. It destroys AX and CX.
func (b *builder) widenAll(leave func()) {
	b.need(x.HasAVX2)
	b.Const(position, 0)
	for _, l := range [...]x.Length{x.YMM, x.XMM} {
		b.inGroups(l.Bytes()/2, func() {
			b.Vex2(x.PMOVZXBW, l, v0, narrowAt())
			b.store(l, wideAt(0), v0)
		}, func() {
			mover{b, inHeap, l.Bytes()}.end()
			leave()
		})
	}
	b.oneByOne(func() {
		b.widen(x.AX, narrowAt(), x.W8)
		b.Put(x.W16, wideAt(0), x.AX)
	})
	leave()
}

// compress returns zero for text beyond Latin-1, or from an update of JDK 21 on how far it got. The same
// change brought coderFromArrayLen.
func (b *builder) compress() {
	if b.method.Class.DeclaredMethod("coderFromArrayLen", "([BI)B") != nil {
		b.encodeLatin1()
	} else {
		b.encode(math.MaxUint8, b.returning(0))
	}
}

func (b *builder) encodeLatin1() { b.encode(math.MaxUint8, b.returningPosition()) }

func (b *builder) encodeASCII() { b.encode(unicode.MaxASCII, b.returningPosition()) }

func (b *builder) returningPosition() x.Label {
	return b.aside(func() { b.returnFrom(x.R(position)) })
}

// encode returns the number of chars, unless one is above most.
func (b *builder) encode(most uint8, beyond x.Label) {
	const source, destination argument = 0, 2
	b.recoding(destination, source)
	b.narrowUpTo(most, beyond, func() { b.returnFrom(x.R(characters)) })
}

// appendChars appends to a string builder that has room, as long as that stays in Latin-1.
func (b *builder) appendChars() {
	const source, begin, end argument = 1, 2, 3
	const wideSize, count = x.R9, x.R10
	b.whenAt(x.W8, b.own("coder", "B"), x.NotEqual, 0, b.decline)
	b.between(characters, begin, end, x.W8)
	b.Do(x.Lea, x.W64, wideSize, plus(characters, characters, 0))
	b.slice(wide, source, begin, x.W16, wideSize)
	b.reference(narrow, b.own("value", "[B"))
	b.Do(x.Load, x.W32, x.AX, b.own("count", "I"))
	b.Do(x.Lea, x.W64, count, plus(x.AX, characters, 0))
	b.locate(narrow, x.W8, characters)
	b.charge(wideSize)
	b.narrowUpTo(math.MaxUint8, b.decline, func() {
		b.Put(x.W32, b.own("count", "I"), count)
		b.Ret()
	})
}

// narrowUpTo copies chars to bytes, and ends with all. It jumps at the first that is above most.
func (b *builder) narrowUpTo(most uint8, beyond x.Label, all func()) {
	const forbidden = v2
	b.need(x.HasAVX2)
	b.Const(position, 0)
	b.constant(x.XMM, forbidden, ^most, 0xFF)
	slowly := b.NewLabel()
	check := func(chars x.Reg) {
		b.Vex2(x.PTEST, x.XMM, chars, x.R(forbidden))
		b.JumpIf(x.NotEqual, slowly)
	}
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
