package heap

// Objects never move, so a few survivors can pin all the blocks of a size class that the program no
// longer uses. When memory is short, other classes borrow the holes of such a block, which is mixed
// from then on, until it is empty. The marks give only the starts of its objects, and their headers
// must be read for the ends. That is slow, which is why blocks are not mixed from the start.

// mixedClass stands for the size class of a mixed block.
const mixedClass = NumSizeClasses

// borrow takes the best partial block of any class, unless it is worse than least.
func (s *smallSpace) borrow(least grade) blockID {
	for g := grade(numGrades - 1); g >= least; g-- {
		for class := range s.classes {
			if s.classes[class].partial[g] != 0 {
				return s.takePartial(uint8(class), g)
			}
		}
	}
	return 0
}

// cellEnd returns the end of a marked object's cell, or a place beyond it but before any other marked object.
func (h *Heap) cellEnd(ref Ref) Ref {
	id := blockID(ref / blockUnits)
	if class := h.small.blocks[id].class; class != mixedClass {
		return ref + cellUnitsOf(class)
	}
	if h.shapeOf(ref).flags&hasTail != 0 { // Data of unknown size follows the tail.
		return h.marks.next(ref+1, min(ref+maxSmallSize>>RefShift, id.end()))
	}
	return ref + Ref(cellSize(h.SizeOf(ref))>>RefShift)
}

// gap returns the first run of units that no marked object covers, in a range of one block that does
// not start inside such an object. It is empty if there is none. It serves any block.
func (h *Heap) gap(in Span) Span {
	for in.Next < in.End && h.marks.has(in.Next) {
		in.Next = h.cellEnd(in.Next)
	}
	in.Next = min(in.Next, in.End)
	return Span{in.Next, h.marks.next(in.Next, in.End)}
}

// residentGap is gap without the absent pages.
func (h *Heap) residentGap(in Span) Span {
	for {
		gap := h.gap(in)
		if gap.Next == gap.End {
			return gap
		}
		if part := h.small.blocks[gap.Next/blockUnits].absent.firstOutside(gap); part.Next < part.End {
			return part
		}
		in.Next = gap.End
	}
}

// mixedCells returns the first run of free cells that fits in a range of a mixed block. If there is
// none, it returns the empty range at the end.
func (h *Heap) mixedCells(in Span, units Ref) Span {
	for in.Next < in.End {
		gap := h.residentGap(in)
		if cells := (gap.End - gap.Next) / units; cells > 0 {
			return Span{gap.Next, gap.Next + cells*units}
		}
		in.Next = gap.End
	}
	return in
}

// surveyMixed returns the units in a mixed block's marked cells, and in its longest gap. The absent
// pages count as part of a gap only once the region has no other room.
func (h *Heap) surveyMixed(id blockID) (live, longest Ref) {
	var absent pageSet
	if h.canGrow() {
		absent = h.small.blocks[id].absent
	}
	for at, end := id.start(), id.end(); at < end; {
		ref := h.marks.next(at, end)
		for at < ref {
			part := absent.firstOutside(Span{at, ref})
			longest = max(longest, part.End-part.Next)
			at = part.End
		}
		if ref == end {
			break
		}
		live += Ref(cellSize(h.SizeOf(ref)) >> RefShift)
		at = h.cellEnd(ref)
	}
	return live, longest
}
