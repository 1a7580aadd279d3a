// Package exec is the life of Java threads: it starts them, ties each to its java.lang.Thread object,
// and ends them (JLS §11.3 and §12.8).
package exec

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/java"
	"gojava/internal/object"
	"gojava/internal/thread"
)

// A Supervisor hears of what goes wrong on threads.
type Supervisor interface {
	// Crashed is called, on the thread's goroutine, with the value of a Go panic. It does not return.
	Crashed(t *java.Env, problem any)
	// Uncaught is told of an exception that ends a thread, after the thread's handler.
	Uncaught(t *java.Env, thrown *object.Thrown)
	// Warn writes a message of the VM to standard error.
	Warn(message string)
}

// Threads are the Java threads of one VM: those that have a Thread object and have not ended.
type Threads struct {
	Registry   *thread.Registry
	Supervisor Supervisor
	// SystemGroup is the root of the thread groups, once the main thread has made it.
	SystemGroup heap.Ref
	// MainGroup is the main thread's group, which threads that C attaches join.
	MainGroup heap.Ref

	machine   *interp.Machine
	stackSize int64

	mu       sync.Mutex
	byObject map[heap.Ref]*JavaThread
	ended    sync.Cond // Signalled when a thread ends.
	counts   Counts
	serial   int64 // Of the newest thread.
}

// Counts are the numbers of platform threads, which the management beans show.
type Counts struct {
	Live, Daemons, Peak int
	Started             int64
}

// NewThreads returns an empty set. stackSize is for threads that ask for none.
func NewThreads(machine *interp.Machine, supervisor Supervisor, stackSize int64) *Threads {
	ts := &Threads{Registry: machine.Registry, Supervisor: supervisor, machine: machine, stackSize: stackSize, byObject: map[heap.Ref]*JavaThread{}}
	ts.ended.L = &ts.mu
	return ts
}

// Roots reports the references that are held outside any stack. The world is stopped.
func (ts *Threads) Roots(visit func(heap.Ref)) {
	visit(ts.SystemGroup)
	visit(ts.MainGroup)
	ts.machine.Roots(visit)
}

// Of returns the thread of a Thread object, or nil if it has not started or has ended.
func (ts *Threads) Of(ref heap.Ref) *JavaThread {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return ts.byObject[ref]
}

// All returns the live threads, oldest first.
func (ts *Threads) All() []*JavaThread {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return slices.SortedFunc(maps.Values(ts.byObject), func(a, b *JavaThread) int { return cmp.Compare(a.serial, b.serial) })
}

// Counts returns the counts.
func (ts *Threads) Counts() Counts {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return ts.counts
}

// ResetPeak starts the peak count afresh.
func (ts *Threads) ResetPeak() {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.counts.Peak = ts.counts.Live
}

// add gives a thread its serial number, and makes it alive.
func (ts *Threads) add(t *JavaThread) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.serial++
	t.serial = ts.serial
	ts.byObject[t.Self] = t
	ts.count(t, 1)
	object.FieldsOf(t.Classes, t.Self, object.ThreadClass).SetLong("eetop", t.serial) // Not zero while the thread is alive.
}

func (ts *Threads) remove(t *JavaThread) {
	object.FieldsOf(t.Classes, t.Self, object.ThreadClass).SetLong("eetop", 0)
	ts.mu.Lock()
	defer ts.mu.Unlock()
	delete(ts.byObject, t.Self)
	ts.count(t, -1)
	ts.ended.Broadcast()
}

// count notes that a thread has started (1) or ended (-1). Virtual threads are daemons, so leaving
// them out does not change when the VM exits.
func (ts *Threads) count(t *JavaThread, change int) {
	if t.IsVirtual() {
		return
	}
	c := &ts.counts
	c.Started += int64(max(change, 0))
	c.Live += change
	c.Peak = max(c.Peak, c.Live)
	if t.daemon {
		c.Daemons += change
	}
}

// AwaitDaemons blocks until the number of non-daemon threads has fallen to the given one.
func (ts *Threads) AwaitDaemons(t *java.Env, others int) {
	t.Waiting(func() {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		for ts.counts.Live-ts.counts.Daemons > others {
			ts.ended.Wait()
		}
	})
}

// WhileStopped stops the world, and passes the thread of a Thread object to a function if it is alive.
func (ts *Threads) WhileStopped(caller *java.Env, ref heap.Ref, f func(target *JavaThread)) {
	caller.StopTheWorld(func() {
		if target := ts.Of(ref); target != nil {
			f(target)
		}
	})
}
