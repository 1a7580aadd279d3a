package jit

import (
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
	"gojava/internal/loader"
)

// classOf points AX to the class of an operand that is not null, and CX to the table of classes.
func (c *compilation) classOf(r ir.Reg) {
	c.Do(x.Load, x.W32, x.AX, within(c.use(r, x.AX), heap.ShapeOffset))
	c.classByID(x.AX)
}

// classByID turns an ID into a pointer to its class, and points CX to the table of classes.
func (c *compilation) classByID(reg x.Reg) {
	c.Move(x.CX, inContext(unsafe.Offsetof(Context{}.classes)))
	c.Move(reg, x.Indexed(x.CX, reg, 3, 0))
}

// answer is a field of the entry that ask has found.
func answer(field uintptr) x.Operand {
	return x.Indexed(x.AX, x.CX, 3, int32(unsafe.Sizeof(loader.Answer{})+field))
}

// ask searches the Answers of the class in AX for a selector, or if that is zero for the one in DX.
func (c *compilation) ask(selector loader.Selector, unknown x.Label) {
	key := answer(unsafe.Offsetof(loader.Answer{}.Key))
	c.Move(x.AX, x.At(x.AX, int32(unsafe.Offsetof(loader.Class{}.Cache))))
	if selector != 0 {
		c.Const(x.CX, int64(selector))
	} else {
		c.Move(x.CX, x.R(x.DX))
	}
	probe, collision := c.Here(), c.NewLabel()
	c.Do(x.And, x.W32, x.CX, x.At(x.AX, 0))
	c.Do(x.Add, x.W32, x.CX, x.R(x.CX)) // An entry takes two words.
	if selector != 0 {
		c.Imm(x.Cmp, x.W32, key, int32(selector))
	} else {
		c.Do(x.Cmp, x.W32, x.DX, key)
	}
	c.JumpIf(x.NotEqual, collision)
	c.Aside(collision, func() {
		c.Imm(x.Cmp, x.W32, key, 0)
		c.JumpIf(x.Equal, unknown)
		c.Shift(x.Shr, x.W32, x.CX, 1)
		c.Imm(x.Add, x.W32, x.R(x.CX), 1)
		c.Jump(probe)
	})
}

// subtypeStub compares the class in AX with the one in DX. The flags say Equal if it is a subtype,
// Below if it is not, and Above if it has not been asked yet.
func (c *compilation) subtypeStub() {
	deep, no, unknown := c.NewLabel(), c.NewLabel(), c.NewLabel()
	c.Do(x.Load, x.W32, x.CX, x.At(x.DX, int32(unsafe.Offsetof(loader.Class{}.Depth))))
	c.Imm(x.Cmp, x.W32, x.R(x.CX), loader.DisplaySize)
	c.JumpIf(x.AboveOrEqual, deep)
	c.Do(x.Cmp, x.W64, x.DX, x.Indexed(x.AX, x.CX, 3, int32(unsafe.Offsetof(loader.Class{}.Display))))
	c.JumpIf(x.NotEqual, no)
	c.Ret()
	c.Bind(deep)
	c.Do(x.Load, x.W32, x.DX, x.At(x.DX, int32(unsafe.Offsetof(loader.Class{}.Test))))
	c.ask(0, unknown)
	c.Imm(x.Cmp, x.W8, answer(unsafe.Offsetof(loader.Answer{}.IsSubtype)), 1)
	c.Ret()
	for i, label := range [...]x.Label{no, unknown} {
		c.Bind(label)
		c.Const(x.AX, int64(2*i))
		c.Imm(x.Cmp, x.W32, x.R(x.AX), 1)
		c.Ret()
	}
}

// isLeaf reports whether a class can have no subtype but itself.
func isLeaf(class *loader.Class) bool { return class.Element().Flags.Has(classfile.Final) }

// typeTest compiles checkcast and instanceof.
func (c *compilation) typeTest(target *loader.Class) {
	object := c.slot(c.in.B)
	var is, known bool
	if object.class != 0 {
		is = c.compiler.classes.ClassByID(object.class).IsSubtypeOf(target)
		known = is || object.has(exact)
	}
	proved := nonZero
	if isLeaf(target) {
		proved |= exact
	}
	switch {
	case c.in.Op == ir.Cast && (is || c.isNull(c.in.B)):
	case c.in.Op == ir.Cast:
		c.cast(target)
		c.learn(c.in.B, proved&exact, target.ID)
	case c.isNull(c.in.B), known && !is:
		c.setConstant(c.in.A, classfile.Int, 0)
	case is && object.has(nonZero):
		c.setConstant(c.in.A, classfile.Int, 1)
	default:
		c.instanceOf(target)
		if !c.testsResult() {
			c.Set(x.Equal, x.AX)
			c.Do(x.ZeroExtend8, x.W32, c.result(general, noReg), x.R(x.AX))
			return
		}
		tested, cond := c.in.B, x.Equal
		c.index++
		if c.Code.Info[c.index].Op == ir.IfEqK {
			cond = x.NotEqual
		}
		c.branchKnowing(cond, c.Code.Target(c.index), cond == x.Equal, func() { c.learn(tested, proved, target.ID) })
	}
}

// testsResult reports whether all that happens to the current instruction's result, a temporary, is
// that the next one compares it with zero.
func (c *compilation) testsResult() bool {
	i, a := c.index+1, c.in.A
	op, live := c.Code.Info[i].Op, c.method.live
	return (op == ir.IfEqK || op == ir.IfNeK) && c.Code.Insns[i].B == a && c.Code.Insns[i].Y == 0 && a >= c.Code.Locals &&
		c.arrivals[i] == 0 && c.method.loopEnds[i] == 0 && !live.At(i+1).Has(a) && !live.At(c.Code.Target(i)).Has(a)
}

// compareClass makes the flags say Equal if B, which is wanted and not null, is an instance of a class.
func (c *compilation) compareClass(target *loader.Class, unknown x.Label) {
	switch {
	case isLeaf(target):
		c.Imm(x.Cmp, x.W32, within(c.use(c.in.B, x.AX), heap.ShapeOffset), int32(target.ID))
	case target.Depth < loader.DisplaySize:
		c.classOf(c.in.B)
		c.Const(x.CX, address(target))
		c.Do(x.Cmp, x.W64, x.CX, x.At(x.AX, int32(unsafe.Offsetof(target.Display))+8*int32(target.Depth)))
	default:
		c.classOf(c.in.B)
		c.ask(target.Test, unknown)
		c.Imm(x.Cmp, x.W8, answer(unsafe.Offsetof(loader.Answer{}.IsSubtype)), 1)
	}
}

func (c *compilation) cast(target *loader.Class) {
	c.want(c.in.B)
	var slow, done x.Label
	if isLeaf(target) || target.Depth < loader.DisplaySize {
		slow, done = c.failure(), c.NewLabel()
	} else {
		slow, done = c.slow()
	}
	c.skipIfNull(c.in.B, done)
	c.compareClass(target, slow)
	c.JumpIf(x.NotEqual, slow)
	c.Bind(done)
}

// instanceOf makes the flags say Equal if B is an instance of a class.
func (c *compilation) instanceOf(target *loader.Class) {
	object := c.use(c.in.B, x.AX)
	var unknown x.Label
	done := c.NewLabel()
	if !isLeaf(target) && target.Depth >= loader.DisplaySize {
		unknown = c.NewLabel()
		c.Aside(unknown, func() {
			c.Do(x.Load, x.W32, x.AX, within(c.use(c.in.B, x.AX), heap.ShapeOffset))
			c.Const(x.CX, int64(target.ID))
			c.help(testSubtype)
			c.Jump(done)
		})
	}
	if !c.slot(c.in.B).has(nonZero) {
		c.Imm(x.Cmp, x.W32, x.R(object), 1)
		c.JumpIf(x.Below, done)
	}
	c.compareClass(target, unknown)
	c.Bind(done)
}
