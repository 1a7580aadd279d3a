package heap

import (
	"math/bits"
	"slices"
	"unsafe"

	"gojava/internal/sys/pages"
)

// A pageSet has a bit for each page of a block.
type pageSet uint16

const allPages = ^pageSet(0)

func (set pageSet) size() int64 { return int64(bits.OnesCount16(uint16(set))) * pageSize }

func (set pageSet) has(r Ref) bool { return set>>(r%blockUnits/pageUnits)&1 != 0 }

// firstOutside returns the first part of a range that is in none of the pages. It is empty if there is none.
func (set pageSet) firstOutside(in Span) Span {
	skip := func(at Ref, inside bool) Ref {
		for at < in.End && set.has(at) == inside {
			at = at&^(pageUnits-1) + pageUnits
		}
		return min(at, in.End)
	}
	start := skip(in.Next, true)
	return Span{start, skip(start, false)}
}

func (s *smallSpace) setAbsent(b *block, absent pageSet) {
	s.resident += b.absent.size() - absent.size()
	b.absent = absent
}

// tablesPerBlock is what a block takes of the two bitmaps and the cards, however little of it is in memory.
const tablesPerBlock = 2*blockUnits/8 + blockSize>>CardShift

// footprint returns the bytes that the heap keeps in memory.
func (h *Heap) footprint() int64 {
	return h.small.resident + int64(len(h.small.blocks))*tablesPerBlock + h.large.resident
}

// extent returns the bytes of the region that are in use, with the absent pages among them.
func (h *Heap) extent() int64 {
	return (int64(h.small.end()) + int64(h.End()-h.large.floor.start())) << RefShift
}

// returnBatch is given back at least, so that the system is not called for each block.
const returnBatch = 1 << 20

// makeRoom gives free pages back to the system until need more bytes are within the limit on the
// footprint, and reports whether they are. The caller holds mu, or has stopped the world.
func (h *Heap) makeRoom(need int64) bool {
	if h.extent() > h.budget.maxFootprint() {
		h.useHugePages(false) // They would fill the absent pages in again.
	}
	excess := func() int64 { return h.footprint() + need - h.budget.footprint }
	if excess() <= 0 {
		return true
	}
	s := &h.small
	h.trimBlocks(int64(len(s.spare))*blockSize - excess() - returnBatch)
	if excess() > 0 && h.large.spare() > 0 {
		h.trimLarge(max(h.large.spare()/2-excess(), 0))
	}
	for ; excess() > 0 && int(s.hollowed) < len(s.blocks); s.hollowed++ {
		if b := s.blocks[s.hollowed]; b.class != 0 && !b.young && !b.hollow && b.live <= blockUnits-pageUnits {
			h.hollow(s.hollowed)
		}
	}
	return excess() <= 0
}

// hollow gives back the free pages of a block that no thread allocates from.
func (h *Heap) hollow(id blockID) {
	b := &h.small.blocks[id]
	b.hollow = true
	for at := id.start(); at < id.end(); at += pageUnits {
		if b.absent.has(at) || h.marks.next(at, at+pageUnits) < at+pageUnits {
			continue
		}
		gap := Span{at, h.marks.next(at, id.end())}
		if before := h.marks.previous(id.start(), at); before < at {
			gap.Next = max(at, h.cellEnd(before))
		}
		at = gap.End &^ (pageUnits - 1)
		first, end := (gap.Next-id.start()+pageUnits-1)/pageUnits, (gap.End-id.start())/pageUnits
		if free := allPages << first &^ (allPages << end); free&^b.absent != 0 {
			h.useHugePages(false)
			pages.Discard(h.Pointer(id.start()+first*pageUnits, 0), uintptr(end-first)*pageSize)
			h.small.setAbsent(b, b.absent|free)
		}
	}
}

// maxSpareLarge is how much more than its budget a program that churns huge arrays may keep.
const maxSpareLarge = 64 << 20

// trim gives back the free memory that the program is not about to use again, after a collection.
// Churn is the bytes of the large objects that were allocated since the one before.
func (h *Heap) trim(r request, churn int64) {
	b := &h.budget
	if r.cause == Explicit {
		h.trimBlocks(min(b.young, b.expected()))
		h.trimLarge(0)
	} else {
		large := min(2*churn, b.expected()+maxSpareLarge, b.max-h.live())
		h.trimLarge(large)
		h.trimBlocks(max(b.expected()-large, min(b.young, b.max-h.live()-large)))
	}
	h.makeRoom(0)
	isHollow := func(b block) bool { return b.class != 0 && b.absent != 0 }
	if r.full && !h.huge && h.extent() <= b.maxFootprint() && !slices.ContainsFunc(h.small.blocks, isHollow) {
		h.useHugePages(true)
	}
}

// trimBlocks gives the highest free blocks back to the system, until at most keep bytes are left.
func (h *Heap) trimBlocks(keep int64) {
	s := &h.small
	kept := int(max(keep, 0) / blockSize)
	if len(s.spare) <= kept {
		return
	}
	slices.Sort(s.spare)
	for rest := s.spare[kept:]; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0]+blockID(n) {
			n++
		}
		pages.Discard(h.Pointer(rest[0].start(), 0), uintptr(n)*blockSize)
		rest = rest[n:]
	}
	for _, id := range s.spare[kept:] {
		s.setAbsent(&s.blocks[id], allPages)
	}
	s.zeroed = append(s.zeroed, s.spare[kept:]...)
	s.spare = s.spare[:kept]
	slices.Sort(s.zeroed)
	oldEnd := s.end()
	for len(s.zeroed) > 0 && int(s.zeroed[len(s.zeroed)-1]) == len(s.blocks)-1 {
		pop(&s.zeroed) // Large objects may have the range now.
		pop(&s.blocks)
	}
	if end := s.end(); end < oldEnd {
		h.marks.discard(end, oldEnd)
		cards := h.cards(end, oldEnd)
		pages.Discard(unsafe.Pointer(&cards[0]), uintptr(len(cards)))
	}
	slices.Reverse(s.spare)
	slices.Reverse(s.zeroed)
}
