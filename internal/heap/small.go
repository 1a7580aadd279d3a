package heap

import (
	"slices"

	"gojava/internal/sys/pages"
)

const (
	blockSize  = 64 << 10
	blockUnits = blockSize >> RefShift
)

// A blockID is the position of a block in the region.
type blockID uint32

func (id blockID) start() Ref { return Ref(id) * blockUnits }

// cells returns the range of the whole cells that fit in the block.
func (id blockID) cells(units Ref) Span {
	return Span{id.start(), id.start() + blockUnits/units*units}
}

type block struct {
	live  uint16 // Marked cells.
	class uint8  // Zero if the block is free.
}

// smallSpace is the blocks. Each is on one list, or on none if it is too full to be worth reusing.
type smallSpace struct {
	blocks  []block
	classes [NumSizeClasses]sizeClass
	young   []blockID // Allocated from since the last collection.
	spare   []blockID // Free, and still in memory.
	zeroed  []blockID // Free, and given back to the system.
	live    int64     // Bytes in marked cells.
}

type sizeClass struct {
	open    Span // The part of a young block that no thread has claimed yet.
	zeroed  bool // Whether open is all zero.
	partial []blockID
}

// claimCells gives a thread the next cells of a size class, and charges the budget for those that are
// free. The range is empty if the budget or the region is used up, and otherwise has a free cell.
func (h *Heap) claimCells(class uint8, cells Ref) (claimed Span, zeroed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := &h.small.classes[class]
	units := cellUnitsOf(class)
	size := int64(units) << RefShift
	cells = Ref(min(int64(cells), max(h.budget.room(), 0)/size))
	for cells > 0 && (c.open.Next < c.open.End || h.openBlock(class)) {
		claimed = Span{c.open.Next, min(c.open.Next+cells*units, c.open.End)}
		c.open.Next = claimed.End
		if free := int((claimed.End-claimed.Next)/units) - h.marks.count(claimed.Next, claimed.End); free > 0 {
			h.budget.used.Add(int64(free) * size)
			return claimed, c.zeroed
		}
	}
	return Span{}, false
}

// openBlock gives a size class another block to allocate from, preferring those that cost no more memory.
func (h *Heap) openBlock(class uint8) bool {
	s := &h.small
	c := &s.classes[class]
	var id blockID
	switch {
	case len(c.partial) > 0:
		id, c.zeroed = pop(&c.partial), false
	case len(s.spare) > 0:
		id, c.zeroed = pop(&s.spare), false
	case len(s.zeroed) > 0:
		id, c.zeroed = pop(&s.zeroed), true
	case s.end()+blockUnits <= h.large.floor.start():
		id, c.zeroed = blockID(len(s.blocks)), true
		s.blocks = append(s.blocks, block{})
	default:
		return false
	}
	s.blocks[id].class = class
	s.young = append(s.young, id)
	c.open = id.cells(cellUnitsOf(class))
	return true
}

// end returns where the blocks end.
func (s *smallSpace) end() Ref { return blockID(len(s.blocks)).start() }

func pop[T any](list *[]T) T {
	last := (*list)[len(*list)-1]
	*list = (*list)[:len(*list)-1]
	return last
}

// sweepBlocks counts the survivors in the blocks whose marks may have changed, and files each
// block by how full it is. If memory is scarce, even nearly full blocks are reused.
func (h *Heap) sweepBlocks(full, scarce bool) {
	s := &h.small
	changed := s.young
	if full {
		changed = changed[:0]
		for id, b := range slices.Backward(s.blocks) { // So that low blocks are reused first.
			if b.class != 0 {
				changed = append(changed, blockID(id))
			}
		}
		for i := range s.classes {
			s.classes[i].partial = s.classes[i].partial[:0]
			if scarce {
				s.classes[i].open = Span{}
			}
		}
	}
	s.young = changed[:0]
	for _, id := range changed {
		h.sweepBlock(id, scarce)
	}
}

func (h *Heap) sweepBlock(id blockID, scarce bool) {
	s := &h.small
	b := &s.blocks[id]
	c := &s.classes[b.class]
	units := cellUnitsOf(b.class)
	cells := id.cells(units)
	live := h.marks.count(cells.Next, cells.End)
	s.live += int64(live-int(b.live)) * int64(units) << RefShift
	b.live = uint16(live)

	open := c.open.End == cells.End && c.open.Next < c.open.End
	if open {
		cells.End = c.open.Next
	}
	if h.stress.on() {
		for cells.Next < cells.End {
			hole := h.marks.hole(cells, units)
			h.poison(hole.Next, hole.End)
			cells.Next = hole.End
		}
	}
	// The holes of a nearly full block are so short that finding them would dominate allocation.
	capacity := int(blockUnits / units)
	switch {
	case open:
		s.young = append(s.young, id)
	case live == 0:
		b.class = 0
		s.spare = append(s.spare, id)
	case live <= capacity*3/4, scarce && live < capacity:
		c.partial = append(c.partial, id)
	}
}

// trimBlocks gives the highest free blocks back to the system, until at most keep bytes are left.
func (h *Heap) trimBlocks(keep int64) {
	s := &h.small
	kept := int(keep / blockSize)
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
	s.zeroed = append(s.zeroed, s.spare[kept:]...)
	s.spare = s.spare[:kept]
	slices.Sort(s.zeroed)
	for len(s.zeroed) > 0 && int(s.zeroed[len(s.zeroed)-1]) == len(s.blocks)-1 {
		pop(&s.zeroed) // Large objects may have the range now.
		pop(&s.blocks)
	}
	slices.Reverse(s.spare)
	slices.Reverse(s.zeroed)
}
