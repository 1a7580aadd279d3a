package heap

import (
	"unsafe"

	"gojava/internal/sys/pages"
)

const (
	minRegion = 32 << 20
	minMax    = 1 << 20
	hugePage  = 2 << 20
	// plainEnds of the region keep small pages, so that a short program touches little memory.
	plainEnds = 2 * hugePage
)

// MaxSize is the most that the largest region can hold. A larger Options.Max is lowered to it.
const MaxSize = maxRegion - maxRegion/16

// regionFor returns the size of region to ask for, given the address space that is left. Objects
// never move, so survivors that are scattered over many blocks need several times their own size.
// Under a limit on address space, most of that is better left to thread stacks.
func regionFor(maxBytes, left int64) int64 {
	const roomy, tight = 32, 2
	maxBytes = min(maxBytes, maxRegion)
	return regionHolding(max(min(roomy*maxBytes, left/16), min(tight*maxBytes, left/2), maxBytes))
}

// regionHolding returns the smallest region of which some bytes are at most 15/16, or else the largest.
func regionHolding(bytes int64) int64 {
	bytes = min(bytes, maxRegion)
	return min(max((bytes+bytes/15+hugePage)&^(hugePage-1), minRegion), maxRegion)
}

// reserve maps the region and, below it, the tables that describe it.
func (h *Heap) reserve(region uintptr) error {
	const shapesSize = unsafe.Sizeof(*h.shapes.infos)
	marksSize := region >> RefShift / 8
	pagesSize := region / pageSize
	othersSize := shapesSize + 2*marksSize + (pagesSize+pageSize-1)&^(pageSize-1)
	// The cards start at a fixed distance from the base. A small region needs so few that the other
	// tables fit behind them.
	tables, othersAt := uintptr(-CardTableOffset), region>>CardShift
	if othersAt+othersSize > tables {
		tables, othersAt = tables+othersSize, 0
	}
	size := tables + hugePage + region
	p, err := pages.Reserve(size)
	if err != nil {
		return err
	}
	h.mapping = pages.Bytes(p, size)
	h.base = unsafe.Add(p, tables+-(uintptr(p)+tables)&(hugePage-1))
	// The first block holds no object, so that following null faults.
	if err := pages.Forbid(h.base, blockSize); err != nil {
		_ = h.Close() // The first error says more.
		return err
	}
	pages.AdviseHuge(p, size, false)

	others := unsafe.Add(h.base, int(othersAt)-int(tables))
	h.shapes.infos = (*[MaxShapes]shapeInfo)(others)
	h.marks = bitmap{unsafe.Add(others, shapesSize)}
	h.marks.set(Null) // Spares the marker a test.
	h.cycle.marks = bitmap{unsafe.Add(others, shapesSize+marksSize)}
	h.small.blocks = make([]block, 1, 128)
	// The last page is left out, so that the end of every object is a valid Ref.
	h.large.init(pages.Bytes(unsafe.Add(others, shapesSize+2*marksSize), pagesSize-1))
	h.useHugePages(true)
	return nil
}

// useHugePages decides how the memory that the region gets from now on is backed.
func (h *Heap) useHugePages(huge bool) {
	if h.huge != huge {
		h.huge = huge
		region := uintptr(h.End())<<RefShift + pageSize
		pages.AdviseHuge(unsafe.Add(h.base, plainEnds), region-2*plainEnds, huge)
	}
}

// Close unmaps the heap. No thread may use it any more.
func (h *Heap) Close() error {
	h.cycle.pause()
	return pages.Unmap(unsafe.Pointer(unsafe.SliceData(h.mapping)), uintptr(len(h.mapping)))
}

// words returns the memory from one Ref up to another.
func (h *Heap) words(from, to Ref) []uint64 {
	return unsafe.Slice((*uint64)(h.Pointer(from, 0)), to-from)
}
