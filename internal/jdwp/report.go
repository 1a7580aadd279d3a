package jdwp

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jdwp/wire"
)

// An event is something that has happened, as filters see it.
type event struct {
	kind   eventKind
	thread *debuggee    // Nil if it has happened on none of the program's.
	class  *class.Class // That of the location, or the one that is prepared or unloaded.
	at     class.Frame

	field   *class.Field
	holder  heap.Ref // Of a field that is not static.
	thrown  *class.Class
	handler func() class.Frame
	step    *step

	write func(*encoder) // What follows the request's ID.
}

// instance returns the object that an instance filter is about.
func (e *event) instance() heap.Ref {
	if e.field != nil || e.at.Method == nil {
		return e.holder
	}
	return thisOf(e.thread.DebugFrames()[0])
}

// located returns an event whose data are its thread, its location, and what rest writes unless it is nil.
func located(kind eventKind, d *debuggee, at class.Frame, rest func(*encoder)) *event {
	return &event{kind: kind, thread: d, class: at.Method.Class, at: at, write: func(w *encoder) {
		w.object(d.Self)
		w.location(at)
		if rest != nil {
			rest(w)
		}
	}}
}

// A match is an event that a request asks for.
type match struct {
	*event
	request *request
}

func (s *session) match(events ...*event) (matches []match) {
	for _, e := range events {
		for _, r := range s.requests[e.kind] {
			if r.matches(e) {
				matches = append(matches, match{e, r})
			}
		}
	}
	return matches
}

func policyOf(matches []match) (policy suspendPolicy) {
	for _, m := range matches {
		policy = max(policy, m.request.policy)
	}
	return policy
}

// report sends what has been asked for of the events that a thread has met in one place, and returns
// when the thread may go on.
func (s *session) report(d *debuggee, matches []match) {
	if len(matches) == 0 {
		return
	}
	d.Waiting(s.conn.AwaitRoom)
	for sent := false; !sent; {
		d.heed() // Another thread's event may have suspended this one.
		deliver := func() {
			sent = d.suspensions == 0
			if sent && s.session == s {
				s.send(d, slices.DeleteFunc(matches, s.isWithdrawn))
			}
		}
		if policyOf(matches) == suspendNone {
			deliver()
		} else {
			d.StopTheWorld(deliver)
		}
	}
	d.heed()
}

func (s *session) isWithdrawn(m match) bool {
	return m.request.id != 0 && !slices.Contains(s.requests[m.kind], m.request)
}

// send suspends threads and queues an event set. The world is stopped, unless no thread is to be suspended.
func (s *session) send(d *debuggee, matches []match) {
	if len(matches) == 0 {
		return
	}
	policy := policyOf(matches)
	switch {
	case policy == suspendEventThread && d != nil:
		d.suspend()
	case policy != suspendNone:
		policy = suspendAll
		s.suspendAll()
	}
	if d != nil && policy != suspendNone {
		d.atEvent = true
	}
	w := s.encoder()
	w.Byte(byte(policy))
	list(&w, matches, func(m match) {
		w.Byte(byte(m.kind))
		w.Int(m.request.id)
		m.write(&w)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastEvent++
	p := wire.Packet{ID: s.lastEvent, Code: compositeCommand, Data: w.Data}
	if s.holding {
		s.heldEvents = append(s.heldEvents, p)
	} else {
		s.conn.Send(p)
	}
}
