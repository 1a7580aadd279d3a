package routine

import (
	"math"

	"gojava/internal/heap"
	x "gojava/internal/jit/amd64"
)

// A join keeps a list of pieces in its scratch memory, and after that the digits of its numbers.
const (
	pieceStart, pieceLength, pieceCoder, pieceSize = 0, 8, 12, 16

	mostOperands = 24
	digitsStart  = (2*mostOperands + 1) * pieceSize
	digitsSize   = 24
)

// The registers of a join. A coder is 1 for UTF-16, and the total counts characters.
const piece, pieceBytes, coder, listed, total, resultCoder = narrow, characters, x.R11, x.R10, x.R9, x.R8

// join is the native of a string concatenation. Its arguments are strings, integers,
// chars and booleans, and then an array of the literals around them.
func (b *builder) join() {
	const literals, text = x.R12, x.DI
	operands := argument(len(b.parameters) - 1)
	if !b.hasCoder() || operands > mostOperands {
		b.unfit = true
		return
	}
	b.atLeast(literals, operands.home(), int32(operands)+1)
	b.Const(listed, 0)
	b.Const(total, 0)
	b.Const(resultCoder, 0)
	for n := range operands + 1 {
		b.reference(text, x.At(literals, int32(n)*heap.RefSize))
		b.stringPiece(text)
		b.listPiece()
		if n < operands {
			b.operandPiece(n)
			b.listPiece()
		}
	}
	b.assemble()
}

func (b *builder) stringPiece(text x.Reg) {
	b.widen(coder, b.coderOf(text), x.W8)
	b.contents(piece, pieceBytes, text)
}

func (b *builder) constantPiece(text string) {
	b.AddressOf(piece, b.Data([]byte(text)))
	b.Const(pieceBytes, int64(len(text)))
}

// listPiece adds a piece to the list, unless it is empty.
func (b *builder) listPiece() {
	empty := b.NewLabel()
	b.whenBits(pieceBytes, x.Equal, empty)
	b.Put(x.W64, scratchAt(listed, pieceStart), piece)
	b.Put(x.W32, scratchAt(listed, pieceLength), pieceBytes)
	b.Put(x.W32, scratchAt(listed, pieceCoder), coder)
	b.advance(pieceSize, listed)
	b.Do(x.Or, x.W32, resultCoder, x.R(coder))
	b.Move(x.CX, x.R(coder))
	b.Unary(x.Shr, x.W32, x.R(pieceBytes))
	b.Do(x.Add, x.W64, total, x.R(pieceBytes))
	b.Bind(empty)
}

func (b *builder) operandPiece(operand argument) {
	const value = x.DI
	done := b.NewLabel()
	instead := func(text string) x.Label {
		return b.aside(func() {
			b.constantPiece(text)
			b.Jump(done)
		})
	}
	b.unsigned(value, operand)
	b.Const(coder, 0)
	switch b.parameters[operand] {
	case "I":
		b.Do(x.SignExtend32, x.W64, value, x.R(value))
		b.numberPiece(value, operand)
	case "J":
		b.Move(value, operand.home())
		b.numberPiece(value, operand)
	case "C":
		b.Imm(x.Cmp, x.W16, x.R(value), math.MaxUint8)
		b.Set(x.Above, coder)
		b.Do(x.Lea, x.W64, piece, operand.home())
		b.Do(x.Lea, x.W32, pieceBytes, x.At(coder, 1))
	case "Z":
		b.whenBits(value, x.Equal, instead("false"))
		b.constantPiece("true")
	default:
		b.whenBits(value, x.Equal, instead("null"))
		b.stringPiece(value)
	}
	b.Bind(done)
}

// numberPiece writes the digits from the last. It works on the negative, which every number has, and
// divides by multiplying with 2⁶⁶/10.
func (b *builder) numberPiece(value x.Reg, operand argument) {
	const tenth, rest = 0x6666666666666667, x.CX
	end := scratch(digitsStart + int32(operand+1)*digitsSize)
	b.Do(x.Lea, x.W64, piece, end)
	b.Move(rest, x.R(value))
	b.Unary(x.Neg, x.W64, x.R(rest))
	b.Do(x.MoveIf(x.Greater), x.W64, rest, x.R(value))
	next := b.Here()
	b.Const(x.AX, tenth)
	b.Unary(x.MulWide, x.W64, x.R(rest))
	b.Shift(x.Sar, x.W64, x.DX, 2)
	b.Move(x.AX, x.R(rest))
	b.Shift(x.Shr, x.W64, x.AX, 63)
	b.Do(x.Add, x.W64, x.DX, x.R(x.AX))
	b.Do(x.Lea, x.W64, x.AX, x.Indexed(x.DX, x.DX, 2, 0))
	b.Do(x.Lea, x.W64, x.AX, plus(x.AX, x.AX, '0'))
	b.Do(x.Sub, x.W64, x.AX, x.R(rest))
	b.advance(-1, piece)
	b.Put(x.W8, x.At(piece, 0), x.AX)
	b.Move(rest, x.R(x.DX))
	b.whenK(rest, x.NotEqual, 0, next)
	b.Imm(x.Store, x.W8, x.At(piece, -1), '-')
	b.Shift(x.Sar, x.W64, value, 63)
	b.Do(x.Add, x.W64, piece, x.R(value))
	b.Do(x.Lea, x.W64, pieceBytes, end)
	b.Do(x.Sub, x.W64, pieceBytes, x.R(piece))
}

// assemble returns a new String of the pieces. It needs no barrier, as the String is young.
func (b *builder) assemble() {
	const result, to, size, shape, isWide = total, wide, x.R11, x.R12, x.R12
	b.Move(x.CX, x.R(resultCoder))
	b.Unary(x.Shl, x.W64, x.R(total))
	b.allocateArray(b.known.Bytes, total)
	b.Move(to, x.R(x.AX))
	b.Const(size, int64(b.known.String.Size))
	b.Const(shape, int64(b.known.String.ID))
	b.allocate(size, x.R(shape))
	b.Put(x.W32, within(x.AX, int32(b.known.StringValue)), to)
	b.Put(x.W8, b.coderOf(x.AX), resultCoder)
	b.pointInto(to)
	b.Do(x.Add, x.W64, to, x.R(total))
	b.Move(result, x.R(x.AX))
	b.Move(isWide, x.R(resultCoder))

	next := b.Here()
	again := func() { b.Jump(next) }
	b.Imm(x.Sub, x.W64, x.R(listed), pieceSize)
	b.JumpIf(x.Below, b.aside(func() { b.returnFrom(x.R(result)) }))
	b.Move(piece, scratchAt(listed, pieceStart))
	b.Do(x.Load, x.W32, pieceBytes, scratchAt(listed, pieceLength))
	b.Do(x.Sub, x.W64, to, x.R(pieceBytes))
	b.Do(x.Cmp, x.W32, isWide, scratchAt(listed, pieceCoder))
	b.JumpIf(x.NotEqual, b.aside(func() {
		b.Do(x.Sub, x.W64, to, x.R(pieceBytes))
		b.widenAll(again)
	}))
	b.copyBytes(piece, to, pieceBytes, inHeap, again)
}
