package baseline

import (
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// longestCopy keeps a copy within two cards.
const longestCopy = 1 << heap.CardShift

// arraycopy copies a short range to an Object[] or an array of the same class.
func (c *compilation) arraycopy(decline x.Label) {
	const from, to, size, arrayClass, scratch = x.SI, x.DI, x.DX, x.BX, x.AX
	c.argument(from, 0, decline)
	c.argument(to, 2, decline)
	c.Do(x.Load, x.W32, arrayClass, within(from, abi.ObjectShape))
	c.Do(x.Cmp, x.W32, arrayClass, within(to, abi.ObjectShape))
	c.classByID(arrayClass)
	differ, suits := c.NewLabel(), c.NewLabel()
	hasReferences := x.At(arrayClass, abi.ClassElementRefs)
	c.JumpIf(x.NotEqual, differ)
	c.Aside(differ, func() {
		c.Imm(x.Cmp, x.W32, within(to, abi.ObjectShape), int32(c.classes.Known.Objects.ID))
		c.JumpIf(x.NotEqual, decline)
		c.Imm(x.Cmp, x.W8, hasReferences, 0)
		c.JumpIf(x.Equal, decline)
		c.Jump(suits)
	})
	c.Bind(suits)
	c.Imm(x.Cmp, x.W8, x.At(arrayClass, abi.ClassIsArray), 0)
	c.JumpIf(x.Equal, decline)
	c.Do(x.ZeroExtend8, x.W32, x.CX, x.At(arrayClass, abi.ClassElementShift))
	c.Do(x.Load, x.W32, size, home(4))
	for i, array := range [...]x.Reg{from, to} { // Taken as unsigned, what is negative is too large.
		c.Do(x.Load, x.W32, scratch, home(2*i+1))
		c.Do(x.Lea, x.W64, x.R8, x.Indexed(scratch, size, 0, 0))
		c.Do(x.Load, x.W32, x.R9, within(array, abi.ArrayLength))
		c.Do(x.Cmp, x.W64, x.R8, x.R(x.R9))
		c.JumpIf(x.Above, decline)
		c.Unary(x.Shl, x.W64, x.R(scratch))
		c.Do(x.Lea, x.W64, array, within(array, abi.ArrayElements))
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
