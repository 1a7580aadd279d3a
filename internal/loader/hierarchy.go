package loader

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// checkSupertypes makes the checks of JVMS §5.3.5, steps 3 and 4.
func (c *Class) checkSupertypes() error {
	super, u := c.Super, c.Loader.universe
	if super == nil {
		return nil
	}
	c.magic = super.magic || c.Loader.IsBoot() && c.Name == u.reflectClass("MagicAccessorImpl")
	c.trusted = c.trusted || c.magic
	switch {
	case super.IsInterface():
		return super.Blame(trace.NotAClass, c, throw.Newf(throw.IncompatibleClassChangeError, "class %s has interface %s as super class", c, super))
	case super.Flags.Has(classfile.Final) && u.Release < 16:
		return super.Blame(trace.Final, c, throw.New(throw.VerifyError, "Cannot inherit from final class"))
	case super.Flags.Has(classfile.Final):
		return super.Blame(trace.Final, c, throw.Newf(throw.IncompatibleClassChangeError, "class %s cannot inherit from final class %s", c, super))
	case c.Loader.IsBoot() && c.trusted && c.Module == u.JavaBase && u.JavaBase != nil:
		return nil
	}
	if err := c.checkSupertype(super, "superclass"); err != nil {
		return err
	}
	for _, i := range c.Interfaces {
		if err := c.checkSupertype(i, "superinterface"); err != nil {
			return err
		}
	}
	return c.checkFinalMethods()
}

func (c *Class) notAnInterface(named *Class) error {
	if c.Loader.universe.Release == 8 {
		return throw.New(throw.IncompatibleClassChangeError, "Implementing class")
	}
	verb := "implement"
	if c.IsInterface() && c.Loader.universe.Release > 17 {
		verb = "extend"
	}
	return throw.Newf(throw.IncompatibleClassChangeError, "class %s can not %s %s, because it is not an interface (%s is in %s)",
		c, verb, named, named, named.home())
}

func (c *Class) checkSupertype(super *Class, role string) error {
	if !super.permits(c) {
		verb := "inherit from sealed class"
		if super.IsInterface() {
			if verb = "implement sealed interface"; c.IsInterface() {
				verb = "extend sealed interface"
			}
		}
		return super.Blame(trace.Sealed, c, throw.Newf(throw.IncompatibleClassChangeError, "class %s cannot %s %s", c, verb, super))
	}
	switch ok, reason := c.canAccessClass(super); {
	case ok:
		return nil
	case reason != "":
		return super.blameAccess(c, reason, throw.Newf(throw.IllegalAccessError, "%s access check failed: %s", role, reason))
	}
	if super.Flags.Has(classfile.Abstract) && !super.IsInterface() && c.Loader.universe.Release > 8 {
		role = "abstract " + role
	}
	return super.blameAccess(c, "", throw.Newf(throw.IllegalAccessError, "class %s cannot access its %s %s%s", c, role, super, whereabouts(c, super)))
}

// permits reports whether c, if it is sealed, allows a direct subclass.
func (c *Class) permits(sub *Class) bool {
	permitted, sealed := c.File.PermittedSubclasses()
	if !sealed {
		return true
	}
	return c.Module == sub.Module && (sub.Flags.Has(classfile.Public) || c.SamePackage(sub)) &&
		slices.ContainsFunc(permitted, func(i classfile.Index) bool { return c.File.Pool.ClassName(i) == sub.Name })
}

func (c *Class) checkFinalMethods() error {
	if c.Loader.IsBoot() && c.trusted {
		return nil
	}
	for super := c.Super; super != nil; super = super.Super {
		for i := range super.Methods {
			final := &super.Methods[i]
			if final.Flags&(classfile.Final|classfile.Private|classfile.Static) != classfile.Final {
				continue
			}
			if m := c.DeclaredMethod(final.Name, final.Descriptor); m != nil && m.Overrides(final) {
				return final.Blame(trace.Final, c, c.overridesFinal(final))
			}
		}
	}
	return nil
}

func (c *Class) overridesFinal(final *Method) error {
	release, class := c.Loader.universe.Release, throw.IncompatibleClassChangeError
	if release < 16 {
		class = throw.VerifyError
	}
	if release == 8 {
		return throw.Newf(class, "class %s overrides final method %s.%s", c, final.Name, final.Descriptor)
	}
	return throw.Newf(class, "class %s overrides final method %s.%s%s", c, final.Class, final.Name, final.Descriptor)
}
