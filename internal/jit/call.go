package jit

import (
	"slices"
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
		c.callVirtual(loader.Selector(in.X), c.expected(in))
	default:
		c.callMember()
	}
}

// A receiver is a class that a virtual call has met, and the code that it selects.
type receiver struct {
	class heap.ShapeID
	code  *loader.Code
}

// expected returns the receivers of a virtual call. There are none if it has met more than two, or
// one that could be unloaded before this unit is.
func (c *compilation) expected(in ir.Insn) (receivers []receiver) {
	for met := in.Y; met > 0; met >>= 16 {
		class := c.compiler.classes.ClassByID(heap.ShapeID(met & 0xFFFF))
		if class == nil || class.Cache.Load() == nil || !class.Outlives(c.unit.code.Method.Class) {
			return nil
		}
		code := class.CachedCall(loader.Selector(in.X))
		if code == nil {
			return nil
		}
		receivers = append(receivers, receiver{class.ID, code})
	}
	return receivers
}

// staysCall guesses whether an instruction will be compiled to a call.
func (c *compilation) staysCall(in ir.Insn) bool {
	switch in.Op {
	case ir.Call, ir.CallNonNull:
		return len(pointee[loader.Code](&in).Insns) > loopSize
	case ir.CallVirtual:
		receivers := c.expected(in)
		return receivers == nil || len(receivers[0].code.Insns) > loopSize
	}
	return in.Op.Family() == ir.CallOps
}

func (c *compilation) callVirtual(selector loader.Selector, receivers []receiver) {
	c.want(c.in.B)
	c.checkNull(c.in.B)
	if s := c.slot(c.in.B); s.has(exact) {
		if code := c.compiler.classes.ClassByID(s.class).CachedCall(selector); code != nil {
			c.callDirect(code)
			return
		}
	} else if receivers != nil {
		c.callExpected(receivers)
		return
	}
	c.flush()
	slow, done := c.slow()
	c.classOf(c.in.B)
	c.ask(selector, slow)
	c.Move(x.AX, answer(unsafe.Offsetof(loader.Answer{}.Code)))
	c.call(done)
}

// callExpected tests for each of one or two receivers, and leaves any other to the interpreter.
func (c *compilation) callExpected(receivers []receiver) {
	test := func(r receiver, cond x.Cond, l x.Label) {
		c.Imm(x.Cmp, x.W32, within(c.use(c.in.B, x.AX), heap.ShapeOffset), int32(r.class))
		c.JumpIf(cond, l)
	}
	first, last := receivers[0], receivers[len(receivers)-1]
	isFirst, other := c.NewLabel(), c.NewLabel()
	c.Aside(other, func() { c.exit(Leave, mistaken) })
	if first != last {
		test(first, x.Equal, isFirst)
	}
	test(last, x.NotEqual, other)
	if first != last && first.code == last.code {
		c.Bind(isFirst)
		c.callDirect(first.code)
		return
	}
	if first != last {
		state, in := c.snapshot(), c.in
		c.learn(c.in.B, exact, last.class)
		c.callDirect(last.code)
		if c.reachable {
			c.goTo(c.index + 1)
		}
		c.Bind(isFirst)
		c.become(state)
		c.in, c.failed, c.busy, c.reachable = in, 0, 0, true
	}
	c.learn(c.in.B, exact, first.class)
	c.callDirect(first.code)
}

// callConstantMember is callMember for a handle or member that is a constant, and reports whether it is.
func (c *compilation) callConstantMember() bool {
	h, layout, s := c.compiler.classes.Heap, c.compiler.handles, c.slot(c.in.B+c.in.C-1)
	if c.in.Op == ir.CallHandle {
		s = c.slot(c.in.B)
	}
	member := heap.Ref(s.bits)
	if !s.has(constant) || member == heap.Null {
		return false
	}
	if c.in.Op == ir.CallHandle { // The library may replace either field, but only with what does the same.
		member = h.Load(h.Load(member, layout.Form), layout.Entry)
		if member == heap.Null || !c.keep(member, c.unit.code.Method.Class) {
			return false
		}
	}
	target := c.compiler.classes.MethodByID(*heap.Field[loader.MethodID](h, member, layout.Target))
	switch code, selector := target.Translated.Load(), target.Selector.Load(); {
	case c.in.Aux == 0 && code != nil:
		c.callDirect(code)
	case c.in.Aux != 0 && selector != 0:
		c.callVirtual(loader.Selector(selector), nil)
	default:
		return false
	}
	return true
}

// callMember compiles invokeBasic and the linkTo methods, which call what a MemberName names.
func (c *compilation) callMember() {
	in, layout := c.in, c.compiler.handles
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
	if c.libraryMethod(code.Method) {
		return
	}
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
		depth++
		if s.Code == code {
			recursions++
		}
	}
	size, limit, deepest := len(code.Insns), inlineSize, deepestInlining
	switch {
	case c.inlined > inlinedBudget, code.Method.Class.Ancestor("java/lang/Throwable") != nil:
		limit = trivialSize
	case isInvokeClass(code.Method.Class) && c.hasConstantArgument(): // Most of it will fold away.
		limit, deepest = loopSize, 2*deepestInlining
	case c.loop.scope != nil, code.Method.IsCallerSensitive():
		limit = loopSize
	}
	return size <= limit && depth <= deepest && recursions < 2 && c.inlined < 2*inlinedBudget &&
		c.at(c.in.B)+code.Registers <= mostRegisters && !code.Method.IsNative() && code.Info[0].Op != ir.Hook
}

func (c *compilation) hasConstantArgument() bool {
	return slices.ContainsFunc(c.slots[c.at(c.in.B):c.at(c.in.B+c.in.C)], func(s slot) bool { return s.has(constant) && s.class != 0 })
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
