package loadertest

import (
	"errors"
	"testing"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/loader"
	"gojava/internal/object"
	"gojava/internal/throw"
)

// A VM is a [System] that has started, as one thread sees it. It runs no bytecode.
type VM struct {
	*loader.Context
	System *System

	// Clinits are the bodies of <clinit> methods, by class. Initialized lists the classes whose <clinit> has begun.
	Clinits     map[string]func() error
	Initialized []string

	test    testing.TB
	loaders map[*class.Loader]*Loader
}

// New returns a VM whose bootstrap loader has the [Library] and some more classes.
func New(t testing.TB, release jdk.Release, boot ...string) *VM {
	t.Helper()
	vm := &VM{System: NewSystem(t, release, boot...), Clinits: map[string]func() error{}, test: t, loaders: map[*class.Loader]*Loader{}}
	vm.Context = vm.NewThread(nil)
	vm.Enter()
	t.Cleanup(vm.Exit)
	Must(t, vm.Startup())
	return vm
}

// NewThread returns the context of a thread that has yet to enter Java state. The observer may be nil.
func (vm *VM) NewThread(observer loader.Observer) *loader.Context {
	vm.test.Helper()
	t, err := vm.System.Registry.New(64<<10, nil)
	Must(vm.test, err)
	r := &runtime{vm: vm}
	r.context = vm.System.NewContext(t, r, observer)
	return &r.context
}

// Instance returns a new object of one of the bootstrap loader's classes.
func (vm *VM) Instance(className string) heap.Ref {
	vm.test.Helper()
	c, err := vm.BootClass(className)
	Must(vm.test, err)
	ref, err := vm.Allocate(c)
	Must(vm.test, err)
	return ref
}

// A Loader is a ClassLoader object. It defines the classes that it has files for, and asks its parent for the rest.
type Loader struct {
	*class.Loader
	Files Files
	Asked []string // The names that the VM has called loadClass with.
	// LoadClass, if set, takes the place of that behaviour.
	LoadClass func(name string) (*class.Class, error)

	vm *VM
}

// NewLoader returns a loader of some declared classes. A nil parent is the bootstrap loader. Its object
// is kept on the thread.
func (vm *VM) NewLoader(parent *Loader, declarations ...string) *Loader {
	vm.test.Helper()
	ref := vm.Instance(class.ClassLoaderClass)
	name, err := vm.NewString("'test'")
	Must(vm.test, err)
	fields := vm.Fields(ref, class.ClassLoaderClass)
	fields.SetRef("nameAndId", name)
	if parent != nil {
		fields.SetRef("parent", parent.Object)
	}
	l := &Loader{Loader: vm.Classes.LoaderOf(ref), Files: FilesOf(vm.test, declarations...), vm: vm}
	vm.loaders[l.Loader] = l
	return l
}

// Class returns the class of a name, which must load.
func (l *Loader) Class(name string) *class.Class {
	l.vm.test.Helper()
	c, err := l.vm.Require(l.Loader, name, loader.Why{})
	Must(l.vm.test, err)
	return c
}

// runtime has the parts of a [loader.Runtime] that need no java.lang.invoke. Calling another panics.
type runtime struct {
	loader.Runtime
	vm      *VM
	context loader.Context
}

func (r *runtime) LoadClass(asked *class.Loader, binaryName heap.Ref) (heap.Ref, error) {
	l, name := r.vm.loaders[asked], r.context.InternalName(binaryName)
	l.Asked = append(l.Asked, name)
	c, err := r.loadClass(l, name)
	if c == nil {
		return heap.Null, err
	}
	return c.Mirror, nil
}

func (r *runtime) loadClass(l *Loader, name string) (*class.Class, error) {
	switch {
	case l.LoadClass != nil:
		return l.LoadClass(name)
	case l.Files[name] != nil:
		return r.context.Define(l.Loader, loader.Definition{Name: name, Data: l.Files[name]})
	}
	c, err := r.context.Load(l.Parent(), name, loader.Why{})
	if c == nil && err == nil {
		return nil, throw.New(throw.ClassNotFoundException, name)
	}
	return c, err
}

func (r *runtime) AddClass(c *class.Class) error { return r.context.KeepWithLoader(c.Loader, c.Mirror) }

func (*runtime) Defined(*class.Class) {}

func (*runtime) Exhausted(string) {}

func (r *runtime) RunInitializer(clinit *class.Method) error {
	r.vm.Initialized = append(r.vm.Initialized, clinit.Class.Name)
	if body := r.vm.Clinits[clinit.Class.Name]; body != nil {
		return body()
	}
	return nil
}

func (r *runtime) Throwable(err error) *object.Thrown {
	if thrown := object.AsThrown(err); thrown != nil {
		return thrown
	}
	e, _ := errors.AsType[*throw.Exception](err)
	t := &r.context
	c, err := t.BootClass(string(e.Class))
	Must(r.vm.test, err)
	ref, err := t.Allocate(c)
	Must(r.vm.test, err)
	message, err := t.NewString(e.Message)
	Must(r.vm.test, err)
	t.Fields(ref, object.ThrowableClass).SetRef("detailMessage", message)
	return object.ThrownOf(t.Classes, ref)
}

func (*runtime) Wrap(wrapper throw.Class, cause *object.Thrown) error {
	return throw.New(wrapper, "").Because(cause)
}

func (r *runtime) Summarize(thrown *object.Thrown) (heap.Ref, error) {
	return r.Throwable(throw.New(throw.ExceptionInInitializerError, thrown.Error())).Ref, nil
}

// Prepared has no debugger to tell.
func (*runtime) Prepared(*class.Class) {}
