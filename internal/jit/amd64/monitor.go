package amd64

import (
	"gojava/internal/jit/abi"
	"gojava/internal/thread"
)

// MonitorEnter enters the monitor of an object, or jumps to slow if the runtime must block. See package
// thread for the lock word.
//
// The object is not null, and its register is neither AX nor CX. The code destroys AX, CX and DX, even
// if the object is in DX. InUse is as for [Assembler.CallHelper].
func (a *Assembler) MonitorEnter(object Reg, inUse RegSet, slow Label) {
	a.Const(AX, 0)
	a.Do(Load, W32, CX, InContext(abi.ContextLockID))
	a.changeLock(object, 1, abi.TryLock, inUse, slow)
}

// MonitorExit undoes [Assembler.MonitorEnter], on the same terms. It jumps to slow if the runtime must throw.
func (a *Assembler) MonitorExit(object Reg, inUse RegSet, slow Label) {
	a.Const(CX, 0)
	a.Do(Load, W32, AX, InContext(abi.ContextLockID))
	a.changeLock(object, -1, abi.TryUnlock, inUse, slow)
}

// changeLock changes a lock word from AX to CX. Failing that, it adds change to the count of a thin lock
// that the thread holds, or else asks the helper.
func (a *Assembler) changeLock(object Reg, change int32, helper abi.Helper, inUse RegSet, slow Label) {
	word := Indexed(HeapReg, object, 3, abi.ObjectLock)
	nested, other, done := a.NewLabel(), a.NewLabel(), a.NewLabel()
	a.Do(LockCmpxchg, W32, CX, word)
	a.JumpIf(NotEqual, nested)
	a.Aside(nested, func() { // The lower of the old and new counts must leave room for the higher.
		a.Do(Lea, W32, CX, At(AX, min(change, 0)))
		a.Do(Sub, W32, CX, InContext(abi.ContextLockID))
		a.Imm(Cmp, W32, R(CX), thread.MostNested)
		a.JumpIf(AboveOrEqual, other)
		a.Do(Lea, W32, CX, At(AX, change))
		a.Do(LockCmpxchg, W32, CX, word)
		a.JumpIf(Equal, done)
		a.Bind(other)
		a.Move(AX, R(object))
		a.CallHelper(helper, inUse)
		a.JumpIf(Equal, done)
		a.Jump(slow)
	})
	a.Bind(done)
}
