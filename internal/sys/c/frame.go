package c

// A Frame has the registers that carry arguments and results. A float is the low half of its
// register. Only as many bits of an integer count as its type has.
type Frame struct {
	Ints     [8]uint64 // The first IntRegisters are arguments, and the first two are results.
	Floats   [8]uint64 // All are arguments. Two are results on amd64, and four on arm64.
	Indirect Pointer   // On arm64 register x8: where a large result goes.
	Stack    Pointer   // In a callback, the arguments that did not fit in registers.

	callback uint64 // Its number.
}

// Arguments reads scalar arguments in order, from registers while they last and then from the stack.
type Arguments struct {
	ints, floats []uint64
	floatStride  int // In words.
	stack        Pointer
}

// Arguments returns the arguments of a callback that follow its first few, which are integers or
// pointers. They may be variadic.
func (f *Frame) Arguments(skipped int) *Arguments {
	return &Arguments{ints: f.Ints[skipped:IntRegisters], floats: f.Floats[:], floatStride: 1, stack: f.Stack}
}

// Int returns the next integer or pointer.
func (a *Arguments) Int() uint64 { return a.next(&a.ints, 1) }

// Float returns the bits of the next float or double. A variadic float has become a double.
func (a *Arguments) Float() uint64 { return a.next(&a.floats, a.floatStride) }

func (a *Arguments) next(registers *[]uint64, stride int) (word uint64) {
	if len(*registers) > 0 {
		word = (*registers)[0]
		*registers = (*registers)[stride:]
		return word
	}
	word = *At[uint64](a.stack)
	a.stack += 8
	return word
}
