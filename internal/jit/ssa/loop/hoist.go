package loop

import (
	"slices"

	"gojava/internal/frame"
	"gojava/internal/jit/ssa"
)

// Hoist moves invariants and range checks out of loops, the inner ones first. It reports whether it has changed
// anything, in which case there may be redundant and dead code.
func Hoist(f *ssa.Func) (changed bool) {
	for _, natural := range f.Loops {
		l := open(f, natural)
		if l == nil {
			continue
		}
		size, calls := l.measure()
		if calls < mostCalls {
			h := hoister{loop: l, effects: ssa.EffectsOf(l.Blocks), isCrowded: size > crowded}
			changed = h.run() || changed
		}
		changed = l.removeChecks(calls < mostCalls) || changed
	}
	if changed {
		f.Resolve()
	}
	return changed
}

const (
	// mostCalls is how many calls a turn may make on average. A call takes all registers, so what has been
	// hoisted would be loaded again after it.
	mostCalls = 0.3
	// fewestRuns is how often an instruction must run, each time that its loop does, to be hoisted.
	fewestRuns = 2
	// crowded is the number of values from which a loop is likely to need all registers.
	crowded = 80
)

// measure returns the number of the loop's values, and of the calls in an average turn.
func (l *loop) measure() (size int, calls float64) {
	for _, b := range l.Blocks {
		size += len(b.Values)
		for _, v := range b.Values {
			if v.Op == ssa.Call {
				calls += b.Frequency / l.Header().Frequency
			}
		}
	}
	return size, calls
}

type hoister struct {
	*loop
	effects   ssa.Effects
	isCrowded bool
	deferred  []*ssa.Value // Invariants that are cheaper to redo than to keep, and move only for another's sake.
	moved     bool
}

func (h *hoister) run() (changed bool) {
	for _, b := range h.Blocks {
		// What an inner loop has kept is not worth moving, or cannot be.
		if b.Loop != h.Loop || !(h.runs(b) >= fewestRuns) || b.Frequency*4 < h.Header().Frequency {
			continue
		}
		mayPredict := h.mayPredict(b)
		for _, v := range b.Values {
			v.ResolveArgs()
			h.visit(v, mayPredict)
		}
	}
	if !h.moved {
		return false
	}
	for _, b := range h.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Block != b })
	}
	return true
}

func (h *hoister) isInvariant(v *ssa.Value) bool {
	return h.isOutside(v) || slices.Contains(h.deferred, v)
}

func (h *hoister) visit(v *ssa.Value, mayPredict bool) {
	varies := slices.ContainsFunc(v.Args, func(arg *ssa.Value) bool { return !h.isInvariant(arg) })
	switch op := v.Op; {
	case varies && op == ssa.Lt: // It may have the limit of a counter.
		h.moveArguments(v)
	case varies:
	case op == ssa.Guard && mayPredict:
		v.Reason, v.State = frame.FailedPrediction, h.entry.State
		h.move(v)
	case op == ssa.Pi && (len(v.Args) == 2 || v.Aux == ssa.Anywhere):
		h.move(v)
	case op == ssa.Pi && mayPredict && provesOnlyNonNull(v):
		h.moveArguments(v)
		isNull := h.emit(ssa.Eq, ssa.Int, v.Args[0], h.f.Null())
		v.Become(ssa.Pi, v.Args[0], h.predict(test{isNull, false}))
		h.move(v)
	case op == ssa.Add && h.isCrowded && v.Args[1].IsConst():
		h.deferred = append(h.deferred, v)
	case op.IsPure(), (op == ssa.LoadField || op == ssa.LoadElement) && !v.Ordered && !h.effects.Changes(v):
		h.move(v)
	}
}

// provesOnlyNonNull reports whether a null check can stand for the branch that a Pi depends on. That branch
// is often before the loop, and then makes the check redundant.
func provesOnlyNonNull(pi *ssa.Value) bool {
	facts := pi.Args[0].Facts
	facts.NonNull = true
	return pi.Type == ssa.Ref && pi.Aux == 0 && pi.Facts == facts
}

func (h *hoister) move(v *ssa.Value) {
	h.moveArguments(v)
	h.place(v)
	h.moved = true
}

func (h *hoister) moveArguments(v *ssa.Value) {
	for _, arg := range v.Args {
		if !h.isOutside(arg) && h.isInvariant(arg) {
			h.move(arg)
		}
	}
}
