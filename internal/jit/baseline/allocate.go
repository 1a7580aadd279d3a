package baseline

import (
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// newObject allocates an instance or an array from the thread's span for its size.
func (c *compilation) newObject() {
	isArray := c.in.Op == ir.AllocArray
	if isArray {
		c.want(c.in.B)
	}
	slow, done := c.slow()
	again, empty := c.Here(), c.NewLabel()
	spans := x.InContext(abi.ContextSpans)
	sizeClass, units, span := c.in.Aux, heap.Ref(c.in.Y), int32(0)
	if length := c.slot(c.in.B); isArray && length.has(constant) {
		sizeClass, units, _ = heap.SizeClass(abi.ArrayElements + int64(uint32(length.bits))<<c.in.Aux)
		units = max(units, 1) // What is not small gets class 0, whose span is empty.
	} else if isArray {
		units = 0
	}
	if units != 0 {
		span = int32(sizeClass) * abi.SpanSize
		c.Move(x.CX, spans)
		c.Do(x.Load, x.W32, x.AX, x.At(x.CX, span+abi.SpanNext))
		c.Do(x.Lea, x.W32, x.DX, x.At(x.AX, int32(units)))
	} else {
		c.sizeArray(slow)
		c.Shift(x.Shl, x.W32, x.CX, 3)
		c.Do(x.Add, x.W64, x.CX, spans)
		c.Do(x.Load, x.W32, x.AX, x.At(x.CX, abi.SpanNext))
		c.Do(x.Add, x.W32, x.DX, x.R(x.AX))
	}
	c.Do(x.Cmp, x.W32, x.DX, x.At(x.CX, span+abi.SpanEnd))
	c.JumpIf(x.Above, empty)
	c.Aside(empty, func() {
		c.Do(x.Lea, x.W64, x.CX, x.At(x.CX, span))
		c.help(abi.RefillSpan)
		c.JumpIf(x.Equal, again)
		c.Jump(slow)
	})
	c.Put(x.W32, x.At(x.CX, span+abi.SpanNext), x.DX)
	c.Imm(x.Store, x.W32, within(x.AX, abi.ObjectShape), c.in.X)
	if isArray {
		c.put(classfile.Int, within(x.AX, abi.ArrayLength), c.in.B)
	}
	c.Bind(done)
	reg := c.result(general, noReg)
	c.Move(reg, x.R(x.AX))
	c.young = c.number()
	c.set(c.at(c.in.A), slot{c.young, heap.ShapeID(c.in.X), reg, dirty | nonZero | exact})
}

// sizeArray puts the size class for an array of length B in CX, and the units of its cells in DX.
func (c *compilation) sizeArray(tooLarge x.Label) {
	c.Do(x.Load, x.W32, x.AX, x.R(c.use(c.in.B, x.AX)))
	c.Do(x.Lea, x.W64, x.AX, x.Scaled(x.AX, c.in.Aux, abi.ArrayElements+7))
	c.Shift(x.Shr, x.W64, x.AX, heap.RefShift)
	c.Imm(x.Cmp, x.W64, x.R(x.AX), heap.MaxTableUnits)
	c.JumpIf(x.Above, tooLarge)
	for i, table := range [...]string{heap.SizeClassByUnits, heap.CellUnitsByUnits} {
		reg := x.CX + x.Reg(i)
		c.Const(reg, abi.Address(unsafe.StringData(table)))
		c.Do(x.ZeroExtend8, x.W32, reg, x.Indexed(reg, x.AX, 0, 0))
	}
}
