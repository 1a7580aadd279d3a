package interp

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/ir"
	"gojava/internal/loader"
	"gojava/internal/throw"
)

// Executable implements [java.Engine]. It translates the method to the register form at the first call.
func (t *Interpreter) Executable(m *class.Method) (*class.Code, error) {
	if code := m.Current().Translated.Load(); code != nil {
		return code, nil
	}
	if m.Current().IsDeleted() {
		return nil, throw.New(throw.NoSuchMethodError, m.String())
	}
	if m.Flags.Has(classfile.Abstract) && m.Name != classfile.ClassInit {
		return nil, throw.New(throw.AbstractMethodError, m.String())
	}
	if err := t.Link(m.Class, loader.Why{}); err != nil {
		return nil, err
	}
	m = m.Current()
	body, err := t.Machine.translate(m, ir.Method{
		Pool:    &m.Version.File.Pool,
		Method:  m.Method,
		Trusted: m.Class.Loader.IsBoot() && !m.Version.Altered,
		Hooked:  t.Machine.isHooked(m),

		Debuggable: t.Machine.Debugger != nil,
	})
	if err != nil {
		return nil, err
	}
	code := &class.Code{
		Compiled: t.Machine.uncompiled, Entry: &body.Insns[0], FrameBytes: uintptr(body.Registers) * frame.RegisterSize, Method: m, Body: body,
		ReturnsReference: classfile.KindOf(classfile.ReturnType(m.Descriptor)) == classfile.Reference,
		HasNoIntrinsic:   t.Machine.Intrinsics.Lookup(m) == nil,
	}
	if compiler := t.Machine.Compiler; compiler != nil {
		code.Direct = compiler.Unoptimized()
	}
	if t.Machine.Debugger != nil {
		t.Machine.arm(code)
	}
	if memory := t.Machine.Memory; memory != nil {
		memory.Translated(code)
	}
	m.Translated.CompareAndSwap(nil, code)
	return m.Translated.Load(), nil
}

// A Memory knows what an earlier run did with a method.
type Memory interface {
	// Translate has the effect of calling run with the input.
	Translate(m *class.Method, input ir.Method, run func(ir.Method) (*ir.Body, error)) (*ir.Body, error)
	// Translated is told of a method's code before it runs.
	Translated(code *class.Code)
}

func (m *Machine) translate(method *class.Method, input ir.Method) (*ir.Body, error) {
	if m.Memory != nil {
		return m.Memory.Translate(method, input, m.translateAfresh)
	}
	return m.translateAfresh(input)
}

func (m *Machine) translateAfresh(input ir.Method) (*ir.Body, error) {
	translator := m.translators.Get().(*ir.Translator)
	defer m.translators.Put(translator)
	return translator.Translate(input)
}
