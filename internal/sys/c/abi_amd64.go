package c

import "encoding/binary"

// IntRegisters is how many integer arguments travel in registers.
const IntRegisters = 6

// interruptedPC is the offset of the program counter in a ucontext_t.
const interruptedPC = 168

// VaList returns the arguments of a va_list that a callback was passed (System V ABI §3.5.7).
func VaList(p Pointer) Arguments {
	list := At[struct {
		intOffset, floatOffset uint32
		stack                  Pointer
		saved                  *[IntRegisters + 2*8]uint64
	}](p)
	return Arguments{
		ints:        list.saved[list.intOffset/8 : IntRegisters],
		floats:      list.saved[list.floatOffset/8:],
		floatStride: 2,
		stack:       list.stack,
	}
}

// writeThunk writes code that passes a number to the routine whose address is stored so many bytes before it.
func writeThunk(code []byte, number uint32, distance int) {
	copy(code, "\x41\xba....\xff\x25") // mov r10d, number; jmp [rip+offset]
	binary.LittleEndian.PutUint32(code[2:], number)
	binary.LittleEndian.PutUint32(code[8:], uint32(-distance-12))
}
