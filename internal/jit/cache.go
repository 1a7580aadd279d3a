package jit

import (
	"slices"
	"sync"
	"sync/atomic"

	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
)

// A unit is the code for a method, entered at its start or at a loop.
type unit struct {
	request
	number  int
	address uintptr
	direct  uintptr // See class.Code.
	size    int
	states  []frame.State // By offset.

	optimized, profiling bool
	insns                int // How many instructions the optimiser has taken in.

	subjects []subject  // What it is a dependant of.
	objects  []heap.Ref // What it has taken in, and the mirrors of the unloadable classes that it knows.

	trapsLeft atomic.Int32 // Before it is replaced.
	invalid   bool         // Its code has been freed.
}

// stateAt returns the first state at or after an address, or nil.
func (u *unit) stateAt(address uintptr) *frame.State {
	offset, low, high := int32(address-u.address), 0, len(u.states)
	for low < high { // By hand, as every walk of a stack does this for each frame.
		if middle := (low + high) >> 1; u.states[middle].Offset < offset {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(u.states) {
		return nil
	}
	return &u.states[low]
}

// A codeCache has the units that are installed. It implements [frame.CodeMap].
type codeCache struct {
	space space
	stubs abi.Stubs

	mu        sync.Mutex // Guards the following, and changes to the space.
	units     []*unit    // Oldest first. Invalid ones stay until a collection.
	survivors int        // How many of them have been through a collection.
	retired   []*unit    // Those that have been replaced since the last one.

	wrappers map[string]uintptr // The addresses of native wrappers, by their code.
}

func (c *codeCache) init() error {
	if err := c.space.reserve(); err != nil {
		return err
	}
	var code []byte
	code, c.stubs = thisProcessor().stubs(c.space.executable)
	if _, err := c.installShared(code); err != nil {
		return err
	}
	return c.catchFaults()
}

// installShared returns the address of some code that is no method's, and is never freed.
func (c *codeCache) installShared(code []byte) (uintptr, error) {
	address, ok := c.space.install(code, nil)
	if !ok {
		return 0, errNoRoom
	}
	return address, nil
}

// install gives a unit its code and states, and reports whether there was room.
func (c *codeCache) install(u *unit, result abi.Unit) (ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	u.size, u.states = len(result.Code), result.States
	u.address, ok = c.space.install(result.Code, u)
	u.direct = c.stubs.Spread
	if u.optimized || result.Direct != 0 {
		u.direct = u.address + uintptr(result.Direct)
	}
	return ok
}

// add has collections look at the objects that a unit has taken in.
func (c *codeCache) add(u *unit) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.units = append(c.units, u)
}

// retire has a unit invalidated at the next collection, which stops the world anyway.
func (c *codeCache) retire(u *unit) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retired = append(c.retired, u)
}

// sweep returns the units that have been retired, and those that refer to a dead object. The world is stopped.
func (c *codeCache) sweep(live func(heap.Ref) bool, full bool) (retired, dangling []*unit) {
	if full {
		c.survivors = 0
	}
	isDead := func(object heap.Ref) bool { return !live(object) }
	young := slices.DeleteFunc(c.units[c.survivors:], func(u *unit) bool {
		if !u.invalid && slices.ContainsFunc(u.objects, isDead) {
			dangling = append(dangling, u)
			return true
		}
		return u.invalid
	})
	c.survivors += len(young)
	c.units = c.units[:c.survivors]
	retired, c.retired = c.retired, nil
	return retired, dangling
}

// unitBefore returns the unit that a return address is in. It may be just past the end.
func (c *codeCache) unitBefore(returnAddress uintptr) *unit { return c.space.unitAt(returnAddress - 1) }

// StateAt implements [frame.CodeMap].
func (c *codeCache) StateAt(returnAddress uintptr) *frame.State {
	return c.unitBefore(returnAddress).stateAt(returnAddress)
}

// EntryReturn implements [frame.CodeMap].
func (c *codeCache) EntryReturn() uintptr { return c.stubs.EntryReturn }

// InvalidatedReturn implements [frame.CodeMap].
func (c *codeCache) InvalidatedReturn() uintptr { return c.stubs.InvalidatedReturn }

// faultState returns where compiled code was at a memory fault, and whether it expects one there, in
// which case the interpreter can try again. Otherwise the state is the start of the unit, or nil.
func (c *codeCache) faultState(address uintptr) (s *frame.State, expected bool) {
	u := c.space.unitAt(address)
	if u == nil {
		return nil, false
	}
	inside := address + 1
	if s := u.stateAt(inside); s != nil && s.Action == frame.Fault && u.address+uintptr(s.Offset) == inside {
		return s, true
	}
	return &frame.State{Scope: &frame.Scope{Code: u.code}, Index: u.index}, false
}
