package routine

import (
	"gojava/internal/classfile"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// classByID turns an ID into a pointer to its class. It destroys CX.
func (b *builder) classByID(r x.Reg) {
	b.Move(x.CX, x.InContext(abi.ContextClasses))
	b.Move(r, x.Indexed(x.CX, r, 3, 0))
}

// classOf points to the class of an object. It destroys CX.
func (b *builder) classOf(to, object x.Reg) {
	b.Do(x.Load, x.W32, to, within(object, abi.ObjectShape))
	b.classByID(to)
}

// mirrored points to the class that a Class argument stands for. It destroys CX.
func (b *builder) mirrored(to x.Reg, mirror argument) {
	b.reference(to, mirror.home())
	b.Do(x.Load, x.W32, to, within(to, int32(b.known.Mirror.ID)))
	b.classByID(to)
}

// ofReceiver points DX to the class that the receiver stands for, and returns one of its fields.
func (b *builder) ofReceiver(offset int32) x.Operand {
	b.mirrored(x.DX, this)
	return x.At(x.DX, offset)
}

// testSubtype makes the flags say Equal if one class is a subtype of another. It destroys AX, CX, DX and
// the vector registers.
func (b *builder) testSubtype(tested, target x.Reg) {
	known := b.NewLabel()
	b.when(tested, x.Equal, x.R(target), known)
	b.Move(x.AX, x.R(tested))
	b.Move(x.DX, x.R(target))
	b.CallStub(abi.StubSubtype)
	b.JumpIf(x.Above, b.aside(func() {
		b.Do(x.Load, x.W32, x.AX, x.At(tested, abi.ClassID))
		b.Do(x.Load, x.W32, x.CX, x.At(target, abi.ClassID))
		b.CallHelper(abi.TestSubtype, 0)
		b.Jump(known)
	}))
	b.Bind(known)
}

func (b *builder) isInstance() {
	const object argument = 1
	b.unsigned(x.AX, object)
	b.whenBits(x.AX, x.Equal, b.returning(0))
	b.classOf(x.BX, x.AX)
	b.mirrored(x.SI, this)
	b.testSubtype(x.BX, x.SI)
	b.returnIf(x.Equal)
}

func (b *builder) isAssignableFrom() {
	const other argument = 1
	b.mirrored(x.BX, other)
	b.mirrored(x.SI, this)
	b.testSubtype(x.BX, x.SI)
	b.returnIf(x.Equal)
}

func (b *builder) isArray() {
	b.Imm(x.Cmp, x.W64, b.ofReceiver(abi.ClassComponent), 0)
	b.returnIf(x.NotEqual)
}

func (b *builder) isPrimitive() {
	b.Imm(x.Cmp, x.W8, b.ofReceiver(abi.ClassKind), int32(classfile.Reference))
	b.returnIf(x.NotEqual)
}

// testFlags makes the flags say NotEqual if a class has any of some. It destroys AX.
func (b *builder) testFlags(class x.Reg, flags classfile.Flags) {
	b.Do(x.ZeroExtend16, x.W32, x.AX, x.At(class, abi.ClassFlags))
	b.Imm(x.And, x.W32, x.R(x.AX), int32(flags))
}

func (b *builder) isInterface() {
	b.mirrored(x.DX, this)
	b.testFlags(x.DX, classfile.Interface)
	b.returnIf(x.NotEqual)
}

func (b *builder) superclass() {
	b.mirrored(x.DX, this)
	b.testFlags(x.DX, classfile.Interface)
	b.JumpIf(x.NotEqual, b.returning(0))
	b.returnMirror(x.At(x.DX, abi.ClassSuper))
}

func (b *builder) componentType() { b.returnMirror(b.ofReceiver(abi.ClassComponent)) }

// returnMirror returns null for a nil class.
func (b *builder) returnMirror(class x.Operand) {
	b.Move(x.DX, class)
	b.whenK(x.DX, x.Equal, 0, b.returning(0))
	b.returnFrom(x.At(x.DX, abi.ClassMirror))
}

// modifiers declines until the native has worked them out.
func (b *builder) modifiers() {
	b.Do(x.Load, x.W32, x.AX, b.ofReceiver(abi.ClassModifiers))
	b.Imm(x.Sub, x.W32, x.R(x.AX), 1)
	b.JumpIf(x.Below, b.decline)
	b.Ret()
}

func (b *builder) accessFlags() {
	b.Do(x.ZeroExtend16, x.W32, x.AX, b.ofReceiver(abi.ClassFlags))
	b.Ret()
}
