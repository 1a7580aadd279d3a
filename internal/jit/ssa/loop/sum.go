package loop

import (
	"cmp"
	"math"
	"slices"

	"gojava/internal/jit/ssa"
)

// A sum is a constant plus multiples of values from outside the loop, in arithmetic that does not wrap.
type sum struct {
	terms []term // By the IDs of their values.
	k     int64
}

type term struct {
	value     *ssa.Value
	times     int64
	low, high int64 // The bounds of the value.
}

// A modest sum is within these limits, so the few that a predicate combines cannot overflow a long: each has
// 34 + 11 + 2 bits, and 11 more when it is multiplied by a step.
const (
	largestValue  = 1 << 34
	largestFactor = 1 << 11
	mostTerms     = 3
)

func constant(k int64) sum { return sum{k: k} }

func abs(k int64) int64 { return max(k, -k) }

func isWithin(k, limit int64) bool { return k >= -limit && k <= limit }

func (s sum) isModest() bool {
	return isWithin(s.k, largestValue) && len(s.terms) <= mostTerms &&
		!slices.ContainsFunc(s.terms, func(t term) bool { return !isWithin(t.times, largestFactor) })
}

func (s sum) plus(k int64) sum { return sum{s.terms, s.k + k} }

func (s sum) minus(other sum) sum { return s.plusTimes(other, -1) }

// plusTimes returns s + other × times.
func (s sum) plusTimes(other sum, times int64) sum {
	terms := slices.Clone(s.terms)
	for _, t := range other.terms {
		t.times *= times
		i, found := slices.BinarySearchFunc(terms, t, func(a, b term) int { return cmp.Compare(a.value.ID, b.value.ID) })
		if found {
			terms[i].times += t.times
		} else {
			terms = slices.Insert(terms, i, t)
		}
	}
	return sum{slices.DeleteFunc(terms, func(t term) bool { return t.times == 0 }), s.k + other.k*times}
}

func (s sum) bounds() (low, high int64) {
	low, high = s.k, s.k
	for _, t := range s.terms {
		low += min(t.low*t.times, t.high*t.times)
		high += max(t.low*t.times, t.high*t.times)
	}
	return low, high
}

func fitsInt(low, high int64) bool { return low >= math.MinInt32 && high <= math.MaxInt32 }

// compute emits a sum as a long.
func (l *loop) compute(s sum) *ssa.Value {
	total := l.f.Const(ssa.Long, 0)
	for _, op := range [...]ssa.Op{ssa.Add, ssa.Sub} {
		for _, t := range s.terms {
			if t.times > 0 == (op == ssa.Add) {
				multiple := l.emit(ssa.Mul, ssa.Long, l.convert(t.value, ssa.Long), l.f.Const(ssa.Long, abs(t.times)))
				total = l.emit(op, ssa.Long, total, multiple)
			}
		}
	}
	return l.emit(ssa.Add, ssa.Long, total, l.f.Const(ssa.Long, s.k))
}

// notNegative emits the test that a sum is at least 0, as one comparison if it can.
func (l *loop) notNegative(s sum) test {
	less := func(x, y *ssa.Value, holds bool) test { return test{l.emit(ssa.Lt, ssa.Int, x, y), holds} }
	t := s.terms
	switch {
	case len(t) == 1 && t[0].times == 1 && fitsInt(-s.k, -s.k):
		return less(t[0].value, l.f.Const(t[0].value.Type, -s.k), false)
	case len(t) == 1 && t[0].times == -1 && fitsInt(s.k, s.k):
		return less(l.f.Const(t[0].value.Type, s.k), t[0].value, false)
	case len(t) == 2 && t[0].times*t[1].times == -1 && t[0].value.Type == t[1].value.Type && (s.k == 0 || s.k == -1):
		added, taken := t[0].value, t[1].value
		if t[0].times < 0 {
			added, taken = taken, added
		}
		if s.k == 0 {
			return less(added, taken, false)
		}
		return less(taken, added, true)
	}
	return less(l.compute(sum{terms: t}), l.f.Const(ssa.Long, -s.k), false)
}

// Premises are sums that must not be negative. None of them implies another.
type premises []sum

// implies reports whether a sum is not negative, given the premises.
func (p premises) implies(s sum) bool {
	if low, _ := s.bounds(); low >= 0 {
		return true
	}
	return slices.ContainsFunc(p, func(known sum) bool {
		low, _ := s.minus(known).bounds()
		return low >= 0
	})
}

func (p *premises) add(s sum) {
	if !p.implies(s) {
		*p = append(slices.DeleteFunc(*p, premises{s}.implies), s)
	}
}

func isNegative(s sum) bool {
	_, high := s.bounds()
	return high < 0
}
