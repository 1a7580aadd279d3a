package jit

import (
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/intrinsic"
	"gojava/internal/jit/baseline"
	"gojava/internal/thread"
)

// Supported says whether this build has the compiler. The race detector cannot follow compiled code.
const Supported = runtime.GOARCH == "amd64" && !thread.Race

// Options are the settings of a Compiler.
type Options struct {
	Eager bool // Compile each method at its first call.
	// Background, if not nil, gives the compiler a thread of its own. Otherwise threads compile for themselves.
	Background *thread.Registry

	Excluded   Filter // The methods that are neither compiled nor inlined.
	NotInlined Filter

	Log           io.Writer // Gets what the following ask for.
	PrintUnits    bool      // A line for each unit that is made or invalidated.
	PrintIR       Filter    // The register form of these methods, as they are compiled.
	PrintAssembly Filter
}

// A Filter picks methods. The nil Filter picks none.
type Filter func(*class.Method) bool

func (f Filter) picks(m *class.Method) bool { return f != nil && f(m) }

// A Compiler is the compiled tier of one VM.
//
// Its locks are held only in Java state and never at a safepoint, so none is held while the world is stopped.
type Compiler struct {
	options    Options
	classes    *class.Universe
	intrinsics *intrinsic.Table
	started    time.Time
	code       codeCache
	ledger     ledger

	queue  chan request // Nil if threads compile for themselves.
	worker func()       // Starts the goroutine that serves the queue.
	grace  atomic.Int32 // How many more ticks pass before methods start to gain heat.

	compiling sync.Mutex // Guards the following.
	baseline  *baseline.Compiler
	count     int

	mu        sync.Mutex // Guards the following.
	histories map[*class.Code]*history
	stacks    map[*frame.Stack]struct{} // Those that may have compiled frames.
}

const queueLength = 256

// New returns a compiler for a universe that has no classes yet, or an error if this machine cannot run compiled code.
func New(classes *class.Universe, intrinsics *intrinsic.Table, options Options) (*Compiler, error) {
	c := &Compiler{
		options: options, classes: classes, intrinsics: intrinsics, started: time.Now(), ledger: newLedger(),
		histories: map[*class.Code]*history{}, stacks: map[*frame.Stack]struct{}{},
	}
	if err := c.code.init(); err != nil {
		return nil, err
	}
	c.baseline = baseline.New(classes, intrinsics, baseline.Options{Eager: options.Eager, MayInline: c.mayInline})
	if options.Eager {
		return c, nil
	}
	c.grace.Store(graceTicks)
	if options.Background != nil {
		t, err := options.Background.New(0, nil)
		if err != nil {
			return nil, err
		}
		c.queue = make(chan request, queueLength)
		c.worker = sync.OnceFunc(func() { go c.serveQueue(t) })
	}
	return c, nil
}

// IsEager reports whether the compiler wants to hear of every call.
func (c *Compiler) IsEager() bool { return c.options.Eager }

// Uncompiled returns where compiled code goes to call a method that has none.
func (c *Compiler) Uncompiled() uintptr { return c.code.stubs.Interpret }

// CodeMap returns what a walk of a stack needs for compiled frames.
func (c *Compiler) CodeMap() frame.CodeMap { return &c.code }

func (c *Compiler) mayInline(m *class.Method) bool {
	return !c.options.Excluded.picks(m) && !c.options.NotInlined.picks(m)
}

// A request asks for a unit.
type request struct {
	code  *class.Code
	index int // The instruction to enter at: 0, or the header of a loop.
}

func (r request) isOSR() bool { return r.index != 0 }

// submit reports whether the request was taken.
func (c *Compiler) submit(r request) bool {
	if c.queue == nil {
		c.compile(r)
		return true
	}
	c.worker()
	select {
	case c.queue <- r:
		return true
	default:
		return false
	}
}

func (c *Compiler) serveQueue(t *thread.Thread) {
	t.Enter()
	for {
		var r request
		t.Blocking(func() { r = <-c.queue })
		if holder := r.code.Method.Class; c.classes.ClassByID(holder.ID) == holder { // Or it has been unloaded meanwhile.
			c.compile(r)
		}
		t.Poll()
	}
}

func (c *Compiler) compile(r request) {
	if r.code.Probed || c.options.Excluded.picks(r.code.Method) {
		return
	}
	c.compiling.Lock()
	defer c.compiling.Unlock()
	if r.code.Method.IsNative() && c.wrap(r) {
		return
	}
	start := time.Now()
	u := &unit{request: r}
	result, ok := c.baseline.Compile(r.code, r.index, assumer{&c.ledger, u})
	if !ok || !c.code.install(u, result.Code, result.States) {
		u.invalid = true
		c.ledger.drop([]*unit{u})
		return
	}
	c.count++
	u.number = c.count
	c.publish(u)
	c.printUnit(u, result.Code, start)
}
