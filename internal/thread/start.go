package thread

import (
	"fmt"
	"sync"
)

// ReserveKernelThread makes sure that a new thread can block in a system call, whatever the limits on
// processes. Its creator calls it, outside Java state. The reservation ends when the thread exits.
func (t *Thread) ReserveKernelThread() error {
	if err := t.registry.kernelThreads.Reserve(); err != nil {
		return fmt.Errorf("%w: %w", ErrCannotCreate, err)
	}
	t.hasKernelThread = true
	return nil
}

// BorrowKernelThread waits until a virtual thread that has none can occupy a kernel thread. It is a safepoint.
func (t *Thread) BorrowKernelThread() {
	t.Waiting(t.registry.kernelThreads.Borrow)
	t.hasKernelThread = true
}

// ReturnKernelThread undoes BorrowKernelThread.
func (t *Thread) ReturnKernelThread() {
	t.hasKernelThread = false
	t.registry.kernelThreads.Return()
}

// Start runs the body of a thread on a new goroutine. Bodies begin in the order of the calls.
//
// Go itself runs the newest goroutine first, which would reverse the output that programs usually
// have under java. So a goroutine is not made for a particular body: it takes the oldest.
func (r *Registry) Start(body func()) {
	r.starting.push(body)
	r.woken.Add(1)
	go func() {
		r.woken.Add(-1)
		r.starting.pop()()
	}()
}

// A startQueue holds the bodies of the threads that have been started and have not begun.
type startQueue struct {
	mu     sync.Mutex
	bodies []func()
}

func (q *startQueue) push(body func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.bodies = append(q.bodies, body)
}

func (q *startQueue) pop() func() {
	q.mu.Lock()
	defer q.mu.Unlock()
	body := q.bodies[0]
	q.bodies[0] = nil
	q.bodies = q.bodies[1:]
	return body
}
