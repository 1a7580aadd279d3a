package object

import (
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/heap"
)

// MakeMirror gives a class that has its ID a java.lang.Class object, which is kept on the thread. The
// object ends in the class's static fields, so making it is also preparation (JVMS §5.4.2).
func (t *Mutator) MakeMirror(c *class.Class, domain heap.Ref) (err error) {
	h, at := t.Heap, &t.Classes.Known.Mirror
	references, size := c.LayOutStatics()
	if c.Mirror, err = t.allocated(t.Allocator.New(t.Classes.Known.Class.ID, size)); err != nil {
		return err
	}
	*heap.Field[heap.ShapeID](h, c.Mirror, at.ID) = c.ID
	*heap.Field[int32](h, c.Mirror, at.Statics) = references
	h.Store(c.Mirror, at.Loader, c.Loader.Object)
	h.Store(c.Mirror, at.Domain, domain)
	if c.IsArray() {
		h.Store(c.Mirror, at.Component, c.Component.Mirror)
	}
	if at.Module != 0 {
		h.Store(c.Mirror, at.Module, c.Module.Object)
	}
	if at.Modifiers != 0 {
		*heap.Field[uint16](h, c.Mirror, at.Modifiers) = uint16(c.Modifiers())
	}
	if at.Primitive != 0 {
		*heap.Field[bool](h, c.Mirror, at.Primitive) = c.IsPrimitive()
	}
	return nil
}

// KeepWith makes an object live as long as a class, whose code may then hold the reference itself.
func (t *Mutator) KeepWith(c *class.Class, ref heap.Ref) error {
	return t.keepIn(c.Mirror, t.Classes.Known.Mirror.Kept, ref)
}

// KeepWithVersion is KeepWith for an object that only one version of a class needs.
func (t *Mutator) KeepWithVersion(v *class.Version, ref heap.Ref) error {
	if v.Number == 0 {
		return t.KeepWith(v.Class, ref)
	}
	return t.keepIn(v.Anchor, heap.ElementsOffset, ref)
}

// NewAnchor returns a [class.Version.Anchor] for the next version of a class.
func (t *Mutator) NewAnchor(c *class.Class) (heap.Ref, error) {
	if spare := c.SpareAnchor(); spare != heap.Null {
		return spare, nil
	}
	anchor, err := t.AllocateArray(t.Classes.Known.Objects, 1)
	if err != nil {
		return heap.Null, err
	}
	return anchor, t.KeepWith(c, anchor)
}

// KeepWithLoader makes an object live as long as a loader that has a ClassLoader object.
func (t *Mutator) KeepWithLoader(l *class.Loader, ref heap.Ref) error {
	return t.keepIn(l.Object, t.Fields(l.Object, class.ClassLoaderClass).Offset(class.KeptField), ref)
}

// keptPerArray makes the arrays of keepIn 48 bytes each.
const keptPerArray = 8

// keepIn adds ref to a list that starts in a field of holder. The list is a chain of arrays, each
// of which has the next as its first element. It takes no lock, as it allocates.
func (t *Mutator) keepIn(holder heap.Ref, field heap.Offset, ref heap.Ref) error {
	if ref == heap.Null {
		return nil
	}
	for {
		head := heap.Ref(atomic.LoadUint32(heap.Field[uint32](t.Heap, holder, field)))
		for i := heap.Offset(1); head != heap.Null && i < keptPerArray; i++ {
			if t.exchange(head, heap.ElementsOffset+i*heap.RefSize, heap.Null, ref) {
				return nil
			}
		}
		array, err := t.AllocateArray(t.Classes.Known.Objects, keptPerArray)
		if err != nil {
			return err
		}
		t.Heap.SetElement(array, 0, head)
		t.exchange(holder, field, head, array)
	}
}

func (t *Mutator) exchange(holder heap.Ref, offset heap.Offset, old, ref heap.Ref) bool {
	slot := heap.Field[uint32](t.Heap, holder, offset)
	if atomic.LoadUint32(slot) != uint32(old) || !atomic.CompareAndSwapUint32(slot, uint32(old), uint32(ref)) {
		return false
	}
	t.Heap.Remember(t.Heap.Pointer(holder, offset))
	return true
}
