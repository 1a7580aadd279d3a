package heap

import (
	"math/bits"
	"slices"
)

const (
	blockShift = 13
	blockUnits = 1 << blockShift
	blockSize  = blockUnits << RefShift // 64 KiB.
)

// A blockID is the position of a block in the region. Block 0 holds nothing, and stands for none.
type blockID uint32

func (id blockID) start() Ref { return Ref(id) * blockUnits }
func (id blockID) end() Ref   { return id.start() + blockUnits }

// cells returns the range of the whole cells that fit in the block.
func (id blockID) cells(units Ref) Span {
	return Span{id.start(), id.start() + blockUnits/units*units}
}

type block struct {
	next   blockID // In its list of partial blocks.
	live   uint16  // Units in marked cells.
	absent pageSet // The pages that are not in memory.
	class  uint8   // Zero if the block is free, and mixedClass if its cells differ in size.
	hollow bool    // Whether it has given back all the pages that it can.
	young  bool    // Whether it is allocated from until the next collection.
}

// smallSpace is the blocks. Each is young, partial, spare or zeroed, unless it is full.
type smallSpace struct {
	blocks  []block
	classes [NumSizeClasses + 1]sizeClass // The last is mixedClass.
	young   []blockID                     // Allocated from since the last collection.
	spare   []blockID                     // Free, and still in memory.
	zeroed  []blockID                     // Free, and given back to the system.

	live     int64   // Bytes in marked cells.
	resident int64   // Bytes in pages that are not absent.
	hollowed blockID // The blocks below it have given back their free pages since the last collection.
}

type sizeClass struct {
	open    Span // The part of a young block that no thread has claimed yet.
	zeroed  bool // Whether open is all zero.
	partial [numGrades]blockID
}

// A grade tells how long the holes of a partial block are: one at least has 1<<(grade-1) units.
// Each hole costs a refill, and its young objects share cache lines with their old neighbours.
type grade int

const (
	nearlyFull grade = 0 // Whatever its holes, it has too few to be worth opening.
	poorGrade  grade = 1
	goodGrade  grade = 7 // 512 bytes.
	numGrades        = 15
)

func gradeOf(holeUnits Ref) grade { return grade(bits.Len32(uint32(holeUnits))) }

// gradeHolding returns the least grade that has a hole for a cell.
func gradeHolding(cellUnits Ref) grade { return gradeOf(cellUnits-1) + 1 }

func (s *smallSpace) file(id blockID, g grade) {
	b := &s.blocks[id]
	list := &s.classes[b.class].partial[g]
	b.next, *list = *list, id
}

// takePartial takes the best partial block of a class, unless it is worse than least.
func (s *smallSpace) takePartial(class uint8, least grade) blockID {
	lists := &s.classes[class].partial
	for g := grade(numGrades - 1); g >= least; g-- {
		if id := lists[g]; id != 0 {
			lists[g] = s.blocks[id].next
			return id
		}
	}
	return 0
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
		run := c.open
		if h.small.blocks[run.Next/blockUnits].class == mixedClass {
			run = h.mixedCells(run, units)
		}
		claimed = Span{run.Next, min(run.Next+cells*units, run.End)}
		c.open.Next = claimed.End
		if claimed.Next == claimed.End {
			continue
		}
		if free := int((claimed.End-claimed.Next)/units) - h.marks.count(claimed.Next, claimed.End); free > 0 {
			h.budget.used.Add(int64(free) * size)
			return claimed, c.zeroed
		}
	}
	return Span{}, false
}

// openBlock gives a size class another block to allocate from.
func (h *Heap) openBlock(class uint8) bool {
	id := h.chooseBlock(class)
	if id == 0 {
		return false
	}
	s := &h.small
	b, c := &s.blocks[id], &s.classes[class]
	b.young = true
	s.young = append(s.young, id)
	c.zeroed = b.absent == allPages
	switch {
	case b.class == 0:
		b.class = class
		s.setAbsent(b, 0)
		h.makeRoom(0)
	case b.absent == 0:
	case h.footprint()+b.absent.size() <= h.budget.roomy() || !h.canGrow():
		s.setAbsent(b, 0)
	default:
		b.class = mixedClass // Only the holes of such a block leave out the absent pages.
	}
	c.open = id.cells(cellUnitsOf(class))
	if b.class != class {
		b.class = mixedClass
		c.open.End = id.end()
	}
	return true
}

// chooseBlock takes a block off its list. The more memory the heap has for its live data, the more
// time the choice may cost.
func (h *Heap) chooseBlock(class uint8) blockID {
	s := &h.small
	if id := s.takePartial(class, goodGrade); id != 0 {
		return id
	}
	if len(s.spare) > 0 {
		return pop(&s.spare)
	}
	if h.canGrow() && h.footprint()-h.large.spare() < h.budget.roomy() {
		return s.grow()
	}
	if id := s.takePartial(class, poorGrade); id != 0 {
		return id
	}
	fitting := gradeHolding(cellUnitsOf(class))
	if id := s.takePartial(mixedClass, fitting); id != 0 {
		return id
	}
	if h.makeRoom(blockSize) && h.canGrow() {
		return s.grow()
	}
	if id := s.takePartial(class, nearlyFull); id != 0 {
		return id
	}
	if id := s.borrow(fitting); id != 0 {
		return id
	}
	if !h.canGrow() {
		h.trimLarge(0)
	}
	if h.canGrow() {
		return s.grow()
	}
	return 0
}

func (h *Heap) canGrow() bool {
	return len(h.small.zeroed) > 0 || h.small.end() <= h.large.floor.start()-blockUnits
}

// grow takes a block that is not in memory.
func (s *smallSpace) grow() blockID {
	if len(s.zeroed) > 0 {
		return pop(&s.zeroed)
	}
	s.blocks = append(s.blocks, block{absent: allPages})
	return blockID(len(s.blocks) - 1)
}

// end returns where the blocks end.
func (s *smallSpace) end() Ref { return blockID(len(s.blocks)).start() }

func pop[T any](list *[]T) T {
	last := (*list)[len(*list)-1]
	*list = (*list)[:len(*list)-1]
	return last
}

// sweepBlocks counts the survivors in the blocks whose marks may have changed, and files each block
// by its holes. If memory is scarce, no size class keeps its open block.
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
	}
	for i := range s.classes {
		c := &s.classes[i]
		if full {
			clear(c.partial[:])
		}
		if scarce || c.open.Next == c.open.End || s.blocks[c.open.Next/blockUnits].class == mixedClass {
			c.open = Span{}
		}
	}
	s.young = changed[:0]
	s.hollowed = 0
	for _, id := range changed {
		h.sweepBlock(id)
	}
}

func (h *Heap) sweepBlock(id blockID) {
	s := &h.small
	b := &s.blocks[id]
	if b.absent != 0 { // Survivors that go in the rest of its pages pin no others.
		b.class = mixedClass
	}
	live, holeUnits := h.survey(id)
	s.live += (int64(live) - int64(b.live)) << RefShift
	b.live = uint16(live)
	b.hollow = false

	open := s.classes[b.class].open
	b.young = blockID(open.Next/blockUnits) == id
	if h.stress.on() {
		handedOut := Span{id.start(), id.end()}
		if b.young {
			handedOut.End = open.Next
		}
		h.poisonHoles(handedOut)
	}
	switch {
	case b.young:
		s.young = append(s.young, id)
	case live == 0:
		b.class = 0
		s.spare = append(s.spare, id)
	case holeUnits == 0:
	case live > blockUnits*7/8 && b.class != mixedClass:
		s.file(id, nearlyFull)
	default:
		s.file(id, gradeOf(holeUnits))
	}
}

// survey returns the units in a block's marked cells, and a length that one of its holes has at least.
func (h *Heap) survey(id blockID) (live, holeUnits Ref) {
	class := h.small.blocks[id].class
	if class == mixedClass {
		return h.surveyMixed(id)
	}
	units := cellUnitsOf(class)
	cells, runs := h.marks.census(id, units)
	free := blockUnits/units - Ref(cells)
	if free > 0 {
		holeUnits = free * units / min(Ref(runs)+1, free)
	}
	return Ref(cells) * units, holeUnits
}
