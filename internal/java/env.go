// Package java is what Go code sees of a running Java thread. Its [Env] is the one environment that
// native methods get, much as C code gets a JNIEnv. It knows nothing of how bytecode is run.
//
// An Env is built in layers, each of which adds one ability to the one that it embeds:
//
//	thread.Thread    block, lock, park, and keep references alive
//	object.Mutator   allocate, and read and write strings and fields
//	loader.Context   load, link and initialise classes
//	java.Env         call Java code, and walk the stack
package java

import (
	"iter"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/object"
	"gojava/internal/thread"
)

// An Engine runs Java code on one thread.
type Engine interface {
	object.ExhaustionHandler

	// Executable links a method's class, and returns the method ready to run.
	Executable(m *class.Method) (*class.Code, error)
	// Run runs a method, without selection or initialisation. A reference that it returns or throws
	// is kept on the thread. The arguments are not checked.
	Run(code *class.Code, args ...heap.Value) (heap.Value, error)
	// Bind gives a body to a native method of a class that the VM has made, and will never unload.
	Bind(m *class.Method, body Native)
	// DirectCallSite is that of [loader.Runtime].
	DirectCallSite(caller *class.Version, i classfile.Index) (*class.CallSite, error)

	// Defined is that of [loader.Runtime].
	Defined(c *class.Class)
	// Prepared is that of [loader.Runtime].
	Prepared(c *class.Class)
	// Transform and Replace are those of [loader.Runtime].
	Transform(d *loader.Draft)
	Replace(classes []*class.Class, swap func())
	// Reassign must come before a static final field is assigned, or becomes liable to be, other than
	// by its class's initialiser. It is a safepoint.
	Reassign(f *class.Field)
	// Retarget calls set, which changes the target of a java.lang.invoke.CallSite. It is a safepoint.
	Retarget(callSite heap.Ref, set func())

	// Throwable returns the object for an error, with the current stack trace if it had none yet.
	Throwable(err error) *object.Thrown
	// FillInStackTrace records the stack in a Throwable, from below the frames that are making it.
	FillInStackTrace(throwable heap.Ref) error
	// Frames yields the thread's frames, innermost first, hidden ones too. In a native method the first
	// is its own. Another thread may ask only while the world is stopped.
	Frames() iter.Seq[class.Frame]
	// Hides reports whether stack traces leave out a method's frames.
	Hides(m *class.Method) bool
	// FramesAndReferences is Frames, with the objects that each frame refers to.
	FramesAndReferences() iter.Seq2[class.Frame, []heap.Ref]
	// ReferencesAt returns the objects that one frame refers to, its parameters first. The innermost is at depth 0.
	ReferencesAt(depth int) []heap.Ref
}

// A CSide is what a thread needs in order to call C.
type CSide interface {
	// ThreadEnded is called on the thread's goroutine, just before that ends.
	ThreadEnded()
}

// An Env is a Java thread as Go code on that thread uses it.
type Env struct {
	loader.Context
	Engine

	// ScopedValues is the thread's cache of scoped values, from JDK 21.
	ScopedValues heap.Ref
	// CSide is nil until the thread first calls C.
	CSide CSide
}

// Init readies an Env, in place as its parts point back to it. The observer may be nil.
func (t *Env) Init(system *loader.System, on *thread.Thread, engine Engine, observer loader.Observer) {
	t.Context = system.NewContext(on, library{t}, observer)
	t.Engine = engine
}
