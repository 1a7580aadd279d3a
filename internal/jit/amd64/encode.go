package amd64

import "encoding/binary"

// A Reg is a general or an SSE register.
type Reg uint8

// The registers. X0+n is XMMn.
const (
	AX Reg = iota
	CX
	DX
	BX
	SP
	BP
	SI
	DI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	X0
	X1

	NumRegs = 32

	absent Reg = 0xFF
)

// IsSSE reports whether r is an XMM register.
func (r Reg) IsSSE() bool { return r >= X0 }

// A Width is the size of an instruction's operands, as the logarithm of their bytes.
type Width uint8

// The widths. SSE instructions take W32 unless they have a general operand of 64 bits.
const (
	W8 Width = iota
	W16
	W32
	W64
)

// An Operand is a register or a place in memory.
type Operand struct {
	base, index Reg
	shift       uint8
	direct      bool
	offset      int32
}

// R is a register as an operand.
func R(r Reg) Operand { return Operand{base: r, index: absent, direct: true} }

// At is the memory at base + offset.
func At(base Reg, offset int32) Operand { return Operand{base: base, index: absent, offset: offset} }

// Indexed is the memory at base + index<<shift + offset.
func Indexed(base, index Reg, shift uint8, offset int32) Operand {
	return Operand{base: base, index: index, shift: shift, offset: offset}
}

// Scaled is the memory at index<<shift + offset.
func Scaled(index Reg, shift uint8, offset int32) Operand {
	return Indexed(absent, index, shift, offset)
}

// Register returns the register that the operand is, if it is one.
func (o Operand) Register() (Reg, bool) { return o.base, o.direct }

// From returns a place in memory less its base register, if that is the one given.
func (o Operand) From(base Reg) (Operand, bool) {
	return Scaled(o.index, o.shift, o.offset), o.base == base
}

// An Op is an instruction with a register and an operand: its prefix, escape and opcode bytes.
type Op uint32

// The register is the destination, except in the stores and exchanges.
const (
	Add   Op = 0x03
	Or    Op = 0x0B
	And   Op = 0x23
	Sub   Op = 0x2B
	Xor   Op = 0x33
	Cmp   Op = 0x3B
	Test  Op = 0x85
	Xchg  Op = 0x87
	Store Op = 0x89
	Load  Op = 0x8B
	Lea   Op = 0x8D
	Mul   Op = 0x0FAF
	Bsf   Op = 0x0FBC
	Bsr   Op = 0x0FBD
	Bt    Op = 0x0FA3 // The flags say Below if the operand has the bit that the register numbers.

	AddWithCarry Op = 0x13
	Popcnt       Op = 0xF30FB8

	ZeroExtend8  Op = 0x0FB6 | byteOperand
	SignExtend8  Op = 0x0FBE | byteOperand
	ZeroExtend16 Op = 0x0FB7
	SignExtend16 Op = 0x0FBF
	SignExtend32 Op = 0x63

	LockCmpxchg Op = 0xF00FB1
	LockXadd    Op = 0xF00FC1

	LoadSSE  Op = 0x660F6E // From memory or a general register.
	StoreSSE Op = 0x660F7E
	Load128  Op = 0x0F10
	Store128 Op = 0x0F11
	CopySSE  Op = 0x0F28
	AndSSE   Op = 0x0F54
	XorSSE   Op = 0x0F57

	// These are for doubles. See Single.
	SqrtF    Op = 0xF20F51
	AddF     Op = 0xF20F58
	MulF     Op = 0xF20F59
	ConvertF Op = 0xF20F5A // To the other precision.
	SubF     Op = 0xF20F5C
	DivF     Op = 0xF20F5E
	FromInt  Op = 0xF20F2A
	ToInt    Op = 0xF20F2C
	CompareF Op = 0x660F2E
	MaskF    Op = 0xF20FC2 // A constant follows, which is 0 to compare for equality.

	byteOperand Op = 1 << 24
)

// Single returns the form for floats of an instruction for doubles.
func (op Op) Single() Op {
	if op == CompareF {
		return op & 0xFFFF
	}
	return op | 0x010000
}

// For returns an instruction for doubles, or its form for floats.
func (op Op) For(single bool) Op {
	if single {
		return op.Single()
	}
	return op
}

// MoveIf returns the conditional move.
func MoveIf(c Cond) Op { return 0x0F40 + Op(c) }

// A Unary is an instruction with one operand: the opcode above its extension.
type Unary uint16

// The shifts are by CL, or by a constant in [Assembler.Shift].
const (
	Not     Unary = 0xF7<<3 | 2
	Neg     Unary = 0xF7<<3 | 3
	MulWide Unary = 0xF7<<3 | 5 // Signed, into DX and AX.
	Div     Unary = 0xF7<<3 | 7 // Signed.
	Inc     Unary = 0xFF << 3
	Dec     Unary = 0xFF<<3 | 1
	Call    Unary = 0xFF<<3 | 2
	JumpVia Unary = 0xFF<<3 | 4
	Push    Unary = 0xFF<<3 | 6
	Rol     Unary = 0xD3 << 3
	Ror     Unary = 0xD3<<3 | 1
	Shl     Unary = 0xD3<<3 | 4
	Shr     Unary = 0xD3<<3 | 5
	Sar     Unary = 0xD3<<3 | 7
)

// A Cond is a condition on the flags.
type Cond uint8

// The conditions. Below and Above are unsigned.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveOrEqual
	Equal
	NotEqual
	BelowOrEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterOrEqual
	LessOrEqual
	Greater
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Do emits an instruction with a register and an operand.
func (a *Assembler) Do(op Op, w Width, r Reg, o Operand) {
	code := a.code
	if w == W16 {
		code = append(code, 0x66)
	}
	if prefix := byte(op >> 16); prefix != 0 {
		code = append(code, prefix)
	}
	rex := byte(r & 8 >> 1)
	if o.base != absent {
		rex |= byte(o.base & 8 >> 3)
	}
	if o.index != absent {
		rex |= byte(o.index & 8 >> 2)
	}
	if w == W64 {
		rex |= 8
	}
	// Without a prefix, the byte registers from 4 up would be AH to BH.
	if rex != 0 || w == W8 && r >= SP || (w == W8 || op&byteOperand != 0) && o.direct && o.base >= SP {
		code = append(code, 0x40|rex)
	}
	if escape := byte(op >> 8); escape != 0 {
		code = append(code, escape)
	}
	if w == W8 {
		op &^= 1
	}
	a.code = o.encode(append(code, byte(op)), byte(r&7<<3))
}

// encode appends the ModRM byte and what follows it.
func (o Operand) encode(code []byte, reg byte) []byte {
	const hasSIB, noIndex, noBase = 4, 4, 5
	base, index := byte(o.base&7), byte(noIndex)
	if o.index != absent {
		index = byte(o.index & 7)
	}
	var mode byte
	switch {
	case o.direct:
		return append(code, 0xC0|reg|base)
	case o.base == absent:
		return append32(append(code, reg|hasSIB, o.shift<<6|index<<3|noBase), o.offset)
	case !fitsByte(o.offset):
		mode = 0x80
	case o.offset != 0 || base == noBase:
		mode = 0x40
	}
	if o.index != absent || base == hasSIB {
		code = append(code, mode|reg|hasSIB, o.shift<<6|index<<3|base)
	} else {
		code = append(code, mode|reg|base)
	}
	switch mode {
	case 0x40:
		return append(code, byte(o.offset))
	case 0x80:
		return append32(code, o.offset)
	}
	return code
}

func fitsByte(k int32) bool { return k == int32(int8(k)) }

func append32(code []byte, k int32) []byte { return binary.LittleEndian.AppendUint32(code, uint32(k)) }

// Imm emits Store, or an instruction from Add to Cmp, with a constant as its source.
func (a *Assembler) Imm(op Op, w Width, o Operand, k int32) {
	size := min(w, W32)
	switch {
	case op == Store:
		a.Do(0xC7, w, 0, o)
	case w != W8 && fitsByte(k):
		a.Do(0x83, w, Reg(op>>3), o)
		size = W8
	default:
		a.Do(0x81, w, Reg(op>>3), o)
	}
	a.code = append32(a.code, k)[:len(a.code)+1<<size]
}

// TestBits sets the flags as And with a constant would.
func (a *Assembler) TestBits(w Width, o Operand, k int32) {
	a.Do(0xF7, w, 0, o)
	a.code = append32(a.code, k)
}

// MulImm emits r = o * k.
func (a *Assembler) MulImm(w Width, r Reg, o Operand, k int32) {
	a.Do(0x69, w, r, o)
	a.code = append32(a.code, k)
}

// Unary emits an instruction with one operand. Calls, jumps and pushes take W32.
func (a *Assembler) Unary(op Unary, w Width, o Operand) { a.Do(Op(op>>3), w, Reg(op&7), o) }

// Shift emits a shift or rotation by a constant.
func (a *Assembler) Shift(op Unary, w Width, r Reg, by uint8) {
	a.Do(0xC1, w, Reg(op&7), R(r))
	a.code = append(a.code, by)
}

// Const loads a general register, and leaves the flags alone.
func (a *Assembler) Const(r Reg, k int64) {
	switch {
	case k == int64(uint32(k)):
		if r >= R8 {
			a.code = append(a.code, 0x41)
		}
		a.code = append32(append(a.code, 0xB8|byte(r&7)), int32(k))
	case k == int64(int32(k)):
		a.Imm(Store, W64, R(r), int32(k))
	default:
		a.code = binary.LittleEndian.AppendUint64(append(a.code, 0x48|byte(r>>3), 0xB8|byte(r&7)), uint64(k))
	}
}

// Move copies 64 bits into a register of either sort, and leaves the flags alone.
func (a *Assembler) Move(to Reg, from Operand) {
	sse := from.direct && from.base.IsSSE()
	switch {
	case from == R(to):
	case to.IsSSE() && sse:
		a.Do(CopySSE, W32, to, from)
	case to.IsSSE():
		a.Do(LoadSSE, W64, to, from)
	case sse:
		a.Do(StoreSSE, W64, from.base, R(to))
	default:
		a.Do(Load, W64, to, from)
	}
}

// Put stores a register of either sort.
func (a *Assembler) Put(w Width, to Operand, from Reg) {
	if from.IsSSE() {
		a.Do(StoreSSE, w, from, to)
	} else {
		a.Do(Store, w, from, to)
	}
}

// Set makes the low byte of r 1 if the condition holds, and else 0.
func (a *Assembler) Set(c Cond, r Reg) { a.Do(0x0F90+Op(c)|byteOperand, W32, 0, R(r)) }

// SwapBytes reverses the bytes of a register below R8.
func (a *Assembler) SwapBytes(w Width, r Reg) {
	if w == W64 {
		a.code = append(a.code, 0x48)
	}
	a.code = append(a.code, 0x0F, 0xC8|byte(r))
}

// A Rounding is a direction to round in.
type Rounding uint8

// The roundings.
const (
	ToNearest Rounding = iota
	Down
	Up
)

// Round rounds the double in a register to an integer.
func (a *Assembler) Round(r Reg, mode Rounding) {
	a.Do(0x660F3A, W32, r, R(r))
	modRM := len(a.code) - 1
	a.code = append(a.code[:modRM], 0x0B, a.code[modRM], byte(mode))
}

// ExtendAX fills DX with the sign of AX.
func (a *Assembler) ExtendAX(w Width) {
	if w == W64 {
		a.code = append(a.code, 0x48)
	}
	a.code = append(a.code, 0x99)
}

// Fence orders earlier stores before later loads, by a locked addition of nothing to the stack.
func (a *Assembler) Fence() {
	a.code = append(a.code, 0xF0)
	a.Imm(Add, W32, At(SP, -8), 0)
}

// Ret returns.
func (a *Assembler) Ret() { a.code = append(a.code, 0xC3) }
