package loader

import (
	"fmt"

	"gojava/internal/classfile"
	"gojava/internal/throw"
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
	u := c.Loader.universe
	trusted := !u.VerifyRest || !u.VerifyBoot && !c.Loader.IsCustom() && !c.Loader.IsBoot()
	return u.Release == 8 && trusted && c.File.Major < classfile.Java5 && target.File.Major < classfile.Java5 &&
		c.Loader == target.Loader && c.Domain() == target.Domain()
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
	case flags.Has(classfile.Public), c == declarer, own == declarer, c.magic, c.relaxed(declarer):
		return true, nil
	case flags.Has(classfile.Private):
		return own.IsNestmateOf(t, declarer)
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
