package loop

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jit/ssa"
)

// strip is how many vectors a VectorLoop does between two polls.
const strip = 2048

// An access is a load or a store whose index goes up, or down, by one in each turn.
type access struct {
	*ssa.Value
	index  sum     // In the first turn.
	leader *access // The first whose place differs from this one's by a constant.
	offset int64   // That constant, in elements.
}

// A hazard is two accesses, in the order that a turn has them, which may be to one array. One is a store.
type hazard struct{ early, late *access }

// vectorize reports whether it has made the main loop of a VectorLoop:
//
//	left = the turns that pass the test
//	do {
//	    Poll
//	    if the accesses overlap badly, break
//	    n = min(left, a strip), rounded down
//	    VectorLoop n; advance the phis by n turns; left -= n
//	} while left is enough for a vector
func (m *mainLoop) vectorize(vectorBytes int) bool {
	accesses, direction := m.accesses()
	if vectorBytes == 0 || accesses == nil {
		return false
	}
	k := m.translate(accesses, vectorBytes)
	if k == nil {
		return false
	}
	k.Descends = direction < 0
	hazards, ok := hazardsOf(accesses, direction, k.Lanes)
	if !ok {
		return false
	}
	long := func(k int) *ssa.Value { return m.f.Const(ssa.Long, int64(k)) }
	passes := m.divert(k.FewestLanes)
	values := m.begin(1 + m.runs(m.Header())/float64(strip*k.Lanes))
	left := m.place(m.f.NewValue(ssa.Phi, ssa.Long, passes))
	m.copy(m.poll, values)
	for _, a := range accesses {
		if a.leader == a {
			address := m.f.NewValue(ssa.ElementAddress, ssa.Long, a.Args[0].Base(), m.copyExpression(a.Args[1], values))
			address.Kind = a.Kind
			values[a.Value] = m.place(address)
		}
	}
	for _, h := range hazards {
		m.leaveUnless(test{m.overlaps(h, values, direction, k.Lanes), false}, values, seldom)
	}
	count := m.emit(ssa.And, ssa.Long, m.emit(ssa.Min, ssa.Long, left, long(strip*k.Lanes)), long(-k.FewestLanes))
	args := []*ssa.Value{count}
	for _, v := range k.arguments {
		args = append(args, values.of(v))
	}
	vectorLoop := m.place(m.f.NewValue(ssa.VectorLoop, k.Reduce.Type, args...))
	vectorLoop.Kernel = &k.Kernel
	next := mapping{}
	for _, phi := range m.phis {
		t := phi.Type
		if stride := m.strideOf(phi); stride != 0 {
			next[phi] = m.emit(ssa.Add, t, values[phi], m.emit(ssa.Mul, t, m.convert(count, t), m.f.Const(t, stride)))
		} else {
			next[phi] = m.emit(k.Reduce.Op, t, values[phi], vectorLoop)
		}
	}
	rest := m.emit(ssa.Sub, ssa.Long, left, count)
	left.Args = append(left.Args, rest)
	m.end(test{m.emit(ssa.Lt, ssa.Int, rest, long(k.FewestLanes)), false}, next, float64(k.FewestLanes/2+1))
	return true
}

// copyExpression adds what computes a progression from the phis.
func (m *mainLoop) copyExpression(v *ssa.Value, values mapping) *ssa.Value {
	v = v.Base()
	if m.isOutside(v) || v.Op == ssa.Phi {
		return values.of(v)
	}
	args := mapping{}
	for _, arg := range v.Args {
		args[arg] = m.copyExpression(arg, values)
	}
	return m.copy(v, args)
}

// accesses returns the turn's, and the step of their indices. They are nil if the turn does anything else but arithmetic.
func (m *mainLoop) accesses() (accesses []*access, direction int64) {
	for _, v := range m.turn {
		if v.Op.IsPure() || v.Op == ssa.Pi {
			continue
		}
		if v.Op != ssa.LoadElement && v.Op != ssa.StoreElement || v.Kind == classfile.Reference || !m.isOutside(v.Args[0].Base()) {
			return nil, 0
		}
		index, ok := m.progressionOf(v.Args[1], deepest)
		if !ok || abs(index.step) != 1 || index.step == -direction {
			return nil, 0
		}
		a := &access{Value: v, index: index.first}
		accesses = append(accesses, a)
		direction = index.step
		a.leader = accesses[slices.IndexFunc(accesses, func(other *access) bool {
			offset, isConstant := a.beyond(other)
			return (other == a || other.leader == other) && a.isInArrayOf(other) && isConstant && isWithin(offset, largestOffset)
		})]
		a.offset, _ = a.beyond(a.leader)
	}
	return accesses, direction
}

func (a *access) isInArrayOf(other *access) bool {
	return a.Kind == other.Kind && a.Args[0].Base() == other.Args[0].Base()
}

// beyond returns by how much the index exceeds another's, if that is a constant.
func (a *access) beyond(other *access) (offset int64, isConstant bool) {
	difference := a.index.minus(other.index)
	return int64(int32(difference.k)), len(difference.terms) == 0
}

// mostHazards bounds the tests before a VectorLoop.
const mostHazards = 8

// hazardsOf returns the pairs that must be tested at run time. It fails if one is sure to overlap.
//
// A vector does the early access of several turns before the late access of any. That changes the result only if the
// late access touches what the early one does in a later turn of the same vector: if it is ahead by 1 to lanes - 1.
// So a[i+1] = a[i] must not be vectorised, and a[i] = a[i+1] may be.
func hazardsOf(accesses []*access, direction int64, lanes int) (hazards []hazard, ok bool) {
	for i, late := range accesses {
		for _, early := range accesses[:i] {
			areLoads := early.Op == ssa.LoadElement && late.Op == ssa.LoadElement
			if areLoads || early.Kind != late.Kind || !ssa.MayBeSame(early.Args[0], late.Args[0]) {
				continue
			}
			offset, isConstant := late.beyond(early)
			switch ahead := offset * direction; {
			case isConstant && (ahead <= 0 || ahead >= int64(lanes)):
			case isConstant && late.isInArrayOf(early):
				return nil, false
			default:
				hazards = append(hazards, hazard{early, late})
			}
		}
	}
	return hazards, len(hazards) <= mostHazards
}

// overlaps emits the condition that the late access is ahead by less than a vector. It compares addresses, which
// tells different arrays apart as well.
func (m *mainLoop) overlaps(h hazard, addresses mapping, direction int64, lanes int) *ssa.Value {
	behind, ahead, shift := h.early, h.late, class.SizeShift(h.late.Kind)
	if direction < 0 {
		behind, ahead = ahead, behind
	}
	bytes := m.emit(ssa.Sub, ssa.Long, addresses[ahead.leader.Value], addresses[behind.leader.Value])
	lessOne := m.emit(ssa.Add, ssa.Long, bytes, m.f.Const(ssa.Long, (ahead.offset-behind.offset)<<shift-1))
	return m.emit(ssa.Below, ssa.Int, lessOne, m.f.Const(ssa.Long, int64(lanes)<<shift-1))
}
