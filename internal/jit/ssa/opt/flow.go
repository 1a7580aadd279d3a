package opt

import (
	"slices"

	"gojava/internal/jit/ssa"
)

// SimplifyFlow takes the branches and guards whose conditions are constant, and joins the blocks that always run in turn.
func SimplifyFlow(f *ssa.Func) {
	for _, b := range f.Blocks {
		foldExits(b)
	}
	f.Analyze()
	removeTrivialPhis(f)
	for _, b := range f.Blocks {
		for len(b.Values) > 0 && b.Terminator().Op == ssa.Jump && len(b.Succs[0].Preds) == 1 {
			absorb(b, b.Succs[0])
		}
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *ssa.Block) bool { return len(b.Values) == 0 })
	f.Analyze()
	for _, b := range f.Blocks {
		for i, v := range b.Values {
			entersLoop := i == len(b.Values)-2 && len(b.Succs) == 1 && b.Succs[0].IsHeader()
			if v.Op == ssa.LoopEntry && !entersLoop || v.Op == ssa.Poll && b.Loop == nil {
				v.Remove()
			}
		}
	}
	f.Resolve()
}

func foldExits(b *ssa.Block) {
	for i, v := range b.Values {
		if v.Op != ssa.Guard || !v.Args[0].IsConst() || v.Args[0].Is(0) == v.Negated {
			continue
		}
		v.Become(ssa.Deoptimize)
		v.Negated, b.Values = false, b.Values[:i+1]
		for len(b.Succs) > 0 {
			b.RemoveEdge(b.Succs[0])
		}
		return
	}
	switch last := b.Terminator(); {
	case last.Op == ssa.If && last.Args[0].IsConst():
		takeOnly(b, b.Succs[1-last.Args[0].Aux])
	case last.Op == ssa.Switch && last.Args[0].IsConst():
		target := 0
		if i, found := slices.BinarySearch(last.Cases.Keys, int32(last.Args[0].Aux)); found {
			target = last.Cases.Targets[i]
		}
		takeOnly(b, b.Succs[target])
	}
}

func takeOnly(b, successor *ssa.Block) {
	b.JumpTo(successor)
	successor.Frequency = max(successor.Frequency, b.Frequency)
}

// absorb appends a block's only successor to it, and leaves that empty.
func absorb(b, next *ssa.Block) {
	b.Values = b.Values[:len(b.Values)-1]
	for _, v := range next.Values {
		b.Append(v)
	}
	b.Succs = next.Succs
	for _, s := range b.Succs {
		s.Preds[slices.Index(s.Preds, next)] = b
	}
	next.Values, next.Succs = nil, nil
}

// A branch that goes either way at least this often is taken to be unpredictable.
const unpredictable = 0.15

// longestArm is how many instructions are worth running in vain to save such a branch.
const longestArm = 2

// convertBranches turns a short choice between values into Selects.
func convertBranches(f *ssa.Func) {
	changed := false
	for _, b := range f.Blocks {
		if b.Terminator().Op != ssa.If || !isDiamond(b) {
			continue
		}
		branch, yes, no := b.Terminator(), b.Succs[0], b.Succs[1]
		join := yes.Succs[0]
		for _, arm := range b.Succs {
			for _, v := range arm.Values[:len(arm.Values)-1] {
				b.Insert(len(b.Values)-1, v)
			}
			arm.Values = arm.Values[len(arm.Values)-1:]
		}
		i, j := slices.Index(join.Preds, yes), slices.Index(join.Preds, no)
		for _, phi := range join.Phis() {
			choice := f.NewValue(ssa.Select, phi.Type, branch.Args[0], phi.Args[i], phi.Args[j])
			if choice.Type == ssa.Ref {
				choice.Facts = ssa.Common(phi.Args[i], phi.Args[j])
			}
			phi.Args[i] = b.Insert(len(b.Values)-1, choice)
		}
		takeOnly(b, yes)
		changed = true
	}
	if changed {
		f.Analyze()
	}
}

func isDiamond(b *ssa.Block) bool {
	isCostly := func(v *ssa.Value) bool {
		return v.Op != ssa.Jump && (v.Op < ssa.Add || v.Op > ssa.Neg || v.Op == ssa.Div || v.Op == ssa.Rem || !v.Type.IsInteger())
	}
	for _, arm := range b.Succs {
		if len(arm.Preds) != 1 || len(arm.Values) > longestArm+1 || slices.ContainsFunc(arm.Values, isCostly) {
			return false
		}
	}
	join := b.Succs[0].Succs[0]
	if join != b.Succs[1].Succs[0] {
		return false
	}
	i, j := slices.Index(join.Preds, b.Succs[0]), slices.Index(join.Preds, b.Succs[1])
	choices, areConstant := 0, len(b.Succs[0].Values)+len(b.Succs[1].Values) == 2
	for _, phi := range join.Phis() {
		if x, y := phi.Args[i], phi.Args[j]; x != y {
			choices++
			areConstant = areConstant && x.IsConst() && y.IsConst()
			// A reference that is chosen is soon followed, and a predicted branch lets that start sooner.
			if !phi.Type.IsInteger() {
				return false
			}
		}
	}
	probability := b.Terminator().Probability
	return choices <= 2 && (areConstant || min(probability, 1-probability) >= unpredictable)
}
