package jit

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"gojava/internal/class"
	"gojava/internal/intrinsic"
	"gojava/internal/jit/abi"
	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/build"
	"gojava/internal/jit/ssa/opt"
	"gojava/internal/thread"
)

// A target is a processor, as the optimising compiler needs it.
type target interface {
	// Supports reports whether there are instructions for an op that only an intrinsic gives.
	Supports(ssa.Op) bool
	// VectorBytes returns the size of the vectors that loops may use, or 0.
	VectorBytes() int
	// Compile returns the code for a function that has been through the passes.
	Compile(*ssa.Func) (abi.Unit, error)
}

// An optimizer is the second compiler. It has a queue of its own, so that its work never delays the first.
type optimizer struct {
	intrinsics *intrinsic.Table
	target     func() target
	queue      queue
	working    sync.Mutex // Only threads that compile for themselves take it.
}

func (c *Compiler) initOptimizer(intrinsics *intrinsic.Table) {
	c.optimizer.intrinsics = intrinsics
	c.optimizer.target = sync.OnceValue(func() target {
		if c.options.DeoptimizeRandom {
			return thisProcessor().target(randomBudget)
		}
		return thisProcessor().target(0)
	})
}

// submitToOptimizer reports whether the request was taken.
func (c *Compiler) submitToOptimizer(r request) bool {
	if o := &c.optimizer; o.queue.requests != nil {
		return o.queue.add(r)
	}
	c.optimizer.working.Lock()
	defer c.optimizer.working.Unlock()
	c.optimize(r, nil)
	return true
}

var (
	errInvalidated = errors.New("an assumption no longer holds")
	errNoRoom      = errors.New("no room for code")
)

// optimize makes and publishes a unit. If the thread is the compiler's own, it leaves Java state once the method
// is built, so that no collection waits for the passes. The unit is invalidated meanwhile like any other.
func (c *Compiler) optimize(r request, own *thread.Thread) {
	start, u := time.Now(), &unit{request: r, optimized: true}
	var listing strings.Builder
	var f *ssa.Func
	var result abi.Unit
	err := c.guarded(func() (err error) {
		if r.code.Probed { // Since the request was made.
			return errInvalidated
		}
		f, u.insns, err = build.Build(r.code, r.index, assumer{&c.ledger, u}, build.Options{
			Classes: c.classes, Intrinsics: c.optimizer.intrinsics, MayInline: c.mayInline, Size: c.optimizedSize, Supports: c.optimizer.target().Supports,
		})
		return err
	})
	c.code.add(u)
	finish := func() { err = c.guarded(func() (err error) { result, err = c.generate(f, &listing); return err }) }
	switch {
	case err != nil:
	case own != nil:
		own.Blocking(finish)
	default:
		finish()
	}
	switch {
	case u.invalid:
		err = errInvalidated
	case err == nil && !c.code.install(u, result):
		err = errNoRoom
	}
	if err != nil {
		c.discard(u)
		c.refuse(r, err)
		return
	}
	u.number = int(c.count.Add(1))
	c.publish(u)
	c.printUnit(u, result.Code, listing.String(), start)
}

func (c *Compiler) generate(f *ssa.Func, listing io.Writer) (abi.Unit, error) {
	machine := c.optimizer.target()
	options := opt.Options{Check: c.options.isTest(), VectorBytes: machine.VectorBytes()}
	if c.options.PrintSSA.picks(f.Code.Method) {
		options.Print = listing
	}
	if err := opt.Run(f, options); err != nil {
		panic(fmt.Sprintf("optimising %s: %v", f.Code.Method, err))
	}
	return machine.Compile(f)
}

// guarded makes a bug in the optimiser cost only speed, as the method still has its baseline code. With the
// settings for testing, the panic goes on.
func (c *Compiler) guarded(work func() error) (err error) {
	if !c.options.isTest() {
		defer func() {
			if bug := recover(); bug != nil {
				err = fmt.Errorf("a bug in gojava: %v\n%s", bug, debug.Stack())
			}
		}()
	}
	return work()
}

// optimizedSize is [build.Options.Size].
func (c *Compiler) optimizedSize(code *class.Code) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if h := c.histories[code]; h != nil && h.entry != nil && !h.entry.invalid {
		return h.entry.insns
	}
	return 0
}
