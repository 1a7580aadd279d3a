package thread

import (
	"errors"
	"sync/atomic"
	"time"

	"gojava/internal/heap"
)

// An object's lock word is one of:
//
//	0                    unlocked
//	LockID + n           held n+1 times by that thread, which nobody waits for
//	inflated + index     see that monitor
//
// Any thread may inflate a held lock, so even its owner changes the word only by compare-and-swap.
// An inflated word changes only under its monitor's mutex.
const (
	countBits  = 8
	countMask  = 1<<countBits - 1
	inflated   = 1 << 31
	maxThreads = inflated>>countBits - 1

	// spins outlasts a short critical section, and costs less than blocking and waking would.
	spins = 1000
)

// MostNested is the largest n in a lock word.
const MostNested = countMask

// ErrNotOwner stands for IllegalMonitorStateException.
var ErrNotOwner = errors.New("current thread is not owner")

func (r *Registry) lockWord(ref heap.Ref) *uint32 {
	return heap.Field[uint32](r.heap, ref, heap.LockOffset)
}

// Lock enters an object's monitor (JVMS §6.5, monitorenter). It keeps ref alive while it blocks.
func (t *Thread) Lock(ref heap.Ref) {
	word := t.registry.lockWord(ref)
	for spin := 0; ; spin++ {
		w := atomic.LoadUint32(word)
		mine := w&^countMask == t.LockID
		if w == 0 || mine && w&countMask < countMask {
			if atomic.CompareAndSwapUint32(word, w, max(w+1, t.LockID)) {
				break
			}
		} else if mine || spin >= spins || w&inflated != 0 && t.registry.monitors.at(w).availableTo(t) {
			if m := t.inflate(ref, w); m != nil {
				t.enter(m, 1)
				break
			}
		}
	}
	t.RaceAcquire(ref)
}

// TryLock enters a monitor that is inflated, as when a thread waits on it, unless another owns it.
// It is no safepoint.
func (t *Thread) TryLock(ref heap.Ref) bool {
	word := t.registry.lockWord(ref)
	table := &t.registry.monitors
	w := atomic.LoadUint32(word)
	if w&inflated == 0 {
		return false
	}
	m := table.lock(word, w)
	if m == nil {
		return false
	}
	if !m.availableTo(t) {
		m.mu.Unlock()
		return false
	}
	t.enter(m, 1)
	t.RaceAcquire(ref)
	return true
}

// Unlock leaves an object's monitor (JVMS §6.5, monitorexit). It is no safepoint.
func (t *Thread) Unlock(ref heap.Ref) error {
	t.RaceRelease(ref)
	word := t.registry.lockWord(ref)
	for w := atomic.LoadUint32(word); w&^countMask == t.LockID; w = atomic.LoadUint32(word) {
		less := w - 1
		if w == t.LockID {
			less = 0
		}
		if atomic.CompareAndSwapUint32(word, w, less) {
			return nil
		}
	}
	m := t.ownedMonitor(ref)
	if m == nil {
		return ErrNotOwner
	}
	m.count--
	if m.count == 0 {
		m.release()
		if m.entering.first == nil && m.waiting.first == nil {
			atomic.StoreUint32(word, 0)
			t.recycle(m)
			return nil
		}
	}
	m.mu.Unlock()
	return nil
}

// HoldsLock reports whether the thread owns an object's monitor.
func (t *Thread) HoldsLock(ref heap.Ref) bool { return t.registry.ownerID(ref) == t.LockID }

// Owner returns the thread that owns an object's monitor, or nil. The caller must be in Java state
// or have stopped the world, and only in the second case does the answer stay true.
func (r *Registry) Owner(ref heap.Ref) *Thread {
	number := r.ownerID(ref) >> countBits
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.threads[number]
}

// EntryCount returns how often its owner has entered an object's monitor. The world is stopped.
func (r *Registry) EntryCount(ref heap.Ref) int {
	switch w := atomic.LoadUint32(r.lockWord(ref)); {
	case w == 0:
		return 0
	case w&inflated == 0:
		return int(w&countMask) + 1
	default:
		return r.monitors.at(w).count
	}
}

func (r *Registry) ownerID(ref heap.Ref) uint32 {
	word := r.lockWord(ref)
	for {
		w := atomic.LoadUint32(word)
		if w&inflated == 0 {
			return w &^ countMask
		}
		if m := r.monitors.lock(word, w); m != nil {
			owner := m.owner.Load()
			m.mu.Unlock()
			return owner
		}
	}
}

// Wait is Object.wait (JLS §17.2.1). A timeout of zero is for ever. A thread that is both notified
// and interrupted returns normally, with its flag set, so that no notification is lost.
func (t *Thread) Wait(ref heap.Ref, timeout time.Duration) error {
	m := t.ownedMonitor(ref)
	if m == nil {
		return ErrNotOwner
	}
	count := m.count
	if t.Interrupted(false) {
		m.mu.Unlock()
		t.Interrupted(true)
		return ErrInterrupted
	}
	t.RaceRelease(ref)
	t.waitingFor.Store(uint32(ref))
	if timeout == 0 {
		t.setState(Waiting)
	} else {
		t.setState(TimedWaiting)
	}
	m.waiting.push(t)
	m.release()
	m.mu.Unlock()

	t.await(timeout, func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		return t.queue != &m.waiting || t.Interrupted(false)
	})

	m.mu.Lock()
	notified := t.queue != &m.waiting
	if !notified {
		t.dequeue()
	}
	t.enter(m, count)
	t.RaceAcquire(ref)
	if !notified && t.Interrupted(true) {
		return ErrInterrupted
	}
	return nil
}

// Notify is Object.notify. It chooses the thread that has waited longest.
func (t *Thread) Notify(ref heap.Ref) error { return t.notify(ref, 1) }

// NotifyAll is Object.notifyAll.
func (t *Thread) NotifyAll(ref heap.Ref) error { return t.notify(ref, maxThreads) }

// notify wakes nobody yet: the waiters queue for the monitor, which the caller still holds.
func (t *Thread) notify(ref heap.Ref, n int) error {
	if atomic.LoadUint32(t.registry.lockWord(ref))&^countMask == t.LockID {
		return nil // A monitor with waiters is inflated.
	}
	m := t.ownedMonitor(ref)
	if m == nil {
		return ErrNotOwner
	}
	for ; n > 0 && m.waiting.first != nil; n-- {
		waiter := m.waiting.first
		waiter.dequeue()
		m.entering.push(waiter)
		waiter.setState(Blocked)
	}
	m.mu.Unlock()
	return nil
}
