package amd64

// A Length is how much of a vector register an instruction uses.
type Length uint8

// The lengths.
const (
	XMM Length = iota // 16 bytes. A VEX instruction clears the rest of its destination.
	YMM               // 32 bytes. See [Assembler.ZeroUpper].
)

// Bytes returns the size of a vector.
func (l Length) Bytes() int32 { return 16 << l }

// Vex emits r = first op second, in the VEX encoding.
func (a *Assembler) Vex(op VexOp, l Length, r, first Reg, second Operand) {
	var fields byte // R, X and B, which extend the numbers of the registers, then the opcode's map.
	fields |= byte(r & 8 << 4)
	if second.index != absent {
		fields |= byte(second.index & 8 << 3)
	}
	if second.base != absent {
		fields |= byte(second.base & 8 << 2)
	}
	fields |= op.opcodeMap()
	last := byte(^first&15<<3) | byte(l)<<2 | op.impliedPrefix()
	switch {
	case op&Wide != 0:
		a.code = append(a.code, 0xC4, fields^0xE0, last|0x80)
	case fields&0x7F != 1:
		a.code = append(a.code, 0xC4, fields^0xE0, last)
	default:
		a.code = append(a.code, 0xC5, ^fields&0x80|last)
	}
	a.code = second.encode(append(a.code, byte(op)), byte(r&7<<3))
}

func (op VexOp) opcodeMap() byte {
	switch byte(op >> 8) {
	case 0x38:
		return 2
	case 0x3A:
		return 3
	}
	return 1
}

func (op VexOp) impliedPrefix() byte {
	switch byte(op >> 16) {
	case 0x66:
		return 1
	case 0xF3:
		return 2
	case 0xF2:
		return 3
	}
	return 0
}

// Vex2 emits an instruction with one source. The register is its destination, except in the stores
// and extractions.
func (a *Assembler) Vex2(op VexOp, l Length, r Reg, o Operand) { a.Vex(op, l, r, 0, o) }

// VexShift emits to = from shifted by a constant, for an op whose name ends in Imm.
func (a *Assembler) VexShift(op VexOp, l Length, to, from Reg, by uint8) {
	a.Vex(op, l, Reg(op>>extension), to, R(from))
	a.Imm8(by)
}

// Legacy emits r = r op o, in the encoding from before AVX. Most of these instructions need an
// operand in memory to be aligned.
func (a *Assembler) Legacy(op VexOp, r Reg, o Operand) {
	w := W32
	if op&Wide != 0 {
		w = W64
	}
	prefix, escape := Op(op&0xFF0000), Op(byte(op>>8))
	if escape == 0x0F {
		a.Do(prefix|0x0F00|Op(byte(op)), w, r, o)
		return
	}
	// Do knows of one escape byte, so the second goes in the opcode's place, and the opcode after it.
	var room [8]byte
	operand := o.encode(room[:0], byte(r&7<<3))
	a.Do(prefix|0x0F00|escape, w, r, o)
	a.code = append(append(a.code[:len(a.code)-len(operand)], byte(op)), operand...)
}

// Imm8 ends the latest instruction with its constant.
func (a *Assembler) Imm8(k uint8) { a.code = append(a.code, k) }

// ZeroUpper emits VZEROUPPER. It must follow the use of YMM registers before any call, return or exit,
// or else SSE instructions are slow on Intel's processors.
func (a *Assembler) ZeroUpper() { a.code = append(a.code, 0xC5, 0xF8, 0x77) }

// AddressOf loads the address of a label.
func (a *Assembler) AddressOf(r Reg, l Label) {
	a.code = append(a.code, 0x48|byte(r&8>>1), byte(Lea), byte(r&7<<3)|5)
	a.cut(distance, l)
}

// Data returns the label of some constant bytes, which go after the code, aligned to 16.
func (a *Assembler) Data(bytes []byte) Label {
	l := a.NewLabel()
	a.Aside(a.NewLabel(), func() {
		a.Align()
		a.Bind(l)
		a.code = append(a.code, bytes...)
	})
	return l
}
