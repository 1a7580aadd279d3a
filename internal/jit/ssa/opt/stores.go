package opt

import (
	"slices"

	"gojava/internal/jit/ssa"
)

// RemoveStores removes the stores that nothing can observe. It looks at one block at a time, as guards do not end those.
func RemoveStores(f *ssa.Func) {
	removed := false
	for _, b := range f.Blocks {
		removed = removeOverwritten(b) || removed
		removed = removeZeroing(b) || removed
	}
	if removed {
		f.Resolve()
	}
}

func isPlainStore(v *ssa.Value) bool {
	return (v.Op == ssa.StoreField || v.Op == ssa.StoreElement) && !v.Ordered
}

// removeOverwritten removes a store if another to its place follows, with no way to read that or to leave the code between.
func removeOverwritten(b *ssa.Block) (removed bool) {
	var later []*ssa.Value
	for _, v := range slices.Backward(b.Values) {
		switch {
		case isPlainStore(v) && slices.ContainsFunc(later, func(store *ssa.Value) bool { return isSamePlace(store, v) }):
			v.Remove()
			removed = true
		case isPlainStore(v):
			if len(later) < largestMemory {
				later = append(later, v)
			}
		case (v.Op == ssa.LoadField || v.Op == ssa.LoadElement) && !v.Ordered:
			later = slices.DeleteFunc(later, func(store *ssa.Value) bool { return mayBeSamePlace(store, v) })
		case !v.Op.IsPure() && v.Op != ssa.Pi:
			later = later[:0]
		}
	}
	return removed
}

// removeZeroing removes a store of zero to a place that still has it from its allocation.
func removeZeroing(b *ssa.Block) (removed bool) {
	var private, written []*ssa.Value // The new objects that nothing else can refer to yet, and the stores to them.
	for _, v := range b.Values {
		args := v.Args
		switch {
		case v.Op == ssa.New, v.Op == ssa.NewArray:
			private = append(private, v)
			continue
		case len(private) == 0, v.Op == ssa.Invalid, v.Op == ssa.Pi, v.Op == ssa.LoadField, v.Op == ssa.LoadElement, v.Op == ssa.Length:
			continue
		case isPlainStore(v) && slices.Contains(private, args[0].Base()):
			if valueOf(v).Is(0) && !slices.ContainsFunc(written, func(store *ssa.Value) bool { return mayBeSamePlace(store, v) }) {
				v.Remove()
				removed = true
				continue
			}
			written = append(written, v)
			args = args[1:]
		}
		for _, arg := range args {
			private = slices.DeleteFunc(private, func(object *ssa.Value) bool { return object == arg.Base() })
		}
		if len(written) > largestMemory {
			private, written = private[:0], written[:0]
		}
	}
	return removed
}
