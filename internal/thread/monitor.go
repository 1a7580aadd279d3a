package thread

import (
	"sync"
	"sync/atomic"

	"gojava/internal/heap"
)

// A monitor is the state of a lock that does not fit in its word. It serves an object only while
// that is held or has a queue: the last thread to leave makes the word zero again.
type monitor struct {
	mu     sync.Mutex // Never held across a safepoint.
	word   uint32     // The lock word that names this monitor.
	object heap.Ref   // Null if the monitor is free.

	owner atomic.Uint32 // A LockID, or zero. Spinning threads read it without mu.
	count int

	entering, waiting queue
}

func (m *monitor) availableTo(t *Thread) bool {
	owner := m.owner.Load()
	return owner == 0 || owner == t.LockID
}

// release wakes the first in line, which competes with newcomers. Handing the monitor over would
// make every thread block on every entry once there is a queue.
func (m *monitor) release() {
	m.owner.Store(0)
	m.count = 0
	if first := m.entering.first; first != nil {
		signal(first.wake)
	}
}

// enter takes a monitor count times, and unlocks its mutex, which the caller has locked.
func (t *Thread) enter(m *monitor, count int) {
	for !m.availableTo(t) {
		if t.queue == nil {
			m.entering.push(t)
			t.waitingFor.Store(uint32(m.object))
			t.setState(Blocked)
		}
		m.mu.Unlock()
		t.Blocking(func() { <-t.wake })
		m.mu.Lock()
	}
	m.owner.Store(t.LockID)
	m.count += count
	if t.queue != nil {
		t.dequeue()
	}
	m.mu.Unlock()
	if t.WaitingFor() != heap.Null {
		t.waitingFor.Store(uint32(heap.Null))
		t.setState(Runnable)
	}
}

// inflate returns the monitor of an object whose lock word was w, which is not zero, with its mutex
// locked. It returns nil if the word has changed.
func (t *Thread) inflate(ref heap.Ref, w uint32) *monitor {
	table := &t.registry.monitors
	word := t.registry.lockWord(ref)
	if w&inflated != 0 {
		return table.lock(word, w)
	}
	m := t.spare
	t.spare = nil
	if m == nil {
		m = table.get()
	}
	m.mu.Lock()
	m.object, m.count = ref, int(w&countMask)+1
	m.owner.Store(w &^ countMask)
	if !atomic.CompareAndSwapUint32(word, w, m.word) {
		t.recycle(m)
		return nil
	}
	return m
}

// ownedMonitor returns an object's monitor with its mutex locked, or nil if t is not its owner.
func (t *Thread) ownedMonitor(ref heap.Ref) *monitor {
	for {
		w := atomic.LoadUint32(t.registry.lockWord(ref))
		if w&inflated == 0 && w&^countMask != t.LockID {
			return nil
		}
		if m := t.inflate(ref, w); m != nil {
			if m.owner.Load() == t.LockID {
				return m
			}
			m.mu.Unlock()
			return nil
		}
	}
}

// recycle frees a monitor that no lock word names, and unlocks its mutex.
func (t *Thread) recycle(m *monitor) {
	m.object = heap.Null
	m.mu.Unlock()
	if t.spare == nil {
		t.spare = m
	} else {
		t.registry.monitors.put(m)
	}
}

// A monitorTable only grows, so a stale lock word still leads to some monitor.
type monitorTable struct {
	all  atomic.Pointer[[]*monitor]
	mu   sync.Mutex
	free []*monitor
}

func (table *monitorTable) list() []*monitor {
	if all := table.all.Load(); all != nil {
		return *all
	}
	return nil
}

func (table *monitorTable) at(w uint32) *monitor { return table.list()[w&^inflated] }

// lock returns the monitor that w names with its mutex locked, or nil if word no longer holds w.
func (table *monitorTable) lock(word *uint32, w uint32) *monitor {
	m := table.at(w)
	m.mu.Lock()
	if atomic.LoadUint32(word) != w {
		m.mu.Unlock()
		return nil
	}
	return m
}

func (table *monitorTable) get() *monitor {
	table.mu.Lock()
	defer table.mu.Unlock()
	if n := len(table.free); n > 0 {
		m := table.free[n-1]
		table.free = table.free[:n-1]
		return m
	}
	all := table.list()
	m := &monitor{word: inflated | uint32(len(all))}
	all = append(all, m)
	table.all.Store(&all)
	return m
}

func (table *monitorTable) put(m *monitor) {
	table.mu.Lock()
	defer table.mu.Unlock()
	table.free = append(table.free, m)
}

// SweepMonitors implements [heap.World]. It finds only objects that died locked, which takes
// unbalanced bytecode or Unsafe.
func (r *Registry) SweepMonitors(live func(heap.Ref) bool) {
	for _, m := range r.monitors.list() {
		if m.object != heap.Null && !live(m.object) {
			m.object = heap.Null
			r.monitors.put(m)
		}
	}
}

// A queue is a list of threads, first in first out. A thread is in one at most.
type queue struct{ first, last *Thread }

func (q *queue) push(t *Thread) {
	t.queue, t.prev = q, q.last
	if q.last == nil {
		q.first = t
	} else {
		q.last.next = t
	}
	q.last = t
}

func (t *Thread) dequeue() {
	if t.prev == nil {
		t.queue.first = t.next
	} else {
		t.prev.next = t.next
	}
	if t.next == nil {
		t.queue.last = t.prev
	} else {
		t.next.prev = t.prev
	}
	t.queue, t.prev, t.next = nil, nil, nil
}
