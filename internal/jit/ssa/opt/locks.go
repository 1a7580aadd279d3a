package opt

import (
	"slices"

	"gojava/internal/jit/ssa"
)

// RemoveLocks joins two regions that lock one object in turn, and drops the locking of an object that is locked already.
// It removes a Lock and an Unlock only if no state is between them, so the interpreter never finds another count than it expects.
func RemoveLocks(f *ssa.Func) {
	held := make([][]*ssa.Value, len(f.Blocks)) // The objects that are sure to be locked at the end of each block, innermost last.
	removed := false
	for _, b := range f.Blocks {
		locked := heldAtStart(b, held)
		var pending *ssa.Value // The latest Lock or Unlock, if its opposite would cancel it.
		for _, v := range b.Values {
			if v.Op != ssa.Lock && v.Op != ssa.Unlock {
				if v.State != nil {
					pending = nil
				}
				continue
			}
			object := v.Args[0].Base()
			isHeld := slices.Contains(locked, object)
			switch last := len(locked) - 1; {
			case v.Op == ssa.Lock:
				locked = append(slices.Clip(locked), object)
			case isHeld && locked[last] == object:
				locked = locked[:last]
			default:
				locked = nil
			}
			switch {
			case pending != nil && pending.Op != v.Op && pending.Args[0].Base() == object:
				pending.Remove()
				v.Remove()
				pending = nil
				removed = true
			case isHeld:
				pending = v
			default:
				pending = nil
			}
		}
		held[b.Index] = locked
	}
	if removed {
		f.Resolve()
	}
}

func heldAtStart(b *ssa.Block, held [][]*ssa.Value) []*ssa.Value {
	if len(b.Preds) == 0 || len(held[b.Preds[0].Index]) == 0 {
		return nil
	}
	locked := held[b.Preds[0].Index]
	differs := func(p *ssa.Block) bool { return !slices.Equal(held[p.Index], locked) }
	if b.IsHeader() && slices.ContainsFunc(b.Loop.Blocks, unlocks) || !b.IsHeader() && slices.ContainsFunc(b.Preds, differs) {
		return nil
	}
	return locked
}

func unlocks(b *ssa.Block) bool {
	return slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return v.Op == ssa.Unlock })
}
