package loader

import (
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/throw"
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
		if err := c.linkSupertype(t, c.Super, trace.Superclass); err != nil {
			return err
		}
	}
	for _, i := range c.Interfaces {
		if err := c.linkSupertype(t, i, trace.Interface); err != nil {
			return err
		}
	}
	var err error
	if !c.trusted {
		if err = verify.Verify(c.File, verified{c}, verifier{t, c}, t.Classes.Release); err != nil {
			err = c.blameCode(err)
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

// linkSupertype links a supertype of c. JDK 8 refuses one whose initialisation has failed.
func (c *Class) linkSupertype(t *Thread, super *Class, reason trace.Reason) error {
	if super.currentState() == erroneous && c.release() == 8 {
		return super.Blame(trace.InitFailedEarlier, nil, throw.New(throw.NoClassDefFoundError, super.String()))
	}
	return super.Link(t, Why{reason, c})
}

// isConstrained reports whether a method can be overridden, and has a class in its descriptor.
func (m *Method) isConstrained() bool {
	return m.isInherited() && m.Name != classfile.InstanceInit && strings.Contains(m.Descriptor, ";")
}

// constrainOverrides makes each method agree on its types with those that it overrides (JVMS §5.4.2).
func (c *Class) constrainOverrides() error {
	if c.IsInterface() {
		return nil
	}
	for i := range c.Methods {
		if m := &c.Methods[i]; m.isConstrained() {
			if err := c.constrainToSuper(m); err != nil {
				return err
			}
		}
	}
	return c.constrainImplementations()
}

// constrainToSuper ties m to the nearest method that it overrides, which is tied to those above it.
func (c *Class) constrainToSuper(m *Method) error {
	overridden, _ := c.Super.search(m, m.Overrides)
	if overridden == nil {
		declared := c.Super.maximallySpecific(m.Name, m.Descriptor)
		if len(declared) == 0 {
			return nil
		}
		overridden = declared[0]
	}
	return c.constrainOverride(m, overridden)
}

// constrainImplementations does the same for the methods that calls through c's interfaces select.
func (c *Class) constrainImplementations() error {
	addsNone := c.inheritedInterfaces() == len(c.allInterfaces) // Then only c's own methods are new.
	for _, i := range c.allInterfaces {
		for slot := range i.Methods {
			declared := &i.Methods[slot]
			if !declared.isConstrained() || addsNone && (i.Loader == c.Loader || c.DeclaredMethod(declared.Name, declared.Descriptor) == nil) {
				continue
			}
			m, _ := c.search(declared, (*Method).isInherited)
			if m == nil || m.Flags.Has(classfile.Abstract) {
				continue
			}
			if m.Class.IsInterface() {
				if err := c.constrainToSuper(m); err != nil {
					return err
				}
			}
			if err := c.constrainImplementation(m, declared); err != nil {
				return err
			}
		}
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

// Name spells a hidden class's name as HotSpot does inside.
func (v verified) Name() string {
	if suffix := strings.LastIndexByte(v.Class.Name, '/'); v.Hidden {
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
