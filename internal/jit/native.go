package jit

import (
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	x "gojava/internal/jit/amd64"
	"gojava/internal/loader"
)

// native compiles the common case of a native method that is too short to be worth a trip to Go, and
// reports whether it knows the method. The rest go to the native after all. No value is cached in a
// machine register here, so all are free.
func (c *compilation) native(m *loader.Method) bool {
	if !m.Class.Loader.IsBoot() {
		return false
	}
	decline := c.NewLabel()
	c.Aside(decline, func() {
		c.Const(x.AX, address(c.Code))
		c.interpret()
	})
	switch m.Class.Name + "." + m.Name {
	case "java/lang/Object.hashCode", "java/lang/System.identityHashCode":
		c.identityHash(decline)
	case "java/lang/Class.isInstance":
		c.argument(x.AX, 1, decline)
		c.Do(x.Load, x.W32, x.AX, within(x.AX, heap.ShapeOffset))
		c.isSubtypeOfReceiver()
	case "java/lang/Class.isAssignableFrom":
		c.argument(x.AX, 1, decline)
		c.mirrored(x.AX)
		c.isSubtypeOfReceiver()
	case "java/lang/Class.isArray":
		c.Imm(x.Cmp, x.W64, c.ofReceiver(unsafe.Offsetof(m.Class.Component)), 0)
		c.returnIf(x.NotEqual)
	case "java/lang/Class.isPrimitive":
		c.Imm(x.Cmp, x.W8, c.ofReceiver(unsafe.Offsetof(m.Class.Kind)), int32(classfile.Reference))
		c.returnIf(x.NotEqual)
	case "java/lang/Class.isInterface":
		c.testInterface()
		c.returnIf(x.NotEqual)
	case "java/lang/Class.getSuperclass":
		c.superclass()
	case "java/lang/reflect/Array.getLength":
		c.argument(x.DX, 0, decline)
		c.Do(x.Load, x.W32, x.AX, within(x.DX, heap.ShapeOffset))
		c.classByID(x.AX)
		c.Imm(x.Cmp, x.W64, x.At(x.AX, int32(unsafe.Offsetof(m.Class.Component))), 0)
		c.JumpIf(x.Equal, decline)
		c.Do(x.Load, x.W32, x.AX, within(x.DX, heap.LengthOffset))
		c.Ret()
	case "java/lang/ref/Reference.refersTo0":
		c.Move(x.DX, home(0))
		c.Do(x.Load, x.W32, x.DX, within(x.DX, int32(m.Class.DeclaredField("referent", "").Offset)))
		c.Do(x.Cmp, x.W32, x.DX, home(1))
		c.returnIf(x.Equal)
	case "java/lang/System.arraycopy":
		c.arraycopy(decline)
	default:
		return false
	}
	return true
}

// argument loads a reference.
func (c *compilation) argument(to x.Reg, r int, ifNull x.Label) {
	c.Do(x.Load, x.W32, to, home(r))
	c.Do(x.Test, x.W32, to, x.R(to))
	c.JumpIf(x.Equal, ifNull)
}

func (c *compilation) returnIf(cond x.Cond) {
	c.Set(cond, x.AX)
	c.Do(x.ZeroExtend8, x.W32, x.AX, x.R(x.AX))
	c.Ret()
}

// mirrored turns a Class object into the ID of its class.
func (c *compilation) mirrored(reg x.Reg) {
	c.Do(x.Load, x.W32, reg, within(reg, int32(c.compiler.classes.Known.Mirror.ID)))
}

// ofReceiver points DX to the class that the receiver stands for, and returns one of its fields.
func (c *compilation) ofReceiver(field uintptr) x.Operand {
	c.Move(x.DX, home(0))
	c.mirrored(x.DX)
	c.classByID(x.DX)
	return x.At(x.DX, int32(field))
}

// testInterface is ofReceiver, and makes the flags say NotEqual if the class is an interface.
func (c *compilation) testInterface() {
	c.Do(x.ZeroExtend16, x.W32, x.AX, c.ofReceiver(unsafe.Offsetof(loader.Class{}.Flags)))
	c.Imm(x.And, x.W32, x.R(x.AX), int32(classfile.Interface))
}

func (c *compilation) superclass() {
	none := c.NewLabel()
	c.testInterface()
	c.JumpIf(x.NotEqual, none)
	c.Move(x.DX, x.At(x.DX, int32(unsafe.Offsetof(loader.Class{}.Super))))
	c.Do(x.Test, x.W64, x.DX, x.R(x.DX))
	c.JumpIf(x.Equal, none)
	c.Do(x.Load, x.W32, x.AX, x.At(x.DX, int32(unsafe.Offsetof(loader.Class{}.Mirror))))
	c.Ret()
	c.Bind(none)
	c.Const(x.AX, 0)
	c.Ret()
}

// isSubtypeOfReceiver returns whether the class whose ID is in AX is.
func (c *compilation) isSubtypeOfReceiver() {
	const class, target = x.BX, x.SI
	c.Move(class, x.R(x.AX))
	c.Move(target, home(0))
	c.mirrored(target)
	known := c.NewLabel()
	c.Do(x.Cmp, x.W32, class, x.R(target))
	c.JumpIf(x.Equal, known)
	c.classByID(x.AX)
	c.Move(x.DX, x.Indexed(x.CX, target, 3, 0))
	c.Unary(x.Call, x.W32, inStubs(unsafe.Offsetof(stubs{}.subtype)))
	c.JumpIf(x.BelowOrEqual, known)
	c.Move(x.AX, x.R(class))
	c.Move(x.CX, x.R(target))
	c.help(testSubtype)
	c.Bind(known)
	c.returnIf(x.Equal)
}

// identityHash is [heap.Heap.IdentityHash].
func (c *compilation) identityHash(decline x.Label) {
	c.argument(x.AX, 0, decline)
	first, second := uint64(heap.FirstHashFactor), uint64(heap.SecondHashFactor)
	c.Const(x.CX, int64(first))
	c.Do(x.Mul, x.W64, x.CX, x.R(x.AX))
	c.Move(x.AX, x.R(x.CX))
	c.Shift(x.Shr, x.W64, x.AX, 32)
	c.Do(x.Xor, x.W64, x.AX, x.R(x.CX))
	c.Const(x.CX, int64(second))
	c.Do(x.Mul, x.W64, x.AX, x.R(x.CX))
	c.Shift(x.Shr, x.W64, x.AX, 33)
	c.JumpIf(x.Equal, decline)
	c.Ret()
}

// longestCopy keeps a copy within two cards.
const longestCopy = 1 << heap.CardShift

// arraycopy copies a short range to an Object[] or an array of the same class.
func (c *compilation) arraycopy(decline x.Label) {
	const from, to, size, class, scratch = x.SI, x.DI, x.DX, x.BX, x.AX
	c.argument(from, 0, decline)
	c.argument(to, 2, decline)
	c.Do(x.Load, x.W32, class, within(from, heap.ShapeOffset))
	c.Do(x.Cmp, x.W32, class, within(to, heap.ShapeOffset))
	c.classByID(class)
	shape, differ, suits := int32(loader.ShapeOffset), c.NewLabel(), c.NewLabel()
	hasReferences := x.At(class, shape+int32(unsafe.Offsetof(heap.Shape{}.ElementRefs)))
	c.JumpIf(x.NotEqual, differ)
	c.Aside(differ, func() {
		c.Imm(x.Cmp, x.W32, within(to, heap.ShapeOffset), int32(c.compiler.classes.Known.Objects.ID))
		c.JumpIf(x.NotEqual, decline)
		c.Imm(x.Cmp, x.W8, hasReferences, 0)
		c.JumpIf(x.Equal, decline)
		c.Jump(suits)
	})
	c.Bind(suits)
	c.Imm(x.Cmp, x.W8, x.At(class, shape+int32(unsafe.Offsetof(heap.Shape{}.Array))), 0)
	c.JumpIf(x.Equal, decline)
	c.Do(x.ZeroExtend8, x.W32, x.CX, x.At(class, shape+int32(unsafe.Offsetof(heap.Shape{}.ElementShift))))
	c.Do(x.Load, x.W32, size, home(4))
	for i, array := range [...]x.Reg{from, to} { // Taken as unsigned, what is negative is too large.
		c.Do(x.Load, x.W32, scratch, home(2*i+1))
		c.Do(x.Lea, x.W64, x.R8, x.Indexed(scratch, size, 0, 0))
		c.Do(x.Load, x.W32, x.R9, within(array, heap.LengthOffset))
		c.Do(x.Cmp, x.W64, x.R8, x.R(x.R9))
		c.JumpIf(x.Above, decline)
		c.Unary(x.Shl, x.W64, x.R(scratch))
		c.Do(x.Lea, x.W64, array, within(array, heap.ElementsOffset))
		c.Do(x.Add, x.W64, array, x.R(scratch))
	}
	c.Unary(x.Shl, x.W64, x.R(size))
	c.Imm(x.Cmp, x.W64, x.R(size), longestCopy)
	c.JumpIf(x.Above, decline)

	// No safepoint comes between the barrier and the stores, so it may go first.
	primitive := c.NewLabel()
	c.Imm(x.Cmp, x.W8, hasReferences, 0)
	c.JumpIf(x.Equal, primitive)
	c.barrier(x.At(to, 0))
	c.barrier(x.Indexed(to, size, 0, -1))
	c.Bind(primitive)
	c.copyBytes(from, to, size)
}

// copyBytes copies and returns. It moves the first and the last so many bytes, for the largest power
// of two that fits, and so never splits an element.
func (c *compilation) copyBytes(from, to, size x.Reg) {
	const vector = 16
	long := c.NewLabel()
	c.Imm(x.Cmp, x.W32, x.R(size), 2*vector)
	c.JumpIf(x.Above, long)
	for n := int32(vector); n > 0; n /= 2 {
		load, store, w, first, last := x.Load128, x.Store128, x.W32, x.X0, x.X1
		if n < vector {
			load, store, w, first, last = x.Load, x.Store, [...]x.Width{1: x.W8, 2: x.W16, 4: x.W32, 8: x.W64}[n], x.AX, x.CX
		}
		shorter := c.NewLabel()
		c.Imm(x.Cmp, x.W32, x.R(size), n)
		c.JumpIf(x.Below, shorter)
		c.Do(load, w, first, x.At(from, 0))
		c.Do(load, w, last, x.Indexed(from, size, 0, -n))
		c.Do(store, w, first, x.At(to, 0))
		c.Do(store, w, last, x.Indexed(to, size, 0, -n))
		c.Ret()
		c.Bind(shorter)
	}
	c.Ret()

	c.Bind(long)
	backwards := c.NewLabel()
	c.Move(x.AX, x.R(to))
	c.Do(x.Sub, x.W64, x.AX, x.R(from))
	c.Do(x.Cmp, x.W64, x.AX, x.R(size))
	c.JumpIf(x.Below, backwards)
	c.Imm(x.Sub, x.W32, x.R(size), vector)
	c.Do(x.Load128, x.W32, x.X1, x.Indexed(from, size, 0, 0))
	c.Const(x.AX, 0)
	more := c.Here()
	c.Do(x.Load128, x.W32, x.X0, x.Indexed(from, x.AX, 0, 0))
	c.Do(x.Store128, x.W32, x.X0, x.Indexed(to, x.AX, 0, 0))
	c.Imm(x.Add, x.W32, x.R(x.AX), vector)
	c.Do(x.Cmp, x.W32, x.AX, x.R(size))
	c.JumpIf(x.Below, more)
	c.Do(x.Store128, x.W32, x.X1, x.Indexed(to, size, 0, 0))
	c.Ret()

	c.Bind(backwards)
	c.Do(x.Load128, x.W32, x.X1, x.At(from, 0))
	more = c.Here()
	c.Do(x.Load128, x.W32, x.X0, x.Indexed(from, size, 0, -vector))
	c.Do(x.Store128, x.W32, x.X0, x.Indexed(to, size, 0, -vector))
	c.Imm(x.Sub, x.W32, x.R(size), vector)
	c.Imm(x.Cmp, x.W32, x.R(size), vector)
	c.JumpIf(x.Above, more)
	c.Do(x.Store128, x.W32, x.X1, x.At(to, 0))
	c.Ret()
}
