package heap

import "iter"

// Inspect runs a full collection, and then reports every object. The world is stopped throughout,
// and visit must not allocate.
func (a *Allocator) Inspect(visit func(Ref)) {
	h := a.heap
	a.mutator.StopTheWorld(func() {
		h.collect(request{cause: Inspection, full: true})
		for ref := range h.Survivors() {
			visit(ref)
		}
	})
}

// Survivors yields every object. The world must have stayed stopped since a full collection.
func (h *Heap) Survivors() iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		end := h.small.end()
		for ref := h.marks.next(blockUnits, end); ref < end; ref = h.marks.next(ref+1, end) {
			if !yield(ref) {
				return
			}
		}
		for _, e := range h.large.objects {
			if h.marks.has(e.low.start()) && !yield(e.low.start()) {
				return
			}
		}
	}
}

// Roots reports what a collection would start from, nulls too. The world is stopped.
func (h *Heap) Roots(visit func(Ref)) {
	h.options.Hooks.Roots(visit)
	h.options.World.Threads(true, func(a *Allocator) { a.roots(visit) }, visit)
}

// roots reports what an allocation that waits for a collection still needs.
func (a *Allocator) roots(visit func(Ref)) {
	visit(a.original)
	visit(a.heap.shapes.at(a.shape).owner)
}

// End returns a reference above that of every object.
func (h *Heap) End() Ref { return pageID(len(h.large.touched)).start() }

// AwaitsFinalizer reports whether an object is a Final reference that has been passed to
// [Hooks.Pending], and so holds its referent strongly. The world is stopped.
func (h *Heap) AwaitsFinalizer(ref Ref) bool {
	_, reported := h.reported[ref]
	return reported
}
