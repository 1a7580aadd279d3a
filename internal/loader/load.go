package loader

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// Load returns the class or array class that an internal name denotes to a loader (JVMS §5.3). If there
// is none, the error is what loadClass threw, or nil if no Java code said anything.
func (t *Context) Load(l *class.Loader, name string, why Why) (c *class.Class, err error) {
	if strings.HasPrefix(name, "[") {
		return t.loadArray(l, name, why)
	}
	if c := l.Loaded(name); c != nil {
		return c, nil
	}
	if err := t.checkCircularity(l, name); err != nil {
		return nil, err
	}
	t.observer.BeginRequest(l, name, why)
	defer t.observer.EndRequest()
	if l.Source != nil {
		c, err = t.searchSource(l, name, why)
	} else {
		c, err = t.callLoadClass(l, name)
	}
	if c == nil {
		t.observer.Report(Event{trace.Miss, class.Subject{Name: name, Loader: l}, why, err})
		return nil, err
	}
	return t.recordInitiator(l, c)
}

// Require is Load as a symbolic reference needs it: a class not found is a NoClassDefFoundError.
func (t *Context) Require(l *class.Loader, name string, why Why) (*class.Class, error) {
	c, err := t.Load(l, name, why)
	if c == nil && (err == nil || t.Is(err, throw.ClassNotFoundException)) {
		return nil, fault.NotFound(l, name, why.For, err)
	}
	return c, err
}

// RequireType is Require for the class or primitive type of a field descriptor.
func (t *Context) RequireType(l *class.Loader, descriptor string, why Why) (*class.Class, error) {
	switch descriptor[0] {
	case 'L':
		return t.Require(l, descriptor[1:len(descriptor)-1], why)
	case '[':
		return t.Require(l, descriptor, why)
	}
	return t.Classes.Primitive(classfile.Kind(descriptor[0])), nil
}

// searchSource loads a class with a loader that is written in Go, as the bootstrap loader is (JVMS §5.3.1).
func (t *Context) searchSource(l *class.Loader, name string, why Why) (*class.Class, error) {
	if parent := l.Parent(); parent != nil {
		if c, err := t.Load(parent, name, why); c != nil || err != nil {
			return c, err
		}
	}
	data, source, err := l.Source.Find(name, l.ModuleOf(classfile.PackageOf(name)).Name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if thrown, ok := errors.AsType[*throw.Exception](err); ok {
		return nil, thrown
	}
	if err != nil {
		return nil, throw.Newf(throw.LinkageError, "%s: %v", classfile.ToUTF8(name), err)
	}
	voucher, vouches := l.Source.(Voucher)
	return t.Define(l, Definition{Name: name, Data: data, Source: source, Trusted: vouches && voucher.Vouches(name), Shared: true})
}

// A Voucher is a [class.Source] that knows some of its files to have passed checking and verification.
type Voucher interface{ Vouches(name string) bool }

// A request is a name that a loader is being asked for.
type request struct {
	loader *class.Loader
	name   string
}

// callLoadClass asks a ClassLoader object (JVMS §5.3.2). If that makes the same request of the VM
// before it answers, HotSpot sees a circle, unless the loader is parallel capable.
func (t *Context) callLoadClass(l *class.Loader, name string) (*class.Class, error) {
	binaryName, err := t.NewModifiedString(strings.ReplaceAll(name, "/", "."))
	if err != nil {
		return nil, err
	}
	defer t.lockUnlessParallel(l)()
	if c := l.Loaded(name); c != nil {
		return c, nil
	}
	if !l.IsParallelCapable() {
		if slices.Contains(t.asking, request{l, name}) {
			return nil, fault.Circular(class.Subject{Name: name, Loader: l})
		}
		t.asking = append(t.asking, request{l, name})
		defer pop(&t.asking)
	}
	mirror, err := t.runtime.LoadClass(l, binaryName)
	if err != nil || mirror == heap.Null {
		return nil, err
	}
	if c := t.Classes.Mirrored(mirror); c.Name == name && !c.IsPrimitive() {
		return c, nil
	}
	return nil, nil
}

// pop removes the last element of a stack, so that it keeps no class from being freed.
func pop[T any](stack *[]T) { *stack = slices.Delete(*stack, len(*stack)-1, len(*stack)) }

// lockUnlessParallel takes the monitor of a loader that is not parallel capable, as HotSpot does on
// behalf of those that do not lock for themselves. It returns the function that lets go.
func (t *Context) lockUnlessParallel(l *class.Loader) (unlock func()) {
	if l.IsParallelCapable() {
		return func() {}
	}
	t.Lock(l.Object)
	return func() { _ = t.Unlock(l.Object) } // Fails only if loadClass has let go already.
}

// recordInitiator records l as an initiating loader of c, unless it has meanwhile taken the name to mean another.
func (t *Context) recordInitiator(l *class.Loader, c *class.Class) (*class.Class, error) {
	if c.Loader == l {
		return c, nil
	}
	if l.Object != heap.Null && c.Loader.IsCustom() {
		if err := t.KeepWithLoader(l, c.Mirror); err != nil {
			return nil, err
		}
	}
	switch known, promised := l.Record(c); {
	case promised != nil:
		return nil, fault.LoadConstraint(l, c, promised) // §5.3.4
	case known != c:
		return nil, fault.Duplicate(l, known, c)
	}
	return c, nil
}

// DefineModule adds a named module, with packages given by their internal names, to its loader (JVMS §5.3.6).
func (t *Context) DefineModule(m *class.Module, packages []string) error {
	for _, pkg := range packages {
		if isProhibited(m.Loader, pkg) {
			return fault.ProhibitedModule(m, pkg)
		}
	}
	return t.Classes.AddModule(m, packages)
}

// isProhibited reports whether a package is one of java.*, and the loader is not the JDK's.
func isProhibited(l *class.Loader, pkg string) bool {
	return !l.IsBoot() && !l.IsPlatform() && (pkg == "java" || strings.HasPrefix(pkg, "java/"))
}
