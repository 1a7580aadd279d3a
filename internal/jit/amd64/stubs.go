package amd64

import (
	"gojava/internal/class"
	"gojava/internal/jit/abi"
)

// Stubs returns the code of the shared routines, and their addresses if it is put at start.
func Stubs(start uintptr) (code []byte, stubs abi.Stubs) {
	a := new(Assembler)
	a.Reset()
	labels := map[*uintptr]Label{}
	toGo := a.NewLabel()
	stop := func(why abi.Stop) {
		a.Imm(Store, W32, InContext(abi.ContextStop), int32(why))
		a.Jump(toGo)
	}
	pointers := [...]struct {
		reg        Reg
		ours, inGo int32
	}{
		{SP, abi.ContextSP, abi.ContextGoSP},
		{FrameReg, abi.ContextFP, abi.ContextGoFP},
	}

	// Run jumps here, with where to come back to in AX. Go's stack may have moved since the last time.
	labels[&stubs.FromGo] = a.Here()
	a.Put(W64, InContext(abi.ContextGoPC), AX)
	for _, p := range pointers {
		a.Put(W64, InContext(p.inGo), p.reg)
		a.Move(p.reg, InContext(p.ours))
	}
	a.Move(BudgetReg, InContext(abi.ContextBudget))
	a.Move(HeapReg, InContext(abi.ContextHeapBase))
	a.Unary(JumpVia, W32, InContext(abi.ContextTarget))

	labels[&stubs.Enter] = a.Here()
	a.Move(AX, InContext(abi.ContextCallee))
	a.Unary(Call, W32, InContext(abi.ContextEntry))
	labels[&stubs.EntryReturn] = a.Here()
	a.Put(W64, InContext(abi.ContextResult), AX)
	stop(abi.Returned)

	labels[&stubs.InvalidatedReturn] = a.Here()
	a.Unary(Push, W32, InContext(abi.StubInvalidatedReturn))
	a.Put(W64, InContext(abi.ContextResult), AX)
	stop(abi.Invalidated)

	labels[&stubs.Resume] = a.Here()
	a.restore(atExits)
	labels[&stubs.Return] = a.Here()
	a.Move(AX, InContext(abi.ContextResult))
	a.Ret()

	labels[&stubs.Exit] = a.Here()
	a.save(atExits)
	stop(abi.Exited)

	labels[&stubs.Faulted] = a.Here()
	a.Unary(Push, W32, InContext(abi.ContextFault))
	a.save(atExits)
	stop(abi.Faulted)

	labels[&stubs.Helped] = a.Here()
	a.restore(General)
	a.Move(AX, InContext(abi.ContextResult))
	a.Imm(Cmp, W8, InContext(abi.ContextAnswer), 1)
	a.Ret()

	labels[&stubs.Help] = a.Here()
	a.takeQueuedSpan()
	a.save(General)
	a.Put(W64, InContext(abi.ContextOperands), AX)
	a.Put(W64, InContext(abi.ContextOperands+8), CX)
	a.Put(W32, InContext(abi.ContextHelper), DX)
	stop(abi.Helping)

	labels[&stubs.Interpret] = a.Here()
	a.Put(W64, InContext(abi.ContextCallee), AX)
	stop(abi.Calling)

	a.Bind(toGo)
	a.Put(W64, InContext(abi.ContextBudget), BudgetReg)
	for _, p := range pointers {
		a.Put(W64, InContext(p.ours), p.reg)
		a.Move(p.reg, InContext(p.inGo))
	}
	a.Unary(JumpVia, W32, InContext(abi.ContextGoPC))

	labels[&stubs.Subtype] = a.Here()
	a.subtypeStub()

	labels[&stubs.CountType] = a.Here()
	a.countTypeStub()

	a.Align()
	labels[&stubs.Spread] = a.Here()
	for i, r := range Arguments {
		a.Put(W64, At(FrameReg, 8*int32(i)), r)
	}
	a.Unary(JumpVia, W32, At(AX, abi.CodeCompiled))

	size := a.Layout()
	for address, label := range labels {
		*address = start + uintptr(a.Offset(label))
	}
	return a.Append(make([]byte, 0, size)), stubs
}

// takeQueuedSpan returns with the answer yes if the helper is [abi.RefillSpan] and a span is queued. Otherwise it
// goes on, and has changed only AX, which that helper ignores.
func (a *Assembler) takeQueuedSpan() {
	needsGo := a.NewLabel()
	a.Imm(Cmp, W32, R(DX), int32(abi.RefillSpan))
	a.JumpIf(NotEqual, needsGo)
	a.Move(AX, At(CX, abi.SpanQueued))
	a.Do(Test, W32, AX, R(AX))
	a.JumpIf(Equal, needsGo)
	a.Put(W64, At(CX, abi.SpanNext), AX)
	a.Do(Load, W32, AX, R(AX))
	link := Indexed(HeapReg, AX, 3, 0)
	a.Move(DX, link)
	a.Imm(Store, W64, link, 0)
	a.Put(W64, At(CX, abi.SpanQueued), DX)
	a.Do(Cmp, W32, AX, R(AX))
	a.Ret()
	a.Bind(needsGo)
}

// subtypeStub compares the class in AX with the one in DX. The flags say Equal if it is a subtype,
// Below if it is not, and Above if its dispatch cache does not know yet.
func (a *Assembler) subtypeStub() {
	deep, no, unknown := a.NewLabel(), a.NewLabel(), a.NewLabel()
	a.Do(Load, W32, CX, At(DX, abi.ClassDepth))
	a.Imm(Cmp, W32, R(CX), class.DisplaySize)
	a.JumpIf(AboveOrEqual, deep)
	a.Do(Cmp, W64, DX, Indexed(AX, CX, 3, abi.ClassDisplay))
	a.JumpIf(NotEqual, no)
	a.Ret()
	a.Bind(deep)
	a.Do(Load, W32, DX, At(DX, abi.ClassTest))
	a.ProbeCache(0, unknown)
	a.Imm(Cmp, W8, CacheEntry(abi.EntryIsSubtype), 1)
	a.Ret()
	for i, label := range [...]Label{no, unknown} {
		a.Bind(label)
		a.Const(AX, int64(2*i))
		a.Imm(Cmp, W32, R(AX), 1)
		a.Ret()
	}
}

// countTypeStub counts the object in AX, which may be null, in the ir.Types at CX. It destroys AX.
func (a *Assembler) countTypeStub() {
	count := func(offset int32) {
		a.Unary(Inc, W32, At(CX, offset))
		a.Ret()
	}
	isNull := a.NewLabel()
	a.Aside(isNull, func() { count(abi.TypesNulls) })
	a.Do(Test, W32, AX, R(AX))
	a.JumpIf(Equal, isNull)
	a.Do(Load, W32, AX, Indexed(HeapReg, AX, 3, abi.ObjectShape))
	for row := int32(0); row < abi.TypesOthers; row += abi.RowSize {
		found, differs, taken := a.NewLabel(), a.NewLabel(), a.NewLabel()
		a.Do(Cmp, W32, AX, At(CX, row+abi.RowClass))
		a.JumpIf(NotEqual, differs)
		a.Bind(found)
		count(row + abi.RowCount)
		a.Bind(differs)
		a.Imm(Cmp, W32, At(CX, row+abi.RowClass), 0)
		a.JumpIf(NotEqual, taken)
		a.Put(W32, At(CX, row+abi.RowClass), AX)
		a.Jump(found)
		a.Bind(taken)
	}
	count(abi.TypesOthers)
}
