package class

import (
	"iter"
	"slices"

	"gojava/internal/heap"
)

// DisplaySize is how deep in the hierarchy a class can be and still be tested for with one comparison.
const DisplaySize = 8

// IsSubtypeOf reports whether a value of class c can be assigned to target (JVMS §6.5 checkcast).
//
// Most tests are one comparison (Cohen's display): ArrayList's display is Object, AbstractCollection,
// AbstractList, ArrayList, so it is a subtype of AbstractList, which has depth 2, because Display[2] is.
func (c *Class) IsSubtypeOf(target *Class) bool {
	switch {
	case c == target:
		return true
	case target.Depth < DisplaySize:
		return c.Display[target.Depth] == target
	case target.IsInterface():
		return slices.Contains(c.allInterfaces, target)
	case target.IsArray():
		return c.IsArray() && c.Component.IsSubtypeOf(target.Component)
	}
	for c != nil && c != target {
		c = c.Super
	}
	return c != nil
}

// IsInstance reports whether an object, which may be null, is an instance of c.
func (c *Class) IsInstance(ref heap.Ref) bool {
	return ref != heap.Null && c.Universe().ClassOf(ref).IsSubtypeOf(c)
}

// Ancestor returns the named superclass among the JDK's own, which may be c itself, or nil.
func (c *Class) Ancestor(name string) *Class {
	for ; c != nil; c = c.Super {
		if c.Name == name && c.IsPrivileged() {
			return c
		}
	}
	return nil
}

// Supertypes yields c, its superclasses, then all its superinterfaces.
func (c *Class) Supertypes() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for super := c; super != nil; super = super.Super {
			if !yield(super) {
				return
			}
		}
		slices.Values(c.allInterfaces)(yield)
	}
}

// AllInterfaces returns every superinterface once, those of the superclass first. The caller must not change it.
func (c *Class) AllInterfaces() []*Class { return c.allInterfaces }

// AddedInterfaces returns the superinterfaces that the superclass does not have.
func (c *Class) AddedInterfaces() []*Class {
	if c.Super == nil {
		return c.allInterfaces
	}
	return c.allInterfaces[len(c.Super.allInterfaces):]
}
