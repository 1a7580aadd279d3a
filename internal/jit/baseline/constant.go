package baseline

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/jit/assume"
)

// refer is [assume.Loaded].
func (c *compilation) refer(known *class.Class) { assume.Loaded(c.assume, known) }

// fold makes a constant the current instruction's result.
func (c *compilation) fold(kind classfile.Kind, k assume.Constant) {
	c.setConstant(c.in.A, kind, k.Value.Long())
	if k.Stable {
		c.learn(c.in.A, stable, 0)
	}
}

func (c *compilation) foldStatic() bool {
	f := c.resolvedField()
	k, ok := assume.StaticValue(c.assume, f)
	if ok {
		c.fold(f.Kind, k)
	}
	return ok
}

func (c *compilation) foldField() bool {
	s := c.slot(c.in.B)
	if !s.has(constant) || s.bits == 0 {
		return false
	}
	holder := heap.Ref(s.bits)
	f := c.classes.ClassOf(holder).FieldAt(heap.Offset(c.in.X))
	if f == nil {
		return false
	}
	k, ok := assume.FieldValue(c.assume, holder, f)
	if ok {
		c.fold(f.Kind, k)
	}
	return ok
}

func (c *compilation) foldElement() bool {
	array, index := c.slot(c.in.B), c.slot(c.in.C)
	if !array.has(constant) || !array.has(stable) || !index.has(constant) || c.kind() != classfile.Reference {
		return false
	}
	element, ok := assume.ElementValue(c.assume, c.classes.Heap, heap.Ref(array.bits), int32(index.bits)+c.in.X)
	if ok {
		c.fold(classfile.Reference, assume.Constant{Value: element.Value()})
	}
	return ok
}
