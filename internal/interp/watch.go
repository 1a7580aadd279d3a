package interp

import (
	"iter"

	"gojava/internal/heap"
	"gojava/internal/ir"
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
	if !m.IsLookup() {
		return next
	}
	return func(t *Thread, a Args) (heap.Value, bool, error) {
		if t.EnterLookup(a[0].Ref(), a[1].Ref()); next != nil {
			return next(t, a)
		}
		return heap.Void, false, nil
	}
}

// Callers implements [loader.Runner].
func (t *Thread) Callers() iter.Seq2[*loader.Method, ir.BCI] {
	return func(yield func(*loader.Method, ir.BCI) bool) {
		for f := range t.Frames() {
			if !yield(f.Method, f.BCI) {
				return
			}
		}
	}
}

// FramesOf implements [loader.Runner].
func (t *Thread) FramesOf(thrown *loader.Thrown) iter.Seq2[*loader.Method, ir.BCI] {
	return func(yield func(*loader.Method, ir.BCI) bool) {
		b := t.Backtrace(t.Heap.Load(thrown.Ref, t.Machine.throwables.backtrace))
		for i := range b.Len() {
			if f := b.Frame(i); !yield(f.Method, f.BCI) {
				return
			}
		}
	}
}
