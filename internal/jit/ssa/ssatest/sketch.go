// Package ssatest writes small functions by hand, for the tests of passes.
package ssatest

import (
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/ir"
	"gojava/internal/jit/ssa"
)

// A Sketch is a function being written by hand, and a test of it.
type Sketch struct {
	*testing.T
	Func    *ssa.Func
	Cell    *class.Class // It has the int N and the reference Next.
	N, Next *class.Field
	X, Old  *ssa.Value // The parameters: an int, and a Cell.

	block *ssa.Block
	scope *frame.Scope
}

// New starts a function.
func New(t *testing.T) *Sketch {
	s := &Sketch{T: t, Func: ssa.NewFunc(nil, 0, nil), Cell: &class.Class{Name: "Cell"}}
	s.Cell.Fields = []class.Field{
		{Field: &classfile.Field{Name: "n"}, Class: s.Cell, Kind: classfile.Int},
		{Field: &classfile.Field{Name: "next"}, Class: s.Cell, Kind: classfile.Reference},
	}
	s.N, s.Next = &s.Cell.Fields[0], &s.Cell.Fields[1]
	method := &class.Method{Method: &classfile.Method{Name: "m"}, Class: s.Cell}
	s.scope = &frame.Scope{Code: &class.Code{Method: method, Body: &ir.Body{Info: make([]ir.Info, 1)}}}
	s.block = s.Func.NewBlock(1)
	s.X, s.Old = s.Emit(ssa.Param, ssa.Int), s.Emit(ssa.Param, ssa.Ref)
	return s
}

// Emit appends an instruction.
func (s *Sketch) Emit(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return s.block.Append(s.Func.NewValue(op, t, args...))
}

// At gives an instruction a state with some values.
func (s *Sketch) At(v *ssa.Value, live ...*ssa.Value) *ssa.Value {
	v.State = &ssa.State{Scope: s.scope, Values: live}
	return v
}

// Allocate appends a New, a NewArray or a Box.
func (s *Sketch) Allocate(op ssa.Op, c *class.Class, args ...*ssa.Value) *ssa.Value {
	v := s.At(s.Emit(op, ssa.Ref, args...))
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
	v := s.Emit(ssa.StoreField, ssa.Void, object, value)
	v.Field, v.Kind = f, f.Kind
}

// Load reads a field.
func (s *Sketch) Load(object *ssa.Value, f *class.Field) *ssa.Value {
	v := s.Emit(ssa.LoadField, ssa.TypeOf(f.Kind), object)
	v.Field, v.Kind = f, f.Kind
	return v
}

// Lock appends a Lock or an Unlock.
func (s *Sketch) Lock(op ssa.Op, object *ssa.Value) { s.At(s.Emit(op, ssa.Void, object), object) }

// Checkpoint appends one whose state has some values.
func (s *Sketch) Checkpoint(live ...*ssa.Value) { s.At(s.Emit(ssa.Checkpoint, ssa.Void), live...) }

// Guard appends one whose state has some values.
func (s *Sketch) Guard(live ...*ssa.Value) *ssa.Value {
	return s.At(s.Emit(ssa.Guard, ssa.Void, s.Emit(ssa.Lt, ssa.Int, s.X, s.Func.Int(9))), live...)
}

// Pass gives an object to a call.
func (s *Sketch) Pass(object *ssa.Value) {
	s.Checkpoint(object)
	s.At(s.Emit(ssa.Call, ssa.Void, object))
}

func (s *Sketch) jump(to *ssa.Block) {
	s.Emit(ssa.Jump, ssa.Void)
	s.block.AddEdge(to)
}

// branch ends the block with a test, and returns the rare way and the usual one.
func (s *Sketch) branch() (rare, usual *ssa.Block) {
	s.Emit(ssa.If, ssa.Void, s.Emit(ssa.Eq, ssa.Int, s.X, s.Func.Int(5))).Probability = 0.1
	rare, usual = s.Func.NewBlock(s.block.Frequency*0.1), s.Func.NewBlock(s.block.Frequency*0.9)
	s.block.AddEdge(rare)
	s.block.AddEdge(usual)
	return rare, usual
}

// Choose returns the phi of what a rare way and the usual one give.
func (s *Sketch) Choose(rarely, usually func() *ssa.Value) *ssa.Value {
	join := s.Func.NewBlock(s.block.Frequency)
	rare, usual := s.branch()
	s.block = rare
	first := rarely()
	s.Checkpoint(first)
	s.jump(join)
	s.block = usual
	second := usually()
	s.Checkpoint(second)
	s.jump(join)
	s.block = join
	return s.Emit(ssa.Phi, first.Type, first, second)
}

// Loop carries a reference round, and returns it as the last turn has left it.
func (s *Sketch) Loop(first *ssa.Value, turn func(*ssa.Value) *ssa.Value) *ssa.Value {
	header := s.Func.NewBlock(s.block.Frequency * 10)
	s.At(s.Emit(ssa.LoopEntry, ssa.Void), first)
	s.jump(header)
	s.block = header
	phi := s.Emit(ssa.Phi, ssa.Ref, first)
	s.At(s.Emit(ssa.Poll, ssa.Void), phi)
	next := turn(phi)
	phi.Become(ssa.Phi, first, next)
	exit, again := s.branch()
	s.block = again
	s.Checkpoint(next)
	s.jump(header)
	s.block = exit
	return next
}

// Run returns a result, runs and checks some passes, and gives what the result has become.
func (s *Sketch) Run(result *ssa.Value, passes ...func(*ssa.Func)) *ssa.Value {
	s.Helper()
	end := s.Emit(ssa.Return, ssa.Void, result)
	s.Func.Analyze()
	for _, pass := range passes {
		pass(s.Func)
		if err := s.Func.Check(); err != nil {
			s.Fatalf("%v\n%s", err, s.Func)
		}
	}
	return end.Args[0]
}

// Expect returns the instructions that have an op, of which there must be so many.
func (s *Sketch) Expect(n int, op ssa.Op) (found []*ssa.Value) {
	s.Helper()
	for _, b := range s.Func.Blocks {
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
