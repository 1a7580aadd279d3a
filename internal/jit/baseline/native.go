package baseline

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/intrinsic"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// native compiles the common case of a native method that is too short to be worth a trip to Go, and
// reports whether it knows the method. The rest go to the native after all. No value is cached in a
// machine register here, so all are free.
func (c *compilation) native(m *class.Method) bool {
	row := c.intrinsics.Lookup(m)
	if row == nil {
		return false
	}
	decline := c.NewLabel()
	c.Aside(decline, func() {
		c.Const(x.AX, address(c.Code))
		c.interpret()
	})
	switch row.ID {
	case intrinsic.IdentityHash:
		c.identityHash(decline)
	case intrinsic.IsInstance:
		c.argument(x.AX, 1, decline)
		c.Do(x.Load, x.W32, x.AX, within(x.AX, abi.ObjectShape))
		c.isSubtypeOfReceiver()
	case intrinsic.IsAssignableFrom:
		c.argument(x.AX, 1, decline)
		c.mirrored(x.AX)
		c.isSubtypeOfReceiver()
	case intrinsic.IsArray:
		c.Imm(x.Cmp, x.W64, c.ofReceiver(abi.ClassComponent), 0)
		c.returnIf(x.NotEqual)
	case intrinsic.IsPrimitive:
		c.Imm(x.Cmp, x.W8, c.ofReceiver(abi.ClassKind), int32(classfile.Reference))
		c.returnIf(x.NotEqual)
	case intrinsic.IsInterface:
		c.testInterface()
		c.returnIf(x.NotEqual)
	case intrinsic.Superclass:
		c.superclass()
	case intrinsic.ArrayLength:
		c.argument(x.DX, 0, decline)
		c.Do(x.Load, x.W32, x.AX, within(x.DX, abi.ObjectShape))
		c.classByID(x.AX)
		c.Imm(x.Cmp, x.W64, x.At(x.AX, abi.ClassComponent), 0)
		c.JumpIf(x.Equal, decline)
		c.Do(x.Load, x.W32, x.AX, within(x.DX, abi.ArrayLength))
		c.Ret()
	case intrinsic.RefersTo:
		c.Move(x.DX, home(0))
		c.Do(x.Load, x.W32, x.DX, within(x.DX, int32(m.Class.DeclaredField("referent", "").Offset)))
		c.Do(x.Cmp, x.W32, x.DX, home(1))
		c.returnIf(x.Equal)
	case intrinsic.ArrayCopy:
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
	c.Do(x.Load, x.W32, reg, within(reg, int32(c.classes.Known.Mirror.ID)))
}

// ofReceiver points DX to the class that the receiver stands for, and returns one of its fields.
func (c *compilation) ofReceiver(offset int32) x.Operand {
	c.Move(x.DX, home(0))
	c.mirrored(x.DX)
	c.classByID(x.DX)
	return x.At(x.DX, offset)
}

// testInterface is ofReceiver, and makes the flags say NotEqual if the class is an interface.
func (c *compilation) testInterface() {
	c.Do(x.ZeroExtend16, x.W32, x.AX, c.ofReceiver(abi.ClassFlags))
	c.Imm(x.And, x.W32, x.R(x.AX), int32(classfile.Interface))
}

func (c *compilation) superclass() {
	absent := c.NewLabel()
	c.testInterface()
	c.JumpIf(x.NotEqual, absent)
	c.Move(x.DX, x.At(x.DX, abi.ClassSuper))
	c.Do(x.Test, x.W64, x.DX, x.R(x.DX))
	c.JumpIf(x.Equal, absent)
	c.Do(x.Load, x.W32, x.AX, x.At(x.DX, abi.ClassMirror))
	c.Ret()
	c.Bind(absent)
	c.Const(x.AX, 0)
	c.Ret()
}

// isSubtypeOfReceiver returns whether the class whose ID is in AX is.
func (c *compilation) isSubtypeOfReceiver() {
	const tested, target = x.BX, x.SI
	c.Move(tested, x.R(x.AX))
	c.Move(target, home(0))
	c.mirrored(target)
	known := c.NewLabel()
	c.Do(x.Cmp, x.W32, tested, x.R(target))
	c.JumpIf(x.Equal, known)
	c.classByID(x.AX)
	c.Move(x.DX, x.Indexed(x.CX, target, 3, 0))
	c.CallStub(abi.StubSubtype)
	c.JumpIf(x.BelowOrEqual, known)
	c.Move(x.AX, x.R(tested))
	c.Move(x.CX, x.R(target))
	c.help(abi.TestSubtype)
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
