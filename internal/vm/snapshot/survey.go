package snapshot

import (
	"bytes"
	"iter"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/object"
)

// A slot is a field or an element.
type slot struct {
	offset heap.Offset
	kind   classfile.Kind
}

// slotsOf yields the fields that Java code sees of an object, or the elements of an array of references. Of a mirror it
// yields only the static fields. Its own are set by the VM, or remember what reflection can work out again.
func slotsOf(u *class.Universe, ref heap.Ref) iter.Seq[slot] {
	return func(yield func(slot) bool) {
		c := u.ClassOf(ref)
		if c.IsArray() && !holdsPrimitives(c) {
			for i := range heap.Offset(u.Heap.Length(ref)) {
				if !yield(slot{heap.ElementsOffset + i*heap.RefSize, classfile.Reference}) {
					return
				}
			}
		}
		fields := func(of *class.Class, static bool) bool {
			for i := range of.Fields {
				f := &of.Fields[i]
				if f.IsStatic() == static && !f.Injected && !yield(slot{f.Offset, f.Kind}) {
					return false
				}
			}
			return true
		}
		if c == u.Known.Class {
			fields(u.Mirrored(ref), true)
			return
		}
		for declarer := c; declarer != nil; declarer = declarer.Super {
			if !fields(declarer, false) {
				return
			}
		}
	}
}

func holdsPrimitives(c *class.Class) bool { return c.IsArray() && c.Component.IsPrimitive() }

// An old object is one that existed before the phase.
type old struct {
	ref    heap.Ref
	parent *old // Nil for a mirror or the current thread.
	offset heap.Offset
	serial heap.Serial
	values []heap.Value // Of its slots.
	bytes  []byte       // Of an array of primitives.
}

// root returns the start of the way to the object.
func (o *old) root() *old {
	for o.parent != nil {
		o = o.parent
	}
	return o
}

// A survey is a copy of all that the phase can reach, but for other threads.
type survey struct {
	objects     []*old // The nearest to a root first.
	byRef       map[heap.Ref]*old
	lastSerial  heap.Serial
	collections int64
}

func collections(h *heap.Heap) int64 {
	stats := h.Stats()
	return stats.MinorCount + stats.FullCount
}

func surveyHeap(t *java.Env) *survey {
	u := t.Classes
	s := &survey{byRef: map[heap.Ref]*old{}, collections: collections(t.Heap)}
	s.lastSerial, _ = t.Heap.LastSerial()
	add := func(o old) {
		if o.ref != heap.Null && s.byRef[o.ref] == nil {
			o.serial = t.Heap.SerialOf(o.ref)
			s.byRef[o.ref] = &o
			s.objects = append(s.objects, &o)
		}
	}
	for _, c := range u.Classes() {
		add(old{ref: c.Mirror})
	}
	add(old{ref: t.Self})
	for i := 0; i < len(s.objects); i++ {
		o := s.objects[i]
		switch {
		case isOtherThread(t, o.ref):
		case holdsPrimitives(u.ClassOf(o.ref)):
			o.bytes = bytes.Clone(t.Heap.Bytes(o.ref))
		default:
			for slot := range slotsOf(u, o.ref) {
				value := u.Read(o.ref, slot.offset, slot.kind)
				o.values = append(o.values, value)
				if slot.kind == classfile.Reference {
					add(old{ref: value.Ref(), parent: o, offset: slot.offset})
				}
			}
		}
	}
	return s
}

func isOtherThread(t *java.Env, ref heap.Ref) bool {
	return ref != t.Self && t.Classes.ClassOf(ref).Ancestor(object.ThreadClass) != nil
}
