package routine

import x "gojava/internal/jit/amd64"

// stringIndex is String.indexOf for a character, with or without an index to start at.
func (b *builder) stringIndex() {
	const character argument = 1
	index := argument(2)
	if len(b.parameters) == 2 {
		index = none
	}
	b.unsigned(oneText, this)
	b.contents(one, oneSize, oneText)
	b.byCoder(oneText, func(w x.Width) {
		b.unsigned(x.AX, index)
		b.scale(x.AX, w)
		b.Do(x.Add, x.W64, one, x.R(x.AX))
		b.Do(x.Sub, x.W64, oneSize, x.R(x.AX))
		b.limit(oneSize)
		b.findCharacter(character, index, w)
	})
}

// indexOfChar searches the bytes of a string between two indices.
func (b *builder) indexOfChar() {
	const value, character, from, end argument = 0, 1, 2, 3
	w := b.textWidth()
	b.between(oneSize, from, end, w)
	b.slice(one, value, from, w, oneSize)
	b.findCharacter(character, from, w)
}

// findCharacter returns the index of a character in a range that starts at an index, or -1.
func (b *builder) findCharacter(character, start argument, w x.Width) {
	b.whenAt(x.W32, character.home(), x.AboveOrEqual, 1<<(8<<w), b.ownCode)
	b.Vex2(broadcasts(w), x.XMM, v2, character.home())
	b.scan(oneSize, func(l x.Length) {
		b.Vex(equalTo(w), l, v0, v2, plus(one, x.CX, 0))
		b.Vex2(x.PMOVMSKB, l, x.AX, x.R(v0))
	}, b.returning(-1), v2)
	b.returnIndex(start, w)
}

// returnIndex returns the index of the byte whose offset from another index is in AX.
func (b *builder) returnIndex(start argument, w x.Width) {
	b.unscale(x.AX, w)
	if start != none {
		b.Do(x.Add, x.W32, x.AX, start.home())
	}
	b.Ret()
}

// indexOfText searches the bytes of a string for those of another.
func (b *builder) indexOfText() {
	const value, length, wanted, wantedLength, from argument = 0, 1, 2, 3, 4
	w := b.textWidth()
	b.between(oneSize, from, length, w)
	b.slice(one, value, from, w, oneSize)
	b.count(otherSize, wantedLength, w)
	b.slice(other, wanted, none, w, otherSize)
	b.findText(from, w)
}

// indexOfLatin1 searches the bytes of a UTF-16 string for those of a short Latin-1 string, which it first widens.
func (b *builder) indexOfLatin1() {
	const value, length, wanted, wantedLength, from argument = 0, 1, 2, 3, 4
	const longestWanted = 1024
	b.between(oneSize, from, length, x.W16)
	b.slice(one, value, from, x.W16, oneSize)
	b.unsigned(otherSize, wantedLength)
	b.whenK(otherSize, x.Above, longestWanted, b.decline)
	b.slice(other, wanted, none, x.W8, otherSize)
	b.Move(x.CX, x.R(otherSize))
	b.consume(1, x.CX, nil, func() {
		b.widen(x.AX, plus(other, x.CX, -1), x.W8)
		b.Put(x.W16, x.Indexed(x.FrameReg, x.CX, 1, scratchStart-2), x.AX)
	})
	b.Do(x.Lea, x.W64, other, scratch(0))
	b.scale(otherSize, x.W16)
	b.findText(from, x.W16)
}

// indexOfChars is JDK 8's search, in a range of one array for a range of another.
func (b *builder) indexOfChars() {
	const value, offset, length, wanted, wantedOffset, wantedLength, from argument = 0, 1, 2, 3, 4, 5, 6
	b.count(oneSize, length, x.W16)
	b.slice(one, value, offset, x.W16, oneSize)
	b.unsigned(x.AX, from)
	b.scale(x.AX, x.W16)
	b.Do(x.Add, x.W64, one, x.R(x.AX))
	b.Do(x.Sub, x.W64, oneSize, x.R(x.AX))
	b.limit(oneSize)
	b.count(otherSize, wantedLength, x.W16)
	b.slice(other, wanted, wantedOffset, x.W16, otherSize)
	b.findText(from, x.W16)
}

// findText returns the index of the other range in the one, which starts at an index, or -1. It scans for
// places where both the first and the last character match, and compares the rest there. As that can take
// quadratic time, it declines once it has compared too much in vain.
func (b *builder) findText(start argument, w x.Width) {
	const places, origin, lasts, allowance, costOfPlace = oneSize, x.R8, x.R9, x.R11, 32
	absent, step := b.returning(-1), int32(1)<<w
	b.whenBits(otherSize, x.Equal, b.ownCode)
	b.Move(origin, x.R(one))
	b.Const(allowance, longest)
	b.Do(x.Sub, x.W64, places, x.R(otherSize))
	b.JumpIf(x.Below, absent)
	b.advance(step, places)
	again := b.Here()
	b.Do(x.Lea, x.W64, lasts, plus(one, otherSize, -step))
	b.Vex2(broadcasts(w), x.XMM, v2, x.At(other, 0))
	b.Vex2(broadcasts(w), x.XMM, v3, plus(other, otherSize, -step))
	b.scan(places, func(l x.Length) {
		b.Vex(equalTo(w), l, v0, v2, plus(one, x.CX, 0))
		b.Vex(equalTo(w), l, v1, v3, plus(lasts, x.CX, 0))
		b.Vex(x.PAND, l, v0, v0, x.R(v1))
		b.Vex2(x.PMOVMSKB, l, x.AX, x.R(v0))
	}, absent, v2, v3)
	b.Do(x.Add, x.W64, one, x.R(x.AX))
	b.Do(x.Sub, x.W64, places, x.R(x.AX))
	b.scan(otherSize, b.differences(one, other, inHeap), b.aside(func() {
		b.Move(x.AX, x.R(one))
		b.Do(x.Sub, x.W64, x.AX, x.R(origin))
		b.returnIndex(start, w)
	}))
	b.advance(costOfPlace, x.AX)
	b.charge(x.AX)
	b.advance(step, one)
	b.advance(-step, places)
	b.Do(x.Sub, x.W64, allowance, x.R(x.AX))
	b.JumpIf(x.Above, again)
}
