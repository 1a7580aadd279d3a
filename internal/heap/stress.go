package heap

import "sync/atomic"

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

func (h *Heap) poison(from, to Ref) {
	words := h.words(from, to)
	for i := range words {
		words[i] = poison
	}
}
