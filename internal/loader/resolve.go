package loader

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// resolve returns the outcome for a constant of c, working it out if there is none (JVMS §5.4.3).
// A LinkageError is an outcome too, and is thrown again at every use.
func (t *Context) resolve(c *class.Version, i classfile.Index, work func(*class.Resolution) error) (*class.Resolution, error) {
	if r := c.Resolved(i); r != nil {
		return r, r.Err
	}
	r := new(class.Resolution)
	return t.settle(c, i, r, work(r))
}

// settle offers r, or else an error, as the outcome for a constant, and returns the outcome.
func (t *Context) settle(c *class.Version, i classfile.Index, r *class.Resolution, err error) (*class.Resolution, error) {
	if err != nil {
		if !t.Is(err, throw.LinkageError) {
			return nil, err // Another attempt may succeed.
		}
		remembered := detached(err)
		if cause := object.CauseOf(err); cause != nil && c.Release().RemembersCauses() {
			remembered.Cause = detached(cause)
		}
		if pool := &c.File.Pool; remembered.Message == "" && pool.Tag(i) == classfile.TagClass {
			remembered.Message = classfile.ToUTF8(pool.ClassName(i))
		}
		r = &class.Resolution{Err: remembered}
	}
	if first := c.Settle(i, r); first != r {
		return first, first.Err
	}
	return r, err
}

// detached describes an exception without its cause, and without its object, which nothing would keep alive.
func detached(err error) *throw.Exception {
	switch e := object.Outermost(err).(type) { //nolint:errorlint // Outermost has unwrapped it.
	case *object.Thrown:
		c := e.Class
		for !c.Loader.IsBoot() {
			c = c.Super
		}
		return throw.New(throw.Class(c.Name), e.Message())
	case *throw.Exception:
		return &throw.Exception{Class: e.Class, Message: e.Message, Detail: e.Detail}
	}
	return throw.New(throw.InternalError, err.Error())
}

// ResolveClass resolves a class reference that appears in the caller (JVMS §5.4.3.1).
func (t *Context) ResolveClass(caller *class.Version, i classfile.Index, reason trace.Reason) (*class.Class, error) {
	if r := caller.Resolved(i); r != nil {
		return r.Class, r.Err
	}
	found, err := t.findClass(caller, i, reason)
	r, err := t.settle(caller, i, found, err)
	if err != nil {
		return nil, err
	}
	return r.Class, nil
}

func (t *Context) findClass(caller *class.Version, i classfile.Index, reason trace.Reason) (*class.Resolution, error) {
	if i == caller.File.This { // The only way to name a hidden class.
		return caller.Resolution(), nil
	}
	c, err := t.ResolveName(caller.Class, caller.File.Pool.ClassName(i), Why{reason, caller.Class})
	if err != nil {
		return nil, err
	}
	return c.Resolution(), t.CheckClassAccess(caller.Class, c)
}

// ResolveName returns the class that a name in the caller's file stands for, without an access check.
func (t *Context) ResolveName(caller *class.Class, name string, why Why) (*class.Class, error) {
	return t.requireFor(caller.Domain(), caller.Loader, name, why)
}

// requireFor is Require on behalf of code in a protection domain.
func (t *Context) requireFor(domain heap.Ref, l *class.Loader, name string, why Why) (*class.Class, error) {
	named, err := t.Require(l, name, why)
	if err == nil {
		err = t.CheckPackageAccess(l, domain, named)
	}
	if err != nil {
		return nil, err
	}
	return named, nil
}

// CheckPackageAccess lets a SecurityManager veto a class that code in a domain has asked l for.
// A domain may always name its own classes.
func (t *Context) CheckPackageAccess(l *class.Loader, domain heap.Ref, named *class.Class) error {
	element := named.Element()
	if l.Object == heap.Null || domain == heap.Null || element.IsPrimitive() || domain == element.Domain() || !t.SecurityManagerIsSet() {
		return nil
	}
	return t.runtime.CheckPackageAccess(l, element, domain)
}

// SecurityManagerIsSet reports whether the program has installed a SecurityManager.
func (t *Context) SecurityManagerIsSet() bool {
	system := t.Classes.Boot.Loaded("java/lang/System")
	field := system.DeclaredField("security", "")
	return field != nil && field.Get(system.Mirror).Ref() != heap.Null
}
