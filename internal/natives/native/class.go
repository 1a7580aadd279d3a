package native

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
)

// Class returns the class that an argument of type Class stands for, or a NullPointerException.
func Class(t *java.Env, mirror heap.Ref) (*class.Class, error) {
	if mirror == heap.Null {
		return nil, NullPointer()
	}
	return t.Classes.Mirrored(mirror), nil
}

// Mirror adapts a result such as that of Loader.Define to a native's. No class is null.
func Mirror(c *class.Class, err error) (heap.Value, error) {
	if c == nil || err != nil {
		return heap.Null.Value(), err
	}
	return c.Mirror.Value(), nil
}
