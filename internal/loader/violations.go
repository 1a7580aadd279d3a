package loader

import (
	"fmt"

	"gojava/internal/classfile"
	"gojava/internal/throw"
)

// This file imposes loader constraints at the four places that call for them (JVMS §5.3.4), each of
// which HotSpot words in two ways.

const inSignature = " have different Class objects for the type %s used in the signature"

// violation is the error for two classes that disagree on a type. From JDK 9 it says where they are.
func violation(a, b *Class, disputed, format string, args ...any) error {
	message := "loader constraint violation" + classfile.ToUTF8(fmt.Sprintf(format, args...))
	if a.release() > 8 {
		message += fmt.Sprintf(" (%s; %s)", a.homeAndParent(), b.homeAndParent())
	}
	return blameConstraint(a.Loader, b.Loader, elementName(disputed), throw.New(throw.LinkageError, message))
}

// loaderName names the class's loader in a violation.
func (c *Class) loaderName() string {
	if c.release() == 8 {
		return "(instance of " + c.Loader.className() + ")"
	}
	return c.Loader.nameAndID()
}

// ConstrainField imposes the loader constraints of c's use of a field, with no access check.
func (c *Class) ConstrainField(f *Field) error {
	disputed, declarer := constrain(f.Descriptor, c.Loader, f.Class.Loader), f.Class
	if disputed == "" {
		return nil
	}
	if c.release() == 8 {
		return violation(c, declarer, disputed, `: when resolving field "%s" the class loader %s of the referring class, %s, and the class loader %s `+
			"for the field's resolved type, %s, have different Class objects for that type", f.Name, c.loaderName(), declarer.Name, declarer.loaderName(), disputed)
	}
	kind := declarer.kindName()
	if c.release() == 11 {
		kind = "type"
	}
	return violation(c, declarer, disputed, `: when resolving field "%s" of type %s, the class loader %s of the current class, %s, and the class loader %s `+
		"for the field's defining %s, %s, have different Class objects for type %[2]s",
		f.Name, classfile.BinaryName(disputed), c.loaderName(), c, declarer.loaderName(), kind, declarer)
}

// constrainCall imposes those of c's use of a method, through the class named.
func (c *Class) constrainCall(named *Class, m *Method) error {
	disputed := constrain(m.Descriptor, c.Loader, m.Class.Loader)
	if disputed == "" {
		return nil
	}
	method := m.through(named)
	if c.release() == 8 {
		method = `"` + method + `"`
	}
	return violation(c, m.Class, disputed, ": when resolving %smethod %s the class loader %s of the current class, %s, and the class loader %s "+
		"for the method's defining class, %s,"+inSignature,
		flagWord(named.Flags, classfile.Interface, "interface "), method, c.loaderName(), c.Name, m.Class.loaderName(), m.Class.Name, disputed)
}

// constrainOverride imposes those between a method of c and the one that its superclass has in its place.
func (c *Class) constrainOverride(m, overridden *Method) error {
	own, super := m.Class, overridden.Class
	switch disputed := constrain(m.Descriptor, own.Loader, super.Loader); {
	case disputed == "":
		return nil
	case c.release() == 8:
		return violation(own, super, disputed, `: when resolving overridden method "%s" the class loader %s of the current class, %s, `+
			"and its superclass loader %s,"+inSignature, m, own.loaderName(), own.Name, super.loaderName(), disputed)
	default:
		return violation(own, super, disputed, " for class %s: when selecting overriding method %s the class loader %s of the selected method's type %s, "+
			"and the class loader %s for its super type %s"+inSignature, c, m, own.loaderName(), own, super.loaderName(), super, classfile.BinaryName(disputed))
	}
}

// constrainImplementation imposes those between a method of c and the interface method that it implements.
func (c *Class) constrainImplementation(m, declared *Method) error {
	const where = " in interface itable initialization"
	own, face := m.Class, declared.Class
	switch disputed := constrain(m.Descriptor, own.Loader, face.Loader); {
	case disputed == "":
		return nil
	case c.release() == 8:
		return violation(face, own, disputed, where+`: when resolving method "%s" the class loader %s of the current class, %s, and the class loader %s `+
			"for interface %s"+inSignature, m, own.loaderName(), c.Name, face.loaderName(), face.Name, disputed)
	default:
		return violation(face, own, disputed, where+" for class %s: when selecting method %s the class loader %s for super interface %s, "+
			"and the class loader %s of the selected method's %s, %s"+inSignature,
			c, declared, face.loaderName(), face, own.loaderName(), own.kindName(), own, classfile.BinaryName(disputed))
	}
}

// loadConstraintError is for a loader that would come to see another class than it has promised to.
func (l *Loader) loadConstraintError(c, promised *Class) error {
	if l.universe.Release == 8 {
		return throw.Newf(throw.LinkageError, "loader constraint violation: loader (instance of %s) previously initiated loading for a different type with name \"%s\"",
			l.className(), classfile.ToUTF8(c.Name))
	}
	return throw.Newf(throw.LinkageError, "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was previously loaded by %s. (%s)",
		l.nameAndID(), c.kindName(), c, promised.kindName(), promised.Loader.nameAndID(), promised.homeAndParent())
}
