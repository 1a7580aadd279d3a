package opt

import (
	"math/rand/v2"
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/ssatest"
)

func TestPassesKeepTheInvariants(t *testing.T) {
	for seed := range uint64(300) {
		if err := Run(ssatest.Random(rand.New(rand.NewPCG(seed, 0)), 4), Options{Check: true}); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// A program has two objects and two ints for parameters.
type program struct {
	*ssatest.Builder
	a, b, i, j *ssa.Value
	fields     [2]class.Field
}

func (p *program) load(object *ssa.Value, field int) *ssa.Value {
	v := p.Add(ssa.LoadField, ssa.Int, object)
	v.Field, v.Kind = &p.fields[field], classfile.Int
	return v
}

func (p *program) store(object *ssa.Value, field int) {
	v := p.Add(ssa.StoreField, ssa.Void, object, p.i)
	v.Field, v.Kind = &p.fields[field], classfile.Int
}

func (p *program) guard(op ssa.Op, x, y *ssa.Value, negated bool) {
	v := p.Add(ssa.Guard, ssa.Void, p.Add(op, ssa.Int, x, y))
	v.State, v.Negated = p.State(), negated
}

// twice loads a field before and after something.
func twice(between func(*program)) func(*program) *ssa.Value {
	return func(p *program) *ssa.Value {
		first := p.load(p.a, 0)
		between(p)
		return p.Add(ssa.Add, ssa.Int, first, p.load(p.a, 0))
	}
}

func choice(probability float64) func(*program) *ssa.Value {
	return func(p *program) *ssa.Value {
		join := p.NewBlock(1)
		yes, no := p.If(p.Add(ssa.Lt, ssa.Int, p.i, p.j), probability)
		for _, p.Block = range []*ssa.Block{yes, no} {
			p.Jump(join)
		}
		return p.Add(ssa.Phi, ssa.Int, p.i, p.j)
	}
}

func TestWhatIsLeft(t *testing.T) {
	for _, tt := range []struct {
		rule string
		body func(*program) *ssa.Value
		op   ssa.Op
		want int
	}{
		{"a field is loaded once", twice(func(*program) {}), ssa.LoadField, 1},
		{"whatever is stored in another", twice(func(p *program) { p.store(p.b, 1) }), ssa.LoadField, 1},
		{"a store gives its value to a load", twice(func(p *program) { p.store(p.a, 0) }), ssa.LoadField, 1},
		{"another object may be the same", twice(func(p *program) { p.store(p.b, 0) }), ssa.LoadField, 2},
		{"a volatile read acquires", twice(func(p *program) { p.load(p.b, 1).Ordered = true }), ssa.LoadField, 3},
		{"a call may store", twice(func(p *program) { p.Add(ssa.Call, ssa.Void).State = p.State() }), ssa.LoadField, 2},
		{"a sum is the same in either order", func(p *program) *ssa.Value {
			return p.Add(ssa.Mul, ssa.Int, p.Add(ssa.Add, ssa.Int, p.i, p.j), p.Add(ssa.Add, ssa.Int, p.j, p.i))
		}, ssa.Add, 1},
		{"an index between both ends is within bounds", func(p *program) *ssa.Value {
			p.guard(ssa.Lt, p.i, p.Int(0), true)
			p.guard(ssa.Lt, p.i, p.j, false)
			p.guard(ssa.Below, p.i, p.j, false)
			return p.i
		}, ssa.Guard, 2},
		{"one end is not enough", func(p *program) *ssa.Value {
			p.guard(ssa.Lt, p.i, p.j, false)
			p.guard(ssa.Below, p.i, p.j, false)
			return p.i
		}, ssa.Guard, 2},
		{"a guard that must fail ends its path", func(p *program) *ssa.Value {
			p.guard(ssa.Lt, p.i, p.j, false)
			p.guard(ssa.Lt, p.i, p.j, true)
			return p.i
		}, ssa.Return, 0},
		{"an unpredictable choice needs no branch", choice(0.5), ssa.If, 0},
		{"a predictable one keeps it", choice(0.99), ssa.If, 1},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			b := ssatest.New()
			p := program{Builder: b, a: b.Param(ssa.Ref), b: b.Param(ssa.Ref), i: b.Param(ssa.Int), j: b.Param(ssa.Int)}
			for i := range p.fields {
				p.fields[i] = class.Field{Field: &classfile.Field{}, Class: b.Code.Method.Class}
			}
			result := tt.body(&p)
			p.Add(ssa.Return, ssa.Void, result)
			p.Analyze()
			if err := Run(p.Func, Options{Check: true}); err != nil {
				t.Fatal(err)
			}
			if got := ssatest.Count(p.Func, tt.op); got != tt.want {
				t.Errorf("got %d of %s, want %d\n%s", got, tt.op, tt.want, p.Func)
			}
		})
	}
}
