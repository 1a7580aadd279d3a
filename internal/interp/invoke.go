package interp

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/loader"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// enter makes the call at pc.
func (t *Interpreter) enter(code *class.Code) error {
	if !t.stack.Push(code) {
		return stackOverflow()
	}
	t.arrived = true
	return nil
}

// invoke runs the invoke instructions other than invokedynamic (JVMS §6.5).
func (t *Interpreter) invoke(from *class.Method, in *ir.Insn, info *ir.Info) error {
	named, m, err := t.ResolveMethod(from.Version, info.Index, info.Op)
	switch {
	case err != nil:
		return err
	case m.IsSignaturePolymorphic():
		return t.invokePolymorphic(from.Version, in, info, named, m)
	case m.IsStatic():
		settled, err := t.initialize(m.Class, from, trace.StaticCall)
		if err != nil {
			return err
		}
		return t.invokeDirect(in, ir.Call, m, settled)
	case info.Op == ir.InvokeSpecial:
		if m, err = loader.SelectSpecial(from.Class, named, m); err != nil {
			return err
		}
		// An interface's invokespecial must check each receiver, as the verifier cannot.
		return t.invokeChecked(in, m, from.Class, from.Class.IsInterface() && m.Name != "<init>")
	case m.IsFinal() && !named.IsInterface():
		return t.invokeChecked(in, m, named, false)
	}
	if receiver := t.stack.FP.Ref(in.B); receiver != heap.Null {
		profile := t.stack.Top.Code.ProfileWith(in, ir.ClassID(t.Heap.ShapeOf(receiver)))
		rewrite(in, ir.Insn{Op: ir.CallVirtual, X: int32(m.SelectorFor(named)), Y: profile})
	}
	return t.dispatch(named, m)
}

func (t *Interpreter) invokeChecked(in *ir.Insn, m *class.Method, within *class.Class, check bool) error {
	receiver := t.stack.FP.Ref(in.B)
	if receiver == heap.Null {
		return nullPointer()
	}
	if actual := t.Classes.ClassOf(receiver); check && !actual.IsSubtypeOf(within) {
		return fault.WrongReceiver(actual, within)
	}
	return t.invokeDirect(in, ir.CallNonNull, m, !check)
}

// invokeDirect calls a method that needs no selection.
func (t *Interpreter) invokeDirect(in *ir.Insn, op ir.Op, m *class.Method, settled bool) error {
	code, err := t.Executable(m)
	if err != nil {
		return err
	}
	if settled && opOf(in).IsInvoke() {
		shortcut, ok := t.shortcut(code)
		if !ok {
			shortcut = pointingTo(op, code)
		}
		t.Machine.rewriteOnce(in, shortcut)
	}
	return t.enter(code)
}

// rewriteOnce is rewrite for a call, where two threads may come to different shortcuts.
func (m *Machine) rewriteOnce(in *ir.Insn, with ir.Insn) {
	m.rewriting.Lock()
	defer m.rewriting.Unlock()
	if opOf(in).IsInvoke() {
		rewrite(in, with)
	}
}

// dispatch makes the call at pc, to the method that the receiver's class selects.
func (t *Interpreter) dispatch(named *class.Class, m *class.Method) error {
	receiver := t.stack.FP.Ref(t.stack.PC.B)
	if receiver == heap.Null {
		return nullPointer()
	}
	code, err := t.Dispatch(t.Classes.ClassOf(receiver), named, m)
	if err != nil {
		return err
	}
	return t.enter(code)
}

func (t *Interpreter) invokeDynamic(from *class.Method, in *ir.Insn, info *ir.Info) error {
	site, err := t.LinkCallSite(class.Frame{Method: from, BCI: info.BCI}, info.Index)
	if err != nil {
		return err
	}
	return t.invokeSite(in, site, false)
}

func (t *Interpreter) invokeSite(in *ir.Insn, site *class.CallSite, hasReceiver bool) error {
	if site.Code.Method.Version.IsObsolete() {
		code, err := t.Executable(site.Code.Method)
		if err != nil {
			return err
		}
		site.Code = code
	}
	linked := pointingTo(ir.CallSite, site)
	if hasReceiver {
		linked.Aux = 1
	}
	rewrite(in, linked)
	if hasReceiver && t.stack.FP.Ref(in.B) == heap.Null {
		return nullPointer()
	}
	*t.stack.FP.At(in.B + in.C) = site.Appendix.Value()
	return t.enter(site.Code)
}

func (t *Interpreter) loadHandleLayout() error {
	var offsets [3]heap.Offset
	for i, field := range [...][2]string{{"MethodHandle", "form"}, {"LambdaForm", "vmentry"}, {"MemberName", class.TargetField}} {
		c, err := t.BootClass("java/lang/invoke/" + field[0])
		if err != nil {
			return err
		}
		offsets[i] = c.DeclaredField(field[1], "").Offset
	}
	h := t.handles
	t.Machine.handlesKnown.Do(func() { h.Form, h.Entry, h.Target = offsets[0], offsets[1], offsets[2] })
	return nil
}

// invokePolymorphic calls a signature-polymorphic method. The library links the public ones to
// lambda forms, and those are built on invokeBasic and the linkTo methods, which just jump.
func (t *Interpreter) invokePolymorphic(from *class.Version, in *ir.Insn, info *ir.Info, named *class.Class, m *class.Method) error {
	linked := ir.Insn{Op: ir.CallMember}
	switch m.Name {
	case "invokeBasic":
		linked.Op = ir.CallHandle
	case "linkToVirtual", "linkToInterface":
		linked.Aux = 1
	case "linkToStatic", "linkToSpecial":
	case "linkToNative": // The handles of java.lang.foreign do without it.
		return throw.New(throw.UnsupportedOperationException, "gojava has no linker for jdk.incubator.foreign")
	default:
		site, err := t.LinkPolymorphic(from, info.Index, named)
		if err != nil {
			return err
		}
		return t.invokeSite(in, site, true)
	}
	if err := t.loadHandleLayout(); err != nil {
		return err
	}
	if m.Name != "linkToStatic" {
		linked.X = 1
		if t.stack.FP.Ref(in.B) == heap.Null {
			return nullPointer()
		}
	}
	rewrite(in, linked)
	member := t.stack.FP.Ref(in.B + in.C - 1)
	if linked.Op == ir.CallHandle {
		member = t.Heap.Load(t.Heap.Load(t.stack.FP.Ref(in.B), t.handles.Form), t.handles.Entry)
	}
	target := t.Classes.MemberTarget(member)
	if linked.Aux != 0 {
		return t.dispatch(target.Class, target)
	}
	code, err := t.Executable(target)
	if err != nil {
		return err
	}
	return t.enter(code)
}
