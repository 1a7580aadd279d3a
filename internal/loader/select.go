package loader

import (
	"cmp"
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// Dispatch returns what invokevirtual or invokeinterface runs on an instance of c, when its
// reference resolved to a method through the class or interface named. It remembers the answer.
func (c *Class) Dispatch(t *Thread, named *Class, resolved *Method) (*Code, error) {
	if named.IsInterface() && !c.IsSubtypeOf(named) {
		return nil, c.Blame(trace.NotASubtype, named, incompatible("Class %s does not implement the requested interface %s", c, named))
	}
	selected, err := c.Select(named, resolved)
	if err != nil {
		return nil, err
	}
	code, err := selected.Executable(t)
	// A call through the interface may share the selector, and must not skip its check.
	if err == nil && (selected.Flags.Has(classfile.Public) || selected == resolved || !resolved.Class.IsInterface()) {
		c.Remember(resolved.SelectorFor(named), true, code)
	}
	return code, err
}

// Select returns the method of c that a call of the resolved method runs (JVMS §5.4.6).
func (c *Class) Select(named *Class, resolved *Method) (*Method, error) {
	if resolved.IsFinal() {
		return resolved, nil
	}
	takesPrivate := named.IsInterface() && c.release() == 8
	selected, defaults := c.search(resolved, func(m *Method) bool { return m.Overrides(resolved) || takesPrivate && !m.IsStatic() })
	switch {
	case selected != nil && named.IsInterface() && !selected.Flags.Has(classfile.Public):
		return nil, selected.Blame(trace.Inaccessible, named, throw.New(throw.IllegalAccessError, selected.through(c)))
	case selected != nil && !selected.Flags.Has(classfile.Abstract):
		return selected, nil
	}
	skipsStandIns := named.IsInterface() && c.release() > 8 && c.release() < 25
	if selected == nil && !skipsStandIns && c.hasStandIn(resolved) {
		return nil, c.standInError(resolved, defaults)
	}
	if len(defaults) > 1 { // HotSpot calls the method abstract, but that is not what is wrong.
		return nil, c.blameDefaults(defaults, c.abstractError(named, resolved, nil))
	}
	return nil, c.unimplemented(cmp.Or(selected, resolved), c.abstractError(named, resolved, selected))
}

// search returns the first accepted method of c and its superclasses, else the one default method.
// Failing that, it returns the default methods that conflict, if any.
func (c *Class) search(like *Method, accept func(*Method) bool) (found *Method, defaults []*Method) {
	for in := c; in != nil; in = in.Super {
		if m := in.DeclaredMethod(like.Name, like.Descriptor); m != nil && accept(m) {
			return m, nil
		}
	}
	if defaults = withCode(c.maximallySpecific(like.Name, like.Descriptor)); len(defaults) == 1 {
		return defaults[0], nil
	}
	return nil, defaults
}

// hasStandIn reports whether HotSpot would give c a method of its own that only throws, in place of
// an interface's. It does so where there are default methods about, and the errors read differently.
func (c *Class) hasStandIn(m *Method) bool {
	if !m.Class.IsInterface() || m.Flags.Has(classfile.Static|classfile.Private) || c == m.Class {
		return false
	}
	if len(withCode(c.maximallySpecific(m.Name, m.Descriptor))) == 1 {
		return false
	}
	for in := c; in != nil; in = in.Super {
		if (in.hasDefaults || slices.ContainsFunc(in.allInterfaces, func(i *Class) bool { return i.hasDefaults })) &&
			slices.ContainsFunc(in.Interfaces, func(i *Class) bool { return i.LookupMethod(m.Name, m.Descriptor).isInherited() }) {
			return true
		}
	}
	return false
}

func (m *Method) isInherited() bool {
	return m != nil && !m.Flags.Has(classfile.Static|classfile.Private)
}

func (c *Class) standInError(m *Method, defaults []*Method) error {
	if len(defaults) == 0 {
		return c.unimplemented(m, throw.New(throw.AbstractMethodError, classfile.ToUTF8("Method "+c.Name+"."+m.Name+m.Descriptor+" is abstract")))
	}
	message := "Conflicting default methods:"
	for _, each := range defaults {
		message += " " + each.Class.Name + "." + each.Name
	}
	return c.blameDefaults(defaults, incompatible("%s", classfile.ToUTF8(message)))
}

func (c *Class) unimplemented(m *Method, err error) error {
	return c.blameMember(trace.Unimplemented, m.Class, m.Name, m.Descriptor, err)
}

// Overrides reports whether m, which has the same name and descriptor as other and is declared in
// the same class or below, can override it (JVMS §5.4.5).
func (m *Method) Overrides(other *Method) bool {
	switch {
	case m == other:
		return true
	case !m.isInherited() || !other.isInherited():
		return false
	case m.Class.File.Major < classfile.Java7 && !other.Class.IsInterface():
		return m.Class.overrider(other) == m
	case m.reaches(other):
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

func (m *Method) reaches(other *Method) bool {
	return other.Flags.Has(classfile.Public|classfile.Protected) || m.Class.SamePackage(other.Class)
}

// overrider returns the method that stands in c for a superclass's. Before version 51 overriding is
// not transitive: a method must reach the one that stands for m in the direct superclass.
func (c *Class) overrider(m *Method) *Method {
	if c == nil || c == m.Class {
		return m
	}
	above, own := c.Super.overrider(m), c.DeclaredMethod(m.Name, m.Descriptor)
	if !own.isInherited() {
		return above
	}
	if old := c.File.Major < classfile.Java7; old && own.reaches(above) || !old && own.Overrides(m) {
		return own
	}
	return above
}

// SelectSpecial returns what invokespecial in c runs, when its reference resolved to a method
// through the class or interface named (JVMS §6.5 invokespecial).
func (c *Class) SelectSpecial(named *Class, resolved *Method) (*Method, error) {
	if resolved.Name == "<init>" {
		if resolved.Class != named {
			err := throw.Newf(throw.NoSuchMethodError, "%s: method %s not found", named, c.Loader.universe.bareMethodName(resolved))
			return nil, named.blameMember(trace.NoMember, c, resolved.Name, resolved.Descriptor, err)
		}
		return resolved, nil
	}
	from := named
	if named.IsInterface() {
		if own := c.accessor(); !c.magic && named != own && named != c && !slices.Contains(own.Interfaces, named) {
			return nil, incompatible("Interface method reference: %s, is in an indirect superinterface of %s", named.methodName(resolved.Name, resolved.Descriptor), c)
		}
	} else if named != c && c.Super != nil && !c.IsInterface() && c.IsSubtypeOf(named) {
		from = c.Super
	}
	selected, defaults := from.search(resolved, func(m *Method) bool { return !m.IsStatic() })
	switch {
	case selected != nil && !selected.Flags.Has(classfile.Abstract):
		return selected, nil
	case selected == nil && from.hasStandIn(resolved):
		return nil, from.standInError(resolved, defaults)
	}
	if selected == nil && named != c && !named.IsInterface() && c.release() > 8 {
		named = resolved.Class
	}
	return nil, from.unimplemented(cmp.Or(selected, resolved), throw.New(throw.AbstractMethodError, resolved.through(named)))
}

func (u *Universe) bareMethodName(m *Method) string {
	if u.Release == 8 {
		return m.Name + m.Descriptor
	}
	return "'" + signature(m.Name, m.Descriptor) + "'"
}
