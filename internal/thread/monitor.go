package thread

import (
	"maps"
	"sync"
	"sync/atomic"

	"gojava/internal/heap"
)

// A monitor is the threads that want an object's lock, or wait on the object. It exists while there are any.
//
// While threads are entering, either the lock word is flagged, or the first of them has been signalled and is
// yet to look at it.
type monitor struct{ entering, waiting queue }

// A monitorTable has what does not fit in lock words, by object.
type monitorTable [1 << bucketBits]bucket

const bucketBits = 6

type bucket struct {
	mu       sync.Mutex // Never held across a safepoint.
	monitors map[heap.Ref]*monitor
	overflow map[heap.Ref]int // An owner's entries beyond those that the lock word counts.
	spare    *monitor
	waiters  atomic.Int32 // In all its wait sets. Mostly there are none, and notify needs no mutex.
	_        [28]byte     // Fills the cache line.
}

func (table *monitorTable) bucketOf(ref heap.Ref) *bucket {
	const goldenRatio = 0x9E3779B9 // Fibonacci hashing.
	return &table[uint32(ref)*goldenRatio>>(32-bucketBits)]
}

// lock returns an object's bucket, with its mutex locked.
func (table *monitorTable) lock(ref heap.Ref) *bucket {
	b := table.bucketOf(ref)
	b.mu.Lock()
	return b
}

// monitorOf makes an object's monitor if it has none.
func (b *bucket) monitorOf(ref heap.Ref) *monitor {
	if m := b.monitors[ref]; m != nil {
		return m
	}
	if b.monitors == nil {
		b.monitors = map[heap.Ref]*monitor{}
	}
	m := b.spare
	b.spare = nil
	if m == nil {
		m = new(monitor)
	}
	b.monitors[ref] = m
	return m
}

// entries returns how often its owner has entered the lock of an object with the given word.
func (b *bucket) entries(ref heap.Ref, word uint32) int {
	if word == 0 {
		return 0
	}
	return int(word&countMask) + 1 + b.overflow[ref]
}

func (b *bucket) setOverflow(ref heap.Ref, entries int) {
	switch {
	case entries == 0:
		delete(b.overflow, ref)
	case b.overflow == nil:
		b.overflow = map[heap.Ref]int{ref: entries}
	default:
		b.overflow[ref] = entries
	}
}

func (b *bucket) leaveWaitSet(t *Thread) {
	t.inMonitor.remove()
	b.waiters.Add(-1)
	t.inWaitSet.Store(false)
}

// release frees a lock, whose monitor may be nil, and unlocks the bucket's mutex.
//
// It wakes the first in line, which competes with newcomers. Handing the lock over would make every thread
// block on every entry once there is a queue. And until that thread runs, the word is not flagged, so the
// others enter and exit without coming here.
func (b *bucket) release(word *uint32, m *monitor) {
	atomic.StoreUint32(word, 0)
	var first *Thread
	if m != nil && m.entering.length > 0 {
		first = m.entering.first.thread
	}
	b.mu.Unlock()
	if first != nil {
		first.Signal()
	}
}

// enter blocks until the thread has entered a monitor a number of times.
func (t *Thread) enter(ref heap.Ref, entries int, mayUnmount bool) error {
	if err := t.await(mayUnmount, func() bool { return t.takeOrQueue(ref, entries) }); err != nil {
		return err
	}
	t.RaceAcquire(ref)
	t.waitingFor.Store(uint32(heap.Null))
	t.setState(Runnable)
	t.contendedAt = t.registry.age()
	return nil
}

// takeOrQueue takes a lock if it is free. Otherwise it sees to it that the thread is woken in its turn.
func (t *Thread) takeOrQueue(ref heap.Ref, entries int) bool {
	word := t.registry.lockWord(ref)
	b := t.registry.monitors.lock(ref)
	defer b.mu.Unlock()
	if t.inWaitSet.Load() { // It was not notified.
		b.leaveWaitSet(t)
	}
	m := b.monitorOf(ref)
	counted := min(entries, countMask+1)
	for !atomic.CompareAndSwapUint32(word, 0, t.LockID+uint32(counted-1)) {
		if w := atomic.LoadUint32(word); w == 0 || !atomic.CompareAndSwapUint32(word, w, w|flagged) {
			continue
		}
		if t.inMonitor.queue == nil {
			m.entering.push(&t.inMonitor)
			t.waitingFor.Store(uint32(ref))
			t.setState(Blocked)
		}
		return false
	}
	t.inMonitor.remove()
	b.setOverflow(ref, entries-counted)
	if m.entering.length > 0 || entries > counted {
		atomic.OrUint32(word, flagged)
	}
	if m.entering.length+m.waiting.length == 0 {
		delete(b.monitors, ref)
		b.spare = m
	}
	return true
}

// SweepMonitors implements [heap.World]. It finds only objects that died locked, which takes
// unbalanced bytecode or Unsafe. An object with a monitor is a root of the threads in that.
func (r *Registry) SweepMonitors(live func(heap.Ref) bool) {
	for i := range r.monitors {
		maps.DeleteFunc(r.monitors[i].overflow, func(ref heap.Ref, _ int) bool { return !live(ref) })
	}
}
