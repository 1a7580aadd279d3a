package loader

import (
	"fmt"
	"strconv"

	"gojava/internal/classfile"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file words errors as HotSpot does. JDK 8's are terse; later ones name modules and loaders.

func (c *Class) release() int { return c.Loader.universe.Release }

// NegativeSize returns the exception for a negative array length.
func (u *Universe) NegativeSize(length int32) error {
	if u.Release == 8 {
		return throw.New(throw.NegativeArraySizeException, "")
	}
	return throw.New(throw.NegativeArraySizeException, strconv.Itoa(int(length)))
}

// CastError returns the exception for an instance of c that is no instance of target.
func (c *Class) CastError(target *Class) error {
	err := c.castError(target)
	// The namesake may be a supertype, as when a plugin has its own copy of the host's interface.
	for super := range c.Element().Supertypes() {
		if wanted := target.Element(); super.Name == wanted.Name && super != wanted {
			return super.Blame(trace.SameName, wanted, err)
		}
	}
	return err
}

func (c *Class) castError(target *Class) error {
	if c.Loader.universe.Release == 8 {
		return throw.Newf(throw.ClassCastException, "%s cannot be cast to %s", c, target)
	}
	return throw.Newf(throw.ClassCastException, "class %s cannot be cast to class %s%s", c, target, whereabouts(c, target))
}

// whereabouts returns a parenthesis on the modules and loaders of two classes, or "" on JDK 8.
func whereabouts(a, b *Class) string {
	switch {
	case a.Loader.universe.Release == 8:
		return ""
	case a.Module == b.Module:
		return fmt.Sprintf(" (%s and %s are in %s)", a, b, a.home())
	}
	return fmt.Sprintf(" (%s is in %s; %s is in %s)", a, a.home(), b, b.home())
}

func (c *Class) home() string {
	module := "unnamed module"
	if m := c.Module; m.Name != "" {
		module = "module " + m.Name
		if m.Version != "" && !m.isJDK() {
			module += "@" + m.Version
		}
	}
	return module + " of loader " + c.Loader.nameAndID()
}

// kindName is what a message calls the class.
func (c *Class) kindName() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Flags.Has(classfile.Abstract):
		return "abstract class"
	}
	return "class"
}

func incompatible(format string, args ...any) error {
	return throw.Newf(throw.IncompatibleClassChangeError, format, args...)
}

// through names a member as one of the class that a reference names, rather than of its own.
func (m *Method) through(named *Class) string { return named.methodName(m.Name, m.Descriptor) }
func (f *Field) through(named *Class) string  { return named.String() + "." + classfile.ToUTF8(f.Name) }

// abstractError is for a call that selected an abstract method in c, or none.
func (c *Class) abstractError(named *Class, resolved, selected *Method) error {
	switch {
	case c.release() == 8 && named.IsInterface():
		return throw.New(throw.AbstractMethodError, resolved.through(c))
	case c.release() == 8:
		return throw.New(throw.AbstractMethodError, resolved.through(named))
	}
	message := fmt.Sprintf("Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
		c, flagWord(resolved.Flags, classfile.Abstract, "abstract "), signature(resolved.Name, resolved.Descriptor), resolved.Class.kindName(), resolved.Class)
	if selected != nil && selected != resolved {
		message += " Selected method is 'abstract " + selected.String()[1:] + "."
	}
	return throw.New(throw.AbstractMethodError, message)
}

// ReceiverError is for an interface's invokespecial on an instance of c, which does not implement it.
func (c *Class) ReceiverError(caller *Class) error {
	const format = "Receiver class %s must be the current class or a subtype of interface %s"
	if c.release() == 8 {
		return throw.Newf(throw.IllegalAccessError, format, classfile.ToUTF8(c.Name), classfile.ToUTF8(caller.Name))
	}
	return throw.Newf(throw.IllegalAccessError, format, c, caller)
}

func flagWord(flags, flag classfile.Flags, word string) string {
	if flags.Has(flag) {
		return word
	}
	return ""
}

func (c *Class) classAccessError(target *Class) error {
	if c.Loader.universe.Release == 8 {
		return throw.Newf(throw.IllegalAccessError, "tried to access class %s from class %s", target, c)
	}
	return throw.Newf(throw.IllegalAccessError, "failed to access class %s from class %s%s", target, c, whereabouts(target, c))
}

func (c *Class) memberAccessError(declarer *Class, flags classfile.Flags, member string) error {
	if c.Loader.universe.Release == 8 {
		return throw.Newf(throw.IllegalAccessError, "tried to access %s from class %s", member, c)
	}
	where := whereabouts(c, declarer)
	if flags.Has(classfile.Private) {
		where += nestTroubles(c, declarer)
	}
	return throw.Newf(throw.IllegalAccessError, "class %s tried to access %s%s%s%s%s", c,
		flagWord(flags, classfile.Abstract, "abstract "), flagWord(flags, classfile.Protected, "protected "),
		flagWord(flags, classfile.Private, "private "), member, where)
}

func (c *Class) noSuchField(name, descriptor string) error {
	if c.Loader.universe.Release < 21 {
		return throw.New(throw.NoSuchFieldError, classfile.ToUTF8(name))
	}
	return throw.Newf(throw.NoSuchFieldError, "Class %s does not have member field '%s %s'", c, classfile.TypeName(descriptor), classfile.ToUTF8(name))
}

// String names the field with its class.
func (f *Field) String() string { return f.through(f.Class) }

func (l *Loader) prohibitedPackage(pkg string) error {
	if l.universe.Release == 8 {
		return throw.New(throw.SecurityException, "Prohibited package name: "+classfile.BinaryName(pkg))
	}
	return throw.Newf(throw.SecurityException, "Class loader (instance of): %s tried to load prohibited package name: %s", l.nameAndID(), classfile.BinaryName(pkg))
}

// duplicateError is for a class that comes after another of its name.
func (l *Loader) duplicateError(second *Class) error {
	if l.universe.Release == 8 {
		return throw.Newf(throw.LinkageError, "loader (instance of  %s): attempted  duplicate class definition for name: \"%s\"", l.className(), second.Name)
	}
	return throw.Newf(throw.LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)",
		l.nameAndID(), second.kindName(), second, second.homeAndParent())
}

func (c *Class) homeAndParent() string {
	text := fmt.Sprintf("%s is in %s", c, c.home())
	if c.Loader.kind == userLoader {
		text += ", parent loader " + c.Loader.Parent().nameAndID()
	}
	return text
}
