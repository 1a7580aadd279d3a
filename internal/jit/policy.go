package jit

import (
	"math"
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/frame"
)

// The heat that a method gains is the time lost by interpreting it, in units of about 20 ns.
const (
	callHeat = 2   // For a call between compiled code and the interpreter.
	tickHeat = 500 // For one stretch of the interpreter's loop.

	// A method is compiled when it has lost about as much time as that takes.
	baseHeat, heatPerInsn = 900, 10

	// settled is the heat of a method that is compiled, waits to be, or cannot be.
	settled = math.MinInt32

	// graceTicks covers the library's boot, which runs nothing for long enough to pay for starting the compiler.
	graceTicks = 100

	// samplesPerLoop is how often a compiled method must be found interpreting a loop for the loop to get an OSR entry.
	samplesPerLoop = 3

	// samplesToOptimize is the same for a loop that keeps leaving its baseline code before that polls, as one does that catches.
	samplesToOptimize = 64
)

// A history is what the policy keeps about a hot method.
type history struct {
	compilations, optimizations int
	refused                     bool // It is not to be optimised.
	counting                    int  // One more than the optimizations when the countdown last started.
	countdownAtPoll             int32
	entry                       *unit
	loopEnds                    []int32 // Nil until a loop is sampled.
	osr                         map[int]*osrEntry
}

// An osrEntry is a loop at which compiled code may replace an interpreted frame.
type osrEntry struct {
	unit    *unit
	samples int // By the interpreter.
	polls   int // By baseline code.
}

func (c *Compiler) historyOf(code *class.Code) *history {
	h := c.histories[code]
	if h == nil {
		h = new(history)
		c.histories[code] = h
	}
	return h
}

func (c *Compiler) loopEndsOf(code *class.Code) []int32 {
	h := c.historyOf(code)
	if h.loopEnds == nil {
		h.loopEnds, h.osr = code.LoopEnds(), map[int]*osrEntry{}
	}
	return h.loopEnds
}

// osrEntryFor returns nil unless the request is for the header of a loop.
func (c *Compiler) osrEntryFor(r request) *osrEntry {
	h := c.historyOf(r.code)
	if c.loopEndsOf(r.code)[r.index] != 0 && h.osr[r.index] == nil {
		h.osr[r.index] = new(osrEntry)
	}
	return h.osr[r.index]
}

// Hold keeps a compiler that is not eager from compiling anything until Release. It must precede any Java code.
func (c *Compiler) Hold() { c.grace.Store(math.MaxInt32) }

// Release ends a Hold, when most of the boot is over.
func (c *Compiler) Release() { c.grace.Store(graceTicks / 5) }

// Preheat is for a method that has not run yet, and got hot in an earlier run. It leaves it one tick or a few calls
// short of being compiled, by when it has resolved what it needs.
func (c *Compiler) Preheat(code *class.Code) {
	const callsLeft = 50
	code.Heat = int32(baseHeat + heatPerInsn*len(code.Insns) - callsLeft*callHeat)
}

// IsHot reports whether a method has been found worth compiling.
func (c *Compiler) IsHot(code *class.Code) bool { return code.Heat == settled }

// Called notes a call that the interpreter's loop could not make alone.
func (c *Compiler) Called(code *class.Code) { c.warm(code, callHeat) }

// readyRoutine compiles a method that has a routine as soon as compiled code calls it, and reports whether
// it did. No compiler inlines such a method, so it would otherwise be interpreted until it got hot by itself.
func (c *Compiler) readyRoutine(code *class.Code) bool {
	if code.Heat == settled || code.Probed || code.HasNoIntrinsic || !c.intrinsics.HasRoutine(code.Method) {
		return false
	}
	code.Heat = settled
	c.compile(request{code: code})
	return code.Compiled != c.Uncompiled()
}

// warm adds to a method's heat. Threads that race lose some, or compile it twice.
func (c *Compiler) warm(code *class.Code, heat int32) {
	if code.Heat == settled || code.Probed || c.grace.Load() > 0 {
		return
	}
	code.Heat += heat
	if !c.options.Eager && int(code.Heat) < baseHeat+heatPerInsn*len(code.Insns) {
		return
	}
	code.Heat = settled
	if !c.submit(request{code: code}) {
		code.Heat = 0
	}
}

// Sample notes where the interpreter was at a tick. It returns the address of code that can replace
// the frame there, or zero.
func (c *Compiler) Sample(code *class.Code, index int) uintptr {
	if c.grace.Load() > 0 {
		c.grace.Add(-1)
		return 0
	}
	r := request{code, index}
	if code.Heat != settled || !r.isOSR() {
		c.warm(code, tickHeat)
		return 0
	}
	address, submit := c.sampleLoop(r)
	if submit != nil && !submit(c, r) {
		c.mu.Lock()
		c.osrEntryFor(r).samples = 0
		c.mu.Unlock()
	}
	return address
}

// sampleLoop returns the address of a loop's code, if it has any, and the way to ask for some if that is due.
func (c *Compiler) sampleLoop(r request) (address uintptr, submit func(*Compiler, request) bool) {
	if !c.mu.TryLock() { // Another sample will come.
		return 0, nil
	}
	defer c.mu.Unlock()
	e := c.osrEntryFor(r)
	if e == nil {
		return 0, nil
	}
	c.dropIfSpent(e)
	e.samples++
	switch {
	case e.unit == nil && e.samples == samplesPerLoop:
		return 0, (*Compiler).submit
	case e.unit == nil:
		return 0, nil
	case e.unit.profiling && e.samples%samplesToOptimize == 0 && e.polls < pollsPerLoop:
		e.polls = pollsPerLoop
		return e.unit.address, (*Compiler).submitToOptimizer
	}
	return e.unit.address, nil
}

// dropIfSpent makes a loop start afresh if its code is invalid or has trapped too often.
func (c *Compiler) dropIfSpent(e *osrEntry) {
	if e.unit != nil && !e.unit.isUsable() {
		c.code.retire(e.unit)
		*e = osrEntry{}
	}
}

func (u *unit) isUsable() bool { return !u.invalid && u.trapsLeft.Load() > 0 }

// publish makes an installed unit the one that is used, unless there is a better one already.
func (c *Compiler) publish(u *unit) {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.historyOf(u.code)
	if u.optimized {
		u.trapsLeft.Store(c.trapLimit(u, h.optimizations))
		h.optimizations++
		h.refused = h.optimizations >= mostOptimizations
	} else {
		u.trapsLeft.Store(c.trapLimit(u, h.compilations))
		h.compilations++
	}
	current := &h.entry
	if u.isOSR() {
		current = &c.osrEntryFor(u.request).unit
	}
	if old := *current; old != nil {
		if old.optimized && !u.optimized && old.isUsable() {
			c.code.retire(u)
			return
		}
		c.code.retire(old)
	}
	*current = u
	if u.isOSR() {
		return
	}
	if u.profiling && (h.counting != h.optimizations+1 || u.code.Profile().Countdown <= 0) {
		h.counting = h.optimizations + 1
		c.startCountdown(u.code, h)
	}
	atomic.StoreUintptr(&u.code.Direct, u.direct)
	atomic.StoreUintptr(&u.code.Compiled, u.address)
}

// withdraw sends calls of a unit to the interpreter, until the method is hot again. The world is stopped, or else c.mu is held.
func (c *Compiler) withdraw(u *unit) {
	if u.code.Compiled == u.address {
		atomic.StoreUintptr(&u.code.Direct, c.Unoptimized())
		atomic.StoreUintptr(&u.code.Compiled, c.Uncompiled())
		u.code.Heat = 0
	}
}

// trapLimit doubles with each compilation, so that a method which keeps finding new paths is not
// compiled for each. That of an OSR unit starts low, as getting back into it takes long.
func (c *Compiler) trapLimit(u *unit, compilations int) int32 {
	if !HasBaseline && !u.optimized && compilations >= mostQuickCompilations {
		return neverSpent
	}
	first := int32(20)
	if c.options.Eager || u.isOSR() {
		first = 1
	}
	return first << min(compilations, 10)
}

// noteExit notes an exit from a unit, before its instruction runs, and has the unit replaced if it has
// trapped too often. It reports whether the unit is still worth resuming.
func (c *Compiler) noteExit(u *unit, s *frame.State) bool {
	if s.Reason == frame.NoTrap {
		return true
	}
	if s.Reason == frame.Unresolved && s.Code.Insns[s.Index].MarkReached() && s.Action == frame.Step {
		return true // It has run before, and stays symbolic. Compiling again would not help.
	}
	left := u.trapsLeft.Add(-1)
	if left == 0 && !u.isOSR() && !c.submit(u.request) {
		u.trapsLeft.Store(1)
	}
	if left < 0 {
		u.trapsLeft.Store(0)
	}
	return left > 0
}
