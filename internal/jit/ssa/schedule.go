package ssa

// Schedule returns the blocks in the order for their code, less those that have none and only jump on.
//
// It follows the likeliest edge from each block, as long as that is the usual way into the next. When it cannot,
// it takes the earliest block that is left, the cold ones last.
func (f *Func) Schedule(isEmpty func(*Block) bool) []*Block {
	placed, order := make([]bool, len(f.Blocks)), make([]*Block, 0, len(f.Blocks))
	for _, cold := range [...]bool{false, true} {
		for _, b := range f.Blocks {
			if b.isRare() && !cold || isEmpty(b) {
				continue
			}
			for ; b != nil && !placed[b.Index]; b = b.usualSuccessor(placed) {
				placed[b.Index] = true
				if !isEmpty(b) {
					order = append(order, b)
				}
			}
		}
	}
	return order
}

// isRare is IsCold for the block or for any loop around it.
func (b *Block) isRare() bool {
	for ; !b.IsCold(); b = b.Loop.Preheader() {
		if b.Loop == nil {
			return false
		}
	}
	return true
}

func (b *Block) usualSuccessor(placed []bool) (best *Block) {
	for _, s := range b.Succs {
		if best == nil || b.EdgeFrequency(s) > b.EdgeFrequency(best) {
			best = s
		}
	}
	if best == nil || best.IsHeader() {
		return best
	}
	for _, p := range best.Preds {
		if !placed[p.Index] && p.Frequency*2 > b.Frequency {
			return nil
		}
	}
	return best
}
