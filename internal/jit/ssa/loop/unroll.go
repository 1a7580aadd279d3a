package loop

import (
	"slices"

	"gojava/internal/jit/ssa"
)

const (
	// copies is how many turns one of an unrolled loop stands for.
	copies = 4
	// longestUnrolled is the most instructions in a turn beside which the test and the poll are worth saving.
	longestUnrolled = 20
)

// unroll reports whether it has made the main loop of several copies of the turn.
func (m *mainLoop) unroll() bool {
	size := 0
	for _, v := range m.turn {
		if v.Op != ssa.Pi && !v.Op.IsCondition() {
			size++
		}
	}
	// The main loop ends when this phi has a certain value, which it must not wrap around to any sooner.
	i := slices.IndexFunc(m.phis, func(phi *ssa.Value) bool {
		stride := m.strideOf(phi)
		return stride != 0 && abs(stride) <= abs(m.step) && phi.Type == m.exit.Args[0].Args[0].Type
	})
	turns := m.runs(m.Header())
	if i < 0 || size > longestUnrolled {
		return false
	}
	index := m.phis[i]
	t := index.Type
	count := m.emit(ssa.And, t, m.convert(m.divert(copies), t), m.f.Const(t, -copies))
	end := m.emit(ssa.Add, t, index.Args[0], m.emit(ssa.Mul, t, count, m.f.Const(t, m.strideOf(index))))
	values := m.begin(turns / copies)
	m.copy(m.poll, values)
	first := values
	for n := range int64(copies) {
		for _, v := range m.turn {
			if v.Op == ssa.If {
				m.leaveUnless(test{values.of(v.Args[0]), m.Contains(v.Block.Succs[0])}, values, 1/turns)
			} else {
				values[v] = m.copyInTurn(v, n, values, first)
			}
		}
		next := mapping{}
		for _, phi := range m.phis {
			next[phi] = values.of(phi.Args[1])
		}
		values = next
	}
	m.end(test{m.emit(ssa.Eq, ssa.Int, values[index], end), false}, values, copies/2+1)
	return true
}

// copyInTurn gives a progression as a constant added to its first copy, so that the accesses share one index.
func (m *mainLoop) copyInTurn(v *ssa.Value, n int64, values, first mapping) *ssa.Value {
	if n > 0 && v.Op != ssa.Pi {
		if p, ok := m.progressionOf(v, deepest); ok {
			return m.emit(ssa.Add, v.Type, first[v], m.f.Const(v.Type, n*p.step))
		}
	}
	return m.copy(v, values)
}
