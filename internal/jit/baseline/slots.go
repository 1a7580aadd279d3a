package baseline

import (
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
)

// A slot is what is known of a register of the frame, at one point of the code. Its value is a
// constant, is in a machine register, or else is in the frame. The zero slot is in the frame, or dead.
type slot struct {
	// bits is the constant, or else a number that the slots with this same value share, or zero.
	bits  int64
	class heap.ShapeID // If not zero, the value is null or an instance of this.
	reg   x.Reg
	flags flags
}

type flags uint8

const (
	dirty    flags = 1 << iota // The frame does not have the value.
	constant                   // It never has a register.
	nonZero                    // In its low half.
	exact                      // The class is the object's own.
	stable                     // A constant array whose elements are set at most once.
)

func (s slot) has(f flags) bool { return s.flags&f != 0 }

// facts returns the slot without its value's place.
func (s slot) facts() slot { return slot{class: s.class, flags: s.flags & (nonZero | exact)} }

// noReg is the register of a slot that has none. AX is never allocated.
const noReg = x.AX

const general, floating = x.General, x.Floating

func bankOf(kind classfile.Kind) x.RegSet {
	if kind == classfile.Float || kind == classfile.Double {
		return floating
	}
	return general
}

// A cache is the state of the frame and the machine registers.
type cache struct {
	slots   []slot // Of the current scope and its callers.
	holders [x.NumRegs]uint16
	taken   x.RegSet
	busy    x.RegSet // What the current instruction reads.
	lastUse [x.NumRegs]int32
	clock   int32
	numbers int64
	young   int64 // The number of an object allocated since the last safepoint.
}

func home(r int) x.Operand { return x.At(x.FrameReg, int32(r)*frame.RegisterSize) }

// at returns the index in slots of a register of the current scope.
func (c *compilation) at(r ir.Reg) int { return int(c.Base + r) }

func (c *compilation) slot(r ir.Reg) slot { return c.slots[c.at(r)] }

func (c *cache) set(r int, s slot) {
	if s.reg != noReg {
		c.holders[s.reg]++
		c.taken |= 1 << s.reg
	}
	if old := c.slots[r].reg; old != noReg {
		c.holders[old]--
		if c.holders[old] == 0 {
			c.taken &^= 1 << old
		}
	}
	c.slots[r] = s
}

// become replaces the whole state.
func (c *cache) become(slots []slot) {
	c.slots, c.holders, c.taken, c.young = append(c.slots[:0], slots...), [x.NumRegs]uint16{}, 0, 0
	for _, s := range slots {
		if s.reg != noReg {
			c.holders[s.reg]++
			c.taken |= 1 << s.reg
		}
	}
}

// resize keeps the first slots, and makes the state n slots long.
func (c *cache) resize(keep, n int) {
	for r := keep; r < len(c.slots); r++ {
		c.set(r, slot{})
	}
	c.slots = append(c.slots[:keep], make([]slot, n-keep)...)
}

func (c *cache) number() int64 {
	c.numbers++
	return c.numbers
}

// copies calls visit for a register of the frame, and for the others that have its value.
func (c *cache) copies(r int, visit func(r int, s *slot)) {
	if bits := c.slots[r].bits; bits != 0 && !c.slots[r].has(constant) {
		for other := range c.slots {
			if s := &c.slots[other]; s.bits == bits && !s.has(constant) {
				visit(other, s)
			}
		}
		return
	}
	visit(r, &c.slots[r])
}

// learn records what has been proved of a value.
func (c *compilation) learn(r ir.Reg, f flags, id heap.ShapeID) {
	c.copies(c.at(r), func(_ int, s *slot) {
		if id != 0 && !s.has(exact) {
			s.class = id
		}
		s.flags |= f
	})
}

// store writes a value to the frame. It may destroy CX.
func (c *compilation) store(r int, s slot) {
	switch {
	case s.reg != noReg:
		c.Put(x.W64, home(r), s.reg)
	case fitsImmediate(s.bits):
		c.Imm(x.Store, x.W64, home(r), int32(s.bits))
	default:
		c.Const(x.CX, s.bits)
		c.Put(x.W64, home(r), x.CX)
	}
}

func fitsImmediate(k int64) bool { return k == int64(int32(k)) }

func (c *compilation) clean(r int) {
	if s := &c.slots[r]; s.has(dirty) {
		c.store(r, *s)
		s.flags &^= dirty
	}
}

// flush brings the frame up to date.
func (c *compilation) flush() {
	for r := range c.slots {
		c.clean(r)
	}
}

// forgetRegisters follows a flush, when a call is to destroy them.
func (c *cache) forgetRegisters() {
	for r := range c.slots {
		c.slots[r].reg = noReg
	}
	c.holders, c.taken, c.young = [x.NumRegs]uint16{}, 0, 0
}

// fetch copies a value to a machine register. It may destroy AX.
func (c *compilation) fetch(to x.Reg, r int) {
	switch s := c.slots[r]; {
	case s.reg != noReg:
		c.Move(to, x.R(s.reg))
	case !s.has(constant):
		c.Move(to, home(r))
	case !to.IsSSE():
		c.Const(to, s.bits)
	case s.bits == 0:
		c.Do(x.XorSSE, x.W32, to, x.R(to))
	default:
		c.Const(x.AX, s.bits)
		c.Move(to, x.R(x.AX))
	}
}

// allocate returns a free machine register for a register of the frame, making room if it must.
// It prefers the one that the loop has it in at its header, and then the hint.
func (c *compilation) allocate(bank x.RegSet, r int, hint x.Reg) x.Reg {
	free := bank &^ c.taken
	switch pinned := c.loop.regOf(r); {
	case free.Has(pinned):
		return pinned
	case free.Has(hint):
		return hint
	case free&^c.loop.pinned != 0:
		return (free &^ c.loop.pinned).First()
	case free != 0:
		return free.First()
	}
	candidates := bank &^ c.busy
	if candidates&^c.loop.pinned != 0 {
		candidates &^= c.loop.pinned
	}
	victim := candidates.First()
	for reg := range candidates.All {
		if c.lastUse[reg] < c.lastUse[victim] {
			victim = reg
		}
	}
	for other, s := range c.slots {
		if s.reg == victim {
			c.clean(other)
			c.slots[other].reg = noReg
		}
	}
	c.holders[victim], c.taken = 0, c.taken&^(1<<victim)
	return victim
}

// hold puts a value that is no constant in a machine register, for the current instruction and after.
func (c *compilation) hold(bank x.RegSet, r int) x.Reg {
	reg := c.slots[r].reg
	if !bank.Has(reg) {
		reg = c.allocate(bank&^(c.busy&^c.taken), r, noReg)
		c.fetch(reg, r)
		c.copies(r, func(other int, s *slot) { c.set(other, slot{s.bits, s.class, reg, s.flags}) })
	}
	c.busy |= 1 << reg
	c.lastUse[reg] = c.clock
	return reg
}

// use returns a machine register that has an operand. A constant goes in the scratch register,
// which also says what sort is wanted.
func (c *compilation) use(r ir.Reg, scratch x.Reg) x.Reg {
	switch {
	case c.slot(r).has(constant):
		c.fetch(scratch, c.at(r))
		return scratch
	case scratch.IsSSE():
		return c.hold(floating, c.at(r))
	}
	return c.hold(general, c.at(r))
}

// want loads those of some operands that are no constants. After it, use assigns no general register
// for them, and so may follow failure or slow.
func (c *compilation) want(operands ...ir.Reg) {
	for _, r := range operands {
		if !c.slot(r).has(constant) {
			c.hold(general, c.at(r))
		}
	}
}

// operand is use, but leaves a value in the frame if a register for it would be wasted.
func (c *compilation) operand(r ir.Reg, scratch x.Reg) x.Operand {
	if s := c.slot(r); s.reg == noReg && !s.has(constant) {
		if r == c.in.A || !c.liveAfter(r) || !scratch.IsSSE() && general&^c.taken == 0 {
			return home(c.at(r))
		}
	}
	return x.R(c.use(r, scratch))
}

func (c *compilation) liveAfter(r ir.Reg) bool {
	return c.index+1 < len(c.Code.Insns) && c.Liveness.At(c.index+1).Has(r)
}

// result returns the machine register for the current instruction's result, which may be that of an
// operand that dies here. Nothing can fail after it. It leaves the flags and scratch registers alone.
func (c *compilation) result(bank x.RegSet, hint x.Reg) x.Reg {
	c.set(c.at(c.in.A), slot{})
	for _, r := range [...]ir.Reg{c.in.B, c.in.C} {
		// A reference in a local may still be a root; trim sees to that.
		if int(r) < c.Code.Registers && c.slot(r).reg != noReg && !c.liveAfter(r) && !c.isRoot(c.index+1, r) {
			c.set(c.at(r), slot{})
		}
	}
	reg := c.allocate(bank, c.at(c.in.A), hint)
	c.set(c.at(c.in.A), slot{reg: reg, flags: dirty})
	c.lastUse[reg] = c.clock
	return reg
}

// resultFrom takes the current instruction's result, if it has one that matters, from a scratch register.
func (c *compilation) resultFrom(scratch x.Reg) {
	if r, ok := c.Code.Writes(c.index); ok && (c.liveAfter(r) || c.isRoot(c.index+1, r)) {
		c.Move(c.result(bankOf(c.kind()), noReg), x.R(scratch))
	} else if ok {
		c.set(c.at(r), slot{})
	}
}

// setConstant makes a register of the frame a constant of some kind.
func (c *compilation) setConstant(r ir.Reg, kind classfile.Kind, bits int64) {
	s := slot{bits: bits, flags: constant | dirty}
	if int32(bits) != 0 {
		s.flags |= nonZero
	}
	if kind == classfile.Reference && bits != 0 {
		s.class, s.flags = c.classes.Heap.ShapeOf(heap.Ref(bits)), s.flags|exact
	}
	c.set(c.at(r), s)
}

// shared returns a slot for a copy of a value, which takes no code.
func (c *compilation) shared(r int) slot {
	if s := &c.slots[r]; !s.has(constant) {
		if s.bits == 0 {
			s.bits = c.number()
		}
		if s.reg == noReg {
			c.hold(general, r)
		}
	}
	s := c.slots[r]
	s.flags |= dirty
	return s
}

// isRoot reports whether a register must be kept for the collector's sake. A local of the
// outermost scope keeps its object alive as long as it would in the interpreter.
func (c *compilation) isRoot(index int, r ir.Reg) bool {
	return c.Caller == nil && r < c.Code.Locals && c.Code.Roots(index).Has(r)
}

// trim forgets the values of the current scope that are dead at an instruction. It leaves the flags alone.
func (c *compilation) trim(index int) {
	live := c.Liveness.At(index)
	for i, s := range c.slots[c.Base:] {
		if r := ir.Reg(i); s != (slot{}) && !live.Has(r) {
			if s.has(dirty) && c.isRoot(index, r) {
				c.store(c.at(r), s)
			}
			c.set(c.at(r), slot{})
		}
	}
}
