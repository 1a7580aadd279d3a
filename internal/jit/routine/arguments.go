package routine

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// An argument is the index of a parameter. A receiver is the first.
type argument int

// this is the receiver, and none stands for an index of zero that the method does not take.
const this, none argument = 0, -1

func (a argument) home() x.Operand { return x.At(x.FrameReg, int32(a)*frame.RegisterSize) }

// within is a place in the object whose reference is in a register.
func within(object x.Reg, offset int32) x.Operand {
	return x.Indexed(x.HeapReg, object, heap.RefShift, offset)
}

// unsigned loads an int. One that is negative becomes too large for any index or length.
func (b *builder) unsigned(to x.Reg, a argument) {
	if a == none {
		b.Const(to, 0)
	} else {
		b.Do(x.Load, x.W32, to, a.home())
	}
}

// reference loads a reference, and declines null.
func (b *builder) reference(to x.Reg, from x.Operand) {
	b.Do(x.Load, x.W32, to, from)
	b.whenBits(to, x.Equal, b.decline)
}

// elementWidth returns the size of the elements of an array argument.
func (b *builder) elementWidth(array argument) x.Width {
	return x.Width(class.SizeShift(classfile.KindOf(b.parameters[array][1:])))
}

// count loads the size in bytes of as many elements as an argument says.
func (b *builder) count(size x.Reg, elements argument, unit x.Width) {
	b.unsigned(size, elements)
	b.scale(size, unit)
	b.limit(size)
}

// between loads the size in bytes of the elements from one index up to another.
func (b *builder) between(size x.Reg, from, to argument, unit x.Width) {
	b.unsigned(size, to)
	b.Do(x.Sub, x.W32, size, from.home())
	b.scale(size, unit)
	b.limit(size)
}

// limit declines a size that is negative or too long.
func (b *builder) limit(size x.Reg) { b.whenK(size, x.Above, longest, b.decline) }

// slice points to an element of an array argument, and declines unless it has so many bytes from there.
// The index counts units, which are larger than the elements where a byte[] holds chars. It destroys AX, CX and DX.
func (b *builder) slice(pointer x.Reg, array, index argument, unit x.Width, size x.Reg) {
	b.reference(pointer, array.home())
	b.unsigned(x.AX, index)
	b.scale(x.AX, unit)
	b.locate(pointer, b.elementWidth(array), size)
}

// locate turns the reference to an array into a pointer to the byte whose number is in AX, and declines
// unless there are so many bytes from there. It destroys CX and DX.
func (b *builder) locate(array x.Reg, element x.Width, size x.Reg) {
	b.sizeOf(x.CX, array, element)
	b.Do(x.Lea, x.W64, x.DX, plus(x.AX, size, 0))
	b.when(x.DX, x.Above, x.R(x.CX), b.decline)
	b.pointInto(array)
	b.Do(x.Add, x.W64, array, x.R(x.AX))
}

// sizeOf loads the size in bytes of an array's elements.
func (b *builder) sizeOf(size, array x.Reg, element x.Width) {
	b.Do(x.Load, x.W32, size, within(array, abi.ArrayLength))
	b.scale(size, element)
}

// pointInto turns the reference to an array into a pointer to its first element.
func (b *builder) pointInto(array x.Reg) {
	b.Do(x.Lea, x.W64, array, within(array, abi.ArrayElements))
}

// whole points to the elements of an array argument, and loads their size.
func (b *builder) whole(pointer x.Reg, array argument, size x.Reg) {
	b.reference(pointer, array.home())
	b.sizeOf(size, pointer, b.elementWidth(array))
	b.limit(size)
	b.pointInto(pointer)
}

// atLeast points to the elements of an array, and declines unless it has so many.
func (b *builder) atLeast(pointer x.Reg, array x.Operand, elements int32) {
	b.reference(pointer, array)
	b.whenAt(x.W32, within(pointer, abi.ArrayLength), x.Less, elements, b.decline)
	b.pointInto(pointer)
}

// distinct declines if two arguments are one array.
func (b *builder) distinct(first, second argument) {
	b.unsigned(x.AX, first)
	b.Do(x.Cmp, x.W32, x.AX, second.home())
	b.JumpIf(x.Equal, b.decline)
}

// notAhead declines if an output starts inside the input, where a loop over bytes would read what it has written.
func (b *builder) notAhead(out, in, size x.Reg) {
	b.Do(x.Lea, x.W64, x.AX, x.At(out, -1))
	b.Do(x.Sub, x.W64, x.AX, x.R(in))
	b.Do(x.Lea, x.W64, x.CX, x.At(size, -1))
	fine := b.NewLabel()
	b.whenBits(size, x.Equal, fine)
	b.when(x.AX, x.Below, x.R(x.CX), b.decline)
	b.Bind(fine)
}

// field returns a field that an object in a register has as an instance of a class. Another library than
// the one that the routine was written for may lack it.
func (b *builder) field(object x.Reg, c *class.Class, name, descriptor string) x.Operand {
	for ; c != nil; c = c.Super {
		if f := c.DeclaredField(name, descriptor); f != nil {
			return within(object, int32(f.Offset))
		}
	}
	b.unfit = true
	return within(object, 0)
}

// own returns a field of the receiver, which it loads into AX.
func (b *builder) own(name, descriptor string) x.Operand {
	b.unsigned(x.AX, this)
	return b.field(x.AX, b.method.Class, name, descriptor)
}

// static returns a static field of the method's class, whose mirror it loads into AX.
func (b *builder) static(name, descriptor string) x.Operand {
	b.Const(x.AX, int64(b.method.Class.Mirror))
	return b.field(x.AX, b.method.Class, name, descriptor)
}

// address points to so many bytes at an object and offset as Unsafe takes them, in two arguments. It
// declines an object unless that is an array of primitives which has them. It destroys AX, CX and DX.
func (b *builder) address(pointer x.Reg, base argument, size x.Reg) {
	offset := base + 1
	done := b.NewLabel()
	b.Move(pointer, offset.home())
	b.unsigned(x.DX, base)
	b.whenBits(x.DX, x.Equal, done)
	b.classOf(x.AX, x.DX)
	b.whenAt(x.W8, x.At(x.AX, abi.ClassIsArray), x.Equal, 0, b.decline)
	b.whenAt(x.W8, x.At(x.AX, abi.ClassElementRefs), x.NotEqual, 0, b.decline)
	b.sizeOfAny(x.AX, x.DX, x.AX)
	b.Do(x.Sub, x.W64, x.AX, x.R(size))
	b.JumpIf(x.Below, b.decline)
	b.Do(x.Lea, x.W64, x.CX, x.At(pointer, -abi.ArrayElements))
	b.when(x.CX, x.Above, x.R(x.AX), b.decline)
	b.Do(x.Lea, x.W64, x.DX, within(x.DX, 0))
	b.Do(x.Add, x.W64, pointer, x.R(x.DX))
	b.Bind(done)
}

// sizeOfAny is sizeOf for an array whose class is in a register. It leaves the elements' width in CX.
func (b *builder) sizeOfAny(size, array, arrayClass x.Reg) {
	b.Do(x.ZeroExtend8, x.W32, x.CX, x.At(arrayClass, abi.ClassElementShift))
	b.Do(x.Load, x.W32, size, within(array, abi.ArrayLength))
	b.Unary(x.Shl, x.W64, x.R(size))
}
