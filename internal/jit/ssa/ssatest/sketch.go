package ssatest

import (
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jit/ssa"
)

// A Sketch is a Builder for functions on objects, and a test of them.
type Sketch struct {
	*testing.T
	*Builder
	Cell    *class.Class // It has the int N and the reference Next.
	N, Next *class.Field
	X, Old  *ssa.Value // The parameters: an int, and a Cell.
}

// NewSketch starts a function.
func NewSketch(t *testing.T) *Sketch {
	s := &Sketch{T: t, Builder: New(), Cell: &class.Class{Name: "Cell"}}
	s.Cell.Fields = []class.Field{
		{Field: &classfile.Field{Name: "n"}, Class: s.Cell, Kind: classfile.Int},
		{Field: &classfile.Field{Name: "next"}, Class: s.Cell, Kind: classfile.Reference},
	}
	s.N, s.Next = &s.Cell.Fields[0], &s.Cell.Fields[1]
	s.X, s.Old = s.Param(ssa.Int), s.Param(ssa.Ref)
	return s
}

// At gives an instruction a state with some values.
func (s *Sketch) At(v *ssa.Value, live ...*ssa.Value) *ssa.Value {
	v.State = s.State(live...)
	return v
}

// Allocate appends a New, a NewArray or a Box.
func (s *Sketch) Allocate(op ssa.Op, c *class.Class, args ...*ssa.Value) *ssa.Value {
	v := s.At(s.Add(op, ssa.Ref, args...))
	v.Class, v.Facts = c, ssa.Exactly(c)
	return v
}

// NewCell allocates a Cell and sets its N.
func (s *Sketch) NewCell(n *ssa.Value) *ssa.Value {
	cell := s.Allocate(ssa.New, s.Cell)
	s.Store(cell, s.N, n)
	return cell
}

// Store assigns a field.
func (s *Sketch) Store(object *ssa.Value, f *class.Field, value *ssa.Value) {
	v := s.Add(ssa.StoreField, ssa.Void, object, value)
	v.Field, v.Kind = f, f.Kind
}

// Load reads a field.
func (s *Sketch) Load(object *ssa.Value, f *class.Field) *ssa.Value {
	v := s.Add(ssa.LoadField, ssa.TypeOf(f.Kind), object)
	v.Field, v.Kind = f, f.Kind
	return v
}

// Lock appends a Lock or an Unlock.
func (s *Sketch) Lock(op ssa.Op, object *ssa.Value) { s.At(s.Add(op, ssa.Void, object), object) }

// Checkpoint appends one whose state has some values.
func (s *Sketch) Checkpoint(live ...*ssa.Value) { s.At(s.Add(ssa.Checkpoint, ssa.Void), live...) }

// Guard appends one whose state has some values.
func (s *Sketch) Guard(live ...*ssa.Value) *ssa.Value {
	return s.At(s.Add(ssa.Guard, ssa.Void, s.Add(ssa.Lt, ssa.Int, s.X, s.Int(9))), live...)
}

// Pass gives an object to a call.
func (s *Sketch) Pass(object *ssa.Value) {
	s.Checkpoint(object)
	s.At(s.Add(ssa.Call, ssa.Void, object))
}

// branch ends the block with a test, and returns the rare way and the usual one.
func (s *Sketch) branch() (rare, usual *ssa.Block) {
	return s.If(s.Add(ssa.Eq, ssa.Int, s.X, s.Int(5)), 0.1)
}

// Choose returns the phi of what a rare way and the usual one give.
func (s *Sketch) Choose(rarely, usually func() *ssa.Value) *ssa.Value {
	join := s.NewBlock(s.Block.Frequency)
	rare, usual := s.branch()
	s.Block = rare
	first := rarely()
	s.Checkpoint(first)
	s.Jump(join)
	s.Block = usual
	second := usually()
	s.Checkpoint(second)
	s.Jump(join)
	return s.Add(ssa.Phi, first.Type, first, second)
}

// Loop carries a reference round, and returns it as the last turn has left it.
func (s *Sketch) Loop(first *ssa.Value, turn func(*ssa.Value) *ssa.Value) *ssa.Value {
	header := s.NewBlock(s.Block.Frequency * 10)
	s.At(s.Add(ssa.LoopEntry, ssa.Void), first)
	s.Jump(header)
	phi := s.Add(ssa.Phi, ssa.Ref, first)
	s.At(s.Add(ssa.Poll, ssa.Void), phi)
	next := turn(phi)
	phi.Become(ssa.Phi, first, next)
	exit, again := s.branch()
	s.Block = again
	s.Checkpoint(next)
	s.Jump(header)
	s.Block = exit
	return next
}

// Run returns a result, runs and checks some passes, and gives what the result has become.
func (s *Sketch) Run(result *ssa.Value, passes ...func(*ssa.Func)) *ssa.Value {
	s.Helper()
	end := s.Add(ssa.Return, ssa.Void, result)
	s.Analyze()
	for _, pass := range passes {
		pass(s.Func)
		if err := s.Check(); err != nil {
			s.Fatalf("%v\n%s", err, s.Func)
		}
	}
	return end.Args[0]
}

// Expect returns the instructions that have an op, of which there must be so many.
func (s *Sketch) Expect(n int, op ssa.Op) (found []*ssa.Value) {
	s.Helper()
	for _, b := range s.Blocks {
		for _, v := range b.Values {
			if v.Op == op {
				found = append(found, v)
			}
		}
	}
	s.Require(len(found) == n, "the number of "+op.String())
	return found
}

// Require ends the test with a listing unless something holds.
func (s *Sketch) Require(holds bool, what string) {
	s.Helper()
	if !holds {
		s.Fatalf("%s is wrong in\n%s", what, s.Func)
	}
}
