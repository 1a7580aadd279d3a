package routine

import (
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

func (b *builder) arraycopy() {
	const source, sourceIndex, destination, destinationIndex, length argument = 0, 1, 2, 3, 4
	const from, to, size, fromClass, toClass = x.SI, x.DI, x.R8, x.BX, x.R9
	b.reference(from, source.home())
	b.reference(to, destination.home())
	b.Do(x.Load, x.W32, fromClass, within(from, abi.ObjectShape))
	b.Do(x.Load, x.W32, toClass, within(to, abi.ObjectShape))
	b.classByID(fromClass)
	b.Move(toClass, x.Indexed(x.CX, toClass, 3, 0))
	b.whenAt(x.W8, x.At(fromClass, abi.ClassIsArray), x.Equal, 0, b.decline)
	hasReferences := x.At(fromClass, abi.ClassElementRefs)
	alike := b.NewLabel()
	b.when(fromClass, x.NotEqual, x.R(toClass), b.aside(func() {
		b.whenAt(x.W8, hasReferences, x.Equal, 0, b.decline)
		b.whenAt(x.W8, x.At(toClass, abi.ClassElementRefs), x.Equal, 0, b.decline)
		b.Jump(alike)
	}))
	b.Bind(alike)
	b.Do(x.ZeroExtend8, x.W32, x.CX, x.At(fromClass, abi.ClassElementShift))
	b.unsigned(size, length)
	for i, array := range [...]x.Reg{from, to} {
		b.unsigned(x.AX, [...]argument{sourceIndex, destinationIndex}[i])
		b.Do(x.Lea, x.W64, x.DX, plus(x.AX, size, 0))
		b.Do(x.Load, x.W32, x.R10, within(array, abi.ArrayLength))
		b.when(x.DX, x.Above, x.R(x.R10), b.decline)
		b.Unary(x.Shl, x.W64, x.R(x.AX))
		b.pointInto(array)
		b.Do(x.Add, x.W64, array, x.R(x.AX))
	}
	b.Unary(x.Shl, x.W64, x.R(size))
	b.limit(size)
	references := b.NewLabel()
	b.whenAt(x.W8, hasReferences, x.NotEqual, 0, references)
	b.copyBytes(from, to, size, inHeap, b.Ret)

	b.Bind(references)
	copied := b.NewLabel()
	b.whenBits(size, x.Equal, b.aside(b.Ret))
	b.testSubtype(fromClass, toClass)
	b.JumpIf(x.NotEqual, b.aside(func() {
		b.Move(toClass, x.At(toClass, abi.ClassComponent))
		b.copyChecked(from, to, size, toClass)
		b.Jump(copied)
	}))
	b.copyBytes(from, to, size, inHeap, func() { b.Jump(copied) })
	b.Bind(copied)
	done := b.NewLabel()
	b.Do(x.Load, x.W32, x.CX, destination.home())
	b.JumpIfYoung(x.AX, x.CX, b.method.Class.Universe().Heap.MarksOffset(), done)
	b.dirtyCards(to, size)
	b.Bind(done)
	b.Ret()
}

// copyChecked copies references to another array, and declines at one that is no instance of a class. The
// native then makes the same stores again, with their barriers, before it throws. It destroys BX and R10 to R12.
func (b *builder) copyChecked(from, to, size, component x.Reg) {
	const done, element, elementClass, passed = x.R10, x.R11, x.R12, x.BX
	b.charge(size)
	b.Const(done, 0)
	b.Move(passed, x.R(component))
	next, suits := b.Here(), b.NewLabel()
	b.Do(x.Load, x.W32, element, plus(from, done, 0))
	b.whenBits(element, x.Equal, suits)
	b.classOf(elementClass, element)
	b.when(elementClass, x.Equal, x.R(passed), suits)
	b.testSubtype(elementClass, component)
	b.JumpIf(x.NotEqual, b.aside(func() { // The native may find that another thread has changed the source.
		b.dirtyCards(to, size)
		b.Jump(b.decline)
	}))
	b.Move(passed, x.R(elementClass))
	b.Bind(suits)
	b.Put(x.W32, plus(to, done, 0), element)
	b.advance(heap.RefSize, done)
	b.when(done, x.Below, x.R(size), next)
}

// dirtyCards is the write barrier for a range that is not empty. It destroys AX and CX.
func (b *builder) dirtyCards(start, size x.Reg) {
	const card, last = x.AX, x.CX
	b.Move(card, x.R(start))
	b.Do(x.Sub, x.W64, card, x.R(x.HeapReg))
	b.Do(x.Lea, x.W64, last, plus(card, size, -1))
	b.Shift(x.Shr, x.W64, card, heap.CardShift)
	b.Shift(x.Shr, x.W64, last, heap.CardShift)
	next := b.Here()
	b.Imm(x.Store, x.W8, plus(x.HeapReg, card, abi.CardTable), heap.CardDirty)
	b.advance(1, card)
	b.when(card, x.BelowOrEqual, x.R(last), next)
}

func (b *builder) copyMemory() {
	const source, destination, length argument = 1, 3, 5
	const from, to, size = x.SI, x.DI, x.BX
	b.Move(size, length.home())
	b.limit(size)
	b.address(from, source, size)
	b.address(to, destination, size)
	b.copyBytes(from, to, size, anywhere, b.Ret)
}

// getChars copies from the bytes of a UTF-16 string.
func (b *builder) getChars() {
	const value, begin, end, destination, index argument = 0, 1, 2, 3, 4
	const from, to, size = x.SI, x.DI, x.BX
	b.between(size, begin, end, x.W16)
	b.slice(from, value, begin, x.W16, size)
	b.slice(to, destination, index, x.W16, size)
	b.copyBytes(from, to, size, inHeap, b.Ret)
}

// putChars copies to the bytes of a UTF-16 string builder.
func (b *builder) putChars() {
	const value, index, source, begin, end argument = 0, 1, 2, 3, 4
	const from, to, size = x.SI, x.DI, x.BX
	b.between(size, begin, end, x.W16)
	b.slice(from, source, begin, x.W16, size)
	b.slice(to, value, index, x.W16, size)
	b.copyBytes(from, to, size, inHeap, b.Ret)
}

// charsToBytes returns the bytes of a new UTF-16 string.
func (b *builder) charsToBytes() {
	const source, index, length argument = 0, 1, 2
	const from, to, size, result = x.SI, x.DI, x.BX, x.R8
	b.count(size, length, x.W16)
	b.slice(from, source, index, x.W16, size)
	b.allocateArray(b.known.Bytes, size)
	b.Move(result, x.R(x.AX))
	b.Do(x.Lea, x.W64, to, within(result, abi.ArrayElements))
	b.copyBytes(from, to, size, inHeap, func() { b.returnFrom(x.R(result)) })
}

// A reach says what memory some accesses may be to.
type reach bool

const inHeap, anywhere reach = false, true

// A mover reads and writes units of 1 to 32 bytes. Those of under 16 go through a general register.
type mover struct {
	*builder
	reach
	unit int32
}

func (m mover) length() x.Length { return x.Length(m.unit / ymmSize) }

func (m mover) width() x.Width { return [...]x.Width{1: x.W8, 2: x.W16, 4: x.W32, 8: x.W64}[m.unit] }

// register returns the first or second that can hold a unit, or a further vector.
func (m mover) register(n x.Reg) x.Reg {
	if m.unit < xmmSize {
		return x.AX + n
	}
	return v0 + n
}

func (m mover) read(n x.Reg, from x.Operand) {
	if m.reach == anywhere {
		m.mayFault()
	}
	switch {
	case m.unit >= xmmSize:
		m.load(m.length(), m.register(n), from)
	case m.unit >= 4:
		m.Do(x.Load, m.width(), m.register(n), from)
	default:
		m.widen(m.register(n), from, m.width())
	}
}

func (m mover) write(to x.Operand, n x.Reg) {
	if m.reach == anywhere {
		m.mayFault()
	}
	if m.unit >= xmmSize {
		m.store(m.length(), to, m.register(n))
	} else {
		m.Put(m.width(), to, m.register(n))
	}
}

// end leaves the vector registers as a return must find them.
func (m mover) end() {
	if m.unit == ymmSize {
		m.ZeroUpper()
	}
}

// widen loads an unsigned byte or char.
func (b *builder) widen(to x.Reg, from x.Operand, w x.Width) {
	b.Do([...]x.Op{x.W8: x.ZeroExtend8, x.W16: x.ZeroExtend16}[w], x.W32, to, from)
}

// bySize has a range of up to two vectors done as its first and its last unit, for the largest unit that
// fits, and so never splits an element. It falls through for a longer range, and returns the mover for that.
func (b *builder) bySize(size x.Reg, r reach, short func(mover), leave func()) mover {
	widest := mover{b, r, xmmSize}
	if b.features.Has(x.HasAVX2) {
		widest.unit = ymmSize
	}
	step := func(m mover) {
		short(m)
		m.end()
		leave()
	}
	long := b.NewLabel()
	b.whenK(size, x.Above, 2*xmmSize, long)
	for unit := int32(xmmSize); unit > 0; unit /= 2 {
		shorter := b.NewLabel()
		b.whenK(size, x.Below, unit, shorter)
		step(mover{b, r, unit})
		b.Bind(shorter)
	}
	leave()
	b.Bind(long)
	if widest.unit == ymmSize {
		longer := b.NewLabel()
		b.whenK(size, x.Above, 2*ymmSize, longer)
		step(widest)
		b.Bind(longer)
	}
	b.charge(size)
	return widest
}

// copyBytes copies between ranges that may overlap, and ends each of its paths with leave. A long copy
// reads both ends first and writes them last, and between them makes aligned stores. It destroys AX, CX and DX.
func (b *builder) copyBytes(from, to, size x.Reg, r reach, leave func()) {
	m := b.bySize(size, r, func(m mover) {
		m.read(0, x.At(from, 0))
		m.read(1, plus(from, size, -m.unit))
		m.write(x.At(to, 0), 0)
		m.write(plus(to, size, -m.unit), 1)
	}, leave)
	const at, last = x.AX, x.CX
	pair := func() {
		m.read(0, plus(from, at, 0))
		m.read(1, plus(from, at, m.unit))
		m.write(plus(to, at, 0), 0)
		m.write(plus(to, at, m.unit), 1)
	}
	ends := func(base x.Reg) []x.Operand {
		return []x.Operand{x.At(base, 0), x.At(base, m.unit), plus(base, size, -2*m.unit), plus(base, size, -m.unit)}
	}
	for i, end := range ends(from) {
		m.read(x.Reg(2+i), end)
	}
	finish := b.NewLabel()
	b.whenK(size, x.BelowOrEqual, 4*m.unit, finish)
	b.Move(at, x.R(to))
	b.Do(x.Sub, x.W64, at, x.R(from))
	b.when(at, x.Below, x.R(size), b.aside(func() {
		b.Do(x.Lea, x.W64, at, plus(to, size, -3*m.unit))
		b.Imm(x.And, x.W64, x.R(at), -m.unit)
		b.Do(x.Sub, x.W64, at, x.R(to))
		backwards := b.Here()
		pair()
		b.advance(-2*m.unit, at)
		b.whenK(at, x.Greater, 0, backwards)
		b.Jump(finish)
	}))
	b.Do(x.Lea, x.W64, at, x.At(to, 2*m.unit))
	b.Imm(x.And, x.W64, x.R(at), -m.unit)
	b.Do(x.Sub, x.W64, at, x.R(to))
	b.Do(x.Lea, x.W64, last, x.At(size, -2*m.unit))
	forwards := b.Here()
	pair()
	b.advance(2*m.unit, at)
	b.when(at, x.Less, x.R(last), forwards)
	b.Bind(finish)
	for i, end := range ends(to) {
		m.write(end, x.Reg(2+i))
	}
	m.end()
	leave()
}
