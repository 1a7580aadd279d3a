package loader

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/trace"
)

// Why is the reason for loading, linking or initialising a class, and the class that needs it, if any.
type Why struct {
	Reason trace.Reason
	For    *Class
}

// A request is a class that is being asked of a loader.
type request struct {
	loader *Loader
	name   string
	why    Why
}

// request notes why the VM asks for a class, until the function that it returns is called. The
// answer comes back through Java code, where the reason would otherwise be lost.
func (t *Thread) request(l *Loader, name string, why Why) (done func()) {
	t.report(trace.Delegate, subject{name: name, loader: l}, why, nil)
	t.requests = append(t.requests, request{l, name, why})
	return func() { t.requests = slices.Delete(t.requests, len(t.requests)-1, len(t.requests)) }
}

// whyLoading returns the reason of the outermost request for a class.
func (t *Thread) whyLoading(name string) Why {
	for _, r := range t.requests {
		if r.name == name {
			return r.why
		}
	}
	return Why{Reason: trace.LoadClass}
}

// A subject is what an event is about, which need not have become a class.
type subject struct {
	class        *Class
	name, source string
	loader       *Loader
}

func (c *Class) subject() subject { return subject{c, c.Name, c.Source, c.Loader} }

// report is the one point that every event of class loading passes.
func (t *Thread) report(kind trace.Kind, about subject, why Why, err error) {
	if t.Classes.Listener != nil {
		t.Classes.Listener(t.event(kind, about, why, err))
	}
}

func (t *Thread) event(kind trace.Kind, about subject, why Why, err error) *trace.Event {
	e := about.event(kind)
	e.Thread, e.Err, e.Cause.Reason = t.Runner.Name(), err, why.Reason
	if t.Launching && why.Reason == trace.Reflection {
		e.Cause.Reason = trace.MainClass
	}
	switch why.Reason {
	case trace.Superclass, trace.Interface, trace.Verification:
		e.Cause.Class = why.For.String()
	default:
		e.Cause.Site = t.Runner.Site()
	}
	return e
}

func (s subject) event(kind trace.Kind) *trace.Event {
	e := &trace.Event{Kind: kind, Class: classfile.BinaryName(classfile.ToUTF8(s.name)), Loader: s.loader.String(), Source: s.source}
	if s.class != nil {
		e.Class = s.class.String()
	}
	return e
}
