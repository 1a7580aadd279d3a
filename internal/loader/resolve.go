package loader

import (
	"errors"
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
		remembered := t.failure(err)
		if remembered == nil {
			return nil, err
		}
		if cause := causeOf(err); cause != nil && t.Classes.Release >= 17 {
			remembered.Cause = detached(cause)
		}
		if pool := &c.File.Pool; remembered.Message == "" && pool.Tag(i) == classfile.TagClass {
			remembered.Message = classfile.ToUTF8(pool.ClassName(i))
		}
		r = &resolution{err: remembered}
	}
	if slot.CompareAndSwap(nil, r) {
		return r, err
	}
	r = slot.Load()
	return r, r.err
}

// failure returns what to remember of an error, or nil if another attempt may succeed.
// It refers to no object, since nothing would keep that alive.
func (t *Thread) failure(err error) *throw.Exception {
	if !t.Is(err, throw.LinkageError) {
		return nil
	}
	return detached(err)
}

func causeOf(err error) error {
	thrown, ok := outermost(err).(*Thrown)
	if !ok {
		return errors.Unwrap(err)
	}
	u := thrown.Class.Loader.universe
	if cause := u.Object(thrown.Ref, "java/lang/Throwable").Ref("cause"); cause != heap.Null && cause != thrown.Ref {
		return &Thrown{cause, u.ClassOf(cause)}
	}
	return nil
}

// detached describes an exception without its object or its cause.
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
		return described
	}
	return throw.New(throw.InternalError, err.Error())
}

// ResolveClass resolves a class reference that appears in c (JVMS §5.4.3.1).
func (c *Class) ResolveClass(t *Thread, i classfile.Index, reason trace.Reason) (*Class, error) {
	r, err := c.resolve(t, i, func(r *resolution) (err error) {
		if i == c.File.This { // The only way to name a hidden class.
			r.class = c
			return nil
		}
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
	return c.Loader.resolveFor(t, c.Domain(), name, why)
}

// resolveFor is Resolve on behalf of code in a protection domain.
func (l *Loader) resolveFor(t *Thread, domain heap.Ref, name string, why Why) (*Class, error) {
	named, err := l.Resolve(t, name, why)
	if err == nil {
		err = l.CheckPackageAccess(t, domain, named)
	}
	if err != nil {
		return nil, err
	}
	return named, nil
}

// CheckPackageAccess lets a SecurityManager veto a class that code in a domain has asked l for.
// A domain may always name its own classes.
func (l *Loader) CheckPackageAccess(t *Thread, domain heap.Ref, named *Class) error {
	u := t.Classes
	if l.Object == heap.Null || domain == heap.Null || domain == named.Element().Domain() || !u.SecurityManagerIsSet() {
		return nil
	}
	m, err := u.ClassOf(l.Object).Ancestor(classLoaderClass).MethodNamed("checkPackageAccess(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V")
	if element := named.Element(); err == nil && !element.IsPrimitive() {
		_, err = t.Runner.Call(m, l.Object.Value(), element.Mirror.Value(), domain.Value())
	}
	return err
}

// SecurityManagerIsSet reports whether the program has installed a SecurityManager.
func (u *Universe) SecurityManagerIsSet() bool {
	system := u.Boot.Loaded("java/lang/System")
	field := system.DeclaredField("security", "")
	return field != nil && field.Get(system.Mirror).Ref() != heap.Null
}
