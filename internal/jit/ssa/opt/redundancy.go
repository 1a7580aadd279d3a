package opt

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jit/ssa"
)

// RemoveRedundancy simplifies each value, and removes what a dominating instruction has computed, checked or loaded.
//
// It visits the blocks in order. Its tables keep all that it has seen, and an entry counts if its block dominates.
func RemoveRedundancy(f *ssa.Func) {
	removeTrivialPhis(f)
	r := redundancy{
		f: f, numbers: make(map[expression]*numbered, f.NumValues()/4), outcomes: map[*ssa.Value]*outcome{}, proofs: map[*ssa.Value]*proof{},
		memories: make([]memory, len(f.Blocks)),
	}
	for _, b := range f.Blocks {
		r.block, r.memory = b, r.memoryAtStart(b)
		if len(b.Preds) == 1 {
			if branch := b.Preds[0].Terminator(); branch.Op == ssa.If {
				r.record(branch.Args[0], b == b.Preds[0].Succs[0], nil)
			}
		}
		for _, v := range b.Values {
			v.ResolveArgs()
			if same := r.visit(v); same != v {
				v.ReplaceWith(same)
			}
		}
		r.memories[b.Index] = r.memory
	}
	f.Resolve()
	removeTrivialPhis(f)
}

type redundancy struct {
	f        *ssa.Func
	block    *ssa.Block
	numbers  map[expression]*numbered
	outcomes map[*ssa.Value]*outcome // By condition.
	proofs   map[*ssa.Value]*proof   // By the base of a reference.
	memory   memory
	memories []memory // At the end of each block.
}

// An expression is what a pure value computes.
type expression struct {
	class *class.Class
	aux   int64
	args  [3]ssa.ID
	op    ssa.Op
	typ   ssa.Type
	kind  classfile.Kind
	_     byte // Without a gap, it is hashed in one piece.
}

type numbered struct {
	value *ssa.Value
	next  *numbered
}

// An outcome is what a condition is known to give from some place on. The guard is nil if a branch has told.
type outcome struct {
	block *ssa.Block
	holds bool
	guard *ssa.Value
	next  *outcome
}

// A proof is what is known of a reference from some place on.
type proof struct {
	block *ssa.Block
	facts ssa.Facts
	next  *proof
}

// visit returns the value to use for v.
func (r *redundancy) visit(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.Guard || v.Op == ssa.If || v.Op == ssa.Select {
		r.simplifyTest(v)
	}
	if same := r.f.Simplify(v); same != v {
		return same
	}
	switch {
	case v.Op == ssa.Guard:
		return r.guard(v)
	case v.Op.IsPure():
		if k := r.foldWithProofs(v); k != nil {
			return k
		}
		return r.number(v)
	}
	return r.memory.visit(v)
}

// simplifyTest makes an instruction test a condition that is no negation, or else a constant if the outcome is known.
func (r *redundancy) simplifyTest(v *ssa.Value) {
	condition, negated := ssa.Condition(v.Args[0])
	v.Args[0] = condition
	switch {
	case !negated:
	case v.Op == ssa.Guard:
		v.Negated = !v.Negated
	case v.Op == ssa.If:
		succs := v.Block.Succs
		succs[0], succs[1], v.Probability = succs[1], succs[0], 1-v.Probability
	default:
		v.Args[1], v.Args[2] = v.Args[2], v.Args[1]
	}
	if o := r.outcomeOf(condition); o != nil && (v.Op != ssa.Guard || o.holds == v.Negated) {
		v.Args[0] = r.f.Bool(o.holds)
	}
}

func (r *redundancy) guard(v *ssa.Value) *ssa.Value {
	condition := v.Args[0]
	switch o := r.outcomeOf(condition); {
	case o != nil && o.guard != nil:
		return o.guard
	case o != nil, condition == r.f.Bool(!v.Negated):
		v.Remove()
	default:
		r.record(condition, !v.Negated, v)
	}
	return v
}

func (r *redundancy) outcomeOf(condition *ssa.Value) *outcome {
	for o := r.outcomes[condition]; o != nil; o = o.next {
		if o.block.Dominates(r.block) {
			return o
		}
	}
	if condition.Op != ssa.Below {
		return nil
	}
	// An index that has been compared with both ends is within them.
	index := condition.Args[0]
	if o := r.outcomeOfLt(index, condition.Args[1]); o == nil || !o.holds {
		return nil
	}
	low, _ := ssa.Range(index)
	if o := r.outcomeOfLt(index, r.f.Const(index.Type, 0)); low >= 0 || o != nil && !o.holds {
		return &outcome{holds: true}
	}
	return nil
}

func (r *redundancy) outcomeOfLt(x, y *ssa.Value) *outcome {
	if test := r.find(expression{op: ssa.Lt, typ: ssa.Int, args: [3]ssa.ID{x.Base().ID, y.Base().ID}}); test != nil {
		return r.outcomeOf(test)
	}
	return nil
}

func (r *redundancy) record(condition *ssa.Value, holds bool, guard *ssa.Value) {
	if condition.IsConst() {
		return
	}
	r.outcomes[condition] = &outcome{r.block, holds, guard, r.outcomes[condition]}
	if object, facts := ssa.Proves(condition, holds); object != nil {
		base := object.Base()
		r.proofs[base] = &proof{r.block, facts, r.proofs[base]}
	}
}

// foldWithProofs returns the constant that a question about a reference gives with all that is known here, or nil.
func (r *redundancy) foldWithProofs(v *ssa.Value) *ssa.Value {
	object := v.Args[0]
	if object.Type != ssa.Ref || v.Op == ssa.Length {
		return nil
	}
	facts := object.Facts
	for p := r.proofs[object.Base()]; p != nil; p = p.next {
		// A null check is found by its condition, which gives the guard that a Pi can then depend on.
		if p.block.Dominates(r.block) && (v.Op != ssa.Eq || p.facts.Class != nil) {
			facts = facts.And(p.facts)
		}
	}
	if facts == object.Facts || v.Op == ssa.Eq && r.find(expressionOf(v)) != nil {
		return nil
	}
	trial := r.f.Copy(v)
	trial.Args[0] = r.f.NewValue(ssa.Pi, ssa.Ref, object)
	trial.Args[0].Facts = facts
	if k := r.f.Simplify(trial); k.IsConst() {
		return k
	}
	return nil
}

func expressionOf(v *ssa.Value) expression {
	e := expression{class: v.Class, aux: v.Aux, op: v.Op, typ: v.Type, kind: v.Kind}
	for i, arg := range v.Args {
		e.args[i] = arg.Base().ID
	}
	if v.Op.Commutes() && !v.Type.IsFloating() && e.args[0] > e.args[1] {
		e.args[0], e.args[1] = e.args[1], e.args[0]
	}
	return e
}

func (r *redundancy) find(e expression) *ssa.Value {
	for n := r.numbers[e]; n != nil; n = n.next {
		if n.value.Block.Dominates(r.block) {
			return n.value
		}
	}
	return nil
}

func (r *redundancy) number(v *ssa.Value) *ssa.Value {
	e := expressionOf(v)
	if same := r.find(e); same != nil {
		return same
	}
	r.numbers[e] = &numbered{v, r.numbers[e]}
	return v
}
