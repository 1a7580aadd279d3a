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
		if hole.Next == hole.End {
			return
		}
		clear(unsafe.Slice((*uint64)(h.Pointer(hole.Next, 0)), hole.End-hole.Next))
		*queue = hole
		queue = h.link(hole)
		bytes += hole.size()
	}
	if cellUnits > 64 {
		for at := in.Next; at < in.End; {
			marked := h.marks.next(at, in.End)
			add(Span{at, marked})
			at = marked + cellUnits
		}
		return bytes
	}
	// A cell whose mark differs from that of the cell before it is an edge. The edges end and start holes in turn.
	start, inHole := in.Next, true
	var before uint64
	for at := in.Next &^ 63; at < in.End; at += 64 {
		inRange := ^uint64(0) << (max(at, in.Next) - at) &^ (^uint64(0) << (in.End - at))
		marks := *h.marks.word(at) & inRange
		for edges := (marks ^ (marks<<cellUnits | before>>(64-cellUnits))) & inRange; edges != 0; edges &= edges - 1 {
			edge := at + Ref(bits.TrailingZeros64(edges))
			if inHole {
				add(Span{start, edge})
			}
			start, inHole = edge, !inHole
		}
		before = marks
	}
	if inHole {
		add(Span{start, in.End})
	}
	return bytes
}
