package ir

import (
	"iter"
	"math/bits"
	"slices"

	"gojava/internal/classfile"
)

// A Set is a set of registers.
type Set []uint64

// Has reports whether r is in the set.
func (s Set) Has(r Reg) bool { return s[r/64]>>(r%64)&1 != 0 }

// Add puts r in the set.
func (s Set) Add(r Reg) { s.put(r, true) }

// NewSet returns an empty set with room for the method's registers.
func (b *Body) NewSet() Set { return make(Set, b.Registers/64+1) }

// AddWritten adds the registers that the instructions from start up to end assign.
func (b *Body) AddWritten(s Set, start, end int) {
	for i := start; i < end; i++ {
		if b.Info[i].Op.IsMove() {
			pairs, n := b.Insns[i].Moves()
			for _, pair := range pairs[:n] {
				s.Add(pair[0])
			}
		} else if r, ok := b.Writes(i); ok {
			s.Add(r)
		}
	}
}

func (s Set) put(r Reg, in bool) {
	s[r/64] &^= 1 << (r % 64)
	if in {
		s[r/64] |= 1 << (r % 64)
	}
}

// keepBelow removes r and every later register.
func (s Set) keepBelow(r Reg) {
	s[r/64] &= 1<<(r%64) - 1
	clear(s[r/64+1:])
}

// All yields the registers in ascending order.
func (s Set) All() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(Reg(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Sets holds a Set for the moment before each instruction.
type Sets struct {
	width int
	words []uint64
}

func (b *Body) newSets() *Sets {
	width := b.Registers/64 + 1
	return &Sets{width, make([]uint64, width*len(b.Insns))}
}

// At returns the set before instruction i.
func (s *Sets) At(i int) Set { return s.words[i*s.width : (i+1)*s.width] }

// Moves returns the (to, from) pairs of a move instruction, in order.
func (in *Insn) Moves() (pairs [3][2]Reg, n int) {
	return [3][2]Reg{{in.A, in.B}, {in.C, Reg(in.X)}, {Reg(in.Y), Reg(in.Y >> 16)}}, int(in.Op-Move) + 1
}

// Writes returns the register that instruction i, which is no move, assigns.
func (b *Body) Writes(i int) (Reg, bool) {
	info := b.Info[i]
	return b.Insns[i].A, info.Op.has(writesA) && info.Kind != classfile.Void
}

// Reads calls use for each register that instruction i, which is no move, reads.
func (b *Body) Reads(i int, use func(Reg)) {
	in, op := &b.Insns[i], b.Info[i].Op
	if op.has(readsA) {
		use(in.A)
	}
	if op.has(readsB) {
		use(in.B)
	}
	if op.has(readsC) {
		use(in.C)
	}
	if op.has(readsArguments) {
		for r := range in.C {
			use(in.B + r)
		}
	}
	if op.has(readsParameters) {
		for r := range b.Parameters {
			use(Reg(r))
		}
	}
}

// Successors calls visit for each instruction that can follow i when it completes normally.
func (b *Body) Successors(i int, visit func(int)) {
	op := b.Info[i].Op
	if op.FallsThrough() {
		visit(i + 1)
	}
	if op.IsBranch() {
		visit(b.Target(i))
	}
	if op == TableSwitch {
		for n := range int(b.Insns[i].Y) + 1 {
			visit(i + 1 + n)
		}
	}
}

// Keys returns those of the switch at i, which ascend. The branch for the nth is instruction i+1+n.
func (b *Body) Keys(i int) []int32 {
	keys := make([]int32, b.Insns[i].Y)
	for n := range keys {
		keys[n] = b.Insns[i].X + int32(n)
		if b.Info[i].Op == LookupSwitch {
			keys[n] = b.Insns[i+1+n].Y
		}
	}
	return keys
}

// Catchers calls visit for each handler that an exception in instruction i can reach. An
// asynchronous one (JVMS §2.10) may also come as the method is entered, or as a branch is taken.
func (b *Body) Catchers(i int, visit func(int)) {
	if len(b.Handlers) == 0 {
		return
	}
	op := b.Info[i].Op
	if op.MayThrow() || i == 0 {
		b.covering(i, visit)
	}
	if op.IsBranch() {
		b.covering(b.Target(i), visit)
	}
}

// IsCovered reports whether any handler applies to instruction i.
func (b *Body) IsCovered(i int) bool {
	return slices.ContainsFunc(b.Handlers, func(h Handler) bool { return h.Covers(b.Info[i].BCI) })
}

func (b *Body) covering(i int, visit func(int)) {
	for _, h := range b.Handlers {
		if h.Covers(b.Info[i].BCI) {
			visit(h.Target)
		}
	}
}

// Live returns the registers whose values may yet be read.
func (b *Body) Live() *Sets {
	live := b.newSets()
	now := make(Set, live.width)
	add := func(next int) {
		for w, word := range live.At(next) {
			now[w] |= word
		}
	}
	addCatcher := func(target int) {
		had := now.Has(b.Locals)
		add(target)
		now.put(b.Locals, had) // The handler's first temporary is the exception.
	}
	for changed := true; changed; {
		changed = false
		for i := len(b.Insns) - 1; i >= 0; i-- {
			clear(now)
			b.Successors(i, add)
			b.liveBefore(i, now)
			b.Catchers(i, addCatcher)
			if b.IsDebuggable() {
				b.keepVariables(i, now)
			}
			if !slices.Equal(now, live.At(i)) {
				copy(live.At(i), now)
				changed = true
			}
		}
	}
	return live
}

func (b *Body) liveBefore(i int, live Set) {
	if b.Info[i].Op.IsMove() {
		pairs, n := b.Insns[i].Moves()
		for _, pair := range slices.Backward(pairs[:n]) {
			live.put(pair[0], false)
			live.put(pair[1], true)
		}
		return
	}
	if r, ok := b.Writes(i); ok {
		live.put(r, false)
	}
	b.Reads(i, func(r Reg) { live.put(r, true) })
}

// References returns the registers that hold a reference, or null, on every path.
func (b *Body) References() *Sets {
	refs := b.newSets()
	reached := make([]bool, len(b.Insns))
	now := make(Set, refs.width)
	var work []int
	merge := func(next int) {
		there, changed := refs.At(next), !reached[next]
		if changed {
			reached[next] = true
			copy(there, now)
		}
		for w, word := range now {
			changed = changed || there[w]&^word != 0
			there[w] &= word
		}
		if changed {
			work = append(work, next)
		}
	}
	for r, kind := range b.Parameters {
		now.put(Reg(r), kind == classfile.Reference)
	}
	merge(0)
	for len(work) > 0 {
		i := work[len(work)-1]
		work = work[:len(work)-1]
		copy(now, refs.At(i))
		now.keepBelow(b.Locals)
		now.put(b.Locals, true)
		b.Catchers(i, merge)
		copy(now, refs.At(i))
		b.referencesAfter(i, now)
		b.Successors(i, merge)
	}
	return refs
}

func (b *Body) referencesAfter(i int, refs Set) {
	info := b.Info[i]
	if info.Op.IsMove() {
		pairs, n := b.Insns[i].Moves()
		for _, pair := range pairs[:n] {
			refs.put(pair[0], refs.Has(pair[1]))
		}
		return
	}
	if info.Op.IsInvoke() {
		refs.keepBelow(b.Insns[i].B)
	}
	if r, ok := b.Writes(i); ok {
		refs.put(r, info.Kind == classfile.Reference)
	}
}

// Roots returns the registers that the collector must trace in a frame about to run instruction i.
//
// A local keeps its object alive until it is overwritten, as in HotSpot's interpreter, because
// programs that watch a weak reference count on that. A temporary does only while it is live.
// Few methods are ever on a stack during a collection, so the maps are computed on first demand.
func (b *Body) Roots(i int) Set {
	roots := b.roots.Load()
	if roots == nil {
		roots = b.References()
		live := b.Live()
		locals := make(Set, roots.width)
		for r := range b.Locals {
			locals.put(r, true)
		}
		for w := range roots.words {
			roots.words[w] &= live.words[w] | locals[w%roots.width]
		}
		b.roots.Store(roots)
	}
	return roots.At(i)
}
