package class

import "gojava/internal/classfile"

// IsOverridable reports whether m, which may be nil, is an instance method that is not private.
func (m *Method) IsOverridable() bool {
	return m != nil && !m.Flags.Has(classfile.Static|classfile.Private)
}

// Overrides reports whether m, which has the same name and descriptor as other and is declared in
// the same class or below, can override it (JVMS §5.4.5).
func (m *Method) Overrides(other *Method) bool {
	switch {
	case m == other:
		return true
	case !m.IsOverridable() || !other.IsOverridable():
		return false
	case m.Class.File.Major < classfile.Java7 && !other.Class.IsInterface():
		return m.Class.overrider(other) == m
	case m.overridesDirectly(other):
		return true
	}
	// From another package, only by way of a method in between that opens it up.
	for in := m.Class.Super; in != nil && in != other.Class; in = in.Super {
		between := in.DeclaredMethod(m.Name, m.Descriptor)
		if between != nil && between.Flags.Has(classfile.Public|classfile.Protected) &&
			!between.IsStatic() && in.SamePackage(other.Class) {
			return true
		}
	}
	return false
}

func (m *Method) overridesDirectly(other *Method) bool {
	return other.Flags.Has(classfile.Public|classfile.Protected) || m.Class.SamePackage(other.Class)
}

// overrider returns the method that takes m's place in its subclass c. Before version 51 overriding is
// not transitive: a method must directly override the one that takes m's place in the superclass.
func (c *Class) overrider(m *Method) *Method {
	if c == nil || c == m.Class {
		return m
	}
	above, own := c.Super.overrider(m), c.DeclaredMethod(m.Name, m.Descriptor)
	if !own.IsOverridable() {
		return above
	}
	if old := c.File.Major < classfile.Java7; old && own.overridesDirectly(above) || !old && own.Overrides(m) {
		return own
	}
	return above
}

// Implementation searches c and its superclasses for an accepted method with the name and descriptor of
// like, and then takes the one default method (JVMS §5.4.6). If it finds none, it returns the default
// methods that conflict, if any.
func (c *Class) Implementation(like *Method, accept func(*Method) bool) (found *Method, conflicting []*Method) {
	wanted := digest(like.Name, like.Descriptor)
	for in := c; in != nil; in = in.Super {
		if m := in.declaredMethod(like.Name, like.Descriptor, wanted); m != nil && accept(m) {
			return m, nil
		}
	}
	defaults := c.DefaultMethods(like.Name, like.Descriptor)
	if len(defaults) == 1 {
		return defaults[0], nil
	}
	return nil, defaults
}
