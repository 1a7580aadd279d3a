// Package interp runs the register form of methods: the dispatch loop, calls, exceptions and stacks.
//
// The loop makes no Go calls, so that Go keeps its state in machine registers. It runs the common
// case of each instruction and, on anything else, returns to the driver with nothing done. The
// driver then runs that one instruction in full: it resolves, initialises, allocates or throws.
//
// A thread is at a safepoint whenever it is out of the loop. The loop leaves after a fixed number
// of branches and calls, which is how a thread polls, and how the VM samples what is hot.
package interp

import (
	"sync"
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/java"
	"gojava/internal/jit"
	"gojava/internal/loader"
	"gojava/internal/object"
	"gojava/internal/thread"
	"gojava/internal/tracker"
)

// Args are the arguments of a native method, one per parameter, after the receiver if there is one.
// They are the registers of its frame, so the references among them are roots.
type Args []heap.Value

// A Native is the body of a native method. What it allocates or gets back from Java code stays
// rooted until it returns.
type Native func(t *Thread, a Args) (heap.Value, error)

// A Hook runs before a Java method of the bootstrap loader. If it reports done, it has taken the
// method's place; otherwise the method runs as usual.
type Hook func(t *Thread, a Args) (result heap.Value, done bool, err error)

// An Intrinsic does what a Java method of the library would, or reports that it has not. It neither
// allocates, blocks nor throws, so it needs no frame. Compiled code uses it only for long work.
type Intrinsic func(t *Thread, a Args) (result heap.Value, done bool)

// A Binder knows the Go code behind Java methods.
type Binder interface {
	// Native returns the body of a native method, or nil.
	Native(m *loader.Method) Native
	// Hook returns the hook of a method, or nil.
	Hook(m *loader.Method) Hook
	// Intrinsic returns the intrinsic of a method, at an address that stays valid, or nil.
	Intrinsic(m *loader.Method) *Intrinsic
}

// A Linker links call sites without running their bootstrap methods.
type Linker interface {
	// Link returns neither a site nor an error to leave the job to the library.
	Link(t *Thread, caller *loader.Class, i classfile.Index) (*loader.Site, error)
}

// A Machine is what the threads of one VM share.
type Machine struct {
	Heap       *heap.Heap
	Loading    *loader.System
	Classes    *loader.Universe
	Tracker    tracker.Tracker
	Linker     Linker // May be nil.
	Registry   *thread.Registry
	Binder     Binder
	StackSize  int64 // For threads that ask for none.
	TraceDepth int   // How many frames an exception records.
	Patched    bool  // The user may have replaced classes of the library, so no shortcut stands for Java code.

	ShowHiddenFrames bool
	NoStackTraces    bool // Exceptions record no frames.

	// SystemGroup is the root of the thread groups, once the VM has made it.
	SystemGroup heap.Ref

	// Crash is called, on the thread's goroutine, with the value of a Go panic. It does not return.
	Crash func(t *Thread, problem any)
	// Exhausted is told the message of an OutOfMemoryError before it is thrown.
	Exhausted func(t *Thread, message string)
	// Warn writes a message of the VM to standard error.
	Warn func(message string)
	// Uncaught, if set, is told of an exception that ends a thread, after the thread's handler.
	Uncaught func(t *Thread, thrown *loader.Thrown)

	threads
	bound       sync.Map // From *loader.Method to the *binding that its code points to.
	translators sync.Pool
	rewriting   sync.Mutex
	watching    bool     // See WatchLookups.
	outOfMemory heap.Ref // Thrown when there is no room for another.
	throwables  throwableLayout
	handles     handleLayout
	exit        [2]ir.Insn    // Where a method that Go called returns to.
	resume      [2]ir.Insn    // Where a method that compiled code called returns to.
	compiler    *jit.Compiler // Nil if all is interpreted.
	noCode      loader.Code
}

// Start readies a machine whose exported fields are set.
func (m *Machine) Start() {
	m.exit[1].Op, m.resume[1].Op = ir.Exit, ir.Exit
	m.init()
	m.translators.New = func() any { return new(ir.Translator) }
}

// Roots reports the references that the machine holds outside any stack. The world is stopped.
func (m *Machine) Roots(visit func(heap.Ref)) {
	visit(m.outOfMemory)
	visit(m.SystemGroup)
	if m.compiler != nil {
		m.compiler.Roots(visit)
	}
}

// A Thread runs Java code on one goroutine.
type Thread struct {
	// The innermost frame, which is about to run the instruction at pc. Kept up to date only outside the loop.
	pc     *ir.Insn
	fp     frame
	top    *record
	budget int     // Branches and calls left until the next tick.
	limit  uintptr // The most bytes that may lie between top and the end of the innermost frame.
	// arrived says that the frame has just been called, so that compiled code could run it.
	arrived bool
	// uncompiled is the Code.Compiled of the methods that the loop may call without leaving.
	uncompiled uintptr

	// Copies of what the loop needs, one load away.
	base         unsafe.Pointer
	classes      *[heap.MaxShapes]*loader.Class
	spans        *[heap.NumSizeClasses]heap.Span
	handles      *handleLayout
	lockID       uint32
	fence        uint32 // Changed atomically for the ordering that this brings.
	booleanArray heap.ShapeID

	java.Env
	follower     *tracker.Follower
	Machine      *Machine
	daemon       bool
	virtual      bool
	serial       int64
	cx           *jit.Context   // Made when the thread first runs compiled code.
	mark         int            // Of the references kept before the innermost call from Go.
	thrown       *loader.Thrown // What that call is ending with.
	constructing int            // How many exceptions the VM is making, each for want of the last.
	scratch      []object.PackedFrame
	requests
}

// NewThread returns a thread with no frames and no Thread object, not yet in Java state.
func (m *Machine) NewThread(stackSize int64) (*Thread, error) {
	if stackSize <= 0 {
		stackSize = m.StackSize
	}
	t := &Thread{Machine: m, base: m.Heap.Base(), classes: m.Classes.Table(), handles: &m.handles, budget: ticks}
	if m.compiler != nil && !m.compiler.Eager {
		t.uncompiled = m.Classes.Uncompiled
	}
	inner, err := m.Registry.New(max(stackSize, smallestStack), t.roots)
	if err != nil {
		return nil, err
	}
	t.follower = m.Tracker.Follow(&t.Env)
	t.Init(m.Loading, inner, t, t.follower)
	t.spans, t.lockID, t.limit = &inner.Allocator.Spans, inner.LockID, inner.StackSize
	t.top = (*record)(inner.Stack).push(nil, &m.noCode)
	t.fp = frame{inner.Stack}
	if booleans := m.Classes.Known.Booleans; booleans != nil {
		t.booleanArray = booleans.ID
	}
	return t, nil
}

// smallestStack is what a thread gets that asks for less, as the library needs room to load a class.
const smallestStack = 64 << 10

// Bootstrap loads the first classes, on the first thread.
func (t *Thread) Bootstrap() error {
	if err := t.Startup(); err != nil {
		return err
	}
	t.booleanArray = t.Classes.Known.Booleans.ID
	return t.loadThrowables()
}

// Unloaded forgets a class that is gone. The world is stopped.
func (m *Machine) Unloaded(c *loader.Class) {
	if m.compiler != nil {
		m.compiler.Unload(c)
	}
	m.Tracker.Unloaded(c)
}

// Exhausted implements [java.Engine].
func (t *Thread) Exhausted(message string) { t.Machine.Exhausted(t, message) }

// DirectCallSite implements [java.Engine].
func (t *Thread) DirectCallSite(caller *loader.Class, i classfile.Index) (*loader.Site, error) {
	if t.Machine.Linker == nil {
		return nil, nil
	}
	return t.Machine.Linker.Link(t, caller, i)
}
