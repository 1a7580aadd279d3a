package class

import (
	"sync/atomic"

	"gojava/internal/heap"
	"gojava/internal/thread"
)

// A State is how far a class has got (JVMS §5.5).
type State uint32

// The states, in the order that a class passes them. It ends in one of the last two.
const (
	Loaded State = iota
	Linked
	Initializing
	Erroneous
	Initialized
)

// initialization is a class's progress. Class.mu is its initialization lock.
type initialization struct {
	// FirstError is what later attempts to initialise an erroneous class give as their cause, or null.
	// The initialising thread sets it.
	FirstError heap.Ref

	state       atomic.Uint32
	initializer *thread.Thread
	done        chan struct{} // Made by the first thread that has to wait.
}

// State returns the class's state.
func (c *Class) State() State { return State(c.state.Load()) }

// IsInitialized reports whether the class's initialisation has completed.
func (c *Class) IsInitialized() bool { return c.State() == Initialized }

// MarkLinked takes a class from Loaded to Linked. It reports false if another thread has done so.
func (c *Class) MarkLinked() bool { return c.state.CompareAndSwap(uint32(Loaded), uint32(Linked)) }

// Initializer returns the thread that is initialising the class, or nil.
func (c *Class) Initializer() *thread.Thread {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.initializer
}

// BeginInitialization returns the state that it finds. If that is Linked, the class is now Initializing,
// and t must call EndInitialization. If another thread is at work, done is closed when that has ended.
func (c *Class) BeginInitialization(t *thread.Thread) (found State, done <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found = c.State()
	switch {
	case found == Linked:
		c.initializer = t
		c.state.Store(uint32(Initializing))
	case found == Initializing && c.initializer != t:
		if c.done == nil {
			c.done = make(chan struct{})
		}
		done = c.done
	}
	return found, done
}

// EndInitialization leaves the class Initialized or Erroneous, and wakes the threads that wait for it.
func (c *Class) EndInitialization(outcome State) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state.Store(uint32(outcome))
	c.initializer = nil
	if c.done != nil {
		close(c.done)
	}
}
