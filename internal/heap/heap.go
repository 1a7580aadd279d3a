// Package heap holds Java's objects, in one mapped region outside Go's heap, and collects them.
// It knows shapes, not classes.
//
// Objects never move. Small ones lie in blocks of one size class, which fill the region from the
// bottom; large ones take whole pages from the top. A bitmap beside the region has a mark bit for
// every possible Ref, and the marks stay set between collections. So a marked object is old, and a
// cell that is neither marked nor handed out since the last collection is free: there is no sweep
// of cells. A minor collection marks from the roots and from old objects on dirty cards, and stops
// at anything old. A full collection clears the marks first.
//
// A collection runs with the world stopped. Only a thread in Java state may touch objects or
// allocate, and any Ref that it holds across an allocation or a safepoint must be a root.
package heap

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"gojava/internal/sys"
	"gojava/internal/sys/pages"
)

// Hooks are how the collector reaches the VM. All are called with the world stopped, and must not
// allocate objects or wait for a lock that a thread may hold at a safepoint.
type Hooks interface {
	// Roots reports the roots that belong to no thread. It may report Null.
	Roots(visit func(Ref))
	// Sweep follows all marking, and lets the VM forget the objects that it holds weakly.
	// After a minor collection, whatever survived an earlier one is live.
	Sweep(live func(Ref) bool, full bool)
	// Pending passes on the References to enqueue, if there are any; the slice is only lent.
	// Their referents have been cleared, except that a Final reference's is kept alive.
	// A Final reference is reported once, and is strong from then on.
	Pending(references []Ref)
}

// A World is the threads that use a heap. Its methods are called with the world stopped.
type World interface {
	// Threads reports every thread's allocator and roots.
	Threads(allocator func(*Allocator), root func(Ref))
	// SweepMonitors frees the monitors of dead objects.
	SweepMonitors(live func(Ref) bool)
}

// Options configure a Heap. Hooks and World are required.
type Options struct {
	Max     int64 // -Xmx. Zero means a quarter of MachineMemory.
	Initial int64 // -Xms, which makes collections rarer while the heap is below it.
	Hooks   Hooks
	World   World
	Log     func(Collection) // If not nil, called after each collection, with the world stopped.
}

// A Heap is the memory of one VM.
type Heap struct {
	base    unsafe.Pointer
	marks   bitmap
	shapes  shapeTable
	options Options
	mapping []byte
	_       [64]byte // Keeps what every thread reads off the cache lines that allocation writes.

	// Allocating threads hold mu, and never across a safepoint. So the collector needs no lock.
	mu     sync.Mutex
	small  smallSpace
	large  largeSpace
	budget budget
	marker marker
	stress stress

	statsMu sync.Mutex
	stats   Stats
}

// Stats are a heap's figures. Sizes are in bytes.
type Stats struct {
	Max   int64 // The limit.
	Total int64 // What may be used before the next collection, and at least Options.Initial.
	Used  int64 // Cells that survived the last collection or were handed to threads since.

	MinorCount, FullCount int64
	MinorTime, FullTime   time.Duration
}

const (
	minRegion = 32 << 20
	minMax    = 1 << 20
	hugePage  = 2 << 20
	// plainEnds of the region keep small pages, so that a short program touches little memory.
	plainEnds = 2 * hugePage
)

// New reserves the address space of a heap, and touches next to none of it.
func New(options Options) (*Heap, error) {
	wanted := options.Max
	left := sys.AddressSpaceLeft()
	if options.Max == 0 {
		options.Max = max(min(MachineMemory(), left)/4, options.Initial)
	}
	smallest := regionHolding(max(wanted, options.Initial))
	for region := regionFor(options.Max, left); ; region = max(region/2&^(hugePage-1), smallest) {
		h := &Heap{options: options}
		h.options.Max = max(min(options.Max, region-region/16), minMax)
		h.options.Initial = min(options.Initial, h.options.Max)
		err := h.reserve(uintptr(region))
		if err == nil {
			h.budget.init(h.options.Max, h.options.Initial)
			return h, nil
		}
		if region <= smallest {
			return nil, fmt.Errorf("could not reserve enough space for the object heap: %w", err)
		}
	}
}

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
	// An object is pushed once at most, and Max bounds the number of objects.
	stackSize := uintptr(h.options.Max)/HeaderSize*RefSize&^(hugePage-1) + hugePage
	tables := shapesSize + marksSize + stackSize + pagesSize + maxRegion>>CardShift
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
	pages.AdviseHuge(unsafe.Add(h.base, plainEnds), region-2*plainEnds, true)

	h.shapes.infos = (*[MaxShapes]shapeInfo)(p)
	h.marks = bitmap{unsafe.Add(p, shapesSize)}
	h.marks.set(Null) // Spares the marker a test.
	h.marker.init(h, unsafe.Add(p, shapesSize+marksSize), stackSize)
	h.small.blocks = make([]block, 1, 128)
	// The last page is left out, so that the end of every object is a valid Ref.
	h.large.init(pages.Bytes(unsafe.Add(p, shapesSize+marksSize+stackSize), pagesSize-1))
	return nil
}

// Close unmaps the heap. No thread may use it any more.
func (h *Heap) Close() error {
	return pages.Unmap(unsafe.Pointer(unsafe.SliceData(h.mapping)), uintptr(len(h.mapping)))
}

// Stats returns the heap's figures. Any goroutine may call it, at any time.
func (h *Heap) Stats() Stats {
	h.statsMu.Lock()
	s := h.stats
	h.statsMu.Unlock()
	s.Max, s.Used = h.options.Max, h.budget.used.Load()
	s.Total = min(max(h.budget.limit.Load(), s.Used, h.options.Initial), s.Max)
	return s
}

// NoteExternal records memory on Go's heap that only a full collection can release, such as the
// metadata of a class that may be unloaded. Enough of it makes a later allocation collect.
func (h *Heap) NoteExternal(bytes int64) { h.budget.external.Add(bytes) }

// stress is the state of the setting that finds missing roots and barriers.
type stress struct {
	every       atomic.Int64
	allocations atomic.Int64
	collections int
}

const (
	poison          = 0xdbdbdbdb_dbdbdbdb // Neither half is a shape.
	stressFullEvery = 8
)

// SetStress makes the heap collect every n allocations and poison what it frees. Zero ends that.
func (h *Heap) SetStress(n int) { h.stress.every.Store(int64(n)) }

func (s *stress) on() bool { return s.every.Load() > 0 }

// due counts an allocation, and reports whether a collection must precede it.
func (s *stress) due() bool {
	every := s.every.Load()
	return every > 0 && s.allocations.Add(1)%every == 0
}

// words returns the memory from one Ref up to another.
func (h *Heap) words(from, to Ref) []uint64 {
	return unsafe.Slice((*uint64)(h.Pointer(from, 0)), to-from)
}

func (h *Heap) poison(from, to Ref) {
	words := h.words(from, to)
	for i := range words {
		words[i] = poison
	}
}
