package loader

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/loader/fault"
	"gojava/internal/trace"
	"gojava/internal/verify"
)

// Link verifies a class and imposes the constraints of its methods, after doing the same for its
// supertypes (JVMS §5.4). Preparation came with the mirror. Verification runs loaders, so no lock is
// taken: threads that race both do the work. A class that fails can be tried again.
func (t *Context) Link(c *class.Class, why Why) error {
	if c.State() >= class.Linked {
		return nil
	}
	t.observer.Begin(Event{Kind: trace.Linking, About: c.Subject(), Why: why})
	defer t.observer.End()
	if c.Super != nil {
		if err := t.linkSupertype(c.Super, Why{trace.Superclass, c}); err != nil {
			return err
		}
	}
	for _, i := range c.Interfaces {
		if err := t.linkSupertype(i, Why{trace.Interface, c}); err != nil {
			return err
		}
	}
	err := t.verify(c)
	if err == nil && !c.Loader.IsBoot() && !c.IsInterface() {
		err = constrainMethods(c)
	}
	if err == nil && !c.MarkLinked() {
		return nil
	}
	t.observer.Report(Event{trace.Link, c.Subject(), why, err})
	if err == nil && t.runtime != nil {
		t.runtime.Prepared(c)
	}
	return err
}

func (t *Context) linkSupertype(super *class.Class, why Why) error {
	if super.State() == class.Erroneous && super.Release().RefusesErroneousSupertypes() {
		return fault.ErroneousSupertype(super)
	}
	return t.Link(super, why)
}

// verify follows JVMS §5.4.1.
func (t *Context) verify(c *class.Class) error {
	if c.Trusted {
		return nil
	}
	if t.workspace == nil {
		t.workspace = new(verify.Workspace)
	}
	file := c.File
	run := func(self verify.Class, classes verify.Classes) error {
		return t.workspace.Verify(file, self, classes, c.Release())
	}
	var err error
	if memory := t.system.options.Memory; memory != nil {
		err = memory.Verify(c, verified{c}, verifier{t, c}, run)
	} else {
		err = run(verified{c}, verifier{t, c})
	}
	if err != nil {
		return fault.Unverifiable(c, err)
	}
	return nil
}

// foreignSupertypes are those of a class that another loader has defined. Most have only Object.
type foreignSupertypes []*class.Class

// constrain reports whether a method of the class or of a supertype may tie two loaders together. For that
// it must be overridable, have a class in its descriptor, and be declared in one of the supertypes.
func (supertypes foreignSupertypes) constrain(m *class.Method) bool {
	return m.IsOverridable() && m.Name != classfile.InstanceInit &&
		slices.ContainsFunc(supertypes, func(super *class.Class) bool { return super.DeclaredMethod(m.Name, m.Descriptor) != nil }) &&
		strings.Contains(m.Descriptor, ";")
}

// constrainMethods makes each method agree on its types with those that it overrides (JVMS §5.4.2).
func constrainMethods(c *class.Class) error {
	others := make(foreignSupertypes, 0, 16)
	for super := range c.Supertypes() {
		if super.Loader != c.Loader && len(super.Methods) > 0 {
			others = append(others, super)
		}
	}
	for i := range c.Methods {
		if m := &c.Methods[i]; others.constrain(m) {
			if err := constrainOverride(c, m); err != nil {
				return err
			}
		}
	}
	return constrainImplementations(c, others)
}

// constrainOverride ties a method of c to the nearest one that it overrides, which is tied to those above it.
func constrainOverride(c *class.Class, m *class.Method) error {
	overridden, _ := c.Super.Implementation(m, m.Overrides)
	if overridden == nil {
		declared := c.Super.MaximallySpecific(m.Name, m.Descriptor)
		if len(declared) == 0 {
			return nil
		}
		overridden = declared[0]
	}
	if disputed := class.Constrain(m.Descriptor, m.Class.Loader, overridden.Class.Loader); disputed != "" {
		return fault.OverrideConstraint(c, m, overridden, disputed)
	}
	return nil
}

// constrainImplementations ties the methods of c's interfaces to those that calls of them select.
func constrainImplementations(c *class.Class, others foreignSupertypes) error {
	addsNone := len(c.AddedInterfaces()) == 0 // Then only c's own methods are new.
	for _, i := range c.AllInterfaces() {
		if addsNone && i.Loader == c.Loader {
			continue
		}
		for slot := range i.Methods {
			declared := &i.Methods[slot]
			if !others.constrain(declared) || addsNone && c.DeclaredMethod(declared.Name, declared.Descriptor) == nil {
				continue
			}
			m, _ := c.Implementation(declared, (*class.Method).IsOverridable)
			if m == nil || m.Flags.Has(classfile.Abstract) {
				continue
			}
			if m.Class.IsInterface() {
				if err := constrainOverride(c, m); err != nil {
					return err
				}
			}
			if disputed := class.Constrain(m.Descriptor, m.Class.Loader, i.Loader); disputed != "" {
				return fault.ImplementationConstraint(c, m, declared, disputed)
			}
		}
	}
	return nil
}

// A verifier answers the questions that verifying one class raises.
type verifier struct {
	context *Context
	class   *class.Class
}

func (v verifier) Lookup(name string) (verify.Class, error) {
	c, err := v.context.ResolveName(v.class, name, Why{trace.Verification, v.class})
	if err != nil {
		return nil, err
	}
	return verified{c}, nil
}

// verified is a class as package verify sees it.
type verified struct{ *class.Class }

// Name spells a hidden class's name as HotSpot does inside.
func (v verified) Name() string {
	if v.Hidden {
		suffix := strings.LastIndexByte(v.Class.Name, '/')
		return v.Class.Name[:suffix] + "+" + v.Class.Name[suffix+1:]
	}
	return v.Class.Name
}

func (v verified) Superclass() verify.Class {
	if v.Super == nil {
		return nil
	}
	return verified{v.Super}
}

func (v verified) SamePackage(other verify.Class) bool {
	return v.Class.SamePackage(other.(verified).Class)
}

func (v verified) Member(name, descriptor string) (verify.Class, classfile.Flags, bool) {
	if descriptor[0] != '(' {
		if f := v.LookupField(name, descriptor); f != nil {
			return verified{f.Class}, f.Flags, true
		}
	} else if m := v.LookupMethod(name, descriptor); m != nil {
		return verified{m.Class}, m.Flags, true
	}
	return nil, 0, false
}
