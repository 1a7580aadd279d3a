package arm64

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
	"gojava/internal/thread"
)

// This file has the operations of Java that take several instructions. They may destroy any of the temporary registers.

// Point gives the address of an object.
func (a *Assembler) Point(to, object Reg) { a.AddScaled(to, HeapReg, object, heap.RefShift) }

// Field loads a field of an object into a general register, with its last instruction. It destroys no other.
func (a *Assembler) Field(w Width, to, object Reg, offset int32) {
	a.Point(to, object)
	a.At(Load, w, to, to, offset)
}

// ClassByID turns an ID into a pointer to its class. It destroys no other register.
func (a *Assembler) ClassByID(r Reg) {
	a.InContext(Load, W64, far, abi.ContextClasses)
	a.Indexed(Load, W64, r, far, r)
}

// ClassOf points to the class of an object. It destroys no other register.
func (a *Assembler) ClassOf(to, object Reg) {
	a.Field(W32, to, object, abi.ObjectShape)
	a.ClassByID(to)
}

// Barrier dirties the card of the reference just stored at the address in T0. It destroys T0 and T1.
func (a *Assembler) Barrier() {
	a.Do(Sub, W64, T0, T0, HeapReg)
	a.Shift(Ushr, W64, T0, T0, heap.CardShift)
	a.Do(Add, W64, T0, T0, HeapReg)
	a.Const(W32, T1, heap.CardDirty)
	a.At(Store, W8, T1, T0, abi.CardTable)
}

// ProbeCache searches the dispatch cache of the class in T0 for the selector in T1, and points T0 to its entry.
// It destroys X0 too.
func (a *Assembler) ProbeCache(miss Label) {
	const selector, table, mask, index, key = T1, T2, T3, T4, X0
	a.At(Load, W64, table, T0, abi.ClassCache)
	a.At(Load, W32, mask, table, abi.EntryKey)
	a.Imm(Add, W64, table, table, int64(abi.EntrySize))
	a.Do(And, W32, index, selector, mask)
	probe := a.Here()
	a.AddScaled(T0, table, index, 4)
	a.LoadAcquire(W32, key, T0)
	a.Compare(W32, key, selector)
	a.JumpIf(NotEqual, a.Aside(func() {
		a.JumpIfZero(W32, key, miss)
		a.Imm(Add, W32, index, index, 1)
		a.Do(And, W32, index, index, mask)
		a.Jump(probe)
	}))
}

// ProbeCache takes an entry's address for that of its key.
var _ = [1]struct{}{}[abi.EntryKey]

// MemberCode points T0 to the class.Code that a MemberName or a method handle calls. If the receiver is not ZR,
// the method is selected in that. It jumps to slow if the runtime must find the code.
func (a *Assembler) MemberCode(layout class.HandleLayout, isHandle bool, member, receiver Reg, slow Label) {
	if isHandle {
		a.Field(W32, T0, member, int32(layout.Form))
		a.Field(W32, T0, T0, int32(layout.Entry))
		member = T0
	}
	a.Field(W64, T0, member, int32(layout.Target)) // A MethodID.
	a.Unary(ZeroExtend16, W32, T1, T0)
	a.Imm(Mul, W32, T1, T1, int64(abi.MethodSize))
	a.Shift(Ushr, W64, T0, T0, 16)
	a.ClassByID(T0)
	a.At(Load, W64, T0, T0, abi.ClassMethods)
	a.Do(Add, W64, T0, T0, T1)
	if receiver == ZR {
		a.At(Load, W64, T0, T0, abi.MethodTranslated)
		a.JumpIfZero(W64, T0, slow)
		return
	}
	a.At(Load, W32, T1, T0, abi.MethodSelector)
	a.JumpIfZero(W32, T1, slow)
	a.ClassOf(T0, receiver)
	a.ProbeCache(slow)
	a.At(Load, W64, T0, T0, abi.EntryCode)
}

// The registers of a change to a lock word. See package thread for that.
const lockAddress, lockID, oldLock, newLock, lockCount = T0, T1, T2, T3, T4

// MonitorEnter enters the monitor of an object that is not null, or jumps to slow if the runtime must block.
func (a *Assembler) MonitorEnter(object Reg, slow Label) {
	a.changeLock(object, abi.TryLock, slow, func(store Label) {
		a.Move(newLock, lockID)
		a.JumpIfZero(W32, oldLock, store)
		a.Imm(Add, W32, newLock, oldLock, 1)
		a.Do(Sub, W32, lockCount, oldLock, lockID)
	})
}

// MonitorExit undoes [Assembler.MonitorEnter]. It jumps to slow if the runtime must throw.
func (a *Assembler) MonitorExit(object Reg, slow Label) {
	a.changeLock(object, abi.TryUnlock, slow, func(store Label) {
		a.Do(Sub, W32, newLock, oldLock, lockID)
		a.JumpIfZero(W32, newLock, store)
		a.Imm(Sub, W32, lockCount, newLock, 1)
		a.Imm(Sub, W32, newLock, oldLock, 1)
	})
}

// changeLock stores the word that change works out, or else asks the helper. Unless the lock is or becomes free,
// change gives the lower of the old and new counts, which must leave room for the higher.
func (a *Assembler) changeLock(object Reg, helper abi.Helper, slow Label, change func(store Label)) {
	store, done := a.NewLabel(), a.NewLabel()
	a.Point(lockAddress, object)
	a.Imm(Add, W64, lockAddress, lockAddress, abi.ObjectLock)
	a.InContext(Load, W32, lockID, abi.ContextLockID)
	again := a.Here()
	a.LoadExclusive(W32, oldLock, lockAddress)
	change(store)
	a.CompareImm(W32, lockCount, thread.MostNested)
	a.JumpIf(AboveOrEqual, a.Aside(func() {
		a.Move(X0, object)
		a.CallHelper(helper)
		a.JumpIf(Equal, done)
		a.Jump(slow)
	}))
	a.Bind(store)
	a.StoreExclusive(W32, X0, newLock, lockAddress)
	a.JumpUnlessZero(W32, X0, again)
	a.Bind(done)
}

// Count adds to the 32 bits at an offset from T0, and leaves the sum in T1.
func (a *Assembler) Count(offset int32, change int64) {
	a.At(Load, W32, T1, T0, offset)
	a.Imm(Add, W32, T1, T1, change)
	a.At(Store, W32, T1, T0, offset)
}

// A switch gets a table if it has this many keys, and if they are at most so far apart on average.
const shortestTable, sparsestTable = 5, 8

// Switch jumps to the label of a key, among some that ascend.
func (a *Assembler) Switch(key Reg, keys []int32, labels []Label, otherwise Label) {
	n := len(keys)
	switch {
	case n < shortestTable:
		for i, k := range keys {
			a.CompareImm(W32, key, int64(k))
			a.JumpIf(Equal, labels[i])
		}
		a.Jump(otherwise)
	case int64(keys[n-1])-int64(keys[0]) < int64(n)*sparsestTable:
		table := a.NewLabel()
		a.Imm(Sub, W32, T0, key, int64(keys[0]))
		a.CompareImm(W32, T0, int64(keys[n-1]-keys[0]))
		a.JumpIf(Above, otherwise)
		a.AddressOf(T1, table)
		a.AddScaled(T1, T1, T0, 2)
		a.JumpVia(T1)
		a.Bind(table)
		for i, k := range keys {
			for range k - keys[max(i-1, 0)] - 1 {
				a.Jump(otherwise)
			}
			a.Jump(labels[i])
		}
	default:
		upper := a.NewLabel()
		a.CompareImm(W32, key, int64(keys[n/2]))
		a.JumpIf(GreaterOrEqual, upper)
		a.Switch(key, keys[:n/2], labels[:n/2], otherwise)
		a.Bind(upper)
		a.Switch(key, keys[n/2:], labels[n/2:], otherwise)
	}
}
