package loader

import (
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/throw"
)

// Code is a method ready to run.
type Code struct {
	// Compiled is the address that compiled code calls: Universe.Uncompiled until there is better.
	Compiled   uintptr
	Entry      *ir.Insn
	FrameBytes uintptr
	Method     *Method
	*ir.Body
	ReturnsReference bool
	Heat             int32 // The compiler's measure of how much it has been interpreted.
}

// Executable returns the method's register form, translating it at the first call.
func (m *Method) Executable(t *Thread) (*Code, error) {
	if code := m.Translated.Load(); code != nil {
		return code, nil
	}
	if m.Flags.Has(classfile.Abstract) && m.Name != "<clinit>" {
		return nil, throw.New(throw.AbstractMethodError, m.String())
	}
	if err := m.Class.Link(t, Why{}); err != nil {
		return nil, err
	}
	u := t.Classes
	translator := u.translators.Get().(*ir.Translator)
	body, err := translator.Translate(ir.Method{
		Pool:    &m.Class.File.Pool,
		Method:  m.Method,
		Trusted: m.Class.Loader.IsBoot(),
		Hooked:  u.Hooked != nil && (m.Class.Loader.IsBoot() || m.IsLookup()) && u.Hooked(m),
	})
	u.translators.Put(translator)
	if err != nil {
		return nil, err
	}
	code := &Code{Compiled: u.Uncompiled, Entry: &body.Insns[0], FrameBytes: uintptr(body.Registers) * 8, Method: m, Body: body}
	code.ReturnsReference = classfile.KindOf(classfile.ReturnType(m.Descriptor)) == classfile.Reference
	m.Translated.CompareAndSwap(nil, code)
	return m.Translated.Load(), nil
}

// IsStatic reports whether the method is static.
func (m *Method) IsStatic() bool { return m.Flags.Has(classfile.Static) }

// IsNative reports whether the method is native.
func (m *Method) IsNative() bool { return m.Flags.Has(classfile.Native) }

// IsInternal reports whether only the VM can call the method, which reflection then does not list.
func (m *Method) IsInternal() bool {
	return strings.HasPrefix(m.Name, "<") && m.Name != classfile.InstanceInit
}

// IsFinal reports whether no method can override m, so that calls need no selection.
func (m *Method) IsFinal() bool {
	return m.Flags.Has(classfile.Private|classfile.Final|classfile.Static) || m.Name == "<init>" ||
		m.Class.Flags.Has(classfile.Final)
}

// IsSignaturePolymorphic reports whether the method takes any descriptor (JVMS §2.9.3).
func (m *Method) IsSignaturePolymorphic() bool {
	return m.Flags&(classfile.Native|classfile.Varargs) == classfile.Native|classfile.Varargs &&
		m.Class.Loader.IsBoot() && strings.HasPrefix(m.Descriptor, "([Ljava/lang/Object;)") &&
		(m.Class.Name == methodHandleClass || m.Class.Name == "java/lang/invoke/VarHandle")
}

// Line returns the source line of an instruction: -1 if unknown, and -2 in a native method.
func (m *Method) Line(bci ir.BCI) int {
	code, ok := m.Code()
	if !ok {
		return -2
	}
	if bci == ir.NoBCI {
		bci = 0
	}
	return code.Line(int(bci))
}

// What annotations say of a method.
const (
	traitsKnown = 1 << iota
	traitHidden
	traitCallerSensitive
	traitReflective
)

// IsHidden reports whether stack traces leave out the method's frames.
func (m *Method) IsHidden() bool { return m.has(traitHidden) }

// IsCallerSensitive reports whether the method asks who called it.
func (m *Method) IsCallerSensitive() bool { return m.has(traitCallerSensitive) }

// IsReflective reports whether the method only passes on a reflective or method handle call, and so
// is never anybody's caller.
func (m *Method) IsReflective() bool { return m.has(traitReflective) }

func (m *Method) has(trait uint32) bool {
	traits := m.traits.Load()
	if traits == 0 {
		traits = m.readTraits()
		m.traits.Store(traits)
	}
	return traits&trait != 0
}

func (m *Method) readTraits() uint32 {
	c, traits := m.Class, uint32(traitsKnown)
	if c.Hidden && c.Host == nil {
		traits |= traitHidden
	}
	if c.Name == "java/lang/reflect/Method" && m.Name == "invoke" || c.Ancestor(c.Loader.universe.reflectClass("MethodAccessorImpl")) != nil {
		traits |= traitReflective
	}
	if !c.IsPrivileged() && c.Host == nil {
		return traits
	}
	for _, a := range [...]struct {
		annotation string
		trait      uint32
	}{
		{"Ljdk/internal/vm/annotation/Hidden;", traitHidden},
		{"Ljava/lang/invoke/LambdaForm$Hidden;", traitHidden},
		{"Ljava/lang/invoke/LambdaForm$Compiled;", traitReflective},
		{"Ljdk/internal/reflect/CallerSensitive;", traitCallerSensitive},
		{"Lsun/reflect/CallerSensitive;", traitCallerSensitive},
	} {
		if m.Attributes.HasAnnotation(a.annotation) {
			traits |= a.trait
		}
	}
	return traits
}

// reflectClass returns the name of a class in the package that implements reflection.
func (u *Universe) reflectClass(simpleName string) string {
	if u.Release == 8 {
		return "sun/reflect/" + simpleName
	}
	return "jdk/internal/reflect/" + simpleName
}

// String names the method as error messages of the JDK in use do.
func (m *Method) String() string { return m.Class.methodName(m.Name, m.Descriptor) }

func (c *Class) methodName(name, descriptor string) string {
	if c.Loader.universe.Release == 8 {
		return c.String() + "." + classfile.ToUTF8(name+descriptor)
	}
	return "'" + signature(c.String()+"."+name, descriptor) + "'"
}

// signature writes a method as Java source would: "int a.B.c(long, java.lang.String)".
func signature(name, descriptor string) string {
	var parameters []string
	for parameter := range classfile.Parameters(descriptor) {
		parameters = append(parameters, classfile.TypeName(parameter))
	}
	result := classfile.TypeName(classfile.ReturnType(descriptor))
	return classfile.ToUTF8(result + " " + name + "(" + strings.Join(parameters, ", ") + ")")
}

func (c *Class) noSuchMethod(name, descriptor string) error {
	return throw.New(throw.NoSuchMethodError, c.methodName(name, descriptor))
}
