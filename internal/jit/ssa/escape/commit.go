package escape

import (
	"slices"

	"gojava/internal/jit/ssa"
)

// commit changes the function as the analysis has decided.
func (a *analysis) commit() {
	r := rewriter{analysis: a, virtuals: map[*ssa.Value]*ssa.Value{}}
	var removed []*ssa.Value
	for i, b := range a.f.Blocks {
		out, old := &a.blocks[i], b.Values
		b.Values = make([]*ssa.Value, 0, len(old)+len(out.phis))
		for _, v := range old {
			switch {
			case a.aliases[v.ID] != nil:
				removed = append(removed, v)
			case v.Op == ssa.Phi:
				b.Append(v)
			case isAtEnd(v):
				out.steps = append(out.steps, step{v, out.world})
			}
		}
		for _, phi := range out.phis {
			b.Append(phi)
		}
		for _, s := range out.steps {
			r.rewrite(s)
			b.Append(s.value)
		}
	}
	for _, v := range slices.Backward(removed) { // An allocation goes after the values that name it.
		if alias := a.aliases[v.ID]; a.isObject(alias) {
			v.Remove()
		} else {
			v.ReplaceWith(alias)
		}
	}
	a.f.Resolve()
}

// A rewriter puts actual objects and Virtuals in the places of the names of objects. Neighbours that
// have one world share their Virtuals, and their state if they did before.
type rewriter struct {
	*analysis
	world         *world
	virtuals      map[*ssa.Value]*ssa.Value // By object.
	before, after *ssa.State
}

func (r *rewriter) rewrite(s step) {
	v := s.value
	if s.world == nil {
		return
	}
	for i, arg := range v.Args {
		v.Args[i] = r.resolve(s.world, arg)
	}
	if v.State == nil {
		return
	}
	if s.world != r.world {
		r.world = s.world
		r.before = nil
		clear(r.virtuals)
	}
	if v.State != r.before {
		r.before, r.after = v.State, v.State.Map(r.f, r.describe)
	}
	v.State = r.after
}

// describe returns what a state has for a value.
func (r *rewriter) describe(v *ssa.Value) *ssa.Value {
	entry := r.virtual(r.world, v)
	if entry == nil {
		return r.resolve(r.world, v)
	}
	object := entry.object
	if virtual := r.virtuals[object]; virtual != nil {
		return virtual
	}
	virtual := r.f.NewValue(ssa.Virtual, ssa.Ref, entry.values...)
	virtual.Class, virtual.Facts = object.Class, object.Facts
	virtual.Aux = int64(entry.locks)
	if object.Op == ssa.Box {
		virtual.Aux = ssa.VirtualBox
	}
	r.virtuals[object] = virtual
	for i, value := range entry.values {
		virtual.Args[i] = r.describe(value)
	}
	return virtual
}
