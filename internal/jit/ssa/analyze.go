package ssa

import "slices"

// A Loop is a natural loop.
type Loop struct {
	Blocks []*Block // The header first, and those of inner loops included. It is a part of Func.Blocks.
	Outer  *Loop
	Depth  int // 1 for a loop that is in no other.
	Leaf   bool

	header *Block
}

// Header returns the block that the back edges go to.
func (l *Loop) Header() *Block { return l.header }

// Preheader returns the block that enters the loop.
func (l *Loop) Preheader() *Block { return l.header.Preds[0] }

// Contains reports whether a block, which is nil for a constant, is in the loop.
func (l *Loop) Contains(b *Block) bool {
	return b != nil && b.Index >= l.header.Index && b.Index < l.header.Index+len(l.Blocks)
}

// IsHeader reports whether back edges go to the block.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.header == b }

// Dominates reports whether every path to the other block goes through b. A block dominates itself.
func (b *Block) Dominates(other *Block) bool { return b.first <= other.first && other.first <= b.last }

// Analyze removes the blocks that nothing reaches, finds dominators and loops, and puts the blocks in order.
func (f *Func) Analyze() {
	f.orderBlocks()
	f.findDominators()
	f.findLoops()
	f.groupLoops()
}

// orderBlocks puts the blocks in reverse postorder, with the likelier successor of each first.
func (f *Func) orderBlocks() {
	reached, order := make([]bool, f.blocks), make([]*Block, 0, len(f.Blocks))
	var visit func(*Block)
	visit = func(b *Block) {
		if reached[b.ID] {
			return
		}
		reached[b.ID] = true
		if last := b.Terminator(); last.Op == If && last.Probability < 0.5 {
			visit(b.Succs[0])
		}
		for _, s := range slices.Backward(b.Succs) {
			visit(s)
		}
		order = append(order, b)
	}
	visit(f.Blocks[0])
	for _, b := range f.Blocks {
		for !reached[b.ID] && len(b.Succs) > 0 {
			b.RemoveEdge(b.Succs[0])
		}
	}
	slices.Reverse(order)
	f.setOrder(order)
}

func (f *Func) setOrder(order []*Block) {
	f.Blocks = order
	for i, b := range order {
		b.Index = i
	}
}

// findDominators is the algorithm of Cooper, Harvey and Kennedy, which needs one pass if the graph is reducible.
func (f *Func) findDominators() {
	for _, b := range f.Blocks {
		b.Dominator, b.Loop, b.last = nil, nil, 0
		for _, p := range b.Preds {
			if p.Index >= b.Index {
				continue
			}
			for b.Dominator != nil && p != b.Dominator {
				if p.Index > b.Dominator.Index {
					p = p.Dominator
				} else {
					b.Dominator = b.Dominator.Dominator
				}
			}
			b.Dominator = p
		}
	}
	size := make([]int32, len(f.Blocks))
	for i, b := range slices.Backward(f.Blocks) {
		size[i]++
		if b.Dominator != nil {
			size[b.Dominator.Index] += size[i]
		}
	}
	f.Blocks[0].first = 0
	for i, b := range f.Blocks[1:] { // Until all are numbered, last is the highest number given in the subtree.
		b.first = b.Dominator.last + 1
		b.last = b.first
		b.Dominator.last += size[i+1]
	}
}

func (f *Func) findLoops() {
	f.Loops = nil
	var work []*Block
	for _, header := range slices.Backward(f.Blocks) {
		for _, p := range header.Preds {
			if p.Index >= header.Index {
				work = append(work, p)
			}
		}
		if len(work) == 0 {
			continue
		}
		l := &Loop{header: header, Leaf: true}
		header.Loop, f.Loops = l, append(f.Loops, l)
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if b.Loop == nil {
				b.Loop, work = l, append(work, b.Preds...)
				continue
			}
			inner := b.Loop
			for inner.Outer != nil {
				inner = inner.Outer
			}
			if inner != l {
				inner.Outer, l.Leaf, work = l, false, append(work, inner.Preheader())
			}
		}
	}
}

// groupLoops makes the blocks of each loop adjacent, and otherwise keeps their order.
func (f *Func) groupLoops() {
	if len(f.Loops) == 0 {
		return
	}
	members := map[*Loop][]*Block{} // An inner loop's header stands for all of it.
	for _, b := range f.Blocks {
		members[b.Loop] = append(members[b.Loop], b)
		if b.IsHeader() {
			members[b.Loop.Outer] = append(members[b.Loop.Outer], b)
		}
	}
	order := make([]*Block, 0, len(f.Blocks))
	var place func(l *Loop, depth int)
	place = func(l *Loop, depth int) {
		for _, b := range members[l] {
			if b.Loop == l {
				order = append(order, b)
				continue
			}
			start := len(order)
			place(b.Loop, depth+1)
			b.Loop.Blocks, b.Loop.Depth = order[start:len(order):len(order)], depth+1
		}
	}
	place(nil, 0)
	f.setOrder(order)
}

// coldRatio is how much less often than its loop's header, or the entry, a cold block runs.
const coldRatio = 50

// IsCold reports whether the block seldom runs when its loop turns, or if it is in none when the method is called.
func (b *Block) IsCold() bool {
	if b.Loop != nil {
		return b.Frequency*coldRatio < b.Loop.header.Frequency
	}
	return b.Frequency*coldRatio < 1
}
