package regalloc

import (
	"cmp"
	"slices"

	"gojava/internal/jit/ssa"
)

// startBlock chooses the places at the start of the current block.
func (a *allocator) startBlock() {
	b := a.block
	a.held = 0
	if len(b.Preds) == 0 {
		a.receiveParameters()
		return
	}
	from := b.Preds[0]
	for _, p := range b.Preds {
		if p.Index < b.Index && p.Frequency > from.Frequency {
			from = p
		}
	}
	end, live := &a.ends[from.Index], a.liveIn[b.Index]
	a.places = end.clone()
	a.stored.keepOnly(live)
	for r, v := range &a.registers {
		if v != nil && (v.IsConst() && b.Loop == nil || !v.IsConst() && !live.has(v)) {
			a.registers[r] = nil
		}
	}
	if b.IsHeader() {
		a.startLoop(end)
		return
	}
	phis := b.Phis()
	for _, phi := range phis {
		a.takeOver(phi, end, phi.Args[slices.Index(b.Preds, from)])
	}
	for _, phi := range phis {
		if _, placed := a.registerOf(phi); !placed {
			a.placePhi(phi)
		}
	}
	a.moves = nil // The edges get what these would do.
}

// takeOver gives a phi the register that one of its arguments has at the end of a predecessor, if that is free.
func (a *allocator) takeOver(phi *ssa.Value, end *places, arg *ssa.Value) {
	if r, ok := end.registerOf(arg); ok && a.registers[r] == nil {
		a.place(phi, r)
	}
}

func (a *allocator) place(v *ssa.Value, r Reg) {
	a.registers[r] = v
	if v.Op == ssa.Phi && v.Block == a.block {
		l := &a.lives[v.ID]
		l.hint = register(r)
		if l.feeds != nil && a.lives[l.feeds.ID].hint.Place != InRegister {
			a.lives[l.feeds.ID].hint = l.hint
		}
	}
}

func (a *allocator) placePhi(phi *ssa.Value) {
	use := a.nextUse(phi)
	r, isFree := a.free(phi)
	if !isFree {
		var other position
		if r, other = a.farthest(phi); other > use {
			a.spill(r)
			isFree = true
		}
	}
	if isFree && use != never {
		a.place(phi, r)
	} else {
		a.stored.add(phi)
	}
}

func (a *allocator) receiveParameters() {
	a.places = places{stored: make(valueSet, a.words)}
	var floats []*ssa.Value
	for _, v := range a.block.Values {
		switch {
		case v.Op != ssa.Param:
		case a.f.Entry != 0 || int(v.Aux) >= len(a.convention.Arguments):
			a.stored.add(v)
			a.assignSlot(&a.lives[v.ID], int(v.Aux))
		case v.Type.IsFloating():
			floats = append(floats, v)
		default:
			a.registers[a.convention.Arguments[v.Aux]] = v
		}
	}
	for _, v := range floats {
		r := a.choose(v)
		a.registers[r] = v
		a.moves = append(a.moves, Move{register(r), register(a.convention.Arguments[v.Aux]), v})
	}
}

// temporaries is how many registers of each sort a loop leaves for the values that it computes.
const temporaries = 2

// startLoop gives registers to what the loop uses soonest, up to its first call that is not cold.
func (a *allocator) startLoop(entry *places) {
	loop := a.block.Loop
	horizon, hasCalls := last(loop.Blocks[len(loop.Blocks)-1]), false
	var wanted []*ssa.Value
	for _, b := range loop.Blocks {
		for _, v := range b.Values {
			hasCalls = hasCalls || v.Op == ssa.Call
			if v.Op == ssa.Call && b.Frequency*2 > a.block.Frequency {
				horizon = min(horizon, v.ID)
			}
			for _, arg := range v.Args {
				if arg.IsConst() && (arg.Type.IsFloating() || loop.Leaf) && !slices.Contains(wanted, arg) {
					wanted = append(wanted, arg)
				}
			}
		}
	}
	outside := a.liveIn[a.block.Index]
	for id := range outside.all {
		wanted = append(wanted, a.lives[id].value)
	}
	wanted = slices.DeleteFunc(append(wanted, a.block.Phis()...), func(v *ssa.Value) bool { return a.useFrom(v, a.now) > horizon })
	rank := func(v *ssa.Value) int { // A phi that is in a slot takes a store as well as a load.
		if v.IsConst() {
			return 2
		}
		return min(a.block.Index-v.Block.Index, 1)
	}
	slices.SortStableFunc(wanted, func(x, y *ssa.Value) int {
		return cmp.Or(rank(x)-rank(y), int(a.useFrom(x, a.now)-a.useFrom(y, a.now)))
	})
	room := map[bool]int{false: len(a.convention.General) - temporaries, true: len(a.convention.Floating) - temporaries}
	wanted = slices.DeleteFunc(wanted, func(v *ssa.Value) bool {
		room[v.Type.IsFloating()]--
		return room[v.Type.IsFloating()] < 0
	})
	for r, v := range &a.registers {
		if v == nil || slices.Contains(wanted, v) {
			continue
		}
		room[v.Type.IsFloating()]--
		if hasCalls || v.IsConst() || room[v.Type.IsFloating()] < temporaries {
			a.spill(Reg(r))
		}
	}
	a.placeWanted(wanted, entry)
	if hasCalls || room[false] < temporaries { // Or it would be stored in each turn.
		a.stored.addAll(outside)
	}
	a.moves = nil
}

func (a *allocator) placeWanted(wanted []*ssa.Value, entry *places) {
	for _, phi := range a.block.Phis() {
		if slices.Contains(wanted, phi) {
			a.takeOver(phi, entry, phi.Args[0])
		} else {
			a.stored.add(phi)
		}
	}
	for _, v := range wanted {
		if _, placed := a.registerOf(v); !placed {
			a.place(v, a.choose(v))
		}
	}
}

// resolveEdge adds the moves that take the values from their places at the end of a block to those at the start of the next.
func (a *allocator) resolveEdge(from, to *ssa.Block) {
	end, start, index := &a.ends[from.Index], &a.starts[to.Index], slices.Index(to.Preds, from)
	source := func(v *ssa.Value) *ssa.Value {
		if v.Op == ssa.Phi && v.Block == to {
			return v.Args[index]
		}
		return v
	}
	var moves []Move
	for r, v := range &start.registers {
		if v != nil {
			moves = append(moves, Move{register(Reg(r)), a.locate(end, source(v)), source(v)})
		}
	}
	for id := range start.stored.all {
		v := a.lives[id].value
		if arg := source(v); arg != v || !end.stored.has(v) {
			moves = append(moves, Move{a.slotOf(v), a.locate(end, arg), arg})
		}
	}
	instructions := a.result.Blocks[from.Index]
	jump := &instructions[len(instructions)-1]
	jump.Moves = a.sequence(jump.Moves, moves)
}

// sequence appends moves that do in turn what some others do all at once. A cycle is broken with a scratch register:
//
//	r1 <- r2, r2 <- r1, r3 <- r1      becomes      r3 <- r1, scratch <- r1, r1 <- r2, r2 <- scratch
func (a *allocator) sequence(ordered, parallel []Move) []Move {
	parallel = slices.DeleteFunc(parallel, func(m Move) bool { return m.To == m.From })
	for len(parallel) > 0 {
		i := slices.IndexFunc(parallel, func(m Move) bool {
			return !slices.ContainsFunc(parallel, func(other Move) bool { return other.From == m.To })
		})
		if i >= 0 {
			ordered, parallel = append(ordered, parallel[i]), slices.Delete(parallel, i, i+1)
			continue
		}
		m, scratch := &parallel[0], a.convention.GeneralScratch
		if m.Value.Type.IsFloating() || slices.ContainsFunc(parallel, func(m Move) bool { return m.To.Place == InSlot }) {
			scratch = a.convention.FloatingScratch
		}
		ordered = append(ordered, Move{register(scratch), m.From, m.Value})
		m.From = register(scratch)
	}
	return ordered
}
