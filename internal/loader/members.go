package loader

import (
	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file resolves references to members, and makes the checks that JVMS §6.5 lists as each
// instruction's linking exceptions.

// ResolveNew resolves the class of a new instruction in c.
func (c *Class) ResolveNew(t *Thread, i classfile.Index) (*Class, error) {
	switch made, err := c.ResolveClass(t, i, trace.New); {
	case err != nil:
		return nil, err
	case made.Flags.Has(classfile.Abstract | classfile.Interface):
		return nil, made.Blame(trace.NotConcrete, c, throw.New(throw.InstantiationError, made.String()))
	case made == t.Classes.Known.Class:
		return nil, throw.New(throw.IllegalAccessError, made.String())
	default:
		return made, nil
	}
}

// ResolveAccess resolves the field of a getfield, putfield, getstatic or putstatic in m. It initialises
// nothing: the instruction does that, and to the declaring class rather than the one named (JVMS §5.5).
func (m *Method) ResolveAccess(t *Thread, i classfile.Index, op ir.Op) (*Field, error) {
	static, reason := op == ir.GetStatic || op == ir.PutStatic, trace.Field
	if static {
		reason = trace.StaticField
	}
	named, f, err := m.Class.resolveField(t, i, reason)
	switch {
	case err != nil:
	case static && !f.IsStatic():
		err = f.blame(trace.NotStatic, m.Class, incompatible("Expected static field %s", f.through(named)))
	case !static && f.IsStatic():
		err = f.blame(trace.NotInstance, m.Class, incompatible("Expected non-static field %s", f.through(named)))
	case f.Flags.Has(classfile.Final) && (op == ir.PutField || op == ir.PutStatic):
		err = f.blame(trace.Final, m.Class, m.checkFinalWrite(named, f))
	}
	return f, err
}

// resolveField follows JVMS §5.4.3.2. It also returns the class that the reference names.
func (c *Class) resolveField(t *Thread, i classfile.Index, reason trace.Reason) (named *Class, f *Field, err error) {
	if r := c.slot(i).Load(); r != nil {
		return r.class, r.field, nil
	}
	ref := c.File.Pool.Member(i)
	if named, err = c.ResolveClass(t, ref.ClassIndex, reason); err != nil {
		return nil, nil, err
	}
	if f, err = named.FindField(t, c, ref.Name, ref.Descriptor); err != nil {
		return nil, nil, err
	}
	c.slot(i).Store(&resolution{class: named, field: f})
	return named, f, nil
}

// FindField looks a field up in c and, unless the caller is nil, checks that the caller may use it.
func (c *Class) FindField(t *Thread, caller *Class, name, descriptor string) (*Field, error) {
	f := c.LookupField(name, descriptor)
	if f == nil {
		return nil, c.blameMember(trace.NoMember, caller, name, descriptor, c.noSuchField(name, descriptor))
	}
	if caller == nil {
		return f, nil
	}
	switch ok, err := caller.canAccessMember(t, c, f.Class, f.Flags); {
	case err != nil:
		return nil, err
	case !ok:
		return nil, f.blame(trace.Inaccessible, caller, caller.memberAccessError(f.Class, f.Flags, "field "+f.String()))
	}
	return f, caller.ConstrainField(f)
}

// checkFinalWrite returns the error, if any, for m's assigning a final field (JVMS §6.5 putfield).
func (m *Method) checkFinalWrite(named *Class, f *Field) error {
	const update = "Update to %s final field %s attempted from a different "
	sort, initializer := "non-static", classfile.InstanceInit
	if f.IsStatic() {
		sort, initializer = "static", classfile.ClassInit
	}
	switch c := m.Class; {
	case c.magic:
	case c != f.Class && c.release() == 8:
		return throw.New(throw.IllegalAccessError, "")
	case c != f.Class:
		return throw.Newf(throw.IllegalAccessError, update+"class (%s) than the field's declaring class", sort, f.through(named), c)
	case c.File.Major >= classfile.Java9 && m.Name != initializer:
		return throw.Newf(throw.IllegalAccessError, update+"method (%s) than the initializer method %s ", sort, f.through(named), m.Name, initializer)
	}
	return nil
}

// ResolveCall resolves the method of an invoke instruction in c, other than invokedynamic (JVMS
// §5.4.3.3 and §5.4.3.4). It also returns the class or interface that the reference names.
func (c *Class) ResolveCall(t *Thread, i classfile.Index, op ir.Op) (named *Class, m *Method, err error) {
	reason := trace.Call
	if op == ir.InvokeStatic {
		reason = trace.StaticCall
	}
	ref := c.File.Pool.Member(i)
	if named, err = c.ResolveClass(t, ref.ClassIndex, reason); err != nil {
		return nil, nil, err
	}
	if err := c.checkNamed(named, i, op); err != nil {
		return nil, nil, err
	}
	if r := c.slot(i).Load(); r != nil {
		m = r.method
	} else if m, err = named.FindMethod(t, c, ref.Name, ref.Descriptor); err != nil {
		return nil, nil, err
	} else {
		c.slot(i).Store(&resolution{class: named, method: m})
	}
	if err := m.CheckStatic(named, op == ir.InvokeStatic); err != nil {
		return nil, nil, err
	}
	if op == ir.InvokeInterface && m.Flags.Has(classfile.Private) && c.release() == 8 && !c.Hidden {
		return nil, nil, incompatible("private interface method requires invokespecial, not invokeinterface: method %s", m.through(named))
	}
	return named, m, nil
}

// checkNamed checks that a call names a class or an interface, as its constant says. JDK 8 does so
// only for calls that select, and its own generated classes count on that.
func (c *Class) checkNamed(named *Class, i classfile.Index, op ir.Op) error {
	if named.IsInterface() == (c.File.Pool.Tag(i) == classfile.TagInterfaceMethodref) {
		return nil
	}
	problem, found, constant := trace.NotAnInterface, "Found class %s, but interface was expected", "Methodref"
	if named.IsInterface() {
		problem, found, constant = trace.NotAClass, "Found interface %s, but class was expected", "InterfaceMethodref"
	}
	switch ref := c.File.Pool.Member(i); {
	case op == ir.InvokeVirtual, op == ir.InvokeInterface:
		return named.Blame(problem, c, incompatible(found, named))
	case c.release() > 8:
		return named.Blame(problem, c, incompatible("Method %s must be %s constant", named.methodName(ref.Name, ref.Descriptor), constant))
	}
	return nil
}

// FindMethod looks a method up in c and, unless the caller is nil, checks that the caller may use it.
func (c *Class) FindMethod(t *Thread, caller *Class, name, descriptor string) (*Method, error) {
	m := c.LookupMethod(name, descriptor)
	switch {
	case m == nil:
		return nil, c.blameMember(trace.NoMember, caller, name, descriptor, c.noSuchMethod(name, descriptor))
	case caller == nil, c.IsArray() && name == "clone": // An array's clone is public (JLS §10.7).
		return m, nil
	}
	switch ok, err := caller.canAccessMember(t, c, m.Class, m.Flags); {
	case err != nil:
		return nil, err
	case !ok:
		return nil, m.Blame(trace.Inaccessible, caller, caller.memberAccessError(m.Class, m.Flags, "method "+m.String()))
	}
	return m, caller.constrainCall(c, m)
}

// CheckStatic returns the error for a call, through the class named, that expects the other sort of method.
func (m *Method) CheckStatic(named *Class, static bool) error {
	if m.IsStatic() == static {
		return nil
	}
	if named.release() > 8 && !named.hasStandIn(m) {
		named = m.Class
	}
	switch {
	case static:
		return m.Blame(trace.NotStatic, nil, incompatible("Expected static method %s", m.through(named)))
	case m.Class.IsInterface():
		return m.Blame(trace.NotInstance, nil, incompatible("Expected instance not static method %s", m.through(named)))
	}
	return m.Blame(trace.NotInstance, nil, incompatible("Expecting non-static method %s", m.through(named)))
}
