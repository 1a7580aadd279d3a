package baseline

import (
	"math/bits"

	x "gojava/internal/jit/amd64"
)

// An edge is a jump forward. The code that adapts its state to its target's is added when the target
// is reached, and all the edges to it are known.
type edge struct {
	state []slot
	label x.Label // What the jump goes to.
	gap   x.Gap   // Before an unconditional jump; else zero.
	next  int32   // Another edge to the same target, counting from 1.
}

// snapshot returns a copy of the state that lasts to the end of the compilation.
func (c *compilation) snapshot() []slot {
	from := len(c.states)
	c.states = append(c.states, c.slots...)
	return c.states[from:]
}

// forward records an edge. What is dead at the target is dropped only there.
func (c *compilation) forward(target int, gap x.Gap) x.Label {
	e := edge{c.snapshot(), c.NewLabel(), gap, c.incoming[target]}
	c.edges = append(c.edges, e)
	c.incoming[target] = int32(len(c.edges))
	return e.label
}

// goTo ends this path with a jump to an instruction of the current scope.
func (c *compilation) goTo(target int) {
	if l := c.loopAt(target); l != nil {
		c.adapt(l.state, target)
		c.Jump(l.header)
	} else {
		c.Jump(c.forward(target, c.Gap()))
	}
	c.reachable = false
}

// goToIf branches on the flags.
func (c *compilation) goToIf(cond x.Cond, target int) {
	if l := c.loopAt(target); l != nil && !c.IsEmpty(func() { c.adapt(l.state, target) }) {
		stay := c.NewLabel()
		c.JumpIf(cond.Not(), stay)
		c.adapt(l.state, target)
		c.Jump(l.header)
		c.Bind(stay)
		return
	}
	c.JumpIf(cond, c.labelOf(target))
}

// labelOf returns a label that leads from the current state to an instruction.
func (c *compilation) labelOf(target int) x.Label {
	if l := c.loopAt(target); l != nil {
		return c.via(c.NewLabel(), l.state, target, l.header)
	}
	return c.forward(target, 0)
}

// via returns the label to jump to, to reach a place whose state is given: that place's own if the
// states agree, and else the first, where it puts the code that adapts them.
func (c *compilation) via(label x.Label, state []slot, target int, place x.Label) x.Label {
	if c.IsEmpty(func() { c.adapt(state, target) }) {
		return place
	}
	c.Aside(label, func() {
		c.adapt(state, target)
		c.Jump(place)
	})
	return label
}

// arrive starts the current instruction with a state that suits all the edges to it.
func (c *compilation) arrive() {
	if c.reachable {
		c.goTo(c.index)
	}
	first := &c.edges[c.incoming[c.index]-1]
	c.incoming[c.index], c.reachable = 0, true
	if first.next == 0 {
		c.Bind(first.label)
		c.become(first.state)
		return
	}
	c.meet(first)
	state, here := c.snapshot(), c.Here()
	for e := first; e != nil; e = c.nextEdge(e) {
		c.slots = append(c.slots[:0], e.state...)
		if e.gap != 0 {
			c.Fill(e.gap, func() { c.adapt(state, c.index) })
		} else if c.via(e.label, state, c.index, here) != here {
			continue
		}
		c.Alias(e.label, here)
	}
	c.become(state)
}

func (c *compilation) nextEdge(e *edge) *edge {
	if e.next == 0 {
		return nil
	}
	return &c.edges[e.next-1]
}

// model returns the edge whose use of registers the others are to follow: the one that holds the
// most, which has made no call, or else a conditional one, for which adapting costs a jump.
func (c *compilation) model(first *edge) (model *edge) {
	best := -1
	for e := first; e != nil; e = c.nextEdge(e) {
		var held x.RegSet
		for _, s := range e.state {
			held |= 1 << s.reg
		}
		score := bits.OnesCount32(uint32(held))
		if e.gap == 0 {
			score += 2
		}
		if score >= best {
			model, best = e, score
		}
	}
	return model
}

// meet makes the state what holds on all the edges from first on.
func (c *compilation) meet(first *edge) {
	model, live := c.model(first), c.Liveness.At(c.index)
	c.become(nil)
	c.resize(0, len(model.state))
	var owners [x.NumRegs]int64
	unassigned := c.scratch[:0]
	for r, was := range model.state {
		if c.isDead(live, r) {
			continue
		}
		s, everywhere := was, true
		for e := first; e != nil; e = c.nextEdge(e) {
			s, everywhere = s.meet(e.state[r]), everywhere && e.state[r].reg != noReg
		}
		worthKeeping := everywhere || was.has(dirty) || c.loop.regOf(r) != noReg
		if !worthKeeping || c.taken.Has(s.reg) && (s.bits == 0 || owners[s.reg] != s.bits) {
			s.reg = noReg
		}
		owners[s.reg] = s.bits
		if s.reg == noReg && !s.has(constant) {
			s.flags &^= dirty
			if was.has(dirty) {
				unassigned = append(unassigned, r)
			}
		}
		c.set(r, s)
	}
	for _, r := range unassigned {
		bank := general
		for e := first; e != nil; e = c.nextEdge(e) {
			if e.state[r].reg.IsSSE() {
				bank = floating
			}
		}
		if bank&^c.taken != 0 {
			s := c.slots[r]
			c.set(r, slot{s.bits, s.class, c.allocate(bank, r, first.state[r].reg), s.flags | dirty})
		}
	}
	c.scratch = unassigned
}

// meet returns what is true of a slot whether it comes from s or from other, in the register of s.
func (s slot) meet(other slot) slot {
	if s.bits != other.bits || s.has(constant) != other.has(constant) {
		s.bits, s.flags = 0, s.flags&^constant
	}
	if s.class != other.class {
		s.class, s.flags = 0, s.flags&^exact
	}
	s.flags = s.flags&other.flags | (s.flags|other.flags)&dirty
	return s
}

// adapt emits the moves from the current state to that of an instruction, and changes neither.
func (c *compilation) adapt(to []slot, target int) {
	live := c.Liveness.At(target)
	var moves x.RegSet
	var sources [x.NumRegs]x.Reg
	for r, s := range c.slots {
		if s.has(dirty) && !to[r].has(dirty) && (!c.isDead(live, r) || c.isRoot(target, c.regAt(r))) {
			c.store(r, s)
		}
		if reg := to[r].reg; reg != noReg && s.reg != noReg && reg != s.reg {
			moves, sources[reg] = moves|1<<reg, s.reg
		}
	}
	c.permute(moves, &sources)
	for r, s := range c.slots {
		if reg := to[r].reg; reg != noReg && s.reg == noReg && !moves.Has(reg) {
			c.fetch(reg, r)
			moves |= 1 << reg
		}
	}
}

// permute gives each of some machine registers the value that its source has now.
func (c *compilation) permute(pending x.RegSet, sources *[x.NumRegs]x.Reg) {
	for pending != 0 {
		var needed x.RegSet
		for reg := range pending.All {
			needed |= 1 << sources[reg]
		}
		if pending&^needed == 0 { // Only cycles are left, in which each register has one reader.
			broken := pending.First()
			c.Move(x.AX, x.R(broken))
			for reg := range pending.All {
				if sources[reg] == broken {
					sources[reg] = x.AX
				}
			}
			continue
		}
		for reg := range (pending &^ needed).All {
			c.Move(reg, x.R(sources[reg]))
		}
		pending &= needed
	}
}
