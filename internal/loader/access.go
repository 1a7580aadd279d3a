package loader

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/loader/fault"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file is access control (JVMS §5.4.4).

// CheckClassAccess returns an IllegalAccessError unless the caller may use a class.
func (t *Context) CheckClassAccess(caller, c *class.Class) error {
	if denial := t.classAccess(caller, c.Element()); denial != fault.Allowed {
		return fault.InaccessibleClass(caller, c.Element(), denial)
	}
	return nil
}

func (t *Context) classAccess(caller, c *class.Class) fault.Denial {
	switch {
	case caller.IsReflectionAccessor(), c.IsPrimitive(), caller.SamePackage(c), rightsOf(caller).SamePackage(c):
	case !c.Flags.Has(classfile.Public):
		if !t.isWaived(caller, c) {
			return fault.NotPublic
		}
	case caller.Module == c.Module, !c.Release().Modular():
	case !caller.Module.Reads(c.Module):
		return fault.NotRead
	case !c.Module.Exports(c.Package, caller.Module):
		return fault.NotExported
	}
	return fault.Allowed
}

// rightsOf returns the class whose access rights c has: its host if it is VM-anonymous, or else itself.
func rightsOf(c *class.Class) *class.Class {
	for c.Host != nil {
		c = c.Host
	}
	return c
}

// isWaived reports whether access checks between two classes are waived. JDK 8 does so for old classes
// from one source on the application's path, whose compilers were careless.
func (t *Context) isWaived(caller, c *class.Class) bool {
	settings := &t.system.options
	trusted := !settings.VerifyRest || !settings.VerifyBoot && !caller.Loader.IsCustom() && !caller.Loader.IsBoot()
	return settings.Release.WaivesAccessForOldClasses() && trusted && caller.File.Major < classfile.Java5 && c.File.Major < classfile.Java5 &&
		caller.Loader == c.Loader && caller.Domain() == c.Domain()
}

// canAccessMember reports whether the caller may use a member that it names through a class.
func (t *Context) canAccessMember(caller, named, declarer *class.Class, flags classfile.Flags) (bool, error) {
	host := rightsOf(caller)
	switch {
	case flags.Has(classfile.Public), caller == declarer, host == declarer, caller.IsReflectionAccessor(), t.isWaived(caller, declarer):
		return true, nil
	case flags.Has(classfile.Private):
		return t.AreNestmates(host, declarer)
	case caller.SamePackage(declarer), host.SamePackage(declarer):
		return true, nil
	case !flags.Has(classfile.Protected):
		return false, nil
	}
	inherits := func(c *class.Class) bool {
		return !c.IsInterface() && c.IsSubtypeOf(declarer) &&
			(flags.Has(classfile.Static) || c.IsSubtypeOf(named) || named.IsSubtypeOf(c))
	}
	return inherits(caller) || inherits(host), nil
}

// AreNestmates reports whether two classes may use each other's private members.
func (t *Context) AreNestmates(a, b *class.Class) (bool, error) {
	first, err := t.NestHost(a)
	if err != nil {
		return false, err
	}
	second, err := t.NestHost(b)
	return first == second, err
}

// NestHost returns the host of a class's nest. A claim that cannot be confirmed is an error on JDK 11.
// Later the class is its own host, and the only errors are those of the VM itself.
func (t *Context) NestHost(c *class.Class) (*class.Class, error) {
	if nest := c.Nest.Load(); nest != nil {
		return nest.Host, nil
	}
	if c.File == nil || c.File.NestHost() == 0 {
		return c, nil
	}
	nest, err := t.confirmNest(c)
	if err != nil {
		return nil, err
	}
	c.Nest.CompareAndSwap(nil, nest)
	return c.Nest.Load().Host, nil
}

func (t *Context) confirmNest(c *class.Class) (*class.Nest, error) {
	strict := c.Release().RefusesBadNestHosts()
	host, err := t.ResolveClass(c.Current, c.File.NestHost(), trace.NestHost)
	switch {
	case err == nil:
	case strict && t.Is(err, throw.NoClassDefFoundError):
		return nil, fault.NestHostNotFound(c, err)
	case strict, t.Is(err, "java/lang/VirtualMachineError"):
		return nil, err
	default:
		return fault.UnresolvedNest(c, object.Outermost(err)), nil
	}
	reason := "current type is not listed as a nest member"
	switch {
	case !host.SamePackage(c):
		reason = "types are in different packages"
	case host.IsArray() && !strict:
		reason = "host is not an instance class"
	case !host.IsArray() && lists(host, host.File.NestMembers(), c):
		return &class.Nest{Host: host}, nil
	}
	if strict {
		return nil, fault.NotANestMember(c, host, reason)
	}
	return fault.DisownedNest(c, host, reason), nil
}
