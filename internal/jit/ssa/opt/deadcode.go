package opt

import "gojava/internal/jit/ssa"

// RemoveDeadCode removes the values that no instruction with an effect depends on, through arguments or states.
func RemoveDeadCode(f *ssa.Func) {
	live := make([]bool, f.NumValues())
	var work []*ssa.Value
	keep := func(v *ssa.Value) {
		if !live[v.ID] {
			live[v.ID], work = true, append(work, v)
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if !v.IsRemovable() {
				keep(v)
			}
		}
	}
	var previous *ssa.State
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range v.Args {
			keep(arg)
		}
		if v.State != nil && v.State != previous {
			previous = v.State
			v.State.Uses(keep)
		}
	}
	for _, b := range f.Blocks {
		kept := b.Values[:0]
		for _, v := range b.Values {
			if live[v.ID] {
				kept = append(kept, v)
			} else {
				v.Remove()
			}
		}
		b.Values = kept
	}
}

// removeTrivialPhis removes the phis that merge one value with themselves.
func removeTrivialPhis(f *ssa.Func) {
	removed := false
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			for _, phi := range b.Phis() {
				if phi.Op != ssa.Phi {
					continue
				}
				phi.ResolveArgs()
				if only := f.Simplify(phi); only != phi {
					phi.ReplaceWith(only)
					changed, removed = true, true
				}
			}
		}
	}
	if removed {
		f.Resolve()
	}
}
