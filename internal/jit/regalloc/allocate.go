package regalloc

import (
	"errors"
	"slices"

	"gojava/internal/heap"
	"gojava/internal/jit/ssa"
)

// mostSlots keeps a frame within the stack's slack, as one that makes no calls does not check for room.
const mostSlots = 1000

var errTooLarge = errors.New("too many values")

// Allocate works on a function that has been lowered and renumbered, and has no critical edges.
func Allocate(f *ssa.Func, machine Machine) (*Allocation, error) {
	a := &allocator{
		f: f, machine: machine, convention: machine.Convention(), starts: make([]places, len(f.Blocks)), ends: make([]places, len(f.Blocks)),
		constants: new([]heap.Value), constantIndices: map[*ssa.Value]int{}, result: Allocation{Blocks: make([][]Instruction, len(f.Blocks))},
	}
	a.findLiveness()
	a.findLives()
	for _, b := range f.Blocks {
		a.allocateBlock(b)
	}
	for _, b := range f.Blocks {
		if b.Terminator().Op == ssa.Jump {
			a.resolveEdge(b, b.Succs[0])
		}
	}
	a.result.Slots = len(a.slotEnds)
	if a.result.Slots > mostSlots || a.overflowed {
		return nil, errTooLarge
	}
	return &a.result, nil
}

type allocator struct {
	f          *ssa.Func
	machine    Machine
	convention *Convention
	result     Allocation

	words           int // In a valueSet.
	liveIn, liveOut []valueSet
	lives           []life
	isCold          []bool     // By position.
	slotEnds        []position // From which each slot is free.
	starts, ends    []places

	places
	block *ssa.Block
	now   position
	moves []Move // For the next instruction.
	held  RegSet // The registers that it needs.

	constants       *[]heap.Value
	constantIndices map[*ssa.Value]int
	overflowed      bool // An index does not fit in a frame.Source.
}

// places are where the live values are at some point.
type places struct {
	registers [numRegs]*ssa.Value
	stored    valueSet // Those that are in their slots. It may have dead ones too.
}

func (p *places) clone() places { return places{p.registers, slices.Clone(p.stored)} }

func (p *places) registerOf(v *ssa.Value) (Reg, bool) {
	i := slices.Index(p.registers[:], v)
	return Reg(i), i >= 0
}

// locate returns the best place that a value is in.
func (a *allocator) locate(p *places, v *ssa.Value) Location {
	if r, ok := p.registerOf(v); ok {
		return register(r)
	}
	if v.IsConst() {
		return Location{Place: IsConstant}
	}
	if !p.stored.has(v) {
		panic("regalloc: " + v.Describe() + " is nowhere")
	}
	return a.slotOf(v)
}

func (a *allocator) slotOf(v *ssa.Value) Location {
	l := &a.lives[v.ID]
	if l.slot.Place == Nowhere {
		i := slices.IndexFunc(a.slotEnds, func(end position) bool { return end < l.start })
		if i < 0 {
			i = len(a.slotEnds)
		}
		a.assignSlot(l, i)
	}
	return l.slot
}

func (a *allocator) assignSlot(l *life, slot int) {
	for len(a.slotEnds) <= slot {
		a.slotEnds = append(a.slotEnds, -1)
	}
	l.slot, a.slotEnds[slot] = Location{InSlot, uint16(slot)}, l.end
}

// isLive reports whether a value is needed after the current instruction.
func (a *allocator) isLive(v *ssa.Value) bool {
	if v.IsConst() {
		return a.block.Loop != nil || a.useFrom(v, a.now+1) <= last(a.block)
	}
	return a.lives[v.ID].lastUse > a.now || a.liveOut[a.block.Index].has(v)
}

func (a *allocator) freeDead() {
	for r, v := range &a.registers {
		if v != nil && !a.isLive(v) {
			a.registers[r] = nil
		}
	}
}

func (a *allocator) allocateBlock(b *ssa.Block) {
	a.block, a.now = b, first(b)
	a.startBlock()
	a.starts[b.Index] = a.clone()
	values := b.Values[len(b.Phis()):]
	for _, v := range values {
		eachUse(v, func(used *ssa.Value) { a.lives[used.ID].lastUse = v.ID })
	}
	instructions := make([]Instruction, 0, len(values))
	for _, v := range values {
		if v.Op == ssa.Param {
			continue
		}
		a.now, a.held = v.ID, 0
		in := Instruction{Value: v}
		if v.Op == ssa.Call {
			a.call(&in)
		} else {
			a.instruction(&in)
		}
		in.Moves, a.moves = a.moves, nil
		instructions = append(instructions, in)
	}
	a.result.Blocks[b.Index], a.ends[b.Index] = instructions, a.places
}

func (a *allocator) instruction(in *Instruction) {
	c := a.machine.Constraints(in.Value)
	for _, arg := range in.Args {
		if r, ok := a.registerOf(arg); ok {
			a.held |= 1 << r
		}
	}
	a.held |= c.Destroys
	for r := range c.Destroys.All {
		a.vacate(r)
	}
	in.Operands = make([]Location, len(in.Args))
	for i, arg := range in.Args {
		_, inRegister := a.registerOf(arg)
		switch {
		case inRegister && (!arg.IsConst() || c.Constants>>i&1 == 0):
		case arg.IsConst() && c.Constants>>i&1 != 0:
			in.Operands[i] = Location{Place: IsConstant}
			continue
		case arg.IsConst() || c.Slots>>i&1 == 0 || a.isWorthLoading(arg):
			a.load(arg)
		}
		in.Operands[i] = a.locate(&a.places, arg)
	}
	for i, arg := range in.Args { // One that is used twice may have been loaded since.
		if in.Operands[i].Place == InSlot {
			in.Operands[i] = a.locate(&a.places, arg)
		}
	}
	isEarly := c.Early || in.State != nil
	var result Reg
	if isEarly && in.Type != ssa.Void {
		result = a.choose(in.Value)
	}
	in.InUse = a.inUse()
	if in.State != nil {
		in.Exit = a.exitState(in.Value)
	}
	a.freeDead()
	if in.Type == ssa.Void {
		return
	}
	if !isEarly {
		a.held = c.Destroys
		preferred := in.Operands
		if len(preferred) == 2 && !in.Op.Commutes() && in.Type == in.Args[1].Type && in.Op < ssa.Shl {
			preferred = preferred[:1]
			if second := in.Operands[1]; second.Place == InRegister && second != in.Operands[0] { // It would be overwritten before it is read.
				a.held |= 1 << second.Reg()
			}
		}
		result = a.choose(in.Value, preferred...)
	}
	in.Result = register(result)
	a.define(in.Value, result)
}

func (a *allocator) inUse() (set RegSet) {
	for r, v := range &a.registers {
		if v != nil {
			set |= 1 << r
		}
	}
	return set
}

func (a *allocator) define(v *ssa.Value, r Reg) {
	a.stored.remove(v)
	if a.isLive(v) {
		a.registers[r] = v
	}
	if phi := a.lives[v.ID].feeds; phi != nil && a.lives[phi.ID].hint.Place != InRegister {
		a.lives[phi.ID].hint = register(r)
	}
}

// soon is the distance within which a second use makes a value worth a register.
const soon = 12

func (a *allocator) isWorthLoading(v *ssa.Value) bool {
	_, isFree := a.free(v)
	return isFree && a.useFrom(v, a.now+1) <= a.now+soon
}

func (a *allocator) load(v *ssa.Value) {
	from := a.locate(&a.places, v)
	r := a.choose(v)
	a.registers[r], a.held = v, a.held|1<<r
	a.moves = append(a.moves, Move{register(r), from, v})
}

func (a *allocator) bank(v *ssa.Value) []Reg {
	if v.Type.IsFloating() {
		return a.convention.Floating
	}
	return a.convention.General
}

func (a *allocator) isFree(v *ssa.Value, l Location) bool {
	return l.Place == InRegister && a.registers[l.Index] == nil && !a.held.Has(l.Reg()) && slices.Contains(a.bank(v), l.Reg())
}

// free returns a free register for a value, if there is one: that which is hinted, or one of some others, or the best.
func (a *allocator) free(v *ssa.Value, others ...Location) (Reg, bool) {
	l := &a.lives[v.ID]
	if l.feeds != nil && a.isFree(v, a.lives[l.feeds.ID].hint) {
		return a.lives[l.feeds.ID].hint.Reg(), true
	}
	if a.isFree(v, l.hint) {
		return l.hint.Reg(), true
	}
	for _, other := range others {
		if a.isFree(v, other) {
			return other.Reg(), true
		}
	}
	for _, r := range a.bank(v) {
		if a.registers[r] == nil && !a.held.Has(r) {
			return r, true
		}
	}
	return 0, false
}

// choose returns a register for a value, which it empties if it must.
func (a *allocator) choose(v *ssa.Value, preferred ...Location) Reg {
	if r, ok := a.free(v, preferred...); ok {
		return r
	}
	r, _ := a.farthest(v)
	a.spill(r)
	return r
}

// farthest returns the register of a value's sort whose content is needed last.
func (a *allocator) farthest(v *ssa.Value) (best Reg, use position) {
	use = -1
	for _, r := range a.bank(v) {
		if a.held.Has(r) {
			continue
		}
		if next := a.nextUse(a.registers[r]); next > use {
			best, use = r, next
		}
	}
	if use < 0 {
		panic("regalloc: no register is left for " + v.Describe())
	}
	return best, use
}

func (a *allocator) spill(r Reg) {
	v := a.registers[r]
	a.registers[r] = nil
	if !v.IsConst() && !a.stored.has(v) {
		a.stored.add(v)
		a.moves = append(a.moves, Move{a.slotOf(v), register(r), v})
	}
}

// vacate empties a register that is held, into another if one is free.
func (a *allocator) vacate(r Reg) {
	v := a.registers[r]
	if v == nil {
		return
	}
	other, ok := a.free(v)
	if !ok || v.IsConst() {
		a.spill(r)
		return
	}
	a.registers[r], a.registers[other] = nil, v
	a.moves = append(a.moves, Move{register(other), register(r), v})
	if slices.Contains(a.lives[v.ID].uses, a.now) {
		a.held |= 1 << other
	}
}

func (a *allocator) call(in *Instruction) {
	before := a.registers
	var inState []*ssa.Value
	in.State.Uses(func(v *ssa.Value) { inState = append(inState, v) })
	for r, v := range &before {
		if v != nil && (a.isLive(v) || slices.Contains(inState, v)) {
			a.spill(Reg(r))
		}
	}
	a.registers = [numRegs]*ssa.Value{}
	in.Exit = a.exitState(in.Value)
	sources, passing := places{before, a.stored}, make([]Move, len(in.Args))
	for i, arg := range in.Args {
		passing[i] = Move{a.argumentLocation(in.Value, i, uint16(in.Exit.Window)), a.locate(&sources, arg), arg}
	}
	a.moves = a.sequence(a.moves, passing)
	if in.Type != ssa.Void && a.isLive(in.Value) {
		in.Result = register(a.choose(in.Value))
		a.define(in.Value, in.Result.Reg())
	}
}

func (a *allocator) argumentLocation(call *ssa.Value, i int, window uint16) Location {
	switch {
	case call.Code == nil && i == len(call.Args)-1:
		return register(a.convention.Callee)
	case call.Aux != ssa.ArgumentsInWindow && i < len(a.convention.Arguments):
		return register(a.convention.Arguments[i])
	}
	return Location{InSlot, window + uint16(i)}
}
