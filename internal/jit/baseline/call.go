package baseline

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/assume"
)

func (c *compilation) invoke() {
	switch in := c.in; in.Op {
	case ir.Call:
		c.callDirect(ir.Pointee[class.Code](&in))
	case ir.CallNonNull:
		c.checkNull(in.B)
		c.callDirect(ir.Pointee[class.Code](&in))
	case ir.CallSite:
		if in.Aux != 0 {
			c.checkNull(in.B)
		}
		site := ir.Pointee[class.CallSite](&in)
		c.setConstant(in.B+in.C, classfile.Reference, int64(site.Appendix))
		c.callDirect(site.Code)
	case ir.CallVirtual:
		named := c.Code.Method.Version.Resolved(c.Code.Info[c.index].Index).Class
		c.callVirtual(named, class.Selector(in.X), c.profile(c.index))
	default:
		c.callMember()
	}
}

// staysCall guesses whether an instruction will be compiled to a call.
func (c *compilation) staysCall(index int) bool {
	in := c.Code.Insns[index].Snapshot()
	switch in.Op {
	case ir.Call, ir.CallNonNull:
		return ir.Pointee[class.Code](&in).Size() > loopSize
	case ir.CallVirtual:
		receivers := c.profile(index)
		return receivers == nil || receivers[0].code.Size() > loopSize
	}
	return in.Op.Family() == ir.CallOps
}

// callConstantMember is callMember for a handle or member that is a constant, and reports whether it is.
func (c *compilation) callConstantMember() bool {
	s := c.slot(c.in.B + c.in.C - 1)
	if c.in.Op == ir.CallHandle {
		s = c.slot(c.in.B)
	}
	member := heap.Ref(s.bits)
	if !s.has(constant) || member == heap.Null {
		return false
	}
	target := assume.MemberTarget(c.assume, c.classes, member, c.in.Op == ir.CallHandle)
	if target == nil {
		return false
	}
	switch code, selector := target.Translated.Load(), target.Selector.Load(); {
	case c.in.Aux == 0 && code != nil:
		c.callDirect(code)
	case c.in.Aux != 0 && selector != 0:
		c.callVirtual(target.Class, class.Selector(selector), nil)
	default:
		return false
	}
	return true
}

// callMember compiles invokeBasic and the linkTo methods, which call what a MemberName names.
func (c *compilation) callMember() {
	in := c.in
	if in.X != 0 {
		c.checkNull(in.B)
	}
	if c.callConstantMember() {
		return
	}
	c.flush()
	c.forgetRegisters()
	slow, done := c.slow()
	member, receiver := in.B+in.C-1, x.NoReg
	if in.Op == ir.CallHandle {
		member = in.B
	}
	if in.Aux != 0 {
		receiver = x.BX
		c.fetch(receiver, c.at(in.B))
	}
	c.fetch(x.DX, c.at(member))
	c.MemberCode(c.classes.Known.Handles, in.Op == ir.CallHandle, receiver, slow)
	c.call(done)
}

func (c *compilation) callDirect(code *class.Code) {
	c.assume.Compiles(code.Method)
	if !code.Probed && c.expand(c.intrinsics.Lookup(code.Method)) {
		return
	}
	if c.shouldInline(code) {
		c.inline(code)
		return
	}
	c.refer(code.Method.Class)
	c.flush()
	c.Const(x.AX, abi.Address(code))
	c.call(c.NewLabel())
}

// call calls the Code in AX, after a flush. A slow path joins at done.
func (c *compilation) call(done x.Label) {
	window := c.Base + c.in.B
	c.forgetRegisters()
	c.resize(int(window), len(c.slots))
	c.Imm(x.Add, x.W64, x.R(x.FrameReg), int32(window)*frame.RegisterSize)
	c.Unary(x.Call, x.W32, x.At(x.AX, abi.CodeCompiled))
	c.mark(frame.Call, frame.NoTrap, window)
	c.Imm(x.Sub, x.W64, x.R(x.FrameReg), int32(window)*frame.RegisterSize)
	c.Bind(done)
	c.resultFrom(x.AX)
}
