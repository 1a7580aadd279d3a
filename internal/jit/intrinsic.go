package jit

import (
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
	"gojava/internal/loader"
)

// intrinsic compiles a call that the interpreter has a shortcut for.
func (c *compilation) intrinsic() {
	b := c.in.B
	switch id := ir.Shortcut(c.in.Aux); id {
	case ir.Nothing:
		c.checkNull(b)
	case ir.SameBits:
		c.set(c.at(c.in.A), c.shared(c.at(b)))
	case ir.GetClass:
		c.want(b)
		c.checkNull(b)
		if s := c.slot(b); s.has(exact) {
			c.setConstant(c.in.A, classfile.Reference, int64(c.compiler.classes.ClassByID(s.class).Mirror))
			return
		}
		c.classOf(b)
		c.load(classfile.Reference, x.At(x.AX, int32(unsafe.Offsetof(loader.Class{}.Mirror))))
		c.learn(c.in.A, nonZero, 0)
	case ir.CurrentThread:
		c.load(classfile.Reference, inContext(unsafe.Offsetof(Context{}.Self)))
	case ir.SquareRoot:
		c.inPlace(x.SqrtF)
	case ir.MinInt, ir.MaxInt:
		left, right, cond := c.use(b, x.AX), c.use(b+1, x.CX), x.Greater
		if id == ir.MaxInt {
			cond = x.Less
		}
		c.Move(x.AX, x.R(left))
		c.Do(x.Cmp, x.W32, x.AX, x.R(right))
		c.Do(x.MoveIf(cond), x.W32, x.AX, x.R(right))
		c.resultFrom(x.AX)
	case ir.Fence:
		c.Fence()
	default:
		if ir.Get32 <= id && id <= ir.SwapRef {
			c.unsafeAccess(id)
		} else {
			m := c.Code.Method.Class.ResolvedMethod(c.Code.Info[c.index].Index)
			if !m.IsStatic() {
				c.checkNull(b)
			}
			c.callDirect(m.Translated.Load())
		}
	}
}

// unsafeAccess compiles a method of Unsafe whose arguments are an object, an offset and any values.
// Without an object the address could be bad, and only the native method can survive that.
func (c *compilation) unsafeAccess(id ir.Shortcut) {
	receiver, object, offset, value := c.in.B, c.in.B+1, c.in.B+2, c.in.B+3
	for r := object; r < receiver+c.in.C; r++ {
		c.want(r)
	}
	c.checkNull(receiver)
	slow, done := c.slow()
	c.skipIfNull(object, slow)
	c.Do(x.Lea, x.W64, x.DX, within(c.use(object, x.DX), 0))
	place, w := x.At(x.DX, int32(c.slot(offset).bits)), x.W32
	if s := c.slot(offset); !s.has(constant) || !fitsImmediate(s.bits) {
		c.Do(x.Add, x.W64, x.DX, x.R(c.use(offset, x.CX)))
		place = x.At(x.DX, 0)
	}
	switch id {
	case ir.Get64, ir.GetVolatile64, ir.Put64, ir.Add64, ir.Swap64:
		w = x.W64
	}
	if c.in.C > 3 {
		c.fetch(x.AX, c.at(value))
	}
	switch id {
	case ir.Get32, ir.Get64, ir.GetVolatile32, ir.GetVolatile64:
		c.Do(x.Load, w, x.AX, place)
	case ir.Put32, ir.Put64, ir.PutReference:
		c.Put(w, place, x.AX)
	case ir.PutVolatileRef:
		c.Do(x.Xchg, w, x.AX, place)
	case ir.Add32, ir.Add64:
		c.Do(x.LockXadd, w, x.AX, place)
	default:
		c.Do(x.LockCmpxchg, w, c.use(value+1, x.CX), place)
		c.Set(x.Equal, x.AX)
		c.Do(x.ZeroExtend8, x.W32, x.AX, x.R(x.AX))
	}
	if id == ir.PutReference || id == ir.PutVolatileRef || id == ir.SwapRef {
		c.barrier(place)
	}
	c.Bind(done)
	c.resultFrom(x.AX)
}
