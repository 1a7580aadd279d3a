package baseline

import (
	"slices"

	"gojava/internal/frame"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
)

// A loop is one that is being compiled. Its state is fixed before its body is seen, from a scan.
type loop struct {
	scope      *frame.Scope
	start, end int
	header     x.Label
	state      []slot
	pinned     x.RegSet
	outer      *loop
}

// regOf returns the machine register that a register of the frame is in at the header, or noReg.
func (l *loop) regOf(r int) x.Reg {
	if r < len(l.state) {
		return l.state[r].reg
	}
	return noReg
}

// loopAt returns the enclosing loop that starts at an instruction of the current scope, or nil.
func (c *compilation) loopAt(index int) *loop {
	for l := c.loop; l.scope == c.Scope && index <= c.index; l = l.outer {
		if l.start == index {
			return l
		}
	}
	return nil
}

// How many machine registers a loop takes for its variables. The rest are for temporaries, and a
// loop that makes calls would only spill them.
const (
	pinnedGeneral, pinnedFloating = 6, 11
	pinnedAroundCalls             = 2
)

// A usage is what a loop does with a register of the frame.
type usage struct {
	r                 ir.Reg
	weight            int
	written, floating bool
}

// startLoop begins the loop at the current instruction.
func (c *compilation) startLoop(end int) {
	// A jump into the middle, as from an OSR entry, makes the loop irreducible. It brings
	// values of which nothing is known at the header.
	inside := slices.IndexFunc(c.incoming[c.index+1:end], func(e int32) bool { return e != 0 })
	if !c.reachable && inside < 0 {
		return
	}
	entry := c.slots
	if !c.reachable {
		entry = c.edges[c.incoming[c.index+1+inside]-1].state
	}
	from := len(c.states)
	c.states = append(c.states, entry...)
	l := &loop{scope: c.Scope, start: c.index, end: end, state: c.states[from:], outer: c.loop}
	c.planLoop(l, inside >= 0)
	if c.reachable {
		c.adapt(l.state, c.index)
	}
	c.become(l.state)
	c.Align()
	l.header, c.loop, c.reachable = c.Here(), l, true

	poll, done := c.detour(frame.Poll, frame.NoTrap)
	c.Unary(x.Dec, x.W64, x.R(x.BudgetReg))
	c.JumpIf(x.Less, poll)
	c.Bind(done)
}

// planLoop turns the state before a loop into the one at its header.
func (c *compilation) planLoop(l *loop, irreducible bool) {
	usages, calls := c.scanLoop(l)
	live := c.Liveness.At(l.start)
	for r, s := range l.state {
		switch {
		case r >= int(c.Base) && (c.isDead(live, r) || irreducible || usages[c.regAt(r)].written):
			l.state[r] = slot{}
		case s.has(constant):
		case irreducible:
			l.state[r] = slot{}
		default:
			l.state[r] = s.facts()
		}
	}
	room := [...]int{pinnedGeneral, pinnedFloating}
	if calls {
		room = [...]int{pinnedAroundCalls, pinnedAroundCalls}
	}
	slices.SortStableFunc(usages, func(a, b usage) int { return b.weight - a.weight })
	for _, u := range usages {
		s, bank, left := &l.state[c.at(u.r)], general, &room[0]
		if u.floating {
			bank, left = floating, &room[1]
		}
		if u.weight == 0 || *left == 0 || !live.Has(u.r) || s.has(constant) {
			continue
		}
		free := bank &^ l.pinned
		s.reg = c.slot(u.r).reg
		if !free.Has(s.reg) {
			s.reg = free.First()
			if free&^c.taken != 0 {
				s.reg = (free &^ c.taken).First()
			}
		}
		l.pinned |= 1 << s.reg
		if u.written {
			s.flags |= dirty
		}
		*left--
	}
}

// scanLoop returns what a loop does with each register, and whether it is likely to make calls.
func (c *compilation) scanLoop(l *loop) (usages []usage, calls bool) {
	usages = make([]usage, c.Code.Registers)
	for r := range usages {
		usages[r].r = ir.Reg(r)
	}
	innerEnd := 0
	for i := l.start; i < l.end; i++ {
		weight, info, in := 1, c.Code.Info[i], c.Code.Insns[i].Snapshot()
		if i > l.start {
			innerEnd = max(innerEnd, int(c.loopEnds[i]))
		}
		if i < innerEnd {
			weight = 0 // An inner loop chooses for itself.
		}
		note := func(r ir.Reg, written, floating bool) {
			u := &usages[r]
			u.weight, u.written, u.floating = u.weight+weight, u.written || written, u.floating || floating
		}
		if info.Op.IsMove() {
			pairs, n := in.Moves()
			for _, pair := range pairs[:n] {
				note(pair[0], true, usages[pair[1]].floating)
				note(pair[1], false, false)
			}
			continue
		}
		if r, ok := c.Code.Writes(i); ok {
			note(r, true, bankOf(info.Kind) == floating)
		}
		c.Code.Reads(i, func(r ir.Reg) { note(r, false, bankOf(info.Op.OperandKind()) == floating) })
		calls = calls || weight > 0 && c.staysCall(i)
	}
	return usages, calls
}
