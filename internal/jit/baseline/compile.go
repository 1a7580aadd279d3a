package baseline

import (
	"slices"
	"sync"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/intrinsic"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/assume"
)

// Options are the settings of a Compiler.
type Options struct {
	Eager     bool // Methods are compiled before they have run, so a symbolic instruction need not be cold.
	MayInline func(*class.Method) bool
}

// A Compiler compiles one method at a time, in the same memory. Its thread must be in Java state.
type Compiler struct {
	work   compilation
	output []byte
}

// New returns a compiler.
func New(classes *class.Universe, intrinsics *intrinsic.Table, options Options) *Compiler {
	return &Compiler{work: compilation{
		Options: options, classes: classes, intrinsics: intrinsics, features: sync.OnceValue(x.AskFeatures),
		analyses: map[*class.Code]*analysis{},
	}}
}

// Compile compiles a method, to be entered at an instruction: the first, or the header of a loop. It
// reports false if the method must be interpreted. The code is valid until the next compilation. If it is
// to be profiling, it fills the ir.Profile of each method in it.
func (b *Compiler) Compile(code *class.Code, entry int, profiling bool, assumer assume.Assumer) (abi.Unit, bool) {
	c := &b.work
	c.profiling, c.assume = profiling, assumer
	if !c.run(code, entry) {
		return abi.Unit{}, false
	}
	b.output = c.Append(slices.Grow(b.output[:0], c.Layout()))
	return abi.Unit{Code: b.output, States: c.frameStates()}, true
}

// Forget drops what is known of a method whose class has been unloaded.
func (b *Compiler) Forget(code *class.Code) { delete(b.work.analyses, code) }

// A compilation is the state of the pass.
type compilation struct {
	Options
	classes    *class.Universe
	intrinsics *intrinsic.Table
	features   func() x.Features
	analyses   map[*class.Code]*analysis

	x.Assembler
	cache
	position
	assume    assume.Assumer
	profiling bool

	reachable bool // Whether the code so far can fall through.
	loop      *loop
	inlined   int // How many instructions.

	edges   []edge
	states  []slot
	marks   []mark
	pending []frame.Location
	scratch []int
}

// A position is the instruction being compiled.
type position struct {
	*frame.Scope
	loopEnds []int32
	index    int
	in       ir.Insn // As it was when its turn came. Other threads may yet rewrite it.
	failed   x.Label
	incoming []int32 // For each instruction, the latest of the edges that wait for it, counting from 1.
	outer    *position
}

// An analysis is what is worked out once for a method, however often it is compiled or inlined.
type analysis struct {
	liveness *ir.Sets
	loopEnds []int32
}

// The limits of a method. Compiling takes time for each register at each instruction, and the
// windows of inlined methods must fit in the stack's slack.
const (
	mostRegisters = 1000
	mostCells     = 1 << 20
)

// open returns the position at the start of a scope.
func (c *compilation) open(s *frame.Scope, outer *position) position {
	a := c.analyses[s.Code]
	if a == nil {
		a = &analysis{s.Code.Live(), s.Code.LoopEnds()}
		c.analyses[s.Code] = a
	}
	s.Liveness = a.liveness
	c.assume.Compiles(s.Code.Method)
	c.refer(s.Code.Method.Class)
	return position{Scope: s, loopEnds: a.loopEnds, incoming: make([]int32, len(s.Code.Insns)), outer: outer}
}

func (c *compilation) run(code *class.Code, entry int) bool {
	if code.Registers > mostRegisters || code.Registers*len(code.Insns) > mostCells {
		return false
	}
	c.Reset()
	c.loop, c.inlined, c.reachable = new(loop), 0, true
	c.edges, c.states, c.marks, c.pending = c.edges[:0], c.states[:0], c.marks[:0], c.pending[:0]
	c.position = c.open(&frame.Scope{Code: code}, nil)
	c.become(nil)
	c.resize(0, code.Registers)
	switch hasRoutine := entry == 0 && c.routine(); {
	case entry != 0:
		c.goTo(entry)
	case code.Method.IsNative():
		c.interpret()
		return hasRoutine
	case code.Info[0].Op == ir.Hook && !hasRoutine:
		return false
	default:
		c.prologue()
	}
	c.walk()
	return true
}

// prologue checks the stack and the budget. A method that makes no call needs neither.
func (c *compilation) prologue() {
	if !c.Code.Method.IsStatic() && len(c.Code.Parameters) > 0 {
		c.slots[0].flags = nonZero
	}
	decline := c.NewLabel()
	c.Aside(decline, c.interpret)
	if c.profiling {
		c.countCall(decline)
	}
	if !slices.ContainsFunc(c.Code.Info, func(info ir.Info) bool { return info.Op.IsInvoke() }) {
		return
	}
	c.Do(x.Lea, x.W64, x.CX, home(c.Code.Registers))
	c.Do(x.Sub, x.W64, x.CX, x.R(x.SP))
	c.Do(x.Cmp, x.W64, x.CX, x.InContext(abi.ContextLimit))
	c.JumpIf(x.Above, decline)
	c.Unary(x.Dec, x.W64, x.R(x.BudgetReg))
	c.JumpIf(x.Less, decline)
}

// interpret passes on a call that has done nothing yet, and still has its Code in AX.
func (c *compilation) interpret() {
	c.Unary(x.JumpVia, x.W32, x.InContext(abi.StubInterpret))
}

// walk compiles the current scope's instructions in order, skipping those that nothing reaches.
func (c *compilation) walk() {
	outside := c.loop
	for c.index = 0; c.index < len(c.Code.Insns); c.index++ {
		for c.loop != outside && c.loop.end <= c.index {
			c.loop = c.loop.outer
		}
		if c.incoming[c.index] != 0 {
			c.arrive()
		}
		if end := c.loopEnds[c.index]; end != 0 {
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
		c.typeTest(ir.Pointee[class.Class](&c.in))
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
	case ir.Probe, ir.Hook: // Only a routine leads to a hook, which it stands for.
	case ir.Intrinsic:
		c.intrinsic()
	default:
		c.deoptimize(frame.NoTrap)
	}
}

// step has the interpreter run the current instruction every time.
func (c *compilation) step(why frame.TrapReason) {
	c.exit(frame.Step, why)
	c.resultFrom(x.AX)
}

// symbolic compiles an instruction that has not been rewritten. Most likely it has never run, and
// what follows it is not worth compiling. But some run and stay as they are: a cast that meets only
// null, or a use of a class that is being initialised.
func (c *compilation) symbolic() {
	switch op := c.in.Op; {
	case op == ir.MultiNewArray:
		c.step(frame.NoTrap)
	case !c.Eager && !c.in.IsReached():
		c.deoptimize(frame.Unresolved)
	case op == ir.CheckCast, op == ir.InstanceOf:
		c.want(c.in.B)
		slow, done := c.detour(frame.Step, frame.Unresolved)
		c.fetch(x.AX, c.at(c.in.B))
		c.Do(x.Test, x.W32, x.AX, x.R(x.AX))
		c.JumpIf(x.NotEqual, slow)
		c.Bind(done)
		c.resultFrom(x.AX)
	default:
		c.step(frame.Unresolved)
	}
}
