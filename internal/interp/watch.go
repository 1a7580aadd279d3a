package interp

import (
	"gojava/internal/heap"
	"gojava/internal/loader"
)

// WatchLookups lets the listener see the requests that Java code puts to loaders, and their misses.
// It must be called before any Java code runs.
func (m *Machine) WatchLookups() {
	m.Binder, m.watching = watcher{m.Binder}, true
}

// A watcher adds a hook to every loadClass method, the program's own included.
type watcher struct{ Binder }

func (w watcher) Hook(m *loader.Method) Hook {
	next := w.Binder.Hook(m)
	if !m.IsLoadClass() {
		return next
	}
	return func(t *Thread, a Args) (heap.Value, bool, error) {
		t.follower.EnterLoadClass(a[0].Ref(), a[1].Ref())
		if next != nil {
			return next(t, a)
		}
		return heap.Void, false, nil
	}
}
