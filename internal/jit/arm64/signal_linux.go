package arm64

import "gojava/internal/jit/abi"

// Where a ucontext_t, which a signal handler gets in X2, has the interrupted registers.
const (
	interruptedX0 = 184
	interruptedPC = 440
)

// FaultHandler returns the code of a signal handler. It sends a thread that faulted in a range of code
// to the stub for that, and passes any other signal to the next handler.
func FaultHandler(start uintptr, size int32, stubs *abi.Stubs, next uintptr) []byte {
	const interrupted, pc, scratch = X0 + 2, X0 + 9, X0 + 10 // C's convention lets a callee destroy the last two.
	a := new(Assembler)
	a.Reset()
	a.At(Load, W64, pc, interrupted, interruptedPC)
	a.Imm(Sub, W64, scratch, pc, int64(start))
	a.CompareImm(W64, scratch, int64(size))
	a.JumpIf(AboveOrEqual, a.Aside(func() {
		a.Const(W64, T0, int64(next))
		a.JumpVia(T0)
	}))
	a.At(Load, W64, scratch, interrupted, interruptedX0+8*int32(ContextReg))
	a.At(Store, W64, pc, scratch, abi.ContextFault)
	a.Const(W64, scratch, int64(stubs.Faulted))
	a.At(Store, W64, scratch, interrupted, interruptedPC)
	a.Ret()
	return a.finish()
}
