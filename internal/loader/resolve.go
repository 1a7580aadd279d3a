package loader

import (
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A resolution is the lasting outcome of resolving one constant (JVMS §5.4.3).
type resolution struct {
	class  *Class // The class itself, or the one that a member was named through.
	field  *Field
	method *Method
	site   *Site
	value  heap.Value
	err    error
}

func (c *Class) slot(i classfile.Index) *atomic.Pointer[resolution] {
	if c.pool.Load() == nil {
		slots := make([]atomic.Pointer[resolution], c.File.Pool.Len())
		c.pool.CompareAndSwap(nil, &slots)
	}
	return &(*c.pool.Load())[i]
}

// resolve returns the outcome for a constant, working it out if there is none. Threads may race
// to; all get the first. A LinkageError is an outcome too, and is thrown again at every use.
func (c *Class) resolve(t *Thread, i classfile.Index, work func(*resolution) error) (*resolution, error) {
	slot := c.slot(i)
	if r := slot.Load(); r != nil {
		return r, r.err
	}
	r := new(resolution)
	err := work(r)
	if err != nil {
		if r = t.failure(err); r == nil {
			return nil, err
		}
	}
	if slot.CompareAndSwap(nil, r) {
		return r, err
	}
	r = slot.Load()
	return r, r.err
}

// failure returns the outcome to remember for an error, or nil if another attempt may succeed.
// It refers to no object, since nothing would keep that alive.
func (t *Thread) failure(err error) *resolution {
	if !t.Is(err, throw.LinkageError) {
		return nil
	}
	remembered := detached(err)
	if t.Classes.Release < 17 {
		remembered.Cause = nil
	}
	return &resolution{err: remembered}
}

// detached describes an exception and its cause without their objects.
func detached(err error) *throw.Exception {
	switch e := outermost(err).(type) {
	case *Thrown:
		for !e.Class.Loader.IsBoot() {
			e = &Thrown{e.Ref, e.Class.Super}
		}
		return e.describe()
	case *throw.Exception:
		described := throw.New(e.Class, e.Message)
		described.Detail = e.Detail
		if e.Cause != nil {
			described.Cause = detached(e.Cause)
		}
		return described
	}
	return throw.New(throw.InternalError, err.Error())
}

// ResolveClass resolves a class reference that appears in c (JVMS §5.4.3.1).
func (c *Class) ResolveClass(t *Thread, i classfile.Index, reason trace.Reason) (*Class, error) {
	r, err := c.resolve(t, i, func(r *resolution) (err error) {
		if r.class, err = c.ResolveName(t, c.File.Pool.ClassName(i), Why{reason, c}); err != nil {
			return err
		}
		return c.CheckClassAccess(r.class)
	})
	if err != nil {
		return nil, err
	}
	return r.class, nil
}

// ResolveName returns the class that a name in c's file stands for, without an access check.
func (c *Class) ResolveName(t *Thread, name string, why Why) (*Class, error) {
	if name == c.File.Name {
		return c, nil // The only way to name a hidden class.
	}
	named, err := c.Loader.Resolve(t, name, why)
	if err != nil {
		return nil, err
	}
	return named, c.checkPackageAccess(t, named)
}

// checkPackageAccess lets a SecurityManager veto a class that code from c's domain has named.
func (c *Class) checkPackageAccess(t *Thread, named *Class) error {
	u := t.Classes
	if c.Loader.Object == heap.Null || c.Domain() == heap.Null || !u.SecurityManagerIsSet() {
		return nil
	}
	m, err := u.ClassOf(c.Loader.Object).Ancestor(classLoaderClass).MethodNamed("checkPackageAccess(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V")
	if element := named.Element(); err == nil && !element.IsPrimitive() {
		_, err = t.Runner.Call(m, c.Loader.Object.Value(), element.Mirror.Value(), c.Domain().Value())
	}
	return err
}

// SecurityManagerIsSet reports whether the program has installed a SecurityManager.
func (u *Universe) SecurityManagerIsSet() bool {
	system := u.Boot.Loaded("java/lang/System")
	field := system.DeclaredField("security", "")
	return field != nil && field.Get(system.Mirror).Ref() != heap.Null
}

// ResolveField resolves a field reference that appears in c (JVMS §5.4.3.2). It initialises
// nothing: the instruction does that, and to the declaring class rather than the one named (§5.5).
func (c *Class) ResolveField(t *Thread, i classfile.Index, reason trace.Reason) (*Field, error) {
	if r := c.slot(i).Load(); r != nil {
		return r.field, nil
	}
	ref := c.File.Pool.Member(i)
	named, err := c.ResolveClass(t, ref.ClassIndex, reason)
	if err != nil {
		return nil, err
	}
	field, err := named.FindField(t, c, ref.Name, ref.Descriptor)
	if err == nil {
		c.slot(i).Store(&resolution{class: named, field: field})
	}
	return field, err
}

// FindField looks a field up in c and, unless the caller is nil, checks that the caller may use it.
func (c *Class) FindField(t *Thread, caller *Class, name, descriptor string) (*Field, error) {
	field := c.LookupField(name, descriptor)
	if field == nil {
		return nil, c.blameMember(trace.NoMember, caller, name, descriptor, c.noSuchField(name, descriptor))
	}
	if caller == nil {
		return field, nil
	}
	return field, caller.checkMember(t, c, field.Class, field.Flags, name, descriptor, func() string { return "field " + field.String() })
}

// checkMember checks access to a member (JVMS §5.4.4), and imposes its loader constraints (§5.3.4).
func (c *Class) checkMember(t *Thread, named, declarer *Class, flags classfile.Flags, name, descriptor string, describe func() string) error {
	ok, err := c.canAccessMember(t, named, declarer, flags)
	if err != nil {
		return err
	}
	if !ok {
		return declarer.blameMember(trace.Inaccessible, c, name, descriptor, c.memberAccessError(declarer, flags, describe()))
	}
	if disputed := constrain(descriptor, c.Loader, declarer.Loader); disputed != "" {
		return blameConstraint(c.Loader, declarer.Loader, disputed, constraintError("resolving "+describe(), c, declarer, disputed))
	}
	return nil
}

// ResolveMethod resolves a method or interface method reference that appears in c (JVMS §5.4.3.3
// and §5.4.3.4). It also returns the class or interface that the reference names.
func (c *Class) ResolveMethod(t *Thread, i classfile.Index, reason trace.Reason) (named *Class, m *Method, err error) {
	if r := c.slot(i).Load(); r != nil {
		return r.class, r.method, nil
	}
	ref := c.File.Pool.Member(i)
	if named, err = c.ResolveClass(t, ref.ClassIndex, reason); err != nil {
		return nil, nil, err
	}
	switch wantsInterface := c.File.Pool.Tag(i) == classfile.TagInterfaceMethodref; {
	case wantsInterface && !named.IsInterface():
		return nil, nil, named.Blame(trace.NotAnInterface, c, throw.Newf(throw.IncompatibleClassChangeError, "Found class %s, but interface was expected", named))
	case !wantsInterface && named.IsInterface() && !c.mayMislabel(named, ref):
		return nil, nil, named.Blame(trace.NotAClass, c, throw.Newf(throw.IncompatibleClassChangeError, "Found interface %s, but class was expected", named))
	}
	if m, err = named.FindMethod(t, c, ref.Name, ref.Descriptor); err != nil {
		return nil, nil, err
	}
	c.slot(i).Store(&resolution{class: named, method: m})
	return named, m, nil
}

// mayMislabel reports whether a Methodref may name an interface. JDK 8 checks the tag only for
// virtual calls, and its own generated classes count on that.
func (c *Class) mayMislabel(named *Class, ref classfile.MemberRef) bool {
	if c.Loader.universe.Release > 8 {
		return false
	}
	m := named.LookupMethod(ref.Name, ref.Descriptor)
	return m != nil && !m.Flags.Has(classfile.Abstract)
}

// FindMethod looks a method up in c and, unless the caller is nil, checks that the caller may use it.
func (c *Class) FindMethod(t *Thread, caller *Class, name, descriptor string) (*Method, error) {
	m := c.LookupMethod(name, descriptor)
	if m == nil {
		return nil, c.blameMember(trace.NoMember, caller, name, descriptor, c.noSuchMethod(name, descriptor))
	}
	if caller == nil || c.IsArray() && name == "clone" { // An array's clone is public (JLS §10.7).
		return m, nil
	}
	return m, caller.checkMember(t, c, m.Class, m.Flags, name, m.Descriptor, func() string { return "method " + m.String() })
}

// CheckStatic returns the error for an instruction that expects the other sort of field.
func (f *Field) CheckStatic(static bool) error {
	switch {
	case f.IsStatic() == static:
		return nil
	case static:
		return f.blame(trace.NotStatic, nil, throw.Newf(throw.IncompatibleClassChangeError, "Expected static field %s", f))
	}
	return f.blame(trace.NotInstance, nil, throw.Newf(throw.IncompatibleClassChangeError, "Expected non-static field %s", f))
}

// CheckStatic returns the error for an instruction that expects the other sort of method.
func (m *Method) CheckStatic(static bool) error {
	switch {
	case m.IsStatic() == static:
		return nil
	case static:
		return m.Blame(trace.NotStatic, nil, throw.Newf(throw.IncompatibleClassChangeError, "Expected static method %s", m))
	case m.Class.IsInterface():
		return m.Blame(trace.NotInstance, nil, throw.Newf(throw.IncompatibleClassChangeError, "Expected instance not static method %s", m))
	}
	return m.Blame(trace.NotInstance, nil, throw.Newf(throw.IncompatibleClassChangeError, "Expecting non-static method %s", m))
}

// CheckWrite returns the error for a method that assigns a final field and may not (JVMS §6.5 putfield).
func (f *Field) CheckWrite(from *Method) error {
	const java9 = 53
	c := from.Class
	if !f.Flags.Has(classfile.Final) || c.magic {
		return nil
	}
	sort, initializer := "non-static", "<init>"
	if f.IsStatic() {
		sort, initializer = "static", "<clinit>"
	}
	switch {
	case c != f.Class && c.Loader.universe.Release == 8:
		return f.blame(trace.Final, c, throw.New(throw.IllegalAccessError, ""))
	case c != f.Class:
		return f.blame(trace.Final, c, throw.Newf(throw.IllegalAccessError, "Update to %s final field %s attempted from a different class (%s) than the field's declaring class", sort, f, c))
	case c.File.Major >= java9 && from.Name != initializer:
		return f.blame(trace.Final, c, throw.Newf(throw.IllegalAccessError, "Update to %s final field %s attempted from a different method (%s) than the initializer method %s ", sort, f, from.Name, initializer))
	}
	return nil
}
