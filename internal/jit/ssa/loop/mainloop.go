package loop

import (
	"slices"

	"gojava/internal/jit/ssa"
)

// AddMainLoops vectorises or unrolls the loops that gain by it, and reports whether there were any. The size of the
// processor's vectors is 0 if it has none.
func AddMainLoops(f *ssa.Func, vectorBytes int) (changed bool) {
	for _, natural := range f.Loops {
		l := open(f, natural)
		if l == nil || !l.Leaf || !(l.runs(l.Header()) >= fewestTurns) || l.entry.Block.Frequency*l.runs(l.Header()) < leastFrequency {
			continue
		}
		if m := l.mainLoop(); m != nil && (m.vectorize(vectorBytes) || m.unroll()) {
			changed = true
		}
	}
	if changed {
		f.Analyze()
		f.Resolve()
	}
	return changed
}

const (
	// fewestTurns is how often a loop must turn on average to make up for the way into a main loop, and for one more exit that may be mispredicted.
	fewestTurns = 12
	// leastFrequency is how often it must turn for each call of the method.
	leastFrequency = 2
)

// A mainLoop is one being built in front of a counted loop.
type mainLoop struct {
	*counter
	phis []*ssa.Value // Of the original header.
	poll *ssa.Value
	turn []*ssa.Value // The original's other instructions in order, less its test and its jumps.

	header *ssa.Block
	post   *ssa.Block // The new preheader of the original loop.
}

// mainLoop returns nil unless the loop has a counter, and its other branches leave it before the turn has changed
// anything. The main loop can then hand that turn to the original, which does it again and leaves.
func (l *loop) mainLoop() *mainLoop {
	counters := l.counters()
	if len(counters) == 0 || len(l.Header().Preds) != 2 {
		return nil
	}
	m := &mainLoop{counter: counters[0], phis: l.Header().Phis()}
	hasEffect := func(v *ssa.Value) bool { return !v.IsRemovable() && v.Op != ssa.Guard && v.Op != ssa.If }
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			switch {
			case v == m.exit, v.Op == ssa.Jump, v.Op == ssa.Phi && b == l.Header():
			case v.Op == ssa.Poll && m.poll == nil:
				m.poll = v
			case v.Op == ssa.If && l.Contains(b.Succs[0]) != l.Contains(b.Succs[1]) && !slices.ContainsFunc(m.turn, hasEffect):
				m.turn = append(m.turn, v)
			case v.Op.IsTerminator(), v.Op.IsSafepoint(), v.Op == ssa.Phi:
				return nil
			default:
				m.turn = append(m.turn, v)
			}
		}
	}
	if m.poll == nil {
		return nil
	}
	isAtStart := true
	m.poll.State.Uses(func(v *ssa.Value) { isAtStart = isAtStart && (l.isOutside(v) || v.Op == ssa.Phi) })
	if !isAtStart {
		return nil
	}
	return m
}

// A mapping has what stands for the original loop's values in one turn of the main loop.
type mapping map[*ssa.Value]*ssa.Value

func (m mapping) of(v *ssa.Value) *ssa.Value {
	if other := m[v]; other != nil {
		return other
	}
	return v
}

// initial returns the phis as they are before the loop.
func (m *mainLoop) initial() mapping {
	values := mapping{}
	for _, phi := range m.phis {
		values[phi] = phi.Args[0]
	}
	return values
}

// seldom is how often the main loop is taken to be left out, for each reason.
const seldom = 0.03

// divert leads the preheader to a new block that is reached only if at least some turns are sure to pass the test. It
// returns how many are, as a long.
func (m *mainLoop) divert(fewest int) *ssa.Value {
	passes, tests := m.compute(m.passes()), m.tests()
	tests = append(tests, test{m.emit(ssa.Lt, ssa.Int, passes, m.f.Const(ssa.Long, int64(fewest))), false})
	preheader, original := m.block, m.Header()
	m.post = m.f.NewBlock(preheader.Frequency)
	for _, phi := range m.phis {
		merged := m.post.Append(m.f.NewValue(ssa.Phi, phi.Type))
		merged.Facts = phi.Facts
	}
	m.post.Append(m.f.NewValue(ssa.Jump, ssa.Void))
	m.post.Succs, original.Preds[0] = []*ssa.Block{original}, m.post
	preheader.Values, preheader.Succs = preheader.Values[:len(preheader.Values)-2], nil
	m.jump(m.f.NewBlock(preheader.Frequency))
	for _, t := range tests {
		m.leaveUnless(t, m.initial(), seldom)
	}
	return passes
}

func (m *mainLoop) jump(to *ssa.Block) {
	m.block.Append(m.f.NewValue(ssa.Jump, ssa.Void))
	m.block.AddEdge(to)
	m.block = to
}

// leaveUnless goes on in a new block, or else to the original loop with some values for its phis.
func (m *mainLoop) leaveUnless(t test, values mapping, probability float64) {
	from := m.block
	m.block = m.f.NewBlock(from.Frequency * (1 - probability))
	branch, succs := from.Append(m.f.NewValue(ssa.If, ssa.Void, t.condition)), []*ssa.Block{m.post, m.block}
	branch.Probability = float32(probability)
	if t.holds {
		slices.Reverse(succs)
		branch.Probability = 1 - branch.Probability
	}
	for _, s := range succs {
		from.AddEdge(s)
	}
	for i, phi := range m.phis {
		merged := m.post.Values[i]
		merged.Args = append(merged.Args, values[phi])
	}
}

// begin starts the main loop's header with its phis, and returns those.
func (m *mainLoop) begin(turns float64) mapping {
	m.header = m.f.NewBlock(m.block.Frequency * turns)
	m.jump(m.header)
	values := mapping{}
	for _, phi := range m.phis {
		values[phi] = m.place(m.f.NewValue(ssa.Phi, phi.Type, phi.Args[0]))
		values[phi].Facts = phi.Facts
	}
	return values
}

// copy adds an instruction of the original loop, and returns what stands for it.
func (m *mainLoop) copy(v *ssa.Value, values mapping) *ssa.Value {
	c := m.f.Copy(v)
	for i, arg := range c.Args {
		c.Args[i] = values.of(arg)
	}
	if c.Op == ssa.Pi && len(c.Args) == 2 && c.Args[1] == m.exit {
		c.Args = c.Args[:1]
	}
	if c.State != nil {
		c.State = c.State.Map(m.f, values.of)
	}
	return m.add(c)
}

// end closes the main loop, which goes on while a test is passed. The original then has some turns left on average.
func (m *mainLoop) end(t test, next mapping, turnsLeft float64) {
	m.leaveUnless(t, next, min(m.header.Preds[0].Frequency/m.header.Frequency, 1-seldom))
	m.jump(m.header)
	scale := turnsLeft / m.runs(m.Header())
	for i, phi := range m.phis {
		own := m.header.Values[i]
		own.Args = append(own.Args, next[phi])
		phi.Args[0] = m.post.Values[i]
	}
	for _, b := range m.Blocks {
		b.Frequency *= scale
	}
}
