package baseline

import (
	"math"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/intrinsic"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/routine"
)

// intrinsic compiles a call that the interpreter has replaced.
func (c *compilation) intrinsic() {
	switch intrinsic.ID(c.in.Aux) {
	case intrinsic.Nothing:
		c.checkNull(c.in.B)
		return
	case intrinsic.ObjectInit:
		c.objectInit()
		return
	}
	m := c.Code.Method.Version.ResolvedMethod(c.Code.Info[c.index].Index).Current()
	if c.expand(c.intrinsics.Lookup(m)) {
		return
	}
	if !m.IsStatic() {
		c.checkNull(c.in.B)
	}
	c.callDirect(m.Translated.Load())
}

// expand compiles the call of a replaced method to instructions, and reports whether it could. The row may be nil.
func (c *compilation) expand(row *intrinsic.Row) bool {
	if row == nil {
		return false
	}
	c.failed = 0 // Registers are about to be assigned.
	if row.Access != (intrinsic.Access{}) {
		c.unsafeAccess(row.Access)
		return true
	}
	switch row.ID {
	case intrinsic.SameBits:
		c.set(c.at(c.in.A), c.shared(c.at(c.in.B)))
	case intrinsic.GetClass:
		c.getClass()
	case intrinsic.CurrentThread:
		c.load(classfile.Reference, x.InContext(abi.ContextSelf))
	case intrinsic.Nothing:
		c.checkNull(c.in.B)
	case intrinsic.Fence:
		c.Fence()
	case intrinsic.StringLength, intrinsic.CharAt:
		c.readString(row.ID == intrinsic.CharAt)
	case intrinsic.IsInstance:
		return c.isInstance()
	case intrinsic.IsCompileConstant:
		if !c.slot(c.in.B).has(constant) {
			return false
		}
		c.setConstant(c.in.A, classfile.Int, 1)
	case intrinsic.CallerClass:
		return c.in.C == 0 && c.callerClass()
	default:
		return c.expandInteger(row) || c.expandFloat(row.ID)
	}
	return true
}

func (c *compilation) expandInteger(row *intrinsic.Row) bool {
	w := x.W32
	if row.IsWide() {
		w = x.W64
	}
	switch row.ID {
	case intrinsic.MinInt, intrinsic.MinLong:
		c.choose(w, x.Greater)
	case intrinsic.MaxInt, intrinsic.MaxLong:
		c.choose(w, x.Less)
	case intrinsic.AbsInt, intrinsic.AbsLong:
		c.absolute(w)
	case intrinsic.LeadingZeros32, intrinsic.LeadingZeros64:
		c.countZeros(x.Bsr, w)
	case intrinsic.TrailingZeros32, intrinsic.TrailingZeros64:
		c.countZeros(x.Bsf, w)
	case intrinsic.BitCount:
		if c.features()&x.HasPopcnt == 0 {
			return false
		}
		c.Do(x.Popcnt, w, x.AX, c.operand(c.in.B, x.AX))
		c.resultFrom(x.AX)
	case intrinsic.ReverseBytes:
		c.fetch(x.AX, c.at(c.in.B))
		c.SwapBytes(w, x.AX)
		c.resultFrom(x.AX)
	case intrinsic.RotateLeft:
		c.rotate(x.Rol, w)
	case intrinsic.RotateRight:
		c.rotate(x.Ror, w)
	case intrinsic.MultiplyHigh:
		factor := c.operand(c.in.B+1, x.CX)
		c.fetch(x.AX, c.at(c.in.B))
		c.Unary(x.MulWide, x.W64, factor)
		c.resultFrom(x.DX)
	default:
		return false
	}
	return true
}

func (c *compilation) rotate(op x.Unary, w x.Width) {
	c.in.C = c.in.B + 1
	c.shift(op, w, c.slot(c.in.C).bits, c.slot(c.in.C).has(constant))
}

func (c *compilation) expandFloat(id intrinsic.ID) bool {
	switch id {
	case intrinsic.SquareRoot:
		c.inPlace(x.SqrtF)
	case intrinsic.AbsDouble:
		c.withMask(x.AndSSE, math.MaxInt64)
	case intrinsic.Rint:
		return c.round(x.ToNearest)
	case intrinsic.Floor:
		return c.round(x.Down)
	case intrinsic.Ceil:
		return c.round(x.Up)
	default:
		return false
	}
	return true
}

func (c *compilation) round(mode x.Rounding) bool {
	if c.features()&x.HasRound == 0 {
		return false
	}
	source := c.use(c.in.B, x.X0)
	to := c.result(floating, source)
	c.Move(to, x.R(source))
	c.Round(to, mode)
	return true
}

// routine starts the unit with the method's routine, and reports whether it has one.
func (c *compilation) routine() bool {
	row := c.intrinsics.Lookup(c.Code.Method)
	if row == nil || !row.ID.HasRoutine() {
		return false
	}
	mayFault := func() { c.mark(frame.Fault, frame.NoTrap, 0) }
	if !routine.Emit(routine.Target{Assembler: &c.Assembler, Features: c.features(), MayFault: mayFault}, c.Code, row) {
		c.marks = c.marks[:0]
		return false
	}
	return true
}

// objectInit leaves a finalizable receiver to the interpreter, which registers it.
func (c *compilation) objectInit() {
	c.checkNull(c.in.B)
	if s := c.slot(c.in.B); s.has(exact) && !c.classes.ClassByID(s.class).Finalizable {
		return
	}
	c.classOf(c.in.B)
	c.Imm(x.Cmp, x.W8, x.At(x.AX, abi.ClassFinalizable), 0)
	c.JumpIf(x.NotEqual, c.failure())
}

func (c *compilation) getClass() {
	c.want(c.in.B)
	c.checkNull(c.in.B)
	if s := c.slot(c.in.B); s.has(exact) {
		c.setConstant(c.in.A, classfile.Reference, int64(c.classes.ClassByID(s.class).Mirror))
		return
	}
	c.classOf(c.in.B)
	c.load(classfile.Reference, x.At(x.AX, abi.ClassMirror))
	c.learn(c.in.A, nonZero, 0)
}

// isInstance compiles Class.isInstance as instanceof, if the class is a constant.
func (c *compilation) isInstance() bool {
	mirror := c.slot(c.in.B)
	if !mirror.has(constant) || mirror.bits == 0 {
		return false
	}
	c.in.Op, c.in.B = ir.Instance, c.in.B+1
	c.typeTest(c.classes.Mirrored(heap.Ref(mirror.bits)))
	return true
}

// callerClass compiles Reflection.getCallerClass, if the caller's frame is among the scopes.
func (c *compilation) callerClass() bool {
	for s := c.Caller; s != nil && c.Code.Method.IsCallerSensitive(); s = s.Caller {
		if m := s.Code.Method; !m.IsReflective() {
			c.setConstant(c.in.A, classfile.Reference, int64(m.Class.Mirror))
			return true
		}
	}
	return false
}

// choose gives the second argument if the first compares so with it, and else the first.
func (c *compilation) choose(w x.Width, cond x.Cond) {
	left, right := c.use(c.in.B, x.AX), c.use(c.in.B+1, x.CX)
	c.Move(x.AX, x.R(left))
	c.Do(x.Cmp, w, x.AX, x.R(right))
	c.Do(x.MoveIf(cond), w, x.AX, x.R(right))
	c.resultFrom(x.AX)
}

func (c *compilation) absolute(w x.Width) {
	source := x.R(c.use(c.in.B, x.CX))
	c.Move(x.AX, source)
	c.Unary(x.Neg, w, x.R(x.AX))
	c.Do(x.MoveIf(x.Sign), w, x.AX, source)
	c.resultFrom(x.AX)
}

// countZeros takes zero apart, for which a scan finds no bit.
func (c *compilation) countZeros(scan x.Op, w x.Width) {
	bits := int32(8) << w
	c.Do(scan, w, x.AX, c.operand(c.in.B, x.AX))
	c.Const(x.CX, int64(bits))
	if scan == x.Bsr {
		c.Const(x.CX, int64(bits^(bits-1)))
	}
	c.Do(x.MoveIf(x.Equal), x.W32, x.AX, x.R(x.CX))
	if scan == x.Bsr {
		c.Imm(x.Xor, x.W32, x.R(x.AX), bits-1)
	}
	c.resultFrom(x.AX)
}

// readString compiles String.length or charAt.
func (c *compilation) readString(wantsChar bool) {
	text, index := c.in.B, c.in.B+1
	value, coder := int32(c.classes.Known.StringValue), int32(c.classes.Known.StringCoder)
	c.want(text)
	if wantsChar {
		c.want(index)
	}
	c.checkNull(text)
	reg := c.use(text, x.CX)
	c.Do(x.Load, x.W32, x.AX, within(reg, value))
	c.Do(x.Test, x.W32, x.AX, x.R(x.AX))
	c.JumpIf(x.Equal, c.failure())
	read := func(kind classfile.Kind, elementsPerChar int) {
		c.Do(x.Load, x.W32, x.CX, within(x.AX, abi.ArrayLength))
		if elementsPerChar == 2 {
			c.Shift(x.Shr, x.W32, x.CX, 1)
		}
		if wantsChar {
			c.Do(x.Load, x.W32, x.DX, x.R(c.use(index, x.DX)))
			c.Do(x.Cmp, x.W32, x.DX, x.R(x.CX))
			c.JumpIf(x.AboveOrEqual, c.failure())
			c.Do(x.Lea, x.W64, x.AX, within(x.AX, abi.ArrayElements))
			c.Do([...]x.Op{x.ZeroExtend8, x.ZeroExtend16}[class.SizeShift(kind)], x.W32, x.CX, x.Indexed(x.AX, x.DX, class.SizeShift(kind), 0))
		}
	}
	if coder == 0 {
		read(classfile.Char, 1)
	} else {
		wide, done := c.NewLabel(), c.NewLabel()
		c.Imm(x.Cmp, x.W8, within(reg, coder), 0)
		c.JumpIf(x.NotEqual, wide)
		c.Aside(wide, func() {
			read(classfile.Char, 2)
			c.Jump(done)
		})
		read(classfile.Byte, 1)
		c.Bind(done)
	}
	c.resultFrom(x.CX)
}
