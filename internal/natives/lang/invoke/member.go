package invoke

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/object"
)

// Flags are those of a MemberName: the member's modifiers, what sort it is, and a reference kind.
type Flags int32

const (
	isMethod Flags = 1 << (16 + iota)
	isConstructor
	isField
	_
	callerSensitive
	trustedFinal // From JDK 15.

	// HiddenMember marks a stack frame that traces leave out, from JDK 22.
	HiddenMember

	kindShift       = 24
	methodModifiers = 0x1DFF
	fieldModifiers  = 0x50DF
)

func (f Flags) kind() classfile.RefKind { return classfile.RefKind(f >> kindShift & 0xF) }

// MethodFlags returns the flags that describe a method, with no reference kind.
func MethodFlags(m *class.Method) Flags {
	flags := Flags(m.Flags) & methodModifiers
	if m.IsCallerSensitive() {
		flags |= callerSensitive
	}
	if m.Name == classfile.InstanceInit {
		return flags | isConstructor
	}
	return flags | isMethod
}

// A member is a MemberName.
type member struct{ object.Fields }

func memberAt(t *java.Env, ref heap.Ref) member {
	return member{t.Fields(ref, "java/lang/invoke/MemberName")}
}

func (n member) flags() Flags     { return Flags(n.Int("flags")) }
func (n member) isResolved() bool { return n.Long(class.TargetField) != 0 }

func (n member) set(c *class.Class, flags Flags, kind classfile.RefKind, target int64) {
	n.SetRef("clazz", c.Mirror)
	n.SetInt("flags", int32(flags|Flags(kind)<<kindShift))
	n.SetLong(class.TargetField, target)
}

// SetMethod makes a MemberName stand for a method. Its name and type are filled in on demand.
func SetMethod(t *java.Env, memberName heap.Ref, m *class.Method) {
	memberAt(t, memberName).setMethod(m, m.Class, dispatchOf(m, m.Class))
}

// setMethod records a method that was named through a class, and is called as kind says.
func (n member) setMethod(m *class.Method, named *class.Class, kind classfile.RefKind) {
	c := m.Class
	if kind == classfile.RefInvokeVirtual && c.IsInterface() {
		c = named // The library never expects a virtual call of an interface.
	}
	n.set(c, MethodFlags(m), kind, int64(m.ID()))
}

// dispatchOf returns the simplest way to call a method that was named through a class.
func dispatchOf(m *class.Method, named *class.Class) classfile.RefKind {
	switch {
	case m.IsStatic():
		return classfile.RefInvokeStatic
	case m.IsFinal():
		return classfile.RefInvokeSpecial
	case named.IsInterface() && m.Class.IsInterface():
		return classfile.RefInvokeInterface
	}
	return classfile.RefInvokeVirtual
}

func (n member) setField(f *class.Field, setter bool) {
	flags := Flags(f.Flags)&fieldModifiers | isField
	kind := classfile.RefGetField
	if f.IsStatic() {
		kind = classfile.RefGetStatic
	}
	if setter {
		kind += classfile.RefPutField - classfile.RefGetField
	}
	if f.IsTrustedFinal() {
		flags |= trustedFinal
	}
	n.set(f.Class, flags, kind, int64(f.Offset))
}

// Expand sets an object's fields name and type, where they are null, to a method's name and descriptor.
func Expand(t *java.Env, ref object.Fields, m *class.Method) error {
	for _, part := range [...]struct{ field, text string }{{"name", m.Name}, {"type", m.Descriptor}} {
		if ref.Ref(part.field) != heap.Null {
			continue
		}
		text, err := t.Literal(part.text)
		if err != nil {
			return err
		}
		ref.SetRef(part.field, text)
	}
	return nil
}

// DescriptorOf returns the descriptor of a MemberName's type: a Class, a MethodType or the text itself.
func DescriptorOf(t *java.Env, typ heap.Ref) string {
	u := t.Classes
	switch u.ClassOf(typ) {
	case u.Known.Class:
		return u.Mirrored(typ).Descriptor()
	case u.Known.String:
		return t.ModifiedString(typ)
	}
	fields := t.Fields(typ, "java/lang/invoke/MethodType")
	var text strings.Builder
	text.WriteByte('(')
	for _, parameter := range heap.Elements[heap.Ref](t.Heap, fields.Ref("ptypes")) {
		text.WriteString(u.Mirrored(parameter).Descriptor())
	}
	text.WriteByte(')')
	text.WriteString(u.Mirrored(fields.Ref("rtype")).Descriptor())
	return text.String()
}
