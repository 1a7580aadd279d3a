package interp

import (
	"errors"
	"time"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/java"
	"gojava/internal/object"
)

// A Debugger hears what threads do, and may hold them. All its methods are called in Java state. Those
// that take a thread are called by that thread and, but for Holds, may block and run Java code.
type Debugger interface {
	// Probes returns nil if the debugger has no interest in a method. Otherwise the function says whether
	// Reached must be called at a probe. [Interpreter.Rearm] follows each change.
	Probes(m *class.Method) func(probe *ir.Insn) bool
	// Watches reports whether Accessing must be called for a field. [Interpreter.Watch] follows a change to true.
	Watches(f *class.Field) bool
	// WatchesExceptions reports whether Throwing must be called.
	WatchesExceptions() bool
	// Holds reports whether Heed would block.
	Holds(t *Interpreter) bool

	// Heed is called soon after [Interpreter.Alert].
	Heed(t *Interpreter)
	// Entered is called as each method is, while the thread is traced. See [Interpreter.Trace].
	Entered(t *Interpreter, m *class.Method)
	// Reached is called before a bytecode instruction.
	Reached(t *Interpreter, site Site)
	// Accessing is called before a field is read, or written if there is a new value.
	Accessing(t *Interpreter, f *class.Field, holder heap.Ref, newValue *heap.Value)
	// Throwing is called before the search for an exception's handler.
	Throwing(t *Interpreter, thrown *object.Thrown)
	// Synchronizing is called before and after the thread blocks on a monitor.
	Synchronizing(t *Interpreter, e MonitorEvent)
	// Prepared is called once a class is linked, before it is initialised.
	Prepared(t *Interpreter, c *class.Class)
	// Started and Ending are called before the first and after the last Java code of a Thread object.
	Started(t *Interpreter)
	Ending(t *Interpreter)
}

// A Site is a bytecode instruction that a thread has reached.
type Site struct {
	class.Frame
	Enters, Returns bool
	Forced          bool // The method returns at the debugger's wish, and the instruction does not run.
	Result          heap.Value
}

// A MonitorEvent is a thread's blocking on a monitor, or its going on.
type MonitorEvent struct {
	Object   heap.Ref
	Waits    bool // In Object.wait, rather than to enter.
	Done     bool
	Millis   int64
	TimedOut bool
}

// errFramesChanged ends an instruction that has left the thread somewhere else than after it, and throws nothing.
var errFramesChanged = errors.New("the frames have changed")

// Prepared implements [java.Engine].
func (t *Interpreter) Prepared(c *class.Class) {
	if d := t.Machine.Debugger; d != nil {
		t.Keep(c.Mirror)
		d.Prepared(t, c)
	}
}

// Alert has the thread call the debugger's Heed. The world is stopped.
func (t *Interpreter) Alert() { t.alert() }

// Trace makes the thread interpret, and report each call, or ends that. The methods that are already on
// its stack must be probed. Another thread may ask only while the world is stopped.
func (t *Interpreter) Trace(on bool) {
	const noAddress = 1 // The loop leaves at each call, as no code has it.
	t.traced, t.uncompiled = on, t.Machine.uncompiled
	if compiler := t.Machine.Compiler; on || compiler != nil && compiler.IsEager() {
		t.uncompiled = noAddress
	}
}

// Rearm asks the debugger again where it wants to stop in some methods. A method that has such a place
// is neither compiled nor inlined. The world is stopped.
func (t *Interpreter) Rearm(methods []*class.Method) {
	var changed []*class.Method
	replaced := map[*class.Class]bool{}
	for _, m := range methods {
		code := m.Translated.Load()
		if code == nil {
			continue
		}
		wasProbed := code.Probed
		t.Machine.arm(code)
		if wasProbed || !code.Probed {
			continue
		}
		changed = append(changed, m)
		for i, info := range code.Info {
			if in := &code.Insns[i]; in.Op == ir.Intrinsic {
				rewrite(in, ir.Insn{Op: info.Op})
			}
		}
		if t.Machine.Intrinsics.Lookup(m) != nil || m.Class == t.Classes.Known.Object {
			replaced[m.Class] = true
		}
	}
	if len(replaced) > 0 {
		for v := range t.versions {
			changed = append(changed, unbindCalls(v, replaced)...)
		}
	}
	t.Deoptimize(changed...)
}

func (m *Machine) arm(code *class.Code) {
	wanted := m.Debugger.Probes(code.Method)
	if code.Method.IsNative() || wanted == nil && !code.Probed {
		return
	}
	code.Probed, code.Heat = wanted != nil, 0
	for i, info := range code.Info {
		if in := &code.Insns[i]; info.Op == ir.Probe {
			in.Op = ir.Probe
			if code.Probed && wanted(in) {
				in.Op = ir.Break
			}
		}
	}
}

// Watch makes each access of a field symbolic again, which it stays while the debugger watches the field.
// The world is stopped.
func (t *Interpreter) Watch(f *class.Field) {
	var changed []*class.Method
	for v := range t.versions {
		for slot := range v.Methods {
			code := v.Methods[slot].Translated.Load()
			if code == nil {
				continue
			}
			for i, info := range code.Info {
				if in := &code.Insns[i]; in.Op.Family() == ir.FieldOps && !info.Op.IsInvoke() && v.Resolved(info.Index).Field == f {
					rewrite(in, ir.Insn{Op: info.Op})
					changed = append(changed, code.Method)
				}
			}
		}
	}
	t.Deoptimize(changed...)
}

func (t *Interpreter) versions(yield func(*class.Version) bool) {
	for _, c := range t.Classes.Classes() {
		for v := range c.Versions() {
			if !yield(v) {
				return
			}
		}
	}
}

// Deoptimize has the frames of some methods interpreted from their next instruction. The world is stopped.
func (t *Interpreter) Deoptimize(methods ...*class.Method) {
	if compiler := t.Machine.Compiler; compiler != nil {
		compiler.Discard(methods)
	}
}

// probe reports the bytecode instructions that the probe at pc stands for.
func (t *Interpreter) probe(code *class.Code) error {
	enters := t.stack.PC.Aux == ir.EntryProbe
	if enters {
		t.stack.PC = t.stack.PC.Next()
	}
	in := t.stack.PC
	bytecode, _ := code.Method.Code()
	for bci := int(in.X); bci < int(in.Y); bci += classfile.InstructionLength(bytecode.Bytes, bci) {
		site := Site{Frame: class.Frame{Method: code.Method, BCI: ir.BCI(bci)}, Enters: enters, Returns: in.Aux == ir.ExitProbe}
		if site.Returns {
			site.Result = *t.stack.FP.At(in.B)
		}
		err := t.pausing(site.BCI, func() { t.Machine.Debugger.Reached(t, site) })
		if err == nil && t.exception != heap.Null {
			err = t.heed(nil)
		}
		if err != nil {
			return err
		}
		enters = false
	}
	t.stack.PC = in.Next()
	return nil
}

func (t *Interpreter) bci() ir.BCI { return t.stack.Top.Code.Info[t.stack.Index()].BCI }

// reportAccess reports the field instruction at pc.
func (t *Interpreter) reportAccess(f *class.Field, holder heap.Ref, writes bool) error {
	var newValue *heap.Value
	if writes {
		newValue = t.stack.FP.At(t.stack.PC.A)
	}
	return t.pausing(t.bci(), func() { t.Machine.Debugger.Accessing(t, f, holder, newValue) })
}

// reportThrow reports an exception at pc, and returns whether it is still to be thrown. A synchronized
// method that throws one on does not count.
func (t *Interpreter) reportThrow(thrown *object.Thrown) bool {
	if t.stack.IsInRuntime() { // Compiled code has found no room for a frame or an object. No frame can be popped here.
		t.Machine.Debugger.Throwing(t, thrown)
		return true
	}
	bci := t.bci()
	return bci == ir.NoBCI || t.pausing(bci, func() { t.Machine.Debugger.Throwing(t, thrown) }) == nil
}

// lock is Lock, and tells a debugger if the thread has to wait.
func (t *Interpreter) lock(ref heap.Ref) {
	if t.Machine.Debugger == nil {
		t.Lock(ref)
		return
	}
	if owner := t.Machine.Registry.Owner(ref); owner == nil || owner == t.Thread {
		t.Lock(ref)
		return
	}
	t.Machine.Debugger.Synchronizing(t, MonitorEvent{Object: ref})
	t.Lock(ref)
	t.yieldMonitor(ref)
	t.Machine.Debugger.Synchronizing(t, MonitorEvent{Object: ref, Done: true})
}

// yieldMonitor leaves to others a monitor that the thread has got while it was suspended.
func (t *Interpreter) yieldMonitor(ref heap.Ref) {
	for d := t.Machine.Debugger; d.Holds(t); {
		count := 0
		for t.Unlock(ref) == nil {
			count++
		}
		d.Heed(t)
		for range count {
			t.Lock(ref)
		}
	}
}

// debuggedNative returns the body of a native method under a debugger, which hears of Object.wait.
func debuggedNative(m *class.Method, body java.Native) java.Native {
	if m.Class.Super != nil || m.Name != "wait" && m.Name != "wait0" {
		return body
	}
	return func(env *java.Env, a java.Args) (heap.Value, error) {
		t, e := env.Engine.(*Interpreter), MonitorEvent{Object: a[0].Ref(), Millis: a[1].Long(), Waits: true}
		if !t.HoldsLock(e.Object) {
			return body(env, a)
		}
		t.Machine.Debugger.Synchronizing(t, e)
		start := time.Now()
		result, err := body(env, a)
		e.Done, e.TimedOut = true, e.Millis > 0 && time.Since(start).Milliseconds() >= e.Millis
		t.yieldMonitor(e.Object)
		t.Machine.Debugger.Synchronizing(t, e)
		return result, err
	}
}
