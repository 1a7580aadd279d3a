package thread

import (
	"time"

	"gojava/internal/heap"
)

// A carrier is what a thread needs only in order to run. A platform thread has one for life, and a virtual
// thread while it is mounted.
type carrier struct {
	*Thread   // The one that has it, which makes it the allocator's heap.Mutator.
	allocator heap.Allocator
	stack     stack
	stackSize uintptr
	bell      chan struct{} // See Thread.Signal.
}

// maxIdleCarriers are kept for virtual threads, with the pages of their stacks and their free cells.
const maxIdleCarriers = 64

func (r *Registry) newCarrier(stackSize uintptr) (*carrier, error) {
	stack, err := r.stacks.get(stackSize)
	if err != nil {
		return nil, err
	}
	c := &carrier{stack: stack, stackSize: stackSize, bell: make(chan struct{}, 1)}
	c.allocator.Init(r.heap, c)
	return c, nil
}

func (t *Thread) useCarrier(c *carrier) {
	c.Thread = t
	t.carrier, t.Allocator, t.Stack = c, &c.allocator, c.stack.origin
}

// takeCarrier finds one for a virtual thread, which is in Java state. If there is no address space for
// another stack, it waits until some thread gives one up.
func (t *Thread) takeCarrier() {
	const retry = time.Millisecond
	r := t.registry
	c := r.idleCarrier(t.StackSize)
	for ; c == nil; c = r.idleCarrier(t.StackSize) {
		if fresh, err := r.newCarrier(t.StackSize); err == nil {
			c = fresh
			break
		}
		r.scheduler.makeRoom()
		t.Waiting(func() { time.Sleep(retry) })
	}
	t.useCarrier(c)
}

// idleCarrier returns nil if there is none to take.
func (r *Registry) idleCarrier(stackSize uintptr) *carrier {
	r.mu.Lock()
	defer r.mu.Unlock()
	last := len(r.idle) - 1
	if last < 0 || r.idle[last].stackSize != stackSize {
		return nil
	}
	c := r.idle[last]
	r.idle[last] = nil
	r.idle = r.idle[:last]
	return c
}

// dropCarrier is for a thread in Java state, so that no collection misses the allocator.
func (t *Thread) dropCarrier() {
	r, c := t.registry, t.carrier
	t.carrier, t.Allocator, t.Stack, c.Thread = nil, nil, nil, nil
	r.mu.Lock()
	kept := t.IsVirtual() && len(r.idle) < maxIdleCarriers
	if kept {
		r.idle = append(r.idle, c)
	} else {
		c.allocator.Release()
		r.allocatedByGone += c.allocator.Allocated()
	}
	r.mu.Unlock()
	if !kept {
		r.stacks.put(c.stack)
	}
}
