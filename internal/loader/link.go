package loader

import (
	"gojava/internal/classfile"
	"gojava/internal/trace"
	"gojava/internal/verify"
)

// Link verifies a class and imposes the constraints of its methods, after doing the same for its
// supertypes (JVMS §5.4). Preparation came with the Class object. Verification runs loaders, so
// no lock is taken: threads that race both do the work. A class that fails can be tried again.
func (c *Class) Link(t *Thread, why Why) error {
	if c.currentState() >= linked {
		return nil
	}
	defer t.end(t.begin(trace.Linking, c.subject(), why))
	if c.Super != nil {
		if err := c.Super.Link(t, Why{trace.Superclass, c}); err != nil {
			return err
		}
	}
	for _, i := range c.Interfaces {
		if err := i.Link(t, Why{trace.Interface, c}); err != nil {
			return err
		}
	}
	var err error
	if !c.trusted {
		if err = verify.Verify(c.File, verified{c}, verifier{t, c}, t.Classes.Release); err != nil {
			err = c.Blame(trace.Unverifiable, nil, err)
		}
	}
	if err == nil && !c.Loader.IsBoot() {
		err = c.constrainOverrides()
	}
	if err != nil || c.state.CompareAndSwap(uint32(loaded), uint32(linked)) {
		t.report(trace.Link, c.subject(), why, err)
	}
	return err
}

// constrainOverrides makes each method agree on its types with those that it overrides (JVMS §5.4.2).
func (c *Class) constrainOverrides() error {
	if c.IsInterface() {
		return nil
	}
	for i := range c.Methods {
		m := &c.Methods[i]
		if m.Flags.Has(classfile.Static|classfile.Private) || m.Name == "<init>" {
			continue
		}
		for super := c.Super; super != nil; super = super.Super {
			if other := super.DeclaredMethod(m.Name, m.Descriptor); other != nil && m.Overrides(other) {
				if err := constrainOverride(m, other); err != nil {
					return err
				}
				break // That one is already tied to those above it.
			}
		}
	}
	return c.constrainImplementations()
}

// constrainImplementations does the same for the interfaces that c adds to its superclass's.
// Those that it inherits are tied to the superclass's methods, or else to c's.
func (c *Class) constrainImplementations() error {
	for n, i := range c.allInterfaces {
		inherited := n < c.inheritedInterfaces()
		if inherited && i.Loader == c.Loader {
			continue
		}
		for slot := range i.Methods {
			declared := &i.Methods[slot]
			if declared.Flags.Has(classfile.Static | classfile.Private) {
				continue
			}
			m := c.DeclaredMethod(declared.Name, declared.Descriptor)
			if m == nil && !inherited {
				m = c.LookupMethod(declared.Name, declared.Descriptor)
			}
			if m != nil && m.Overrides(declared) {
				if err := constrainOverride(m, declared); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func constrainOverride(m, overridden *Method) error {
	if name := constrain(m.Descriptor, m.Class.Loader, overridden.Class.Loader); name != "" {
		return blameConstraint(m.Class.Loader, overridden.Class.Loader, name, constraintError("selecting overriding method "+m.String(), m.Class, overridden.Class, name))
	}
	return nil
}

// A verifier answers the questions that verifying one class raises.
type verifier struct {
	thread *Thread
	class  *Class
}

func (v verifier) Lookup(name string) (verify.Class, error) {
	c, err := v.class.ResolveName(v.thread, name, Why{trace.Verification, v.class})
	if err != nil {
		return nil, err
	}
	return verified{c}, nil
}

// verified is a class as package verify sees it.
type verified struct{ *Class }

func (v verified) Name() string { return v.Class.Name }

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
