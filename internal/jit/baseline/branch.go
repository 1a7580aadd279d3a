package baseline

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
)

func (c *compilation) branch() {
	op := c.in.Op
	if op == ir.Goto {
		c.goTo(c.Code.Target(c.index))
		return
	}
	c.countExecuted(c.index)
	if op.OperandKind() == classfile.Double {
		c.compareFloats(c.in.C, c.in.B, false)
		swapped := [...]x.Cond{ir.Lt: x.Above, ir.NotLt: x.BelowOrEqual, ir.Le: x.AboveOrEqual, ir.NotLe: x.Below}
		c.goToIf(swapped[op.Operator()], c.Code.Target(c.index))
	} else {
		c.compareAndBranch()
	}
	c.countFallThrough()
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

// switchOn compiles a switch together with the branches that follow it.
func (c *compilation) switchOn() {
	in, first, n := c.in, c.index+1, int(c.in.Y)
	keys := c.Code.Keys(c.index)
	if s := c.slot(in.B); s.has(constant) {
		i, found := slices.BinarySearch(keys, int32(s.bits))
		if !found {
			i = n
		}
		c.countExecuted(first + i)
		c.goTo(c.Code.Target(first + i))
		return
	}
	key, labels, byTarget := c.use(in.B, x.AX), make([]x.Label, n+1), map[int]x.Label{}
	for i := range labels {
		target := c.Code.Target(first + i)
		if byTarget[target] == 0 {
			byTarget[target] = c.countedLabel(first+i, c.labelOf(target))
		}
		labels[i] = byTarget[target]
	}
	c.reachable = false
	c.Switch(key, keys, labels[:n], labels[n])
}

// countedLabel returns a label that counts a case of a switch, and goes on to another.
func (c *compilation) countedLabel(index int, to x.Label) x.Label {
	if !c.profiling {
		return to
	}
	l := c.NewLabel()
	c.Aside(l, func() {
		c.countExecuted(index)
		c.Jump(to)
	})
	return l
}
