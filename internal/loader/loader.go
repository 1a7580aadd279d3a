package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

const classLoaderClass = "java/lang/ClassLoader"

// A Source is where a loader written in Go finds class files.
type Source interface {
	// Find returns the class file of an internal name, and where it came from. module is the
	// named module that the class's package is in, if any. An absent class is fs.ErrNotExist.
	// A Java exception is thrown as it is, and any other error as a LinkageError.
	Find(name, module string) (data []byte, source string, err error)
}

type loaderKind uint8

const (
	userLoader loaderKind = iota
	bootLoader
	platformLoader // The extension loader on JDK 8.
	appLoader
)

// A Loader is a class loader: a ClassLoader object, or a Source with a parent to ask first.
type Loader struct {
	Object  heap.Ref // Null for the bootstrap loader.
	Unnamed *Module

	universe *Universe
	kind     loaderKind
	name     string
	source   Source
	parent   *Loader
	classes  map[string]*Class // Those that it has defined or initiated.
	packages map[string]*Package
	modules  []*Module // The named ones.

	described atomic.Pointer[trace.Loader]
}

// NewPathLoader returns a loader that runs no Java code. It asks its parent, if any, then its source.
// It has the rights of the built-in loader of that name, or else those of the application loader.
func (u *Universe) NewPathLoader(name string, parent *Loader, source Source) *Loader {
	l := u.newLoader(name)
	l.parent, l.source, l.kind = parent, source, appLoader
	switch name {
	case trace.BootstrapLoader:
		l.kind = bootLoader
	case trace.ExtensionLoader, trace.PlatformLoader:
		l.kind = platformLoader
	}
	return l
}

func (u *Universe) newLoader(name string) *Loader {
	l := &Loader{universe: u, name: name, classes: map[string]*Class{}}
	l.Unnamed = &Module{Loader: l}
	return l
}

// LoaderOf returns the loader of a ClassLoader object, or the bootstrap loader for null.
func (u *Universe) LoaderOf(object heap.Ref) *Loader {
	if object == heap.Null {
		return u.Boot
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.loaderOf(object)
}

func (u *Universe) loaderOf(object heap.Ref) *Loader {
	if l := u.loaders[object]; l != nil {
		return l
	}
	l := u.newLoader("")
	l.Object, u.loaders[object] = object, l
	switch class := u.ClassOf(object); class.Name {
	case "sun/misc/Launcher$ExtClassLoader":
		l.kind, l.name = platformLoader, trace.ExtensionLoader
	case "jdk/internal/loader/ClassLoaders$PlatformClassLoader":
		l.kind, l.name = platformLoader, trace.PlatformLoader
	case "sun/misc/Launcher$AppClassLoader", "jdk/internal/loader/ClassLoaders$AppClassLoader":
		l.kind, l.name = appLoader, trace.AppLoader
	default:
		u.serials[class.String()]++ // By class, so that other kinds of loader do not shift the number.
		l.name = fmt.Sprintf("%s#%d", class, u.serials[class.String()])
	}
	if u.JavaBase != nil {
		l.Unnamed.Object = l.fields().Ref("unnamedModule")
	}
	return l
}

func (l *Loader) fields() Object { return l.universe.Object(l.Object, classLoaderClass) }

// IsBoot reports whether l is the bootstrap loader.
func (l *Loader) IsBoot() bool { return l.kind == bootLoader }

// IsPlatform reports whether l is the extension or platform loader.
func (l *Loader) IsPlatform() bool { return l.kind == platformLoader }

// IsCustom reports whether l is none of the three built-in loaders.
func (l *Loader) IsCustom() bool { return l.kind == userLoader }

// Parent returns the loader's parent, or nil for the bootstrap loader.
func (l *Loader) Parent() *Loader {
	if l.Object == heap.Null {
		return l.parent
	}
	return l.universe.LoaderOf(l.fields().Ref("parent"))
}

// String returns bootstrap, extension, platform or app, or the loader's class and a serial number.
func (l *Loader) String() string { return l.name }

// nameAndID is how HotSpot's messages name a loader, on 9 and later.
func (l *Loader) nameAndID() string {
	if l.Object == heap.Null || l.universe.JavaBase == nil {
		return "'" + l.name + "'"
	}
	return l.universe.GoString(l.fields().Ref("nameAndId"))
}

// className is how they name it on 8.
func (l *Loader) className() string {
	if l.Object == heap.Null {
		return "<" + strings.Replace(l.name, "bootstrap", "bootloader", 1) + ">"
	}
	return l.universe.ClassOf(l.Object).Name
}

// Loaded returns the class that l has defined or initiated under a name, or nil.
func (l *Loader) Loaded(name string) *Class {
	l.universe.mu.Lock()
	defer l.universe.mu.Unlock()
	return l.classes[name]
}

// Resolve is Load as a symbolic reference needs it: a class not found is a NoClassDefFoundError (JVMS §5.3).
func (l *Loader) Resolve(t *Thread, name string, why Why) (*Class, error) {
	c, err := l.Load(t, name, why)
	if c == nil && (err == nil || t.Is(err, throw.ClassNotFoundException)) {
		absent := fault{problem: trace.NotFound, about: subject{name: elementName(name), loader: l}, user: why.For}
		return nil, absent.attach(throw.New(throw.NoClassDefFoundError, classfile.ToUTF8(name)).Because(err))
	}
	return c, err
}

// ResolveType resolves the class or primitive type of a field descriptor.
func (l *Loader) ResolveType(t *Thread, descriptor string, why Why) (*Class, error) {
	switch descriptor[0] {
	case 'L':
		return l.Resolve(t, descriptor[1:len(descriptor)-1], why)
	case '[':
		return l.Resolve(t, descriptor, why)
	}
	return l.universe.Primitive(classfile.Kind(descriptor[0])), nil
}

// Load returns the class or array class that an internal name denotes to l (JVMS §5.3). If there is
// none, the error is what loadClass threw, or nil if no Java code said anything.
func (l *Loader) Load(t *Thread, name string, why Why) (*Class, error) {
	if strings.HasPrefix(name, "[") {
		return l.loadArray(t, name, why)
	}
	if c := l.Loaded(name); c != nil {
		return c, nil
	}
	if err := t.checkCircularity(l, name); err != nil {
		return nil, err
	}
	if t.Classes.Listener != nil {
		defer t.request(l, name, why)()
	}
	var c *Class
	var err error
	if l.Object == heap.Null {
		c, err = l.search(t, name, why)
	} else {
		c, err = l.callLoadClass(t, name)
	}
	if c == nil {
		t.missed(l, name, why, err)
		return nil, err
	}
	return l.initiated(t, c)
}

// search loads a class from the loader's Source (JVMS §5.3.1).
func (l *Loader) search(t *Thread, name string, why Why) (*Class, error) {
	if l.parent != nil {
		if c, err := l.parent.Load(t, name, why); c != nil || err != nil {
			return c, err
		}
	}
	data, source, err := l.source.Find(name, l.moduleOf(classfile.PackageOf(name)).Name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if thrown, ok := errors.AsType[*throw.Exception](err); ok {
		return nil, thrown
	}
	if err != nil {
		return nil, throw.Newf(throw.LinkageError, "%s: %v", classfile.ToUTF8(name), err)
	}
	return l.Define(t, Definition{Name: name, Data: data, Source: source, shared: true})
}

// A question is a request to a loader for a class.
type question struct {
	loader *Loader
	name   string
}

// callLoadClass asks a ClassLoader object (JVMS §5.3.2). If it puts the same question to the VM
// before it answers, HotSpot sees a circle, unless the loader is parallel capable.
func (l *Loader) callLoadClass(t *Thread, name string) (*Class, error) {
	binaryName, err := t.NewModifiedString(strings.ReplaceAll(name, "/", "."))
	if err != nil {
		return nil, err
	}
	defer l.lockUnlessParallel(t)()
	if c := l.Loaded(name); c != nil {
		return c, nil
	}
	if !l.isParallel() {
		if slices.Contains(t.asking, question{l, name}) {
			return nil, l.circular(name)
		}
		t.asking = append(t.asking, question{l, name})
		defer func() { t.asking = slices.Delete(t.asking, len(t.asking)-1, len(t.asking)) }()
	}
	mirror, err := t.CallVirtual(l.Object, "loadClass(Ljava/lang/String;)Ljava/lang/Class;", binaryName.Value())
	if err != nil || mirror.Ref() == heap.Null {
		return nil, err
	}
	if c := t.Classes.Mirrored(mirror.Ref()); c.Name == name && !c.IsPrimitive() {
		return c, nil
	}
	return nil, nil
}

func (l *Loader) isParallel() bool {
	return l.Object == heap.Null || l.fields().Ref("parallelLockMap") != heap.Null
}

// lockUnlessParallel takes the monitor of a loader that is not parallel capable, as HotSpot does on
// behalf of those that do not lock for themselves. It returns the function that lets go.
func (l *Loader) lockUnlessParallel(t *Thread) (unlock func()) {
	if l.isParallel() {
		return func() {}
	}
	t.Lock(l.Object)
	return func() { _ = t.Unlock(l.Object) } // Fails only if loadClass has let go already.
}

// initiated records l as an initiating loader of c, unless it has meanwhile taken the name to mean another.
func (l *Loader) initiated(t *Thread, c *Class) (*Class, error) {
	if c.Loader == l {
		return c, nil
	}
	if l.Object != heap.Null && c.Loader.kind == userLoader {
		if err := t.keepIn(l.Object, l.fields().Offset(keptField), c.Mirror); err != nil {
			return nil, err
		}
	}
	known, err := l.record(c)
	if known != c && err == nil {
		return nil, known.Blame(trace.Duplicate, c, l.duplicateError(c))
	}
	return known, err
}

// elementName returns the name of an array class's element type, and any other name as it is.
func elementName(name string) string {
	if _, element, ok := strings.Cut(name, "[L"); ok {
		return strings.TrimSuffix(element, ";")
	}
	return name
}
