package baseline

import (
	"gojava/internal/classfile"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
)

func (c *compilation) branch() {
	switch op := c.in.Op; {
	case op == ir.Goto:
		c.goTo(c.Code.Target(c.index))
	case op.OperandKind() == classfile.Double:
		c.compareFloats(c.in.C, c.in.B, false)
		swapped := [...]x.Cond{ir.Lt: x.Above, ir.NotLt: x.BelowOrEqual, ir.Le: x.AboveOrEqual, ir.NotLe: x.Below}
		c.goToIf(swapped[op.Operator()], c.Code.Target(c.index))
	default:
		c.compareAndBranch()
	}
}

func (c *compilation) compareAndBranch() {
	op, target := c.in.Op, c.Code.Target(c.index)
	cond, w := [...]x.Cond{ir.Eq: x.Equal, ir.Ne: x.NotEqual, ir.Lt: x.Less, ir.Ge: x.GreaterOrEqual}[op.Operator()], widthOf(op)
	left, right := c.slot(c.in.B), slot{bits: int64(c.in.Y), flags: constant}
	if !op.HasImmediate() {
		right = c.slot(c.in.C)
	}
	k := narrow(w, right.bits)
	testsZero := right.has(constant) && k == 0 && cond <= x.NotEqual
	switch {
	case left.has(constant) && right.has(constant), testsZero && left.has(nonZero):
		if !left.has(constant) {
			left.bits = 1
		}
		if holds(cond, narrow(w, left.bits), k) {
			c.goTo(target)
		}
	case testsZero && w == x.W32:
		c.compareWith(c.in.B, w, 0)
		c.branchKnowing(cond, target, cond == x.NotEqual, func() { c.learn(c.in.B, nonZero, 0) })
	case right.has(constant) && fitsImmediate(k):
		c.compareWith(c.in.B, w, int32(k))
		c.goToIf(cond, target)
	default:
		c.Do(x.Cmp, w, c.use(c.in.B, x.AX), x.R(c.use(c.in.C, x.CX)))
		c.goToIf(cond, target)
	}
}

func holds(cond x.Cond, a, b int64) bool {
	if cond <= x.NotEqual {
		return a == b == (cond == x.Equal)
	}
	return a < b == (cond == x.Less)
}

func (c *compilation) compareWith(r ir.Reg, w x.Width, k int32) {
	reg := c.use(r, x.AX)
	if k == 0 {
		c.Do(x.Test, w, reg, x.R(reg))
	} else {
		c.Imm(x.Cmp, w, x.R(reg), k)
	}
}

// branchKnowing is goToIf, with something learnt on the one way or the other.
func (c *compilation) branchKnowing(cond x.Cond, target int, ifTaken bool, learn func()) {
	if !ifTaken {
		c.goToIf(cond, target)
		learn()
		return
	}
	before := c.snapshot()
	learn()
	c.goToIf(cond, target)
	copy(c.slots, before)
}

// shortestTable is the fewest cases for which an indirect jump beats comparisons.
const shortestTable = 5

// switchOn compiles a switch together with the branches that follow it.
func (c *compilation) switchOn() {
	in, first, n := c.in, c.index+1, int(c.in.Y)
	keyOf := func(i int) int32 {
		if in.Op == ir.TableSwitch {
			return in.X + int32(i)
		}
		return c.Code.Insns[first+i].Y
	}
	if s := c.slot(in.B); s.has(constant) {
		i := 0
		for i < n && keyOf(i) != int32(s.bits) {
			i++
		}
		c.goTo(c.Code.Target(first + i))
		return
	}
	key, labels, byTarget := c.use(in.B, x.AX), make([]x.Label, n+1), map[int]x.Label{}
	for i := range labels {
		target := c.Code.Target(first + i)
		if byTarget[target] == 0 {
			byTarget[target] = c.labelOf(target)
		}
		labels[i] = byTarget[target]
	}
	c.reachable = false
	if in.Op == ir.TableSwitch && n >= shortestTable {
		c.Do(x.Lea, x.W32, x.AX, x.At(key, -in.X))
		c.Imm(x.Cmp, x.W32, x.R(x.AX), in.Y)
		c.JumpIf(x.AboveOrEqual, labels[n])
		c.JumpTable(labels[:n])
		return
	}
	var search func(low, high int)
	search = func(low, high int) {
		if high-low < shortestTable {
			for i := low; i < high; i++ {
				c.Imm(x.Cmp, x.W32, x.R(key), keyOf(i))
				c.JumpIf(x.Equal, labels[i])
			}
			c.Jump(labels[n])
			return
		}
		middle, upper := (low+high)/2, c.NewLabel()
		c.Imm(x.Cmp, x.W32, x.R(key), keyOf(middle))
		c.JumpIf(x.GreaterOrEqual, upper)
		search(low, middle)
		c.Bind(upper)
		search(middle, high)
	}
	search(0, n)
}
