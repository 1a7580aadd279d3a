package inspect

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/sys/pages"
)

// A Filter limits a walk to part of the graph. A nil function passes everything.
type Filter struct {
	Root      func(Root) bool
	Reference func(Reference) bool
}

// IsStrong reports whether a reference alone keeps its object alive, however short memory is.
func IsStrong(r Reference) bool { return r.Strength == heap.Strong }

// A Walk is the objects that can be reached from the roots, found breadth first.
//
// It takes 8 bytes an object and a bit for 8 bytes of the heap, in a mapping that Close gives back.
// The queue of the search is never shortened, and each entry has the place of the one that it was
// found from. With roots A and B, and references A→C, B→C and C→D:
//
//	place   0     1     2  3
//	object  A     B     C  D
//	parent  none  none  0  2
//
// The parents of D lead back through C to A, and no way is shorter.
type Walk struct {
	heap    *Heap
	filter  Filter
	mapping []byte
	seen    []uint64 // A bit for every Ref.
	queue   []visit
}

type visit struct {
	object heap.Ref
	parent uint32
}

const noParent = math.MaxUint32

// Walk finds the objects that a filter leads to. It fails only if there is no memory for that.
func (h *Heap) Walk(filter Filter) (*Walk, error) {
	objects := h.Classes.Heap
	words, most := uintptr(objects.End())/64+1, uintptr(objects.Stats().Used/heap.HeaderSize)
	size := words*8 + most*unsafe.Sizeof(visit{})
	memory, err := pages.Reserve(size)
	if err != nil {
		return nil, fmt.Errorf("there is no memory to walk the heap: %w", err)
	}
	pages.AdviseHuge(memory, size, false) // The bits of large objects are far apart.
	w := &Walk{heap: h, filter: filter, mapping: pages.Bytes(memory, size)}
	w.seen = unsafe.Slice((*uint64)(memory), words)
	w.queue = unsafe.Slice((*visit)(unsafe.Add(memory, words*8)), most)[:0]

	for root := range h.Roots() {
		if w.startsAt(root) {
			w.add(root.Object, noParent)
		}
	}
	var place uint32
	follow := func(r Reference) bool {
		if !w.Reached(r.To) && w.follows(r) {
			w.add(r.To, place)
		}
		return true
	}
	for ; int(place) < len(w.queue); place++ {
		h.references(w.queue[place].object, follow)
	}
	return w, nil
}

func (w *Walk) startsAt(root Root) bool  { return w.filter.Root == nil || w.filter.Root(root) }
func (w *Walk) follows(r Reference) bool { return w.filter.Reference == nil || w.filter.Reference(r) }

func (w *Walk) add(ref heap.Ref, parent uint32) {
	if !w.Reached(ref) {
		w.seen[ref/64] |= 1 << (ref % 64)
		w.queue = append(w.queue, visit{ref, parent})
	}
}

// Close frees the walk's memory. It must not be used afterwards.
func (w *Walk) Close() error {
	mapping := w.mapping
	*w = Walk{}
	return pages.Unmap(unsafe.Pointer(unsafe.SliceData(mapping)), uintptr(len(mapping)))
}

// Reached reports whether the walk found an object.
func (w *Walk) Reached(ref heap.Ref) bool { return w.seen[ref/64]&(1<<(ref%64)) != 0 }

// Objects yields each object that was found, once, those nearest to a root first.
func (w *Walk) Objects() iter.Seq[heap.Ref] {
	return func(yield func(heap.Ref) bool) {
		for _, v := range w.queue {
			if !yield(v.object) {
				return
			}
		}
	}
}

// A Path is a root, and the references that lead from it to an object.
type Path struct {
	Root       Root
	References []Reference
}

// PathTo returns a shortest path to an object that was reached. Its time grows with the heap.
func (w *Walk) PathTo(ref heap.Ref) (path Path) {
	v := w.queue[slices.IndexFunc(w.queue, func(v visit) bool { return v.object == ref })]
	for ; v.parent != noParent; v = w.queue[v.parent] {
		for r := range w.heap.References(w.queue[v.parent].object) {
			if r.To == v.object && w.follows(r) {
				path.References = append(path.References, r)
				break
			}
		}
	}
	slices.Reverse(path.References)
	for root := range w.heap.Roots() {
		if root.Object == v.object && w.startsAt(root) {
			path.Root = root
			break
		}
	}
	return path
}
