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
}

// open makes the thread, which starts with the first request.
func (q *queue) open(registry *thread.Registry, classes *class.Universe, serve func(request, *thread.Thread)) error {
	t, err := registry.New(0, nil)
	if err != nil {
		return err
	}
	q.requests = make(chan request, queueLength)
	work := func() {
		t.Enter()
		for {
			var r request
			t.Blocking(func() { r = <-q.requests })
			if holder := r.code.Method.Class; classes.ClassByID(holder.ID) == holder { // Or it has been unloaded meanwhile.
				serve(r, t)
			}
			t.Poll()
		}
	}
	q.start = sync.OnceFunc(func() { go work() })
	return nil
}

// add reports whether there was room.
func (q *queue) add(r request) bool {
	q.start()
	select {
	case q.requests <- r:
		return true
	default:
		return false
	}
}
