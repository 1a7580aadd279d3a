package class

import (
	"iter"
	"slices"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// A Version is a class as one class file defines it: that file's methods, and what its constants have
// resolved to. A class has one version until it is redefined.
//
// Redefinition keeps the class's ID, mirror, fields and supertypes, and each method's slot and C function. It
// changes nothing in the old version, so a frame that runs an old method goes on with that method's
// code, constants and line numbers. Whoever holds an old method and wants to call it asks for
// [Method.Current].
type Version struct {
	*Class
	File     *classfile.File
	Methods  []Method
	Previous *Version // The latest before it that is still kept. Nil for the first.
	Number   int      // How many came before.
	Origin
	// Anchor is an Object[1] that lives as long as the class, and holds the objects that the version's constants
	// and call sites need. The first version, which is never dropped, has none.
	Anchor heap.Ref

	pool  atomic.Pointer[[]atomic.Pointer[Resolution]]
	sites map[SiteKey]*Resolution // Guarded by Class.mu.
}

// An Origin says how a version's class file came about.
type Origin struct {
	// Base is the file before the transformers that can retransform saw it, which retransformation starts from.
	Base []byte
	// Agents names the agents that supplied or changed the file, in the order in which they did.
	Agents []string
	// BaseAgents is how many of them came before Base.
	BaseAgents int
	// Altered says that the file is not the one that the class's loader found.
	Altered bool
}

// New returns a class that has only what follows from its file alone. Any thread may make one, ahead of its definition.
func New(file *classfile.File) *Class {
	c := &Class{Name: file.Name, File: file, Flags: file.Flags, Kind: classfile.Reference}
	c.originate()
	return c
}

// originate gives a class that has only its file its first version.
func (c *Class) originate() {
	c.resolution.Class = c
	c.Current = &Version{Class: c, File: c.File}
	c.digests = c.Current.makeMethods()
}

// IsObsolete reports whether the class has been redefined since.
func (v *Version) IsObsolete() bool { return v != v.Current }

// Versions yields the versions of a class, newest first. Arrays and primitive types have none.
func (c *Class) Versions() iter.Seq[*Version] {
	return func(yield func(*Version) bool) {
		for v := c.Current; v != nil && yield(v); {
			v = v.Previous
		}
	}
}

// keptVersions is how many of a class's latest versions are kept even if nothing runs them, for the
// line numbers of exceptions that were thrown in them.
const keptVersions = 8

// DropVersions forgets the old versions that no frame runs, and returns them. The first always stays.
// The world is stopped.
func (c *Class) DropVersions(isRunning func(*Version) bool) (dropped []*Version) {
	for v := range c.Versions() {
		for old := v.Previous; old != nil && old.Number > 0 && old.Number <= c.Current.Number-keptVersions && !isRunning(old); old = v.Previous {
			dropped = append(dropped, old)
			v.Previous = old.Previous
			old.drop()
		}
	}
	return dropped
}

// drop cuts a version off from all others. A kept version's constants may still name one of its methods, and if its
// own named older ones in turn, two classes that call each other would keep all that they have ever been.
func (v *Version) drop() {
	v.Previous, v.sites = nil, nil
	v.pool.Store(nil)
	v.Universe().Heap.SetElement(v.Anchor, 0, heap.Null)
	v.spareAnchors = append(v.spareAnchors, v.Anchor)
}

// SpareAnchor takes an Anchor that a dropped version has left, or returns null. It is for whoever is redefining the class.
func (c *Class) SpareAnchor() (anchor heap.Ref) {
	if last := len(c.spareAnchors) - 1; last >= 0 {
		anchor, c.spareAnchors = c.spareAnchors[last], c.spareAnchors[:last]
	}
	return anchor
}

// IsDropped reports whether [Class.DropVersions] has forgotten the version. Its code must not be run or compiled.
func (v *Version) IsDropped() bool { return v.Number > 0 && v.Previous == nil }

// Current returns the method that calls of m run: m itself, unless its class has been redefined.
func (m *Method) Current() *Method { return &m.Class.Methods[m.Slot] }

// deletedName is that of the method that holds the slot of one which a redefinition has deleted.
const deletedName = "<deleted>"

// IsDeleted reports whether m only holds the slot of a method that a redefinition has deleted.
func (m *Method) IsDeleted() bool { return m.Name == deletedName && m.Version.Number > 0 }

func (v *Version) makeMethods() (digests []byte) {
	v.Methods = make([]Method, len(v.File.Methods))
	digests = make([]byte, len(v.Methods))
	for i := range v.Methods {
		m := &v.Methods[i]
		m.Method, m.Class, m.Version, m.Slot = &v.File.Methods[i], v.Class, v, uint16(i)
		digests[i] = digest(m.Name, m.Descriptor)
	}
	return digests
}

// Supersede makes a file the current version of c, and reorders the file's methods by slot. The file
// has the same fields and supertypes as the last. The world is stopped.
func (c *Class) Supersede(file *classfile.File, origin Origin, anchor heap.Ref) {
	old := c.Current
	file.Methods = c.inSlotOrder(file.Methods)
	v := &Version{Class: c, File: file, Previous: old, Number: old.Number + 1, Origin: origin, Anchor: anchor}
	c.digests = v.makeMethods()
	for i := range old.Methods {
		v.Methods[i].Selector.Store(old.Methods[i].Selector.Load())
		v.Methods[i].CFunction.Store(old.Methods[i].CFunction.Load())
	}
	for i := range file.Fields {
		c.Fields[i].Field = &file.Fields[i]
	}
	c.Current, c.File, c.Methods = v, file, v.Methods
	c.index.Store(nil)
}

// inSlotOrder puts each method in the slot that it has in c, and those that c lacks after them.
func (c *Class) inSlotOrder(methods []classfile.Method) []classfile.Method {
	deleted := classfile.Method{Flags: classfile.Private | classfile.Static | classfile.Abstract, Name: deletedName, Descriptor: "()V"}
	slots := slices.Repeat([]classfile.Method{deleted}, len(c.Methods))
	for _, m := range methods {
		if old := c.DeclaredMethod(m.Name, m.Descriptor); old != nil {
			slots[old.Slot] = m
		} else {
			slots = append(slots, m)
		}
	}
	return slots
}
