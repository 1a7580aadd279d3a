package arm64

import "math/bits"

// A Reg is a general or a floating-point register.
type Reg uint8

// The registers. X0+n is Xn, and V0+n is Vn. ZR is no base of an address, and no operand beside a constant.
const (
	X0 Reg = 0
	LR Reg = 30
	ZR Reg = 31
	V0 Reg = 32
	V1 Reg = 33
)

// IsFloating reports whether r is a floating-point register.
func (r Reg) IsFloating() bool { return r >= V0 }

func (r Reg) at(shift uint8) uint32 { return uint32(r&31) << shift }

// A Width is the size of an instruction's operands, as the logarithm of their bytes.
type Width uint8

// The widths. Only accesses to memory have the first two.
const (
	W8 Width = iota
	W16
	W32
	W64
)

// Bits returns the size in bits.
func (w Width) Bits() uint32 { return 8 << w }

// An Op is an instruction on registers, in its form for 32 bits.
type Op uint32

// The ops with two sources.
const (
	Add         Op = 0x0B000000
	Sub         Op = 0x4B000000
	SubFlags    Op = 0x6B000000
	And         Op = 0x0A000000
	Or          Op = 0x2A000000
	Xor         Op = 0x4A000000
	AndFlags    Op = 0x6A000000
	Mul         Op = 0x1B007C00
	MulHigh     Op = 0x9B407C00 // Of longs.
	Div         Op = 0x1AC00C00 // As Java's, MIN_VALUE / -1 included.
	Shl         Op = 0x1AC02000
	Ushr        Op = 0x1AC02400
	Shr         Op = 0x1AC02800
	RotateRight Op = 0x1AC02C00

	MulF Op = 0x1E200800
	DivF Op = 0x1E201800
	AddF Op = 0x1E202800
	SubF Op = 0x1E203800
)

// The ops with one source.
const (
	ReverseBits    Op = 0x5AC00000
	ReverseBytes32 Op = 0x5AC00800
	ReverseBytes64 Op = 0xDAC00C00
	LeadingZeros   Op = 0x5AC01000
	SignExtend8    Op = 0x13001C00 // These three take W32.
	SignExtend16   Op = 0x13003C00
	ZeroExtend16   Op = 0x53003C00
	SignExtend32   Op = 0x93407C00

	AbsF     Op = 0x1E20C000
	NegF     Op = 0x1E214000
	SqrtF    Op = 0x1E21C000
	RintF    Op = 0x1E244000
	CeilF    Op = 0x1E24C000
	FloorF   Op = 0x1E254000
	ToDouble Op = 0x1E22C000 // These two take the width of their source.
	ToFloat  Op = 0x1E624000

	copyF Op = 0x1E204000
)

// The ops of [Assembler.Choose], which give their first source if a condition holds.
const (
	OrElse        Op = 0x1A800000
	OrElseNext    Op = 0x1A800400 // The second source plus one.
	OrElseNegated Op = 0x5A800400
	OrElseF       Op = 0x1E200C00
)

// The bits that make an instruction one for 64 bits.
const (
	longBit   = 1 << 31
	doubleBit = 1 << 22
)

func (op Op) sized(w Width) uint32 {
	switch {
	case w != W64:
		return uint32(op)
	case op>>24&0x1F == 0x1E: // It has a floating-point operand.
		return uint32(op) | doubleBit
	}
	return uint32(op) | longBit
}

// A Cond is a condition on the flags.
type Cond uint8

// The conditions. After a comparison of floats, Negative is less and BelowOrEqual is at most, while Less includes NaN.
const (
	Equal Cond = iota
	NotEqual
	AboveOrEqual
	Below
	Negative
	NotNegative
	_
	_
	Above
	BelowOrEqual
	GreaterOrEqual
	Less
	Greater
	LessOrEqual
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Do emits an op with two sources.
func (a *Assembler) Do(op Op, w Width, to, x, y Reg) {
	a.emit(op.sized(w) | y.at(16) | x.at(5) | to.at(0))
}

// Unary emits an op with one source.
func (a *Assembler) Unary(op Op, w Width, to, x Reg) { a.Do(op, w, to, x, 0) }

// Choose emits an op that gives x if a condition holds, and else something made of y.
func (a *Assembler) Choose(op Op, w Width, c Cond, to, x, y Reg) { a.Do(op|Op(c)<<12, w, to, x, y) }

// Set gives 1 if a condition holds, and else 0.
func (a *Assembler) Set(c Cond, to Reg) { a.Choose(OrElseNext, W32, c.Not(), to, ZR, ZR) }

// MulSub gives from - x*y.
func (a *Assembler) MulSub(w Width, to, from, x, y Reg) {
	a.Do(0x1B008000|Op(from.at(10)), w, to, x, y)
}

// AddScaled gives base + index<<shift. The index has 32 bits and no sign, and the shift is at most 4.
func (a *Assembler) AddScaled(to, base, index Reg, shift uint8) {
	a.Do(0x0B204000|Op(shift)<<10, W64, to, base, index)
}

// Compare sets the flags from two registers of either sort.
func (a *Assembler) Compare(w Width, x, y Reg) {
	if x.IsFloating() {
		a.Do(0x1E202000, w, 0, x, y)
	} else {
		a.Do(SubFlags, w, ZR, x, y)
	}
}

// Move copies 64 bits between registers of either sort.
func (a *Assembler) Move(to, from Reg) {
	switch {
	case to == from:
	case to.IsFloating() == from.IsFloating() && to.IsFloating():
		a.Unary(copyF, W64, to, from)
	default:
		a.Copy(W64, to, from)
	}
}

// Copy copies bits to or from a general register, and clears the rest.
func (a *Assembler) Copy(w Width, to, from Reg) {
	switch {
	case to.IsFloating():
		a.convert(0x1E270000, w, w, to, from)
	case from.IsFloating():
		a.convert(0x1E260000, w, w, to, from)
	default:
		a.Do(Or, w, to, ZR, from)
	}
}

// FromInteger converts an integer to a float or a double.
func (a *Assembler) FromInteger(float, integer Width, to, from Reg) {
	a.convert(0x1E220000, integer, float, to, from)
}

// ToInteger is the inverse. As in Java it saturates, and gives 0 for NaN (JVMS §2.8.3).
func (a *Assembler) ToInteger(integer, float Width, to, from Reg) {
	a.convert(0x1E380000, integer, float, to, from)
}

func (a *Assembler) convert(op Op, integer, float Width, to, from Reg) {
	if integer == W64 {
		op |= longBit
	}
	a.Unary(op, float, to, from)
}

// BitCount counts the ones of a general register. It destroys V0.
func (a *Assembler) BitCount(w Width, to, from Reg) {
	a.Copy(w, V0, from)
	a.emit(0x0E205800) // CNT V0.8B, V0.8B
	a.emit(0x0E31B800) // ADDV B0, V0.8B
	a.Copy(W32, to, V0)
}

// Shift emits Shl, Shr, Ushr or RotateRight by a constant, which it masks.
func (a *Assembler) Shift(op Op, w Width, to, x Reg, distance int64) {
	const signedField, unsignedField, extract = 0x13000000, 0x53000000, 0x13800000
	top := w.Bits() - 1
	n, word := uint32(distance)&top, x.at(5)|to.at(0)
	if w == W64 {
		word |= longBit | 1<<22
	}
	switch op {
	case Shl:
		a.emit(word | unsignedField | -n&top<<16 | (top-n)<<10)
	case Ushr:
		a.emit(word | unsignedField | n<<16 | top<<10)
	case Shr:
		a.emit(word | signedField | n<<16 | top<<10)
	default:
		a.emit(word | extract | x.at(16) | n<<10)
	}
}

// Imm is Do with a constant for its second source. If that does not fit, it destroys the register for far operands.
func (a *Assembler) Imm(op Op, w Width, to, x Reg, k int64) {
	if form, ok := withConstant(op, w, k); ok {
		a.emit(form | x.at(5) | to.at(0))
		return
	}
	a.Const(w, far, k)
	a.Do(op, w, to, x, far)
}

// CompareImm sets the flags as Compare would with a constant.
func (a *Assembler) CompareImm(w Width, x Reg, k int64) { a.Imm(SubFlags, w, ZR, x, k) }

// Fits reports whether [Assembler.Imm] takes one instruction.
func Fits(op Op, w Width, k int64) bool {
	_, ok := withConstant(op, w, k)
	return ok
}

func withConstant(op Op, w Width, k int64) (form uint32, ok bool) {
	const kinds, subtracts = 0xE0000000, 1 << 30 // The same bits tell the ops apart in both forms.
	kind := op.sized(w) & kinds
	switch op {
	case And, Or, Xor, AndFlags:
		mask, ok := bitmask(w, uint64(k))
		return kind | 0x12000000 | mask<<10, ok
	case Add, Sub, SubFlags:
		if w == W32 {
			k = int64(int32(k))
		}
		if k < 0 {
			k, kind = -k, kind^subtracts
		}
		if uint64(k) < 1<<12 {
			return kind | 0x11000000 | uint32(k)<<10, true
		}
		return kind | 0x11400000 | uint32(k>>12)<<10, k&^0xFFF000 == 0
	}
	return 0, false
}

// bitmask encodes a constant that repeats one run of ones, as the period, the length of the run and its rotation.
// In 32 bits, 0x0FF00FF0 has period 16, and 8 ones that are rotated right by 12.
func bitmask(w Width, k uint64) (encoding uint32, ok bool) {
	if w == W32 {
		k = k<<32 | uint64(uint32(k))
	}
	if k == 0 || ^k == 0 {
		return 0, false
	}
	rotation := bits.TrailingZeros64(k &^ bits.RotateLeft64(k, 1)) // To the start of a run.
	k = bits.RotateLeft64(k, -rotation)
	ones := bits.TrailingZeros64(^k)
	period := ones + bits.LeadingZeros64(k)
	if bits.RotateLeft64(k, period) != k {
		return 0, false
	}
	return uint32(period&64<<6 | -rotation&(period-1)<<6 | (-2*period|(ones-1))&63), true
}

// Const puts a constant in a general register, and leaves the flags alone.
func (a *Assembler) Const(w Width, to Reg, k int64) {
	const moveInverted, moveZeroed, moveKept Op = 0x12800000, 0x52800000, 0x72800000
	if w == W32 || k>>32 == 0 {
		w, k = W32, int64(int32(k))
	}
	differing := func(filler uint16) (n int) {
		for shift := uint32(0); shift < w.Bits(); shift += 16 {
			if uint16(k>>shift) != filler {
				n++
			}
		}
		return n
	}
	op, filler := moveZeroed, uint16(0)
	if differing(0xFFFF) < differing(0) {
		op, filler = moveInverted, 0xFFFF
	}
	left := differing(filler)
	if left > 1 && Fits(Or, w, k) {
		a.Imm(Or, w, to, ZR, k)
		return
	}
	for shift := uint32(0); shift < w.Bits(); shift += 16 {
		part := uint16(k >> shift)
		if part == filler && (left > 0 || op == moveKept) {
			continue
		}
		if op == moveInverted {
			part = ^part
		}
		a.emit(op.sized(w) | shift/16<<21 | uint32(part)<<5 | to.at(0))
		op = moveKept
	}
}
