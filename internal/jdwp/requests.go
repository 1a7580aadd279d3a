package jdwp

import (
	"slices"
	"strings"
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// A request asks for the events of one kind that pass its filters.
type request struct {
	id      int
	kind    eventKind
	policy  suspendPolicy
	filters []func(*event) bool // In the debugger's order, which matters for a count.
	expired atomic.Bool

	// What the filters say of where an event can happen.
	classFilters []func(*class.Class) bool
	at           class.Frame
	field        *class.Field
	step         *step
}

// matches applies the filters, and so counts the event.
func (r *request) matches(e *event) bool {
	return !r.expired.Load() && !slices.ContainsFunc(r.filters, func(passes func(*event) bool) bool { return !passes(e) })
}

func (r *request) admits(c *class.Class) bool {
	return !slices.ContainsFunc(r.classFilters, func(passes func(*class.Class) bool) bool { return !passes(c) })
}

func setRequest(c *command) {
	r := &request{kind: eventKind(c.in.Byte()), policy: suspendPolicy(c.in.Byte())}
	switch r.kind {
	case singleStep, breakpoint, exception, threadStart, threadDeath, classPrepare, classUnload, fieldAccess, fieldModification, vmDeath:
	default:
		c.require(methodEntry <= r.kind && r.kind <= monitorWaited, invalidEventType)
	}
	c.each(func() { r.filters = append(r.filters, c.filter(r)) })
	c.require(r.policy <= suspendAll, illegalArgument)
	c.require((r.kind == singleStep) == (r.step != nil), illegalArgument)
	c.require(r.kind != breakpoint || r.at.Method != nil, illegalArgument)
	if !c.require((r.kind == fieldAccess || r.kind == fieldModification) == (r.field != nil), illegalArgument) {
		return
	}
	c.lastRequest++
	r.id = c.lastRequest
	c.requests[r.kind] = append(c.requests[r.kind], r)
	if r.step != nil {
		r.step.thread.follow(r.step)
		c.restart(r.step, c.own.Interpreter)
	}
	if r.field != nil {
		c.own.Watch(r.field)
	}
	c.rearm(r)
	c.out.Int(r.id)
}

// filter reads a modifier of a request.
func (c *command) filter(r *request) func(*event) bool {
	byClass := func(passes func(*class.Class) bool) func(*event) bool {
		r.classFilters = append(r.classFilters, passes)
		return func(e *event) bool { return e.class != nil && passes(e.class) }
	}
	switch modifier := c.in.Byte(); modifier {
	case countModifier:
		var left atomic.Int64
		left.Store(int64(c.in.Int()))
		c.require(left.Load() > 0, invalidCount)
		return func(*event) bool { return left.Add(-1) == 0 && !r.expired.Swap(true) }
	case threadOnly:
		id := objectID(c.in.Long())
		c.require(c.objects.byID[id] != nil, invalidThread)
		return func(e *event) bool { return e.thread != nil && c.objects.is(id, e.thread.Self) }
	case platformThreadsOnly:
		return func(e *event) bool { return e.thread != nil && !e.thread.IsVirtual() }
	case classOnly:
		super := c.class()
		return byClass(func(k *class.Class) bool { return k.IsSubtypeOf(super) })
	case classMatch, classExclude:
		pattern := c.in.Text()
		return byClass(func(k *class.Class) bool { return matchesPattern(k.String(), pattern) == (modifier == classMatch) })
	case sourceNameMatch:
		pattern := c.in.Text()
		return byClass(func(k *class.Class) bool {
			return slices.ContainsFunc(sourceNames(k.File), func(name string) bool { return matchesPattern(name, pattern) })
		})
	case locationOnly:
		at := c.location()
		r.at = at
		return func(e *event) bool { return e.at.BCI == at.BCI && isSameMethod(e.at.Method, at.Method) }
	case exceptionOnly:
		return c.exceptionFilter()
	case fieldOnly:
		c.class()
		f := c.field()
		r.field = f
		return func(e *event) bool { return e.field == f }
	case stepModifier:
		s := &step{request: r, thread: c.thread(), size: c.in.Int(), depth: c.in.Int(), methods: map[*class.Method]bool{}}
		c.require(stepMin <= s.size && s.size <= stepLine && stepInto <= s.depth && s.depth <= stepOut, illegalArgument)
		r.step = s
		return func(e *event) bool { return e.step == s }
	case instanceOnly:
		id := objectID(c.in.Long())
		return func(e *event) bool { return c.objects.is(id, e.instance()) }
	case conditionalModifier: // The protocol keeps it for the future.
		c.fail(notImplemented)
	}
	c.fail(illegalArgument)
	return nil
}

func (c *command) exceptionFilter() func(*event) bool {
	var super *class.Class
	if mirror := c.objectOrNull(); mirror != heap.Null {
		super = c.mirrored(mirror)
	}
	caught, uncaught := c.in.Bool(), c.in.Bool()
	return func(e *event) bool {
		if e.thrown == nil || super != nil && !e.thrown.IsSubtypeOf(super) {
			return false
		}
		isCaught := e.handler().Method != nil
		return caught && isCaught || uncaught && !isCaught
	}
}

// is reports whether an ID names an object.
func (t *objectTable) is(id objectID, ref heap.Ref) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	h := t.byID[id]
	return h != nil && h.ref == ref || id == 0 && ref == heap.Null
}

// matchesPattern reports whether a name fits a pattern, which may start or end with a star.
func matchesPattern(name, pattern string) bool {
	if suffix, ok := strings.CutPrefix(pattern, "*"); ok {
		return strings.HasSuffix(name, suffix)
	}
	if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
		return strings.HasPrefix(name, prefix)
	}
	return name == pattern
}

func clearRequest(c *command) {
	kind, id := eventKind(c.in.Byte()), c.in.Int()
	c.clearRequests(kind, func(r *request) bool { return r.id == id })
}

func clearAllBreakpoints(c *command) {
	c.clearRequests(breakpoint, func(*request) bool { return true })
}

// clearRequests deletes the requests of a kind that pass a test. The world is stopped.
func (s *session) clearRequests(kind eventKind, test func(*request) bool) {
	for _, r := range s.requests[kind] {
		if !test(r) {
			continue
		}
		r.expired.Store(true)
		if r.step != nil && r.step.thread.step == r.step {
			r.step.thread.follow(nil)
		}
		s.rearm(r)
	}
	s.requests[kind] = slices.DeleteFunc(s.requests[kind], test)
}

// rearm follows the setting or clearing of a request.
func (s *session) rearm(r *request) {
	var affected []*class.Method
	switch r.kind {
	case breakpoint:
		for v := range r.at.Method.Class.Versions() {
			if slot := int(r.at.Method.Slot); slot < len(v.Methods) {
				affected = append(affected, &v.Methods[slot])
			}
		}
	case singleStep:
		for m := range r.step.methods {
			affected = append(affected, m)
		}
	case methodEntry, methodExit, methodExitWithValue:
		for _, c := range s.listedClasses(r.admits) {
			for v := range c.Versions() {
				for i := range v.Methods {
					affected = append(affected, &v.Methods[i])
				}
			}
		}
	}
	s.own.Rearm(affected)
}

// Probes implements [interp.Debugger].
func (a *Agent) Probes(m *class.Method) func(in *ir.Insn) bool {
	s := a.session
	if s == nil {
		return nil
	}
	wanted := func(kind eventKind, test func(*request) bool) bool {
		return slices.ContainsFunc(s.requests[kind], func(r *request) bool { return !r.expired.Load() && test(r) })
	}
	admits := func(r *request) bool { return r.admits(m.Class) }
	isHere := func(r *request) bool { return isSameMethod(m, r.at.Method) }
	stepped := wanted(singleStep, func(r *request) bool { return r.step.methods[m] })
	entries, exits := wanted(methodEntry, admits), wanted(methodExit, admits) || wanted(methodExitWithValue, admits)
	if !stepped && !entries && !exits && !wanted(breakpoint, isHere) {
		return nil
	}
	return func(in *ir.Insn) bool {
		return stepped || entries && in.Aux == ir.EntryProbe || exits && in.Aux == ir.ExitProbe ||
			wanted(breakpoint, func(r *request) bool { return in.X <= int32(r.at.BCI) && int32(r.at.BCI) < in.Y && isHere(r) })
	}
}

// Watches implements [interp.Debugger].
func (a *Agent) Watches(f *class.Field) bool {
	s := a.session
	isOn := func(r *request) bool { return r.field == f }
	return s != nil && (slices.ContainsFunc(s.requests[fieldAccess], isOn) || slices.ContainsFunc(s.requests[fieldModification], isOn))
}
