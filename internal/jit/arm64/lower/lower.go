// Package lower turns SSA into arm64 code. See package arm64 for the registers, and for how accesses are ordered.
//
// The upper half of a register that holds an int or a reference is zero.
package lower

import (
	"fmt"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/intrinsic"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	a "gojava/internal/jit/arm64"
	"gojava/internal/jit/emit"
	"gojava/internal/jit/regalloc"
	"gojava/internal/jit/ssa"
)

// A Machine is this processor. It serves one thread at a time.
type Machine struct {
	// FailBelow, if not 0, is the budget, and makes guards fail now and then, for testing deoptimisation.
	FailBelow int32

	assembler a.Assembler
}

// Supports reports whether there are instructions for an op.
func (*Machine) Supports(op ssa.Op) bool { return emitterOf(op) != nil }

// VectorBytes returns the size of the vectors that loops may use.
func (*Machine) VectorBytes() int { return 0 }

// A Start is what the first tier's code does before the method's own.
type Start struct {
	Routine *intrinsic.Row // If not nil, the call is offered to its routine.
	Counts  bool           // The call counts the profile's Countdown down, and is declined once that is negative.
}

// Compile returns the code for a function that has been through the passes.
func (m *Machine) Compile(f *ssa.Func) (abi.Unit, error) { return m.CompileWith(f, Start{}) }

// CompileWith is Compile for the first tier.
func (m *Machine) CompileWith(f *ssa.Func, start Start) (abi.Unit, error) {
	if err := checkKnown(f); err != nil {
		return abi.Unit{}, err
	}
	allocation, err := regalloc.Allocate(f, m)
	if err != nil {
		return abi.Unit{}, err
	}
	m.assembler.Reset()
	e := emitter{Machine: m, Assembler: &m.assembler, f: emit.New(f, allocation, m.assembler.NewLabel)}
	hasRoutine := start.Routine != nil && e.Routine(f.Code, start.Routine)
	direct := e.prologue(start.Counts)
	for b := range e.f.InOrder {
		e.block(b)
	}
	unit := abi.Unit{States: e.f.States(e.Offset)}
	if !hasRoutine {
		unit.Direct = e.Offset(direct)
	}
	unit.Code, err = e.Finish()
	return unit, err
}

// CompileRoutine returns the code of a routine that leaves what it declines to the interpreter, or nil if the row has none.
func (m *Machine) CompileRoutine(code *class.Code, row *intrinsic.Row) ([]byte, error) {
	m.assembler.Reset()
	if !m.assembler.Routine(code, row) {
		return nil, nil
	}
	m.assembler.Decline()
	return m.assembler.Finish()
}

// checkKnown refuses a function with an op, or a decision of lowering, that this package has no code for.
func checkKnown(f *ssa.Func) error {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			known := ssa.Lowered{Test: v.Test, InArray: v.InArray, ChecksNull: v.ChecksNull, NoBarrier: v.NoBarrier}
			isKnown := v.Op == ssa.Param || v.Op == ssa.Phi || emitterOf(v.Op) != nil
			if !isKnown || v.Type > ssa.Ref || v.Lowered != known || v.Test != ssa.Invalid && emitterOf(v.Test) == nil {
				return fmt.Errorf("no code on arm64 for %s", v.Describe())
			}
		}
	}
	return nil
}

// emitterOf returns what emits an op, or nil. It names each op, so that a new one is never taken for its neighbour.
func emitterOf(op ssa.Op) func(*emitter) {
	switch op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.Div, ssa.And, ssa.Or, ssa.Xor, ssa.Shl, ssa.Shr, ssa.Ushr:
		return (*emitter).binary
	case ssa.Rem, ssa.RotateLeft, ssa.Min, ssa.Max, ssa.MulHigh, ssa.ThreeWay:
		return (*emitter).otherBinary
	case ssa.Neg, ssa.Abs, ssa.ReverseBytes, ssa.Sqrt, ssa.Floor, ssa.Ceil, ssa.Rint, ssa.LeadingZeros, ssa.TrailingZeros, ssa.BitCount:
		return (*emitter).unary
	case ssa.Convert, ssa.Narrow, ssa.Bitcast:
		return (*emitter).convert
	case ssa.Select:
		return (*emitter).choose
	case ssa.Eq, ssa.Lt, ssa.Le, ssa.Below, ssa.IsExact, ssa.IsInstance, ssa.CanStore, ssa.IsFinalizable:
		return (*emitter).condition
	case ssa.Length, ssa.Mirror, ssa.CurrentThread, ssa.LoadField, ssa.StoreField, ssa.LoadElement, ssa.StoreElement, ssa.Fence:
		return (*emitter).access
	case ssa.RawLoad, ssa.RawStore, ssa.RawAdd, ssa.RawSwap:
		return (*emitter).rawAccess
	case ssa.New, ssa.NewArray, ssa.NewMultiArray, ssa.Box:
		return (*emitter).allocate
	case ssa.Lock, ssa.Unlock, ssa.Poll, ssa.Guard, ssa.Dispatch, ssa.Member, ssa.Call, ssa.Caught, ssa.Count, ssa.CountType:
		return (*emitter).control
	case ssa.Jump, ssa.If, ssa.Switch, ssa.Catch, ssa.Return, ssa.Throw, ssa.Deoptimize:
		return (*emitter).terminate
	}
	return nil
}

// An emitter is the state of one compilation.
type emitter struct {
	*Machine
	*a.Assembler
	f  *emit.Func[a.Label]
	in *regalloc.Instruction

	// private is an object that this block has made and no other thread can reach yet, or nil. Stores to it need not
	// release, as the one that publishes it will.
	private *ssa.Value
}

// prologue takes the arguments from the window, and then checks the stack and the budget unless the unit
// makes no call. It returns where a caller enters that has the arguments in registers.
func (e *emitter) prologue(counts bool) (direct a.Label) {
	defer e.Push(a.LR)
	if e.f.Entry != 0 {
		return e.Here()
	}
	parameters := e.f.Code.Parameters[:min(len(e.f.Code.Parameters), a.Arguments)]
	for i, kind := range parameters {
		e.InWindow(a.Load, widthOf(ssa.TypeOf(kind)), argument(i), i)
	}
	direct = e.Here()
	makesCalls := e.f.MakesCalls()
	if !makesCalls && !counts {
		return direct
	}
	decline := e.Aside(func() {
		for i := range parameters {
			e.InWindow(a.Store, a.W64, argument(i), i)
		}
		e.Decline()
	})
	if counts {
		e.Const(a.W64, a.T0, abi.Address(&e.f.Code.Profile().Countdown))
		e.Count(0, -1)
		e.CompareImm(a.W32, a.T1, 0)
		e.JumpIf(a.Less, decline)
	}
	if makesCalls {
		words := max(e.f.Allocation.Slots, e.f.Code.Registers) + 1 // With the return address.
		e.Do(a.Sub, a.W64, a.T0, a.FrameReg, a.StackReg)
		e.Imm(a.Add, a.W64, a.T0, a.T0, int64(words)*frame.RegisterSize)
		e.InContext(a.Load, a.W64, a.T1, abi.ContextLimit)
		e.Compare(a.W64, a.T0, a.T1)
		e.JumpIf(a.Above, decline)
		e.spendBudget(decline)
	}
	return direct
}

func (e *emitter) spendBudget(spent a.Label) {
	e.Imm(a.SubFlags, a.W64, a.BudgetReg, a.BudgetReg, 1)
	e.JumpIf(a.Less, spent)
}

func (e *emitter) block(b *ssa.Block) {
	e.Bind(e.f.LabelOf(b))
	e.private = nil
	e.moveWindow(a.Sub, e.f.WindowAtStart(b))
	for i := range e.f.Allocation.Blocks[b.Index] {
		e.in = &e.f.Allocation.Blocks[b.Index][i]
		for _, m := range e.in.Moves {
			e.move(m)
		}
		if e.in.Op.IsSafepoint() {
			e.private = nil
		}
		emitterOf(e.in.Op)(e)
	}
}

// mayFault must follow the first access to the instruction's object, and each one that Unsafe makes.
func (e *emitter) mayFault() {
	isRaw := e.in.Op >= ssa.RawLoad && e.in.Op <= ssa.RawSwap
	if e.in.ChecksNull || isRaw && e.in.State != nil {
		e.f.Mark(e.in, frame.Fault, e.Last())
	}
}

// exit stops here, and has the runner do something.
func (e *emitter) exit(action frame.Action) *emit.Mark[a.Label] {
	e.CallStub(abi.StubExit)
	return e.f.Mark(e.in, action, e.Here())
}

// failure returns a label that deoptimises.
func (e *emitter) failure() a.Label { return e.Aside(func() { e.exit(frame.Deoptimize) }) }

func (e *emitter) moveWindow(op a.Op, window ir.Reg) {
	if window != 0 {
		e.Imm(op, a.W64, a.FrameReg, a.FrameReg, int64(window)*frame.RegisterSize)
	}
}
