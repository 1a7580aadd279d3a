// Package opt has the table of passes, and those that are short. A pass gets a function that is resolved
// and analysed, and leaves it so. None reads the heap, so they run outside Java state.
package opt

import (
	"fmt"
	"io"

	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/escape"
	"gojava/internal/jit/ssa/loop"
)

// Options are the settings of a run of the passes.
type Options struct {
	Check bool      // Test the invariants after each pass.
	Print io.Writer // If not nil, it gets a listing after each pass that changes something.

	Quick bool // Run only the few passes of a first tier.

	VectorBytes int // The size of the processor's vectors, or 0 if it has none that are used.
}

type pass struct {
	name string
	run  func(*ssa.Func, Options)
}

func plain(run func(*ssa.Func)) func(*ssa.Func, Options) {
	return func(f *ssa.Func, _ Options) { run(f) }
}

var passes = [...]pass{
	{"build", plain(func(*ssa.Func) {})},
	{"redundancy", plain(RemoveRedundancy)},
	{"flow", plain(SimplifyFlow)},
	{"escape", plain(replaceObjects)},
	{"dead code", plain(RemoveDeadCode)},
	{"locks", plain(RemoveLocks)},
	{"select", plain(convertBranches)},
	{"redundancy", plain(RemoveRedundancy)},
	{"flow", plain(SimplifyFlow)},
	{"stores", plain(RemoveStores)},
	{"invariants", plain(hoist)},
	{"main loops", addMainLoops},
	{"offsets", plain(loop.FoldOffsets)},
	{"lower", plain(lower)},
}

var quickPasses = [...]pass{
	{"build", plain(escape.Finish)},
	{"redundancy", plain(RemoveRedundancy)},
	{"flow", plain(SimplifyFlow)},
	{"lower", plain(lower)},
}

// Run makes a function ready for the register allocator. It fails only if a check does.
func Run(f *ssa.Func, options Options) error {
	var last string
	list := passes[:]
	if options.Quick {
		list = quickPasses[:]
	}
	for _, p := range list {
		p.run(f, options)
		if options.Print != nil {
			if listing := f.String(); listing != last {
				fmt.Fprintf(options.Print, "after %s:\n%s", p.name, listing)
				last = listing
			}
		}
		if options.Check {
			if err := f.Check(); err != nil {
				return fmt.Errorf("after %s: %w\n%s", p.name, err, f)
			}
		}
	}
	return nil
}

func hoist(f *ssa.Func) {
	if loop.Hoist(f) {
		RemoveRedundancy(f)
		SimplifyFlow(f)
		RemoveDeadCode(f)
	}
}

func addMainLoops(f *ssa.Func, options Options) {
	if loop.AddMainLoops(f, options.VectorBytes) {
		RemoveRedundancy(f)
		SimplifyFlow(f)
	}
}

// replaceObjects runs escape analysis again if it has helped, as the branches that it decides may be where other objects escape.
// A debugger may ask for any object that a frame has, so under one none is removed.
func replaceObjects(f *ssa.Func) {
	for round := 0; round < 2 && !f.Code.IsDebuggable() && escape.Run(f); round++ {
		RemoveRedundancy(f)
		SimplifyFlow(f)
		RemoveDeadCode(f)
	}
	escape.Finish(f)
}

func lower(f *ssa.Func) {
	f.Lower()
	removeTrivialPhis(f)
	RemoveDeadCode(f)
	f.FinishLowering()
	f.SplitCriticalEdges()
	f.Renumber()
}
