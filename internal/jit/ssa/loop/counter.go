package loop

import (
	"math"
	"math/bits"
	"slices"

	"gojava/internal/jit/ssa"
)

// A progression is a value that is first + step × t in turn t, but for wrapping. So where that sum is within
// the range of the value's type, it is the value.
type progression struct {
	first sum
	step  int64
}

// A counter is a test that every turn makes of a progression, and that ends the loop. It is a Guard if the loop had
// never ended when it was compiled.
type counter struct {
	*loop
	exit *ssa.Value
	step int64

	// The test is passed distance / |step| times, rounded up, or never if that is negative. This holds if the
	// premises do, which say that the progression does not wrap, and if the wide values are within largestValue.
	distance sum
	premises premises
	known    premises // What has been tested on the way to the loop.
	wide     []*ssa.Value
	complete bool // No more wide values may be added.
	passed   *sum
}

// counters returns those that are branches, or else the first that is a guard.
func (l *loop) counters() (found []*counter) {
	var guard *counter
	for _, b := range l.Blocks {
		if b.Loop != l.Loop || !l.isInEveryTurn(b) {
			continue
		}
		for _, v := range b.Values {
			switch {
			case v.Op == ssa.Guard && guard == nil && v.Args[0].Op != ssa.Below:
				guard = l.counterOf(v, !v.Negated)
			case v.Op == ssa.If && l.Contains(b.Succs[0]) != l.Contains(b.Succs[1]):
				if c := l.counterOf(v, l.Contains(b.Succs[0])); c != nil {
					found = append(found, c)
				}
			}
		}
	}
	if found == nil && guard != nil {
		return []*counter{guard}
	}
	return found
}

// counterOf returns nil unless an instruction, whose condition has some outcome while the loop goes on, is a counter.
func (l *loop) counterOf(exit *ssa.Value, holds bool) *counter {
	c, condition := &counter{loop: l, exit: exit}, exit.Args[0]
	if condition.Op != ssa.Lt && (condition.Op != ssa.Eq || holds) {
		return nil
	}
	x, limit, isLeft, ok := c.operands(condition)
	if !ok {
		return nil
	}
	c.step = x.step
	c.complete = true
	c.recall()
	direction := x.step / abs(x.step)
	c.distance = sum{}.plusTimes(limit.minus(x.first), direction)
	switch staysBelow := isLeft == holds; {
	case condition.Op == ssa.Eq && x.step == direction:
		c.require(c.distance)
	case condition.Op == ssa.Eq, staysBelow != (x.step > 0):
		return nil
	case !holds: // The limit itself passes.
		c.distance, limit = c.distance.plus(1), limit.plus(direction)
	}
	if condition.Args[0].Type == ssa.Int {
		for _, extreme := range [...]sum{x.first, limit.plus(x.step - direction)} {
			c.require(extreme.plus(-math.MinInt32))
			c.require(constant(math.MaxInt32).minus(extreme))
		}
	}
	if slices.ContainsFunc(c.premises, isNegative) {
		return nil
	}
	return c
}

// farthestBack is how many blocks before a loop are searched for comparisons.
const farthestBack = 4

// recall finds the comparisons that lead to the loop. A rotated loop has one there that says that it turns at all.
func (c *counter) recall() {
	b := c.Preheader()
	for n := 0; n < farthestBack && b != nil; n, b = n+1, b.Dominator {
		for _, v := range b.Values {
			if v.Op == ssa.Guard {
				c.learn(v.Args[0], !v.Negated)
			}
		}
		if len(b.Preds) == 1 && b.Preds[0].Terminator().Op == ssa.If {
			c.learn(b.Preds[0].Terminator().Args[0], b == b.Preds[0].Succs[0])
		}
	}
}

func (c *counter) learn(condition *ssa.Value, holds bool) {
	if condition.Op != ssa.Lt || !condition.Args[0].Type.IsInteger() {
		return
	}
	x, isSum := c.sumOf(condition.Args[0])
	y, isSumToo := c.sumOf(condition.Args[1])
	switch {
	case !isSum || !isSumToo:
	case holds:
		c.known = append(c.known, y.minus(x).plus(-1))
	default:
		c.known = append(c.known, x.minus(y))
	}
}

// implies reports whether a sum is not negative if the premises hold.
func (c *counter) implies(s sum) bool { return c.known.implies(s) || c.premises.implies(s) }

func (c *counter) require(s sum) {
	if !c.known.implies(s) {
		c.premises.add(s)
	}
}

// operands reports whether a comparison is of a progression with an invariant, and whether that is its first argument.
func (c *counter) operands(comparison *ssa.Value) (x progression, limit sum, isLeft, ok bool) {
	varying, fixed := comparison.Args[0].Base(), comparison.Args[1].Base()
	isLeft = !c.isOutside(varying)
	if !isLeft {
		varying, fixed = fixed, varying
	}
	if !varying.Type.IsInteger() || !c.isOutside(fixed) {
		return x, limit, false, false
	}
	if x, ok = c.progressionOf(varying, deepest); !ok || x.step == 0 {
		return x, limit, false, false
	}
	limit, ok = c.sumOf(fixed)
	return x, limit, isLeft, ok
}

// sumOf returns exactly a value from outside the loop.
func (c *counter) sumOf(v *ssa.Value) (sum, bool) {
	v = v.Base()
	switch {
	case v.IsConst():
		return constant(v.Aux), isWithin(v.Aux, largestValue)
	case v.Op == ssa.Convert && v.Type == ssa.Long && v.Args[0].Type == ssa.Int:
		return c.sumOf(v.Args[0])
	case v.Op == ssa.Add && v.Args[1].IsConst() && isWithin(v.Args[1].Aux, largestValue):
		s, ok := c.sumOf(v.Args[0])
		s = s.plus(v.Args[1].Aux)
		if ok && s.isModest() && (v.Type == ssa.Long || fitsInt(s.bounds())) {
			return s, true
		}
	}
	low, high := ssa.Range(v)
	if low < -largestValue || high > largestValue {
		if !slices.Contains(c.wide, v) {
			if c.complete {
				return sum{}, false
			}
			c.wide = append(c.wide, v)
		}
		low, high = -largestValue, largestValue
	}
	return sum{terms: []term{{v, 1, low, high}}}, true
}

// deepest bounds the expressions that are looked into.
const deepest = 5

func (c *counter) progressionOf(v *ssa.Value, depth int) (p progression, ok bool) {
	v = v.Base()
	var factor int64
	switch op := v.Op; {
	case !v.Type.IsInteger(), depth == 0:
		return p, false
	case c.isOutside(v):
		p.first, ok = c.sumOf(v)
		return p, ok
	case op == ssa.Phi:
		p.step = c.strideOf(v)
		if p.step == 0 {
			return p, false
		}
		p.first, ok = c.sumOf(v.Args[0])
		return p, ok
	case op == ssa.Convert && v.Type == ssa.Int:
		return c.progressionOf(v.Args[0], depth-1)
	case op == ssa.Add, op == ssa.Sub:
		if p, ok = c.progressionOf(v.Args[0], depth-1); !ok {
			return p, false
		}
		factor = 1
		if op == ssa.Sub {
			factor = -1
		}
		return c.plusTimes(p, v.Args[1], factor, depth)
	case op == ssa.Neg:
		factor = -1
	case op == ssa.Mul && v.Args[1].IsConst() && isWithin(v.Args[1].Aux, largestFactor):
		factor = v.Args[1].Aux
	case op == ssa.Shl && v.Args[1].IsConst() && v.Args[1].Aux >= 0 && v.Args[1].Aux < int64(bits.Len(largestFactor)):
		factor = 1 << v.Args[1].Aux
	default:
		return p, false
	}
	return c.plusTimes(p, v.Args[0], factor, depth)
}

func (c *counter) plusTimes(p progression, v *ssa.Value, factor int64, depth int) (progression, bool) {
	other, ok := c.progressionOf(v, depth-1)
	if !ok {
		return p, false
	}
	p = progression{p.first.plusTimes(other.first, factor), p.step + other.step*factor}
	return p, p.first.isModest() && isWithin(p.step, largestFactor)
}

// strideOf returns the constant that each turn adds to a phi of the header, or 0 if there is none.
func (l *loop) strideOf(phi *ssa.Value) (stride int64) {
	if phi.Block != l.Header() || !phi.Type.IsInteger() {
		return 0
	}
	for _, arg := range phi.Args[1:] {
		next := arg.Base()
		if next.Op != ssa.Add || next.Args[0].Base() != phi || !next.Args[1].IsConst() {
			return 0
		}
		k := next.Args[1].Aux
		if stride != 0 && k != stride || !isWithin(k, largestFactor) {
			return 0
		}
		stride = k
	}
	return stride
}

// passes returns how often the test is passed, or at most 0 if it never is. It may emit values.
func (c *counter) passes() sum {
	stride := abs(c.step)
	if stride == 1 {
		return c.distance
	}
	if c.passed == nil {
		op, by := ssa.Div, c.f.Const(ssa.Long, stride)
		if stride&(stride-1) == 0 {
			op, by = ssa.Shr, c.f.Const(ssa.Int, int64(bits.TrailingZeros64(uint64(stride))))
		}
		roundedUp := c.distance.plus(stride - 1)
		low, high := roundedUp.bounds()
		quotient := c.emit(op, ssa.Long, c.compute(roundedUp), by)
		c.passed = &sum{terms: []term{{quotient, 1, min(low, 0), max(high/stride, 0)}}}
		if quotient.IsConst() {
			c.passed = new(constant(quotient.Aux))
		}
	}
	return *c.passed
}

// isCertain reports whether the count needs no test.
func (c *counter) isCertain() bool { return len(c.premises) == 0 && len(c.wide) == 0 }

// tests emits the conditions for the premises and the wide values.
func (c *counter) tests() (tests []test) {
	for _, v := range c.wide {
		shifted := c.emit(ssa.Add, ssa.Long, v, c.f.Const(ssa.Long, largestValue))
		tests = append(tests, test{c.emit(ssa.Below, ssa.Int, shifted, c.f.Const(ssa.Long, 2*largestValue)), true})
	}
	for _, s := range c.premises {
		tests = append(tests, c.notNegative(s))
	}
	return tests
}

// precedes reports whether a turn that runs an instruction has passed the test.
func (c *counter) precedes(v *ssa.Value) bool {
	b := c.exit.Block
	if b == v.Block {
		return slices.Index(b.Values, c.exit) < slices.Index(b.Values, v)
	}
	return b.Dominates(v.Block)
}
