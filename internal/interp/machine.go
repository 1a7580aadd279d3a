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

// A Binder knows the Go code behind Java methods.
type Binder interface {
	// Native returns the body of a native method, or nil.
	Native(m *loader.Method) java.Native
	// Hook returns the hook of a method, or nil.
	Hook(m *loader.Method) java.Hook
	// Intrinsic returns the intrinsic of a method, at an address that stays valid, or nil.
	Intrinsic(m *loader.Method) *java.Intrinsic
}

// A Linker links call sites without running their bootstrap methods.
type Linker interface {
	// Link returns neither a site nor an error to leave the job to the library.
	Link(t *java.Env, caller *loader.Class, i classfile.Index) (*loader.Site, error)
}

// An ExhaustionHandler is told the message of an OutOfMemoryError before a thread throws it.
type ExhaustionHandler interface {
	Exhausted(t *java.Env, message string)
}

// Options are the parts and settings of a Machine.
type Options struct {
	Loading    *loader.System
	Registry   *thread.Registry
	Tracker    *tracker.Tracker
	Binder     Binder
	Linker     Linker // May be nil.
	Exhaustion ExhaustionHandler

	Patched bool // The user may have replaced classes of the library, so no shortcut stands for Java code.
	// WatchLoadClass lets the tracker see the requests that Java code puts to loaders, and their misses.
	WatchLoadClass bool

	TraceDepth       int // How many frames an exception records.
	ShowHiddenFrames bool
	NoStackTraces    bool // Exceptions record no frames.
}

// A Machine is what the interpreters of one VM share.
type Machine struct {
	Options
	Heap    *heap.Heap
	Classes *loader.Universe

	bound       sync.Map // From *loader.Method to the *binding that its code points to.
	translators sync.Pool
	rewriting   sync.Mutex
	outOfMemory heap.Ref // Thrown when there is no room for another.
	throwables  throwableLayout
	handles     handleLayout
	exit        [2]ir.Insn    // Where a method that Go called returns to.
	resume      [2]ir.Insn    // Where a method that compiled code called returns to.
	compiler    *jit.Compiler // Nil if all is interpreted.
	noCode      loader.Code
}

// NewMachine returns a machine without threads.
func NewMachine(options Options) *Machine {
	m := &Machine{Options: options, Heap: options.Loading.Classes.Heap, Classes: options.Loading.Classes}
	m.exit[1].Op, m.resume[1].Op = ir.Exit, ir.Exit
	m.translators.New = func() any { return new(ir.Translator) }
	return m
}

// Roots reports the references that the machine holds outside any stack. The world is stopped.
func (m *Machine) Roots(visit func(heap.Ref)) {
	visit(m.outOfMemory)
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
	cx           *jit.Context   // Made when the thread first runs compiled code.
	mark         int            // Of the references kept before the innermost call from Go.
	thrown       *loader.Thrown // What that call is ending with.
	constructing int            // How many exceptions the VM is making, each for want of the last.
	scratch      []object.PackedFrame
	requests
}

// NewThread returns a thread with no frames and no Thread object, not yet in Java state.
func (m *Machine) NewThread(stackSize int64) (*Thread, error) {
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
func (t *Thread) Exhausted(message string) { t.Machine.Exhaustion.Exhausted(&t.Env, message) }

// DirectCallSite implements [java.Engine].
func (t *Thread) DirectCallSite(caller *loader.Class, i classfile.Index) (*loader.Site, error) {
	if t.Machine.Linker == nil {
		return nil, nil
	}
	return t.Machine.Linker.Link(&t.Env, caller, i)
}
