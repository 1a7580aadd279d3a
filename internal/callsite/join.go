package callsite

import (
	"math"
	"strconv"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/throw"
)

// A joiner makes one String of strings, integers, chars and booleans, with a literal around each.
type joiner []operand

// A piece is text in Latin-1 or, only if it has a character beyond Latin-1, in UTF-16.
type piece struct {
	bytes []byte
	chars []uint16
	// digits is how much of the scratch buffer it takes instead. A slice would move that to Go's heap.
	digits int
}

// latin1 returns the piece's bytes, and takes them off the scratch buffer if they are there.
func (p *piece) latin1(scratch *[]byte) []byte {
	if p.digits == 0 {
		return p.bytes
	}
	bytes := (*scratch)[:p.digits]
	*scratch = (*scratch)[p.digits:]
	return bytes
}

// usualOperands is how many a concatenation can have before it allocates in Go.
const usualOperands = 8

// join is the body of a native method that takes the operands, then an array of the literals.
// Compiled code has a routine for it, which it finds by the class's name: see intrinsic.JoinClassPrefix.
func (j joiner) join(t *java.Env, a java.Args) (heap.Value, error) {
	var (
		room   [2*usualOperands + 1]piece
		digits [usualOperands * len("-9223372036854775808")]byte
	)
	pieces, scratch := room[:0], digits[:0]
	for n, literal := range heap.Elements[heap.Ref](t.Heap, a[len(j)].Ref()) {
		// Pieces are filled in place: a copy of one just written would stall on the stores.
		if bytes, chars := t.StringContents(literal); len(bytes)+len(chars) > 0 {
			pieces = append(pieces, piece{})
			pieces[len(pieces)-1].bytes, pieces[len(pieces)-1].chars = bytes, chars
		}
		if n == len(j) {
			break
		}
		pieces = append(pieces, piece{})
		p := &pieces[len(pieces)-1]
		switch v := a[n]; {
		case j[n] == text && v.Ref() != heap.Null:
			p.bytes, p.chars = t.StringContents(v.Ref())
		case j[n] == classfile.Char && uint16(v) > math.MaxUint8:
			p.chars = []uint16{uint16(v)}
		default:
			start := len(scratch)
			scratch = appendLatin1(scratch, j[n], v)
			p.digits = len(scratch) - start
		}
	}
	return assemble(t, pieces, scratch)
}

func appendLatin1(b []byte, o operand, v heap.Value) []byte {
	switch o {
	case classfile.Int:
		return strconv.AppendInt(b, int64(v.Int()), 10)
	case classfile.Long:
		return strconv.AppendInt(b, v.Long(), 10)
	case classfile.Boolean:
		return strconv.AppendBool(b, v.Bool())
	case classfile.Char:
		return append(b, byte(v))
	}
	return append(b, "null"...)
}

func assemble(t *java.Env, pieces []piece, scratch []byte) (heap.Value, error) {
	length := len(scratch)
	isWide := false
	for i := range pieces {
		length += len(pieces[i].bytes) + len(pieces[i].chars)
		isWide = isWide || len(pieces[i].chars) > 0
	}
	if length > math.MaxInt32 || isWide && length > math.MaxInt32/2 {
		return heap.Void, throw.New(throw.OutOfMemoryError, "Overflow: String length out of range")
	}
	result, array, err := t.AllocateString(length, isWide)
	switch {
	case err != nil:
	case isWide:
		rest := heap.Elements[uint16](t.Heap, array)
		for _, p := range pieces {
			bytes := p.latin1(&scratch)
			for i, b := range bytes {
				rest[i] = uint16(b)
			}
			rest = rest[len(bytes)+copy(rest, p.chars):]
		}
	default:
		rest := t.Heap.Bytes(array)
		for i := range pieces {
			rest = rest[copy(rest, pieces[i].latin1(&scratch)):]
		}
	}
	return result.Value(), err
}
