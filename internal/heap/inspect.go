package heap

// Inspect runs a full collection, and then reports every object. The world is stopped throughout,
// and visit must not allocate.
func (a *Allocator) Inspect(visit func(Ref)) {
	h := a.heap
	a.mutator.StopTheWorld(func() {
		h.collect(request{cause: Inspection, full: true})
		end := h.small.end()
		for ref := h.marks.next(blockUnits, end); ref < end; ref = h.marks.next(ref+1, end) {
			visit(ref)
		}
		for _, e := range h.large.objects {
			visit(e.low.start())
		}
	})
}
