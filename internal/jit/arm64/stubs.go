package arm64

import (
	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/jit/abi"
)

// Stubs returns the code of the shared routines, and their addresses if it is put at start.
func Stubs(start uintptr) (code []byte, stubs abi.Stubs) {
	a := new(Assembler)
	a.Reset()
	labels := map[*uintptr]Label{}
	toGo := a.NewLabel()
	stop := func(why abi.Stop) {
		a.Const(W32, T0, int64(why))
		a.Jump(toGo)
	}
	pointers := func(op Access) {
		a.InContext(op, W64, StackReg, abi.ContextSP)
		a.InContext(op, W64, FrameReg, abi.ContextFP)
		a.InContext(op, W64, BudgetReg, abi.ContextBudget)
	}

	// Run jumps here, with where to come back to in X0.
	labels[&stubs.FromGo] = a.Here()
	a.InContext(Store, W64, X0, abi.ContextGoPC)
	pointers(Load)
	a.InContext(Load, W64, HeapReg, abi.ContextHeapBase)
	a.InContext(Load, W64, T0, abi.ContextTarget)
	a.JumpVia(T0)

	labels[&stubs.Enter] = a.Here()
	a.InContext(Load, W64, X0, abi.ContextCallee)
	a.CallStub(abi.ContextEntry)
	labels[&stubs.EntryReturn] = a.Here()
	a.InContext(Store, W64, X0, abi.ContextResult)
	stop(abi.Returned)

	labels[&stubs.InvalidatedReturn] = a.Here()
	a.Push(LR) // The callee has just returned by it.
	a.InContext(Store, W64, X0, abi.ContextResult)
	stop(abi.Invalidated)

	labels[&stubs.Helped] = a.Here()
	a.InContext(Load, W8, T0, abi.ContextAnswer)
	a.CompareImm(W32, T0, 1)
	labels[&stubs.Resume] = a.Here()
	a.registers(Load)
	labels[&stubs.Return] = a.Here()
	a.InContext(Load, W64, X0, abi.ContextResult)
	a.Return()

	saveAndStop := func(why abi.Stop) {
		a.Push(LR)
		a.registers(Store)
		stop(why)
	}
	labels[&stubs.Exit] = a.Here()
	saveAndStop(abi.Exited)

	labels[&stubs.Faulted] = a.Here()
	a.InContext(Load, W64, LR, abi.ContextFault)
	saveAndStop(abi.Faulted)

	labels[&stubs.Help] = a.Here()
	a.InContext(Store, W64, X0, abi.ContextOperands)
	a.InContext(Store, W64, T0, abi.ContextOperands+8)
	a.InContext(Store, W32, T1, abi.ContextHelper)
	saveAndStop(abi.Helping)

	labels[&stubs.Interpret] = a.Here()
	a.Push(LR)
	a.InContext(Store, W64, X0, abi.ContextCallee)
	stop(abi.Calling)

	a.Bind(toGo)
	a.StoreFence()
	a.InContext(Store, W32, T0, abi.ContextStop)
	pointers(Store)
	a.InContext(Load, W64, T0, abi.ContextGoPC)
	a.JumpVia(T0)

	labels[&stubs.Subtype] = a.Here()
	a.subtypeStub()

	labels[&stubs.CountType] = a.Here()
	a.countTypeStub()

	labels[&stubs.Spread] = a.Here()
	for i := range Arguments {
		a.InWindow(Store, W64, X0+1+Reg(i), i)
	}
	a.At(Load, W64, T0, X0, abi.CodeCompiled)
	a.JumpVia(T0)

	for address, label := range labels {
		*address = start + uintptr(a.Offset(label))
	}
	return a.finish(), stubs
}

// registers saves or restores all of a frame.Registers, and leaves the flags alone.
func (a *Assembler) registers(op Access) {
	a.Imm(Add, W64, T0, ContextReg, int64(abi.ContextRegisters))
	for n := uint8(0); int(n) < len(frame.Registers{}); n += 2 {
		a.pair(op, Numbered(n), T0, uint32(n))
	}
}

// subtypeStub compares the class in T0 with the one in T1. The flags say Equal if it is a subtype,
// Below if it is not, and Above if its dispatch cache does not know yet.
func (a *Assembler) subtypeStub() {
	answer := func() {
		a.CompareImm(W32, T0, 1)
		a.Ret()
	}
	deep := a.NewLabel()
	a.At(Load, W32, T2, T1, abi.ClassDepth)
	a.CompareImm(W32, T2, class.DisplaySize)
	a.JumpIf(AboveOrEqual, deep)
	a.AddScaled(T0, T0, T2, 3)
	a.At(Load, W64, T0, T0, abi.ClassDisplay)
	a.Compare(W64, T0, T1)
	a.Set(Equal, T0)
	answer()
	a.Bind(deep)
	a.At(Load, W32, T1, T1, abi.ClassTest)
	a.ProbeCache(a.Aside(func() {
		a.Const(W32, T0, 2)
		answer()
	}))
	a.At(Load, W8, T0, T0, abi.EntryIsSubtype)
	answer()
}

// countTypeStub counts the object in X0, which may be null, in the ir.Types at T0.
func (a *Assembler) countTypeStub() {
	count := func(offset int32) {
		a.Count(offset, 1)
		a.Ret()
	}
	a.JumpIfZero(W32, X0, a.Aside(func() { count(abi.TypesNulls) }))
	a.Field(W32, X0, X0, abi.ObjectShape)
	for row := int32(0); row < abi.TypesOthers; row += abi.RowSize {
		found, taken := a.NewLabel(), a.NewLabel()
		a.At(Load, W32, T1, T0, row+abi.RowClass)
		a.Compare(W32, T1, X0)
		a.JumpIf(Equal, found)
		a.JumpUnlessZero(W32, T1, taken)
		a.At(Store, W32, X0, T0, row+abi.RowClass)
		a.Bind(found)
		count(row + abi.RowCount)
		a.Bind(taken)
	}
	count(abi.TypesOthers)
}
