// Package session asks the optional libraries of a desktop session what java asks them: GIO for a file's
// content type and for proxies, and libmagic for the type that a file's bytes suggest.
//
// A library is opened when first wanted, and never closed. Without it, as in the static build, a
// question has no answer.
package session

import "gojava/internal/sys/c"

// A library is a shared object that is open on a thread.
type library struct {
	thread *c.Thread
	handle c.Library
}

// with runs f if the library with a name can be opened, and reports whether it could.
func with(name string, f func(library)) bool {
	opened := false
	err := c.With(func(t *c.Thread) {
		handle, err := t.Open(name, c.Lazy)
		opened = err == nil
		if opened {
			f(library{t, handle})
		}
	})
	return err == nil && opened
}

// call calls a function of the library, or of one that it depends on.
//
//go:uintptrescapes
func (l library) call(function string, args ...uintptr) uintptr {
	return l.thread.Call(l.thread.Symbol(l.handle, function), args...)
}
