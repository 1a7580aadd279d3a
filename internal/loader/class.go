package loader

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// DisplaySize is how deep in the hierarchy a class can be and still be tested for with one comparison.
const DisplaySize = 8

// A Class is a class, an interface, an array class or a primitive type. Its exported fields do not
// change once it is defined, Module aside.
type Class struct {
	// Display[i] is the superclass at depth i, Object being at 0 and the class itself last. Depth is
	// the class's own index there, or DisplaySize if only Answers can tell its subtypes.
	Display [DisplaySize]*Class
	Depth   uint32
	Test    Selector // Under which Answers say whether a class is a subtype of this one.
	Answers atomic.Pointer[Answer]

	Component *Class // Of an array class.
	Mirror    heap.Ref
	ID        heap.ShapeID
	Size      heap.Offset // Of an instance.
	Methods   []Method
	Fields    []Field

	Name       string // The internal name, in modified UTF-8; for a primitive type, its keyword.
	Package    string // Of the class, or of an array's element type.
	Loader     *Loader
	Module     *Module
	File       *classfile.File // Nil for arrays and primitive types.
	Source     string          // Where the class file came from, if known.
	Super      *Class
	Interfaces []*Class // The direct superinterfaces.
	Flags      classfile.Flags
	Kind       classfile.Kind // Reference for all but primitive types.

	Finalizable bool
	Hidden      bool   // No loader knows it by name: it is hidden (JVMS §5.3.5) or VM-anonymous.
	Host        *Class // Whose access rights a VM-anonymous class has.

	trusted       bool        // Neither checked nor verified.
	magic         bool        // A generated reflection accessor, which is exempt from access checks.
	hasDefaults   bool        // An interface that declares a method that is neither abstract nor static.
	height        int         // The length of the longest chain of supertypes.
	counted       bool        // Its definition succeeded.
	metaspace     int64       // See classOverhead.
	end           heap.Offset // Of its instance fields, before rounding.
	keeper        *Class      // See Definition.
	shape         heap.Shape
	allInterfaces []*Class
	answers       []Answer
	answerCount   int
	arrayClass    atomic.Pointer[Class]
	nest          atomic.Pointer[nest]
	pool          atomic.Pointer[[]atomic.Pointer[resolution]]
	index         atomic.Pointer[memberIndex]
	modifiers     atomic.Uint32 // One more than Modifiers, once that is known.
	initialization

	mu        sync.Mutex // Guards the following, and initialization.
	selectors map[*Method]Selector
	sites     map[siteKey]*resolution
}

// A Field is a field of a class.
type Field struct {
	*classfile.Field
	Class    *Class
	Offset   heap.Offset // In an instance or, for a static field, in the Class object.
	Slot     uint16      // Its index in Class.Fields.
	Kind     classfile.Kind
	Injected bool // Added by the VM, and invisible to Java code.
}

// A Method is a method of a class.
type Method struct {
	Translated atomic.Pointer[Code] // Nil until first called.
	Selector   atomic.Uint32        // Zero until first needed.
	traits     atomic.Uint32
	*classfile.Method
	Class *Class
	Slot  uint16 // Its index in Class.Methods.
}

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Flags.Has(classfile.Interface) }

// HasDefaults reports whether c is an interface that is initialised with its implementors (JVMS §5.5).
func (c *Class) HasDefaults() bool { return c.hasDefaults }

// IsArray reports whether c is an array class.
func (c *Class) IsArray() bool { return c.Component != nil }

// IsPrimitive reports whether c is a primitive type or void.
func (c *Class) IsPrimitive() bool { return c.Kind != classfile.Reference }

// Element returns the innermost component of an array class, and any other class itself.
func (c *Class) Element() *Class {
	for c.Component != nil {
		c = c.Component
	}
	return c
}

// Shape returns the layout of the class's instances.
func (c *Class) Shape() *heap.Shape { return &c.shape }

// String returns the name that Class.getName gives.
func (c *Class) String() string {
	name := classfile.ToUTF8(strings.ReplaceAll(c.Name, "/", "."))
	if c.Element().Hidden {
		suffix := strings.LastIndexByte(name, '.')
		return name[:suffix] + "/" + name[suffix+1:]
	}
	return name
}

// Descriptor returns the class's field descriptor.
func (c *Class) Descriptor() string {
	switch {
	case c.IsPrimitive():
		return string(rune(c.Kind))
	case c.IsArray():
		return c.Name
	}
	return "L" + c.Name + ";"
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

// SamePackage reports whether two classes are in the same run-time package (JVMS §5.3).
func (c *Class) SamePackage(other *Class) bool {
	return c.Loader == other.Loader && c.Package == other.Package
}

// IsSubtypeOf reports whether a value of class c can be assigned to target (JVMS §6.5 checkcast).
func (c *Class) IsSubtypeOf(target *Class) bool {
	switch {
	case c == target:
		return true
	case target.Depth < DisplaySize:
		return c.Display[target.Depth] == target
	case target.IsInterface():
		for _, i := range c.allInterfaces {
			if i == target {
				return true
			}
		}
		return false
	case target.IsArray():
		return c.IsArray() && c.Component.IsSubtypeOf(target.Component)
	}
	for c != nil && c != target {
		c = c.Super
	}
	return c != nil
}

// IsInstance reports whether an object, which may be null, is an instance of c.
func (c *Class) IsInstance(object heap.Ref) bool {
	return object != heap.Null && c.Loader.universe.ClassOf(object).IsSubtypeOf(c)
}

// IsPrivileged reports whether the class belongs to the JDK, whose annotations the VM obeys.
func (c *Class) IsPrivileged() bool { return c.Loader.IsBoot() || c.Loader.kind == platformLoader }

// IsReflectionAccessor reports whether the library generated the class to make a reflective call.
func (c *Class) IsReflectionAccessor() bool { return c.magic }

// IsUnloadable reports whether the class may be gone before the VM is.
func (c *Class) IsUnloadable() bool { return c.Loader.kind == userLoader || c.Element().Hidden }

// IsStatic reports whether the field is static.
func (f *Field) IsStatic() bool { return f.Flags.Has(classfile.Static) }

// Get reads the field of an object. That of a static field is its class's mirror.
func (f *Field) Get(object heap.Ref) heap.Value {
	return f.Class.Loader.universe.Read(object, f.Offset, f.Kind)
}

// Set writes the field of an object.
func (f *Field) Set(object heap.Ref, v heap.Value) {
	f.Class.Loader.universe.Write(object, f.Offset, f.Kind, v)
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
