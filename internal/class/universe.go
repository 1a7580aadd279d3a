package class

import (
	"slices"
	"sync"
	"sync/atomic"

	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// Options are the settings of a Universe.
type Options struct {
	Release        jdk.Release // Of the class library.
	Preview        bool
	NoFinalization bool // No object is finalizable (JLS §12.6).
	// AddDeleteMethods lets a redefinition add and delete private methods that are static or final.
	AddDeleteMethods bool
	Contended        Contended
}

// A Universe is all the classes, loaders and modules of one VM.
type Universe struct {
	Options
	Heap     *heap.Heap
	Boot     *Loader
	JavaBase *Module // Nil on JDK 8, which has no modules.
	Known    Known

	table      table
	selectors  atomic.Uint32
	metaspace  atomic.Int64
	caches     sync.Mutex // Guards the writing of every dispatch cache.
	emptyCache [2]CacheEntry
	outgrown   []*CacheEntry // See dropOutgrownCaches.

	mu          sync.Mutex // Guards the rest, and the maps of every Loader and Module.
	loaders     map[heap.Ref]*Loader
	modules     map[heap.Ref]*Module
	constraints map[string][]*constraint
	permanent   []*Class // Those of the built-in loaders, which are roots.
	unloadable  []*Class // The others, oldest first.
	survivors   int      // How many of unloadable have been through a collection.
	counts      Counts
	serials     map[string]int // How many loaders each class has had.
}

// Counts are the totals since the VM started.
type Counts struct{ Loaded, Unloaded int64 }

// NewUniverse returns a universe without classes, whose bootstrap loader reads from a source.
func NewUniverse(h *heap.Heap, boot Source, options Options) (*Universe, error) {
	u := &Universe{
		Options:     options,
		Heap:        h,
		loaders:     map[heap.Ref]*Loader{},
		modules:     map[heap.Ref]*Module{},
		serials:     map[string]int{},
		constraints: map[string][]*constraint{},
	}
	u.Boot = u.NewPathLoader(trace.BootstrapLoader, nil, boot)
	u.Boot.classes.reserve(1024)
	if options.Release.Modular() {
		u.JavaBase = &Module{Name: "java.base", Loader: u.Boot}
	}
	return u, u.table.reserve()
}

// Add makes a class that has its ID and mirror one of the universe's, so that it can have instances.
// It is not yet in its loader's dictionary.
func (u *Universe) Add(c *Class) {
	c.Test = u.newSelector()
	c.ClearCache()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.table.classes[c.ID] = c
	if !c.IsUnloadable() {
		u.permanent = append(u.permanent, c)
		return
	}
	u.unloadable = append(u.unloadable, c)
	u.metaspace.Add(c.Metaspace)
	u.Heap.SetOwner(c.ID, c.Mirror)
}

// MarkDefined notes that a class's definition has succeeded. Only then does it count as loaded.
func (u *Universe) MarkDefined(c *Class) {
	u.mu.Lock()
	defer u.mu.Unlock()
	c.defined = true
	u.counts.Loaded++
}

// IsDefined reports whether MarkDefined has been called for c, which it never is for an array class.
func (c *Class) IsDefined() bool { return c.defined }

// Counts returns the totals so far.
func (u *Universe) Counts() Counts {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.counts
}

// Metaspace returns the bytes that the classes which could be unloaded count for.
func (u *Universe) Metaspace() int64 { return u.metaspace.Load() }

// Classes returns every class that exists now, arrays and primitive types too.
func (u *Universe) Classes() []*Class {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Concat(u.permanent, u.unloadable)
}

// Subtypes returns some classes and all their subtypes, each once.
func (u *Universe) Subtypes(of []*Class) []*Class {
	roots := make(map[*Class]bool, len(of))
	for _, c := range of {
		roots[c] = true
	}
	return slices.DeleteFunc(u.Classes(), func(c *Class) bool {
		for super := range c.Supertypes() {
			if roots[super] {
				return false
			}
		}
		return true
	})
}

// ClassOf returns the class of an object.
func (u *Universe) ClassOf(ref heap.Ref) *Class { return u.ClassByID(u.Heap.ShapeOf(ref)) }

// Mirrored returns the class that a Class object stands for.
func (u *Universe) Mirrored(mirror heap.Ref) *Class {
	return u.ClassByID(*heap.Field[heap.ShapeID](u.Heap, mirror, u.Known.Mirror.ID))
}
