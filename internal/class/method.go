package class

import (
	"strconv"
	"strings"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/ir"
)

// A Method is a method of a class.
type Method struct {
	Translated atomic.Pointer[Code] // Nil until first called.
	Selector   atomic.Uint32        // Zero until first needed.
	roles      atomic.Uint32
	*classfile.Method
	Class   *Class
	Version *Version // Whose constants its code names.
	Slot    uint16   // Its index in Class.Methods.

	HasCalledC atomic.Bool
	CFunction  atomic.Uintptr // The address that a native method is bound to, or 0.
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
	return m.Flags.Has(classfile.Private|classfile.Final|classfile.Static) || m.Name == classfile.InstanceInit ||
		m.Class.Flags.Has(classfile.Final)
}

// IsSignaturePolymorphic reports whether the method takes any descriptor (JVMS §2.9.3).
func (m *Method) IsSignaturePolymorphic() bool {
	return m.Flags&(classfile.Native|classfile.Varargs) == classfile.Native|classfile.Varargs &&
		m.Class.Loader.IsBoot() && strings.HasPrefix(m.Descriptor, "([Ljava/lang/Object;)") &&
		(m.Class.Name == MethodHandleClass || m.Class.Name == "java/lang/invoke/VarHandle")
}

// IsLoadClass reports whether the method is one by which Java code asks a loader for a class by name.
func (m *Method) IsLoadClass() bool {
	const plain, resolving = "(Ljava/lang/String;)Ljava/lang/Class;", "(Ljava/lang/String;Z)Ljava/lang/Class;"
	return (m.Name == "loadClass" || m.Name == "loadClassOrNull" && m.Class.Loader.IsBoot()) &&
		(m.Descriptor == plain || m.Descriptor == resolving) && !m.IsStatic() && m.Class.Ancestor(ClassLoaderClass) != nil
}

// IsResourceLookup reports whether the method is one by which Java code asks a loader for a resource.
func (m *Method) IsResourceLookup() bool {
	return (m.Name == "getResource" || m.Name == "getResources" || m.Name == "getResourceAsStream") &&
		strings.HasPrefix(m.Descriptor, "(Ljava/lang/String;)") && !m.IsStatic() && m.Class.Ancestor(ClassLoaderClass) != nil
}

// LostBCI is the place of a frame that ran a version of its method which has been dropped since.
const LostBCI = ir.NoBCI - 1

// Line returns the source line of an instruction: -1 if unknown, and -2 in a native method.
func (m *Method) Line(bci ir.BCI) int {
	if bci == LostBCI {
		return -1
	}
	code, ok := m.Code()
	if !ok {
		return -2
	}
	if bci == ir.NoBCI {
		bci = 0
	}
	return code.Line(int(bci))
}

// A role is what a method means to a walk of the stack.
type role uint32

const (
	rolesKnown role = 1 << iota
	hidden
	callerSensitive
	reflective
)

// IsHidden reports whether stack traces leave out the method's frames.
func (m *Method) IsHidden() bool { return m.has(hidden) }

// IsCallerSensitive reports whether the method asks who called it.
func (m *Method) IsCallerSensitive() bool { return m.has(callerSensitive) }

// IsReflective reports whether the method only passes on a reflective or method handle call, and so
// is never anybody's caller.
func (m *Method) IsReflective() bool { return m.has(reflective) }

func (m *Method) has(r role) bool {
	roles := role(m.roles.Load())
	if roles == 0 {
		roles = m.readRoles()
		m.roles.Store(uint32(roles))
	}
	return roles&r != 0
}

func (m *Method) readRoles() role {
	c, roles := m.Class, rolesKnown
	if c.Hidden && c.Host == nil {
		roles |= hidden
	}
	if c.Name == "java/lang/reflect/Method" && m.Name == "invoke" || c.Ancestor(c.Release().ReflectionPackage()+"/MethodAccessorImpl") != nil {
		roles |= reflective
	}
	if !c.IsPrivileged() && c.Host == nil {
		return roles
	}
	for _, a := range [...]struct {
		annotation string
		role       role
	}{
		{"Ljdk/internal/vm/annotation/Hidden;", hidden},
		{"Ljava/lang/invoke/LambdaForm$Hidden;", hidden},
		{"Ljava/lang/invoke/LambdaForm$Compiled;", reflective},
		{"Ljdk/internal/reflect/CallerSensitive;", callerSensitive},
		{"Lsun/reflect/CallerSensitive;", callerSensitive},
	} {
		if m.Attributes.HasAnnotation(a.annotation) {
			roles |= a.role
		}
	}
	return roles
}

// String names the method as error messages of the JDK in use do.
func (m *Method) String() string { return m.Class.MethodName(m.Name, m.Descriptor) }

// MethodName is [Method.String] for a method that c need not have.
func (c *Class) MethodName(name, descriptor string) string {
	if !c.Release().HasDetailedLinkageErrors() {
		return c.String() + "." + classfile.ToUTF8(name+descriptor)
	}
	return "'" + SourceSignature(c.String()+"."+name, descriptor) + "'"
}

// SourceSignature writes a method as Java source would: "int a.B.c(long, java.lang.String)".
func SourceSignature(name, descriptor string) string {
	var parameters []string
	for parameter := range classfile.Parameters(descriptor) {
		parameters = append(parameters, classfile.TypeName(parameter))
	}
	result := classfile.TypeName(classfile.ReturnType(descriptor))
	return classfile.ToUTF8(result + " " + name + "(" + strings.Join(parameters, ", ") + ")")
}

// A Frame is a method that is running, and how far it has got.
type Frame struct {
	Method *Method
	BCI    ir.BCI
}

// Line returns the source line: -1 if unknown, and -2 in a native method.
func (f Frame) Line() int { return f.Method.Line(f.BCI) }

// String writes the frame as a stack trace does.
func (f Frame) String() string {
	place := f.Method.Version.File.SourceFile()
	switch line := f.Line(); {
	case f.Method.IsNative():
		place = "Native Method"
	case place == "":
		place = "Unknown Source"
	case line >= 0:
		place += ":" + strconv.Itoa(line)
	}
	return f.Method.Class.String() + "." + classfile.ToUTF8(f.Method.Name+"("+place+")")
}
