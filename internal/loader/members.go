package loader

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file resolves references to members, and makes the checks that JVMS §6.5 lists as each
// instruction's linking exceptions. Throughout, named is the class that a reference names, which may
// have inherited the member.

// ResolveNew resolves the class of a new instruction.
func (t *Context) ResolveNew(caller *class.Version, i classfile.Index) (*class.Class, error) {
	switch c, err := t.ResolveClass(caller, i, trace.New); {
	case err != nil:
		return nil, err
	case c.Flags.Has(classfile.Abstract | classfile.Interface):
		return nil, fault.NotConcrete(caller.Class, c)
	case c == t.Classes.Known.Class:
		return nil, throw.New(throw.IllegalAccessError, c.String())
	default:
		return c, nil
	}
}

// ResolveField resolves the field of a getfield, putfield, getstatic or putstatic (JVMS §5.4.3.2). It initialises
// nothing: the instruction does that, and to the declaring class rather than the one named (JVMS §5.5).
func (t *Context) ResolveField(from *class.Method, i classfile.Index, op ir.Op) (*class.Field, error) {
	caller, reason := from.Version, trace.Field
	static, writes := op == ir.GetStatic || op == ir.PutStatic, op == ir.PutField || op == ir.PutStatic
	if static {
		reason = trace.StaticField
	}
	r := caller.Resolved(i)
	if r == nil {
		ref := caller.File.Pool.Member(i)
		named, err := t.ResolveClass(caller, ref.ClassIndex, reason)
		if err != nil {
			return nil, err
		}
		f, err := t.FindField(caller.Class, named, ref.Name, ref.Descriptor)
		if err != nil {
			return nil, err
		}
		r = caller.Settle(i, &class.Resolution{Class: named, Field: f})
	}
	switch f := r.Field; {
	case f.IsStatic() != static:
		return nil, fault.WrongSortOfField(caller.Class, r.Class, f)
	case writes && f.Flags.Has(classfile.Final) && !mayAssignFinal(from, f):
		return nil, fault.FinalWrite(from, r.Class, f)
	}
	return r.Field, nil
}

// mayAssignFinal reports whether a method may assign a final field. Before version 53, any method of its class may.
func mayAssignFinal(from *class.Method, f *class.Field) bool {
	initializer := classfile.InstanceInit
	if f.IsStatic() {
		initializer = classfile.ClassInit
	}
	c := from.Class
	return c.IsReflectionAccessor() || c == f.Class && (from.Version.File.Major < classfile.Java9 || from.Name == initializer)
}

// FindField looks a field up and, unless the caller is nil, checks that the caller may use it.
func (t *Context) FindField(caller, named *class.Class, name, descriptor string) (*class.Field, error) {
	f := named.LookupField(name, descriptor)
	if f == nil {
		return nil, fault.NoSuchField(caller, named, name, descriptor)
	}
	if caller == nil {
		return f, nil
	}
	switch ok, err := t.canAccessMember(caller, named, f.Class, f.Flags); {
	case err != nil:
		return nil, err
	case !ok:
		return nil, fault.InaccessibleField(caller, f)
	}
	return f, ConstrainField(caller, f)
}

// ConstrainField imposes the loader constraints of the caller's use of a field (JVMS §5.3.4).
func ConstrainField(caller *class.Class, f *class.Field) error {
	if disputed := class.Constrain(f.Descriptor, caller.Loader, f.Class.Loader); disputed != "" {
		return fault.FieldConstraint(caller, f, disputed)
	}
	return nil
}

// ResolveMethod resolves the method of an invoke instruction other than invokedynamic (JVMS §5.4.3.3 and §5.4.3.4).
func (t *Context) ResolveMethod(caller *class.Version, i classfile.Index, op ir.Op) (named *class.Class, m *class.Method, err error) {
	return t.resolveMethod(caller, i, op, true)
}

// ProbeMethod is ResolveMethod for an instruction that will not run, so it need not keep the method for the next time.
func (t *Context) ProbeMethod(caller *class.Version, i classfile.Index, op ir.Op) (named *class.Class, m *class.Method, err error) {
	return t.resolveMethod(caller, i, op, false)
}

func (t *Context) resolveMethod(caller *class.Version, i classfile.Index, op ir.Op, keep bool) (named *class.Class, m *class.Method, err error) {
	reason := trace.Call
	if op == ir.InvokeStatic {
		reason = trace.StaticCall
	}
	pool := &caller.File.Pool
	if named, err = t.ResolveClass(caller, pool.ClassOf(i), reason); err != nil {
		return nil, nil, err
	}
	switch {
	case matchesKind(caller, i, named):
	case op == ir.InvokeVirtual, op == ir.InvokeInterface:
		return nil, nil, fault.WrongKindOfReceiver(caller.Class, named)
	case caller.Release().ChecksReferenceKinds():
		return nil, nil, fault.WrongKindOfReference(caller.Class, named, pool.Member(i))
	}
	if r := caller.Resolved(i); r != nil {
		m = r.Method
	} else {
		name, descriptor := pool.NameAndType(pool.NameAndTypeOf(i))
		if m, err = t.FindMethod(caller.Class, named, name, descriptor); err != nil {
			return nil, nil, err
		}
		if keep {
			m = caller.Settle(i, &class.Resolution{Class: named, Method: m}).Method
		}
	}
	switch {
	case m.IsStatic() != (op == ir.InvokeStatic):
		return nil, nil, fault.WrongSortOfMethod(named, m)
	case op == ir.InvokeInterface && m.Flags.Has(classfile.Private) && !caller.Release().InvokesPrivateInterfaceMethods() && !caller.Hidden:
		return nil, nil, fault.PrivateInterfaceMethod(named, m)
	}
	return named, m, nil
}

// matchesKind reports whether a Methodref names a class, or an InterfaceMethodref an interface.
func matchesKind(caller *class.Version, i classfile.Index, named *class.Class) bool {
	return named.IsInterface() == (caller.File.Pool.Tag(i) == classfile.TagInterfaceMethodref)
}

// FindMethod looks a method up and, unless the caller is nil, checks that the caller may use it.
func (t *Context) FindMethod(caller, named *class.Class, name, descriptor string) (*class.Method, error) {
	m := named.LookupMethod(name, descriptor)
	switch {
	case m == nil:
		return nil, fault.NoSuchMethod(caller, named, name, descriptor)
	case caller == nil, named.IsArray() && name == "clone": // An array's clone is public (JLS §10.7).
		return m, nil
	}
	switch ok, err := t.canAccessMember(caller, named, m.Class, m.Flags); {
	case err != nil:
		return nil, err
	case !ok:
		return nil, fault.InaccessibleMethod(caller, m)
	}
	if disputed := class.Constrain(m.Descriptor, caller.Loader, m.Class.Loader); disputed != "" { // §5.3.4
		return nil, fault.CallConstraint(caller, named, m, disputed)
	}
	return m, nil
}
