package heap

import (
	"errors"
	"math"
)

// The errors of allocation. Their texts are the messages of HotSpot's OutOfMemoryError.
var (
	ErrOutOfMemory   = errors.New("Java heap space")
	ErrArrayTooLarge = errors.New("Requested array size exceeds VM limit")
)

// MaxArrayLength is the length of the longest array, as in HotSpot.
const MaxArrayLength = math.MaxInt32 - 2

// A Span is a run of free cells of one size class, all zero. To allocate inline:
//
//	if r := s.Next; r+cellUnits <= s.End { s.Next = r + cellUnits; write the shape and length }
//
// Any safepoint may empty a Span.
type Span struct{ Next, End Ref }

func (s Span) size() int64 { return int64(s.End-s.Next) << RefShift }

// A Mutator is the thread that owns an Allocator.
type Mutator interface {
	// Poll waits for any stop that another thread has asked for.
	Poll()
	// StopTheWorld runs f while no other thread is in Java state. No other stop may come
	// between the end of f and the return.
	StopTheWorld(f func())
}

// An Allocator makes objects for one thread, which must be in Java state.
type Allocator struct {
	Spans [NumSizeClasses]Span
	// Queued are the spans that come next. The first word of a queued span, alone not zero, is the Span after it.
	Queued [NumSizeClasses]Span

	heap    *Heap
	mutator Mutator
	claims  *[NumSizeClasses]claim // Made at first need, as many threads allocate nothing.
	active  bool                   // Whether any span or claim may be non-empty.
	taken   int64                  // Bytes in the objects made so far, and in the spans, queued or not.

	// What the allocation in progress needs to survive a collection.
	shape    ShapeID
	original Ref
}

// A claim is a part of a block whose free cells belong to one thread, which turns them into spans
// without a lock. Claims start small and double, so that a thread never wastes more than it uses.
type claim struct {
	rest   Span
	units  uint16 // Of a cell.
	stride uint16 // The units that are swept at a time.
	zeroed bool
	growth uint8
}

const (
	firstClaimUnits = 16
	maxClaimGrowth  = 9 // A whole block.

	// sweepUnits are zeroed at a time, so that a cell is still in the cache when it is used.
	sweepUnits = 8 << 10 >> RefShift
)

// Init readies an Allocator. The heap's World must report it from now on.
func (a *Allocator) Init(h *Heap, owner Mutator) { *a = Allocator{heap: h, mutator: owner} }

// New returns a zeroed instance of size bytes, header included. It may collect.
// The count of an object with a tail must be set before the next safepoint, or be zero there.
func (a *Allocator) New(id ShapeID, size Offset) (Ref, error) { return a.allocate(id, int64(size)) }

// NewArray returns a zeroed array. The length must not be negative. It may collect.
func (a *Allocator) NewArray(id ShapeID, length int32) (Ref, error) {
	if uint32(length) > MaxArrayLength {
		return Null, ErrArrayTooLarge
	}
	ref, err := a.allocate(id, ElementsOffset+int64(length)<<a.heap.shapes.at(id).elementShift)
	if err == nil {
		*Field[int32](a.heap, ref, LengthOffset) = length
	}
	return ref, err
}

// Clone returns an unlocked copy of an object. It may collect, and keeps the original alive.
func (a *Allocator) Clone(ref Ref) (Ref, error) {
	h := a.heap
	size := h.SizeOf(ref)
	a.original = ref
	clone, err := a.allocate(h.ShapeOf(ref), size)
	a.original = Null
	if err == nil { // The clone is young, so it needs no barrier.
		units := Ref(size >> RefShift)
		copy(h.words(clone+1, clone+units), h.words(ref+1, ref+units))
	}
	return clone, err
}

// Collect runs a full collection.
func (a *Allocator) Collect(cause Cause) {
	a.mutator.StopTheWorld(func() { a.heap.collect(request{cause: cause, full: true}) })
}

// Release gives up the thread's free cells. The next collection makes them available to others.
func (a *Allocator) Release() {
	if !a.active {
		return
	}
	a.taken = a.Allocated()
	a.active = false
	clear(a.Spans[:])
	clear(a.Queued[:])
	for i := range a.claims {
		c := &a.claims[i]
		*c = claim{growth: c.growth - min(c.growth, 1)}
	}
}

// Allocated returns the bytes in the cells of all the objects made so far. It is for the owner, or
// for when the world is stopped.
func (a *Allocator) Allocated() int64 {
	total := a.taken
	for class, s := range &a.Spans {
		total -= s.size()
		for s = a.Queued[class]; s.Next != Null; s = *a.heap.link(s) {
			total -= s.size()
		}
	}
	return total
}

func (a *Allocator) allocate(id ShapeID, size int64) (ref Ref, err error) {
	class, units, small := SizeClass(size)
	if s := &a.Spans[class]; small && (s.Next < s.End || a.Refill(class)) {
		ref = s.Next
		s.Next += units
	} else if ref, err = a.allocateShared(id, size); err != nil {
		return Null, err
	}
	*(*ShapeID)(a.heap.Pointer(ref, ShapeOffset)) = id
	return ref, nil
}

// allocateShared gets a cell from the heap itself, and collects if it must.
func (a *Allocator) allocateShared(id ShapeID, size int64) (Ref, error) {
	h := a.heap
	a.shape = id
	a.mutator.Poll() // Threads run out together, and one collection serves them all.
	ref := Null
	stressed := h.stress.due()
	if !stressed && !h.budget.externalDue() {
		ref = a.take(size)
	}
	if ref == Null {
		ref = a.collectAndTake(size, stressed)
	}
	a.shape = 0
	if ref == Null {
		return Null, ErrOutOfMemory
	}
	return ref, nil
}

// collectAndTake takes its cell before the world resumes, so that no other thread uses up the room.
func (a *Allocator) collectAndTake(size int64, stressed bool) (ref Ref) {
	a.mutator.StopTheWorld(func() {
		ref = a.heap.collectFor(cellSize(size), stressed, func() Ref { return a.take(size) })
	})
	return ref
}

// cellSize returns the bytes charged for an object.
func cellSize(size int64) int64 {
	if _, units, small := SizeClass(size); small {
		return int64(units) << RefShift
	}
	return (size + pageSize - 1) &^ (pageSize - 1)
}

// take returns a zeroed cell, or Null if the budget or the region is used up.
func (a *Allocator) take(size int64) Ref {
	h := a.heap
	class, units, small := SizeClass(size)
	if !small {
		ref := h.takeLarge(cellSize(size))
		if ref != Null {
			a.taken += cellSize(size)
		}
		return ref
	}
	if a.claims == nil {
		a.claims = new([NumSizeClasses]claim)
	}
	a.active = true
	c := &a.claims[class]
	cells := max(firstClaimUnits<<c.growth/units, 1)
	if h.stress.on() {
		cells = 1 // Brings every allocation here, to be counted.
	}
	c.growth = min(c.growth+1, maxClaimGrowth)
	c.units = uint16(units)
	c.stride = uint16(max(sweepUnits/units, 1) * units)
	c.rest, c.zeroed = h.claimCells(class, cells)
	if !a.Refill(class) {
		return Null
	}
	s := &a.Spans[class]
	s.Next += units
	return s.Next - units
}
