// Package ssatest makes functions for the tests of the passes.
package ssatest

import (
	"math/rand/v2"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/ir"
	"gojava/internal/jit/ssa"
)

// A Builder appends to the current block of a function.
type Builder struct {
	*ssa.Func
	Block *ssa.Block
	scope *frame.Scope
}

// New returns a builder that is at the entry of an empty function.
func New() *Builder {
	method := &class.Method{Method: &classfile.Method{}, Class: &class.Class{Name: "T"}}
	code := &class.Code{Method: method, Body: &ir.Body{Info: make([]ir.Info, 1)}}
	f := ssa.NewFunc(code, 0, nil)
	return &Builder{f, f.NewBlock(1), &frame.Scope{Code: code}}
}

// Add appends a value.
func (b *Builder) Add(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return b.Block.Append(b.NewValue(op, t, args...))
}

// Param appends the next parameter.
func (b *Builder) Param(t ssa.Type) *ssa.Value {
	v := b.Add(ssa.Param, t)
	v.Aux = int64(len(b.Block.Values) - 1)
	return v
}

// State returns a frame with some values in its registers.
func (b *Builder) State(values ...*ssa.Value) *ssa.State {
	return &ssa.State{Scope: b.scope, Values: values}
}

// If ends the current block with a branch to two new ones.
func (b *Builder) If(condition *ssa.Value, probability float64) (yes, no *ssa.Block) {
	b.Add(ssa.If, ssa.Void, condition).Probability = float32(probability)
	yes, no = b.NewBlock(b.Block.Frequency*probability), b.NewBlock(b.Block.Frequency*(1-probability))
	b.Block.AddEdge(yes)
	b.Block.AddEdge(no)
	return yes, no
}

// Jump ends the current block, and makes another the current one.
func (b *Builder) Jump(to *ssa.Block) {
	b.Add(ssa.Jump, ssa.Void)
	b.Block.AddEdge(to)
	b.Block = to
}

// Count returns how many instructions have an op.
func Count(f *ssa.Func, op ssa.Op) (n int) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == op {
				n++
			}
		}
	}
	return n
}

// Random returns an analysed function of nested branches and loops on ints, with calls and guards. Its variables are
// often copied and swapped, which makes for hard phis.
func Random(r *rand.Rand, variables int) *ssa.Func {
	g := generator{New(), r, make([]*ssa.Value, variables)}
	for i := range g.variables {
		g.variables[i] = g.Param(ssa.Int)
	}
	g.statements(3)
	g.Add(ssa.Return, ssa.Void, g.any())
	g.Analyze()
	return g.Func
}

type generator struct {
	*Builder
	*rand.Rand
	variables []*ssa.Value
}

func (g *generator) any() *ssa.Value {
	if g.IntN(8) == 0 {
		return g.Builder.Int(g.Int32N(3))
	}
	return g.variables[g.IntN(len(g.variables))]
}

func (g *generator) statements(depth int) {
	for range 1 + g.IntN(5) {
		target := &g.variables[g.IntN(len(g.variables))]
		switch choice := g.IntN(9); {
		case choice == 0 && depth > 0:
			g.branch(depth - 1)
		case choice == 1 && depth > 0:
			g.loop(depth - 1)
		case choice == 2:
			call := g.Add(ssa.Call, ssa.Int, g.any(), g.any(), g.any(), g.any())
			call.State, *target = g.State(g.any(), g.any()), call
		case choice == 3:
			g.Add(ssa.Guard, ssa.Void, g.Add(ssa.Lt, ssa.Int, g.any(), g.any())).State = g.State(g.any(), g.any(), g.any())
		case choice == 4:
			other := &g.variables[g.IntN(len(g.variables))]
			*target, *other = *other, *target
		default:
			*target = g.Add([...]ssa.Op{ssa.Add, ssa.Sub, ssa.Mul}[g.IntN(3)], ssa.Int, g.any(), g.any())
		}
	}
}

func (g *generator) branch(depth int) {
	join, before := g.NewBlock(g.Block.Frequency), g.variables
	yes, no := g.If(g.Add(ssa.Lt, ssa.Int, g.any(), g.any()), [...]float64{0.001, 0.5, 0.9}[g.IntN(3)])
	var ends [][]*ssa.Value
	for _, g.Block = range []*ssa.Block{yes, no} {
		g.variables = append([]*ssa.Value(nil), before...)
		g.statements(depth)
		ends = append(ends, g.variables)
		g.Jump(join)
	}
	for i := range before {
		before[i] = ends[0][i]
		if ends[0][i] != ends[1][i] {
			before[i] = g.Add(ssa.Phi, ssa.Int, ends[0][i], ends[1][i])
		}
	}
	g.variables = before
}

func (g *generator) loop(depth int) {
	header := g.NewBlock(g.Block.Frequency * 10)
	g.Jump(header)
	phis := map[int]*ssa.Value{}
	for i, v := range g.variables {
		if g.IntN(2) == 0 {
			phis[i] = g.Add(ssa.Phi, ssa.Int, v)
			g.variables[i] = phis[i]
		}
	}
	g.statements(depth)
	again, exit := g.If(g.Add(ssa.Lt, ssa.Int, g.any(), g.any()), 0.9)
	for i, phi := range phis {
		phi.Become(ssa.Phi, phi.Args[0], g.variables[i])
	}
	g.Block = again
	g.Jump(header)
	g.Block = exit
}
