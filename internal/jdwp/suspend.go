package jdwp

import (
	"slices"
	"time"

	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/interp"
)

// A debuggee is a live thread of the program. Other threads change it only while the world is stopped.
type debuggee struct {
	*exec.JavaThread
	suspensions int
	wake        chan struct{} // A token tells the thread to look at its suspensions again.
	heeding     bool          // It is blocked in Heed.
	atEvent     bool          // An event has suspended it, so it can invoke methods.
	invocation  func()        // What it is to run as soon as it is resumed.
	step        *step
}

// debuggeeOf returns nil unless a Thread object is that of a live thread of the program. A thread that
// is new to the session starts with the suspensions of the whole VM.
func (s *session) debuggeeOf(ref heap.Ref) *debuggee {
	t := s.threads.Of(ref)
	if t == nil || t == s.own {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.debuggees[ref] == nil {
		s.debuggees[ref] = &debuggee{JavaThread: t, suspensions: s.suspensions, wake: make(chan struct{}, 1)}
	}
	return s.debuggees[ref]
}

func (d *debuggee) suspend() {
	d.suspensions++
	d.Alert()
}

func (d *debuggee) resume() {
	d.suspensions = max(d.suspensions-1, 0)
	if d.suspensions > 0 {
		return
	}
	d.atEvent = false
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

func (s *session) suspendAll() {
	for _, t := range s.programThreads() {
		s.debuggeeOf(t.Self).suspend()
	}
	s.suspensions++
}

func (s *session) resumeAll() {
	for _, t := range s.programThreads() {
		s.debuggeeOf(t.Self).resume()
	}
	s.suspensions = max(s.suspensions-1, 0)
	s.releaseFresh()
}

// keep makes an object outlive the present suspension. The world is stopped.
func (s *session) keep(ref heap.Ref) { s.objects.fresh = append(s.objects.fresh, ref) }

func (s *session) releaseFresh() {
	for _, d := range s.debuggees {
		if d.suspensions > 0 || d.invocation != nil {
			return
		}
	}
	s.objects.fresh = nil
}

// awaitSuspension gives the threads that have been suspended time to reach their next branch or call,
// so that their frames hold still. One that is in a long native call is not waited for.
func (s *session) awaitSuspension() {
	const tries, pause = 100, 200 * time.Microsecond
	for range tries {
		var moving bool
		s.own.StopTheWorld(func() {
			moving = slices.ContainsFunc(s.programThreads(), func(t *exec.JavaThread) bool {
				d := s.debuggeeOf(t.Self)
				return d.suspensions > 0 && !d.heeding && t.WasRunning()
			})
		})
		if !moving {
			return
		}
		s.own.Waiting(func() { time.Sleep(pause) })
	}
}

// current returns a running thread's debuggee, or nil if it has none.
func (a *Agent) current(t *interp.Interpreter) *debuggee {
	if a.session == nil {
		return nil
	}
	return a.session.debuggeeOf(t.Self)
}

// Holds implements [interp.Debugger].
func (a *Agent) Holds(t *interp.Interpreter) bool {
	d := a.current(t)
	return d != nil && d.suspensions > 0
}

// Heed implements [interp.Debugger].
func (a *Agent) Heed(t *interp.Interpreter) {
	if d := a.current(t); d != nil {
		d.heed()
	}
}

// heed blocks while the thread is suspended, and runs what it is asked to invoke.
func (d *debuggee) heed() {
	for d.suspensions > 0 || d.invocation != nil {
		if d.suspensions == 0 {
			invoke := d.invocation
			d.invocation = nil
			invoke()
			continue
		}
		d.heeding = true
		d.Waiting(func() { <-d.wake })
		d.heeding = false
	}
}
