package fault

import (
	"maps"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// This file has the violations of loader constraints (JVMS §5.3.4). Throughout, disputed is the class
// or array type that two loaders disagree on.

// FieldConstraint is for a caller's use of a field.
func FieldConstraint(caller *class.Class, f *class.Field, disputed string) error {
	return violated(fieldConstraint, caller, f.Class, disputed, jdk.Parts{"field": classfile.ToUTF8(f.Name)})
}

// CallConstraint is for a caller's use of a method, through the class named.
func CallConstraint(caller, named *class.Class, m *class.Method, disputed string) error {
	return violated(callConstraint, caller, m.Class, disputed, jdk.Parts{
		"interface": modifier(named.Flags, classfile.Interface, "interface"), "method": methodThrough(named, m),
	})
}

// OverrideConstraint is for a method of c and the one that it overrides.
func OverrideConstraint(c *class.Class, m, overridden *class.Method, disputed string) error {
	return violated(overrideConstraint, m.Class, overridden.Class, disputed, jdk.Parts{"class": c.String(), "method": m.String()})
}

// ImplementationConstraint is for a method of c and the interface method that it implements.
func ImplementationConstraint(c *class.Class, m, declared *class.Method, disputed string) error {
	return violated(implementationConstraint, declared.Class, m.Class, disputed, jdk.Parts{
		"class": c.String(), "class_": internal(c), "method": m.String(), "declared": declared.String(),
	})
}

func violated(wording jdk.Wording, a, b *class.Class, disputed string, parts jdk.Parts) error {
	maps.Copy(parts, jdk.Parts{
		"type": dotted(disputed), "type_": classfile.ToUTF8(disputed), "homes": homeAndParent(a) + "; " + homeAndParent(b),
	})
	for role, c := range map[string]*class.Class{"a": a, "b": b} {
		parts[role] = c.String()
		parts[role+"_"] = internal(c)
		parts[role+"Kind"] = kind(c)
		parts[role+"Loader"] = nameAndID(c.Loader)
		parts[role+"Loader_"] = "(instance of " + loaderClass(c.Loader) + ")"
	}
	err := wording.New(a.Release(), parts)
	// A loader may be only bound to its class by another constraint, and then there is no second class to blame.
	name := class.ElementName(disputed)
	if first, second := a.Loader.Loaded(name), b.Loader.Loaded(name); first != nil && second != nil {
		return blame(trace.Constraint, first, second).on(err)
	}
	return err
}

// LoadConstraint is for a loader that would come to see c, when it has promised to see another class.
func LoadConstraint(l *class.Loader, c, promised *class.Class) error {
	return blame(trace.Constraint, c, promised).on(loadConstraint.New(c.Release(), jdk.Parts{
		"loader": nameAndID(l), "loader_": loaderClass(l), "kind": kind(c), "class": c.String(), "class_": internal(c),
		"promisedKind": kind(promised), "promisedLoader": nameAndID(promised.Loader), "promisedHome": homeAndParent(promised),
	}))
}
