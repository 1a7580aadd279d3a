// Package inspect reads the heap of a stopped VM as a graph: its roots, the references of each
// object, and the shortest way from a root to an object.
//
// It runs no Java code, allocates no object and does not collect, so the program cannot tell that it
// was looked at. Everything here, and every reference that it returns, is valid only while the world
// stays stopped.
package inspect

import (
	"iter"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// A Heap is the objects of a VM whose world is stopped.
type Heap struct {
	Classes *class.Universe
	Threads []*Thread

	fields [][]*class.Field // By class ID: the reference fields of an instance, once needed.
}

// A Thread is a live Java thread.
type Thread struct {
	Object heap.Ref
	Name   string
	// Frames yields the frames, innermost first, each with the objects that it refers to.
	Frames iter.Seq2[class.Frame, []heap.Ref]
	// Kept are the objects that native methods and the VM hold for the thread.
	Kept []heap.Ref
}

// A RootKind says why an object is alive by itself.
type RootKind uint8

// The kinds of root, in the order in which [Heap.Roots] yields them.
const (
	RunningClass RootKind = iota // The mirror of a class that has a method on a stack.
	ThreadObject                 // The Thread object of a live thread.
	SystemClass                  // The mirror of a class that is never unloaded.
	Local                        // A local variable or operand of a frame.
	NativeLocal                  // One of Thread.Kept.
	Internal                     // Any other root of the collector, such as a constant of compiled code.
)

// A Root is an object that the collector starts from.
type Root struct {
	Kind   RootKind
	Object heap.Ref
	Thread *Thread     // Nil for SystemClass and Internal.
	Frame  class.Frame // Of RunningClass and Local,
	Depth  int         // and how many frames are above it.
}

// Roots yields every root, and never null. An object may be a root several times.
//
// The last kind comes from the collector itself. So a part of the VM that holds objects is never
// missed, though its roots have no name until they get a kind here.
func (h *Heap) Roots() iter.Seq[Root] {
	return func(yield func(Root) bool) {
		named, wanted := map[heap.Ref]bool{}, true
		add := func(root Root) {
			if wanted && root.Object != heap.Null {
				named[root.Object] = true
				wanted = yield(root)
			}
		}
		h.eachFrame(func(t *Thread, frame class.Frame, depth int, _ []heap.Ref) {
			add(Root{RunningClass, frame.Method.Class.Mirror, t, frame, depth})
		})
		for _, t := range h.Threads {
			add(Root{Kind: ThreadObject, Object: t.Object, Thread: t})
		}
		for _, c := range h.Classes.Classes() {
			if !c.IsUnloadable() {
				add(Root{Kind: SystemClass, Object: c.Mirror})
			}
		}
		h.eachFrame(func(t *Thread, frame class.Frame, depth int, objects []heap.Ref) {
			for _, ref := range objects {
				add(Root{Local, ref, t, frame, depth})
			}
		})
		for _, t := range h.Threads {
			for _, ref := range t.Kept {
				add(Root{Kind: NativeLocal, Object: ref, Thread: t})
			}
		}
		h.Classes.Heap.Roots(func(ref heap.Ref) {
			if !named[ref] {
				add(Root{Kind: Internal, Object: ref})
			}
		})
	}
}

func (h *Heap) eachFrame(visit func(t *Thread, frame class.Frame, depth int, objects []heap.Ref)) {
	for _, t := range h.Threads {
		depth := 0
		for frame, objects := range t.Frames {
			visit(t, frame, depth, objects)
			depth++
		}
	}
}

// A ReferenceKind says where an object has a reference.
type ReferenceKind uint8

// The kinds of reference.
const (
	InstanceField ReferenceKind = iota
	StaticField                 // A mirror holds the static fields of its class.
	Element
	ClassOf // Every object keeps the mirror of its class alive.
)

// A Reference leads from one object to another.
type Reference struct {
	Kind     ReferenceKind
	Strength heap.Strength // Strong, but for the referent of a java.lang.ref.Reference.
	From, To heap.Ref
	Index    int32        // Of an Element.
	Field    *class.Field // Of an InstanceField or StaticField. The VM's own are Injected.
}

// References yields the references of an object that are not null.
func (h *Heap) References(from heap.Ref) iter.Seq[Reference] {
	return func(yield func(Reference) bool) { h.references(from, yield) }
}

func (h *Heap) references(from heap.Ref, yield func(Reference) bool) {
	objects, c := h.Classes.Heap, h.Classes.ClassOf(from)
	shape := c.Shape()
	if shape.ElementRefs {
		for i, to := range heap.Elements[heap.Ref](objects, from) {
			if to != heap.Null && !yield(Reference{Kind: Element, From: from, To: to, Index: int32(i)}) {
				return
			}
		}
	}
	for _, f := range h.referenceFields(c) {
		r := Reference{Kind: InstanceField, From: from, To: objects.Load(from, f.Offset), Field: f}
		if f.Offset == shape.Referent && !objects.AwaitsFinalizer(from) {
			r.Strength = shape.Strength
		}
		if r.To != heap.Null && !yield(r) {
			return
		}
	}
	if mirrored := h.Mirrored(from); mirrored != nil {
		for i := range mirrored.Fields {
			f := &mirrored.Fields[i]
			if !f.IsStatic() || f.Kind != classfile.Reference {
				continue
			}
			if to := objects.Load(from, f.Offset); to != heap.Null && !yield(Reference{Kind: StaticField, From: from, To: to, Field: f}) {
				return
			}
		}
	}
	yield(Reference{Kind: ClassOf, From: from, To: c.Mirror})
}

// Mirrored returns the class that an object stands for, or nil if it is no java.lang.Class.
func (h *Heap) Mirrored(ref heap.Ref) *class.Class {
	if h.Classes.ClassOf(ref) != h.Classes.Known.Class {
		return nil
	}
	return h.Classes.Mirrored(ref)
}

// referenceFields returns those of an instance of c, inherited ones too.
func (h *Heap) referenceFields(c *class.Class) []*class.Field {
	if missing := int(c.ID) + 1 - len(h.fields); missing > 0 {
		h.fields = append(h.fields, make([][]*class.Field, missing)...)
	}
	if h.fields[c.ID] == nil {
		fields := []*class.Field{}
		for declarer := c; declarer != nil; declarer = declarer.Super {
			for i := range declarer.Fields {
				if f := &declarer.Fields[i]; !f.IsStatic() && f.Kind == classfile.Reference {
					fields = append(fields, f)
				}
			}
		}
		h.fields[c.ID] = fields
	}
	return h.fields[c.ID]
}
