package tracker

import (
	"gojava/internal/class"
	"gojava/internal/java"
	"gojava/internal/trace"
)

// LibraryLoaded reports a native library that a class has loaded, before its JNI_OnLoad runs.
func LibraryLoaded(t *java.Env, path string, from *class.Class) {
	f, followed := t.Observer().(*Follower)
	if !followed || !f.tracker.hears(trace.Library, nil) {
		return
	}
	event := f.newEvent(trace.Library, from.Loader)
	event.Library, event.Cause = path, trace.Cause{Reason: trace.LoadLibrary, Site: trace.Site{Class: from.String()}}
	for frame := range t.Frames() {
		if frame.Method.Class == from {
			event.Cause.Site, event.Asker = siteOf(frame), partyAt(frame)
			break
		}
	}
	f.tracker.listener(event)
}
