package opt

import (
	"slices"

	"gojava/internal/jit/ssa"
)

// A memory is the loads and stores whose values are still in the places that they accessed, oldest first.
type memory []*ssa.Value

// largestMemory bounds the time for each access.
const largestMemory = 48

func (r *redundancy) memoryAtStart(b *ssa.Block) memory {
	if len(b.Preds) == 0 {
		return nil
	}
	m := slices.Clone(r.memories[b.Preds[0].Index])
	if b.IsHeader() {
		effects := ssa.EffectsOf(b.Loop.Blocks)
		return slices.DeleteFunc(m, effects.Changes)
	}
	for _, p := range b.Preds[1:] {
		m = slices.DeleteFunc(m, func(access *ssa.Value) bool { return !slices.Contains(r.memories[p.Index], access) })
	}
	return m
}

// visit returns the value that v is known to load, or else v.
func (m *memory) visit(v *ssa.Value) *ssa.Value {
	switch {
	case (v.Op == ssa.LoadField || v.Op == ssa.LoadElement) && !v.Ordered:
		for _, access := range slices.Backward(*m) {
			if isSamePlace(access, v) {
				return valueOf(access)
			}
		}
	case (v.Op == ssa.StoreField || v.Op == ssa.StoreElement) && !v.Ordered:
		*m = slices.DeleteFunc(*m, func(access *ssa.Value) bool { return mayBeSamePlace(access, v) })
	default:
		var effects ssa.Effects
		effects.Add(v)
		if effects.All || effects.Elements != 0 || effects.Fields != nil {
			*m = slices.DeleteFunc(*m, effects.Changes)
		}
		return v
	}
	if len(*m) == largestMemory {
		*m = (*m)[1:]
	}
	*m = append(*m, v)
	return v
}

func valueOf(access *ssa.Value) *ssa.Value {
	if access.Type != ssa.Void {
		return access
	}
	return access.Args[len(access.Args)-1].Current()
}

func isSamePlace(a, b *ssa.Value) bool {
	if a.Field != b.Field || a.Kind != b.Kind || a.Args[0].Base() != b.Args[0].Base() {
		return false
	}
	if a.Field != nil {
		return true
	}
	x, i := splitIndex(a)
	y, j := splitIndex(b)
	return x == y && i == j
}

func mayBeSamePlace(a, b *ssa.Value) bool {
	if a.Field != b.Field || a.Kind != b.Kind || !ssa.MayBeSame(a.Args[0], b.Args[0]) {
		return false
	}
	if a.Field != nil {
		return true
	}
	x, i := splitIndex(a)
	y, j := splitIndex(b)
	return x != y || i == j
}

// splitIndex returns the index of an access to an element as a value, or nil, plus a constant.
func splitIndex(access *ssa.Value) (*ssa.Value, int32) {
	index, offset := access.Args[1].Base(), int32(access.Aux)
	if index.Op == ssa.Add && index.Args[1].Base().IsConst() {
		index, offset = index.Args[0].Base(), offset+int32(index.Args[1].Base().Aux)
	}
	if index.IsConst() {
		return nil, offset + int32(index.Aux)
	}
	return index, offset
}
