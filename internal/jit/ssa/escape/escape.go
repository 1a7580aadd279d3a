package escape

import (
	"slices"

	"gojava/internal/jit/ssa"
)

const (
	// mostAttempts limits how often the analysis is repeated. After the first few, only allocations that it
	// cannot handle are given up.
	mostAttempts, choosyAttempts = 8, 3

	// mostVisits limits the work of an attempt, in visits for each block. Nested loops multiply them.
	mostVisits = 16

	// usually is the share of an allocation's objects that must escape for it to be left alone.
	usually = 0.9
)

// An analysis is one attempt on a function.
type analysis struct {
	*candidates
	f       *ssa.Func
	blocks  []block      // By index.
	aliases []*ssa.Value // By ID: the object or the other value that a removed value stands for.
	visits  int

	merged  map[*ssa.Value]*ssa.Value // A forest of the allocations whose objects have been merged.
	refused []*ssa.Value              // The allocations to give up.
}

// Run replaces objects with their fields, and reports whether it has changed the function. It leaves
// trivial phis, constant conditions and dead code to other passes.
func Run(f *ssa.Func) bool {
	c := findCandidates(f)
	if c == nil {
		return false
	}
	for attempt := 0; attempt < mostAttempts && c.arePromising(); attempt++ {
		a := &analysis{
			candidates: c, f: f, blocks: make([]block, len(f.Blocks)), aliases: make([]*ssa.Value, len(c.numbers)),
			merged: map[*ssa.Value]*ssa.Value{},
		}
		if !a.visitBlocks(f.Blocks) {
			return false
		}
		if attempt < choosyAttempts {
			a.refuseUnprofitable()
		}
		if len(a.refused) == 0 {
			a.commit()
			return true
		}
		c.drop(a.refused)
	}
	return false
}

// Finish removes what only Run has a use for: the checkpoints, and the boxes that are constants.
func Finish(f *ssa.Func) {
	replaced := false
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Op == ssa.Checkpoint })
		for _, v := range b.Values {
			if isConstantBox(v) {
				v.ReplaceWith(v.Args[1])
				replaced = true
			}
		}
	}
	if replaced {
		f.Resolve()
	}
}

// isConstantBox reports whether v is a Box with a second argument, the one of the library's that it is sure to give.
func isConstantBox(v *ssa.Value) bool { return v.Op == ssa.Box && len(v.Args) == 2 }

// refuseUnprofitable gives up the allocations that would only be moved, or copied to several paths.
func (a *analysis) refuseUnprofitable() {
	made, escaped := map[*ssa.Value]float64{}, map[*ssa.Value]float64{}
	for _, v := range a.allocations {
		if !isConstantBox(v) {
			made[a.groupOf(v)] += v.Block.Frequency
		}
	}
	for i := range a.blocks {
		for _, object := range a.blocks[i].materialized {
			escaped[a.groupOf(object)] += a.f.Blocks[i].Frequency
		}
	}
	for _, v := range a.allocations {
		group := a.groupOf(v)
		if frequency, escapes := escaped[group]; escapes && frequency >= usually*made[group] {
			a.refused = append(a.refused, v)
		}
	}
}

func (a *analysis) groupOf(object *ssa.Value) *ssa.Value {
	for a.merged[object] != nil {
		object = a.merged[object]
	}
	return object
}

func (a *analysis) joinGroups(x, y *ssa.Value) {
	x, y = a.groupOf(x), a.groupOf(y)
	if x != y {
		a.merged[y] = x
	}
}
