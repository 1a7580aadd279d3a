package jit

import (
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
	"gojava/internal/loader"
)

// The limits of inlining, in instructions.
const (
	trivialSize   = 6  // No larger than the call.
	inlineSize    = 24 // Outside loops.
	loopSize      = 64
	inlinedBudget = 600 // For one unit.

	deepestInlining = 8
)

func (c *compilation) invoke() {
	switch in := c.in; in.Op {
	case ir.Call:
		c.callDirect(pointee[loader.Code](&in))
	case ir.CallNonNull:
		c.checkNull(in.B)
		c.callDirect(pointee[loader.Code](&in))
	case ir.CallSite:
		if in.Aux != 0 {
			c.checkNull(in.B)
		}
		site := pointee[loader.Site](&in)
		c.setConstant(in.B+in.C, classfile.Reference, int64(site.Appendix))
		c.callDirect(site.Code)
	case ir.CallVirtual:
		c.callVirtual()
	default:
		c.callMember()
	}
}

// expected returns the one class of receiver that a virtual call has met, and the code that it selects.
// It returns nil if there were several, or if the class could be unloaded before this unit is.
func (c *compilation) expected(in ir.Insn) (*loader.Class, *loader.Code) {
	if in.Y <= 0 {
		return nil, nil
	}
	class, own := c.compiler.classes.ClassByID(heap.ShapeID(in.Y)), c.unit.code.Method.Class
	if class == nil || class != own && class.IsUnloadable() && (class.Loader != own.Loader || class.Element().Hidden) {
		return nil, nil
	}
	return class, class.Selected(loader.Selector(in.X))
}

// staysCall guesses whether an instruction will be compiled to a call.
func (c *compilation) staysCall(in ir.Insn) bool {
	switch in.Op {
	case ir.Call, ir.CallNonNull:
		return len(pointee[loader.Code](&in).Insns) > loopSize
	case ir.CallVirtual:
		_, code := c.expected(in)
		return code == nil || len(code.Insns) > loopSize
	}
	return ir.CallSite <= in.Op && in.Op <= ir.CallMember
}

func (c *compilation) callVirtual() {
	receiver, selector := c.in.B, loader.Selector(c.in.X)
	c.want(receiver)
	c.checkNull(receiver)
	if s := c.slot(receiver); s.has(exact) {
		if code := c.compiler.classes.ClassByID(s.class).Selected(selector); code != nil {
			c.callDirect(code)
			return
		}
	} else if class, code := c.expected(c.in); code != nil {
		other := c.NewLabel()
		c.Aside(other, func() { c.exit(Leave, mistaken) })
		c.Imm(x.Cmp, x.W32, within(c.use(receiver, x.AX), heap.ShapeOffset), int32(class.ID))
		c.JumpIf(x.NotEqual, other)
		c.learn(receiver, exact, class.ID)
		c.callDirect(code)
		return
	}
	c.flush()
	slow, done := c.slow()
	c.classOf(receiver)
	c.ask(selector, slow)
	c.Move(x.AX, answer(unsafe.Offsetof(loader.Answer{}.Code)))
	c.call(done)
}

// callMember compiles invokeBasic and the linkTo methods, which call what a MemberName names.
func (c *compilation) callMember() {
	in, layout := c.in, c.compiler.handles
	if in.X != 0 {
		c.checkNull(in.B)
	}
	c.flush()
	c.forgetRegisters()
	slow, done := c.slow()
	if in.Op == ir.CallHandle {
		c.fetch(x.DX, c.at(in.B))
		c.Do(x.Load, x.W32, x.DX, within(x.DX, int32(layout.Form)))
		c.Do(x.Load, x.W32, x.DX, within(x.DX, int32(layout.Entry)))
	} else {
		c.fetch(x.DX, c.at(in.B+in.C-1))
	}
	c.Move(x.AX, within(x.DX, int32(layout.Target))) // A MethodID.
	c.Do(x.ZeroExtend16, x.W32, x.DX, x.R(x.AX))
	c.MulImm(x.W32, x.DX, x.R(x.DX), int32(unsafe.Sizeof(loader.Method{})))
	c.Shift(x.Shr, x.W64, x.AX, 16)
	c.classByID(x.AX)
	c.Do(x.Add, x.W64, x.DX, x.At(x.AX, int32(unsafe.Offsetof(loader.Class{}.Methods))))
	if in.Aux == 0 {
		c.Move(x.AX, x.At(x.DX, int32(unsafe.Offsetof(loader.Method{}.Translated))))
		c.Do(x.Test, x.W64, x.AX, x.R(x.AX))
		c.JumpIf(x.Equal, slow)
	} else {
		c.Do(x.Load, x.W32, x.DX, x.At(x.DX, int32(unsafe.Offsetof(loader.Method{}.Selector))))
		c.Do(x.Test, x.W32, x.DX, x.R(x.DX))
		c.JumpIf(x.Equal, slow)
		c.fetch(x.AX, c.at(in.B))
		c.Do(x.Load, x.W32, x.AX, within(x.AX, heap.ShapeOffset))
		c.classByID(x.AX)
		c.ask(0, slow)
		c.Move(x.AX, answer(unsafe.Offsetof(loader.Answer{}.Code)))
	}
	c.call(done)
}

func (c *compilation) callDirect(code *loader.Code) {
	if c.shouldInline(code) {
		c.inline(code)
		return
	}
	c.flush()
	c.Const(x.AX, address(code))
	c.call(c.NewLabel())
}

// call calls the Code in AX, after a flush. A slow path joins at done.
func (c *compilation) call(done x.Label) {
	window := c.Base + c.in.B
	c.forgetRegisters()
	c.resize(int(window), len(c.slots))
	c.Imm(x.Add, x.W64, x.R(frameReg), int32(window)*8)
	c.Unary(x.Call, x.W32, x.At(x.AX, int32(unsafe.Offsetof(loader.Code{}.Compiled))))
	c.mark(Call, none, window)
	c.Imm(x.Sub, x.W64, x.R(frameReg), int32(window)*8)
	c.Bind(done)
	c.resultFrom(x.AX)
}

func (c *compilation) shouldInline(code *loader.Code) bool {
	depth, recursions := 0, 0
	for s := c.Scope; s != nil; s = s.Caller {
		if depth++; s.Code == code {
			recursions++
		}
	}
	size, limit := len(code.Insns), inlineSize
	switch {
	case c.inlined > inlinedBudget, code.Method.Class.Ancestor("java/lang/Throwable") != nil:
		limit = trivialSize
	case c.loop.scope != nil:
		limit = loopSize
	}
	return size <= limit && depth <= deepestInlining && recursions < 2 && c.inlined < 2*inlinedBudget &&
		c.at(c.in.B)+code.Registers <= mostRegisters && !code.Method.IsNative() && code.Info[0].Op != ir.Hook
}

// inline compiles a method in place of its call. Its arguments are already the start of its window.
func (c *compilation) inline(code *loader.Code) {
	caller := c.position
	c.inlined += len(code.Insns)
	c.position = position{
		Scope:    &Scope{Code: code, Base: c.Base + c.in.B, Caller: c.Scope, Call: c.index, method: c.compiler.method(code)},
		arrivals: make([]int32, len(code.Insns)), outer: &caller,
	}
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
