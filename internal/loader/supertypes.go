package loader

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file takes steps 3 and 4 of JVMS §5.3.5.

// MaxHierarchy is the longest chain of superclasses and superinterfaces that a class may have.
const MaxHierarchy = 2000

// A derivation is a class whose supertypes are being loaded.
type derivation struct {
	*class.Class
	depth int // One more than that of the subtype that waits for it.
}

func (t *Context) loadSupertypes(c *class.Class, domain heap.Ref) (err error) {
	if err := t.checkCircularity(c.Loader, c.Name); err != nil {
		return err
	}
	depth := t.subtypesWaitingFor(c) + 1
	if depth > MaxHierarchy {
		return tooDeep(c)
	}
	t.deriving = append(t.deriving, derivation{c, depth})
	defer pop(&t.deriving)

	// HotSpot loads the interfaces first.
	c.Interfaces = make([]*class.Class, len(c.File.Interfaces))
	for n, name := range c.File.Interfaces {
		i, err := t.requireFor(domain, c.Loader, name, Why{trace.Interface, c})
		if err != nil {
			return err
		}
		if !i.IsInterface() {
			return fault.NotAnInterface(c, i)
		}
		c.Interfaces[n] = i
		c.Height = max(c.Height, i.Height+1)
	}
	if c.File.Super != "" {
		if c.Super, err = t.requireFor(domain, c.Loader, c.File.Super, Why{trace.Superclass, c}); err != nil {
			return err
		}
		c.Height = max(c.Height, c.Super.Height+1)
	}
	if c.Height > MaxHierarchy {
		return tooDeep(c)
	}
	return nil
}

// subtypesWaitingFor returns the length of the chain of subtypes that c is loaded for. A class that
// loadClass or an error needs on the way starts a chain of its own, and so is never refused.
func (t *Context) subtypesWaitingFor(c *class.Class) int {
	if len(t.deriving) == 0 {
		return 0
	}
	if last := t.deriving[len(t.deriving)-1]; last.File.Super == c.Name || slices.Contains(last.File.Interfaces, c.Name) {
		return last.depth
	}
	return 0
}

func tooDeep(c *class.Class) error {
	return throw.Newf(throw.LinkageError, "%s is in a hierarchy more than %d classes and interfaces deep, which is gojava's limit", c, MaxHierarchy)
}

// checkCircularity refuses a class that this thread needs in order to derive that very class.
// No thread waits for another's derivation, so each finds a circle for itself.
func (t *Context) checkCircularity(l *class.Loader, name string) error {
	for _, c := range t.deriving {
		if c.Loader == l && c.Name == name {
			return fault.Circular(c.Subject())
		}
	}
	return nil
}

func (t *Context) checkSupertypes(c *class.Class) error {
	switch {
	case c.Super == nil:
		return nil
	case c.Super.IsInterface():
		return fault.SuperclassIsInterface(c)
	case c.Super.Flags.Has(classfile.Final):
		return fault.FinalSuperclass(c)
	case c.Trusted && c.Loader.IsBoot() && c.Module == t.Classes.JavaBase:
		return nil
	}
	if err := t.checkSupertype(c, c.Super); err != nil {
		return err
	}
	for _, i := range c.Interfaces {
		if err := t.checkSupertype(c, i); err != nil {
			return err
		}
	}
	return checkFinalMethods(c)
}

func (t *Context) checkSupertype(c, super *class.Class) error {
	switch permitted, sealed := super.File.PermittedSubclasses(); {
	case !sealed, c.Loader.IsBoot() && c.Source == OwnSource:
	case c.Module != super.Module:
		return fault.SealedInOtherModule(c, super)
	case !c.Flags.Has(classfile.Public) && !c.SamePackage(super):
		return fault.SealedInOtherPackage(c, super)
	case !lists(super, permitted, c):
		return fault.SealedUnlisted(c, super)
	}
	if denial := t.classAccess(c, super); denial != fault.Allowed {
		return fault.InaccessibleSupertype(c, super, denial)
	}
	return nil
}

// lists reports whether one of some constants of c has the name of another class.
func lists(c *class.Class, constants []classfile.Index, other *class.Class) bool {
	return !other.Hidden && slices.ContainsFunc(constants, func(i classfile.Index) bool { return c.File.Pool.ClassName(i) == other.Name })
}

func checkFinalMethods(c *class.Class) error {
	if top, _, _ := strings.Cut(c.Name, "/"); c.Loader.IsBoot() && c.Trusted && (top == "java" || top == "sun") {
		return nil // JDK 8 starts sooner for not checking its own.
	}
	for super := c.Super; super != nil; super = super.Super {
		for i := range super.Methods {
			final := &super.Methods[i]
			if final.Flags&(classfile.Final|classfile.Private|classfile.Static) != classfile.Final {
				continue
			}
			if m := c.DeclaredMethod(final.Name, final.Descriptor); m != nil && m.Overrides(final) {
				return fault.FinalMethod(c, final)
			}
		}
	}
	return nil
}
