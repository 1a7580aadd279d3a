package routine

import (
	"encoding/binary"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// identityHash is [heap.Heap.IdentityHash].
func (b *builder) identityHash() {
	b.reference(x.AX, this.home())
	if table, limit := b.method.Class.Universe().Heap.SerialTable(); limit != 0 {
		byAddress := b.NewLabel()
		b.whenK(x.AX, x.AboveOrEqual, int32(limit), byAddress)
		b.Const(x.CX, int64(uintptr(table)))
		b.Do(x.Xor, x.W32, x.AX, x.Indexed(x.CX, x.AX, 2, 0))
		b.Bind(byAddress)
	}
	first, second := uint64(heap.FirstHashFactor), uint64(heap.SecondHashFactor)
	b.Const(x.CX, int64(first))
	b.Do(x.Mul, x.W64, x.CX, x.R(x.AX))
	b.Move(x.AX, x.R(x.CX))
	b.Shift(x.Shr, x.W64, x.AX, 32)
	b.Do(x.Xor, x.W64, x.AX, x.R(x.CX))
	b.Const(x.CX, int64(second))
	b.Do(x.Mul, x.W64, x.AX, x.R(x.CX))
	b.Shift(x.Shr, x.W64, x.AX, 33)
	b.JumpIf(x.Equal, b.decline)
	b.Ret()
}

func (b *builder) arrayLength() {
	const array argument = 0
	b.reference(x.DX, array.home())
	b.classOf(x.AX, x.DX)
	b.whenAt(x.W8, x.At(x.AX, abi.ClassIsArray), x.Equal, 0, b.decline)
	b.returnFrom(within(x.DX, abi.ArrayLength))
}

func (b *builder) referent() x.Operand { return b.own("referent", "") }

func (b *builder) refersTo() {
	const candidate argument = 1
	b.Do(x.Load, x.W32, x.DX, b.referent())
	b.Do(x.Cmp, x.W32, x.DX, candidate.home())
	b.returnIf(x.Equal)
}

func (b *builder) clearReferent() {
	b.Imm(x.Store, x.W32, b.referent(), int32(heap.Null))
	b.Ret()
}

// sizeClasses returns the size class for each number of 8-byte units that a small object can take, and
// the units in the cells of each class, as 16-bit numbers.
func sizeClasses() (byUnits, cellUnits []byte) {
	cellUnits = make([]byte, 2*heap.NumSizeClasses)
	for size := int64(0); ; size += 1 << heap.RefShift {
		sizeClass, units, small := heap.SizeClass(size)
		if !small {
			return byUnits, cellUnits
		}
		byUnits = append(byUnits, sizeClass)
		binary.LittleEndian.PutUint16(cellUnits[2*int(sizeClass):], uint16(units))
	}
}

// allocate puts in AX a zeroed object of so many bytes, header included. It declines if the thread has no
// free cell for it. It destroys CX, DX and the vector registers.
func (b *builder) allocate(size x.Reg, shape x.Operand) {
	byUnits, cellUnits := sizeClasses()
	again := b.Here()
	b.Do(x.Lea, x.W64, x.AX, x.At(size, 1<<heap.RefShift-1))
	b.Shift(x.Shr, x.W64, x.AX, heap.RefShift)
	b.whenK(x.AX, x.AboveOrEqual, int32(len(byUnits)), b.decline)
	b.AddressOf(x.DX, b.Data(append(cellUnits, byUnits...)))
	b.Do(x.ZeroExtend8, x.W32, x.CX, plus(x.DX, x.AX, int32(len(cellUnits))))
	b.Do(x.ZeroExtend16, x.W32, x.DX, x.Indexed(x.DX, x.CX, 1, 0))
	b.MulImm(x.W32, x.CX, x.R(x.CX), abi.SpanSize)
	b.Do(x.Add, x.W64, x.CX, x.InContext(abi.ContextSpans))
	b.Do(x.Load, x.W32, x.AX, x.At(x.CX, abi.SpanNext))
	b.Do(x.Add, x.W32, x.DX, x.R(x.AX))
	b.Do(x.Cmp, x.W32, x.DX, x.At(x.CX, abi.SpanEnd))
	b.JumpIf(x.Above, b.aside(func() {
		b.CallHelper(abi.RefillSpan, 0)
		b.JumpIf(x.Equal, again)
		b.Jump(b.decline)
	}))
	b.Put(x.W32, x.At(x.CX, abi.SpanNext), x.DX)
	b.Do(x.Load, x.W32, x.CX, shape)
	b.Put(x.W32, within(x.AX, abi.ObjectShape), x.CX)
}

// allocateArray is allocate for an array of a class that is known now. It also destroys R11 and R12.
func (b *builder) allocateArray(c *class.Class, length x.Reg) {
	const size, shape = x.R11, x.R12
	b.Do(x.Lea, x.W64, size, x.Scaled(length, c.Shape().ElementShift, abi.ArrayElements))
	b.Const(shape, int64(c.ID))
	b.allocate(size, x.R(shape))
	b.Put(x.W32, within(x.AX, abi.ArrayLength), length)
}

func (b *builder) newArray() {
	const component, length argument = 0, 1
	const arrayClass, size = x.BX, x.SI
	b.mirrored(arrayClass, component)
	b.Move(arrayClass, x.At(arrayClass, abi.ClassArray))
	b.whenK(arrayClass, x.Equal, 0, b.decline)
	b.Do(x.ZeroExtend8, x.W32, x.CX, x.At(arrayClass, abi.ClassElementShift))
	b.unsigned(size, length)
	b.Unary(x.Shl, x.W64, x.R(size))
	b.advance(abi.ArrayElements, size)
	b.allocate(size, x.At(arrayClass, abi.ClassID))
	b.unsigned(x.CX, length)
	b.Put(x.W32, within(x.AX, abi.ArrayLength), x.CX)
	b.Ret()
}

// newInstance is Unsafe.allocateInstance. Array classes and primitive types count as abstract.
func (b *builder) newInstance() {
	const mirror argument = 1
	const c, size = x.BX, x.SI
	b.mirrored(c, mirror)
	b.testFlags(c, classfile.Abstract|classfile.Interface)
	b.JumpIf(x.NotEqual, b.decline)
	b.whenAt(x.W32, x.At(c, abi.ClassState), x.NotEqual, int32(class.Initialized), b.decline)
	b.whenAt(x.W32, x.At(c, abi.ClassID), x.Equal, int32(b.known.Class.ID), b.decline)
	b.Do(x.Load, x.W32, size, x.At(c, abi.ClassSize))
	b.allocate(size, x.At(c, abi.ClassID))
	b.Ret()
}

// clone needs no barrier, as the copy is young.
func (b *builder) clone() {
	const original, copied, c, size, from, to = x.R8, x.R9, x.BX, x.R10, x.SI, x.DI
	b.unsigned(original, this)
	b.classOf(c, original)
	sized := b.NewLabel()
	b.whenAt(x.W8, x.At(c, abi.ClassIsArray), x.Equal, 0, b.aside(func() {
		b.whenAt(x.W8, x.At(c, abi.ClassFinalizable), x.NotEqual, 0, b.decline)
		b.whenAt(x.W8, x.At(c, abi.ClassStrength), x.NotEqual, int32(heap.Strong), b.decline)
		b.Const(to, abi.Address(b.known.Cloneable))
		b.testSubtype(c, to)
		b.JumpIf(x.NotEqual, b.decline)
		b.Do(x.Load, x.W32, size, x.At(c, abi.ClassSize))
		b.Jump(sized)
	}))
	b.sizeOfAny(size, original, c)
	b.advance(abi.ArrayElements, size)
	b.Bind(sized)
	b.allocate(size, within(original, abi.ObjectShape))
	b.Move(copied, x.R(x.AX))
	b.Do(x.Lea, x.W64, from, within(original, heap.HeaderSize))
	b.Do(x.Lea, x.W64, to, within(copied, heap.HeaderSize))
	b.advance(-heap.HeaderSize, size)
	b.copyBytes(from, to, size, inHeap, func() { b.returnFrom(x.R(copied)) })
}
