package check

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"gojava/internal/classfile"
	"gojava/internal/config"
	"gojava/internal/explain/search"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/thread"
)

// A world is a VM without an interpreter: a heap for the Class objects, and the built-in loaders.
type world struct {
	path     *search.Path
	registry *thread.Registry
	loading  *loader.System
	classes  *loader.Universe
	app      *loader.Loader
	objects  []heap.Ref // The stand-ins for Module objects.

	names    []string                   // Of the classes outside the JDK, with slashes, each once.
	holders  map[string][]*search.Place // The places outside the JDK that have each of them.
	library  []*search.Place
	order    map[*search.Place]int
	own      map[string]bool // The sources outside the JDK.
	winners  sync.Map        // From an internal name to a func() *search.Copy.
	failures sync.Map        // From an internal name to a *loadFailure.

	overinflated uint64 // The sum of [overinflatedSize] over the class files.
}

func newWorld(path *search.Path, cfg *config.Config) (*world, error) {
	w := &world{path: path, registry: thread.NewRegistry()}
	w.index()
	const roomy = 1 << 30 // Nothing dies, so collecting would only take time.
	h, err := heap.New(heap.Options{Max: 2 * roomy, Initial: roomy, Hooks: w, World: w.registry})
	if err != nil {
		return nil, err
	}
	w.registry.Attach(h)
	return w, w.defineLoaders(h, cfg)
}

func (w *world) index() {
	w.holders, w.order, w.own = map[string][]*search.Place{}, map[*search.Place]int{}, map[string]bool{}
	for i, place := range w.path.Places {
		w.order[place] = i
		if place.InJDK || place.Provided {
			w.library = append(w.library, place)
			continue
		}
		w.own[place.Name] = true
		for file := range place.Files() {
			if _, ok := search.ClassOf(file); ok {
				name := strings.TrimSuffix(file, ".class")
				w.overinflated += overinflatedSize(place, file)
				w.holders[name] = append(w.holders[name], place)
				if len(w.holders[name]) == 1 {
					w.names = append(w.names, name)
				}
			}
		}
	}
}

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
	for _, object := range w.objects {
		visit(object)
	}
}

// Sweep implements [heap.Hooks]. The built-in loaders hold nothing weakly.
func (w *world) Sweep(func(heap.Ref) bool, bool) {}

// Pending implements [heap.Hooks]. Only Java code makes References.
func (w *world) Pending([]heap.Ref) {}

// placesOf returns the places that have a class, in search order. The name is in UTF-8, with slashes.
func (w *world) placesOf(name string) []*search.Place {
	places := slices.Clip(w.holders[name])
	for _, place := range w.library {
		if place.Has(name + ".class") {
			places = append(places, place)
		}
	}
	if len(places) > len(w.holders[name]) {
		slices.SortFunc(places, func(a, b *search.Place) int { return cmp.Compare(w.order[a], w.order[b]) })
	}
	return places
}

// isOwn reports whether a class comes from outside the JDK.
func (w *world) isOwn(c *loader.Class) bool { return w.own[c.Source] }

// A tier is the [loader.Source] of one built-in loader.
type tier struct {
	*world
	loader string
}

func (t tier) Find(name, _ string) ([]byte, string, error) {
	if failure := t.failureOf(name); failure != nil && failure.err != nil {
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

// winner returns the copy of a class that is used, or nil. It is read only once, although each
// loader asks.
func (w *world) winner(name string) *search.Copy {
	read, known := w.winners.Load(name)
	if !known {
		read, _ = w.winners.LoadOrStore(name, sync.OnceValue(func() *search.Copy {
			name := classfile.ToUTF8(name)
			for _, place := range w.placesOf(name) {
				if c, ok := w.copyIn(place, name+".class"); ok && c.HiddenBy == "" {
					return &c
				}
			}
			return nil
		}))
	}
	return read.(func() *search.Copy)()
}
