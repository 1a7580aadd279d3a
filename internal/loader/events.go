package loader

import (
	"gojava/internal/class"
	"gojava/internal/trace"
)

// Why is the reason for loading, linking or initialising a class, and the class that needs it, if any.
type Why struct {
	Reason trace.Reason
	For    *class.Class
}

// An Event is something that happens to a class.
type Event struct {
	Kind  trace.Kind
	About class.Subject
	Why   Why
	Err   error // If the step failed.
}

// An Observer hears all that class loading does on one thread. It must not run Java code.
type Observer interface {
	// Begin reports the start of loading, linking or initialising a class. Whatever comes before
	// the matching End is a part of that step.
	Begin(e Event)
	// Report reports the outcome of the innermost step, or a miss. A step that another thread has
	// finished first has none.
	Report(e Event)
	End()

	// BeginRequest reports that the VM asks a loader for a name. EndRequest follows, whatever the answer.
	BeginRequest(l *class.Loader, name string, why Why)
	EndRequest()

	// BeginWait reports that the thread is about to wait for another to initialise a class.
	BeginWait(c *class.Class, why Why)
	EndWait()
}

type nobody struct{}

func (nobody) Begin(Event)                             {}
func (nobody) Report(Event)                            {}
func (nobody) End()                                    {}
func (nobody) BeginRequest(*class.Loader, string, Why) {}
func (nobody) EndRequest()                             {}
func (nobody) BeginWait(*class.Class, Why)             {}
func (nobody) EndWait()                                {}

// Observer returns the thread's observer.
func (t *Context) Observer() Observer { return t.observer }

// SetObserver replaces the thread's observer, with one that passes all events on to it.
func (t *Context) SetObserver(o Observer) { t.observer = o }
