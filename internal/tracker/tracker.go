// Package tracker turns what class loading does into the events of package trace. It adds what the
// loader does not know: which instruction is responsible, and how a request passed from loader to loader.
//
// Every load, failed look-up, link, initialisation and unload goes through here, whatever tier is running.
// While nobody listens, each costs a call and a branch, and a class keeps only the cause of its loading.
package tracker

import (
	"time"

	"gojava/internal/class"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A Tracker follows the class loading of one VM. The zero value has no listener.
type Tracker struct {
	listener trace.Listener
	unheard  trace.Kinds

	initializers initializers
}

// Listen replaces the listener, which does without some events unless they carry an error. No Java
// thread may be running.
func (tr *Tracker) Listen(listener trace.Listener, unheard trace.Kinds) {
	tr.listener, tr.unheard = listener, unheard
}

func (tr *Tracker) hears(kind trace.Kind, err error) bool {
	return tr.listener != nil && (err != nil || !tr.unheard.Has(kind))
}

// Unloaded reports a class that is gone. The world is stopped, and its loader's object may be dead.
func (tr *Tracker) Unloaded(c *class.Class) {
	if !c.IsDefined() || !tr.hears(trace.Unload, nil) {
		return
	}
	described := c.Loader.Described.Load()
	if described == nil {
		described = &trace.Loader{Name: c.Loader.String()}
	}
	tr.listener(&trace.Event{
		Kind: trace.Unload, Class: c.String(), Loader: described, Source: c.Source, Cause: trace.Cause{Reason: trace.Unreachable}, Time: time.Now(),
	})
}

// A Follower is the [loader.Observer] of one thread.
type Follower struct {
	tracker  *Tracker
	env      *java.Env
	depth    int       // How many steps of loading, linking and initialising are open.
	requests []request // What loaders are being asked for, outermost first. Kept only for a listener.
	origins  []origin  // The VM's own requests, outermost first.
}

// Follow returns the follower of a thread.
func (tr *Tracker) Follow(env *java.Env) *Follower { return &Follower{tracker: tr, env: env} }

// Begin implements [loader.Observer].
func (f *Follower) Begin(e loader.Event) {
	f.Report(e)
	f.depth++
}

// End implements [loader.Observer].
func (f *Follower) End() { f.depth-- }

// Report implements [loader.Observer].
func (f *Follower) Report(e loader.Event) {
	if e.Kind == trace.Load && e.Err == nil {
		f.keepCause(e.About.Class)
	}
	switch {
	case f.tracker.listener == nil:
		return
	case e.Kind == trace.Init, e.Kind == trace.InitDone:
		f.noteInitializer(e)
	case e.Kind == trace.Miss && e.Err != nil && f.env.Is(e.Err, throw.LinkageError):
		return // The class was found but is faulty, and has had its event.
	case e.Kind == trace.Miss, e.Kind == trace.Loading, e.Kind == trace.Load:
		f.dropReturned(e.About.Name, 0)
	}
	f.emit(e)
}

// Failed reports an error that is becoming an object, if a class is to blame for it.
func (f *Follower) Failed(err *throw.Exception) {
	if blamed, ok := err.Detail.(*fault.Fault); ok {
		f.emit(loader.Event{Kind: trace.Fail, About: blamed.About, Why: loader.Why{Reason: trace.Use}, Err: err})
	}
}

func (f *Follower) emit(e loader.Event) {
	if !f.tracker.hears(e.Kind, e.Err) {
		return
	}
	event := f.newEvent(e.Kind, e.About.Loader)
	event.Class, event.Source = e.About.String(), e.About.Source
	event.Agents = e.About.Agents
	if e.Kind.Ends() {
		event.Depth--
	}
	isLoading := e.Kind == trace.Loading || e.Kind == trace.Load || e.Kind == trace.Delegate || e.Kind == trace.Miss
	var at class.Frame
	if r := f.requestFor(e.About.Name); r != nil && isLoading {
		at = r.at
		event.Cause, event.Hops = cause(e.Kind, r.why, at), r.hops
	} else {
		at = f.responsibleFrame(e.Why)
		event.Cause = cause(e.Kind, e.Why, at)
	}
	if e.Err != nil {
		event.Err, event.Fault = describeError(e)
		if blamed := fault.Of(e.Err); blamed != nil && event.Fault != nil && e.Kind != trace.InitDone {
			event.Fault.Transformed = blameAgents(blamed, at)
		}
	}
	if (e.Err != nil || e.Kind == trace.Miss) && !event.Declined() {
		event.Asker, event.Context = partyAt(at), f.contextLoader()
	}
	f.tracker.listener(event)
}

func (f *Follower) newEvent(kind trace.Kind, l *class.Loader) *trace.Event {
	return &trace.Event{Kind: kind, Loader: describeLoader(l), Thread: f.env.Name(), ThreadID: f.env.LockID, Depth: f.depth, Time: time.Now(), Stack: f.stack}
}
