package heap

import (
	"math/bits"
	"unsafe"
)

// Where survivors lie scattered, a span holds only a few cells. So a thread sweeps a stretch of its claim at
// a time, whose cache misses overlap, and queues the holes in a list that machine code can follow by itself.
//
//	marks    A . . B C . D . . .
//	Spans      [-)
//	Queued             [)  ->  [---)

// link returns where a queued span names the next.
func (h *Heap) link(s Span) *Span { return (*Span)(h.Pointer(s.Next, 0)) }

// Refill replaces a size class's empty span, if that takes neither a lock nor a safepoint: the new
// span is the next hole of the thread's claim.
func (a *Allocator) Refill(class uint8) bool {
	if !a.active {
		return false
	}
	queued := &a.Queued[class]
	for c := &a.claims[class]; queued.Next == Null; {
		if c.rest.Next == c.rest.End {
			return false
		}
		stretch := Span{c.rest.Next, min(c.rest.Next+Ref(c.stride), c.rest.End)}
		c.rest.Next = stretch.End
		if c.zeroed {
			a.Spans[class] = stretch
			a.taken += stretch.size()
			return true
		}
		a.taken += a.heap.queueHoles(queued, stretch, Ref(c.units))
	}
	link := a.heap.link(*queued)
	a.Spans[class], *queued, *link = *queued, *link, Span{}
	return true
}

// queueHoles zeroes the unmarked cells of a range of whole cells, links their runs from an empty queue,
// and returns their bytes.
//
//go:norace
//go:nocheckptr
func (h *Heap) queueHoles(queue *Span, in Span, cellUnits Ref) (bytes int64) {
	add := func(hole Span) {
		clear(unsafe.Slice((*uint64)(h.Pointer(hole.Next, 0)), hole.End-hole.Next))
		*queue = hole
		queue = h.link(hole)
		bytes += hole.size()
	}
	free := in.Next // Where the last marked cell has ended.
	for at := in.Next; at < in.End; at = at&^63 + 64 {
		for marks := *h.marks.word(at) >> (at & 63); marks != 0; marks &= marks - 1 {
			ref := at + Ref(bits.TrailingZeros64(marks))
			if ref >= in.End {
				break
			}
			if free < ref {
				add(Span{free, ref})
			}
			free = ref + cellUnits
		}
	}
	if free < in.End {
		add(Span{free, in.End})
	}
	return bytes
}
