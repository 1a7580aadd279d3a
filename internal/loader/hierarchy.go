package loader

import (
	"cmp"
	"strings"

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
		return super.Blame(trace.NotAClass, c, incompatible("class %s has interface %s as super class", c, super))
	case super.Flags.Has(classfile.Final) && u.Release < 16:
		return super.Blame(trace.Final, c, throw.New(throw.VerifyError, "Cannot inherit from final class"))
	case super.Flags.Has(classfile.Final):
		return super.Blame(trace.Final, c, incompatible("class %s cannot inherit from final class %s", c, super))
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
	return incompatible("class %s can not implement %s, because it is not an interface (%[2]s is in %s)", c, named, named.home())
}

func (c *Class) checkSupertype(super *Class, role string) error {
	if err := super.checkPermits(c); err != nil {
		return super.Blame(trace.Sealed, c, err)
	}
	switch ok, reason := c.canAccessClass(super); {
	case ok:
		return nil
	case reason != "":
		check := strings.Replace(role, "superclass", "superclass access", 1)
		return super.blameAccess(c, reason, throw.Newf(throw.IllegalAccessError, "%s check failed: %s", check, reason))
	}
	if super.Flags.Has(classfile.Abstract) && !super.IsInterface() && c.Loader.universe.Release > 8 {
		role = "abstract " + role
	}
	return super.blameAccess(c, "", throw.Newf(throw.IllegalAccessError, "class %s cannot access its %s %s%s", c, role, super, whereabouts(c, super)))
}

// checkPermits returns an error if c is sealed against a direct subclass.
func (c *Class) checkPermits(sub *Class) error {
	permitted, sealed := c.File.PermittedSubclasses()
	var err error
	switch {
	case !sealed:
	case c.Module != sub.Module:
		const unnamed = "unnamed module"
		err = incompatible("Failed same module check: subclass %s is in module '%s' with loader %s, and sealed class %s is in module '%s' with loader %s",
			sub, cmp.Or(sub.Module.Name, unnamed), sub.Loader.nameAndID(), c, cmp.Or(c.Module.Name, unnamed), c.Loader.nameAndID())
	case !sub.Flags.Has(classfile.Public) && !c.SamePackage(sub):
		err = incompatible("Failed same package check: non-public subclass %s is in package '%s' with classloader %s, and sealed class %s is in package '%s' with classloader %s",
			sub, cmp.Or(sub.Package, "unnamed"), sub.Loader.nameAndID(), c, cmp.Or(c.Package, "unnamed"), c.Loader.nameAndID())
	case !c.lists(permitted, sub):
		err = incompatible("Failed listed permitted subclass check: class %s is not a permitted subclass of %s", sub, c)
	}
	switch {
	case err == nil, c.release() >= 25:
		return err
	case !c.IsInterface():
		return incompatible("class %s cannot inherit from sealed class %s", sub, c)
	case sub.IsInterface():
		return incompatible("class %s cannot extend sealed interface %s", sub, c)
	}
	return incompatible("class %s cannot implement sealed interface %s", sub, c)
}

func (c *Class) checkFinalMethods() error {
	if top, _, _ := strings.Cut(c.Name, "/"); c.Loader.IsBoot() && c.trusted && (top == "java" || top == "sun") {
		return nil // JDK 8 starts sooner for not checking its own.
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
