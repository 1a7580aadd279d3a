package jit

import (
	"math"
	"slices"
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/heap"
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
	case ir.ObjectInit:
		c.objectInit()
	case ir.SameBits:
		c.set(c.at(c.in.A), c.shared(c.at(b)))
	case ir.GetClass:
		c.getClass()
	case ir.CurrentThread:
		c.load(classfile.Reference, inContext(unsafe.Offsetof(Context{}.Self)))
	case ir.SquareRoot:
		c.inPlace(x.SqrtF)
	case ir.MinInt:
		c.choose(x.W32, x.Greater)
	case ir.MaxInt:
		c.choose(x.W32, x.Less)
	case ir.MinLong:
		c.choose(x.W64, x.Greater)
	case ir.MaxLong:
		c.choose(x.W64, x.Less)
	case ir.AbsInt:
		c.absolute(x.W32)
	case ir.AbsDouble:
		c.withMask(x.AndSSE, math.MaxInt64)
	case ir.LeadingZeros32, ir.LeadingZeros64:
		c.countZeros(x.Bsr, x.W32+x.Width(id-ir.LeadingZeros32))
	case ir.TrailingZeros32, ir.TrailingZeros64:
		c.countZeros(x.Bsf, x.W32+x.Width(id-ir.TrailingZeros32))
	case ir.Fence:
		c.Fence()
	case ir.StringLength, ir.CharAt:
		c.readString(id == ir.CharAt)
	default:
		if ir.Get32 <= id && id <= ir.SwapRef {
			c.unsafeAccess(accessOfShortcut(id))
			return
		}
		m := c.Code.Method.Class.ResolvedMethod(c.Code.Info[c.index].Index)
		if !m.IsStatic() {
			c.checkNull(b)
		}
		if id != ir.InGo || m.Class == c.compiler.classes.Known.String && !m.IsStatic() {
			c.callDirect(m.Translated.Load())
		} else if !c.libraryMethod(m) {
			c.callGo(m.Translated.Load())
		}
	}
}

// libraryMethod compiles the call of a method that only the compiler knows better than its code
// does, and reports whether this is one. Any receiver is not null.
func (c *compilation) libraryMethod(m *loader.Method) bool {
	if !m.Class.Loader.IsBoot() || c.compiler.Patched && !m.IsNative() {
		return false
	}
	switch m.Class.Name {
	case "java/lang/Integer":
		return c.bitsMethod(m.Name, x.W32)
	case "java/lang/Long":
		return c.bitsMethod(m.Name, x.W64)
	case "java/lang/Math":
		return c.mathMethod(m.Name + m.Descriptor)
	case "java/lang/Class":
		return m.Name == "isInstance" && c.isInstance()
	case "jdk/internal/reflect/Reflection", "sun/reflect/Reflection":
		return m.Name == "getCallerClass" && m.IsNative() && c.in.C == 0 && c.callerClass()
	case "jdk/internal/misc/Unsafe", "sun/misc/Unsafe":
		a, ok := accessOfMethod(m)
		if ok {
			c.unsafeAccess(a)
		}
		return ok
	}
	return false
}

func (c *compilation) bitsMethod(name string, w x.Width) bool {
	switch {
	case name == "bitCount" && c.compiler.features()&x.HasPopcnt != 0:
		c.Do(x.Popcnt, w, x.AX, c.operand(c.in.B, x.AX))
	case name == "reverseBytes":
		c.fetch(x.AX, c.at(c.in.B))
		c.SwapBytes(w, x.AX)
	case name == "rotateLeft", name == "rotateRight":
		op := x.Rol
		if name == "rotateRight" {
			op = x.Ror
		}
		c.in.C = c.in.B + 1
		c.shift(op, w, c.slot(c.in.C).bits, c.slot(c.in.C).has(constant))
		return true
	default:
		return false
	}
	c.resultFrom(x.AX)
	return true
}

func (c *compilation) mathMethod(method string) bool {
	switch rounding := slices.Index([]string{x.ToNearest: "rint(D)D", x.Down: "floor(D)D", x.Up: "ceil(D)D"}, method); {
	case rounding >= 0 && c.compiler.features()&x.HasRound != 0:
		source := c.use(c.in.B, x.X0)
		to := c.result(floating, source)
		c.Move(to, x.R(source))
		c.Round(to, x.Rounding(rounding))
	case method == "abs(J)J":
		c.absolute(x.W64)
	case method == "multiplyHigh(JJ)J":
		factor := c.operand(c.in.B+1, x.CX)
		c.fetch(x.AX, c.at(c.in.B))
		c.Unary(x.MulWide, x.W64, factor)
		c.resultFrom(x.DX)
	default:
		return false
	}
	return true
}

// longArray is the length from which Go's vector instructions make up for the trip there.
const longArray = 96

// callGo offers a call to the interpreter's intrinsic, unless its first array is short.
func (c *compilation) callGo(code *loader.Code) {
	c.flush()
	c.forgetRegisters()
	inJava, done, r := c.NewLabel(), c.NewLabel(), c.at(c.in.B)
	if !code.Method.IsStatic() {
		r++
	}
	for parameter := range classfile.Parameters(code.Method.Descriptor) {
		if parameter[0] == '[' {
			c.argument(x.AX, r, inJava)
			c.Imm(x.Cmp, x.W32, within(x.AX, heap.LengthOffset), longArray)
			c.JumpIf(x.Less, inJava)
			break
		}
		r++
	}
	c.Const(x.AX, address(&c.Code.Insns[c.index]))
	c.Do(x.Lea, x.W64, x.CX, home(c.at(c.in.B)))
	c.help(runIntrinsic)
	c.JumpIf(x.Equal, done)
	c.Bind(inJava)
	c.Const(x.AX, address(code))
	c.call(done)
}

// objectInit leaves a finalizable receiver to the interpreter, which registers it.
func (c *compilation) objectInit() {
	c.checkNull(c.in.B)
	if s := c.slot(c.in.B); s.has(exact) && !c.compiler.classes.ClassByID(s.class).Finalizable {
		return
	}
	c.classOf(c.in.B)
	c.Imm(x.Cmp, x.W8, x.At(x.AX, int32(unsafe.Offsetof(loader.Class{}.Finalizable))), 0)
	c.JumpIf(x.NotEqual, c.failure())
}

func (c *compilation) getClass() {
	c.want(c.in.B)
	c.checkNull(c.in.B)
	if s := c.slot(c.in.B); s.has(exact) {
		c.setConstant(c.in.A, classfile.Reference, int64(c.compiler.classes.ClassByID(s.class).Mirror))
		return
	}
	c.classOf(c.in.B)
	c.load(classfile.Reference, x.At(x.AX, int32(unsafe.Offsetof(loader.Class{}.Mirror))))
	c.learn(c.in.A, nonZero, 0)
}

// isInstance compiles Class.isInstance as instanceof, if the class is a constant.
func (c *compilation) isInstance() bool {
	mirror := c.slot(c.in.B)
	if !mirror.has(constant) || mirror.bits == 0 {
		return false
	}
	c.in.Op, c.in.B = ir.Instance, c.in.B+1
	c.typeTest(c.compiler.classes.Mirrored(heap.Ref(mirror.bits)))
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
	text, index, value, coder := c.in.B, c.in.B+1, c.in.X, c.in.Y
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
		c.Do(x.Load, x.W32, x.CX, within(x.AX, heap.LengthOffset))
		if elementsPerChar == 2 {
			c.Shift(x.Shr, x.W32, x.CX, 1)
		}
		if wantsChar {
			c.Do(x.Load, x.W32, x.DX, x.R(c.use(index, x.DX)))
			c.Do(x.Cmp, x.W32, x.DX, x.R(x.CX))
			c.JumpIf(x.AboveOrEqual, c.failure())
			c.Do(x.Lea, x.W64, x.AX, within(x.AX, heap.ElementsOffset))
			c.Do([...]x.Op{x.ZeroExtend8, x.ZeroExtend16}[loader.SizeShift(kind)], x.W32, x.CX, x.Indexed(x.AX, x.DX, loader.SizeShift(kind), 0))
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
