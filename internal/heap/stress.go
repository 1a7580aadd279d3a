package heap

import "sync/atomic"

// stress is the state of the setting that finds missing roots and barriers.
type stress struct {
	every       atomic.Int64
	allocations atomic.Int64
	collections int
}

const (
	poison = 0xdbdbdbdb_dbdbdbdb // Neither half is a shape.

	// Of every stressPeriod collections, one is full, and some others are the pauses of a concurrent cycle.
	stressPeriod     = 16
	stressCycleStart = 4
	stressCycleEnd   = 8 // At the latest.
)

// next returns the collection that the setting asks for.
func (s *stress) next(need int64) request {
	s.collections++
	phase := s.collections % stressPeriod
	return request{cause: Stress, need: need, full: phase == 0, startCycle: phase == stressCycleStart, endCycle: phase == stressCycleEnd}
}

// SetStress makes the heap collect every n allocations, verify its marking and poison what it frees.
// Zero ends that.
func (h *Heap) SetStress(n int) { h.stress.every.Store(int64(n)) }

func (s *stress) on() bool { return s.every.Load() > 0 }

// due counts an allocation, and reports whether a collection must precede it.
func (s *stress) due() bool {
	every := s.every.Load()
	return every > 0 && s.allocations.Add(1)%every == 0
}

func (h *Heap) poison(from, to Ref) {
	words := h.words(from, to)
	for i := range words {
		words[i] = poison
	}
}

// poisonHoles overwrites what is free in a range of a block.
func (h *Heap) poisonHoles(in Span) {
	for in.Next < in.End {
		gap := h.residentGap(in)
		h.poison(gap.Next, gap.End)
		in.Next = gap.End
	}
}
