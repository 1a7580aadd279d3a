package jit

import (
	"errors"
	"math"

	"gojava/internal/class"
	"gojava/internal/frame"
)

// This file decides when a method goes from baseline code to optimised code, and back.

const (
	// callsToOptimize is how often baseline code is called before it is optimised. A poll in one of its loops counts as callsPerPoll.
	callsToOptimize, callsPerPoll = 4000, 500

	// A loop gets optimised code of its own after pollsPerLoop polls, each with fewer than fewCalls of its method since the last.
	pollsPerLoop, fewCalls = 2, 10

	// mostOptimizations is how often a method may be optimised, after which it keeps its baseline code.
	mostOptimizations = 40
)

// profiles reports whether baseline code for a method is to count, for the optimiser.
func (c *Compiler) profiles(code *class.Code) bool {
	if c.options.BaselineOnly || code.Method.IsNative() || c.optimizer.intrinsics.HasRoutine(code.Method) {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.historyOf(code).refused
}

// startCountdown is for a method that has just been given baseline code.
func (c *Compiler) startCountdown(code *class.Code, h *history) {
	calls := callsToOptimize
	if c.options.OptimizeAtOnce { // The first time has no profile to go by, and the later ones little.
		calls = 1 + 20*h.optimizations
	}
	code.Profile().Countdown, h.countdownAtPoll = int32(calls), int32(calls)
}

// isDue reports whether a method's baseline code has stopped because it is time to optimise it, and sees to that.
func (c *Compiler) isDue(code *class.Code) bool {
	profile := code.ProfileSoFar()
	if profile == nil || profile.Countdown >= 0 {
		return false
	}
	profile.Countdown = math.MaxInt32
	if !c.submitToOptimizer(request{code: code}) {
		profile.Countdown = callsToOptimize
	}
	return true
}

// polled notes a poll in baseline code that counts. It returns a loop that the frames are in which has optimised code, or nil.
func (c *Compiler) polled(u *unit, s *frame.State) *unit {
	better, due := c.sampleBaseline(u, s)
	if due.code != nil && !c.submitToOptimizer(due) {
		c.mu.Lock()
		c.osrEntryFor(due).polls = 0
		c.mu.Unlock()
	}
	return better
}

func (c *Compiler) sampleBaseline(u *unit, s *frame.State) (better *unit, due request) {
	if !c.mu.TryLock() { // Another poll will come.
		return nil, request{}
	}
	defer c.mu.Unlock()
	h, profile := c.historyOf(u.code), u.code.Profile()
	calls := int64(h.countdownAtPoll) - int64(profile.Countdown)
	if profile.Countdown > 0 {
		profile.Countdown = max(profile.Countdown-callsPerPoll, 0)
	}
	h.countdownAtPoll = profile.Countdown
	if calls >= fewCalls {
		return nil, request{}
	}
	r := c.loopAround(s)
	e := c.osrEntryFor(r)
	if r.index == 0 || e == nil {
		return nil, request{}
	}
	c.dropIfSpent(e)
	if e.unit != nil && e.unit.optimized {
		return e.unit, request{}
	}
	e.polls++
	if e.polls != pollsPerLoop || c.historyOf(r.code).refused {
		return nil, request{}
	}
	return nil, r
}

// loopAround returns the innermost loop of the outermost scope that is in one, at a poll.
func (c *Compiler) loopAround(s *frame.State) request {
	r := request{s.Code, s.Index}
	for scope := s.Scope; scope.Caller != nil; scope = scope.Caller {
		ends := c.loopEndsOf(scope.Caller.Code)
		for header := scope.Call; header > 0; header-- {
			if int(ends[header]) > scope.Call {
				r = request{scope.Caller.Code, header}
				break
			}
		}
	}
	return r
}

// noteTrap records why optimised code has been left, so that its successor allows for that. A unit that
// has trapped too often gives way to baseline code, which counts the new paths before it is optimised again.
func (c *Compiler) noteTrap(u *unit, s *frame.State, reason frame.TrapReason) {
	if reason == frame.NoTrap {
		return
	}
	s.Code.Profile().Sites[s.Site].Note(reason.Event())
	if reason == frame.Unresolved {
		s.Code.Insns[s.Index].MarkReached()
	}
	if !u.optimized && !isCuredByCompiling(s, reason) {
		return
	}
	switch left := u.trapsLeft.Add(-1); {
	case left < 0:
		u.trapsLeft.Store(0)
	case left == 0:
		c.printTrap(u, s, reason)
		if !u.isOSR() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.withdraw(u)
			c.code.retire(u)
		}
	}
}

// refuse is for a request that has given no optimised code. Unless another try may, the method stops counting.
func (c *Compiler) refuse(r request, why error) {
	c.printRefusal(r, why)
	if holder := r.code.Method.Class; c.classes.ClassByID(holder.ID) != holder || r.code.Method.Version.IsObsolete() {
		return
	}
	c.mu.Lock()
	h := c.historyOf(r.code)
	h.optimizations++
	isFinal := !errors.Is(why, errInvalidated) || h.optimizations >= mostOptimizations
	switch {
	case r.isOSR() && !isFinal:
		c.osrEntryFor(r).polls = 0
	case !isFinal:
		c.startCountdown(r.code, h)
	case !r.isOSR():
		h.refused = true
	}
	c.mu.Unlock()
	if isFinal && !r.isOSR() {
		c.submit(r)
	}
}
