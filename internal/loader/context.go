package loader

import (
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/object"
	"gojava/internal/thread"
	"gojava/internal/throw"
	"gojava/internal/trace"
	"gojava/internal/verify"
)

// A Context is what one thread loads, links and initialises classes with.
type Context struct {
	object.Mutator

	// Awaiting is the class whose initialisation by another thread this one is waiting for.
	Awaiting atomic.Pointer[class.Class]

	system    *System
	runtime   Runtime
	observer  Observer
	workspace *verify.Workspace // Nil until needed.
	deriving  []derivation      // The classes whose supertypes are being loaded, outermost first.
	asking    []request         // The calls of loadClass that are open on loaders that are not parallel capable.
	constants int               // The depth of dynamic constants being resolved.
}

// NewContext returns the context of a thread. The observer may be nil. So may the runtime, if every
// loader has a Source, and no class is initialised nor any dynamic constant resolved.
func (s *System) NewContext(t *thread.Thread, runtime Runtime, observer Observer) Context {
	if observer == nil {
		observer = nobody{}
	}
	return Context{Mutator: object.NewMutator(t, s.Classes, s.strings, runtime), system: s, runtime: runtime, observer: observer}
}

// A Runtime is all that class loading asks of Java code, on one thread. A reference that it returns
// or throws is kept on the thread.
type Runtime interface {
	object.ExhaustionHandler

	// LoadClass calls the loadClass method of a loader's object, and returns a mirror or null.
	LoadClass(l *class.Loader, binaryName heap.Ref) (heap.Ref, error)
	// AddClass makes the object of c's defining loader keep c alive.
	AddClass(c *class.Class) error
	// CheckPackageAccess lets the SecurityManager veto a class that code in a domain has asked l for.
	CheckPackageAccess(l *class.Loader, named *class.Class, domain heap.Ref) error
	// RunInitializer runs a <clinit> method.
	RunInitializer(clinit *class.Method) error

	// Throwable returns the object for an error, with the current stack trace if it had none yet.
	Throwable(err error) *object.Thrown
	// Wrap returns an exception with a cause, or why it could not be made.
	Wrap(wrapper throw.Class, cause *object.Thrown) error
	// Summarize returns an ExceptionInInitializerError with the text and stack trace of an exception,
	// and no reference to it or its class.
	Summarize(thrown *object.Thrown) (heap.Ref, error)

	// Box returns a wrapper object for a primitive value, and a reference as it is.
	Box(kind classfile.Kind, v heap.Value) (heap.Ref, error)
	// MethodType returns the java.lang.invoke.MethodType of a signature.
	MethodType(s Signature) (heap.Ref, error)
	// MethodHandle returns the handle of a member.
	MethodHandle(caller *class.Class, kind classfile.RefKind, member Member) (heap.Ref, error)
	// DynamicConstant runs the bootstrap method of a constant, and returns its value, boxed.
	DynamicConstant(b Bootstrap) (heap.Ref, error)
	// DirectCallSite may link an invokedynamic without running its bootstrap method, or a signature-polymorphic
	// call. It returns neither a site nor an error to leave the job to the next two.
	DirectCallSite(caller *class.Version, i classfile.Index) (*class.CallSite, error)
	// DynamicCallSite runs the bootstrap method of an invokedynamic.
	DynamicCallSite(b Bootstrap) (*class.CallSite, error)
	// PolymorphicCallSite links a call of a signature-polymorphic method.
	PolymorphicCallSite(caller *class.Version, member Member) (*class.CallSite, error)
	// Defined is told of each class and interface before it can have instances. It is a safepoint.
	Defined(c *class.Class)
	// Prepared is told of each class and interface once it is linked. It may run Java code.
	Prepared(c *class.Class)

	// Transform shows a class file to the transformers of any agents, which may replace its data.
	Transform(d *Draft)
	// Replace stops the world, takes back all that relies on the methods of some classes, and calls swap.
	Replace(classes []*class.Class, swap func())
}

// BootClass loads a class or array class with the bootstrap loader, for the VM's own use.
func (t *Context) BootClass(name string) (*class.Class, error) {
	return t.Require(t.Classes.Boot, name, Why{Reason: trace.VM})
}

// Is reports whether err stands for an instance of the given class or of a subclass.
func (t *Context) Is(err error, super throw.Class) bool {
	var c *class.Class
	switch e := object.Outermost(err).(type) { //nolint:errorlint // Outermost has unwrapped it.
	case *object.Thrown:
		c = e.Class
	case *throw.Exception:
		if e.Class == super {
			return true
		}
		c, _ = t.BootClass(string(e.Class)) // One that the bootstrap loader lacks is none of those asked about.
	}
	return c != nil && c.Ancestor(string(super)) != nil
}
