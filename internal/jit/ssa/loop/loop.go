package loop

import (
	"gojava/internal/frame"
	"gojava/internal/jit/ssa"
)

// A loop is one that a pass is working on.
type loop struct {
	*ssa.Loop
	f     *ssa.Func
	entry *ssa.Value // Its LoopEntry.
	block *ssa.Block // Where new values go: at first the preheader.
}

// open returns nil for a loop that has no LoopEntry.
func open(f *ssa.Func, l *ssa.Loop) *loop {
	values := l.Preheader().Values
	if len(values) < 2 || values[len(values)-2].Op != ssa.LoopEntry {
		return nil
	}
	return &loop{Loop: l, f: f, entry: values[len(values)-2], block: l.Preheader()}
}

func (l *loop) isOutside(v *ssa.Value) bool { return !l.Contains(v.Block) }

// runs returns how often a block runs each time that the loop is entered, by the profile.
func (l *loop) runs(b *ssa.Block) float64 { return b.Frequency / l.entry.Block.Frequency }

// isInEveryTurn reports whether the loop cannot turn without running a block.
func (l *loop) isInEveryTurn(b *ssa.Block) bool {
	for _, latch := range l.Header().Preds[1:] {
		if !b.Dominates(latch) {
			return false
		}
	}
	return true
}

// mayPredict reports whether the guards of a block may be tested before the loop. One that only some turns
// reach is likely to depend on the branch that leads to it.
func (l *loop) mayPredict(b *ssa.Block) bool { return l.entry.Aux != 0 && l.isInEveryTurn(b) }

// place puts a value at the end of the current block, but before its LoopEntry.
func (l *loop) place(v *ssa.Value) *ssa.Value {
	if l.block == l.entry.Block {
		return l.block.Insert(len(l.block.Values)-2, v)
	}
	return l.block.Append(v)
}

// add places a value, unless it simplifies to another, and returns the one to use.
func (l *loop) add(v *ssa.Value) *ssa.Value {
	if simpler := l.f.Simplify(v); simpler != v {
		return simpler
	}
	return l.place(v)
}

func (l *loop) emit(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return l.add(l.f.NewValue(op, t, args...))
}

// convert returns an int or a long as one of a type.
func (l *loop) convert(v *ssa.Value, t ssa.Type) *ssa.Value {
	if v.Type == t {
		return v
	}
	return l.emit(ssa.Convert, t, v)
}

// A test is a condition and the outcome that is wanted of it.
type test struct {
	condition *ssa.Value
	holds     bool
}

// predict adds a guard to the preheader.
func (l *loop) predict(t test) *ssa.Value {
	guard := l.place(l.f.NewValue(ssa.Guard, ssa.Void, t.condition))
	guard.Negated, guard.Reason, guard.State = !t.holds, frame.FailedPrediction, l.entry.State
	return guard
}
