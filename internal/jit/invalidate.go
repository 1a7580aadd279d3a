package jit

import (
	"maps"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/thread"
)

// The exported methods here, but for Discard, Forget and Sweep, are safepoints, and must be called in Java state.

// Defined must be told of each class and interface before it can have instances.
func (c *Compiler) Defined(t *thread.Thread, defined *class.Class) {
	if !isInHierarchy(defined) {
		return
	}
	l := &c.ledger
	c.change(t, "a new subclass", func() []*unit { return l.brokenBy(defined) }, func() { l.subclasses.add(defined) })
}

// Reassign must be told before a static final field is, or becomes liable to be, assigned after its
// class has been initialised. The field is no constant from then on.
func (c *Compiler) Reassign(t *thread.Thread, f *class.Field) {
	l := &c.ledger
	c.change(t, "a final field may change", func() []*unit { return l.dependantsOf(subject{field: f}) }, func() { l.reassigned[f] = true })
}

// Retarget calls set, which changes the target of a java.lang.invoke.CallSite, at a moment when no
// code has the old one folded.
func (c *Compiler) Retarget(t *thread.Thread, callSite heap.Ref, set func()) {
	l, s := &c.ledger, subject{callSite: callSite}
	c.change(t, "a call site changed", func() []*unit { return l.dependantsOf(s) }, func() {
		if len(l.dependants[s]) > 0 {
			l.retargeted[callSite]++
		}
		set()
	})
}

// Invalidate takes back all code that was compiled from a method, where it is inlined too. The method's
// frames are interpreted from the next instruction that they run.
func (c *Compiler) Invalidate(t *thread.Thread, m *class.Method) {
	c.change(t, "a method changed", func() []*unit { return c.ledger.dependantsOf(subject{method: m}) }, func() {})
}

// Discard is Invalidate for several methods. The world is stopped.
func (c *Compiler) Discard(methods []*class.Method) {
	var units []*unit
	for _, m := range methods {
		units = append(units, c.ledger.dependantsOf(subject{method: m})...)
	}
	c.invalidate(units, "redefined or debugged")
}

// change calls apply, and invalidates the units that it affects in the same instant. It stops the world
// only if there are any.
func (c *Compiler) change(t *thread.Thread, reason string, affected func() []*unit, apply func()) {
	c.ledger.mu.Lock()
	isHarmless := len(affected()) == 0
	if isHarmless {
		apply()
	}
	c.ledger.mu.Unlock()
	if !isHarmless {
		t.StopTheWorld(func() {
			apply()
			c.invalidate(affected(), reason)
		})
	}
}

// invalidate makes sure that some units never run again, and frees them. The world is stopped.
//
// A frame that has exited for a Step or a Poll has no return address on the stack. Its runner sees that
// the unit is invalid, and does not resume it.
func (c *Compiler) invalidate(units []*unit, reason string) {
	var fresh []*unit
	for _, u := range units {
		if !u.invalid {
			u.invalid = true
			fresh = append(fresh, u)
		}
	}
	if len(fresh) == 0 {
		return
	}
	isInvalid := func(returnAddress uintptr) bool { return c.code.unitBefore(returnAddress).invalid }
	c.mu.Lock() // A thread may close its runner outside Java state.
	for stack := range c.stacks {
		stack.Redirect(isInvalid)
	}
	c.mu.Unlock()
	c.ledger.drop(fresh)
	for _, u := range fresh {
		u.states, u.subjects, u.objects = nil, nil, nil
		if u.address == 0 { // It is still being optimised.
			continue
		}
		c.withdraw(u)
		c.code.space.release(u.address, u.size)
		c.printInvalidation(u, reason)
	}
}

// Sweep follows the marking of each collection, with the classes that it has unloaded. The world is stopped.
func (c *Compiler) Sweep(live func(heap.Ref) bool, full bool, unloaded []*class.Class) {
	retired, dangling := c.code.sweep(live, full)
	c.invalidate(retired, "replaced")
	c.invalidate(dangling, "a class or constant is gone")
	maps.DeleteFunc(c.ledger.retargeted, func(callSite heap.Ref, _ int) bool { return !live(callSite) })
	for _, gone := range unloaded {
		c.forget(gone)
	}
}

func (c *Compiler) forget(gone *class.Class) {
	c.ledger.subclasses.remove(gone)
	for i := range gone.Fields {
		delete(c.ledger.reassigned, &gone.Fields[i])
	}
	for v := range gone.Versions() {
		c.Forget(v)
	}
}

// Forget frees all that is kept for a version which will never run again. The world is stopped.
func (c *Compiler) Forget(v *class.Version) {
	for i := range v.Methods {
		if code := v.Methods[i].Translated.Load(); code != nil {
			c.invalidate(c.ledger.dependantsOf(subject{method: code.Method}), "a class is gone")
			delete(c.histories, code)
			c.first.Forget(code)
		}
	}
}
