package baseline

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// within is the memory at an offset in the object that a machine register refers to.
func within(object x.Reg, offset int32) x.Operand {
	return x.Indexed(x.HeapReg, object, heap.RefShift, offset)
}

// checkNull leaves the instruction to the interpreter if an operand is null.
func (c *compilation) checkNull(r ir.Reg) {
	if !c.slot(r).has(nonZero) {
		c.compareWith(r, x.W32, 0)
		c.JumpIf(x.Equal, c.failure())
		c.learn(r, nonZero, 0)
	}
}

// load emits A = a field or element.
func (c *compilation) load(kind classfile.Kind, from x.Operand) {
	op, bank := x.Widening(kind), bankOf(kind)
	if bank == floating {
		op = x.LoadSSE
	}
	c.Do(op, max(x.W32, x.Width(class.SizeShift(kind))), c.result(bank, noReg), from)
}

// wantStored is want for a value that put will store, from either sort of register.
func (c *compilation) wantStored(r ir.Reg, kind classfile.Kind) {
	if reg := c.slot(r).reg; bankOf(kind) == general || reg == noReg {
		c.want(r)
	} else {
		c.busy |= 1 << reg
	}
}

// put stores a value that is wanted, without a barrier. It may destroy CX.
func (c *compilation) put(kind classfile.Kind, to x.Operand, r ir.Reg) {
	s, w := c.slot(r), x.Width(class.SizeShift(kind))
	if kind == classfile.Boolean {
		s.bits &= 1
	}
	switch {
	case s.has(constant) && (w < x.W64 || fitsImmediate(s.bits)):
		c.Imm(x.Store, w, to, int32(s.bits))
	case s.has(constant), kind == classfile.Boolean:
		c.fetch(x.CX, c.at(r))
		if kind == classfile.Boolean {
			c.Imm(x.And, x.W32, x.R(x.CX), 1)
		}
		c.Put(w, to, x.CX)
	default:
		c.Put(w, to, s.reg)
	}
}

// needsBarrier reports whether storing A in B could make an old object refer to a young one.
func (c *compilation) needsBarrier() bool {
	holder := c.slot(c.in.B)
	return !c.isNull(c.in.A) && (c.young == 0 || holder.has(constant) || holder.bits != c.young)
}

func (c *compilation) isNull(r ir.Reg) bool { return c.slot(r).has(constant) && c.slot(r).bits == 0 }

// field compiles a resolved access to a field, or the call of a getter that has become one.
// A read needs no fence on amd64, and none is ever reused, so volatile ones are no different.
func (c *compilation) field() {
	op, kind := c.in.Op, classfile.Kind(c.in.Aux)
	static, writes := op.IsStatic(), op.Stores()
	if writes {
		c.wantStored(c.in.A, kind)
	}
	var place x.Operand
	switch offset := int64(uint32(c.in.Y))<<heap.RefShift + int64(c.in.X); {
	case !static && !writes && c.foldField():
		return
	case !static:
		c.want(c.in.B)
		c.checkNull(c.in.B)
		place = within(c.use(c.in.B, x.AX), c.in.X)
	case !writes && c.foldStatic():
		return
	case fitsImmediate(offset):
		place = x.At(x.HeapReg, int32(offset))
	default:
		c.Const(x.AX, offset)
		place = x.Indexed(x.HeapReg, x.AX, 0, 0)
	}
	if !writes {
		c.load(kind, place)
		return
	}
	c.put(kind, place, c.in.A)
	if kind == classfile.Reference && (static || c.needsBarrier()) {
		c.Barrier(x.CX, place)
	}
	if (op == ir.PutVolatile || op == ir.PutStaticVolatile) && c.resolvedField().Flags.Has(classfile.Volatile) {
		c.Fence()
	}
}

func (c *compilation) resolvedField() *class.Field {
	return c.Code.Method.Version.ResolvedField(c.Code.Info[c.index].Index)
}

func (c *compilation) array() {
	op, kind := c.in.Op, c.kind()
	if op == ir.Length {
		c.checkNull(c.in.B)
		c.load(classfile.Int, within(c.use(c.in.B, x.AX), abi.ArrayLength))
		return
	}
	if op.Stores() {
		c.wantStored(c.in.A, kind)
	} else if c.foldElement() {
		return
	}
	c.want(c.in.B, c.in.C)
	c.checkNull(c.in.B)
	if op == ir.StoreRef && !c.isNull(c.in.A) {
		c.storeReference()
		return
	}
	element := c.element(kind)
	switch s := c.slot(c.in.A); {
	case !op.Stores():
		c.load(kind, element)
	case op == ir.StoreB && (!s.has(constant) || s.bits&^1 != 0):
		// The one instruction serves byte and boolean arrays (JVMS §6.5 bastore).
		boolean, done := c.NewLabel(), c.NewLabel()
		c.Imm(x.Cmp, x.W32, x.At(x.AX, abi.ObjectShape), int32(c.classes.Known.Booleans.ID))
		c.JumpIf(x.Equal, boolean)
		c.Aside(boolean, func() {
			c.put(classfile.Boolean, element, c.in.A)
			c.Jump(done)
		})
		c.put(classfile.Byte, element, c.in.A)
		c.Bind(done)
	default:
		c.put(kind, element, c.in.A)
	}
}

// element checks the index, and returns B[C+X] in terms of DX and of AX, which points to the array.
func (c *compilation) element(kind classfile.Kind) x.Operand {
	const nearby = 1 << 24
	shift, index := class.SizeShift(kind), c.slot(c.in.C)
	c.Do(x.Lea, x.W64, x.AX, within(c.use(c.in.B, x.AX), 0))
	length := x.At(x.AX, abi.ArrayLength)
	switch k := int32(index.bits) + c.in.X; {
	case index.has(constant) && uint32(k) < nearby:
		c.Imm(x.Cmp, x.W32, length, k)
		c.JumpIf(x.BelowOrEqual, c.failure())
		return x.At(x.AX, abi.ArrayElements+k<<shift)
	case c.in.X == 0:
		c.Do(x.Load, x.W32, x.DX, x.R(c.use(c.in.C, x.DX)))
	default:
		c.Do(x.Lea, x.W32, x.DX, x.At(c.use(c.in.C, x.DX), c.in.X))
	}
	c.Do(x.Cmp, x.W32, x.DX, length)
	c.JumpIf(x.AboveOrEqual, c.failure())
	return x.Indexed(x.AX, x.DX, shift, abi.ArrayElements)
}

// storeReference compiles aastore. The interpreter gets a value that fails the test or is new to it.
func (c *compilation) storeReference() {
	needsBarrier := c.needsBarrier()
	c.countType(c.in.B)
	slow, done := c.slow()
	fits := c.NewLabel()
	c.Do(x.Load, x.W32, x.DX, within(c.use(c.in.B, x.DX), abi.ObjectShape))
	c.Imm(x.Cmp, x.W32, x.R(x.DX), int32(c.classes.Known.Objects.ID))
	c.JumpIf(x.Equal, fits)
	c.skipIfNull(c.in.A, fits)
	c.classOf(c.in.A)
	c.Move(x.DX, x.Indexed(x.CX, x.DX, 3, 0))
	c.Move(x.DX, x.At(x.DX, abi.ClassComponent))
	c.Do(x.Cmp, x.W64, x.AX, x.R(x.DX))
	c.JumpIf(x.Equal, fits)
	c.CallStub(abi.StubSubtype)
	c.JumpIf(x.NotEqual, slow)
	c.Bind(fits)
	element := c.element(classfile.Reference)
	c.put(classfile.Reference, element, c.in.A)
	if needsBarrier {
		c.Barrier(x.CX, element)
	}
	c.Bind(done)
}

func (c *compilation) skipIfNull(r ir.Reg, to x.Label) {
	if !c.slot(r).has(nonZero) {
		c.compareWith(r, x.W32, 0)
		c.JumpIf(x.Equal, to)
	}
}
