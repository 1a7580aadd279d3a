package ssa

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"gojava/internal/classfile"
)

// evaluate is what Java gives for an expression of integers, given the values of its Params.
func evaluate(v *Value, parameters []int64) int64 {
	switch v.Op {
	case Const:
		return v.Aux
	case Param:
		return wrap(v.Type, parameters[v.Aux])
	}
	var args [3]int64
	for i, arg := range v.Args {
		args[i] = evaluate(arg, parameters)
	}
	if v.Args[0].Type == Int {
		return wrap(v.Type, apply(v, int32(args[0]), int32(args[1]), args, uint64(uint32(args[0])), 32))
	}
	return wrap(v.Type, apply(v, args[0], args[1], args, uint64(args[0]), 64))
}

func wrap(t Type, k int64) int64 {
	if t == Int {
		return int64(int32(k))
	}
	return k
}

func apply[T int32 | int64](v *Value, x, y T, args [3]int64, u uint64, width int) int64 {
	by := int(y) & (width - 1)
	if v.Op.IsCondition() {
		isBelow := x >= 0 && y < 0 || (x < 0) == (y < 0) && x < y
		return map[bool]int64{true: 1}[map[Op]bool{Eq: x == y, Lt: x < y, Below: isBelow}[v.Op]]
	}
	switch v.Op {
	case Div:
		return int64(x / y)
	case Rem:
		return int64(x % y)
	case Select:
		return args[2-args[0]]
	case Narrow:
		return map[classfile.Kind]int64{'B': int64(int8(x)), 'C': int64(uint16(x)), 'S': int64(int16(x)), 'Z': int64(x & 1)}[v.Kind]
	}
	return int64(map[Op]T{
		Add: x + y, Sub: x - y, Mul: x * y, And: x & y, Or: x | y, Xor: x ^ y, Min: min(x, y), Max: max(x, y), Neg: -x, Abs: max(x, -x),
		Shl: x << by, Shr: x >> by, Ushr: T(u >> by), RotateLeft: x<<by | T(u>>(width-by)), Convert: x, ThreeWay: T(cmp.Compare(x, y)),
		BitCount: T(bits.OnesCount64(u)), LeadingZeros: T(width - bits.Len64(u)),
	}[v.Op])
}

func edgy(r *rand.Rand) int64 {
	edges := [...]int64{0, 1, 2, 8, 24, 32, 255, 65535, math.MaxInt32, math.MinInt32, math.MaxInt64, r.Int64(), r.Int64N(100)}
	return edges[r.IntN(len(edges))] * [...]int64{1, 1, -1}[r.IntN(3)]
}

// A pair is one random expression, as it was written and simplified.
type pair struct{ plain, simple *Value }

type expressions struct {
	*Func
	*rand.Rand
	parameters [2][2]*Value
}

func (e *expressions) make(op Op, t Type, args ...pair) pair {
	p := pair{e.NewValue(op, t), e.NewValue(op, t)}
	for _, arg := range args {
		p.plain.Args, p.simple.Args = append(p.plain.Args, arg.plain), append(p.simple.Args, arg.simple)
	}
	if op == Narrow {
		p.plain.Kind = classfile.Kind("BCSZ"[e.IntN(4)])
		p.simple.Kind = p.plain.Kind
	}
	p.simple = e.Simplify(p.simple)
	return p
}

func (e *expressions) constant(t Type, k int64) pair { return pair{e.Const(t, k), e.Const(t, k)} }

func (e *expressions) condition(depth int) pair {
	t := Int + Type(e.IntN(2))
	return e.make([...]Op{Eq, Lt, Below}[e.IntN(3)], Int, e.integer(t, depth-1), e.integer(t, depth-1))
}

func (e *expressions) integer(t Type, depth int) pair {
	if depth <= 0 || e.IntN(6) == 0 {
		if p := e.parameters[t-Int][e.IntN(2)]; e.IntN(2) == 0 {
			return pair{p, p}
		}
		return e.constant(t, edgy(e.Rand))
	}
	x := e.integer(t, depth-1)
	switch op := Add + Op(e.IntN(int(Max-Add)+8)); {
	case op == Div, op == Rem:
		return e.make(op, t, x, e.constant(t, edgy(e.Rand)&^(1<<20)|int64(e.IntN(2))<<1|int64(e.IntN(2))|4))
	case op >= Shl && op <= RotateLeft:
		return e.make(op, t, x, e.integer(Int, depth-2))
	case op <= Max:
		return e.make(op, t, x, e.integer(t, depth-1))
	case op == Max+1:
		return e.make(Neg+Op(e.IntN(2)), t, x)
	case op == Max+2:
		return e.make(Convert, t, e.integer(Int+Long-t, depth-1))
	case op == Max+3:
		return e.make(Select, t, e.condition(depth), x, e.integer(t, depth-1))
	case t == Long:
		return x
	case op == Max+4:
		return e.make(Narrow, t, x)
	case op == Max+5:
		return e.make(ThreeWay, t, e.integer(Long, depth-1), e.integer(Long, depth-1))
	case op == Max+6:
		return e.make([...]Op{BitCount, LeadingZeros}[e.IntN(2)], t, e.integer(Int+Type(e.IntN(2)), depth-1))
	}
	return e.condition(depth)
}

func TestSimplifyingKeepsValuesWithinTheirRanges(t *testing.T) {
	for seed := range uint64(4000) {
		e := expressions{Func: NewFunc(nil, 0, nil), Rand: rand.New(rand.NewPCG(seed, 0))}
		for i := range 4 {
			p := e.NewValue(Param, Int+Type(i/2))
			p.Aux, e.parameters[i/2][i%2] = int64(i), p
		}
		p := e.integer(Int+Type(seed%2), 4)
		low, high := Range(p.simple)
		for range 4 {
			parameters := []int64{edgy(e.Rand), edgy(e.Rand), edgy(e.Rand), edgy(e.Rand)}
			if got, want := evaluate(p.simple, parameters), evaluate(p.plain, parameters); got != want || got < low || got > high {
				t.Fatalf("seed %d on %v: got %d within [%d, %d], want %d", seed, parameters, got, low, high, want)
			}
		}
	}
}

func TestSimplifyFindsCheaperForms(t *testing.T) {
	f := NewFunc(nil, 0, nil)
	x := f.NewValue(Param, Int)
	op := func(op Op, y *Value, k int32) *Value { return f.Simplify(f.NewValue(op, Int, y, f.Int(k))) }
	for rule, tt := range map[string]struct {
		got  *Value
		want Op
	}{
		"a power of two is a shift":               {op(Mul, x, 8), Shl},
		"constants cancel":                        {op(Sub, op(Add, x, 3), 3), Param},
		"a masked index is within its table":      {op(Below, op(And, x, 255), 256), Const},
		"but not within a shorter one":            {op(Below, op(And, x, 255), 255), Below},
		"what is not negative divides by a shift": {op(Div, op(Ushr, x, 1), 4), Shr},
		"what may be negative does not":           {op(Div, x, 4), Div},
		"two shifts are a rotation":               {f.Simplify(f.NewValue(Or, Int, op(Shl, x, 7), op(Ushr, x, 25))), RotateLeft},
	} {
		if tt.got.Op != tt.want {
			t.Errorf("%s: got %s, want %s", rule, tt.got.Describe(), tt.want)
		}
	}
}
