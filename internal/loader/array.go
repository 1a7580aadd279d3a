package loader

import (
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// MaxDimensions is how many dimensions an array type can have (JVMS §4.3.2).
const MaxDimensions = 255

// loadArray creates an array class from its element type (JVMS §5.3.3). A malformed name finds nothing.
func (l *Loader) loadArray(t *Thread, name string, why Why) (c *Class, err error) {
	element := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(element)
	switch {
	case dimensions > MaxDimensions:
	case len(element) == 1 && element != "V":
		c = l.universe.Primitive(classfile.Kind(element[0]))
	case len(element) > 2 && element[0] == 'L' && element[1] != '[' && strings.IndexByte(element, ';') == len(element)-1:
		c, err = l.Load(t, element[1:len(element)-1], why)
	}
	for ; c != nil && dimensions > 0; dimensions-- {
		c, err = c.ArrayClass(t)
	}
	return c, err
}

// ArrayClass returns the class of arrays of c, which belongs to c's loader.
func (c *Class) ArrayClass(t *Thread) (*Class, error) {
	if array := c.arrayClass.Load(); array != nil {
		return array, nil
	}
	known := &t.Classes.Known
	array := &Class{
		Name: "[" + c.Descriptor(), Package: c.Package, Loader: c.Loader, Module: c.Module, Component: c,
		Super: known.Object, Interfaces: known.arrayInterfaces, Kind: classfile.Reference,
		Flags: c.Flags&classfile.Public | classfile.Final | classfile.Abstract,
		shape: heap.Shape{Array: true, ElementShift: SizeShift(c.Kind), ElementRefs: !c.IsPrimitive()},
	}
	array.inherit()
	array.state.Store(uint32(initialized))
	if err := t.install(array, c.Domain()); err != nil {
		return nil, err
	}
	if c.IsUnloadable() {
		if err := c.Keep(t, array.Mirror); err != nil {
			return nil, err
		}
	}
	c.arrayClass.CompareAndSwap(nil, array)
	return c.arrayClass.Load(), nil
}
