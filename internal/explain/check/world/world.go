// Package world loads the classes of a path with the VM's own loader, and runs none of them.
//
// A [Catalog] says where each class is, and a [Graph] which classes name which. Both are small, and
// last for a whole check. A [World] has the classes that are loaded, and is replaced when it grows large.
package world

import (
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/config"
	"gojava/internal/explain/search"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/thread"
)

// A World is a VM without an interpreter: a heap for the Class objects, and the built-in loaders.
type World struct {
	*Catalog
	registry *thread.Registry
	loading  *loader.System
	classes  *class.Universe
	App      *class.Loader
	objects  []heap.Ref // The stand-ins for Module objects.

	winners  readings
	failures sync.Map   // From an internal name to a *loadFailure.
	walking  sync.Mutex // Held by a hierarchyWalk. Another would not see a circle of which half is recorded.

	inherited map[string]*search.Copy // From earlier worlds, by internal name. It does not change.

	FilesRead, BytesRead atomic.Int64 // Outside the JDK.
}

// New returns one that has loaded only what a VM starts with.
func New(classes *Catalog, cfg *config.Config) (*World, error) {
	w := &World{Catalog: classes, registry: thread.NewRegistry(), winners: readings{byName: map[string]*reading{}}}
	const roomy = 1 << 30 // Nothing dies, so collecting would only take time.
	h, err := heap.New(heap.Options{Max: 2 * roomy, Initial: roomy, Hooks: w, World: w.registry})
	if err != nil {
		return nil, err
	}
	w.registry.Attach(h)
	return w, w.defineLoaders(h, cfg)
}

// Close frees the memory that Go's collector does not see.
func (w *World) Close() error { return errors.Join(w.classes.Heap.Close(), w.classes.Close()) }

// NewThread returns a thread in Java state, which the caller must make exit.
func (w *World) NewThread() (*loader.Context, error) {
	t, err := w.registry.New(1<<12, nil) // It runs no method, so its stack stays empty.
	if err != nil {
		return nil, err
	}
	t.Enter()
	return new(w.loading.NewContext(t, nil, nil)), nil
}

// Roots implements [heap.Hooks].
func (w *World) Roots(visit func(heap.Ref)) {
	w.classes.Roots(visit)
	for _, ref := range w.objects {
		visit(ref)
	}
}

// Sweep implements [heap.Hooks]. The built-in loaders hold nothing weakly.
func (w *World) Sweep(func(heap.Ref) bool, bool) {}

// Pending implements [heap.Hooks]. Only Java code makes References.
func (w *World) Pending([]heap.Ref) {}

// IsOwn reports whether a class comes from outside the JDK.
func (w *World) IsOwn(c *class.Class) bool { return w.Own[c.Source] }

// A tier is the [class.Source] of one built-in loader.
type tier struct {
	*World
	loader string
}

func (t tier) Find(name, _ string) ([]byte, string, error) {
	if failure := t.failureOf(name); failure != nil {
		if t.Path.TierOf(failure.loader) != t.loader {
			return nil, "", fs.ErrNotExist
		}
		thrown := *failure.err // A copy, since the loader adds to an error on its way up.
		return nil, "", &thrown
	}
	if c := t.winner(name); c != nil && t.Path.TierOf(c.Loader) == t.loader {
		return c.Data, c.Source, c.Err
	}
	return nil, "", fs.ErrNotExist
}

// Vouches implements [loader.Voucher], for the classes that have linked in an earlier world.
func (t tier) Vouches(name string) bool { return t.Graph.Knows(classfile.ToUTF8(name), Linked) }
