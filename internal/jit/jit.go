// Package jit compiles the register form of hot methods to amd64.
//
// Compiled code uses the interpreter's own frames, with machine registers as a cache of them, and an
// inlined method has the window that a call would give it. So to hand a frame back to the
// interpreter is only to write out that cache. Whatever is rare is handled that way: the interpreter
// runs one instruction and compiled code resumes, or it takes over for the rest of the call.
// Exception handlers are never compiled, and compiling loads, resolves and allocates nothing.
//
// Code is made in one pass over the instructions (compile.go), which knows for each register of the
// frame where its value is and what has been proved of it (slots.go, merge.go).
package jit

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"gojava/internal/heap"
	"gojava/internal/jit/amd64"
	"gojava/internal/loader"
	"gojava/internal/thread"
)

// Supported says whether this build has the compiler. The race detector cannot follow compiled code.
const Supported = runtime.GOARCH == "amd64" && !thread.Race

// Options are the settings of a Compiler.
type Options struct {
	Eager   bool      // Compile each method at its first call.
	Patched bool      // The library's Java code may not be what the compiler knows.
	Log     io.Writer // If not nil, gets a line for each compilation.
}

// A Compiler decides what to compile, and owns the code.
type Compiler struct {
	Options
	classes  *loader.Universe
	handles  *loader.HandleLayout
	space    space
	stubs    stubs
	shared   []*unit // Those of the stubs.
	features func() amd64.Features
	started  time.Time
	queue    chan request // Nil if threads compile for themselves.
	worker   func()       // Starts the goroutine that serves the queue.

	grace atomic.Int32 // How many more ticks pass before methods start to gain heat.

	// mu is held only in Java state and never at a safepoint, so the collector needs no lock.
	mu         sync.Mutex
	methods    map[*loader.Code]*method
	constants  map[heap.Ref]bool // The values of fields that code has taken in.
	count      int
	reassigned map[*loader.Class][]string // See isReassigned.
	work       compilation
}

// A unit is the code for a method, entered at its start or at a loop.
type unit struct {
	request
	address uintptr
	size    int
	sites   []Site // By offset.
	values  []placement

	// patience is how many more times it may meet what it was not compiled for.
	patience atomic.Int32
}

type request struct {
	code  *loader.Code
	index int // The instruction to enter at.
}

// The heat that a method gains is the time lost by interpreting it, in units of about 20 ns.
const (
	callHeat = 2   // For a call between compiled code and the interpreter.
	tickHeat = 500 // For one stretch of the interpreter's loop.

	// A method is compiled when it has lost about as much time as that takes.
	baseHeat, heatPerInsn = 900, 10

	// settled is the heat of a method that is compiled, waits to be, or cannot be.
	settled = math.MinInt32

	// graceTicks covers the library's boot, which runs nothing for long enough to pay for starting the compiler.
	graceTicks = 100

	queueLength = 256
)

// New returns a compiler, or an error if this machine cannot run compiled code. It must come before
// any method is translated. With a registry, compiling is done by a thread of its own.
func New(classes *loader.Universe, handles *loader.HandleLayout, background *thread.Registry, options Options) (*Compiler, error) {
	c := &Compiler{
		Options: options, classes: classes, handles: handles, started: time.Now(), features: sync.OnceValue(amd64.AskFeatures),
		methods: map[*loader.Code]*method{}, constants: map[heap.Ref]bool{}, reassigned: map[*loader.Class][]string{},
	}
	c.work.compiler = c
	if err := c.space.reserve(); err != nil {
		return nil, err
	}
	c.makeStubs()
	if err := c.catchFaults(); err != nil {
		return nil, err
	}
	classes.Uncompiled = c.stubs.interpret
	if !options.Eager {
		c.grace.Store(graceTicks)
	}
	if background != nil && !options.Eager {
		t, err := background.New(0, nil)
		if err != nil {
			return nil, err
		}
		c.queue, c.worker = make(chan request, queueLength), sync.OnceFunc(func() { go c.serveQueue(t) })
	}
	return c, nil
}

// serveQueue compiles in Java state, so that no class or constant goes away meanwhile.
func (c *Compiler) serveQueue(t *thread.Thread) {
	t.Enter()
	for {
		var r request
		t.Blocking(func() { r = <-c.queue })
		if class := r.code.Method.Class; c.classes.ClassByID(class.ID) == class {
			c.compile(r)
		}
	}
}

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

// Called notes a call that the interpreter's loop could not make alone.
func (c *Compiler) Called(code *loader.Code) { c.warm(code, callHeat) }

// warm adds to a method's heat. Threads that race lose some, or compile it twice.
func (c *Compiler) warm(code *loader.Code, heat int32) {
	if code.Heat == settled || c.grace.Load() > 0 {
		return
	}
	code.Heat += heat
	if c.Eager || int(code.Heat) >= baseHeat+heatPerInsn*len(code.Insns) {
		code.Heat = settled
		if !c.submit(request{code: code}) {
			code.Heat = 0
		}
	}
}

// Sample notes where the interpreter was at a tick. It returns the address of code that can take
// over the frame there, or zero.
func (c *Compiler) Sample(code *loader.Code, index int) uintptr {
	if c.grace.Load() > 0 {
		c.grace.Add(-1)
		return 0
	}
	hot := code.Heat == settled
	c.warm(code, tickHeat)
	if !hot || index == 0 || !c.mu.TryLock() {
		return 0
	}
	l := c.methods[code].entranceAt(index)
	if l == nil {
		c.mu.Unlock()
		return 0
	}
	l.samples++
	u, due := l.unit, l.samples == samplesPerLoop
	if u != nil && u.patience.Load() <= 0 {
		u, l.unit, l.samples = nil, nil, 0
	}
	c.mu.Unlock()
	if due && !c.submit(request{code, index}) {
		c.mu.Lock()
		l.samples = 0
		c.mu.Unlock()
	}
	if u == nil {
		return 0
	}
	return u.address
}

// samplesPerLoop is how often a compiled method must be found interpreting a loop for the loop to get an entry.
const samplesPerLoop = 3

func (c *Compiler) compile(r request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	start := time.Now()
	m := c.method(r.code)
	u := c.work.run(m, r)
	if u == nil || !c.space.install(u, &c.work.Assembler) {
		return
	}
	u.patience.Store(c.patience(m, r))
	m.units = append(m.units, u)
	if r.index == 0 {
		atomic.StoreUintptr(&r.code.Compiled, u.address)
	} else {
		m.entranceAt(r.index).unit = u
	}
	c.count++
	if c.Log != nil {
		c.report(u, start)
	}
}

// patience grows with each compilation, so that a method which keeps finding new paths is not
// compiled for each. Code entered at a loop has little, as getting back into it takes long.
func (c *Compiler) patience(m *method, r request) int32 {
	first := int32(20)
	if c.Eager || r.index != 0 {
		first = 1
	}
	return first << min(len(m.units), 10)
}

func (c *Compiler) report(u *unit, start time.Time) {
	m, place := u.code.Method, ""
	if u.index != 0 {
		place = fmt.Sprintf(" @ %d", u.code.Info[u.index].BCI)
	}
	fmt.Fprintf(c.Log, "%7d %5d  %s::%s%s (%d bytes at %#x, %d us)\n", start.Sub(c.started).Milliseconds(), c.count,
		m.Class, m.Name, place, u.size, u.address, time.Since(start).Microseconds())
}

// Roots reports the references that code holds beyond those that its classes keep. The world is stopped.
func (c *Compiler) Roots(visit func(heap.Ref)) {
	for ref := range c.constants {
		visit(ref)
	}
}

// Unload frees the code of a class's methods. No other code refers to the class, for a unit takes
// in only what lives as long as its own class does. The world is stopped.
func (c *Compiler) Unload(class *loader.Class) {
	delete(c.reassigned, class)
	for i := range class.Methods {
		code := class.Methods[i].Translated.Load()
		if m := c.methods[code]; m != nil {
			for _, u := range m.units {
				c.space.release(u)
			}
			delete(c.methods, code)
		}
	}
}
