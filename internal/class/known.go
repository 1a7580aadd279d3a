package class

import (
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// Classes of the library that the VM gives fields of its own, or treats apart.
const (
	ClassClass        = "java/lang/Class"
	ClassLoaderClass  = "java/lang/ClassLoader"
	MethodHandleClass = "java/lang/invoke/MethodHandle"
	MemberNameClass   = "java/lang/invoke/MemberName"
)

// Known holds the classes and offsets that the VM uses all the time.
type Known struct {
	Object, Class, String *Class
	Cloneable             *Class
	Objects               *Class // Object[]
	Bytes, Booleans       *Class // byte[] and boolean[]
	Chars                 *Class
	ArrayInterfaces       []*Class // What every array implements.

	// Primitives are the primitive types in the order of newarray's operand, from 4 up, then void.
	Primitives []*Class

	// StringValue and StringCoder are the offsets of String's fields. JDK 8 has no coder: it is 0.
	StringValue, StringCoder heap.Offset

	Mirror  MirrorLayout
	Handles HandleLayout // Zero until a method handle is first called.
}

// MirrorLayout has the offsets of the fields that the VM sets in a mirror. Those of the last line are 0
// in releases that lack them.
type MirrorLayout struct {
	ID, Statics, Kept, Loader, Domain, Component heap.Offset
	Module, Modifiers, Primitive                 heap.Offset
}

// MirrorLayoutOf reads the layout from java.lang.Class.
func MirrorLayoutOf(c *Class) MirrorLayout {
	return MirrorLayout{
		ID: c.OffsetOf(idField), Statics: c.OffsetOf(staticsField), Kept: c.OffsetOf(KeptField),
		Loader: c.OffsetOf("classLoader"), Domain: c.OffsetOf("protectionDomain"), Component: c.OffsetOf("componentType"),
		Module: c.OffsetOf("module"), Modifiers: c.OffsetOf("modifiers"), Primitive: c.OffsetOf("primitive"),
	}
}

var primitives = [...]struct {
	kind          classfile.Kind
	name, wrapper string
}{
	{classfile.Boolean, "boolean", "java/lang/Boolean"}, {classfile.Char, "char", "java/lang/Character"},
	{classfile.Float, "float", "java/lang/Float"}, {classfile.Double, "double", "java/lang/Double"},
	{classfile.Byte, "byte", "java/lang/Byte"}, {classfile.Short, "short", "java/lang/Short"},
	{classfile.Int, "int", "java/lang/Integer"}, {classfile.Long, "long", "java/lang/Long"},
	{classfile.Void, "void", "java/lang/Void"},
}

// NewPrimitives returns the classes for Known.Primitives, which are not yet added to u.
func (u *Universe) NewPrimitives() []*Class {
	types := make([]*Class, len(primitives))
	for i, p := range primitives {
		types[i] = &Class{
			Name: p.name, Kind: p.kind, Loader: u.Boot, Module: u.Known.Object.Module, Depth: DisplaySize,
			Flags: classfile.Public | classfile.Final | classfile.Abstract,
		}
		types[i].state.Store(uint32(Initialized))
	}
	return types
}

// Primitive returns the primitive type of a kind, or nil if there is none.
func (u *Universe) Primitive(kind classfile.Kind) *Class {
	for _, c := range u.Known.Primitives {
		if c.Kind == kind {
			return c
		}
	}
	return nil
}

// Wrapper returns the name of the class that boxes a primitive type.
func Wrapper(kind classfile.Kind) string {
	for _, p := range primitives {
		if p.kind == kind {
			return p.wrapper
		}
	}
	panic("no primitive type " + string(rune(kind)))
}

// Unwrapped returns the kind that c boxes, or Reference if it is no wrapper.
func (c *Class) Unwrapped() classfile.Kind {
	if c.Loader.IsBoot() {
		for _, p := range primitives {
			if p.wrapper == c.Name && p.kind != classfile.Void {
				return p.kind
			}
		}
	}
	return classfile.Reference
}

// LowestCachedBox is the first value for which Integer and Long keep a box (JLS §5.1.7).
const LowestCachedBox = -128

// BoxCache returns the array of boxes that Integer.valueOf or Long.valueOf gives for small values. It is null
// for any other class, and until the library has made it.
func (u *Universe) BoxCache(wrapper *Class) heap.Ref {
	var name string
	switch wrapper.Unwrapped() {
	case classfile.Int:
		name = "java/lang/Integer$IntegerCache"
	case classfile.Long:
		name = "java/lang/Long$LongCache"
	default:
		return heap.Null
	}
	holder := u.Boot.Loaded(name)
	if holder == nil || !holder.IsInitialized() || holder.Current.Altered {
		return heap.Null
	}
	return holder.DeclaredField("cache", "").Get(holder.Mirror).Ref()
}

// CachedBox returns an element of a [Universe.BoxCache] that exists, or null if it has none for the value.
func (u *Universe) CachedBox(wrapper *Class, value int64) heap.Ref {
	cache := u.BoxCache(wrapper)
	if i := uint64(value - LowestCachedBox); cache != heap.Null && i < uint64(u.Heap.Length(cache)) {
		return u.Heap.Element(cache, int(i))
	}
	return heap.Null
}
