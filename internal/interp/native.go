package interp

import (
	"sync/atomic"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/java"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
)

// A binding is the Go code behind a method. A Native or Hook instruction points to it once it has run.
type binding struct {
	native java.Native
	hook   java.Hook
}

func (t *Interpreter) binding(m *class.Method, in *ir.Insn) *binding {
	operand := (*atomic.Uintptr)(unsafe.Pointer(&in.X))
	if operand.Load() != 0 {
		return *(**binding)(unsafe.Pointer(operand))
	}
	known, ok := t.Machine.bound.Load(m)
	if !ok {
		b := &binding{native: t.Machine.Binder.Native(m), hook: t.Machine.hook(m)}
		if t.Machine.Debugger != nil {
			b.native = debuggedNative(m, b.native)
		}
		switch {
		case b.native != nil || b.hook != nil:
			known, _ = t.Machine.bound.LoadOrStore(m, b) // Only the JDK's methods have any, and those are never unloaded.
		case m.IsNative() && !m.IsSignaturePolymorphic() && t.Machine.C != nil:
			known = &t.Machine.inC
		default:
			return b
		}
	}
	operand.Store(uintptr(unsafe.Pointer(known.(*binding))))
	return known.(*binding)
}

// hook returns what runs as a Java method is entered, or nil.
func (m *Machine) hook(method *class.Method) java.Hook {
	if row := m.Intrinsics.Lookup(method); row != nil && row.Body != nil {
		return func(t *java.Env, a java.Args) (heap.Value, bool, error) { return row.Body(&t.Mutator, a) }
	}
	return m.Binder.Hook(method)
}

// Bind implements [java.Engine].
func (t *Interpreter) Bind(m *class.Method, body java.Native) {
	t.Machine.bound.Store(m, &binding{native: body})
}

func (t *Interpreter) callNative(code *class.Code, in *ir.Insn) (err error) {
	var result heap.Value
	args := t.stack.FP.Slice(0, len(code.Parameters))
	switch b := t.binding(code.Method, in); {
	case b.native != nil:
		result, err = b.native(&t.Env, args)
	case b == &t.Machine.inC:
		result, err = t.Machine.C.Call(&t.Env, code, args)
	default:
		return t.unsatisfied(code.Method)
	}
	if t.asked {
		if code.ReturnsReference && err == nil {
			t.Keep(result.Ref())
		}
		err = t.heed(err)
	}
	t.release()
	if err == nil {
		*t.stack.FP.At(in.A) = result
	}
	return err
}

// release makes another thread see what Go code has made before it sees a reference to that.
func (t *Interpreter) release() {
	if heap.WeaklyOrdered {
		t.fence.Order()
	}
}

func (t *Interpreter) unsatisfied(m *class.Method) error {
	switch {
	case !m.IsSignaturePolymorphic():
	case m.Class.Name == "java/lang/invoke/MethodHandle":
		return throw.Newf(throw.UnsupportedOperationException, "MethodHandle.%s cannot be invoked reflectively", m.Name)
	case t.Classes.Release.RefusesReflectedVarHandles():
		return throw.New(throw.UnsupportedOperationException, "VarHandle access mode methods cannot be invoked reflectively")
	}
	return fault.NoNativeCode(m)
}

// isHooked reports whether a method's register form starts with an ir.Hook.
func (m *Machine) isHooked(method *class.Method) bool {
	return m.isWatched(method) || method.Class.Loader.IsBoot() && m.hook(method) != nil
}

func (m *Machine) isWatched(method *class.Method) bool {
	return m.WatchLoadClass && (method.IsLoadClass() || method.IsResourceLookup())
}

func (t *Interpreter) callHook(code *class.Code, in *ir.Insn) error {
	m, args := code.Method, t.stack.FP.Slice(0, len(code.Parameters))
	if t.Machine.isWatched(m) {
		t.follower.EnterLookup(m, args[0].Ref(), args[1].Ref())
	}
	if hook := t.binding(m, in).hook; hook != nil {
		result, done, err := hook(&t.Env, args)
		if err != nil {
			return err
		}
		if done {
			t.release()
			t.stack.Pop()
			*t.stack.FP.At(t.stack.PC.A) = result
		}
	}
	t.stack.PC = t.stack.PC.Next()
	return nil
}
