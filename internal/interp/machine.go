// Package interp runs the register form of methods: the dispatch loop, calls and exceptions.
//
// The loop makes no Go calls, so that Go keeps its state in machine registers. It runs the common
// case of each instruction and, on anything else, returns to the driver with nothing done. The
// driver then runs that one instruction in full: it resolves, initialises, allocates or throws.
//
// Take "r2 = GetField r0, P.x". The loop does not know that op, and leaves. The driver resolves P.x,
// reads the field, and rewrites the instruction to a GetI with the field's offset, which the loop runs
// alone from then on. If r0 is ever null, the loop leaves again, and the driver starts over from the
// op that the translator emitted, and throws.
//
// Package frame describes the stack. Hot frames go to a [Compiler], if there is one, which comes back
// here for whatever it finds rare.
//
// A thread is at a safepoint whenever it is out of the loop. The loop leaves after a fixed number
// of branches and calls, which is how a thread polls, and how the VM samples what is hot.
package interp

import (
	"sync"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/intrinsic"
	"gojava/internal/ir"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/object"
	"gojava/internal/thread"
	"gojava/internal/tracker"
)

// A Binder knows the Go code behind Java methods.
type Binder interface {
	// Native returns the body of a native method, or nil.
	Native(m *class.Method) java.Native
	// Hook returns the hook of a method, or nil.
	Hook(m *class.Method) java.Hook
}

// A CCaller runs the native methods that have no Go code.
type CCaller interface {
	Call(t *java.Env, code *class.Code, args java.Args) (heap.Value, error)
	// Admit is [frame.Interpreter.EnterC].
	Admit(t *java.Env) frame.CSide
}

// A Linker links call sites without running their bootstrap methods.
type Linker interface {
	// Link returns neither a site nor an error to leave the job to the library.
	Link(t *java.Env, caller *class.Version, i classfile.Index) (*class.CallSite, error)
}

// An ExhaustionHandler is told the message of an OutOfMemoryError before a thread throws it.
type ExhaustionHandler interface {
	Exhausted(t *java.Env, message string)
}

// Options are the parts and settings of a Machine.
type Options struct {
	Loading     *loader.System
	Registry    *thread.Registry
	Tracker     *tracker.Tracker
	Binder      Binder
	C           CCaller     // Nil if there is no native code.
	Linker      Linker      // May be nil.
	Transformer Transformer // May be nil.
	Debugger    Debugger    // May be nil.
	Memory      Memory      // May be nil.
	Exhaustion  ExhaustionHandler
	Intrinsics  *intrinsic.Table
	Compiler    Compiler // Nil if all is interpreted.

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
	Classes *class.Universe

	bound        sync.Map // From *class.Method to the *binding that its code points to.
	inC          binding  // That of every native method without Go code.
	translators  sync.Pool
	rewriting    sync.Mutex
	outOfMemory  heap.Ref      // Thrown when there is no room for another.
	unmounting   object.Thrown // Stands for thread.ErrUnmounting as what a call from Go is ending with.
	throwables   throwableLayout
	handlesKnown sync.Once
	uncompiled   uintptr // See [Compiler.Uncompiled].
}

// NewMachine returns a machine without threads.
func NewMachine(options Options) *Machine {
	m := &Machine{Options: options, Heap: options.Loading.Classes.Heap, Classes: options.Loading.Classes}
	if m.Compiler != nil {
		m.uncompiled = m.Compiler.Uncompiled()
	}
	m.translators.New = func() any { return new(ir.Translator) }
	return m
}

// Roots reports the references that the machine holds outside any stack. The world is stopped.
func (m *Machine) Roots(visit func(heap.Ref)) {
	visit(m.outOfMemory)
}

// An Interpreter runs Java code on one goroutine.
type Interpreter struct {
	stack  frame.Stack // Its Position is kept up to date only outside the loop.
	budget int         // Branches and calls left until the next tick.
	// arrived says that the frame has just been called, so that compiled code could run it.
	arrived bool
	// uncompiled is the Code.Compiled of the methods that the loop may call without leaving.
	uncompiled uintptr

	// Copies of what the loop needs, one load away.
	base         unsafe.Pointer
	classes      *[heap.MaxShapes]*class.Class
	spans        *[heap.NumSizeClasses]heap.Span
	handles      *class.HandleLayout
	lockID       uint32
	fence        heap.Fence
	booleanArray heap.ShapeID

	java.Env
	follower     *tracker.Follower
	Machine      *Machine
	runner       frame.Runner   // Made when the thread first runs compiled code.
	mark         int            // Of the references kept before the innermost call from Go.
	thrown       *object.Thrown // What that call is ending with.
	constructing int            // How many exceptions the VM is making, each for want of the last.
	scratch      []object.PackedFrame
	paused       *pause       // The innermost, if any.
	traced       bool         // See Trace.
	unmountable  bool         // Whether it is inside RunUnmountable.
	materialized [][]heap.Ref // From PrepareToUnmount to Unmount.
	requests
}

// NewInterpreter returns the interpreter of a new thread, with no frames and no Thread object, not yet in Java state.
func (m *Machine) NewInterpreter(stackSize int64) (*Interpreter, error) {
	t, err := m.newInterpreter(stackSize, m.Registry.New)
	if err == nil {
		t.useCarrier()
	}
	return t, err
}

func (m *Machine) newInterpreter(stackSize int64, register func(int64, thread.Frames) (*thread.Thread, error)) (*Interpreter, error) {
	t := &Interpreter{Machine: m, base: m.Heap.Base(), classes: m.Classes.Table(), handles: &m.Classes.Known.Handles, budget: ticks}
	if m.Compiler != nil && !m.Compiler.IsEager() {
		t.uncompiled = m.uncompiled
	}
	inner, err := register(max(stackSize, smallestStack), t)
	if err != nil {
		return nil, err
	}
	t.follower = m.Tracker.Follow(&t.Env)
	t.Init(m.Loading, inner, t, t.follower)
	t.lockID = inner.LockID
	if booleans := m.Classes.Known.Booleans; booleans != nil {
		t.booleanArray = booleans.ID
	}
	return t, nil
}

// useCarrier starts to use the thread's allocator and stack, on which it leaves no frames.
func (t *Interpreter) useCarrier() {
	var codeMap frame.CodeMap
	if compiler := t.Machine.Compiler; compiler != nil {
		codeMap = compiler.CodeMap()
	}
	t.spans = &t.Allocator.Spans
	t.stack.Init(t.Stack, t.StackSize, codeMap)
}

// smallestStack is what a thread gets that asks for less, as the library needs room to load a class.
const smallestStack = 64 << 10

// Bootstrap loads the first classes, on the first thread.
func (t *Interpreter) Bootstrap() error {
	if err := t.Startup(); err != nil {
		return err
	}
	t.booleanArray = t.Classes.Known.Booleans.ID
	return t.loadThrowables()
}

// Exhausted implements [java.Engine].
func (t *Interpreter) Exhausted(message string) { t.Machine.Exhaustion.Exhausted(&t.Env, message) }

// DirectCallSite implements [java.Engine].
func (t *Interpreter) DirectCallSite(caller *class.Version, i classfile.Index) (*class.CallSite, error) {
	if t.Machine.Linker == nil {
		return nil, nil
	}
	return t.Machine.Linker.Link(&t.Env, caller, i)
}
