package interp

import (
	"gojava/internal/heap"
	"gojava/internal/object"
)

// requests are what other threads ask of a thread through Thread.stop and Thread.suspend. They are
// made while the world is stopped. The thread heeds them at a tick and when a native returns, where
// it holds no lock of the VM's, and where the reference maps allow for an exception.
type requests struct {
	asked     bool
	exception heap.Ref      // To be thrown asynchronously (JVMS §2.10). A root.
	resumed   chan struct{} // Not nil while the thread is suspended.
}

// ask changes the requests of a Thread object's thread, if it is alive.
func (t *Thread) ask(ref heap.Ref, change func(target *Thread)) {
	t.StopTheWorld(func() {
		if target := t.Machine.ThreadOf(ref); target != nil {
			change(target)
			target.asked, target.budget = true, min(target.budget, 0) // Its next branch or call ticks.
		}
	})
}

// Stop makes a thread throw an exception, and interrupts it in case it waits.
func (t *Thread) Stop(ref, exception heap.Ref) {
	t.ask(ref, func(target *Thread) {
		if target.exception = exception; target == t {
			return
		}
		if fields := object.FieldsOf(t.Classes, ref, threadClass); fields.Has("interrupted") {
			fields.SetBool("interrupted", true)
		}
		target.Interrupt()
	})
}

// Suspend keeps a thread from running until Resume.
func (t *Thread) Suspend(ref heap.Ref) {
	t.ask(ref, func(target *Thread) {
		if target.resumed == nil {
			target.resumed = make(chan struct{})
		}
	})
}

// Resume ends a thread's suspension, if any.
func (t *Thread) Resume(ref heap.Ref) {
	t.ask(ref, func(target *Thread) {
		if target.resumed != nil {
			close(target.resumed)
			target.resumed = nil
		}
	})
}

// IsSuspended reports whether the thread is suspended. The caller must be in Java state.
func (t *Thread) IsSuspended() bool { return t.resumed != nil }

// heed waits out any suspension, and returns the exception to throw: the one asked for, or else err.
func (t *Thread) heed(err error) error {
	for t.resumed != nil {
		resumed := t.resumed
		t.Blocking(func() { <-resumed })
	}
	exception := t.exception
	if t.requests = (requests{}); exception == heap.Null {
		return err
	}
	t.Keep(exception)
	return t.Raise(exception)
}
