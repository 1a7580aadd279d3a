package amd64

import (
	"math/bits"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
)

// This file has the operations of Java that take several instructions, for both compilers.

// Widening returns the instruction that loads a value into a general register.
func Widening(kind classfile.Kind) Op {
	switch kind {
	case classfile.Boolean, classfile.Byte:
		return SignExtend8
	case classfile.Char:
		return ZeroExtend16
	case classfile.Short:
		return SignExtend16
	}
	return Load
}

// Barrier dirties the card of a reference just stored. It destroys the scratch register, which the slot may use.
func (a *Assembler) Barrier(scratch Reg, slot Operand) {
	shift := uint8(heap.CardShift)
	if slot.base == HeapReg && slot.index != absent && slot.shift == heap.RefShift && slot.offset >= 0 { // A shorter instruction.
		shift -= heap.RefShift
		a.Do(Lea, W64, scratch, At(slot.index, slot.offset>>heap.RefShift))
	} else if offset, ok := slot.From(HeapReg); ok {
		a.Do(Lea, W64, scratch, offset)
	} else {
		a.Do(Lea, W64, scratch, slot)
		a.Do(Sub, W64, scratch, R(HeapReg))
	}
	a.Shift(Shr, W64, scratch, shift)
	a.Imm(Store, W8, Indexed(HeapReg, scratch, 0, abi.CardTable), heap.CardDirty)
}

// JumpIfYoung jumps if an object needs no barrier. Marks is [heap.Heap.MarksOffset]. It destroys the scratch register.
func (a *Assembler) JumpIfYoung(scratch, object Reg, marks int32, young Label) {
	a.Do(Load, W32, scratch, R(object))
	a.Shift(Shr, W32, scratch, 5)
	a.Do(Load, W32, scratch, Indexed(HeapReg, scratch, 2, marks))
	a.Do(Bt, W32, object, R(scratch))
	a.JumpIf(AboveOrEqual, young)
}

// Divide divides AX by a register that is not zero, AX or DX. It returns which of those two has the result,
// and destroys the other. It takes -1 apart, since the processor faults on MIN_VALUE / -1.
func (a *Assembler) Divide(w Width, divisor Reg, isRemainder bool) Reg {
	negate, done := a.NewLabel(), a.NewLabel()
	a.Aside(negate, func() {
		a.Unary(Neg, w, R(AX))
		a.Const(DX, 0)
		a.Jump(done)
	})
	a.Imm(Cmp, w, R(divisor), -1)
	a.JumpIf(Equal, negate)
	a.ExtendAX(w)
	a.Unary(Div, w, R(divisor))
	a.Bind(done)
	if isRemainder {
		return DX
	}
	return AX
}

// DividesQuickly reports whether [Assembler.DivideBy] takes a divisor.
func DividesQuickly(w Width, k int64) bool { return k > 1 || w == W32 && k != 0 }

// DivideBy divides by multiplying (Granlund and Montgomery 1994, theorem 5.1), and returns the register with the
// result. It destroys AX, CX and DX. A long dividend is in neither AX nor DX.
func (a *Assembler) DivideBy(w Width, dividend Operand, k int64, isRemainder bool) Reg {
	if w == W64 {
		return a.divideLongBy(dividend, k, isRemainder)
	}
	size := max(k, -k)
	shift := 31 + bits.Len64(uint64(size-1))
	a.Do(SignExtend32, W64, DX, dividend)
	a.Const(AX, 1<<shift/size+1)
	a.Do(Mul, W64, AX, R(DX))
	a.Shift(Sar, W64, AX, uint8(shift))
	a.Move(CX, R(DX))
	a.Shift(Sar, W32, CX, 31)
	a.Do(Sub, W32, AX, R(CX))
	if isRemainder {
		a.MulImm(W32, AX, R(AX), int32(size))
		a.Do(Sub, W32, DX, R(AX))
		return DX
	}
	if k < 0 {
		a.Unary(Neg, W32, R(AX))
	}
	return AX
}

// divideLongBy has a factor of 65 bits, the highest of which is an addition.
func (a *Assembler) divideLongBy(dividend Operand, k int64, isRemainder bool) Reg {
	shift := uint8(bits.Len64(uint64(k-1)) - 1)
	factor, _ := bits.Div64(1<<shift, 0, uint64(k))
	a.Const(AX, int64(factor+1))
	a.Unary(MulWide, W64, dividend)
	a.Do(Add, W64, DX, dividend)
	a.Shift(Sar, W64, DX, shift)
	a.Move(AX, dividend)
	a.Shift(Shr, W64, AX, 63)
	a.Do(Add, W64, DX, R(AX))
	if isRemainder {
		a.Const(AX, -k)
		a.Do(Mul, W64, DX, R(AX))
		a.Do(Add, W64, DX, dividend)
	}
	return DX
}

// Remainder makes X0 its remainder by X1, given what calls [abi.Remainder]. It destroys AX and CX.
func (a *Assembler) Remainder(single bool, help func()) {
	for i := range Reg(2) {
		if single {
			a.Do(ConvertF.Single(), W32, X0+i, R(X0+i))
		}
		a.Move(AX+i, R(X0+i))
	}
	help()
	a.Move(X0, R(AX))
	if single {
		a.Do(ConvertF, W32, X0, R(X0))
	}
}

// Truncate converts a float or a double to an integer in AX, and destroys X1. The processor gives MIN_VALUE for all
// that is out of range, where Java saturates, and gives 0 for NaN (JVMS §2.8.3).
func (a *Assembler) Truncate(w Width, source Reg, single bool) {
	extreme, done := a.NewLabel(), a.NewLabel()
	a.Do(ToInt.For(single), w, AX, R(source))
	a.Imm(Cmp, w, R(AX), 1)
	a.JumpIf(Overflow, extreme)
	a.Aside(extreme, func() {
		a.Do(XorSSE, W32, X1, R(X1))
		a.Do(CompareF.For(single), W32, X1, R(source))
		a.JumpIf(Above, done)
		a.Unary(Not, w, R(AX))
		a.JumpIf(NoParity, done)
		a.Const(AX, 0)
		a.Jump(done)
	})
	a.Bind(done)
}

// A switch gets a table if it has this many keys, and if they are at most so far apart on average.
const shortestTable, sparsestTable = 5, 8

// Switch jumps to the label of a key, among some that ascend. It may destroy AX and CX.
func (a *Assembler) Switch(key Reg, keys []int32, labels []Label, otherwise Label) {
	n := len(keys)
	switch {
	case n < shortestTable:
		for i, k := range keys {
			a.Imm(Cmp, W32, R(key), k)
			a.JumpIf(Equal, labels[i])
		}
		a.Jump(otherwise)
	case int64(keys[n-1])-int64(keys[0]) < int64(n)*sparsestTable:
		table := make([]Label, keys[n-1]-keys[0]+1)
		for i := range table {
			table[i] = otherwise
		}
		for i, k := range keys {
			table[k-keys[0]] = labels[i]
		}
		a.Do(Lea, W32, AX, At(key, -keys[0]))
		a.Imm(Cmp, W32, R(AX), int32(len(table)))
		a.JumpIf(AboveOrEqual, otherwise)
		a.JumpTable(table)
	default:
		upper := a.NewLabel()
		a.Imm(Cmp, W32, R(key), keys[n/2])
		a.JumpIf(GreaterOrEqual, upper)
		a.Switch(key, keys[:n/2], labels[:n/2], otherwise)
		a.Bind(upper)
		a.Switch(key, keys[n/2:], labels[n/2:], otherwise)
	}
}

// NoReg is the absence of a register.
const NoReg = absent

// MemberCode points AX to the class.Code that the MemberName or the method handle in DX calls. If the receiver is
// not NoReg, the method is selected in that. It destroys CX and DX, and jumps to slow if the runtime must find the code.
func (a *Assembler) MemberCode(layout class.HandleLayout, isHandle bool, receiver Reg, slow Label) {
	field := func(object Reg, offset heap.Offset) Operand {
		return Indexed(HeapReg, object, heap.RefShift, int32(offset))
	}
	if isHandle {
		a.Do(Load, W32, DX, field(DX, layout.Form))
		a.Do(Load, W32, DX, field(DX, layout.Entry))
	}
	a.Move(AX, field(DX, layout.Target)) // A MethodID.
	a.Do(ZeroExtend16, W32, DX, R(AX))
	a.MulImm(W32, DX, R(DX), abi.MethodSize)
	a.Shift(Shr, W64, AX, 16)
	a.Move(CX, InContext(abi.ContextClasses))
	a.Move(AX, Indexed(CX, AX, 3, 0))
	a.Do(Add, W64, DX, At(AX, abi.ClassMethods))
	if receiver == NoReg {
		a.Move(AX, At(DX, abi.MethodTranslated))
		a.Do(Test, W64, AX, R(AX))
		a.JumpIf(Equal, slow)
		return
	}
	a.Do(Load, W32, DX, At(DX, abi.MethodSelector))
	a.Do(Test, W32, DX, R(DX))
	a.JumpIf(Equal, slow)
	a.Do(Load, W32, AX, field(receiver, abi.ObjectShape))
	a.Move(AX, Indexed(CX, AX, 3, 0))
	a.ProbeCache(0, slow)
	a.Move(AX, CacheEntry(abi.EntryCode))
}
