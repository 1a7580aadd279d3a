package loader

import (
	"cmp"
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// This file is for the compiler, which looks at what has been worked out and works out nothing.

// ShapeOffset is where a Class has its [heap.Shape].
const ShapeOffset = unsafe.Offsetof(Class{}.shape)

// HandleLayout leads from a method handle to the method that runs it: form.vmentry's target.
type HandleLayout struct{ Form, Entry, Target heap.Offset }

// MirrorIDOffset returns where a Class object has the ID of the class that it stands for.
func (u *Universe) MirrorIDOffset() heap.Offset { return u.Known.mirror.id }

// ResolvedField returns the field of a reference in c that has been resolved.
func (c *Class) ResolvedField(i classfile.Index) *Field { return c.slot(i).Load().field }

// ResolvedMethod returns the method of a reference in c that has been resolved.
func (c *Class) ResolvedMethod(i classfile.Index) *Method { return c.slot(i).Load().method }

// Selected returns the code that a call has been found to select in c, or nil.
func (c *Class) Selected(key Selector) *Code {
	head := c.Answers.Load()
	mask := head.Key.Load()
	table := unsafe.Slice(head, mask+2)[1:]
	for i := uint32(key); ; i++ {
		switch a := &table[i&mask]; Selector(a.Key.Load()) {
		case key:
			return a.Code
		case 0:
			return nil
		}
	}
}

// FieldAt returns the field at an offset in the instances of c, or nil.
func (c *Class) FieldAt(offset heap.Offset) *Field {
	for ; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Offset == offset && !f.IsStatic() {
				return f
			}
		}
	}
	return nil
}

// lifeline returns the class that c is loaded for at least as long as.
func (c *Class) lifeline() *Class { return cmp.Or(c.Element().keeper, c.Element()) }

// IsPermanent reports whether c is sure to last as long as the VM.
func (c *Class) IsPermanent() bool { return !c.lifeline().IsUnloadable() }

// Outlives reports whether c is sure to stay loaded as long as the other does.
func (c *Class) Outlives(other *Class) bool {
	return c == other || c.IsPermanent() || c.Loader == other.Loader && !c.lifeline().Hidden
}
