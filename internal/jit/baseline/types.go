package baseline

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// classOf points AX to the class of an operand that is not null, and CX to the table of classes.
func (c *compilation) classOf(r ir.Reg) {
	c.Do(x.Load, x.W32, x.AX, within(c.use(r, x.AX), abi.ObjectShape))
	c.classByID(x.AX)
}

// classByID turns an ID into a pointer to its class, and points CX to the table of classes.
func (c *compilation) classByID(reg x.Reg) {
	c.Move(x.CX, x.InContext(abi.ContextClasses))
	c.Move(reg, x.Indexed(x.CX, reg, 3, 0))
}

// isLeaf reports whether a class can have no subtype but itself.
func isLeaf(c *class.Class) bool { return c.Element().Flags.Has(classfile.Final) }

// typeTest compiles checkcast and instanceof.
func (c *compilation) typeTest(target *class.Class) {
	object := c.slot(c.in.B)
	var is, known bool
	if object.class != 0 {
		is = c.classes.ClassByID(object.class).IsSubtypeOf(target)
		known = is || object.has(exact)
	}
	proved := nonZero
	if isLeaf(target) {
		proved |= exact
	}
	if !known {
		c.countType(c.in.B)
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
		isTested := c.testsResult()
		if isTested {
			c.countExecuted(c.index + 1)
		}
		c.instanceOf(target)
		if !isTested {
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
		c.countFallThrough()
	}
}

// testsResult reports whether all that happens to the current instruction's result, a temporary, is
// that the next one compares it with zero.
func (c *compilation) testsResult() bool {
	i, a := c.index+1, c.in.A
	op, live := c.Code.Info[i].Op, c.Liveness
	return (op == ir.IfEqK || op == ir.IfNeK) && c.Code.Insns[i].B == a && c.Code.Insns[i].Y == 0 && a >= c.Code.Locals &&
		c.incoming[i] == 0 && c.loopEnds[i] == 0 && !live.At(i+1).Has(a) && !live.At(c.Code.Target(i)).Has(a)
}

// compareClass makes the flags say Equal if B, which is wanted and not null, is an instance of a class.
func (c *compilation) compareClass(target *class.Class, unknown x.Label) {
	switch {
	case isLeaf(target):
		c.Imm(x.Cmp, x.W32, within(c.use(c.in.B, x.AX), abi.ObjectShape), int32(target.ID))
	case target.Depth < class.DisplaySize:
		c.classOf(c.in.B)
		c.Const(x.CX, abi.Address(target))
		c.Do(x.Cmp, x.W64, x.CX, x.At(x.AX, abi.ClassDisplay+8*int32(target.Depth)))
	default:
		c.classOf(c.in.B)
		c.ProbeCache(uint32(target.Test), unknown)
		c.Imm(x.Cmp, x.W8, x.CacheEntry(abi.EntryIsSubtype), 1)
	}
}

func (c *compilation) cast(target *class.Class) {
	c.want(c.in.B)
	var slow, done x.Label
	if isLeaf(target) || target.Depth < class.DisplaySize {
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
func (c *compilation) instanceOf(target *class.Class) {
	object := c.use(c.in.B, x.AX)
	var unknown x.Label
	done := c.NewLabel()
	if !isLeaf(target) && target.Depth >= class.DisplaySize {
		unknown = c.NewLabel()
		c.Aside(unknown, func() {
			c.Do(x.Load, x.W32, x.AX, within(c.use(c.in.B, x.AX), abi.ObjectShape))
			c.Const(x.CX, int64(target.ID))
			c.help(abi.TestSubtype)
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
