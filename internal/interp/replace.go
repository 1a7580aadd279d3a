package interp

import (
	"slices"
	"sync"

	"gojava/internal/class"
	"gojava/internal/ir"
	"gojava/internal/java"
	"gojava/internal/loader"
)

// A Transformer changes class files before they are defined.
type Transformer interface {
	// Transform replaces the draft's data, if it has cause to. It runs Java code.
	Transform(t *java.Env, d *loader.Draft)
}

// Transform implements [java.Engine].
func (t *Interpreter) Transform(d *loader.Draft) {
	if t.Machine.Transformer != nil {
		t.Machine.Transformer.Transform(&t.Env, d)
	}
}

// Replace implements [java.Engine].
//
// Nothing records who calls a method, so that a program which redefines no class pays nothing. Instead
// Replace goes through all code, and makes each call that was bound to one of the methods symbolic again.
func (t *Interpreter) Replace(classes []*class.Class, swap func()) {
	t.StopTheWorld(func() {
		replaced := map[*class.Class]bool{}
		var changed []*class.Method
		for _, c := range classes {
			replaced[c] = true
			for i := range c.Methods {
				changed = append(changed, &c.Methods[i])
			}
		}
		for _, c := range t.Classes.Classes() {
			for v := range c.Versions() {
				changed = append(changed, unbindCalls(v, replaced)...)
			}
		}
		if compiler := t.Machine.Compiler; compiler != nil {
			compiler.Discard(changed)
		}
		for _, c := range t.Classes.Subtypes(classes) {
			c.ClearCache()
		}
		swap()
		t.Machine.dropVersions(classes)
	})
}

// dropVersions frees the old versions of some classes that no frame runs. The world is stopped.
func (m *Machine) dropVersions(classes []*class.Class) {
	running := sync.OnceValue(m.runningVersions)
	for _, c := range classes {
		for _, v := range c.DropVersions(func(v *class.Version) bool { return running()[v] }) {
			for i := range v.Methods {
				m.bound.Delete(&v.Methods[i])
			}
			if m.Compiler != nil {
				m.Compiler.Forget(v)
			}
		}
	}
}

func (m *Machine) runningVersions() map[*class.Version]bool {
	running := map[*class.Version]bool{}
	for _, frames := range m.Registry.AllFrames() {
		t, isInterpreter := frames.(*Interpreter)
		if !isInterpreter {
			continue
		}
		for f := range t.Frames() {
			running[f.Method.Version] = true
		}
	}
	return running
}

// unbindCalls undoes the rewriting of the calls in a version's code that may go straight to a method of
// some classes, and returns the methods that had any.
func unbindCalls(v *class.Version, replaced map[*class.Class]bool) (callers []*class.Method) {
	for slot := range v.Methods {
		code := v.Methods[slot].Translated.Load()
		if code == nil {
			continue
		}
		for i, info := range code.Info {
			in := &code.Insns[i]
			if isCall := info.Op.IsInvoke() || info.Op == ir.InvokeDynamic; isCall && mayBeBoundTo(replaced, v, in, info) {
				rewrite(in, ir.Insn{Op: info.Op})
				callers = append(callers, code.Method)
			}
		}
	}
	return slices.Compact(callers)
}

func mayBeBoundTo(replaced map[*class.Class]bool, v *class.Version, in *ir.Insn, info ir.Info) bool {
	switch in.Op {
	case info.Op, ir.CallVirtual, ir.CallHandle, ir.CallMember:
		return false // These find their callee each time.
	case ir.Call, ir.CallNonNull:
		return replaced[ir.Pointee[class.Code](in).Method.Class]
	case ir.CallSite:
		return replaced[ir.Pointee[class.CallSite](in).Code.Method.Class]
	}
	// A shortcut stands for the method that was resolved, or for the one that invokespecial selected.
	r := v.Resolved(info.Index)
	m := r.Method
	if info.Op == ir.InvokeSpecial {
		if selected, err := loader.SelectSpecial(v.Class, r.Class, m); err == nil {
			m = selected
		}
	}
	return replaced[m.Class]
}
