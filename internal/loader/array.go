package loader

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// loadArray creates an array class from its element type (JVMS §5.3.3). A malformed name finds nothing.
func (t *Context) loadArray(l *class.Loader, name string, why Why) (c *class.Class, err error) {
	element := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(element)
	switch {
	case dimensions > classfile.MaxDimensions:
	case len(element) == 1 && element != "V":
		c = t.Classes.Primitive(classfile.Kind(element[0]))
	case len(element) > 2 && element[0] == 'L' && element[1] != '[' && strings.IndexByte(element, ';') == len(element)-1:
		c, err = t.Load(l, element[1:len(element)-1], why)
	}
	for ; c != nil && dimensions > 0; dimensions-- {
		c, err = t.ArrayClass(c)
	}
	return c, err
}

// ArrayClass returns the class of arrays of a component type. It belongs to the component's loader.
func (t *Context) ArrayClass(component *class.Class) (*class.Class, error) {
	if array := component.Array.Load(); array != nil {
		return array, nil
	}
	array := component.NewArray()
	if err := t.install(array, component.Domain()); err != nil {
		return nil, err
	}
	if component.IsUnloadable() {
		if err := t.KeepWith(component, array.Mirror); err != nil {
			return nil, err
		}
	}
	component.Array.CompareAndSwap(nil, array)
	return component.Array.Load(), nil
}

// NewArrayOf returns an array of the given references.
func (t *Context) NewArrayOf(component *class.Class, elements ...heap.Ref) (heap.Ref, error) {
	arrayClass, err := t.ArrayClass(component)
	if err != nil {
		return heap.Null, err
	}
	array, err := t.AllocateArray(arrayClass, int32(len(elements)))
	if err != nil {
		return heap.Null, err
	}
	for i, element := range elements {
		t.Heap.SetElement(array, i, element)
	}
	return array, nil
}
