package check

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/config"
	"gojava/internal/explain/search"
	"gojava/internal/heap"
	"gojava/internal/jdk"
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
	tiers := path.Tiers()
	w.loading, err = loader.New(h, tier{w, tiers[0]}, loader.Options{
		Options: class.Options{Release: jdk.Release(cfg.JDK.Release), Preview: cfg.Preview}, VerifyRest: cfg.Verify != config.VerifyNone,
	})
	if err != nil {
		return nil, err
	}
	w.classes = w.loading.Classes
	middle := w.classes.NewPathLoader(tiers[1], w.classes.Boot, tier{w, tiers[1]})
	w.app = w.classes.NewPathLoader(tiers[2], middle, tier{w, tiers[2]})

	t, err := w.newThread()
	if err != nil {
		return nil, err
	}
	defer t.Exit()
	if err := t.Startup(); err != nil || path.Modules == nil {
		return w, err
	}
	return w, w.defineModules(t, map[string]*loader.Loader{tiers[0]: w.classes.Boot, tiers[1]: middle, tiers[2]: w.app})
}

func (w *world) index() {
	w.holders, w.order, w.own = map[string][]*search.Place{}, map[*search.Place]int{}, map[string]bool{}
	for i, place := range w.path.Places {
		w.order[place] = i
		if place.InJDK {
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

// defineModules does what the library does when it boots. The JDK's modules are not what is being
// checked, so each may use all of the others.
func (w *world) defineModules(t *loader.Context, loaders map[string]*loader.Loader) (err error) {
	identify := func(m *loader.Module) {
		if err == nil {
			m.Object, err = t.Allocate(w.classes.Known.Object)
			w.objects = append(w.objects, m.Object)
		}
	}
	for _, l := range loaders {
		identify(l.Unnamed)
	}
	described := w.path.Modules.All()
	modules := make([]*loader.Module, len(described))
	for i, d := range described {
		m := &loader.Module{Name: d.Name, Location: "jrt:/" + d.Name, Loader: loaders[d.Loader]}
		identify(m)
		if err == nil {
			err = t.DefineModule(m, d.Packages)
		}
		if err != nil {
			return err
		}
		modules[i] = w.classes.ModuleOf(m.Object)
	}
	for i, m := range modules {
		for _, pkg := range described[i].Exports {
			err = cmp.Or(err, m.Export(pkg, nil))
		}
		m.AddReads(nil)
		for _, other := range modules {
			m.AddReads(other)
			for _, pkg := range described[i].Packages {
				err = cmp.Or(err, m.Export(pkg, other))
			}
		}
	}
	return err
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
		if failure.loader != t.loader {
			return nil, "", fs.ErrNotExist
		}
		thrown := *failure.err // A copy, since the loader adds to an error on its way up.
		return nil, "", &thrown
	}
	if c := t.winner(name); c != nil && c.Loader == t.loader {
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
