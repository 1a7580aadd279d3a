package loop

import (
	"slices"

	"gojava/internal/jit/ssa"
)

// largestOffset bounds the constants that become part of an access.
const largestOffset = 1 << 16

// An offsetIndex is the index of an access, as a value plus a constant.
type offsetIndex struct {
	block       *ssa.Block
	whole, base *ssa.Value
	offset      int64
}

// FoldOffsets makes the constant in an index such as i + 1 the Aux of its access, where no guard needs the sum.
// The access then lacks the Pi that holds it in place, so no pass may move it afterwards.
func FoldOffsets(f *ssa.Func) {
	for _, l := range f.Loops {
		var seen []offsetIndex
		for _, b := range l.Blocks {
			for _, v := range b.Values {
				if b.Loop == l && (v.Op == ssa.LoadElement || v.Op == ssa.StoreElement) {
					index := indexOf(v)
					index.foldInto(v, seen)
					seen = append(seen, index)
				}
			}
		}
	}
}

func indexOf(access *ssa.Value) offsetIndex {
	whole := access.Args[1].Base()
	if whole.Op == ssa.Add && whole.Args[1].IsConst() && isWithin(whole.Args[1].Aux, largestOffset) {
		return offsetIndex{access.Block, whole, whole.Args[0].Base(), whole.Args[1].Aux}
	}
	return offsetIndex{access.Block, whole, whole, 0}
}

// foldInto must not lose a wrap: -1 + 1 is an index, but 0xFFFFFFFF + 1 in an address is not. There is none if the
// offset is negative, nor between two indices that are both within bounds.
func (index offsetIndex) foldInto(access *ssa.Value, earlier []offsetIndex) {
	pi, base := access.Args[1], index.base
	isChecked := pi.Op == ssa.Pi && len(pi.Args) == 2
	if index.offset == 0 || isChecked || base.Op == ssa.Phi && slices.Contains(base.Args, index.whole) {
		return
	}
	if low, _ := ssa.Range(base); index.offset < 0 || low >= 0 {
		access.Args[1], access.Aux = base, index.offset
		return
	}
	i := slices.IndexFunc(earlier, func(other offsetIndex) bool { return other.base == base && other.block.Dominates(index.block) })
	switch {
	case i < 0:
	case earlier[i].offset <= 0:
		access.Args[1], access.Aux = base, index.offset
	default:
		access.Args[1], access.Aux = earlier[i].whole, index.offset-earlier[i].offset
	}
}
