package class

import (
	"strings"
	"sync"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// A Class is a class, an interface, an array class or a primitive type. Its plain exported fields do
// not change once it is defined, but for Current, File and Methods, which a redefinition replaces
// while the world is stopped.
type Class struct {
	// Display[i] is the superclass at depth i, Object being at 0 and the class itself last. Depth is
	// the class's own index there, or DisplaySize if only dispatch caches can tell its subtypes.
	Display [DisplaySize]*Class
	Depth   uint32
	Test    Selector                   // Under which a dispatch cache says whether its class is a subtype of this one.
	Cache   atomic.Pointer[CacheEntry] // The head of the dispatch cache.

	Component *Class   // Of an array class.
	Mirror    heap.Ref // The java.lang.Class object.
	ID        heap.ShapeID
	Size      heap.Offset // Of an instance.
	Methods   []Method
	digests   []byte // Of each method.
	Fields    []Field

	Name       string // The internal name, in modified UTF-8; for a primitive type, its keyword.
	Package    string // Of the class, or of an array's element type.
	Loader     *Loader
	Module     *Module
	File       *classfile.File // Nil for arrays and primitive types.
	Current    *Version        // The version that File and Methods belong to.
	Found      []byte          // The class file as its loader found it.
	Source     string          // Where the class file came from, if known.
	Super      *Class
	Interfaces []*Class // The direct superinterfaces.
	Flags      classfile.Flags
	Kind       classfile.Kind // Reference for all but primitive types.

	Note        Note
	Finalizable bool
	Trusted     bool   // It is neither checked nor verified.
	Hidden      bool   // No loader knows it by name: it is hidden (JVMS §5.3.5) or VM-anonymous.
	Host        *Class // Whose access rights a VM-anonymous class has.
	Height      int    // The length of the longest chain of supertypes.
	Metaspace   int64  // The bytes that it counts against -XX:MaxMetaspaceSize.

	// Cause is why it was loaded, or nil if that was the JDK's own business. It is read with the world stopped.
	Cause *trace.Cause

	// These are nil until first needed.
	Array atomic.Pointer[Class] // The class of arrays of this one.
	Nest  atomic.Pointer[Nest]

	accessor      bool        // See IsReflectionAccessor.
	hasDefaults   bool        // See HasDefaults.
	defined       bool        // Its definition succeeded.
	end           heap.Offset // Of its instance fields, before rounding.
	shape         heap.Shape
	allInterfaces []*Class
	resolution    Resolution
	cache         []CacheEntry
	cacheCount    int
	index         atomic.Pointer[memberIndex]
	modifiers     atomic.Uint32 // One more than Modifiers, once that is known.
	initialization

	mu        sync.Mutex // Guards the following, and initialization.
	selectors map[*Method]Selector
	merged    *mergedPool // Nil until needed.

	spareAnchors []heap.Ref // See Version.Anchor.
}

// A Note is the number under which the VM remembers a class's first file from run to run. Zero is none.
type Note int32

// A Nest is the outcome of a class's claim to belong to one (JVMS §5.4.4).
type Nest struct {
	Host    *Class
	Trouble string // Why the class is its own host after all, if it is.
}

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Flags.Has(classfile.Interface) }

// HasDefaults reports whether c is an interface with a method that is neither abstract nor static.
// Such an interface is initialised with its implementors (JVMS §5.5).
func (c *Class) HasDefaults() bool { return c.hasDefaults }

// IsArray reports whether c is an array class.
func (c *Class) IsArray() bool { return c.Component != nil }

// IsPrimitive reports whether c is a primitive type or void.
func (c *Class) IsPrimitive() bool { return c.Kind != classfile.Reference }

// IsPrivileged reports whether the class belongs to the JDK, whose annotations the VM obeys.
func (c *Class) IsPrivileged() bool { return c.Loader.IsBoot() || c.Loader.IsPlatform() }

// IsReflectionAccessor reports whether the library generated the class to make a reflective call.
// Such a class is exempt from access checks.
func (c *Class) IsReflectionAccessor() bool { return c.accessor }

// Element returns the innermost component of an array class, and any other class itself.
func (c *Class) Element() *Class {
	for c.Component != nil {
		c = c.Component
	}
	return c
}

// Universe returns the universe that the class is in.
func (c *Class) Universe() *Universe { return c.Loader.Universe }

// Release returns the release of the class library that the class runs on.
func (c *Class) Release() jdk.Release { return c.Universe().Release }

// SamePackage reports whether two classes are in the same run-time package (JVMS §5.3).
func (c *Class) SamePackage(other *Class) bool {
	return c.Loader == other.Loader && c.Package == other.Package
}

// Domain returns the class's ProtectionDomain, or null.
func (c *Class) Domain() heap.Ref {
	u := c.Universe()
	return u.Heap.Load(c.Mirror, u.Known.Mirror.Domain)
}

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

// Modifiers returns what Class.getModifiers does: for a nested class, the flags of its declaration.
func (c *Class) Modifiers() classfile.Flags {
	switch {
	case c.IsArray():
		return c.Element().Modifiers()&(classfile.Public|classfile.Private|classfile.Protected) | classfile.Final | classfile.Abstract
	case c.IsPrimitive():
		return c.Flags
	}
	if known := c.modifiers.Load(); known != 0 {
		return classfile.Flags(known - 1)
	}
	flags := c.Flags
	for _, inner := range c.File.InnerClasses() {
		if inner.Inner != 0 && c.File.Pool.ClassName(inner.Inner) == c.File.Name {
			flags = inner.Flags
			break
		}
	}
	flags &^= classfile.Super | classfile.Module
	c.modifiers.Store(uint32(flags) + 1)
	return flags
}

// A Subject is the class that an event or error is about. It need not have come to exist.
type Subject struct {
	Class        *Class // Nil if it has not.
	Name, Source string
	Loader       *Loader
	Agents       []string // That have changed its class file,
	Found        []byte   // which was this.
}

// Subject returns the class as a Subject.
func (c *Class) Subject() Subject {
	s := Subject{Class: c, Name: c.Name, Source: c.Source, Loader: c.Loader, Found: c.Found}
	if c.Current != nil {
		s.Agents = c.Current.Agents
	}
	return s
}

// String returns the subject's binary name.
func (s Subject) String() string {
	if s.Class != nil {
		return s.Class.String()
	}
	return classfile.BinaryName(classfile.ToUTF8(s.Name))
}

// ElementName returns the name of an array class's element type, and any other name as it is.
func ElementName(name string) string {
	if _, element, ok := strings.Cut(name, "[L"); ok {
		return strings.TrimSuffix(element, ";")
	}
	return name
}
