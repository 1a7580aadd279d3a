package check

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

// A world is a VM without an interpreter: a heap for the Class objects, and the built-in loaders.
type world struct {
	*catalog
	registry *thread.Registry
	loading  *loader.System
	classes  *class.Universe
	app      *class.Loader
	objects  []heap.Ref // The stand-ins for Module objects.

	winners  sync.Map   // From an internal name to a *reading.
	failures sync.Map   // From an internal name to a *loadFailure.
	walking  sync.Mutex // Held by a hierarchyWalk. Another would not see a circle of which half is recorded.

	inherited map[string]*search.Copy // From earlier worlds, by internal name. It does not change.

	filesRead, bytesRead atomic.Int64 // Outside the JDK.
}

func newWorld(classes *catalog, cfg *config.Config) (*world, error) {
	w := &world{catalog: classes, registry: thread.NewRegistry()}
	const roomy = 1 << 30 // Nothing dies, so collecting would only take time.
	h, err := heap.New(heap.Options{Max: 2 * roomy, Initial: roomy, Hooks: w, World: w.registry})
	if err != nil {
		return nil, err
	}
	w.registry.Attach(h)
	return w, w.defineLoaders(h, cfg)
}

// close frees the memory that Go's collector does not see.
func (w *world) close() error { return errors.Join(w.classes.Heap.Close(), w.classes.Close()) }

func (w *world) newThread() (*loader.Context, error) {
	t, err := w.registry.New(1<<12, nil) // It runs no method, so its stack stays empty.
	if err != nil {
		return nil, err
	}
	t.Enter()
	return new(w.loading.NewContext(t, nil, nil)), nil
}

// Roots implements [heap.Hooks].
func (w *world) Roots(visit func(heap.Ref)) {
	w.classes.Roots(visit)
	for _, ref := range w.objects {
		visit(ref)
	}
}

// Sweep implements [heap.Hooks]. The built-in loaders hold nothing weakly.
func (w *world) Sweep(func(heap.Ref) bool, bool) {}

// Pending implements [heap.Hooks]. Only Java code makes References.
func (w *world) Pending([]heap.Ref) {}

// isOwn reports whether a class comes from outside the JDK.
func (w *world) isOwn(c *class.Class) bool { return w.own[c.Source] }

// A tier is the [class.Source] of one built-in loader.
type tier struct {
	*world
	loader string
}

func (t tier) Find(name, _ string) ([]byte, string, error) {
	if failure := t.failureOf(name); failure != nil {
		if t.path.TierOf(failure.loader) != t.loader {
			return nil, "", fs.ErrNotExist
		}
		thrown := *failure.err // A copy, since the loader adds to an error on its way up.
		return nil, "", &thrown
	}
	if c := t.winner(name); c != nil && t.path.TierOf(c.Loader) == t.loader {
		return c.Data, c.Source, c.Err
	}
	return nil, "", fs.ErrNotExist
}

// Vouches implements [loader.Voucher], for the classes that have linked in an earlier world.
func (t tier) Vouches(name string) bool { return t.graph.hasLinked(classfile.ToUTF8(name)) }
