package loader

import (
	"fmt"
	"strconv"

	"gojava/internal/classfile"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file words errors as HotSpot does. JDK 8's are terse; later ones name modules and loaders.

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

// abstractError is for a call of m that selected an abstract method, or none, in the receiver's class.
func (m *Method) abstractError(receiver *Class, selected *Method) error {
	switch {
	case receiver == nil:
		return throw.New(throw.AbstractMethodError, m.String())
	case m.Class.Loader.universe.Release == 8:
		return throw.New(throw.AbstractMethodError, receiver.methodName(m.Name, m.Descriptor))
	}
	message := fmt.Sprintf("Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
		receiver, flagWord(m.Flags, classfile.Abstract, "abstract "), signature(m.Name, m.Descriptor), m.Class.kindName(), m.Class)
	if selected != nil && selected != m {
		message += fmt.Sprintf(" Selected method is 'abstract %s'.", signature(selected.Class.String()+"."+m.Name, m.Descriptor))
	}
	return throw.New(throw.AbstractMethodError, message)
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
	return throw.Newf(throw.IllegalAccessError, "class %s tried to access %s%s%s%s%s", c,
		flagWord(flags, classfile.Abstract, "abstract "), flagWord(flags, classfile.Protected, "protected "),
		flagWord(flags, classfile.Private, "private "), member, whereabouts(c, declarer))
}

func (c *Class) noSuchField(name, descriptor string) error {
	if c.Loader.universe.Release < 21 {
		return throw.New(throw.NoSuchFieldError, classfile.ToUTF8(name))
	}
	return throw.Newf(throw.NoSuchFieldError, "Class %s does not have member field '%s %s'", c, classfile.TypeName(descriptor), classfile.ToUTF8(name))
}

// String names the field with its class.
func (f *Field) String() string { return f.Class.String() + "." + classfile.ToUTF8(f.Name) }

func (l *Loader) duplicateError(existing *Class) error {
	if l.universe.Release == 8 {
		return throw.Newf(throw.LinkageError, "loader (instance of  %s): attempted  duplicate class definition for name: \"%s\"", l.className(), existing.Name)
	}
	return throw.Newf(throw.LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)",
		l.nameAndID(), existing.kindName(), existing, existing.homeAndParent())
}

func (c *Class) homeAndParent() string {
	text := fmt.Sprintf("%s is in %s", c, c.home())
	if c.Loader.kind == userLoader {
		text += ", parent loader " + c.Loader.Parent().nameAndID()
	}
	return text
}

// loadConstraintError is for a loader that would come to see another class than it has promised to.
func (l *Loader) loadConstraintError(c, promised *Class) error {
	if l.universe.Release == 8 {
		return throw.Newf(throw.LinkageError, "loader constraint violation: loader (instance of %s) previously initiated loading for a different type with name \"%s\"", l.className(), c.Name)
	}
	return throw.Newf(throw.LinkageError, "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was previously loaded by %s. (%s)",
		l.nameAndID(), c.kindName(), c, promised.kindName(), promised.Loader.nameAndID(), promised.homeAndParent())
}

// constraintError is for two classes that disagree on the type name in the descriptor of a member.
func constraintError(action string, a, b *Class, name string) error {
	if a.Loader.universe.Release == 8 {
		return throw.Newf(throw.LinkageError, "loader constraint violation: when %s the class loader (instance of %s) of the current class, %s, and the class loader (instance of %s) for the defining class, %s, have different Class objects for the type %s used in the signature",
			action, a.Loader.className(), a.Name, b.Loader.className(), b.Name, name)
	}
	return throw.Newf(throw.LinkageError, "loader constraint violation: when %s the class loader %s of the current class, %s, and the class loader %s for the defining class, %s, have different Class objects for the type %s used in the signature (%s; %s)",
		action, a.Loader.nameAndID(), a.Name, b.Loader.nameAndID(), b.Name, name, a.homeAndParent(), b.homeAndParent())
}
