package tracker

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/trace"
)

// enterResourceLookup makes an event only for the outermost of the calls by which loaders pass a look-up on.
func (f *Follower) enterResourceLookup(receiver, name heap.Ref) {
	if name == heap.Null || !f.tracker.hears(trace.Resource, nil) {
		return
	}
	var at class.Frame
	reason, entered := trace.GetResource, false
	for frame := range f.env.Frames() {
		m := frame.Method
		switch {
		case !entered:
			entered = true
			if m.Name == "getResources" {
				reason = trace.GetResources
			}
			continue
		case m.IsResourceLookup():
			return
		case strings.HasPrefix(m.Class.Name, "java/util/ServiceLoader"):
			reason = trace.Service
		case strings.HasPrefix(m.Class.Name, "java/util/ResourceBundle"):
			reason = trace.Bundle
		}
		if !looksUpForOthers(m) {
			at = frame
			break
		}
	}
	event := f.newEvent(trace.Resource, f.env.Classes.LoaderOf(receiver))
	event.Resource, event.Cause, event.Asker = f.env.GoString(name), trace.Cause{Reason: reason, Site: siteOf(at)}, partyAt(at)
	event.Context = f.contextLoader()
	f.tracker.listener(event)
}

// looksUpForOthers reports whether a method only passes on its caller's wish for a resource. The streams
// and iterators of java.util stand between a ServiceLoader and its user.
func looksUpForOthers(m *class.Method) bool {
	c := m.Class
	return m.IsHidden() || c.Hidden || loadsForOthers(c) || c.Ancestor(class.ClassLoaderClass) != nil && !m.IsStatic() ||
		c.Loader.IsBoot() && (c.Package == "java/util" || c.Package == "java/util/stream" || c.Package == "java/lang")
}
