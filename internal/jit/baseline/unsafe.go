package baseline

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/intrinsic"
	x "gojava/internal/jit/amd64"
)

func (c *compilation) unsafeAccess(a intrinsic.Access) {
	receiver, object, offset := c.in.B, c.in.B+1, c.in.B+2
	if a.Absolute {
		offset--
	}
	for r := object; r <= offset+a.Op.Values(); r++ {
		c.want(r)
	}
	c.checkNull(receiver)
	if a.Kind == classfile.Reference {
		c.checkNull(object) // The barrier is for the heap alone.
	}
	switch {
	case a.Absolute, c.isNull(object):
		c.Const(x.DX, 0)
	case c.slot(object).has(nonZero):
		c.Do(x.Lea, x.W64, x.DX, within(c.use(object, x.DX), 0))
	default:
		reg := c.use(object, x.AX)
		c.Do(x.Lea, x.W64, x.DX, within(reg, 0))
		c.Do(x.Test, x.W32, reg, x.R(reg))
		c.Do(x.MoveIf(x.Equal), x.W64, x.DX, x.R(reg))
	}
	place := x.At(x.DX, int32(c.slot(offset).bits))
	if s := c.slot(offset); !s.has(constant) || !fitsImmediate(s.bits) {
		c.Do(x.Add, x.W64, x.DX, x.R(c.use(offset, x.CX)))
		place = x.At(x.DX, 0)
	}
	if a.Op != intrinsic.Get {
		c.fetch(x.AX, c.at(offset+1))
	}
	replacement, w := x.CX, x.Width(class.SizeShift(a.Kind))
	if a.Op == intrinsic.CompareAndSet {
		replacement = c.use(offset+2, x.CX)
	}
	c.mark(frame.Fault, frame.NoTrap, 0)
	switch a.Op {
	case intrinsic.Get:
		c.Do(x.Widening(a.Kind), max(w, x.W32), x.AX, place)
	case intrinsic.Put:
		c.Put(w, place, x.AX)
	case intrinsic.PutVolatile:
		c.Do(x.Xchg, w, x.AX, place)
	case intrinsic.GetAndAdd:
		c.Do(x.LockXadd, w, x.AX, place)
	case intrinsic.CompareAndSet:
		c.Do(x.LockCmpxchg, w, replacement, place)
		c.Set(x.Equal, x.AX)
		c.Do(x.ZeroExtend8, x.W32, x.AX, x.R(x.AX))
	}
	if a.Kind == classfile.Reference {
		c.Barrier(x.CX, place)
	}
	c.resultFrom(x.AX)
}
