package jit

import (
	"fmt"
	"math"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	"gojava/internal/jit/arm64/lower"
	"gojava/internal/jit/assume"
	"gojava/internal/jit/ssa/build"
	"gojava/internal/jit/ssa/opt"
)

// A quickTier is the first tier of a processor that has no baseline compiler: the optimiser with few passes, little
// inlining and no guesses from the profile, which it fills. Its frames are those of optimised code.
type quickTier struct {
	compiler *Compiler
	machine  lower.Machine
}

// Compile implements [firstTier].
func (q *quickTier) Compile(code *class.Code, entry int, profiling bool, assumer assume.Assumer) (result abi.Unit, ok bool) {
	c := q.compiler
	start := lower.Start{Counts: profiling}
	if entry == 0 && c.intrinsics.HasRoutine(code.Method) {
		start.Routine = c.intrinsics.Lookup(code.Method)
	}
	err := c.guarded(func() (err error) {
		if code.Method.IsNative() || entry == 0 && code.Info[0].Op == ir.Hook {
			if start.Routine != nil {
				assumer.Compiles(code.Method)
				result.Code, err = q.machine.CompileRoutine(code, start.Routine)
			}
			return err
		}
		f, _, err := build.Build(code, entry, assumer, build.Options{
			Classes: c.classes, Intrinsics: c.intrinsics, MayInline: c.mayInline, Supports: q.machine.Supports, Quick: true, Counts: profiling,
		})
		if err != nil {
			return err
		}
		if err := opt.Run(f, opt.Options{Check: c.options.isTest(), Quick: true}); err != nil {
			panic(fmt.Sprintf("compiling %s: %v", code.Method, err))
		}
		result, err = q.machine.CompileWith(f, start)
		return err
	})
	if err != nil {
		c.printRefusal(request{code, entry}, err)
	}
	return result, err == nil && result.Code != nil
}

// Forget implements [firstTier].
func (*quickTier) Forget(*class.Code) {}

// mostQuickCompilations is how often the quick tier compiles a method because of its traps.
const mostQuickCompilations = 40

// neverSpent is the trap limit of a unit that is to stay.
const neverSpent = math.MaxInt32

// isCuredByCompiling reports whether the quick tier would now do better at an instruction where it has trapped.
// It leaves out what is symbolic, and most of that runs once, or belongs to a class that is being initialised.
func isCuredByCompiling(s *frame.State, reason frame.TrapReason) bool {
	op := s.Code.Insns[s.Index].Snapshot().Op
	return reason != frame.Unresolved || !op.IsSymbolic() || op == ir.CheckCast || op == ir.InstanceOf || op == ir.MultiNewArray
}
