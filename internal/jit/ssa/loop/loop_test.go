package loop_test

import (
	"math"
	"slices"
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/loop"
	"gojava/internal/jit/ssa/opt"
)

// A method is f(a, b, n, k), with one loop "for (i = 0; i < n; i += stride)" that a test gives a body.
type method struct {
	*ssa.Func
	block         *ssa.Block
	state         *ssa.State
	exit          *ssa.Block
	a, b, n, k, i *ssa.Value
	total         *ssa.Value // A second phi, if the body asks for one.
}

// A shape is what else a test may choose of the loop.
type shape struct {
	turns         float64 // 100 if it is 0.
	stride        int32   // 1 if it is 0.
	noPredictions bool
	overA         bool // The limit is a.length.
	neverEnded    bool // The test is a guard.
}

func (m *method) emit(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return m.block.Append(m.NewValue(op, t, args...))
}

func (m *method) guard(condition *ssa.Value, holds bool) *ssa.Value {
	guard := m.emit(ssa.Guard, ssa.Void, condition)
	guard.Negated, guard.State = !holds, m.state
	return guard
}

func (m *method) plus(x *ssa.Value, k int32) *ssa.Value { return m.emit(ssa.Add, ssa.Int, x, m.Int(k)) }

func (m *method) nonNull(array *ssa.Value) *ssa.Value {
	pi := m.emit(ssa.Pi, ssa.Ref, array, m.guard(m.emit(ssa.Eq, ssa.Int, array, m.Null()), false))
	pi.Facts.NonNull = true
	return pi
}

func (m *method) access(op ssa.Op, t ssa.Type, kind classfile.Kind, array, index *ssa.Value, stored ...*ssa.Value) *ssa.Value {
	array = m.nonNull(array)
	inBounds := m.guard(m.emit(ssa.Below, ssa.Int, index, m.emit(ssa.Length, ssa.Int, array)), true)
	v := m.emit(op, t, append([]*ssa.Value{array, m.emit(ssa.Pi, ssa.Int, index, inBounds)}, stored...)...)
	v.Kind = kind
	return v
}

func (m *method) load(kind classfile.Kind, array, index *ssa.Value) *ssa.Value {
	return m.access(ssa.LoadElement, ssa.TypeOf(kind), kind, array, index)
}

func (m *method) store(kind classfile.Kind, array, index, value *ssa.Value) {
	m.access(ssa.StoreElement, ssa.Void, kind, array, index, value)
}

// accumulate is "total = total op x".
func (m *method) accumulate(op ssa.Op, x *ssa.Value) {
	m.total = m.i.Block.Insert(0, m.NewValue(ssa.Phi, x.Type, m.Const(x.Type, 0)))
	m.total.Args = append(m.total.Args, m.emit(op, x.Type, m.total, x))
}

func (m *method) breakUnless(condition *ssa.Value) {
	m.emit(ssa.If, ssa.Void, condition).Probability = 0.99
	next := m.NewBlock(m.block.Frequency)
	m.block.AddEdge(next)
	m.block.AddEdge(m.exit)
	m.block = next
}

func (m *method) jump(to *ssa.Block) {
	m.emit(ssa.Jump, ssa.Void)
	m.block.AddEdge(to)
	m.block = to
}

func build(s shape, body func(*method)) *ssa.Func {
	m := &method{Func: ssa.NewFunc(nil, 0, nil), state: new(ssa.State)}
	m.block = m.NewBlock(1)
	m.a, m.b, m.n, m.k = m.emit(ssa.Param, ssa.Ref), m.emit(ssa.Param, ssa.Ref), m.emit(ssa.Param, ssa.Int), m.emit(ssa.Param, ssa.Int)
	if s.overA {
		m.n = m.emit(ssa.Length, ssa.Int, m.nonNull(m.a))
	}
	entry := m.emit(ssa.LoopEntry, ssa.Void)
	entry.State = new(ssa.State)
	if !s.noPredictions {
		entry.Aux = 1
	}
	if s.turns == 0 {
		s.turns = 100
	}
	header := m.NewBlock(s.turns)
	m.exit = m.NewBlock(1)
	m.jump(header)
	m.i = m.emit(ssa.Phi, ssa.Int, m.Int(0))
	m.state = &ssa.State{Values: []*ssa.Value{m.i}}
	m.emit(ssa.Poll, ssa.Void).State = m.state
	goesOn := m.emit(ssa.Lt, ssa.Int, m.i, m.n)
	if s.neverEnded {
		m.guard(goesOn, true).Reason = frame.UnexpectedBranch
	} else {
		m.breakUnless(goesOn)
	}
	body(m)
	m.i.Args = append(m.i.Args, m.plus(m.i, max(s.stride, 1)))
	m.jump(header)
	m.block = m.exit
	if m.total != nil {
		m.emit(ssa.Return, ssa.Void, m.total)
	} else {
		m.emit(ssa.Return, ssa.Void)
	}
	m.Analyze()
	opt.RemoveRedundancy(m.Func)
	return m.Func
}

// check cannot use the checker's error, whose text needs real scopes.
func check(t *testing.T, f *ssa.Func) {
	t.Helper()
	opt.RemoveDeadCode(f)
	if f.Check() != nil {
		t.Fatal("the function breaks an invariant")
	}
}

func hoisted(t *testing.T, s shape, body func(*method)) *ssa.Func {
	t.Helper()
	f := build(s, body)
	loop.Hoist(f)
	check(t, f)
	return f
}

func find(blocks []*ssa.Block, op ssa.Op) (found []*ssa.Value) {
	for _, b := range blocks {
		for _, v := range b.Values {
			if v.Op == op {
				found = append(found, v)
			}
		}
	}
	return found
}

const ints = classfile.Int

func sumOfA(m *method) { m.accumulate(ssa.Add, m.load(ints, m.a, m.i)) }

func TestHoist(t *testing.T) {
	invariantLoad := func(m *method) { m.accumulate(ssa.Add, m.load(ints, m.a, m.k)) }
	field := func(m *method) *ssa.Value {
		v := m.emit(ssa.LoadField, ssa.Int, m.nonNull(m.a))
		v.Field = new(class.Field)
		m.accumulate(ssa.Add, v)
		return v
	}
	for _, tt := range []struct {
		rule  string
		shape shape
		body  func(*method)
		op    ssa.Op
		left  int // In the loop.
	}{
		{"an invariant load moves", shape{}, invariantLoad, ssa.LoadElement, 0},
		{"so do its guards", shape{}, invariantLoad, ssa.Guard, 0},
		{"a load stays with guards that may not move", shape{noPredictions: true}, invariantLoad, ssa.LoadElement, 1},
		{"a loop that hardly turns keeps its loads", shape{turns: 1.2}, invariantLoad, ssa.LoadElement, 1},
		{"a load stays if the loop stores its kind", shape{}, func(m *method) { m.store(ints, m.b, m.i, m.load(ints, m.a, m.k)) }, ssa.LoadElement, 1},
		{"a field's load moves", shape{}, func(m *method) { field(m) }, ssa.LoadField, 0},
		{"a volatile one stays", shape{}, func(m *method) { field(m).Ordered = true }, ssa.LoadField, 1},
		{"nothing leaves a loop that calls", shape{}, func(m *method) {
			m.emit(ssa.Call, ssa.Void, m.emit(ssa.Mul, ssa.Int, m.k, m.n)).State = m.state
		}, ssa.Mul, 1},
		{"a Pi without a guard holds its uses", shape{}, func(m *method) {
			m.accumulate(ssa.Add, m.emit(ssa.Div, ssa.Int, m.n, m.emit(ssa.Pi, ssa.Int, m.k)))
		}, ssa.Div, 1},
		{"a range check becomes a predicate", shape{}, sumOfA, ssa.Guard, 0},
		{"with any stride", shape{stride: 3}, sumOfA, ssa.Guard, 0},
		{"and for an invariant plus a multiple", shape{}, func(m *method) {
			m.store(ints, m.a, m.emit(ssa.Add, ssa.Int, m.k, m.emit(ssa.Mul, ssa.Int, m.i, m.Int(6))), m.k)
		}, ssa.Guard, 0},
		{"a pair of comparisons does too", shape{}, func(m *method) {
			m.guard(m.emit(ssa.Lt, ssa.Int, m.i, m.Int(0)), false)
			m.guard(m.emit(ssa.Lt, ssa.Int, m.i, m.k), true)
		}, ssa.Guard, 0},
		{"a test that is a guard stays", shape{neverEnded: true}, sumOfA, ssa.Guard, 1},
		{"what the limit proves needs no prediction", shape{overA: true, noPredictions: true}, sumOfA, ssa.Guard, 0},
		{"it proves nothing if the counter may wrap", shape{overA: true, noPredictions: true, stride: 2}, sumOfA, ssa.Guard, 1},
		{"what is sure to fail is not predicted", shape{overA: true}, func(m *method) { m.store(ints, m.a, m.plus(m.i, 1), m.k) }, ssa.Guard, 1},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			f := hoisted(t, tt.shape, tt.body)
			if left := len(find(f.Loops[0].Blocks, tt.op)); left != tt.left {
				t.Errorf("the loop has %d of %s, want %d", left, tt.op, tt.left)
			}
		})
	}
}

// evaluate computes a value of the preheader, given the parameters and the length of every array.
func evaluate(f *ssa.Func, v *ssa.Value, n, k, length int32) *ssa.Value {
	switch parameters := f.Blocks[0].Values; {
	case v.IsConst():
		return v
	case v == parameters[2]:
		return f.Int(n)
	case v == parameters[3]:
		return f.Int(k)
	case v.Op == ssa.Length:
		return f.Int(length)
	}
	folded := f.Copy(v)
	for i, arg := range v.Args {
		folded.Args[i] = evaluate(f, arg, n, k, length)
	}
	return f.Simplify(folded)
}

// TestPredicates holds the predicates for a[k + i] against what the loop would do, near the limits of an int.
func TestPredicates(t *testing.T) {
	edges := []int32{math.MinInt32, -1, 0, 1, 2, 9, 10, 11, math.MaxInt32 - 3, math.MaxInt32 - 1, math.MaxInt32}
	for _, stride := range []int64{1, 2, 3} {
		f := hoisted(t, shape{stride: int32(stride)}, func(m *method) {
			m.emit(ssa.Fence, ssa.Void, m.b, m.n) // Keeps the parameters.
			m.store(ints, m.a, m.emit(ssa.Add, ssa.Int, m.k, m.i), m.k)
		})
		predicates := slices.DeleteFunc(find(f.Blocks[:1], ssa.Guard), func(guard *ssa.Value) bool { return guard.Args[0].Op == ssa.Eq })
		for _, guard := range predicates {
			if guard.Reason != frame.FailedPrediction || guard.State != find(f.Blocks, ssa.LoopEntry)[0].State {
				t.Fatal("a predicate does not go back to the loop's entry")
			}
		}
		for _, n := range edges[3:] {
			for _, k := range edges {
				for _, length := range edges[2:] {
					passes := !slices.ContainsFunc(predicates, func(guard *ssa.Value) bool {
						return evaluate(f, guard.Args[0], n, k, length) != f.Bool(!guard.Negated)
					})
					last := (int64(n) - 1) / stride * stride
					isSafe := k >= 0 && int64(k)+last < int64(length) && last+stride <= math.MaxInt32
					if passes && !isSafe || isSafe && !passes && n < math.MaxInt32-3 {
						t.Errorf("stride %d, n %d, k %d, length %d: the predicates give %t", stride, n, k, length, passes)
					}
				}
			}
		}
	}
}

func TestVectors(t *testing.T) {
	apply := func(kind classfile.Kind, op ssa.Op) func(*method) {
		return func(m *method) {
			x := m.load(kind, m.a, m.i)
			m.store(kind, m.b, m.i, m.emit(op, x.Type, x, m.Const(x.Type, 3)))
		}
	}
	move := func(to, from int32) func(*method) {
		return func(m *method) { m.store(ints, m.a, m.plus(m.i, to), m.load(ints, m.a, m.plus(m.i, from))) }
	}
	for _, tt := range []struct {
		rule           string
		shape          shape
		body           func(*method)
		lanes, hazards int
	}{
		{"bytes are added as bytes", shape{}, apply(classfile.Byte, ssa.Add), 32, 0},
		{"multiplied as shorts", shape{}, apply(classfile.Byte, ssa.Mul), 16, 0},
		{"and shifted right as ints", shape{}, apply(classfile.Byte, ssa.Ushr), 8, 0},
		{"doubles are divided", shape{}, apply(classfile.Double, ssa.Div), 4, 0},
		{"ints are not", shape{}, apply(ints, ssa.Div), 0, 0},
		{"ints are summed", shape{}, sumOfA, 8, 0},
		{"floats are not, as the order counts", shape{}, func(m *method) { m.accumulate(ssa.Add, m.load(classfile.Float, m.a, m.i)) }, 0, 0},
		{"a store may be behind its load", shape{}, move(0, 1), 8, 0},
		{"or a whole vector ahead", shape{}, move(8, 0), 8, 0},
		{"but no less", shape{}, move(7, 0), 0, 0},
		{"an unknown distance is tested", shape{}, func(m *method) {
			m.store(ints, m.b, m.emit(ssa.Add, ssa.Int, m.i, m.k), m.load(ints, m.a, m.i))
		}, 8, 1},
		{"a short loop stays as it is", shape{turns: 5}, sumOfA, 0, 0},
		{"so does one with guards", shape{noPredictions: true}, sumOfA, 0, 0},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			f := hoisted(t, tt.shape, tt.body)
			loop.AddMainLoops(f, 32)
			check(t, f)
			lanes, hazards := 0, 0
			for _, v := range find(f.Blocks, ssa.VectorLoop) {
				lanes, hazards = v.Kernel.Lanes, len(find(v.Block.Loop.Blocks, ssa.Below))
			}
			if lanes != tt.lanes || hazards != tt.hazards {
				t.Errorf("%d lanes and %d tests of overlap, want %d and %d", lanes, hazards, tt.lanes, tt.hazards)
			}
		})
	}
}

func TestUnroll(t *testing.T) {
	search := func(m *method) { m.breakUnless(m.emit(ssa.Lt, ssa.Int, m.load(ints, m.a, m.i), m.k)) }
	for _, tt := range []struct {
		rule    string
		shape   shape
		body    func(*method)
		offsets []int64 // Of the loads, those of the original loop last.
	}{
		{"the copies share an index", shape{}, sumOfA, []int64{0, 1, 2, 3, 0}},
		{"with any stride", shape{stride: 2}, sumOfA, []int64{0, 2, 4, 6, 0}},
		{"a search is unrolled", shape{}, search, []int64{0, 1, 2, 3, 0}},
		{"but not after a store, which would be done again", shape{}, func(m *method) {
			m.store(classfile.Byte, m.b, m.i, m.k)
			search(m)
		}, []int64{0}},
		{"a short loop stays as it is", shape{turns: 5}, sumOfA, []int64{0}},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			f := hoisted(t, tt.shape, tt.body)
			loop.AddMainLoops(f, 0)
			loop.FoldOffsets(f)
			check(t, f)
			var offsets []int64
			for _, load := range find(f.Blocks, ssa.LoadElement) {
				offsets = append(offsets, load.Aux)
			}
			if polls := len(find(f.Blocks, ssa.Poll)); !slices.Equal(offsets, tt.offsets) || polls != len(f.Loops) {
				t.Errorf("loads at %v and %d polls, want %v and one for each loop", offsets, polls, tt.offsets)
			}
		})
	}
}
