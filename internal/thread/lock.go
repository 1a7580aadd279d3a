package thread

import (
	"errors"
	"sync/atomic"
	"time"

	"gojava/internal/heap"
)

// An object's lock word is one of:
//
//	0                      unlocked
//	LockID + n             held n+1 times by that thread
//	flagged + LockID + n   the same, but the last exit must look in the monitor table
//
// Any thread may flag a held lock, so even its owner changes the word only by compare-and-swap. The flag is
// set and cleared only under the mutex of the object's bucket.
const (
	countBits  = 8
	countMask  = 1<<countBits - 1
	flagged    = 1 << 31
	ownerMask  = flagged - 1 - countMask
	maxThreads = ownerMask >> countBits

	// spins outlasts a short critical section, and costs less than blocking and waking would.
	spins = 2000
	// A thread that meets contention again within hotInterval does little but take locks. It queues without
	// spinning, since one such thread runs several times as fast as two that pass a cache line to and fro.
	hotInterval = 2 * time.Microsecond
)

// MostNested is the largest n in a lock word.
const MostNested = countMask

// ErrNotOwner stands for IllegalMonitorStateException.
var ErrNotOwner = errors.New("current thread is not owner")

func (r *Registry) lockWord(ref heap.Ref) *uint32 {
	return heap.Field[uint32](r.heap, ref, heap.LockOffset)
}

// Lock enters an object's monitor. It keeps ref alive while it blocks.
func (t *Thread) Lock(ref heap.Ref) {
	_ = t.lock(ref, false) // It fails only in order to unmount.
}

// LockOrUnmount is Lock for monitorenter (JVMS §6.5). It may fail with [ErrUnmounting].
func (t *Thread) LockOrUnmount(ref heap.Ref) error { return t.lock(ref, true) }

func (t *Thread) lock(ref heap.Ref, mayUnmount bool) error {
	if !t.resumes() {
		if t.TryLock(ref) {
			return nil
		}
		if atomic.CompareAndSwapUint32(t.registry.lockWord(ref), 0, t.LockID) || t.spin(ref) {
			t.RaceAcquire(ref)
			return nil
		}
	}
	return t.enter(ref, 1, mayUnmount)
}

// spin takes a lock if it soon becomes free.
func (t *Thread) spin(ref heap.Ref) bool {
	if t.registry.age()-t.contendedAt < hotInterval {
		return false
	}
	word := t.registry.lockWord(ref)
	for range spins {
		if atomic.LoadUint32(word) == 0 && atomic.CompareAndSwapUint32(word, 0, t.LockID) {
			t.contendedAt = t.registry.age()
			return true
		}
	}
	return false
}

// TryLock enters a monitor once more, if the thread owns it. It is no safepoint.
func (t *Thread) TryLock(ref heap.Ref) bool {
	word := t.registry.lockWord(ref)
	for w := atomic.LoadUint32(word); w&ownerMask == t.LockID; w = atomic.LoadUint32(word) {
		if w&countMask == countMask {
			b := t.registry.monitors.lock(ref)
			atomic.OrUint32(word, flagged)
			b.setOverflow(ref, b.overflow[ref]+1)
			b.mu.Unlock()
			return true
		}
		if atomic.CompareAndSwapUint32(word, w, w+1) {
			return true
		}
	}
	return false
}

// Unlock leaves an object's monitor (JVMS §6.5, monitorexit). It is no safepoint.
func (t *Thread) Unlock(ref heap.Ref) error {
	t.RaceRelease(ref)
	word := t.registry.lockWord(ref)
	for w := atomic.LoadUint32(word); w&ownerMask == t.LockID; w = atomic.LoadUint32(word) {
		less := w - 1
		switch w {
		case t.LockID:
			less = 0
		case t.LockID | flagged:
			t.unlockFlagged(ref)
			return nil
		}
		if atomic.CompareAndSwapUint32(word, w, less) {
			return nil
		}
	}
	return ErrNotOwner
}

// unlockFlagged is the exit from a flagged lock whose word counts one entry.
func (t *Thread) unlockFlagged(ref heap.Ref) {
	b := t.registry.monitors.lock(ref)
	if more := b.overflow[ref]; more > 0 {
		b.setOverflow(ref, more-1)
		b.mu.Unlock()
		return
	}
	b.release(t.registry.lockWord(ref), b.monitors[ref])
}

// HoldsLock reports whether the thread owns an object's monitor.
func (t *Thread) HoldsLock(ref heap.Ref) bool { return t.registry.ownerID(ref) == t.LockID }

func (r *Registry) ownerID(ref heap.Ref) uint32 {
	return atomic.LoadUint32(r.lockWord(ref)) & ownerMask
}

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
	b := r.monitors.lock(ref)
	defer b.mu.Unlock()
	return b.entries(ref, atomic.LoadUint32(r.lockWord(ref)))
}

// Wait is Object.wait (JLS §17.2.1). A timeout of zero is for ever. A thread that is both notified
// and interrupted returns normally, with its flag set, so that no notification is lost. It may fail with
// [ErrUnmounting].
func (t *Thread) Wait(ref heap.Ref, timeout time.Duration) error {
	if !t.resumes() {
		if !t.HoldsLock(ref) {
			return ErrNotOwner
		}
		if t.Interrupted(true) {
			return ErrInterrupted
		}
		t.joinWaitSet(ref, timeout)
	}
	err := t.await(true, func() bool { return !t.inWaitSet.Load() || t.alarm.rung.Load() || t.Interrupted(false) })
	if err != nil {
		return err
	}
	t.cancelAlarm()
	if err := t.enter(ref, t.entries, true); err != nil {
		return err
	}
	if !t.notified && t.Interrupted(true) {
		return ErrInterrupted
	}
	return nil
}

// joinWaitSet gives up a monitor, however often the thread has entered it.
func (t *Thread) joinWaitSet(ref heap.Ref, timeout time.Duration) {
	t.RaceRelease(ref)
	t.waitingFor.Store(uint32(ref))
	t.beginWait(timeout, Waiting, TimedWaiting)
	word := t.registry.lockWord(ref)
	b := t.registry.monitors.lock(ref)
	t.entries = b.entries(ref, atomic.LoadUint32(word))
	b.setOverflow(ref, 0)
	m := b.monitorOf(ref)
	m.waiting.push(&t.inMonitor)
	b.waiters.Add(1)
	t.notified = false
	t.inWaitSet.Store(true)
	b.release(word, m)
}

// Notify is Object.notify. It chooses the thread that has waited longest.
func (t *Thread) Notify(ref heap.Ref) error { return t.notify(ref, 1) }

// NotifyAll is Object.notifyAll.
func (t *Thread) NotifyAll(ref heap.Ref) error { return t.notify(ref, maxThreads) }

// notify wakes nobody yet: the waiters queue for the monitor, which the caller still holds.
func (t *Thread) notify(ref heap.Ref, n int) error {
	if !t.HoldsLock(ref) {
		return ErrNotOwner
	}
	b := t.registry.monitors.bucketOf(ref)
	if b.waiters.Load() == 0 {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for m := b.monitors[ref]; m != nil && n > 0 && m.waiting.length > 0; n-- {
		waiter := m.waiting.first.thread
		waiter.notified = true
		b.leaveWaitSet(waiter)
		m.entering.push(&waiter.inMonitor)
		waiter.setState(Blocked)
		atomic.OrUint32(t.registry.lockWord(ref), flagged)
	}
	return nil
}
