package fault

import (
	"fmt"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jdk"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file has the errors of access control (JVMS §5.4.4).

// A Denial is why one class may not use another.
type Denial uint8

// The denials.
const (
	Allowed Denial = iota
	NotPublic
	NotRead     // Its module is not read by the caller's.
	NotExported // Its package is not exported to the caller's module.
)

// InaccessibleClass is for a class that the caller may not name.
func InaccessibleClass(caller, c *class.Class, why Denial) error {
	if why != NotPublic {
		return encapsulated("", caller, c, why)
	}
	return blame(trace.Inaccessible, c, caller).on(
		inaccessibleClass.New(c.Release(), jdk.Parts{"class": c.String(), "caller": caller.String(), "homes": homes(c, caller)}))
}

// InaccessibleSupertype is the same for a direct supertype.
func InaccessibleSupertype(sub, super *class.Class, why Denial) error {
	role, check, abstract := "superclass", "superclass access", modifier(super.Flags, classfile.Abstract, "abstract")
	if super.IsInterface() {
		role, check, abstract = "superinterface", "superinterface", ""
	}
	if why != NotPublic {
		return encapsulated(check+" check failed: ", sub, super, why)
	}
	return blame(trace.Inaccessible, super, sub).on(inaccessibleSupertype.New(sub.Release(), jdk.Parts{
		"sub": sub.String(), "super": super.String(), "role": role, "abstract": abstract, "homes": homes(sub, super),
	}))
}

func encapsulated(prefix string, caller, c *class.Class, why Denial) error {
	reason := fmt.Sprintf("%s does not read %s", caller.Module, c.Module)
	if why == NotExported {
		reason = fmt.Sprintf("%s does not export %s to %s", c.Module, dotted(c.Package), caller.Module)
	}
	return blame(trace.Encapsulated, c, caller).member(c.Module.Name, "").on(throw.Newf(throw.IllegalAccessError,
		"%sclass %s (in %s) cannot access class %s (in %s) because %s", prefix, caller, caller.Module, c, c.Module, reason))
}

// InaccessibleField is for a field that the caller may not use.
func InaccessibleField(caller *class.Class, f *class.Field) error {
	return blameField(trace.Inaccessible, f, caller).on(inaccessible(caller, f.Class, f.Flags, "field "+f.String()))
}

// InaccessibleMethod is for a method that the caller may not use.
func InaccessibleMethod(caller *class.Class, m *class.Method) error {
	return blameMethod(trace.Inaccessible, m, caller).on(inaccessible(caller, m.Class, m.Flags, "method "+m.String()))
}

func inaccessible(caller, declarer *class.Class, flags classfile.Flags, member string) error {
	nests := ""
	if flags.Has(classfile.Private) {
		nests = nestTroubles(caller, declarer)
	}
	return inaccessibleMember.New(caller.Release(), jdk.Parts{
		"caller": caller.String(), "member": member, "homes": homes(caller, declarer), "nests": nests,
		"modifiers": modifier(flags, classfile.Abstract, "abstract") + modifier(flags, classfile.Protected, "protected") + modifier(flags, classfile.Private, "private"),
	})
}

// nestTroubles returns the end of a message on private access: why either class is not in the nest that it claims.
func nestTroubles(classes ...*class.Class) string {
	var troubles []string
	for _, c := range classes {
		if n := c.Nest.Load(); n != nil && n.Trouble != "" {
			troubles = append(troubles, n.Trouble)
		}
	}
	if troubles == nil {
		return ""
	}
	return ", (" + strings.Join(troubles, ", ") + ")"
}

func claimedHost(c *class.Class) string {
	return classfile.ToUTF8(c.File.Pool.ClassName(c.File.NestHost()))
}

// NestHostNotFound is for a class whose nest host is missing, where that is an error.
func NestHostNotFound(c *class.Class, cause error) error {
	return throw.Newf(throw.NoClassDefFoundError, "Unable to load nest-host class (%s) of %s", claimedHost(c), c).Because(cause)
}

// NotANestMember is for a class that its nest host disowns, where that is an error.
func NotANestMember(c, host *class.Class, reason string) error {
	return incompatible("Type %s is not a nest member of %s: %s", c, host, reason)
}

// UnresolvedNest is the nest of a class whose host did not resolve, where that is no error.
func UnresolvedNest(c *class.Class, cause error) *class.Nest {
	return &class.Nest{Host: c, Trouble: fmt.Sprintf("Nest host resolution of %s with host %s failed: %v", c, claimedHost(c), cause)}
}

// DisownedNest is the nest of a class that its host disowns, where that is no error.
func DisownedNest(c, host *class.Class, reason string) *class.Nest {
	return &class.Nest{Host: c, Trouble: fmt.Sprintf("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
		c, nameAndID(c.Loader), host, nameAndID(host.Loader), reason)}
}
