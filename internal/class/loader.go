package class

import (
	"fmt"
	"slices"
	"sync/atomic"

	"gojava/internal/heap"
	"gojava/internal/trace"
)

// A Source is where a loader written in Go finds class files.
type Source interface {
	// Find returns the class file of an internal name, and where it came from. module is the
	// named module that the class's package is in, if any. An absent class is fs.ErrNotExist.
	// A Java exception is thrown as it is, and any other error as a LinkageError.
	Find(name, module string) (data []byte, source string, err error)
}

type loaderKind uint8

const (
	customLoader loaderKind = iota
	bootLoader
	platformLoader // The extension loader on JDK 8.
	appLoader
)

// A Loader is a class loader: a ClassLoader object, or a Source with a parent to ask first.
type Loader struct {
	Universe *Universe
	Object   heap.Ref // Null if it has a Source, as the bootstrap loader does.
	Source   Source
	Unnamed  *Module

	// Described is the loader as traces last showed it, which is all that is left once its object is dead.
	Described atomic.Pointer[trace.Loader]

	kind     loaderKind
	name     string
	parent   *Loader
	gone     bool
	classes  dictionary // Those that it has defined or initiated.
	packages map[string]*Package
	modules  []*Module // The named ones.
}

// NewPathLoader returns a loader that runs no Java code. It asks its parent, if any, then its source.
// It has the rights of the built-in loader of that name, or else those of the application loader.
func (u *Universe) NewPathLoader(name string, parent *Loader, source Source) *Loader {
	l := u.newLoader(name)
	l.parent, l.Source, l.kind = parent, source, appLoader
	switch name {
	case trace.BootstrapLoader:
		l.kind = bootLoader
	case trace.ExtensionLoader, trace.PlatformLoader:
		l.kind = platformLoader
	}
	return l
}

func (u *Universe) newLoader(name string) *Loader {
	l := &Loader{Universe: u, name: name}
	l.Unnamed = &Module{Loader: l}
	return l
}

// LoaderOf returns the loader of a ClassLoader object, or the bootstrap loader for null.
func (u *Universe) LoaderOf(ref heap.Ref) *Loader {
	if ref == heap.Null {
		return u.Boot
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if l := u.loaders[ref]; l != nil {
		return l
	}
	l := u.newLoader("")
	l.Object = ref
	u.loaders[ref] = l
	switch c := u.ClassOf(ref); c.Name {
	case "sun/misc/Launcher$ExtClassLoader":
		l.kind, l.name = platformLoader, trace.ExtensionLoader
	case "jdk/internal/loader/ClassLoaders$PlatformClassLoader":
		l.kind, l.name = platformLoader, trace.PlatformLoader
	case "sun/misc/Launcher$AppClassLoader", "jdk/internal/loader/ClassLoaders$AppClassLoader":
		l.kind, l.name = appLoader, trace.AppLoader
	default:
		u.serials[c.String()]++ // By class, so that other kinds of loader do not shift the number.
		l.name = fmt.Sprintf("%s#%d", c, u.serials[c.String()])
	}
	if u.Release.Modular() {
		l.Unnamed.Object = u.load(ref, ClassLoaderClass, "unnamedModule")
	}
	return l
}

// KnownLoader returns the loader of an object, or nil if that is no ClassLoader that the VM has met.
func (u *Universe) KnownLoader(ref heap.Ref) *Loader {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.loaders[ref]
}

// IsBoot reports whether l is the bootstrap loader.
func (l *Loader) IsBoot() bool { return l.kind == bootLoader }

// IsPlatform reports whether l is the extension or platform loader.
func (l *Loader) IsPlatform() bool { return l.kind == platformLoader }

// IsCustom reports whether l is none of the three built-in loaders.
func (l *Loader) IsCustom() bool { return l.kind == customLoader }

// IsParallelCapable reports whether threads may load different classes with l at once.
func (l *Loader) IsParallelCapable() bool {
	return l.Object == heap.Null || l.Universe.load(l.Object, ClassLoaderClass, "parallelLockMap") != heap.Null
}

// IsGone reports whether the loader has been collected, after which its Object must not be read.
func (l *Loader) IsGone() bool {
	l.Universe.mu.Lock()
	defer l.Universe.mu.Unlock()
	return l.gone
}

// Parent returns the loader's parent, or nil for the bootstrap loader.
func (l *Loader) Parent() *Loader {
	if l.Object == heap.Null {
		return l.parent
	}
	return l.Universe.LoaderOf(l.Universe.load(l.Object, ClassLoaderClass, "parent"))
}

// String returns bootstrap, extension, platform or app, or the loader's class and a serial number.
func (l *Loader) String() string { return l.name }

// Initiated returns the classes and interfaces that l has defined or initiated.
func (l *Loader) Initiated() []*Class {
	l.Universe.mu.Lock()
	defer l.Universe.mu.Unlock()
	return slices.Collect(l.classes.all())
}

// Loaded returns the class that l has defined or initiated under a name, or nil.
func (l *Loader) Loaded(name string) *Class { return l.classes.find(name) }
