package c

import "encoding/binary"

// IntRegisters is how many integer arguments travel in registers.
const IntRegisters = 8

// interruptedPC is the offset of the program counter in a ucontext_t.
const interruptedPC = 440

// VaList returns the arguments of a va_list that a callback was passed (AAPCS64, appendix on variable arguments).
func VaList(p Pointer) Arguments {
	list := At[struct {
		stack, intsEnd, floatsEnd Pointer
		intOffset, floatOffset    int32 // From the ends, and negative while registers are left.
	}](p)
	left := func(end Pointer, offset int32) []uint64 {
		return Slice[uint64](end+Pointer(offset), int(max(-offset, 0))/8)
	}
	return Arguments{
		ints:        left(list.intsEnd, list.intOffset),
		floats:      left(list.floatsEnd, list.floatOffset),
		floatStride: 2,
		stack:       list.stack,
	}
}

// writeThunk writes code that passes a number to the routine whose address is stored so many bytes before it.
func writeThunk(code []byte, number uint32, distance int) {
	for i, word := range [...]uint32{
		0x18000071, // ldr w17, number
		0x58000010 | uint32(-distance/4-1)&(1<<19-1)<<5, // ldr x16, address
		0xd61f0200, // br x16
		number,
	} {
		binary.LittleEndian.PutUint32(code[4*i:], word)
	}
}
