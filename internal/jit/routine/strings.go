package routine

import (
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// hasCoder reports whether strings come in Latin-1 and in UTF-16, both as bytes. If not, they are chars.
func (b *builder) hasCoder() bool { return b.known.StringCoder != 0 }

func (b *builder) coderOf(text x.Reg) x.Operand { return within(text, int32(b.known.StringCoder)) }

// contents points to the characters of a String, and loads their size in bytes.
func (b *builder) contents(pointer, size, text x.Reg) {
	element := x.W16
	if b.hasCoder() {
		element = x.W8
	}
	b.reference(pointer, within(text, int32(b.known.StringValue)))
	b.sizeOf(size, pointer, element)
	b.pointInto(pointer)
}

// sameCoder jumps unless two strings have one form.
func (b *builder) sameCoder(first, second x.Reg, differ x.Label) {
	if b.hasCoder() {
		b.widen(x.AX, b.coderOf(first), x.W8)
		b.Do(x.Cmp, x.W8, x.AX, b.coderOf(second))
		b.JumpIf(x.NotEqual, differ)
	}
}

// byCoder emits some code, which must not fall through, for each size that a string's characters can have.
func (b *builder) byCoder(text x.Reg, emit func(x.Width)) {
	if b.hasCoder() {
		wide := b.NewLabel()
		b.whenAt(x.W8, b.coderOf(text), x.NotEqual, 0, wide)
		emit(x.W8)
		b.Bind(wide)
	}
	emit(x.W16)
}

// The registers of a routine for two strings.
const (
	oneText, one, oneSize       = x.R8, x.SI, x.BX
	otherText, other, otherSize = x.R9, x.DI, x.R10
)

func (b *builder) stringEquals() {
	const object argument = 1
	no := b.returning(0)
	b.unsigned(oneText, this)
	b.unsigned(otherText, object)
	b.when(oneText, x.Equal, x.R(otherText), b.returning(1))
	b.whenBits(otherText, x.Equal, no)
	b.whenAt(x.W32, within(otherText, abi.ObjectShape), x.NotEqual, int32(b.known.String.ID), no)
	b.sameCoder(oneText, otherText, no)
	b.contents(one, oneSize, oneText)
	b.contents(other, otherSize, otherText)
	b.when(oneSize, x.NotEqual, x.R(otherSize), no)
	b.limit(oneSize)
	b.returnEqual(one, other, oneSize)
}

// twoStrings loads the receiver and the first argument, and declines unless they have one form.
func (b *builder) twoStrings() {
	const second argument = 1
	b.unsigned(oneText, this)
	b.reference(otherText, second.home())
	b.sameCoder(oneText, otherText, b.ownCode)
	b.contents(one, oneSize, oneText)
	b.contents(other, otherSize, otherText)
}

func (b *builder) stringCompare() {
	const common = x.R11
	b.twoStrings()
	b.Move(common, x.R(oneSize))
	b.Do(x.Sub, x.W64, oneSize, x.R(otherSize))
	b.Do(x.MoveIf(x.Above), x.W64, common, x.R(otherSize))
	b.limit(common)
	prefix := b.NewLabel()
	b.scan(common, b.differences(one, other, inHeap), prefix)
	b.byCoder(oneText, func(w x.Width) {
		b.Imm(x.And, x.W32, x.R(x.AX), -1<<w)
		b.widen(x.CX, plus(other, x.AX, 0), w)
		b.widen(x.AX, plus(one, x.AX, 0), w)
		b.Do(x.Sub, x.W32, x.AX, x.R(x.CX))
		b.Ret()
	})
	b.Bind(prefix)
	b.byCoder(oneText, func(w x.Width) {
		b.unscale(oneSize, w)
		b.returnFrom(x.R(oneSize))
	})
}

func (b *builder) startsWith() {
	const index argument = 2
	b.twoStrings()
	b.limit(otherSize)
	b.unsigned(x.AX, index)
	located := b.NewLabel()
	b.byCoder(oneText, func(w x.Width) {
		b.scale(x.AX, w)
		b.Jump(located)
	})
	b.Bind(located)
	b.Do(x.Add, x.W64, one, x.R(x.AX))
	b.Do(x.Add, x.W64, x.AX, x.R(otherSize))
	b.when(x.AX, x.Above, x.R(oneSize), b.returning(0))
	b.returnEqual(one, other, otherSize)
}

// textWidth returns the size of the characters in the byte arrays of StringLatin1 or StringUTF16.
func (b *builder) textWidth() x.Width {
	if b.method.Class.Name == "java/lang/StringUTF16" {
		return x.W16
	}
	return x.W8
}
