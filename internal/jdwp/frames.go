package jdwp

import (
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/interp"
)

// A stackFrame is a frame of a suspended thread.
type stackFrame struct {
	interp.DebugFrame
	thread        *debuggee
	depth, height int // The innermost has depth 0, and the outermost height 1.
}

func frameCommands() map[byte]handler {
	return map[byte]handler{
		1: on((*command).frame, getLocals),
		2: on((*command).frame, setLocals),
		3: on((*command).frame, func(c *command, f stackFrame) { c.out.taggedObject(thisOf(f.DebugFrame)) }),
		4: on((*command).frame, popFrames),
	}
}

func (c *command) frame() stackFrame {
	d, height := c.suspendedThread(), c.in.Long()
	if !c.ok() {
		return stackFrame{}
	}
	all := d.DebugFrames()
	if !c.require(0 < height && height <= uint64(len(all)), invalidFrameID) {
		return stackFrame{}
	}
	depth := len(all) - int(height)
	return stackFrame{all[depth], d, depth, int(height)}
}

func thisOf(f interp.DebugFrame) heap.Ref {
	if this, ok := f.Local(0, classfile.Reference); ok && !f.Method.IsStatic() {
		return this.Ref()
	}
	return heap.Null
}

// local reads a slot and a tag, and finds the variable's value.
func (c *command) local(f stackFrame) (slot int, kind classfile.Kind, value heap.Value) {
	slot, kind = c.in.Int(), kindOfTag(c.in.Byte())
	c.require(!f.Method.IsNative(), opaqueFrame)
	value, ok := f.Local(slot, kind)
	c.require(ok, invalidSlot)
	return slot, kind, value
}

func getLocals(c *command, f stackFrame) {
	c.answerEach(func() {
		_, kind, value := c.local(f)
		if c.ok() {
			c.out.value(kind, value)
		}
	})
}

func setLocals(c *command, f stackFrame) {
	c.own.Deoptimize(f.Method)
	code, _ := f.Method.Code()
	c.each(func() {
		slot, kind, _ := c.local(f)
		if !c.ok() {
			return
		}
		descriptor := string(rune(kind))
		if kind == classfile.Reference {
			descriptor = "Ljava/lang/Object;"
		}
		for _, v := range code.Variables() {
			if v.Slot == slot && v.Start <= int(f.BCI) && int(f.BCI) < v.Start+v.Length {
				descriptor = v.Descriptor
			}
		}
		c.require(classfile.KindOf(descriptor) == kind, typeMismatch)
		v := c.valueFor(descriptor, f.Method.Class.Loader)
		if c.ok() {
			f.thread.SetLocal(f.DebugFrame, slot, kind, v)
		}
	})
}

func popFrames(c *command, f stackFrame) {
	d := f.thread
	if !c.require(f.height > 1, noMoreFrames) || !c.require(d.heeding && d.PopFrames(f.depth+1), opaqueFrame) {
		return
	}
	if d.step != nil {
		c.restart(d.step, c.own.Interpreter)
	}
}

func forceEarlyReturn(c *command, d *debuggee) {
	all := d.DebugFrames()
	if !c.require(len(all) > 0, noMoreFrames) {
		return
	}
	m := all[0].Method
	result := c.taggedValueFor(classfile.ReturnType(m.Descriptor), m.Class.Loader)
	if c.ok() {
		c.require(d.heeding && d.ForceReturn(result), opaqueFrame)
	}
}
