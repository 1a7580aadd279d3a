package baseline

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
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
	h, layout, s := c.classes.Heap, c.classes.Known.Handles, c.slot(c.in.B+c.in.C-1)
	if c.in.Op == ir.CallHandle {
		s = c.slot(c.in.B)
	}
	member := heap.Ref(s.bits)
	if !s.has(constant) || member == heap.Null {
		return false
	}
	if c.in.Op == ir.CallHandle { // The library may replace either field, but only with what does the same.
		member = h.Load(h.Load(member, layout.Form), layout.Entry)
		if member == heap.Null {
			return false
		}
	}
	target := c.classes.MethodByID(*heap.Field[class.MethodID](h, member, layout.Target))
	c.refer(target.Class)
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
	in, layout := c.in, c.classes.Known.Handles
	if in.X != 0 {
		c.checkNull(in.B)
	}
	if c.callConstantMember() {
		return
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
	c.MulImm(x.W32, x.DX, x.R(x.DX), abi.MethodSize)
	c.Shift(x.Shr, x.W64, x.AX, 16)
	c.classByID(x.AX)
	c.Do(x.Add, x.W64, x.DX, x.At(x.AX, abi.ClassMethods))
	if in.Aux == 0 {
		c.Move(x.AX, x.At(x.DX, abi.MethodTranslated))
		c.Do(x.Test, x.W64, x.AX, x.R(x.AX))
		c.JumpIf(x.Equal, slow)
	} else {
		c.Do(x.Load, x.W32, x.DX, x.At(x.DX, abi.MethodSelector))
		c.Do(x.Test, x.W32, x.DX, x.R(x.DX))
		c.JumpIf(x.Equal, slow)
		c.fetch(x.AX, c.at(in.B))
		c.Do(x.Load, x.W32, x.AX, within(x.AX, abi.ObjectShape))
		c.classByID(x.AX)
		c.ProbeCache(0, slow)
		c.Move(x.AX, x.CacheEntry(abi.EntryCode))
	}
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
	c.Const(x.AX, address(code))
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
