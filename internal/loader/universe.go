// Package loader turns class files into run-time classes (JVMS chapter 5).
//
// A class is identified by its name and defining loader together, never by name alone.
// No lock of this package is held while Java code runs, as loadClass may call back in, nor while an
// object is allocated, so none is held when the world stops.
//
// What keeps a class alive is all in the heap: an instance marks its Class object, which refers to
// its loader and to the constants that it has resolved, and a loader refers to the classes that it
// has defined or initiated. This package only drops what the collector found dead.
package loader

import (
	"sync"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/trace"
)

// Options are the settings of a Universe.
type Options struct {
	Release    int // Of the class library.
	Preview    bool
	VerifyBoot bool // Whether to verify the bootstrap loader's classes,
	VerifyRest bool // and those of the others.
	Boot       Source
	Listener   trace.Listener
	Unheard    trace.Kinds // The events that the listener does without, unless they carry an error.

	// NoFinalization makes no object finalizable (JLS §12.6).
	NoFinalization bool
	// MaxMetaspace, if not zero, limits the bytes of the classes that could be unloaded.
	MaxMetaspace int64
	// Exhausted, if set, is told the message of an OutOfMemoryError before it is thrown.
	Exhausted func(t *Thread, message string)
}

// A Universe is all the classes, loaders and modules of one VM.
type Universe struct {
	Options
	Heap     *heap.Heap
	Boot     *Loader
	JavaBase *Module // Nil on JDK 8, which has no modules.
	Known    Known

	// Hooked, if set, picks the methods whose register form starts with an ir.Hook.
	Hooked func(*Method) bool
	// LinkDirectly, if set, may link a call site without running its bootstrap method. It returns
	// neither a site nor an error to leave the job to the library.
	LinkDirectly func(t *Thread, caller *Class, i classfile.Index) (*Site, error)
	// Uncompiled is where compiled code goes to call a method that has none. It is zero without a compiler.
	Uncompiled uintptr
	// OnUnload, if set, is told of each class that is dropped, while the world is stopped.
	OnUnload func(*Class)

	table       table
	selectors   atomic.Uint32
	metaspace   atomic.Int64 // What counts against MaxMetaspace.
	translators sync.Pool
	strings     stringTable
	answers     sync.Mutex // Guards every Class's answers.

	mu          sync.Mutex // Guards the rest, and the maps of every Loader and Module.
	loaders     map[heap.Ref]*Loader
	modules     map[heap.Ref]*Module
	constraints map[string][]*constraint
	permanent   []*Class // Those of the built-in loaders, which are roots.
	mortal      []*Class // The others, oldest first.
	survivors   int      // How many of mortal have been through a collection.
	counts      Counts
	serials     map[string]int // How many loaders each class has had.
}

// Counts are the totals since the VM started.
type Counts struct {
	Loaded, Unloaded int64
	Hidden           int
}

// New returns a universe without classes. [Universe.Bootstrap] loads the first.
func New(h *heap.Heap, options Options) (*Universe, error) {
	u := &Universe{
		Options:     options,
		Heap:        h,
		loaders:     map[heap.Ref]*Loader{},
		modules:     map[heap.Ref]*Module{},
		serials:     map[string]int{},
		constraints: map[string][]*constraint{},
	}
	u.translators.New = func() any { return new(ir.Translator) }
	u.strings.refs = make(map[string]heap.Ref, 2048)
	u.Boot = u.NewPathLoader(trace.BootstrapLoader, nil, options.Boot)
	u.Boot.classes = make(map[string]*Class, 1024)
	if options.Release > 8 {
		u.JavaBase = &Module{Name: "java.base", Loader: u.Boot}
	}
	return u, u.table.reserve()
}

// Counts returns the totals so far.
func (u *Universe) Counts() Counts {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.counts
}

// Classes returns every class that exists now, arrays and primitive types too.
func (u *Universe) Classes() []*Class {
	u.mu.Lock()
	defer u.mu.Unlock()
	return append(append([]*Class(nil), u.permanent...), u.mortal...)
}

// ClassOf returns the class of an object.
func (u *Universe) ClassOf(object heap.Ref) *Class { return u.ClassByID(u.Heap.ShapeOf(object)) }

// Mirrored returns the class that a Class object stands for.
func (u *Universe) Mirrored(mirror heap.Ref) *Class {
	return u.ClassByID(*heap.Field[heap.ShapeID](u.Heap, mirror, u.Known.mirror.id))
}
