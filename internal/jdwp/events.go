package jdwp

import (
	"slices"
	"sync"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/ir"
	"gojava/internal/java"
	"gojava/internal/object"
)

// asked returns the session and a thread's debuggee if there are requests of a kind, and else nil.
func (a *Agent) asked(t *interp.Interpreter, kind eventKind) (*session, *debuggee) {
	if s := a.session; s != nil && len(s.requests[kind]) > 0 {
		return s, s.debuggeeOf(t.Self)
	}
	return nil, nil
}

func (s *session) announceStart(main *exec.JavaThread) {
	unasked := new(request)
	if s.options.Suspend {
		unasked.policy = suspendAll
	}
	s.send(s.debuggeeOf(main.Self), []match{{&event{kind: vmStart, write: func(w *encoder) { w.object(main.Self) }}, unasked}})
}

// Dying tells the debugger that the VM is about to halt, and returns when that has let it go.
func (a *Agent) Dying(t *java.Env) {
	s := a.session
	if s == nil {
		return
	}
	a.dying.Store(true)
	e := &event{kind: vmDeath, write: func(*encoder) {}}
	matches := append(s.match(e), match{e, new(request)})
	if d := s.debuggeeOf(t.Self); d != nil {
		s.report(d, matches)
	} else {
		t.StopTheWorld(func() { s.send(nil, matches) })
	}
	s.conn.Close()
}

// Sweep follows the marking of each collection, with the classes that it has unloaded. The world is stopped.
func (a *Agent) Sweep(live func(heap.Ref) bool, unloaded []*class.Class) {
	s := a.session
	if s == nil {
		return
	}
	s.objects.sweep(live)
	for ref, d := range s.debuggees {
		if s.threads.Of(ref) != d.JavaThread {
			delete(s.debuggees, ref)
		}
	}
	for _, c := range unloaded {
		if !c.IsArray() {
			s.send(nil, s.match(&event{kind: classUnload, class: c, write: func(w *encoder) { w.Text(signatureOf(c)) }}))
		}
	}
}

// Started implements [interp.Debugger].
func (a *Agent) Started(t *interp.Interpreter) {
	a.threadEvent(t, threadStart)
	a.Heed(t)
}

// Ending implements [interp.Debugger].
func (a *Agent) Ending(t *interp.Interpreter) { a.threadEvent(t, threadDeath) }

func (a *Agent) threadEvent(t *interp.Interpreter, kind eventKind) {
	if s, d := a.asked(t, kind); d != nil {
		s.report(d, s.match(&event{kind: kind, thread: d, write: func(w *encoder) { w.object(d.Self) }}))
	}
}

// Prepared implements [interp.Debugger].
func (a *Agent) Prepared(t *interp.Interpreter, c *class.Class) {
	s, d := a.asked(t, classPrepare)
	if s == nil {
		return
	}
	self := heap.Null
	if d != nil {
		self = d.Self
	}
	matches := s.match(&event{kind: classPrepare, thread: d, class: c, write: func(w *encoder) {
		w.object(self)
		w.taggedClass(c)
		w.Text(signatureOf(c))
		w.status(c)
	}})
	if d != nil {
		s.report(d, matches)
	} else if len(matches) > 0 {
		t.StopTheWorld(func() { s.send(nil, matches) })
	}
}

// Reached implements [interp.Debugger].
func (a *Agent) Reached(t *interp.Interpreter, site interp.Site) {
	s, d := a.session, a.current(t)
	if d == nil {
		return
	}
	var events []*event
	if site.Enters {
		events = append(events, located(methodEntry, d, site.Frame, nil))
	}
	if step := d.step; step != nil && step.endsAt(site) {
		e := located(singleStep, d, site.Frame, nil)
		e.step = step
		events = append(events, e)
		t.StopTheWorld(func() { s.restart(step, t) })
	}
	if !site.Forced && slices.ContainsFunc(s.requests[breakpoint], func(r *request) bool { return r.at.BCI == site.BCI }) {
		events = append(events, located(breakpoint, d, site.Frame, nil))
	}
	if site.Returns {
		kind := classfile.KindOf(classfile.ReturnType(site.Method.Descriptor))
		events = append(events, located(methodExit, d, site.Frame, nil))
		events = append(events, located(methodExitWithValue, d, site.Frame, func(w *encoder) { w.value(kind, site.Result) }))
	}
	s.report(d, s.match(events...))
}

// Accessing implements [interp.Debugger].
func (a *Agent) Accessing(t *interp.Interpreter, f *class.Field, holder heap.Ref, newValue *heap.Value) {
	kind := fieldAccess
	if newValue != nil {
		kind = fieldModification
	}
	s, d := a.asked(t, kind)
	if d == nil {
		return
	}
	if f.IsStatic() {
		holder = heap.Null
	}
	e := located(kind, d, innermost(t), func(w *encoder) {
		w.taggedClass(f.Class)
		w.member(f.Class, f.Slot)
		w.taggedObject(holder)
		if newValue != nil {
			w.value(f.Kind, *newValue)
		}
	})
	e.field, e.holder = f, holder
	s.report(d, s.match(e))
}

func innermost(t *interp.Interpreter) (at class.Frame) {
	for at = range t.Frames() {
		break
	}
	if at.BCI == ir.NoBCI {
		at.BCI = 0
	}
	return at
}

// WatchesExceptions implements [interp.Debugger].
func (a *Agent) WatchesExceptions() bool {
	return a.session != nil && len(a.session.requests[exception]) > 0
}

// Throwing implements [interp.Debugger].
func (a *Agent) Throwing(t *interp.Interpreter, thrown *object.Thrown) {
	s, d := a.asked(t, exception)
	if d == nil {
		return
	}
	handler := sync.OnceValue(func() class.Frame { return handlerOf(t, thrown.Class) })
	e := located(exception, d, innermost(t), func(w *encoder) {
		w.taggedObject(thrown.Ref)
		w.location(handler())
	})
	e.thrown, e.handler = thrown.Class, handler
	s.report(d, s.match(e))
}

// handlerOf returns where an exception will be caught, or no method. It resolves no catch type, as that
// would load classes sooner than the program does.
func handlerOf(t *interp.Interpreter, thrown *class.Class) class.Frame {
	for f := range t.Frames() {
		code, _ := f.Method.Code()
		for _, h := range code.Handlers {
			if f.BCI < ir.BCI(h.Start) || f.BCI >= ir.BCI(h.End) {
				continue
			}
			if h.CatchType == 0 || isNamedSubtype(thrown, f.Method.Version.File.Pool.ClassName(h.CatchType), f.Method.Class.Loader) {
				return class.Frame{Method: f.Method, BCI: ir.BCI(h.Target)}
			}
		}
	}
	return class.Frame{}
}

// Synchronizing implements [interp.Debugger].
func (a *Agent) Synchronizing(t *interp.Interpreter, m interp.MonitorEvent) {
	kind := monitorContendedEnter
	if m.Waits {
		kind = monitorWait
	}
	if m.Done {
		kind++
	}
	s, d := a.asked(t, kind)
	if d == nil {
		return
	}
	at := innermost(t)
	s.report(d, s.match(&event{kind: kind, thread: d, class: at.Method.Class, at: at, write: func(w *encoder) {
		w.object(d.Self)
		w.taggedObject(m.Object)
		w.location(at)
		switch kind {
		case monitorWait:
			w.Long(uint64(m.Millis))
		case monitorWaited:
			w.Bool(m.TimedOut)
		}
	}}))
}
