package loop

import (
	"math"
	"slices"

	"gojava/internal/jit/ssa"
)

// fewestChecks is how often a guard must run, each time that its loop does, to be worth up to two predicates.
const fewestChecks = 3

// removeChecks removes the guards that compare a progression with an invariant, where the counters prove them or
// predicates can. It reports whether there were any.
func (l *loop) removeChecks(wantsPredicates bool) (changed bool) {
	counters := l.counters()
	// With a second counter, the first says too little of how far the loop goes.
	wantsPredicates = wantsPredicates && len(counters) == 1
	for _, c := range counters {
		isUsed := false
		for _, b := range l.Blocks {
			mayPredict := wantsPredicates && b.Loop == l.Loop && l.runs(b) >= fewestChecks && l.mayPredict(b)
			if !mayPredict && !isUsed && !c.isCertain() {
				continue
			}
			for _, v := range b.Values {
				if v.Op == ssa.Guard && v != c.exit && c.covers(v, mayPredict) {
					v.Remove()
					isUsed = true
				}
			}
		}
		if isUsed {
			for _, t := range c.tests() {
				l.predict(t)
			}
			changed = true
		}
	}
	return changed
}

// covers reports whether the premises imply that a guard holds. If it may predict, it adds those that are needed.
func (c *counter) covers(guard *ssa.Value, mayPredict bool) bool {
	needs, ok := c.needsOf(guard)
	if !ok || slices.ContainsFunc(needs, isNegative) {
		return false
	}
	for _, s := range needs {
		if mayPredict {
			c.require(s)
		} else if !c.implies(s) {
			return false
		}
	}
	return true
}

// needsOf returns sums such that a guard holds in every turn if none is negative.
//
// A progression is within bounds if it starts on the right side of the one, and ends on the right side of the
// other. Its start is not held against both, so a loop that makes no turn over an empty array passes.
func (c *counter) needsOf(guard *ssa.Value) (needs []sum, ok bool) {
	condition, holds := guard.Args[0], !guard.Negated
	if condition.Op != ssa.Lt && (condition.Op != ssa.Below || !holds) {
		return nil, false
	}
	x, limit, isLeft, ok := c.operands(condition)
	if !ok || condition.Op == ssa.Below && !isLeft {
		return nil, false
	}
	low, high := constant(math.MinInt32), constant(math.MaxInt32)
	if condition.Args[0].Type == ssa.Long {
		low, high = constant(-1<<60), constant(1<<60)
	}
	switch {
	case condition.Op == ssa.Below:
		low, high = constant(0), limit.plus(-1)
	case isLeft && holds:
		high = limit.plus(-1)
	case isLeft:
		low = limit
	case holds:
		low = limit.plus(1)
	default:
		high = limit
	}
	ends := []sum{x.first.plusTimes(c.passes(), x.step), x.first}
	switch {
	case c.precedes(guard):
		ends = []sum{ends[0].plus(-x.step)}
	case c.implies(c.distance.plus(abs(c.step) - 1)): // The number of passes is not negative.
		ends = ends[:1]
	}
	if x.step > 0 {
		needs = append(needs, x.first.minus(low))
	} else {
		needs = append(needs, high.minus(x.first))
	}
	for _, end := range ends {
		if x.step > 0 {
			needs = append(needs, high.minus(end))
		} else {
			needs = append(needs, end.minus(low))
		}
	}
	return needs, true
}
