package jdwp

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/trace"
)

// An invocation is a call that a suspended thread makes for the debugger.
type invocation struct {
	thread   *debuggee
	method   *class.Method
	args     []heap.Value
	roots    []heap.Ref // The arguments that are objects.
	options  int
	receiver heap.Ref
	creates  bool
}

// invocation reads what follows the thread in each command that invokes.
func (c *command) invocation(d *debuggee) *invocation {
	m := c.method()
	if !c.ok() {
		return nil
	}
	call := &invocation{thread: d, method: m, roots: []heap.Ref{m.Class.Mirror}}
	parameters := slices.Collect(classfile.Parameters(m.Descriptor))
	c.require(c.in.Int() == len(parameters), illegalArgument)
	for _, descriptor := range parameters {
		v := c.taggedValueFor(descriptor, m.Class.Loader)
		call.args = append(call.args, v)
		if classfile.KindOf(descriptor) == classfile.Reference {
			call.roots = append(call.roots, v.Ref())
		}
	}
	call.options = c.in.Int()
	c.require(d.invocation == nil, alreadyInvoking)
	c.require(d.atEvent, invalidThread)
	return call
}

func invokeStatic(c *command, k *class.Class) {
	call := c.invocation(c.thread())
	if c.ok() && c.require(call.method.IsStatic() && !call.method.IsInternal() && k.IsSubtypeOf(call.method.Class), invalidMethodID) {
		c.start(call)
	}
}

func newInstance(c *command, k *class.Class) {
	call := c.invocation(c.thread())
	c.require(!k.Flags.Has(classfile.Abstract) && k != c.own.Classes.Known.Class, invalidClass)
	if c.ok() && c.require(call.method.Name == classfile.InstanceInit && call.method.Class == k, invalidMethodID) {
		call.creates = true
		c.start(call)
	}
}

func invokeInstance(c *command, receiver heap.Ref) {
	d := c.thread()
	c.class()
	call := c.invocation(d)
	if !c.ok() || !c.require(!call.method.IsInternal() && call.method.Class.IsInstance(receiver), invalidMethodID) {
		return
	}
	if !call.method.IsStatic() {
		call.receiver = receiver
		call.roots = append(call.roots, receiver)
	}
	c.start(call)
}

// start resumes the thread for an invocation. The thread replies, so other commands can run meanwhile.
func (c *command) start(call *invocation) {
	d := call.thread
	c.repliesLater = true
	for _, ref := range call.roots {
		c.keep(ref)
	}
	d.invocation = func() { c.finish(call) }
	if call.options&invokeSingleThreaded != 0 {
		d.resume()
	} else {
		c.resumeAll()
	}
}

// finish runs on the invoking thread. A step that is under way does not see the call.
func (c *command) finish(call *invocation) {
	d := call.thread
	mark := d.Mark()
	defer d.ReleaseTo(mark)
	for _, ref := range slices.Concat(call.roots, c.objects.fresh) {
		d.Keep(ref)
	}
	fresh := c.objects.fresh
	step := d.step
	d.follow(nil)
	result, kind, err := call.run()
	thrown := heap.Null
	if err != nil {
		result, thrown = 0, d.Throwable(err).Ref
	}
	d.StopTheWorld(func() {
		if c.Agent.session != c.session {
			return
		}
		if d.step == nil && step != nil && slices.Contains(c.requests[singleStep], step.request) {
			d.follow(step)
		}
		if call.options&invokeSingleThreaded != 0 {
			d.suspend()
		} else {
			c.suspendAll()
		}
		d.atEvent = true
		if len(c.objects.fresh) == 0 { // The debugger has resumed some thread meanwhile.
			c.objects.fresh = fresh
		}
		if kind == classfile.Reference {
			c.keep(result.Ref())
		}
		c.keep(thrown)
		c.out.value(kind, result)
		c.out.taggedObject(thrown)
		c.reply()
	})
}

func (call *invocation) run() (result heap.Value, kind classfile.Kind, err error) {
	t, m := call.thread, call.method
	kind = classfile.KindOf(classfile.ReturnType(m.Descriptor))
	if call.creates {
		kind = classfile.Reference
	}
	if call.receiver == heap.Null {
		if err := t.Initialize(m.Class, loader.Why{Reason: trace.VM}); err != nil {
			return 0, kind, err
		}
	}
	args := append([]heap.Value{call.receiver.Value()}, call.args...)
	switch {
	case call.creates:
		ref, err := t.Construct(m.Class, m.Descriptor, call.args...)
		return ref.Value(), kind, err
	case m.IsStatic():
		result, err = t.Call(m, call.args...)
	case m.IsFinal() || call.options&invokeNonvirtual != 0:
		result, err = t.Call(m, args...)
	default:
		code, err := t.Dispatch(t.Classes.ClassOf(call.receiver), m.Class, m)
		if err == nil {
			result, err = t.Run(code, args...)
		}
		return result, kind, err
	}
	return result, kind, err
}
