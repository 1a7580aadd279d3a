package thread

import (
	"container/heap"
	"sync"
	"time"
)

// sleepers are the threads in Thread.sleep, so that they can wake in the order of their deadlines.
// Go fires the timers that are due within a millisecond together, and runs the last one's goroutine first.
type sleepers struct {
	mu  sync.Mutex
	all byDeadline
}

type sleeper struct {
	deadline time.Time
	index    int // In the heap.
}

func (s *sleepers) add(one *sleeper) {
	s.mu.Lock()
	defer s.mu.Unlock()
	heap.Push(&s.all, one)
}

// remove reports whether another sleeper should have woken before this one.
func (s *sleepers) remove(one *sleeper) (overtook bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	overtook = one.index > 0
	heap.Remove(&s.all, one.index)
	return overtook
}

// byDeadline implements [heap.Interface].
type byDeadline []*sleeper

func (h byDeadline) Len() int { return len(h) }

func (h byDeadline) Less(i, j int) bool { return h[i].deadline.Before(h[j].deadline) }

func (h byDeadline) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *byDeadline) Push(x any) {
	one := x.(*sleeper)
	one.index = len(*h)
	*h = append(*h, one)
}

func (h *byDeadline) Pop() any {
	last := len(*h) - 1
	one := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	return one
}
