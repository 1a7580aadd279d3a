package regalloc

import (
	"math"
	"math/bits"
	"slices"

	"gojava/internal/jit/ssa"
)

// A position is the ID of an instruction, as those ascend through the function.
type position = ssa.ID

// A valueSet is a set of instructions' results. Constants are in none.
type valueSet []uint64

func (s valueSet) has(v *ssa.Value) bool { return s[v.ID>>6]>>(v.ID&63)&1 != 0 }
func (s valueSet) add(v *ssa.Value)      { s[v.ID>>6] |= 1 << (v.ID & 63) }
func (s valueSet) remove(v *ssa.Value)   { s[v.ID>>6] &^= 1 << (v.ID & 63) }

func (s valueSet) addAll(other valueSet) {
	for i, word := range other {
		s[i] |= word
	}
}

func (s valueSet) keepOnly(other valueSet) {
	for i, word := range other {
		s[i] &= word
	}
}

func (s valueSet) all(yield func(ssa.ID) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(ssa.ID(i<<6 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// A life is what is known of a value before allocation, and then its slot.
type life struct {
	value      *ssa.Value
	start, end position   // It is dead outside these.
	uses       []position // By instructions, in order.
	lastUse    position   // In the block being allocated, states included.
	feeds      *ssa.Value // A phi that it is an argument of.
	hint       Location   // The register that would save a move.
	slot       Location
}

func first(b *ssa.Block) position { return b.Values[0].ID }
func last(b *ssa.Block) position  { return b.Terminator().ID }

// eachUse calls visit for what an instruction that is no phi needs.
func eachUse(v *ssa.Value, visit func(*ssa.Value)) {
	for _, arg := range v.Args {
		visit(arg)
	}
	v.State.Uses(visit)
}

// findLiveness takes one pass backwards. What is live at the header of a loop is then live in all of it.
func (a *allocator) findLiveness() {
	blocks := a.f.Blocks
	a.words = int(last(blocks[len(blocks)-1]))/64 + 1
	a.liveIn, a.liveOut = a.newSets(), a.newSets()
	for i, b := range slices.Backward(blocks) {
		live := a.liveOut[i]
		use := func(v *ssa.Value) {
			if !v.IsConst() {
				live.add(v)
			}
		}
		for _, s := range b.Succs {
			live.addAll(a.liveIn[s.Index])
			for _, phi := range s.Phis() {
				use(phi.Args[slices.Index(s.Preds, b)])
			}
		}
		live = a.liveIn[i]
		copy(live, a.liveOut[i])
		for _, v := range slices.Backward(b.Values) {
			live.remove(v)
			if v.Op != ssa.Phi {
				eachUse(v, use)
			}
		}
		if b.IsHeader() {
			for _, inside := range b.Loop.Blocks {
				a.liveIn[inside.Index].addAll(live)
				a.liveOut[inside.Index].addAll(live)
			}
		}
	}
}

func (a *allocator) newSets() []valueSet {
	sets, words := make([]valueSet, len(a.f.Blocks)), make([]uint64, a.words*len(a.f.Blocks))
	for i := range sets {
		sets[i] = words[i*a.words : (i+1)*a.words]
	}
	return sets
}

func (a *allocator) findLives() {
	a.lives = make([]life, a.f.NumValues())
	a.isCold = make([]bool, a.words*64)
	for i, b := range a.f.Blocks {
		for _, v := range b.Values {
			l := &a.lives[v.ID]
			l.value, l.start, l.end = v, v.ID, max(l.end, v.ID)
			a.isCold[v.ID] = b.IsCold()
			if v.Op == ssa.Phi {
				for _, p := range b.Preds {
					l.start, l.end = min(l.start, last(p)), max(l.end, last(p))
				}
				continue
			}
			eachUse(v, func(used *ssa.Value) { a.lives[used.ID].end = max(a.lives[used.ID].end, v.ID) })
			a.noteArguments(v)
		}
		for id := range a.liveOut[i].all {
			a.lives[id].end = max(a.lives[id].end, last(b))
		}
		if b.Terminator().Op == ssa.Jump {
			for _, phi := range b.Succs[0].Phis() {
				if arg := phi.Args[slices.Index(b.Succs[0].Preds, b)]; !arg.IsConst() {
					a.noteUse(arg, last(b))
					a.lives[arg.ID].feeds = phi
				}
			}
		}
	}
}

func (a *allocator) noteArguments(v *ssa.Value) {
	constants := uint16(math.MaxUint16)
	if v.Op != ssa.Call && slices.ContainsFunc(v.Args, (*ssa.Value).IsConst) {
		constants = a.machine.Constraints(v).Constants
	}
	for i, arg := range v.Args {
		if arg.IsConst() && (v.Op == ssa.Call || constants>>i&1 != 0) {
			continue
		}
		a.noteUse(arg, v.ID)
		if l := &a.lives[arg.ID]; v.Op == ssa.Call && arg.Block == v.Block && l.hint.Place == Nowhere {
			l.hint = a.argumentLocation(v, i, 0)
		}
	}
}

func (a *allocator) noteUse(v *ssa.Value, at position) {
	l := &a.lives[v.ID]
	l.value, l.uses = v, append(l.uses, at)
}

// These are beyond any position.
const (
	afterLoop position = 1 << 20
	never     position = math.MaxInt32
)

// useFrom returns the first use at or after a position that is in the current block or is not cold.
func (a *allocator) useFrom(v *ssa.Value, from position) position {
	uses := a.lives[v.ID].uses
	i, _ := slices.BinarySearch(uses, from)
	for _, use := range uses[i:] {
		if !a.isCold[use] || use >= first(a.block) && use <= last(a.block) {
			return use
		}
	}
	return never
}

// nextUse returns how far on a value is next used. A loop is taken to turn again.
func (a *allocator) nextUse(v *ssa.Value) position {
	next, penalty := a.useFrom(v, a.now), position(0)
	for l := a.block.Loop; l != nil && !l.Contains(v.Block); l = l.Outer {
		start, end := first(l.Header()), last(l.Blocks[len(l.Blocks)-1])
		if next <= end {
			break
		}
		if again := a.useFrom(v, start); again <= end {
			return penalty + end + again - start
		}
		penalty += afterLoop
	}
	if next == never {
		return never
	}
	return next + penalty
}
