package class

import (
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// A Field is a field of a class.
type Field struct {
	*classfile.Field
	Class    *Class
	Offset   heap.Offset // In an instance or, for a static field, in the mirror.
	Slot     uint16      // Its index in Class.Fields.
	Kind     classfile.Kind
	Injected bool // Added by the VM, and invisible to Java code.
}

// IsStatic reports whether the field is static.
func (f *Field) IsStatic() bool { return f.Flags.Has(classfile.Static) }

// IsTrustedFinal reports whether not even reflection may change the field.
func (f *Field) IsTrustedFinal() bool {
	c := f.Class
	if !c.Release().HasTrustedFinals() || !f.Flags.Has(classfile.Final) {
		return false
	}
	_, isRecord := c.File.RecordComponents()
	return f.IsStatic() || c.Hidden && c.Host == nil || isRecord && c.Super.Name == "java/lang/Record"
}

// String names the field with its class.
func (f *Field) String() string { return f.Class.String() + "." + classfile.ToUTF8(f.Name) }

// Get reads the field of an object. That of a static field is its class's mirror.
func (f *Field) Get(holder heap.Ref) heap.Value {
	return f.Class.Universe().Read(holder, f.Offset, f.Kind)
}

// Set writes the field of an object.
func (f *Field) Set(holder heap.Ref, v heap.Value) {
	f.Class.Universe().Write(holder, f.Offset, f.Kind, v)
}

// Read reads a field or array element.
func (u *Universe) Read(object heap.Ref, offset heap.Offset, kind classfile.Kind) heap.Value {
	switch kind {
	case classfile.Boolean, classfile.Byte:
		return heap.Int(int32(*heap.Field[int8](u.Heap, object, offset)))
	case classfile.Char:
		return heap.Value(*heap.Field[uint16](u.Heap, object, offset))
	case classfile.Short:
		return heap.Int(int32(*heap.Field[int16](u.Heap, object, offset)))
	case classfile.Long, classfile.Double:
		return *heap.Field[heap.Value](u.Heap, object, offset)
	}
	return heap.Value(*heap.Field[uint32](u.Heap, object, offset))
}

// Write writes a field or array element.
func (u *Universe) Write(object heap.Ref, offset heap.Offset, kind classfile.Kind, v heap.Value) {
	switch kind {
	case classfile.Boolean:
		*heap.Field[uint8](u.Heap, object, offset) = uint8(v & 1)
	case classfile.Byte:
		*heap.Field[uint8](u.Heap, object, offset) = uint8(v)
	case classfile.Char, classfile.Short:
		*heap.Field[uint16](u.Heap, object, offset) = uint16(v)
	case classfile.Long, classfile.Double:
		*heap.Field[heap.Value](u.Heap, object, offset) = v
	case classfile.Reference:
		u.Heap.Store(object, offset, v.Ref())
	default:
		*heap.Field[uint32](u.Heap, object, offset) = uint32(v)
	}
}

// load reads a reference field that one of the JDK's classes declares.
func (u *Universe) load(holder heap.Ref, declarer, field string) heap.Ref {
	return u.ClassOf(holder).Ancestor(declarer).DeclaredField(field, "").Get(holder).Ref()
}
