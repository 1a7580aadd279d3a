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
	"gojava/internal/jit/abi"
	"gojava/internal/jit/assume"
	"gojava/internal/thread"
)

// Supported says whether this build has the compiler. The race detector cannot follow compiled code.
const Supported = (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64") && !thread.Race

// Options are the settings of a Compiler.
type Options struct {
	Eager        bool // Compile each method at its first call.
	BaselineOnly bool
	// These two are for testing the optimiser, which then checks its own work too. The first needs Eager.
	OptimizeAtOnce, DeoptimizeRandom bool
	// Background, if not nil, gives the compiler a thread of its own. Otherwise threads compile for themselves.
	Background *thread.Registry
	// SharesProcessor says that all work in the background has one processor to spare.
	SharesProcessor bool

	Excluded   Filter // The methods that are neither compiled nor inlined.
	NotInlined Filter

	Log           io.Writer // Gets what the following ask for.
	PrintUnits    bool      // A line for each unit that is made or invalidated.
	PrintIR       Filter    // The register form of these methods, as they are compiled.
	PrintSSA      Filter    // What each pass of the optimiser makes of them.
	PrintAssembly Filter
}

func (o *Options) isTest() bool { return o.OptimizeAtOnce || o.DeoptimizeRandom }

// A Filter picks methods. The nil Filter picks none.
type Filter func(*class.Method) bool

func (f Filter) picks(m *class.Method) bool { return f != nil && f(m) }

// A firstTier makes a method's first code: see the baseline compiler's methods. It serves one thread at a time.
type firstTier interface {
	Compile(code *class.Code, entry int, profiling bool, assumer assume.Assumer) (abi.Unit, bool)
	Forget(*class.Code)
}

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

	queue     queue
	optimizer optimizer
	count     atomic.Int32 // Of the units so far.
	grace     atomic.Int32 // How many more ticks pass before methods start to gain heat.

	compiling sync.Mutex // Guards the following.
	first     firstTier

	mu        sync.Mutex // Guards the following.
	histories map[*class.Code]*history
	stacks    map[*frame.Stack]struct{} // Those that may have compiled frames.
	spare     []*runner
}

// New returns a compiler for a universe that has no classes yet, or an error if this machine cannot run compiled code.
func New(classes *class.Universe, intrinsics *intrinsic.Table, options Options) (*Compiler, error) {
	c := &Compiler{
		options: options, classes: classes, intrinsics: intrinsics, started: time.Now(), ledger: newLedger(),
		histories: map[*class.Code]*history{}, stacks: map[*frame.Stack]struct{}{},
	}
	if err := c.code.init(); err != nil {
		return nil, err
	}
	c.first = thisProcessor().firstTier(c)
	c.initOptimizer(intrinsics)
	if options.Eager {
		return c, nil
	}
	c.grace.Store(graceTicks)
	if options.Background == nil {
		return c, nil
	}
	if err := c.queue.open(options.Background, classes, func(r request, _ *thread.Thread) { c.compile(r) }); err != nil {
		return nil, err
	}
	if options.SharesProcessor {
		c.optimizer.queue.before = &c.queue
	}
	return c, c.optimizer.queue.open(options.Background, classes, c.optimize)
}

// GiveWay is for other work in the background, outside Java state. If that has to share a processor with the
// first tier, it waits until the tier is idle. Go would otherwise leave a request unserved for the rest of a time slice.
func (c *Compiler) GiveWay() { c.optimizer.queue.before.await() }

// IsEager reports whether the compiler wants to hear of every call.
func (c *Compiler) IsEager() bool { return c.options.Eager }

// Uncompiled returns where compiled code goes to call a method that has none.
func (c *Compiler) Uncompiled() uintptr { return c.code.stubs.Interpret }

// Unoptimized returns where optimised code goes to call a method that is not.
func (c *Compiler) Unoptimized() uintptr { return c.code.stubs.Spread }

// CodeMap returns what a walk of a stack needs for compiled frames.
func (c *Compiler) CodeMap() frame.CodeMap { return &c.code }

func (c *Compiler) mayInline(m *class.Method) bool {
	return !c.options.Excluded.picks(m) && !c.options.NotInlined.picks(m)
}

// submit reports whether the request was taken.
func (c *Compiler) submit(r request) bool {
	if c.queue.requests != nil {
		return c.queue.add(r)
	}
	c.compile(r)
	return true
}

func (c *Compiler) compile(r request) {
	if r.code.Probed || c.options.Excluded.picks(r.code.Method) {
		return
	}
	c.compiling.Lock()
	defer c.compiling.Unlock()
	if HasBaseline && r.code.Method.IsNative() && c.wrap(r) {
		return
	}
	start := time.Now()
	u := &unit{request: r, profiling: c.profiles(r.code)}
	result, ok := c.first.Compile(r.code, r.index, u.profiling, assumer{&c.ledger, u})
	if !ok || !c.code.install(u, result) {
		c.discard(u)
		return
	}
	c.code.add(u)
	u.number = int(c.count.Add(1))
	c.publish(u)
	c.printUnit(u, result.Code, "", start)
}

// discard is for a unit that will not be installed.
func (c *Compiler) discard(u *unit) {
	u.invalid = true
	c.ledger.drop([]*unit{u})
}
