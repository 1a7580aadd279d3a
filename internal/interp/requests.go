package interp

import (
	"gojava/internal/heap"
)

// requests are what other threads ask of a thread through Thread.stop and Thread.suspend. They are
// made while the world is stopped. The thread heeds them at a tick and when a native returns, where
// it holds no lock of the VM's, and where the reference maps allow for an exception.
type requests struct {
	asked     bool
	exception heap.Ref      // To be thrown asynchronously (JVMS §2.10). A root.
	resumed   chan struct{} // Not nil while the thread is suspended.
}

// RequestException makes the thread throw an exception. The world is stopped.
func (t *Interpreter) RequestException(exception heap.Ref) {
	t.exception = exception
	t.alert()
}

// Suspend keeps the thread from running until Resume. The world is stopped.
func (t *Interpreter) Suspend() {
	if t.resumed == nil {
		t.resumed = make(chan struct{})
	}
	t.alert()
}

// Resume ends the thread's suspension, if any. The world is stopped.
func (t *Interpreter) Resume() {
	if t.resumed != nil {
		close(t.resumed)
		t.resumed = nil
	}
}

// alert makes the thread look at its requests at its next branch or call.
func (t *Interpreter) alert() {
	t.asked = true
	t.budget = min(t.budget, 0)
}

// IsSuspended reports whether the thread is suspended. The caller must be in Java state.
func (t *Interpreter) IsSuspended() bool { return t.resumed != nil }

// heed waits out any suspension, and returns the exception to throw: the one asked for, or else err.
func (t *Interpreter) heed(err error) error {
	for t.resumed != nil {
		resumed := t.resumed
		t.Waiting(func() { <-resumed })
	}
	if d := t.Machine.Debugger; d != nil {
		if changed := t.pausing(t.bci(), func() { d.Heed(t) }); changed != nil {
			t.alert() // The other requests wait until the next branch or call.
			return changed
		}
	}
	exception := t.exception
	t.requests = requests{}
	if exception == heap.Null {
		return err
	}
	t.Keep(exception)
	return t.Raise(exception)
}
