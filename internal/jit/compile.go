package jit

import (
	"slices"
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
	"gojava/internal/loader"
)

// A compilation makes one unit after another, in the same memory.
type compilation struct {
	x.Assembler
	cache
	position
	compiler *Compiler
	unit     *unit

	reachable bool // Whether the code so far can fall through.
	loop      *loop
	inlined   int // How many instructions.

	edges   []edge
	states  []slot
	sites   []Site
	values  []placement
	scratch []int
}

// A position is the instruction being compiled.
type position struct {
	*Scope
	index    int
	in       ir.Insn // As it was when its turn came. Other threads may yet rewrite it.
	failed   x.Label
	arrivals []int32 // For each instruction, the latest of the edges that wait for it, counting from 1.
	outer    *position
}

// run compiles a method, and leaves the code laid out. It returns nil if the method must be interpreted.
func (c *compilation) run(m *method, r request) *unit {
	if m.live == nil || r.index == 0 && r.code.Info[0].Op == ir.Hook {
		return nil
	}
	c.Reset()
	c.unit, c.loop, c.inlined, c.reachable = &unit{request: r}, new(loop), 0, true
	c.edges, c.states, c.sites, c.values = c.edges[:0], c.states[:0], c.sites[:0], c.values[:0]
	c.position = position{Scope: &Scope{Code: r.code, method: m}, arrivals: make([]int32, len(r.code.Insns))}
	c.become(nil)
	c.resize(0, r.code.Registers)
	switch {
	case r.index != 0:
		c.goTo(r.index)
		c.walk()
	case r.code.Method.IsNative():
		if !c.native(r.code.Method) {
			return nil
		}
	default:
		c.prologue()
		c.walk()
	}
	return c.finish()
}

// prologue checks the stack and the budget. A method that makes no call needs neither.
func (c *compilation) prologue() {
	if !c.Code.Method.IsStatic() && len(c.Code.Parameters) > 0 {
		c.slots[0].flags = nonZero
	}
	if !slices.ContainsFunc(c.Code.Info, func(info ir.Info) bool { return info.Op.IsInvoke() }) {
		return
	}
	decline := c.NewLabel()
	c.Aside(decline, c.interpret)
	c.Do(x.Lea, x.W64, x.CX, home(c.Code.Registers))
	c.Do(x.Sub, x.W64, x.CX, x.R(x.SP))
	c.Do(x.Cmp, x.W64, x.CX, inContext(unsafe.Offsetof(Context{}.Limit)))
	c.JumpIf(x.Above, decline)
	c.Unary(x.Dec, x.W64, x.R(budgetReg))
	c.JumpIf(x.Less, decline)
}

// interpret passes on a call that has done nothing yet, and still has its Code in AX.
func (c *compilation) interpret() {
	c.Unary(x.JumpVia, x.W32, inStubs(unsafe.Offsetof(stubs{}.interpret)))
}

func (c *compilation) finish() *unit {
	u := c.unit
	u.size = c.Layout()
	for i := range c.sites {
		s := &c.sites[i]
		s.offset = int32(c.Offset(x.Label(s.offset)))
		if s.Action == fault {
			s.offset++ // Into the instruction, where no call can return to.
		}
	}
	slices.SortFunc(c.sites, func(a, b Site) int { return int(a.offset - b.offset) })
	u.sites, u.values = slices.Clone(c.sites), slices.Clone(c.values)
	return u
}

// walk compiles the current scope's instructions in order, skipping those that nothing reaches.
func (c *compilation) walk() {
	outside := c.loop
	for c.index = 0; c.index < len(c.Code.Insns); c.index++ {
		for c.loop != outside && c.loop.end <= c.index {
			c.loop = c.loop.outer
		}
		if c.arrivals[c.index] != 0 {
			c.arrive()
		}
		if end := c.method.loopEnds[c.index]; end != 0 {
			c.startLoop(int(end))
		}
		if c.reachable {
			c.trim(c.index)
			c.in, c.failed, c.busy = c.Code.Insns[c.index].Snapshot(), 0, 0
			c.clock++
			c.instruction()
		}
	}
	c.loop = outside
}

func (c *compilation) kind() classfile.Kind { return c.Code.Info[c.index].Kind }

// regAt is the inverse of at.
func (c *compilation) regAt(r int) ir.Reg { return ir.Reg(r) - c.Base }

// isDead reports whether a slot is the current scope's, and not among its live registers.
func (c *compilation) isDead(live ir.Set, r int) bool {
	return r >= int(c.Base) && !live.Has(c.regAt(r))
}

func (c *compilation) instruction() {
	switch op := c.in.Op; op.Family() {
	case ir.MoveOps:
		pairs, n := c.in.Moves()
		for _, pair := range pairs[:n] {
			c.set(c.at(pair[0]), c.shared(c.at(pair[1])))
		}
	case ir.IntegerOps:
		c.integer()
	case ir.FloatOps:
		c.float()
	case ir.ConversionOps:
		c.convert()
	case ir.ComparisonOps:
		c.threeWay()
	case ir.BranchOps:
		c.branch()
	case ir.SwitchOps:
		c.switchOn()
	case ir.ArrayOps:
		c.array()
	case ir.ReturnOps:
		c.leaveMethod()
	case ir.MonitorOps:
		c.monitor()
	case ir.SymbolicOps:
		c.symbolic()
	case ir.FieldOps:
		c.field()
	case ir.AllocationOps:
		c.newObject()
	case ir.TypeTestOps:
		c.typeTest(pointee[loader.Class](&c.in))
	case ir.CallOps:
		c.invoke()
	default:
		c.other()
	}
}

func (c *compilation) other() {
	switch c.in.Op {
	case ir.Const:
		c.setConstant(c.in.A, c.kind(), c.in.Wide())
	case ir.Intrinsic:
		c.intrinsic()
	default:
		c.leave(none)
	}
}

// step has the interpreter run the current instruction every time.
func (c *compilation) step(why surprise) {
	c.exit(Step, why)
	c.resultFrom(x.AX)
}

// symbolic compiles an instruction that has not been rewritten. Most likely it has never run, and
// what follows it is not worth compiling. But some run and stay as they are: a cast that meets only
// null, or a use of a class that is being initialised.
func (c *compilation) symbolic() {
	switch op := c.in.Op; {
	case op == ir.MultiNewArray:
		c.step(none)
	case !c.compiler.Eager && !c.method.reached[c.index].Load():
		c.leave(unresolved)
	case op == ir.CheckCast, op == ir.InstanceOf:
		c.want(c.in.B)
		slow, done := c.detour(Step, unresolved)
		c.fetch(x.AX, c.at(c.in.B))
		c.Do(x.Test, x.W32, x.AX, x.R(x.AX))
		c.JumpIf(x.NotEqual, slow)
		c.Bind(done)
		c.resultFrom(x.AX)
	default:
		c.step(unresolved)
	}
}

// pointee returns what a rewritten instruction points to.
func pointee[T loader.Class | loader.Code | loader.Site](in *ir.Insn) *T {
	return *(**T)(unsafe.Pointer(&in.X))
}

// address returns a pointer as a constant for code, which does not keep its target alive.
func address[T loader.Class | loader.Code | ir.Insn](p *T) int64 {
	return int64(uintptr(unsafe.Pointer(p)))
}
