package amd64

import "gojava/internal/jit/abi"

// Where a ucontext_t, which a signal handler gets in DX, has the interrupted registers.
const (
	interruptedR15 = 96
	interruptedPC  = 168
)

// FaultHandler returns the code of a signal handler. It sends a thread that faulted in a range of code
// to the stub for that, and passes any other signal to the next handler.
func FaultHandler(start uintptr, size int32, stubs *abi.Stubs, next uintptr) []byte {
	a := new(Assembler)
	a.Reset()
	elsewhere := a.NewLabel()
	a.Const(AX, -int64(start))
	a.Do(Add, W64, AX, At(DX, interruptedPC))
	a.Imm(Cmp, W64, R(AX), size)
	a.JumpIf(AboveOrEqual, elsewhere)
	a.Move(AX, At(DX, interruptedPC))
	a.Move(CX, At(DX, interruptedR15))
	a.Put(W64, At(CX, abi.ContextFault), AX)
	a.Const(AX, int64(stubs.Faulted))
	a.Put(W64, At(DX, interruptedPC), AX)
	a.Ret()
	a.Bind(elsewhere)
	a.Const(AX, int64(next))
	a.Unary(JumpVia, W32, R(AX))
	return a.Append(make([]byte, 0, a.Layout()))
}
