package build

import (
	"errors"
	"slices"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/intrinsic"
	"gojava/internal/ir"
	"gojava/internal/jit/assume"
	"gojava/internal/jit/ssa"
)

// Options are what building needs to know of the VM.
type Options struct {
	Classes    *class.Universe
	Intrinsics *intrinsic.Table
	MayInline  func(*class.Method) bool
	// Size returns how many instructions, with what it has inlined, a method had when it was last optimised, or 0.
	Size func(*class.Code) int
	// Supports reports whether the processor has instructions for an op that only an intrinsic gives.
	Supports func(ssa.Op) bool

	// Quick is for a first tier. It inlines only trivial methods, needs no Size, and guesses nothing from counts.
	Quick  bool
	Counts bool // The code fills the profile of each method in it.
}

// The limits of a unit. The windows of its scopes must fit in the stack's slack when it is deoptimised.
const (
	mostRegisters = 1000
	mostInsns     = 8000
)

var (
	errTooLarge = errors.New("too large")
	errNoCode   = errors.New("no bytecode of its own")
	errTypes    = errors.New("a register has two types")
)

// Build returns a method as it runs from an instruction, the first or the header of a loop, and how many
// instructions it has taken in. An error says why the method cannot be optimised.
func Build(code *class.Code, entry int, assumer assume.Assumer, options Options) (*ssa.Func, int, error) {
	switch {
	case code.Registers > mostRegisters || len(code.Insns) > mostInsns:
		return nil, 0, errTooLarge
	case code.Method.IsNative() || code.Info[0].Op == ir.Hook && entry == 0:
		return nil, 0, errNoCode
	}
	g, err := newGraph(code, entry, options.Quick)
	if err != nil {
		return nil, 0, err
	}
	b := &builder{
		Options: options, f: ssa.NewFunc(code, entry, options.Classes), assume: assumer,
		graphs: map[*class.Code]*graph{}, stores: map[fieldOf]store{}, likely: map[*ssa.Value]*ssa.Value{},
	}
	b.block = b.f.NewBlock(1)
	b.run(&frame.Scope{Code: code}, g, b.parameters(g, entry), nil)
	if b.err != nil {
		return nil, 0, b.err
	}
	b.f.Resolve()
	b.f.Analyze()
	return b.f, b.size, nil
}

// A builder is the state of one compilation.
type builder struct {
	Options
	*activation
	f      *ssa.Func
	block  *ssa.Block // Nil where nothing reaches.
	assume assume.Assumer
	graphs map[*class.Code]*graph // Nil for a method that cannot be inlined.
	size   int                    // The instructions so far.
	err    error
	proved *ssa.Value // What learn last returned.

	allocates bool // There is an allocation so far, so escape analysis needs checkpoints.

	stores map[fieldOf]store
	likely map[*ssa.Value]*ssa.Value // What some loads will give, unless the field has been assigned again.
}

// An activation is one scope being built.
type activation struct {
	*frame.Scope
	graph     *graph
	node      *node
	index     int
	in        ir.Insn // As it was when its turn came. Other threads may yet rewrite it.
	registers []*ssa.Value
	before    *ssa.State // That before the instruction, once it is needed.
	frequency float64    // Of its entry.
	arrivals  [][]edge   // By node.
	loops     []*loop    // By node.

	caller      *activation
	callerState *ssa.State
	outcomes    []outcome // Of the call that it is making.
	returned    bool
}

func (b *builder) parameters(g *graph, entry int) []*ssa.Value {
	code := g.code
	registers, types := make([]*ssa.Value, code.Registers), typesAt(code, entry)
	for r := range g.liveness.At(entry).All() {
		registers[r] = b.block.Append(b.f.NewValue(ssa.Param, types[r]))
		registers[r].Aux = int64(r)
		if types[r] == ssa.Void {
			b.fail(errTypes)
		}
	}
	if receiver := registers[0]; entry == 0 && receiver != nil && !code.Method.IsStatic() && len(code.Parameters) > 0 {
		receiver.Facts = ssa.InstanceOf(code.Method.Class)
		receiver.Facts.NonNull = true
	}
	return registers
}

func (b *builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// run builds a scope from the current block on.
func (b *builder) run(scope *frame.Scope, g *graph, registers []*ssa.Value, callerState *ssa.State) {
	scope.Liveness = g.liveness
	b.assume.Compiles(scope.Code.Method)
	assume.Loaded(b.assume, scope.Code.Method.Class)
	a := &activation{
		Scope: scope, graph: g, registers: registers, frequency: b.block.Frequency, caller: b.activation, callerState: callerState,
		arrivals: make([][]edge, len(g.order)), loops: make([]*loop, len(g.order)),
	}
	b.activation = a
	b.arrive(g.order[0])
	for _, n := range g.order {
		if len(a.arrivals[n.number]) == 0 || b.err != nil {
			continue
		}
		b.begin(n)
		for i := n.index; i < n.end && b.block != nil && b.err == nil; i++ {
			b.moveTo(i)
			b.size += b.Code.SizeOf(i, i+1)
			b.instruction()
		}
		if b.block != nil && b.err == nil {
			b.goTo(n.end)
		}
	}
	a.returned, b.activation, b.block = true, a.caller, nil
}

func (a *activation) moveTo(index int) {
	a.index, a.in, a.before = index, a.Code.Insns[index].Snapshot(), nil
}

func (a *activation) info() ir.Info { return a.Code.Info[a.index] }

// hasTrapped reports whether a guess about the current instruction has proved wrong before.
func (a *activation) hasTrapped(reason frame.TrapReason) bool {
	return a.graph.profile.Sites[a.index].Has(reason.Event())
}

func (b *builder) instruction() {
	switch op := b.in.Op; op.Family() {
	case ir.MoveOps:
		pairs, n := b.in.Moves()
		for _, pair := range pairs[:n] {
			b.registers[pair[0]] = b.registers[pair[1]]
		}
	case ir.IntegerOps, ir.FloatOps:
		b.arithmetic()
	case ir.ConversionOps:
		b.convert()
	case ir.ComparisonOps:
		b.threeWay()
	case ir.BranchOps:
		b.branch()
	case ir.SwitchOps:
		b.switchOn()
	case ir.ArrayOps:
		b.array()
	case ir.ReturnOps:
		b.leave()
	case ir.MonitorOps:
		b.monitor()
	case ir.SymbolicOps:
		b.symbolic()
	case ir.FieldOps:
		b.field()
	case ir.AllocationOps:
		b.allocate()
	case ir.TypeTestOps:
		b.typeTest(ir.Pointee[class.Class](&b.in))
	case ir.CallOps:
		b.invoke()
	default:
		b.other()
	}
}

func (b *builder) other() {
	switch b.in.Op {
	case ir.Const:
		b.result(b.constant(ssa.TypeOf(b.info().Kind), heap.Value(b.in.Wide())))
	case ir.Intrinsic:
		b.invoke()
	case ir.Throw:
		b.throw()
	case ir.Probe:
	default:
		b.deoptimize(frame.NoTrap)
	}
}

// symbolic builds an instruction that has not been rewritten. Most likely it has never run. But a type test
// stays so while it meets only null.
func (b *builder) symbolic() {
	switch op := b.in.Op; {
	case op == ir.MultiNewArray:
		b.allocateArrays()
	case (op == ir.CheckCast || op == ir.InstanceOf) && b.in.IsReached():
		b.guard(b.isNull(b.get(b.in.B)), true, frame.Unresolved)
		if op == ir.InstanceOf {
			b.result(b.f.Int(0))
		}
	default:
		b.deoptimize(frame.Unresolved)
	}
}

func (b *builder) get(r ir.Reg) *ssa.Value { return b.registers[r] }

func (b *builder) result(v *ssa.Value) { b.registers[b.in.A] = v }

func (b *builder) constant(t ssa.Type, v heap.Value) *ssa.Value {
	if t == ssa.Ref {
		return b.f.Object(v.Ref())
	}
	return b.f.Const(t, v.Long())
}

// add appends a value, unless it simplifies to another, and returns the one to use.
func (b *builder) add(v *ssa.Value) *ssa.Value {
	if simpler := b.f.Simplify(v); simpler != v {
		return simpler
	}
	return b.block.Append(v)
}

func (b *builder) emit(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return b.add(b.f.NewValue(op, t, args...))
}

// emitAtState is emit for an instruction that may leave the code before the current one has done anything.
func (b *builder) emitAtState(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	v := b.block.Append(b.f.NewValue(op, t, args...))
	v.State = b.state()
	return v
}

// state returns the frames before the current instruction.
func (a *activation) state() *ssa.State {
	if a.before == nil {
		a.before = a.stateAt(a.index, ir.Reg(len(a.registers)))
	}
	return a.before
}

// stateAt returns the frames at an instruction, with the live registers below a limit.
func (a *activation) stateAt(index int, limit ir.Reg) *ssa.State {
	live := a.graph.liveness.At(index)
	for limit > 0 && !live.Has(limit-1) {
		limit--
	}
	values := slices.Clone(a.registers[:limit])
	for r := range limit {
		if !live.Has(r) {
			values[r] = nil
		}
	}
	return &ssa.State{Scope: a.Scope, Index: index, Site: a.index, Values: values, Caller: a.callerState}
}
