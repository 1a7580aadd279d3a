package class

import (
	"slices"
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// Fields that the VM adds to classes of the library. A dot keeps them from clashing with real ones.
const (
	idField      = "vm.id"      // Class: the ID of the class that it stands for.
	staticsField = "vm.statics" // Class: how many static reference fields follow the instance fields.
	KeptField    = "vm.kept"    // Class and ClassLoader: the objects that it keeps alive for the VM.

	// TargetField is the long in a MemberName that holds a MethodID, or a field's offset.
	TargetField = "vm.target"
)

func (c *Class) injectedFields() []classfile.Field {
	if !c.Loader.IsBoot() {
		return nil
	}
	const object = "Ljava/lang/Object;"
	var wanted []classfile.Field
	switch c.Name {
	case ClassClass:
		// The last three are real fields in some releases only.
		wanted = []classfile.Field{
			{Name: idField, Descriptor: "I"}, {Name: staticsField, Descriptor: "I"}, {Name: KeptField, Descriptor: object},
			{Name: "componentType", Descriptor: object}, {Name: "protectionDomain", Descriptor: object}, {Name: "signers", Descriptor: object},
		}
	case ClassLoaderClass:
		wanted = []classfile.Field{{Name: KeptField, Descriptor: object}}
	case MemberNameClass, "java/lang/invoke/ResolvedMethodName":
		wanted = []classfile.Field{{Name: TargetField, Descriptor: "J"}}
	}
	return slices.DeleteFunc(wanted, func(w classfile.Field) bool {
		return slices.ContainsFunc(c.File.Fields, func(f classfile.Field) bool { return f.Name == w.Name })
	})
}

// SizeShift returns the base-2 logarithm of the bytes that a field or element of a kind takes.
func SizeShift(kind classfile.Kind) uint8 {
	switch kind {
	case classfile.Boolean, classfile.Byte:
		return 0
	case classfile.Char, classfile.Short:
		return 1
	case classfile.Long, classfile.Double:
		return 3
	}
	return 2
}

// place gives offsets from end on to the chosen fields, largest first, and returns the new end.
// The gap that aligning a long leaves goes to a smaller field.
func (c *Class) place(end heap.Offset, chosen func(*Field) bool) heap.Offset {
	var gap, gapEnd heap.Offset
	for shift := 3; shift >= 0; shift-- {
		size := heap.Offset(1) << shift
		for i := range c.Fields {
			f := &c.Fields[i]
			if int(SizeShift(f.Kind)) != shift || !chosen(f) {
				continue
			}
			if gapEnd >= gap+size {
				gapEnd -= size
				f.Offset = gapEnd
				continue
			}
			f.Offset = (end + size - 1) &^ (size - 1)
			if f.Offset > end {
				gap, gapEnd = end, f.Offset
			}
			end = f.Offset + size
		}
	}
	return end
}

func (c *Class) layOutInstances() {
	end := heap.Offset(heap.HeaderSize)
	if c.Super != nil {
		c.shape, end = c.Super.shape, c.Super.end
		c.shape.Refs = slices.Clip(c.shape.Refs)
	}
	c.end = c.placeInstanceFields(end)
	c.Size = (c.end + 7) &^ 7
	c.shape.Size = c.Size
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Kind == classfile.Reference && !f.IsStatic() {
			c.shape.Refs = append(c.shape.Refs, f.Offset)
		}
	}
	if c.Loader.IsBoot() {
		c.specializeShape()
	}
}

// specializeShape marks the classes whose instances the collector treats apart.
func (c *Class) specializeShape() {
	switch c.Name {
	case ClassClass:
		c.shape.TailCount = c.DeclaredField(staticsField, "").Offset
		return
	case "java/lang/ref/SoftReference":
		c.shape.Strength = heap.Soft
	case "java/lang/ref/WeakReference":
		c.shape.Strength = heap.Weak
	case "java/lang/ref/FinalReference":
		c.shape.Strength = heap.Final
	case "java/lang/ref/PhantomReference":
		c.shape.Strength = heap.Phantom
	default:
		return
	}
	c.shape.Referent = c.Super.DeclaredField("referent", "").Offset
	c.shape.Refs = slices.DeleteFunc(slices.Clone(c.shape.Refs), func(o heap.Offset) bool { return o == c.shape.Referent })
}

// LayOutStatics puts the static fields after the instance fields of the mirror, references
// first. It returns the number of those, and the mirror's size.
func (c *Class) LayOutStatics() (references int32, size heap.Offset) {
	start := c.Universe().Known.Class.Size
	end := c.place(start, func(f *Field) bool { return f.IsStatic() && f.Kind == classfile.Reference })
	size = c.place(end, func(f *Field) bool { return f.IsStatic() && f.Kind != classfile.Reference })
	return int32(end-start) / heap.RefSize, (size + 7) &^ 7
}

// ShapeOffset is where a Class has its [heap.Shape].
const ShapeOffset = unsafe.Offsetof(Class{}.shape)

// StateOffset is where a Class has its [State], and ModifiersOffset where it has one more than
// [Class.Modifiers], or zero until that is known. Both have 32 bits.
const StateOffset, ModifiersOffset = unsafe.Offsetof(Class{}.state), unsafe.Offsetof(Class{}.modifiers)

// Shape returns the layout of the class's instances.
func (c *Class) Shape() *heap.Shape { return &c.shape }

// OffsetOf returns the offset of a field that c declares, or 0 if this release does not have it.
func (c *Class) OffsetOf(field string) heap.Offset {
	if f := c.DeclaredField(field, ""); f != nil {
		return f.Offset
	}
	return 0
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
