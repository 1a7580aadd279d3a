package heap

import (
	"math"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"gojava/internal/sys/pages"
)

// A bitmap has a bit for every Ref. Only the bit of a cell's first word is ever set.
type bitmap struct{ start unsafe.Pointer }

func (b bitmap) word(r Ref) *uint64 { return (*uint64)(unsafe.Add(b.start, uintptr(r>>6)*8)) }

func (b bitmap) has(r Ref) bool { return *b.word(r)&(1<<(r&63)) != 0 }
func (b bitmap) set(r Ref)      { *b.word(r) |= 1 << (r & 63) }
func (b bitmap) unset(r Ref)    { *b.word(r) &^= 1 << (r & 63) }

// claim sets a bit that other threads may set too, and reports whether this one did.
func (b bitmap) claim(r Ref) bool {
	bit := uint64(1) << (r & 63)
	return atomic.OrUint64(b.word(r), bit)&bit == 0
}

// filter removes the references whose bits are not as wanted, 0 or 1. A bit stands for 1<<shift units.
// The loop that reads the bits neither branches on them nor stores, so that its cache misses overlap.
//
//go:norace
//go:nocheckptr
func (b bitmap) filter(refs []Ref, shift uint, wanted uint64) []Ref {
	kept := 0
	for rest := refs; len(rest) > 0; {
		group := rest[:min(len(rest), 64)]
		rest = rest[len(group):]
		var set uint64
		for i := len(group) - 1; i >= 0; i-- {
			index := group[i] >> (shift & 31)
			set += set + *b.word(index)>>(index&63)&1
		}
		for keep := (set ^ (wanted - 1)) & (math.MaxUint64 >> (64 - len(group))); keep != 0; keep &= keep - 1 {
			refs[kept] = group[bits.TrailingZeros64(keep)]
			kept++
		}
	}
	return refs[:kept]
}

// discard clears a range whose ends are multiples of 64, and gives its memory back.
func (b bitmap) discard(from, to Ref) {
	pages.Discard(unsafe.Pointer(b.word(from)), uintptr(to-from)/8)
}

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

// previous returns the last set bit in [from, to), or to if there is none. From is a multiple of 64.
func (b bitmap) previous(from, to Ref) Ref {
	for end := to; end > from; end = (end - 1) &^ 63 {
		if w := *b.word(end - 1) << (63 - (end-1)&63); w != 0 {
			return end - 1 - Ref(bits.LeadingZeros64(w))
		}
	}
	return to
}

// census counts the marked cells of a block, and the runs that they form. Cells of more than 64
// units count as a run each.
func (b bitmap) census(id blockID, cellUnits Ref) (cells, runs int) {
	var before uint64
	for _, w := range b.words(id.start(), id.end()) {
		if w != 0 {
			followers := w<<cellUnits | before>>(64-cellUnits)
			cells += bits.OnesCount64(w)
			runs += bits.OnesCount64(w &^ followers)
		}
		before = w
	}
	return cells, runs
}
