package jit

import (
	"sync"

	"gojava/internal/class"
	"gojava/internal/thread"
)

// A request asks for a unit.
type request struct {
	code  *class.Code
	index int // The instruction to enter at: 0, or the header of a loop.
}

func (r request) isOSR() bool { return r.index != 0 }

const queueLength = 1024

// A queue has the requests that a thread of the compiler's own serves. The zero queue has no thread.
type queue struct {
	requests chan request
	start    func()
	// before, if set, has requests that are more urgent.
	before *queue

	mu      sync.Mutex
	pending int // The requests that are waiting or being served.
	drained sync.Cond
}

// open makes the thread, which starts with the first request.
func (q *queue) open(registry *thread.Registry, classes *class.Universe, serve func(request, *thread.Thread)) error {
	t, err := registry.New(0, nil)
	if err != nil {
		return err
	}
	q.requests = make(chan request, queueLength)
	q.drained.L = &q.mu
	work := func() {
		t.Enter()
		for {
			var r request
			t.Blocking(func() {
				r = <-q.requests
				q.before.await()
			})
			if m := r.code.Method; classes.ClassByID(m.Class.ID) == m.Class && !m.Version.IsDropped() { // Or it has gone meanwhile.
				serve(r, t)
			}
			q.count(-1)
			t.Poll()
		}
	}
	q.start = sync.OnceFunc(func() { go work() })
	return nil
}

// add reports whether there was room.
func (q *queue) add(r request) bool {
	q.start()
	q.count(1)
	select {
	case q.requests <- r:
		return true
	default:
		q.count(-1)
		return false
	}
}

func (q *queue) count(change int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pending += change
	if q.pending == 0 {
		q.drained.Broadcast()
	}
}

// await waits until a queue, which may be nil, has nothing to do.
func (q *queue) await() {
	if q == nil {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.pending > 0 {
		q.drained.Wait()
	}
}
