package heap

import (
	"math/bits"
	"unsafe"
)

// A bitmap has a bit for every Ref. Only the bit of a cell's first word is ever set.
type bitmap struct{ start unsafe.Pointer }

func (b bitmap) word(r Ref) *uint64 { return (*uint64)(unsafe.Add(b.start, uintptr(r>>6)*8)) }

func (b bitmap) has(r Ref) bool { return *b.word(r)&(1<<(r&63)) != 0 }
func (b bitmap) set(r Ref)      { *b.word(r) |= 1 << (r & 63) }
func (b bitmap) unset(r Ref)    { *b.word(r) &^= 1 << (r & 63) }

// words returns the words that hold the bits of a range, which must not be empty.
func (b bitmap) words(from, to Ref) []uint64 {
	return unsafe.Slice(b.word(from), (to-1)>>6-from>>6+1)
}

// next returns the first set bit in [from, to), or to if there is none.
func (b bitmap) next(from, to Ref) Ref {
	for ; from < to; from = from&^63 + 64 {
		if w := *b.word(from) >> (from & 63); w != 0 {
			return min(from+Ref(bits.TrailingZeros64(w)), to)
		}
	}
	return to
}

// count returns the number of set bits in a range, which must not be empty.
func (b bitmap) count(from, to Ref) int {
	n := 0
	for _, w := range b.words(from, to) {
		n += bits.OnesCount64(w)
	}
	below := *b.word(from) & (1<<(from&63) - 1)
	above := *b.word(to - 1) >> ((to - 1) & 63) >> 1
	return n - bits.OnesCount64(below) - bits.OnesCount64(above)
}

// hole returns the first run of unmarked cells in a range of whole cells. It is empty if there is none.
func (b bitmap) hole(in Span, cellUnits Ref) Span {
	for in.Next < in.End && b.has(in.Next) {
		in.Next += cellUnits
	}
	return Span{in.Next, b.next(in.Next, in.End)}
}
