package ssa

import (
	"errors"
	"fmt"
	"slices"
)

// Check returns an error if the function breaks an invariant of the package. It must be resolved and analysed.
func (f *Func) Check() error {
	c := checker{position: make([]int, f.values)}
	for _, b := range f.Blocks {
		for i, v := range b.Values {
			c.require(c.position[v.ID] == 0 && v.Block == b, v, "is in the wrong block, or in two")
			c.position[v.ID] = i + 1
		}
	}
	for _, b := range f.Blocks {
		if len(b.Values) == 0 || !b.Terminator().Op.IsTerminator() {
			return fmt.Errorf("%s has no terminator", b)
		}
		c.checkEdges(b)
		for i, v := range b.Values {
			c.checkPlace(b, i, v)
			c.checkUses(b, i, v)
			c.checkTypes(v)
		}
	}
	return errors.Join(c.errors...)
}

type checker struct {
	position []int // In its block, from 1.
	errors   []error
}

func (c *checker) require(holds bool, v *Value, complaint string) {
	if !holds {
		c.errors = append(c.errors, fmt.Errorf("%s %s", v.Describe(), complaint))
	}
}

func (c *checker) checkEdges(b *Block) {
	last := b.Terminator()
	want := map[Op]int{Jump: 1, If: 2, Catch: 2, Switch: max(len(b.Succs), 1)}[last.Op]
	c.require(len(b.Succs) == want, last, "has the wrong number of successors")
	for i, s := range b.Succs {
		c.require(slices.Index(b.Succs, s) == i && slices.Contains(s.Preds, b), last, "has an edge twice, or at one end only")
		c.require(s.Index > b.Index || s.Dominates(b), last, "makes the graph irreducible")
	}
	for i, p := range b.Preds {
		c.require(slices.Contains(p.Succs, b), last, "is in a block with a false predecessor")
		c.require(!b.IsHeader() || b.Loop.Contains(p) == (i > 0), last, "is in a header whose first predecessor is not its only entry")
	}
	if last.Op == Catch {
		c.require(len(b.Values) > 1 && b.Values[len(b.Values)-2].Op == Call, last, "follows no call")
		c.require(len(b.Succs[1].Preds) == 1, last, "shares its landing pad")
	}
}

func (c *checker) checkPlace(b *Block, i int, v *Value) {
	c.require(v.Op != Invalid && v.Op != Const && v.Op != Virtual, v, "belongs in no block")
	c.require(v.Op.IsTerminator() == (i == len(b.Values)-1), v, "ends its block too soon")
	c.require(v.Op != Phi || i < len(b.Phis()) && len(v.Args) == len(b.Preds), v, "is late, or does not match the predecessors")
	c.require(v.Op != Param || b.Index == 0, v, "is not in the entry")
	c.require(v.Op != Caught || i == 0 && b.Preds[0].Terminator().Op == Catch, v, "does not start a landing pad")
	needsState := v.Op.IsSafepoint() || slices.Contains([]Op{Guard, LoopEntry, Checkpoint, Dispatch, Member, Throw, Deoptimize}, v.Op)
	c.require(v.State != nil || !needsState, v, "has no state")
}

func (c *checker) checkUses(b *Block, i int, v *Value) {
	use := func(arg *Value, b *Block, i int) {
		if arg.Op == Const {
			return
		}
		if arg.Op == Invalid || c.position[arg.ID] == 0 {
			c.require(false, v, "uses "+arg.String()+", which is in no block")
			return
		}
		c.require(arg.Block.Dominates(b) && (arg.Block != b || c.position[arg.ID] <= i), v, "is not dominated by "+arg.String())
	}
	for n, arg := range v.Args {
		if v.Op == Phi && n < len(b.Preds) {
			use(arg, b.Preds[n], len(b.Preds[n].Values))
		} else {
			use(arg, b, i)
		}
	}
	v.State.Uses(func(arg *Value) { use(arg, b, i) })
}

func (c *checker) checkTypes(v *Value) {
	all := func(t Type, args []*Value) {
		c.require(!slices.ContainsFunc(args, func(arg *Value) bool { return arg.Type != t }), v, "has an argument of the wrong type")
	}
	switch op := v.Op; {
	case v.Test != Invalid:
	case op == Pi, op >= Shl && op <= RotateLeft:
		all(v.Type, v.Args[:1])
	case op == Phi, op >= Add && op <= Rint:
		all(v.Type, v.Args)
	case op == ThreeWay, op >= Eq && op <= Below:
		all(v.Args[0].Type, v.Args)
	case op == StoreField, op == StoreElement:
		all(Ref, v.Args[:1])
		all(TypeOf(v.Kind), v.Args[len(v.Args)-1:])
	case op == LoadField, op == LoadElement, op == Length, op == Mirror, op == IsExact, op == IsInstance, op == Lock, op == Unlock:
		all(Ref, v.Args[:1])
	case op == If, op == Guard, op == Select:
		c.require(v.Args[0].Op.IsCondition() || v.Args[0].IsConst(), v, "tests what is no condition")
	}
}
