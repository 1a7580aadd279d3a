package fault

import (
	"cmp"
	"encoding/binary"
	"errors"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jdk"
	"gojava/internal/throw"
	"gojava/internal/trace"
	"gojava/internal/verify"
)

// This file has the errors of creating, verifying and initialising a class.

// NotFound is for a name that a loader gave no class for. Cause is what it threw, if anything.
func NotFound(l *class.Loader, name string, user *class.Class, cause error) error {
	f := Fault{Problem: trace.NotFound, About: class.Subject{Name: class.ElementName(name), Loader: l}, User: user}
	return f.on(throw.New(throw.NoClassDefFoundError, classfile.ToUTF8(name)).Because(cause))
}

// Circular is for a class that is needed in order to load that very class.
func Circular(about class.Subject) error {
	return Fault{Problem: trace.Circular, About: about}.on(throw.New(throw.ClassCircularityError, classfile.ToUTF8(about.Name)))
}

// Malformed blames a class file for the error that parsing it gave.
func Malformed(about class.Subject, data []byte, err error) error {
	about.Name = cmp.Or(about.Name, "<Unknown>")
	f := Fault{Problem: trace.Malformed, About: about}
	if throw.Is(err, throw.UnsupportedClassVersionError) && len(data) >= 8 {
		f.Problem, f.Version = trace.TooNew, binary.BigEndian.Uint16(data[6:])
	}
	return f.on(err)
}

// WrongName is for a class file that holds another class than the one asked for.
func WrongName(asked class.Subject, found string) error {
	return Fault{Problem: trace.WrongName, About: asked, Name: found}.on(
		wrongName.New(asked.Loader.Universe.Release, jdk.Parts{"asked": classfile.ToUTF8(asked.Name), "found": classfile.ToUTF8(found)}))
}

// ProhibitedPackage is for a class in java.* whose loader is not the JDK's.
func ProhibitedPackage(c *class.Class) error {
	return prohibitedPackage.New(c.Release(), jdk.Parts{"loader": nameAndID(c.Loader), "package": dotted(c.Package)})
}

// ProhibitedModule is the same for a module that has such a package.
func ProhibitedModule(m *class.Module, pkg string) error {
	return throw.Newf(throw.IllegalArgumentException, "Class loader (instance of): %s tried to define prohibited package name: %s", nameAndID(m.Loader), dotted(pkg))
}

// Duplicate is for a class that comes to a loader after another of its name.
func Duplicate(l *class.Loader, first, second *class.Class) error {
	return blame(trace.Duplicate, first, second).on(duplicate.New(first.Release(), jdk.Parts{
		"loader": nameAndID(l), "loader_": loaderClass(l), "kind": kind(second),
		"class": second.String(), "class_": internal(second), "home": homeAndParent(second),
	}))
}

// NotAnInterface is for a class that implements a class.
func NotAnInterface(sub, super *class.Class) error {
	return blame(trace.NotAnInterface, super, sub).on(
		notAnInterface.New(sub.Release(), jdk.Parts{"sub": sub.String(), "super": super.String(), "home": home(super)}))
}

// SuperclassIsInterface is for a class that extends an interface.
func SuperclassIsInterface(sub *class.Class) error {
	return blame(trace.NotAClass, sub.Super, sub).on(incompatible("class %s has interface %s as super class", sub, sub.Super))
}

// FinalSuperclass is for a class that extends a final class.
func FinalSuperclass(sub *class.Class) error {
	return blame(trace.Final, sub.Super, sub).on(finalSuperclass.New(sub.Release(), jdk.Parts{"sub": sub.String(), "super": sub.Super.String()}))
}

// FinalMethod is for a class that overrides a final method.
func FinalMethod(sub *class.Class, final *class.Method) error {
	return blameMethod(trace.Final, final, sub).on(finalMethod.New(sub.Release(), jdk.Parts{
		"sub": sub.String(), "super": final.Class.String(), "name": classfile.ToUTF8(final.Name), "descriptor": classfile.ToUTF8(final.Descriptor),
	}))
}

// SealedInOtherModule is for a subclass of a sealed class that is not in that class's module.
func SealedInOtherModule(sub, super *class.Class) error {
	return notPermitted(sealedModule, sub, super)
}

// SealedInOtherPackage is for one that is neither public nor in that class's package.
func SealedInOtherPackage(sub, super *class.Class) error {
	return notPermitted(sealedPackage, sub, super)
}

// SealedUnlisted is for one that the sealed class does not list.
func SealedUnlisted(sub, super *class.Class) error { return notPermitted(sealedList, sub, super) }

func notPermitted(wording jdk.Wording, sub, super *class.Class) error {
	relation := "implement sealed interface"
	switch {
	case !super.IsInterface():
		relation = "inherit from sealed class"
	case sub.IsInterface():
		relation = "extend sealed interface"
	}
	parts := jdk.Parts{"relation": relation}
	for role, c := range map[string]*class.Class{"sub": sub, "super": super} {
		parts[role] = c.String()
		parts[role+"Module"] = cmp.Or(c.Module.Name, "unnamed module")
		parts[role+"Package"] = cmp.Or(classfile.ToUTF8(c.Package), "unnamed")
		parts[role+"Loader"] = nameAndID(c.Loader)
	}
	return blame(trace.Sealed, super, sub).on(wording.New(sub.Release(), parts))
}

// Unverifiable blames a class for the error that verifying it gave, unless another class is to blame.
func Unverifiable(c *class.Class, err error) error {
	f := blame(trace.Unverifiable, c, nil)
	if e, ok := errors.AsType[*throw.Exception](err); ok {
		if flaw, ok := e.Detail.(*verify.Flaw); ok {
			f = f.member(flaw.Method, flaw.Descriptor)
			f.Flaw, e.Detail = flaw, nil
		}
	}
	return f.on(err)
}

// NotRedefined is for a class whose new class file, which came from some agents, was refused.
func NotRedefined(c *class.Class, agents []string, reason string, err error) error {
	f := blame(trace.NotRedefined, c, nil)
	f.About.Agents = agents
	f.Flaw = &verify.Flaw{Reason: reason}
	return f.on(err)
}

// ErroneousSupertype is for linking a subtype of a class whose initialisation has failed.
func ErroneousSupertype(super *class.Class) error {
	return blame(trace.InitFailedEarlier, super, nil).on(throw.New(throw.NoClassDefFoundError, super.String()))
}

// Erroneous is for using a class whose initialisation has failed. The cause may be nil.
func Erroneous(c *class.Class, cause error) error {
	return blame(trace.InitFailedEarlier, c, nil).on(throw.New(throw.NoClassDefFoundError, "Could not initialize class "+c.String()).Because(cause))
}
