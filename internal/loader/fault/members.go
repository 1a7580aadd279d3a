package fault

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jdk"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file has the errors of references to classes, fields and methods. Throughout, named is the class
// that a reference names, which may have inherited the member.

// NotConcrete is for a new instruction that names an abstract class or an interface.
func NotConcrete(caller, c *class.Class) error {
	return blame(trace.NotConcrete, c, caller).on(throw.New(throw.InstantiationError, c.String()))
}

// NoSuchField is for a field that a class lacks. The caller may be nil.
func NoSuchField(caller, named *class.Class, name, descriptor string) error {
	return blame(trace.NoMember, named, caller).member(name, descriptor).on(noSuchField.New(named.Release(), jdk.Parts{
		"class": named.String(), "type": classfile.ToUTF8(classfile.TypeName(descriptor)), "name": classfile.ToUTF8(name),
	}))
}

// NoSuchMethod is for a method that a class lacks. The caller may be nil.
func NoSuchMethod(caller, named *class.Class, name, descriptor string) error {
	return blame(trace.NoMember, named, caller).member(name, descriptor).on(throw.New(throw.NoSuchMethodError, named.MethodName(name, descriptor)))
}

// NoSuchConstructor is for a constructor that only a superclass has.
func NoSuchConstructor(caller, named *class.Class, m *class.Method) error {
	return blame(trace.NoMember, named, caller).member(m.Name, m.Descriptor).on(noSuchConstructor.New(named.Release(), jdk.Parts{
		"class": named.String(), "signature": class.SourceSignature(m.Name, m.Descriptor), "descriptor": classfile.ToUTF8(m.Descriptor),
	}))
}

// WrongSortOfField is for a static field where an instance's was expected, or the other way round.
func WrongSortOfField(caller, named *class.Class, f *class.Field) error {
	if f.IsStatic() {
		return blameField(trace.NotInstance, f, caller).on(incompatible("Expected non-static field %s", fieldThrough(named, f)))
	}
	return blameField(trace.NotStatic, f, caller).on(incompatible("Expected static field %s", fieldThrough(named, f)))
}

// WrongSortOfMethod is the same for a method.
func WrongSortOfMethod(named *class.Class, m *class.Method) error {
	if named.Release().HasDetailedLinkageErrors() && !hasOverpass(named, m) {
		named = m.Class
	}
	switch {
	case !m.IsStatic():
		return blameMethod(trace.NotStatic, m, nil).on(incompatible("Expected static method %s", methodThrough(named, m)))
	case m.Class.IsInterface():
		return blameMethod(trace.NotInstance, m, nil).on(incompatible("Expected instance not static method %s", methodThrough(named, m)))
	}
	return blameMethod(trace.NotInstance, m, nil).on(incompatible("Expecting non-static method %s", methodThrough(named, m)))
}

// FinalWrite is for assigning a final field from outside its class, or from outside its initialiser.
func FinalWrite(from *class.Method, named *class.Class, f *class.Field) error {
	sort, initializer := "non-static", classfile.InstanceInit
	if f.IsStatic() {
		sort, initializer = "static", classfile.ClassInit
	}
	fault := blameField(trace.Final, f, from.Class)
	if from.Class != f.Class {
		return fault.on(finalFromOtherClass.New(named.Release(), jdk.Parts{"sort": sort, "field": fieldThrough(named, f), "caller": from.Class.String()}))
	}
	return fault.on(throw.Newf(throw.IllegalAccessError, "Update to %s final field %s attempted from a different method (%s) than the initializer method %s ",
		sort, fieldThrough(named, f), classfile.ToUTF8(from.Name), initializer))
}

// wrongKind blames a class that is an interface, or an interface that is a class.
func wrongKind(caller, named *class.Class) Fault {
	if named.IsInterface() {
		return blame(trace.NotAClass, named, caller)
	}
	return blame(trace.NotAnInterface, named, caller)
}

// WrongKindOfReceiver is for an invokevirtual that names an interface, or an invokeinterface that names a class.
func WrongKindOfReceiver(caller, named *class.Class) error {
	if named.IsInterface() {
		return wrongKind(caller, named).on(incompatible("Found interface %s, but class was expected", named))
	}
	return wrongKind(caller, named).on(incompatible("Found class %s, but interface was expected", named))
}

// WrongKindOfReference is the same for the constant of an invokestatic or invokespecial.
func WrongKindOfReference(caller, named *class.Class, ref classfile.MemberRef) error {
	constant := "Methodref"
	if named.IsInterface() {
		constant = "InterfaceMethodref"
	}
	return wrongKind(caller, named).on(incompatible("Method %s must be %s constant", named.MethodName(ref.Name, ref.Descriptor), constant))
}

// WrongKindOfHandle is the same for the reference in the method handle constant at an index.
func WrongKindOfHandle(caller, named *class.Class, i classfile.Index, ref classfile.MemberRef) error {
	is, should := "InterfaceMethodRef", "MethodRef"
	if named.IsInterface() {
		is, should = should, is
	}
	return wrongKind(caller, named).on(incompatible("Inconsistent constant pool data in classfile for class %s. Method '%s' at index %d is CONSTANT_%s and should be CONSTANT_%s",
		internal(named), class.SourceSignature(ref.Name, ref.Descriptor), i, is, should))
}

// PrivateInterfaceMethod is for an invokeinterface of a private method, where that is an error.
func PrivateInterfaceMethod(named *class.Class, m *class.Method) error {
	return incompatible("private interface method requires invokespecial, not invokeinterface: method %s", methodThrough(named, m))
}

// IndirectSuperinterface is for an invokespecial that names an interface which the caller does not list.
func IndirectSuperinterface(caller, named *class.Class, m *class.Method) error {
	return incompatible("Interface method reference: %s, is in an indirect superinterface of %s", methodThrough(named, m), caller)
}

// NoNativeCode is for a native method that has no body.
func NoNativeCode(m *class.Method) error {
	return blameMethod(trace.NoNativeCode, m, nil).on(throw.New(throw.UnsatisfiedLinkError, m.String()))
}
