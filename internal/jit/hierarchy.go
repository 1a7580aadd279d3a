package jit

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
)

// A hierarchy has the direct subclasses of each class but Object, for class hierarchy analysis.
//
// Interfaces are left out. The verifier lets any object pass for one, so a call through an interface
// must test its receiver anyway.
type hierarchy map[*class.Class]map[*class.Class]struct{}

// isInHierarchy reports whether a class has a superclass other than Object.
func isInHierarchy(c *class.Class) bool { return c.Super != nil && c.Super.Super != nil }

func isConcrete(c *class.Class) bool { return !c.Flags.Has(classfile.Abstract | classfile.Interface) }

func (h hierarchy) add(c *class.Class) {
	if h[c.Super] == nil {
		h[c.Super] = map[*class.Class]struct{}{}
	}
	h[c.Super][c] = struct{}{}
}

func (h hierarchy) remove(c *class.Class) {
	delete(h[c.Super], c)
	delete(h, c)
}

// largestAnalysis bounds the classes that are looked at for one call.
const largestAnalysis = 32

// concrete returns the classes that an instance of root can have, or nil if there are too many to tell.
func (h hierarchy) concrete(root *class.Class) (found []*class.Class) {
	all := append(make([]*class.Class, 0, largestAnalysis), root)
	for i := 0; i < len(all); i++ {
		c := all[i]
		if len(all)+len(h[c]) > largestAnalysis {
			return nil
		}
		for subclass := range h[c] {
			all = append(all, subclass)
		}
		if isConcrete(c) {
			found = append(found, c)
		}
	}
	return found
}

// sharedImplementation returns the code that a call selects in all of some classes, or nil. One of them
// must have had the call, since compiling selects and translates nothing.
func sharedImplementation(classes []*class.Class, selector class.Selector) (code *class.Code) {
	for i := 0; i < len(classes) && code == nil; i++ {
		code = classes[i].CachedCall(selector)
	}
	for _, c := range classes {
		if code == nil || !inherits(c, code.Method) {
			return nil
		}
	}
	return code
}

// inherits reports whether m is the first method with its name and descriptor in c and its superclasses.
// A call that selects m in one class then does so in c too (JVMS §5.4.6).
func inherits(c *class.Class, m *class.Method) bool {
	for ; c != m.Class; c = c.Super {
		if c == nil || c.DeclaredMethod(m.Name, m.Descriptor) != nil {
			return false
		}
	}
	return true
}
