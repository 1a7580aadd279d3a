package native

import (
	"sync"
	"time"

	"gojava/internal/heap"
)

// A Collection is one that has ended.
type Collection struct {
	heap.Collection
	Ordinal int64 // Among the full ones or among the minor ones, from 1.
	Ended   time.Time
}

// Collections remembers what the management beans show of past collections.
type Collections struct {
	mu          sync.Mutex
	minor, full Collection
	peak        int64
	watcher     chan Collection
}

// watchBacklog is how many collections a watcher may fall behind before it misses some.
const watchBacklog = 256

// Record notes a collection. It never blocks for long, as the world is stopped.
func (cs *Collections) Record(c heap.Collection) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	latest := &cs.minor
	if c.Full {
		latest = &cs.full
	}
	*latest = Collection{c, latest.Ordinal + 1, time.Now()}
	cs.peak = max(cs.peak, c.Before)
	select {
	case cs.watcher <- *latest:
	default:
	}
}

// Latest returns the last collection of each kind. Its Ordinal is 0 if there has been none.
func (cs *Collections) Latest() (minor, full Collection) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return cs.minor, cs.full
}

// Peak returns the most bytes that a collection has found in use, after starting afresh if asked to.
func (cs *Collections) Peak(reset bool) int64 {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if reset {
		cs.peak = 0
	}
	return cs.peak
}

// Watch returns the collections from now on to its first caller, and nil to any other.
func (cs *Collections) Watch() <-chan Collection {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.watcher != nil {
		return nil
	}
	cs.watcher = make(chan Collection, watchBacklog)
	return cs.watcher
}
