package escape

import (
	"slices"

	"gojava/internal/jit/ssa"
)

// visitBlocks reports false if the work has been too much.
func (a *analysis) visitBlocks(blocks []*ssa.Block) bool {
	for len(blocks) > 0 {
		b := blocks[0]
		if b.IsHeader() {
			if !a.visitLoop(b.Loop) {
				return false
			}
			blocks = blocks[len(b.Loop.Blocks):]
			continue
		}
		a.begin(b)
		a.visitValues(b)
		blocks = blocks[1:]
	}
	return a.visits <= mostVisits*len(a.blocks)
}

func (a *analysis) visitValues(b *ssa.Block) {
	a.visits++
	out := &a.blocks[b.Index]
	for _, v := range b.Values[len(b.Phis()):] {
		a.aliases[v.ID] = nil
		if v.CanRestart() {
			out.restart = step{v, out.world}
		}
		if isAtEnd(v) || a.replace(out, v) {
			continue
		}
		for _, arg := range v.Args {
			a.materialize(out, arg)
		}
		out.steps = append(out.steps, step{v, out.world})
		if v.HasSideEffect() {
			out.restart = step{}
		}
	}
}

// isAtEnd reports whether v must stay after what a merge adds to its block.
func isAtEnd(v *ssa.Value) bool { return v.Op == ssa.Jump || v.Op == ssa.LoopEntry }

// replace does what an instruction does to the world instead, and reports whether it could.
func (a *analysis) replace(b *block, v *ssa.Value) bool {
	if a.isObject(v) {
		a.aliases[v.ID] = v
		b.world = b.world.with(world{object: v, values: a.initialValues(b, v)})
		return true
	}
	switch v.Op {
	case ssa.Pi:
		if x := a.alias(v.Args[0]); a.isObject(x) {
			a.aliases[v.ID] = x
		}
	case ssa.LoadField, ssa.LoadElement:
		if entry, i := a.place(b, v); i >= 0 {
			a.aliases[v.ID] = a.resolve(b.world, entry.values[i])
		}
	case ssa.StoreField, ssa.StoreElement:
		return a.store(b, v)
	case ssa.Lock:
		return a.lock(b, v, 1)
	case ssa.Unlock:
		return a.lock(b, v, -1)
	default:
		if v.Op.IsPure() {
			a.aliases[v.ID] = a.fold(b, v)
		}
	}
	return a.aliases[v.ID] != nil
}

func (a *analysis) initialValues(b *block, v *ssa.Value) (values []*ssa.Value) {
	switch v.Op {
	case ssa.Box:
		return []*ssa.Value{a.resolve(b.world, v.Args[0])}
	case ssa.NewArray:
		return slices.Repeat([]*ssa.Value{a.f.Const(ssa.TypeOf(elementKind(v)), 0)}, int(v.Args[0].Base().Aux))
	}
	values = make([]*ssa.Value, len(a.fields[v.Class]))
	for i, f := range a.fields[v.Class] {
		values[i] = a.f.Const(ssa.TypeOf(f.Kind), 0)
	}
	return values
}

// place returns the virtual object that a load or store accesses, and which of its values. That is -1 if
// it is not known, or if there is no such value, as may be on a path that is never taken.
func (a *analysis) place(b *block, access *ssa.Value) (*world, int) {
	entry := a.virtual(b.world, access.Args[0])
	switch {
	case entry == nil:
		return nil, -1
	case access.Field != nil:
		return entry, slices.Index(a.fields[entry.object.Class], access.Field)
	}
	index := a.base(access.Args[1])
	i := index.Aux + access.Aux
	if entry.object.Op != ssa.NewArray || access.Kind != elementKind(entry.object) || !index.IsConst() || i < 0 || i >= int64(len(entry.values)) {
		return nil, -1
	}
	return entry, int(i)
}

// base is [ssa.Value.Base] through aliases too.
func (a *analysis) base(v *ssa.Value) *ssa.Value {
	for v = a.alias(v); v.Op == ssa.Pi; {
		v = a.alias(v.Args[0])
	}
	return v
}

func (a *analysis) store(b *block, v *ssa.Value) bool {
	entry, i := a.place(b, v)
	if i < 0 || entry.object.Op == ssa.Box {
		return false
	}
	changed := *entry
	changed.values = slices.Clone(entry.values)
	changed.values[i] = a.resolve(b.world, v.Args[len(v.Args)-1])
	b.world = b.world.with(changed)
	return true
}

// lock counts a virtual object's locks. A box may be the library's, which other threads can lock.
func (a *analysis) lock(b *block, v *ssa.Value, by int) bool {
	entry := a.virtual(b.world, v.Args[0])
	if entry == nil || entry.object.Op == ssa.Box || entry.locks+by < 0 {
		return false
	}
	changed := *entry
	changed.locks += by
	b.world = b.world.with(changed)
	return true
}

// fold returns what a pure instruction gives without its virtual arguments, or with those that have become constant. Else it returns nil.
func (a *analysis) fold(b *block, v *ssa.Value) *ssa.Value {
	isVirtual := func(arg *ssa.Value) bool { return a.virtual(b.world, arg) != nil }
	isNewlyConstant := func(arg *ssa.Value) bool { return a.base(arg).IsConst() && !arg.Base().IsConst() }
	hasVirtual := slices.ContainsFunc(v.Args, isVirtual)
	if !hasVirtual && !slices.ContainsFunc(v.Args, isNewlyConstant) {
		return nil
	}
	trial := a.f.Copy(v)
	for i, arg := range v.Args {
		trial.Args[i] = a.resolve(b.world, arg)
		if k := a.base(arg); k.IsConst() {
			trial.Args[i] = k
		}
	}
	if v.Op == ssa.Eq && hasVirtual {
		return a.compare(b, trial.Args[0], trial.Args[1])
	}
	switch result := a.f.Simplify(trial); {
	case result.Base().IsConst():
		return result.Base()
	case v.Op == ssa.CanStore && !slices.ContainsFunc(trial.Args, isVirtual): // It now tests the element alone.
		b.steps = append(b.steps, step{trial, b.world})
		return trial
	}
	return nil
}
