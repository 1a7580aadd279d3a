package loader

import (
	"fmt"
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// accessor returns the class whose access rights c has.
func (c *Class) accessor() *Class {
	for c.Host != nil {
		c = c.Host
	}
	return c
}

// canAccessClass applies JVMS §5.4.4 to a class. If modules are what forbids it, reason says how.
func (c *Class) canAccessClass(target *Class) (ok bool, reason string) {
	target = target.Element()
	switch {
	case c.magic, target.IsPrimitive(), c.SamePackage(target), c.accessor().SamePackage(target):
		return true, ""
	case !target.Flags.Has(classfile.Public):
		return c.relaxed(target), ""
	case c.Module == target.Module || c.Loader.universe.JavaBase == nil:
		return true, ""
	}
	if reason = c.Module.barrier(target); reason != "" {
		reason = fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s", c, c.Module, target, target.Module, reason)
	}
	return reason == "", reason
}

// relaxed reports whether JDK 8 waives access checks between two classes. It does for old classes
// from one source on the application's path, whose compilers were careless.
func (c *Class) relaxed(target *Class) bool {
	const java5 = 49
	u := c.Loader.universe
	return u.Release == 8 && c.File.Major < java5 && target.File.Major < java5 && !u.VerifyBoot &&
		c.Loader == target.Loader && c.Loader.kind != userLoader && c.Domain() == target.Domain()
}

// CheckClassAccess returns an IllegalAccessError unless c may use the target class.
func (c *Class) CheckClassAccess(target *Class) error {
	switch ok, reason := c.canAccessClass(target); {
	case ok:
		return nil
	case reason != "":
		return target.Element().blameAccess(c, reason, throw.New(throw.IllegalAccessError, reason))
	}
	return target.Element().blameAccess(c, "", c.classAccessError(target.Element()))
}

// canAccessMember applies JVMS §5.4.4 to a member that c names through a class.
func (c *Class) canAccessMember(t *Thread, named, declarer *Class, flags classfile.Flags) (bool, error) {
	own := c.accessor()
	switch {
	case flags.Has(classfile.Public), c == declarer, own == declarer, c.magic:
		return true, nil
	case flags.Has(classfile.Private):
		same, err := own.IsNestmateOf(t, declarer)
		return same || c.Loader.IsBoot() && declarer.Loader.IsBoot() && c.relaxed(declarer), err
	case c.SamePackage(declarer), own.SamePackage(declarer):
		return true, nil
	case !flags.Has(classfile.Protected):
		return false, nil
	}
	inherits := func(c *Class) bool {
		return !c.IsInterface() && c.IsSubtypeOf(declarer) &&
			(flags.Has(classfile.Static) || c.IsSubtypeOf(named) || named.IsSubtypeOf(c))
	}
	return inherits(c) || inherits(own), nil
}

// IsNestmateOf reports whether two classes may use each other's private members.
func (c *Class) IsNestmateOf(t *Thread, other *Class) (bool, error) {
	mine, err := c.NestHost(t)
	if err != nil {
		return false, err
	}
	theirs, err := other.NestHost(t)
	return mine == theirs, err
}

// NestHost returns the host of the class's nest (JVMS §5.4.4). A class whose claim cannot be
// confirmed is its own host, so the only errors are those of the VM itself.
func (c *Class) NestHost(t *Thread) (*Class, error) {
	if host := c.nestHost.Load(); host != nil {
		return host, nil
	}
	host := c
	if c.File != nil && !c.Hidden && c.File.NestHost() != 0 {
		claimed, err := c.ResolveClass(t, c.File.NestHost(), trace.NestHost)
		if err != nil && t.Is(err, "java/lang/VirtualMachineError") {
			return nil, err
		}
		if err == nil && claimed.SamePackage(c) && claimed.listsMember(c) {
			host = claimed
		}
	}
	c.nestHost.CompareAndSwap(nil, host)
	return c.nestHost.Load(), nil
}

func (c *Class) listsMember(member *Class) bool {
	return c.File != nil && slices.ContainsFunc(c.File.NestMembers(), func(i classfile.Index) bool {
		return c.File.Pool.ClassName(i) == member.Name
	})
}
