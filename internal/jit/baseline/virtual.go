package baseline

import (
	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// A receiver is a class that a virtual call has met, and the code that it selects.
type receiver struct {
	class heap.ShapeID
	code  *class.Code
}

// profile returns the receivers of the virtual call at an index. There are none if it has met more
// than two, or one that has been unloaded.
func (c *compilation) profile(index int) (receivers []receiver) {
	in := &c.Code.Insns[index]
	for _, id := range in.Receivers() {
		met := c.classes.ClassByID(heap.ShapeID(id))
		if met == nil {
			return nil
		}
		code := met.CachedCall(class.Selector(in.X))
		if code == nil {
			return nil
		}
		receivers = append(receivers, receiver{met.ID, code})
	}
	return receivers
}

// callVirtual compiles a call through the class or interface named. It finds the callee from the
// receiver's known class, else from the class hierarchy, else from the profile, else at run time.
func (c *compilation) callVirtual(named *class.Class, selector class.Selector, receivers []receiver) {
	c.want(c.in.B)
	c.checkNull(c.in.B)
	if code := c.devirtualize(named, selector, receivers); code != nil {
		c.callDirect(code)
		return
	}
	if receivers != nil && !c.slot(c.in.B).has(exact) {
		c.callGuarded(receivers)
		return
	}
	c.countType(c.in.B)
	c.flush()
	slow, done := c.slow()
	c.classOf(c.in.B)
	c.ProbeCache(uint32(selector), slow)
	c.Move(x.AX, x.CacheEntry(abi.EntryCode))
	c.call(done)
}

// devirtualize returns the code that the call is sure to select, or nil.
func (c *compilation) devirtualize(named *class.Class, selector class.Selector, receivers []receiver) *class.Code {
	s, root := c.slot(c.in.B), named
	if s.class != 0 {
		known := c.classes.ClassByID(s.class)
		if s.has(exact) {
			return known.CachedCall(selector)
		}
		if !known.IsInterface() && known.IsSubtypeOf(named) {
			root = known
		}
	}
	if root.IsInterface() || root.IsArray() || root.Super == nil || len(receivers) == 2 && receivers[0].code != receivers[1].code {
		return nil
	}
	if only := c.assume.OnlyClass(root); only != nil {
		c.refer(only)
		c.learn(c.in.B, exact, only.ID)
		return only.CachedCall(selector)
	}
	if len(receivers) == 1 && makesVirtualCalls(receivers[0].code) {
		return nil // A guard tells the receiver's very class, which may make those calls direct too.
	}
	return c.assume.OnlyImplementation(root, selector)
}

func makesVirtualCalls(code *class.Code) bool {
	for i := range min(len(code.Insns), loopSize) {
		if code.Insns[i].Snapshot().Op == ir.CallVirtual {
			return true
		}
	}
	return false
}

// callGuarded tests for each of one or two receivers, and leaves any other to the interpreter.
func (c *compilation) callGuarded(receivers []receiver) {
	for _, r := range receivers {
		c.refer(c.classes.ClassByID(r.class))
	}
	if len(receivers) > 1 {
		c.countType(c.in.B)
	}
	test := func(r receiver, cond x.Cond, l x.Label) {
		c.Imm(x.Cmp, x.W32, within(c.use(c.in.B, x.AX), abi.ObjectShape), int32(r.class))
		c.JumpIf(cond, l)
	}
	first, last := receivers[0], receivers[len(receivers)-1]
	isFirst, other := c.NewLabel(), c.NewLabel()
	c.Aside(other, func() { c.exit(frame.Deoptimize, frame.UnexpectedReceiver) })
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
