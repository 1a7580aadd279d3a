package regalloc

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gojava/internal/frame"
	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/opt"
	"gojava/internal/jit/ssa/ssatest"
)

// A cramped machine has five registers, and a multiplication that destroys one.
type cramped struct{}

func (cramped) Convention() *Convention {
	return &Convention{General: []Reg{1, 2, 3, 4, 5}, Arguments: []Reg{2, 3}, Callee: 5, FloatingScratch: 16}
}

func (cramped) Constraints(v *ssa.Value) Constraints {
	return map[ssa.Op]Constraints{ssa.Add: {Constants: 2, Slots: 2}, ssa.Mul: {Destroys: 1 << 4, Early: true}}[v.Op]
}

// A run follows one path through an allocation. Each execution of an instruction gives a new number, and
// every use must find the latest of its value.
type run struct {
	*testing.T
	contents map[Location]int64
	latest   map[*ssa.Value]int64
	clock    int64
}

func (r *run) valueOf(v *ssa.Value) int64 {
	if v.IsConst() {
		return v.Aux
	}
	return r.latest[v]
}

func (r *run) define(v *ssa.Value, at Location) {
	r.clock++
	r.latest[v], r.contents[at] = r.clock, r.clock
}

func (r *run) expect(in *Instruction, v *ssa.Value, at Location) {
	if got, ok := r.contents[at]; at.Place != IsConstant && (!ok || got != r.valueOf(v)) {
		r.Fatalf("%s does not find %s in %v", in.Describe(), v, at)
	}
}

func (r *run) expectState(in *Instruction) {
	saved := uint16(in.Exit.Window - frame.SavedRegisters)
	for _, c := range in.Exit.Layout.Cells {
		if v, index := in.State.Values[c.Register], uint16(c.Source&frame.MaxIndex); v.IsConst() {
			continue
		} else if in.Op != ssa.Call && index >= saved {
			r.expect(in, v, register(Reg(index-saved)))
		} else {
			r.expect(in, v, Location{InSlot, index})
		}
	}
}

func (r *run) execute(in *Instruction) {
	for _, m := range in.Moves {
		value := m.Value.Aux
		if m.From.Place != IsConstant {
			value = r.contents[m.From]
		}
		if m.To.Place == InSlot && m.From.Place != InRegister {
			delete(r.contents, register(0))
		}
		r.contents[m.To] = value
	}
	a := allocator{convention: cramped{}.Convention()}
	for reg := range (cramped{}).Constraints(in.Value).Destroys.All {
		delete(r.contents, register(reg))
	}
	for i, arg := range in.Args {
		if in.Op == ssa.Call {
			r.expect(in, arg, a.argumentLocation(in.Value, i, uint16(in.Exit.Window)))
		} else {
			r.expect(in, arg, in.Operands[i])
		}
	}
	for at := range r.contents {
		if in.Op == ssa.Call && (at.Place == InRegister || at.Index >= uint16(in.Exit.Window)) {
			delete(r.contents, at)
		}
	}
	if in.State != nil {
		r.expectState(in)
	}
	if in.Result.Place != Nowhere {
		r.define(in.Value, in.Result)
	}
}

func (r *run) follow(f *ssa.Func, allocation *Allocation, random *rand.Rand) {
	b, a := f.Blocks[0], allocator{convention: cramped{}.Convention()}
	for _, v := range b.Values {
		if v.Op == ssa.Param {
			r.define(v, a.argumentLocation(&ssa.Value{Code: f.Code}, int(v.Aux), 0))
		}
	}
	for range 200 {
		for i := range allocation.Blocks[b.Index] {
			r.execute(&allocation.Blocks[b.Index][i])
		}
		if len(b.Succs) == 0 {
			return
		}
		next := b.Succs[random.IntN(len(b.Succs))]
		var arrived []int64
		for _, phi := range next.Phis() {
			arrived = append(arrived, r.valueOf(phi.Args[slices.Index(next.Preds, b)]))
		}
		for i, phi := range next.Phis() {
			r.latest[phi] = arrived[i]
		}
		b = next
	}
}

func TestEveryUseFindsItsValue(t *testing.T) {
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		f := ssatest.Random(random, 2+int(seed%10))
		if err := opt.Run(f, opt.Options{}); err != nil {
			t.Fatal(err)
		}
		allocation, err := Allocate(f, cramped{})
		if err != nil {
			t.Fatal(err)
		}
		for range 5 {
			r := run{t, map[Location]int64{}, map[*ssa.Value]int64{}, 100}
			r.follow(f, allocation, random)
		}
	}
}

func TestARareCallCostsTheUsualPathNothing(t *testing.T) {
	b := ssatest.New()
	x, y := b.Param(ssa.Int), b.Param(ssa.Int)
	join := b.NewBlock(1)
	rare, usual := b.If(b.Add(ssa.Lt, ssa.Int, x, y), 0.001)
	b.Block = rare
	b.Add(ssa.Call, ssa.Void, x).State = b.State()
	b.Jump(join)
	b.Block = usual
	b.Jump(join)
	b.Add(ssa.Return, ssa.Void, b.Add(ssa.Sub, ssa.Int, x, y))
	b.Analyze()
	if err := opt.Run(b.Func, opt.Options{}); err != nil {
		t.Fatal(err)
	}
	allocation, err := Allocate(b.Func, cramped{})
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range b.Blocks {
		for _, in := range allocation.Blocks[block.Index] {
			if block != rare && len(in.Moves) > 0 {
				t.Errorf("%s has the moves %v", in.Describe(), in.Moves)
			}
		}
	}
}

func TestACallTakesTheStackThatTheInterpreterWould(t *testing.T) {
	b := ssatest.New()
	state := b.State(b.Int(1), b.Int(2)) // Constants need no slots.
	state.Scope = &frame.Scope{Code: state.Scope.Code, Base: 30}
	b.Add(ssa.Call, ssa.Void).State = state
	b.Add(ssa.Return, ssa.Void)
	b.Analyze()
	b.Renumber()
	allocation, err := Allocate(b.Func, cramped{})
	if err != nil {
		t.Fatal(err)
	}
	if window := allocation.Blocks[0][0].Exit.Window; window != 32 {
		t.Errorf("the callee's window is %d registers up, want 32", window)
	}
}
