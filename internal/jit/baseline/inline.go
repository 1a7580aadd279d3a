package baseline

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/assume"
)

// The limits of inlining, in instructions.
const (
	trivialSize   = 6  // No larger than the call.
	inlineSize    = 24 // Outside loops.
	loopSize      = 64
	inlinedBudget = 600 // For one compilation.

	deepestInlining = 8
)

func (c *compilation) shouldInline(code *class.Code) bool {
	depth, recursions := 0, 0
	for s := c.Scope; s != nil; s = s.Caller {
		depth++
		if s.Code == code {
			recursions++
		}
	}
	size, limit, deepest := code.Size(), inlineSize, deepestInlining
	switch {
	case c.inlined > inlinedBudget, code.Method.Class.Ancestor("java/lang/Throwable") != nil:
		limit = trivialSize
	case assume.IsInvokeClass(code.Method.Class) && c.hasConstantArgument(): // Most of it will fold away.
		limit, deepest = loopSize, 2*deepestInlining
	case c.loop.scope != nil, code.Method.IsCallerSensitive():
		limit = loopSize
	}
	fits := size <= limit && depth <= deepest && recursions < 2 && c.inlined < 2*inlinedBudget && c.at(c.in.B)+code.Registers <= mostRegisters
	return fits && !code.Probed && !code.Method.IsNative() && code.Info[0].Op != ir.Hook &&
		!c.intrinsics.HasRoutine(code.Method) && c.MayInline(code.Method)
}

func (c *compilation) hasConstantArgument() bool {
	return slices.ContainsFunc(c.slots[c.at(c.in.B):c.at(c.in.B+c.in.C)], func(s slot) bool { return s.has(constant) && s.class != 0 })
}

// inline compiles a method in place of its call. Its arguments are already the start of its window.
func (c *compilation) inline(code *class.Code) {
	caller := c.position
	c.inlined += code.Size()
	c.position = c.open(&frame.Scope{Code: code, Base: c.Base + c.in.B, Caller: c.Scope, Call: c.index}, &caller)
	c.resize(min(len(c.slots), c.at(ir.Reg(len(code.Parameters)))), c.at(ir.Reg(code.Registers)))
	c.walk()
	c.position = caller
	c.resize(min(len(c.slots), c.at(c.in.B)), c.at(ir.Reg(c.Code.Registers)))
}

// leaveMethod compiles a return.
func (c *compilation) leaveMethod() {
	if c.in.Op == ir.ReturnConst {
		c.in.B = 0
		c.setConstant(0, c.kind(), c.in.Wide())
	}
	if c.Caller == nil {
		if c.in.Op != ir.ReturnVoid {
			c.fetch(x.AX, c.at(c.in.B))
		}
		c.Ret()
		c.reachable = false
		return
	}
	var result slot
	if c.in.Op != ir.ReturnVoid {
		result = c.shared(c.at(c.in.B))
	}
	callee := c.position
	c.position = *c.outer
	c.resize(c.at(c.in.B), c.at(ir.Reg(c.Code.Registers)))
	if r, ok := c.Code.Writes(c.index); ok {
		c.set(c.at(r), result)
	}
	c.goTo(c.index + 1)
	c.position = callee
	c.resize(int(c.Base), c.at(ir.Reg(c.Code.Registers)))
}
