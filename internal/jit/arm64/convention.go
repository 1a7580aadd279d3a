package arm64

import "gojava/internal/jit/abi"

// The registers that a call keeps. The callee's Code is passed in X0, and the result comes back there.
const (
	StackReg   Reg = 23 // The latest control word.
	FrameReg   Reg = 24 // The window of the running method, or of the outermost if it is inlined.
	BudgetReg  Reg = 25 // Counts calls and turns of loops down to the next poll.
	HeapReg    Reg = 26
	ContextReg Reg = 27
)

// These, X0, LR, V0 and V1 are for use within one instruction of the compiler's. No stop keeps them.
const (
	T0 Reg = 16
	T1 Reg = 19
	T2 Reg = 20
	T3 Reg = 21
	T4 Reg = 22

	far Reg = 17 // The assembler's own, for a constant or an offset that does not fit its instruction.
)

// Arguments are the registers in which the first arguments of a call are passed, from X1 on.
const Arguments = 6

// firstFloating is the number in a frame.Registers of the first floating-point register.
const firstFloating = 16

// Numbered returns the register that has a number in a frame.Registers, which holds X0 to X15 and V16 to V31.
func Numbered(n uint8) Reg {
	if n >= firstFloating {
		return V0 + Reg(n)
	}
	return Reg(n)
}

// InContext accesses a field of the thread's [abi.Context].
func (a *Assembler) InContext(op Access, w Width, r Reg, offset int32) {
	a.At(op, w, r, ContextReg, offset)
}

// InWindow accesses a register of the current window.
func (a *Assembler) InWindow(op Access, w Width, r Reg, index int) {
	a.At(op, w, r, FrameReg, 8*int32(index))
}

// CallStub calls the stub whose address is at an offset in the context.
func (a *Assembler) CallStub(offset int32) {
	a.InContext(Load, W64, LR, offset)
	a.CallVia(LR)
}

// Decline passes a call on to the interpreter. It has done nothing yet, and still has its Code in X0.
func (a *Assembler) Decline() {
	a.InContext(Load, W64, T0, abi.StubInterpret)
	a.JumpVia(T0)
}

// Return returns from a method or a stub that has pushed the link register.
func (a *Assembler) Return() {
	a.Pop(LR)
	a.Ret()
}

// CallHelper has Go run a helper on X0 and T0. Then X0 has the result, and the flags say Equal if the answer is yes.
func (a *Assembler) CallHelper(h abi.Helper) {
	a.Const(W32, T1, int64(h))
	a.CallStub(abi.StubHelp)
}
