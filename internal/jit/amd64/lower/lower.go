// Package lower turns SSA into amd64 code.
//
// AX, X0 and X1 are scratch registers, which the code for any instruction may destroy. The upper half of
// a register that holds an int or a reference is zero, so either can be part of an address.
package lower

import (
	"math/rand/v2"
	"slices"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/emit"
	"gojava/internal/jit/regalloc"
	"gojava/internal/jit/ssa"
)

// A Machine is this processor. It serves one thread at a time.
type Machine struct {
	features x.Features
	// FailBelow, if not 0, is the budget, and makes guards fail now and then, for testing deoptimisation.
	FailBelow int32

	assembler x.Assembler
}

// New returns the machine that has some features.
func New(features x.Features) *Machine { return &Machine{features: features} }

// Supports reports whether there are instructions for an op.
func (m *Machine) Supports(op ssa.Op) bool {
	return m.features.Has(map[ssa.Op]x.Features{
		ssa.Floor: x.HasRound, ssa.Ceil: x.HasRound, ssa.Rint: x.HasRound,
		ssa.BitCount: x.HasPopcnt, ssa.LeadingZeros: x.HasLZCNT, ssa.TrailingZeros: x.HasBMI1,
	}[op])
}

// Compile returns the code for a function that has been through the passes.
func (m *Machine) Compile(f *ssa.Func) (abi.Unit, error) {
	combine(f)
	allocation, err := regalloc.Allocate(f, m)
	if err != nil {
		return abi.Unit{}, err
	}
	m.assembler.Reset()
	e := emitter{Machine: m, Assembler: &m.assembler, f: emit.New(f, allocation, m.assembler.NewLabel)}
	direct := e.prologue()
	for b := range e.f.InOrder {
		e.block(b)
	}
	code := e.Append(make([]byte, 0, e.Layout()))
	return abi.Unit{Code: code, Direct: e.Offset(direct), States: e.f.States(e.Offset)}, nil
}

// An emitter is the state of one compilation.
type emitter struct {
	*Machine
	*x.Assembler
	f  *emit.Func[x.Label]
	in *regalloc.Instruction

	ifTrue, ifFalse x.Label    // Where the instruction goes for the outcomes of its test, if it knows.
	array           *ssa.Value // That AX points to, or nil.
}

// prologue takes the arguments from the window, and then checks the stack and the budget unless the unit
// makes no call. It returns where a caller enters that has the arguments in registers.
func (e *emitter) prologue() (direct x.Label) {
	if e.f.Entry != 0 {
		return e.Here()
	}
	parameters := e.f.Code.Parameters[:min(len(e.f.Code.Parameters), len(x.Arguments))]
	for i, kind := range parameters {
		e.Do(x.Load, widthOf(ssa.TypeOf(kind)), x.Arguments[i], slot(i))
	}
	e.Align()
	direct = e.Here()
	if !e.f.MakesCalls() {
		return direct
	}
	decline := e.NewLabel()
	e.Aside(decline, func() {
		for i := range parameters {
			e.Put(x.W64, slot(i), x.Arguments[i])
		}
		e.Unary(x.JumpVia, x.W32, x.InContext(abi.StubInterpret))
	})
	e.Do(x.Lea, x.W64, x.CX, slot(max(e.f.Allocation.Slots, e.f.Code.Registers)))
	e.Do(x.Sub, x.W64, x.CX, x.R(x.SP))
	e.Do(x.Cmp, x.W64, x.CX, x.InContext(abi.ContextLimit))
	e.JumpIf(x.Above, decline)
	e.Unary(x.Dec, x.W64, x.R(x.BudgetReg))
	e.JumpIf(x.Less, decline)
	return direct
}

func (e *emitter) block(b *ssa.Block) {
	if b.IsHeader() && b.Loop.Leaf {
		e.Align()
	}
	e.Bind(e.f.LabelOf(b))
	e.moveWindow(x.Sub, e.f.WindowAtStart(b))
	for i := range e.f.Allocation.Blocks[b.Index] {
		e.in, e.ifTrue, e.ifFalse = &e.f.Allocation.Blocks[b.Index][i], 0, 0
		keepsAX := keepsAX(e.in)
		if i == 0 || !keepsAX {
			e.array = nil
		}
		for _, m := range e.in.Moves {
			e.move(m)
		}
		e.instruction()
		if !keepsAX {
			e.array = nil
		}
	}
}

// keepsAX reports whether an instruction is one of those, common between two accesses to an array, that need
// AX for no other purpose.
func keepsAX(in *regalloc.Instruction) bool {
	if slices.ContainsFunc(in.Moves, func(m regalloc.Move) bool { return m.From.Place == regalloc.IsConstant }) {
		return false
	}
	switch in.Op {
	case ssa.Add, ssa.Mul, ssa.And, ssa.Or, ssa.Xor, ssa.Shl, ssa.Shr, ssa.Ushr, ssa.RotateLeft:
		return !in.Args[0].IsConst()
	case ssa.LoadField, ssa.LoadElement, ssa.Length, ssa.Narrow:
		return true
	case ssa.StoreField, ssa.StoreElement:
		return in.NoBarrier
	case ssa.Guard:
		return in.Test >= ssa.Eq && in.Test <= ssa.IsExact && !in.Args[0].Type.IsFloating()
	}
	return false
}

func (e *emitter) instruction() {
	switch op := e.in.Op; {
	case op.IsCondition():
		e.Set(e.test(op), x.AX)
		e.Do(x.ZeroExtend8, x.W32, e.result(), x.R(x.AX))
	case op >= ssa.Add && op <= ssa.Select:
		e.arithmetic()
	case op >= ssa.Length && op <= ssa.Fence:
		e.access()
	case op >= ssa.New && op <= ssa.Box:
		e.allocate()
	case op == ssa.ElementAddress:
		e.Do(x.Lea, x.W64, e.result(), e.element(class.SizeShift(e.in.Kind)))
	case op == ssa.VectorLoop:
		e.vectorLoop()
	default:
		e.control()
	}
}

// mayFault must come right before the first access to the instruction's object.
func (e *emitter) mayFault() {
	if e.in.ChecksNull {
		e.f.Mark(e.in, frame.Fault, e.Here())
	}
}

// exit stops here, and has the runner do something.
func (e *emitter) exit(action frame.Action) *emit.Mark[x.Label] {
	e.CallStub(abi.StubExit)
	return e.f.Mark(e.in, action, e.Here())
}

// failure returns a label that deoptimises.
func (e *emitter) failure() x.Label {
	l := e.NewLabel()
	e.Aside(l, func() { e.exit(frame.Deoptimize) })
	return l
}

// mayFailAtRandom takes the budget for a random number. A branch's state is true only if its guard has failed.
func (e *emitter) mayFailAtRandom(failure x.Label) {
	if e.FailBelow != 0 && e.in.Reason != frame.UnexpectedBranch {
		e.Imm(x.Cmp, x.W64, x.R(x.BudgetReg), rand.Int32N(e.FailBelow))
		e.JumpIf(x.Equal, failure)
	}
}

func (e *emitter) moveWindow(op x.Op, window ir.Reg) {
	if window != 0 {
		e.Imm(op, x.W64, x.R(x.FrameReg), int32(window)*frame.RegisterSize)
	}
}

// help has Go run a helper on AX and CX, for an instruction that destroys CX. See [x.Assembler.CallHelper].
func (e *emitter) help(h abi.Helper) {
	e.Put(x.W64, x.Saved(x.DX), x.DX)
	e.CallHelper(h, x.RegSet(e.in.InUse))
	e.Move(x.DX, x.Saved(x.DX))
}
