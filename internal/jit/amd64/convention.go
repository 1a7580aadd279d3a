package amd64

import (
	"math/bits"

	"gojava/internal/jit/abi"
)

// The registers that a call keeps. The callee's Code is passed in AX, and the result comes back there.
const (
	FrameReg   = BP  // The window of the running method, or of the outermost if it is inlined.
	BudgetReg  = R13 // Counts calls and turns of loops down to the next poll.
	HeapReg    = R14
	ContextReg = R15
)

// A RegSet is a set of registers.
type RegSet uint32

// The registers that may hold values at an exit. AX, CX, DX, X0 and X1 are for use within one instruction.
const (
	General     RegSet = 1<<BX | 1<<SI | 1<<DI | 1<<R8 | 1<<R9 | 1<<R10 | 1<<R11 | 1<<R12
	Floating    RegSet = 0xFFFC << X0
	Allocatable        = General | Floating
)

// Arguments are the registers in which optimised code passes the first arguments of a call.
var Arguments = [...]Reg{SI, DI, R8, R9, R10, R11}

// atExits has the registers that optimised code may have values or an operand in too.
const atExits = Allocatable | 1<<AX | 1<<CX | 1<<DX

// Has reports whether r is in the set.
func (s RegSet) Has(r Reg) bool { return s>>r&1 != 0 }

// First returns the lowest register of a set that is not empty.
func (s RegSet) First() Reg { return Reg(bits.TrailingZeros32(uint32(s))) }

// All yields the registers in ascending order.
func (s RegSet) All(yield func(Reg) bool) {
	for ; s != 0 && yield(s.First()); s &= s - 1 {
	}
}

// InContext is a field of the thread's [abi.Context].
func InContext(offset int32) Operand { return At(ContextReg, offset) }

// Saved is where a register is kept while Go runs.
func Saved(r Reg) Operand { return InContext(abi.ContextRegisters + 8*int32(r)) }

func (a *Assembler) save(registers RegSet) {
	for r := range registers.All {
		a.Put(W64, Saved(r), r)
	}
}

func (a *Assembler) restore(registers RegSet) {
	for r := range registers.All {
		a.Move(r, Saved(r))
	}
}

// CallStub calls the stub whose address is at an offset in the context.
func (a *Assembler) CallStub(offset int32) { a.Unary(Call, W32, InContext(offset)) }

// CallHelper has Go run a helper on AX and CX. Then AX has the result, and the flags say Equal if the
// answer is yes. It keeps the General registers, and those of the Floating ones that are in use.
func (a *Assembler) CallHelper(h abi.Helper, inUse RegSet) {
	a.save(inUse & Floating)
	a.Const(DX, int64(h))
	a.CallStub(abi.StubHelp)
	a.restore(inUse & Floating)
}

// CacheEntry is a field of the entry that [Assembler.ProbeCache] has found.
func CacheEntry(offset int32) Operand { return Indexed(AX, CX, 3, abi.EntrySize+offset) }

// ProbeCache searches the dispatch cache of the class in AX for a selector, or if that is zero for the
// one in DX. It destroys AX and CX.
func (a *Assembler) ProbeCache(selector uint32, miss Label) {
	key := CacheEntry(abi.EntryKey)
	a.Move(AX, At(AX, abi.ClassCache))
	if selector != 0 {
		a.Const(CX, int64(selector))
	} else {
		a.Move(CX, R(DX))
	}
	probe, collision := a.Here(), a.NewLabel()
	a.Do(And, W32, CX, At(AX, abi.EntryKey))
	a.Do(Add, W32, CX, R(CX)) // An entry takes two words.
	if selector != 0 {
		a.Imm(Cmp, W32, key, int32(selector))
	} else {
		a.Do(Cmp, W32, DX, key)
	}
	a.JumpIf(NotEqual, collision)
	a.Aside(collision, func() {
		a.Imm(Cmp, W32, key, 0)
		a.JumpIf(Equal, miss)
		a.Shift(Shr, W32, CX, 1)
		a.Imm(Add, W32, R(CX), 1)
		a.Jump(probe)
	})
}
