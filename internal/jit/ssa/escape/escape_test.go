package escape_test

import (
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/escape"
	"gojava/internal/jit/ssa/ssatest"
)

// finish returns a result, runs the analysis, and gives what the result has become.
func finish(s *ssatest.Sketch, result *ssa.Value) *ssa.Value {
	s.Helper()
	return s.Run(result, func(f *ssa.Func) { escape.Run(f) }, escape.Finish)
}

// box has a cache of 256 boxes.
func box(s *ssatest.Sketch, c *class.Class, args ...*ssa.Value) *ssa.Value {
	v := s.Allocate(ssa.Box, c, args...)
	v.Aux = 1000
	s.Const(ssa.Ref, v.Aux).Become(ssa.Const, s.Int(256))
	return v
}

func boxClass(s *ssatest.Sketch) *class.Class {
	return &class.Class{Name: "Box", Fields: s.Cell.Fields[:1]}
}

func TestNestedObjectsAreReplaced(t *testing.T) {
	s := ssatest.NewSketch(t)
	outer := s.NewCell(s.Int(1))
	s.Store(outer, s.Next, s.NewCell(s.X))
	s.Require(finish(s, s.Load(s.Load(outer, s.Next), s.N)) == s.X, "the result")
	s.Expect(0, ssa.New)
	s.Expect(0, ssa.StoreField)
}

func TestArrays(t *testing.T) {
	for _, tt := range []struct {
		rule   string
		index  func(*ssatest.Sketch) *ssa.Value
		arrays int
	}{
		{"a constant index needs no array", func(s *ssatest.Sketch) *ssa.Value { return s.Int(1) }, 0},
		{"nor does one from a replaced field", func(s *ssatest.Sketch) *ssa.Value { return s.Load(s.NewCell(s.Int(1)), s.N) }, 0},
		{"an unknown index does", func(s *ssatest.Sketch) *ssa.Value { return s.X }, 1},
		{"and so does one out of bounds", func(s *ssatest.Sketch) *ssa.Value { return s.Int(2) }, 1},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			s := ssatest.NewSketch(t)
			array := s.Allocate(ssa.NewArray, &class.Class{Name: "[I", Component: &class.Class{Kind: classfile.Int}}, s.Int(2))
			s.Add(ssa.StoreElement, ssa.Void, array, s.Int(1), s.X).Kind = classfile.Int
			element := s.Add(ssa.LoadElement, ssa.Int, array, tt.index(s))
			element.Kind = classfile.Int
			s.Require((finish(s, element) == s.X) == (tt.arrays == 0), "the result")
			s.Expect(tt.arrays, ssa.NewArray)
		})
	}
}

func TestStateDescribesALockedCycle(t *testing.T) {
	s := ssatest.NewSketch(t)
	cell := s.NewCell(s.X)
	s.Store(cell, s.Next, cell)
	s.Lock(ssa.Lock, cell)
	guard := s.Guard(cell, cell)
	s.Store(cell, s.N, s.Int(7))
	s.Lock(ssa.Unlock, cell)
	finish(s, s.X)
	s.Expect(0, ssa.Lock)
	s.Expect(0, ssa.Unlock)
	v := guard.State.Values[0]
	s.Require(v.Op == ssa.Virtual && v.Aux == 1 && v.Args[0] == s.X && v.Args[1] == v && guard.State.Values[1] == v, "the state")
}

func TestObjectIsMadeOnlyWhereItEscapes(t *testing.T) {
	s := ssatest.NewSketch(t)
	outer := s.NewCell(s.Int(0))
	s.Store(outer, s.Next, s.NewCell(s.X))
	finish(s, s.Choose(func() *ssa.Value { s.Pass(outer); return s.X }, func() *ssa.Value { return s.Load(outer, s.N) }))
	made, stores := s.Expect(2, ssa.New), s.Expect(2, ssa.StoreField)
	s.Require(made[0].Block.Frequency < 0.5 && made[1].Block == made[0].Block, "the place")
	s.Require(stores[1].Args[0] == made[1] && stores[1].Args[1] == made[0], "the order")
	s.Require(made[1].State.Values[0].Op == ssa.Virtual, "the state of an allocation")
}

func TestAllocationsThatStay(t *testing.T) {
	rarely := func(s *ssatest.Sketch, do func()) {
		s.Choose(func() *ssa.Value { do(); return s.X }, func() *ssa.Value { return s.Int(0) })
	}
	for rule, use := range map[string]func(*ssatest.Sketch, *ssa.Value){
		"it always escapes":   (*ssatest.Sketch).Pass,
		"it is finalizable":   func(s *ssatest.Sketch, _ *ssa.Value) { s.Cell.Finalizable = true },
		"it is a Reference":   func(s *ssatest.Sketch, _ *ssa.Value) { s.Cell.Super = &class.Class{Name: "java/lang/ref/Reference"} },
		"a field is injected": func(s *ssatest.Sketch, _ *ssa.Value) { s.Next.Injected = true },
		"it escapes while locked": func(s *ssatest.Sketch, cell *ssa.Value) {
			s.Lock(ssa.Lock, cell)
			rarely(s, func() { s.Pass(cell) })
		},
		"it is live after a merge with a path where it has escaped": func(s *ssatest.Sketch, cell *ssa.Value) {
			rarely(s, func() { s.Pass(cell) })
			s.Guard(cell)
		},
		"neither a call nor a branch's guard has a state to restart from": func(s *ssatest.Sketch, cell *ssa.Value) {
			rarely(s, func() {
				s.At(s.Add(ssa.Call, ssa.Void), cell)
				s.Guard(cell).Reason = frame.UnexpectedBranch
				s.Store(s.Old, s.Next, cell)
			})
		},
	} {
		t.Run(rule, func(t *testing.T) {
			s := ssatest.NewSketch(t)
			cell := s.NewCell(s.X)
			use(s, cell)
			finish(s, s.X)
			s.Require(s.Expect(1, ssa.New)[0] == cell, "the allocation")
		})
	}
}

func TestPhiOfObjectsBecomesPhiOfFields(t *testing.T) {
	s := ssatest.NewSketch(t)
	first := s.NewCell(s.X)
	n := finish(s, s.Load(s.Choose(func() *ssa.Value { return first }, func() *ssa.Value { return s.NewCell(s.Int(2)) }), s.N))
	s.Expect(0, ssa.New)
	s.Require(n.Op == ssa.Phi && n.Args[0] == s.X && n.Args[1].Is(2), "the result")
}

func TestPhiWhoseIdentityMattersStays(t *testing.T) {
	s := ssatest.NewSketch(t)
	first := s.NewCell(s.X)
	either := s.Choose(func() *ssa.Value { return first }, func() *ssa.Value { return s.NewCell(s.X) })
	s.Require(finish(s, s.Add(ssa.Eq, ssa.Int, either, first)).Op == ssa.Eq, "the result")
	s.Expect(2, ssa.New)
}

func TestLoops(t *testing.T) {
	increment := func(s *ssatest.Sketch, cell *ssa.Value) *ssa.Value {
		return s.Add(ssa.Add, ssa.Int, s.Load(cell, s.N), s.X)
	}
	for _, tt := range []struct {
		rule  string
		turn  func(*ssatest.Sketch, *ssa.Value) *ssa.Value
		cells int
	}{
		{"one object is changed", func(s *ssatest.Sketch, cell *ssa.Value) *ssa.Value {
			s.Store(cell, s.N, increment(s, cell))
			return cell
		}, 0},
		{"each turn makes the next", func(s *ssatest.Sketch, cell *ssa.Value) *ssa.Value { return s.NewCell(increment(s, cell)) }, 0},
		{"the head of a growing list stays virtual", func(s *ssatest.Sketch, cell *ssa.Value) *ssa.Value {
			head := s.NewCell(s.X)
			s.Store(head, s.Next, cell)
			s.Guard(head)
			return head
		}, 1},
		{"one that escapes in a turn is made before the loop", func(s *ssatest.Sketch, cell *ssa.Value) *ssa.Value { s.Pass(cell); return cell }, 1},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			s := ssatest.NewSketch(t)
			n := finish(s, s.Load(s.Loop(s.NewCell(s.Int(0)), func(cell *ssa.Value) *ssa.Value { return tt.turn(s, cell) }), s.N))
			s.Expect(tt.cells, ssa.New)
			s.Require(tt.cells > 0 || n.Op == ssa.Add && n.Args[0].Op == ssa.Phi && n.Args[0].Args[0].Is(0) && n.Args[0].Args[1] == n, "the sum")
		})
	}
}

func TestTestsAreFolded(t *testing.T) {
	s := ssatest.NewSketch(t)
	cell := s.NewCell(s.X)
	s.Store(cell, s.Next, cell)
	isCell := s.Add(ssa.IsExact, ssa.Int, s.Load(cell, s.Next))
	isCell.Class = s.Cell
	guard := s.Guard(isCell, s.Add(ssa.Eq, ssa.Int, cell, s.Load(cell, s.Next)), s.Add(ssa.Eq, ssa.Int, s.Old, cell))
	finish(s, s.X)
	got := guard.State.Values
	s.Require(got[0].Is(1) && got[1].Is(1) && got[2].Is(0), "an outcome")
}

func TestBoxedSumStartsFromAConstant(t *testing.T) {
	s := ssatest.NewSketch(t)
	c := boxClass(s)
	sum := s.Loop(box(s, c, s.Int(0), s.Const(ssa.Ref, 8)), func(sum *ssa.Value) *ssa.Value {
		return box(s, c, s.Add(ssa.Add, ssa.Int, s.Load(sum, s.N), s.X))
	})
	finish(s, s.Load(sum, s.N))
	s.Expect(0, ssa.Box)
	s.Require(s.Expect(1, ssa.Poll)[0].State.Values[0].Aux == ssa.VirtualBox, "the state")
}

func TestBoxIsComparedThroughTheCache(t *testing.T) {
	s := ssatest.NewSketch(t)
	s.Require(!finish(s, s.Add(ssa.Eq, ssa.Int, s.Old, box(s, boxClass(s), s.X))).IsConst(), "the result")
	s.Expect(0, ssa.Box)
	s.Expect(1, ssa.LoadElement)
}
