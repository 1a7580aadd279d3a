package heap

import "maps"

// discovered is the live References whose referents were not marked when a marker met them. One may
// be listed twice.
//
// Every collection leaves each surviving Reference with a marked referent or none. So a minor
// collection meets all the References that it could clear: they are young, or on a dirty card.
type discovered struct {
	weak, final, phantom []Ref
	keptSoft             bool // Whether a soft referent was marked for its Reference's sake.
}

// absorb empties another's lists into its own.
func (d *discovered) absorb(from *discovered) {
	d.weak = append(d.weak, from.weak...)
	d.final = append(d.final, from.final...)
	d.phantom = append(d.phantom, from.phantom...)
	d.keptSoft = d.keptSoft || from.keptSoft
	*from = discovered{weak: emptied(from.weak), final: emptied(from.final), phantom: emptied(from.phantom)}
}

// discover notes a live Reference, unless its referent is already known to be live.
func (m *marker) discover(ref Ref, s *shapeInfo) {
	referent := m.heap.Load(ref, s.referent)
	if m.marks.has(referent) {
		return
	}
	switch {
	case s.strength == Soft && !m.clearSoft:
		m.found.keptSoft = true
		m.mark(referent)
	case s.strength == Phantom:
		m.found.phantom = append(m.found.phantom, ref)
	case s.strength != Final:
		m.found.weak = append(m.found.weak, ref)
	case m.heap.AwaitsFinalizer(ref):
		m.mark(referent)
	default:
		m.found.final = append(m.found.final, ref)
	}
}

// processReferences finishes a marking that has no work left, and returns the References to enqueue.
// Weak references are cleared before finalizers revive anything, and phantom ones after.
func (g *marking) processReferences(full bool) (pending []Ref) {
	pending = g.clearDead(&g.weak, pending)
	for len(g.final) > 0 {
		pending = g.revive(pending)
		pending = g.clearDead(&g.weak, pending) // Those that only revived objects reach.
	}
	pending = g.clearDead(&g.phantom, pending)
	h := g.heap
	h.keptSoft = g.keptSoft || h.keptSoft && !full
	if full {
		maps.DeleteFunc(h.reported, func(ref Ref, _ struct{}) bool { return !g.marks.has(ref) })
	}
	return pending
}

func (h *Heap) referent(ref Ref) *Ref { return Field[Ref](h, ref, h.shapeOf(ref).referent) }

func (g *marking) clearDead(found *[]Ref, pending []Ref) []Ref {
	for _, ref := range *found {
		if referent := g.heap.referent(ref); !g.marks.has(*referent) {
			*referent = Null
			pending = append(pending, ref)
		}
	}
	*found = (*found)[:0]
	return pending
}

// revive reports the Final references whose referents are dead, and only then marks those,
// so that objects that refer to each other are finalized together.
func (g *marking) revive(pending []Ref) []Ref {
	h := g.heap
	if h.reported == nil {
		h.reported = map[Ref]struct{}{}
	}
	for _, ref := range g.final {
		if !h.AwaitsFinalizer(ref) && !g.marks.has(*h.referent(ref)) {
			h.reported[ref] = struct{}{}
			pending = append(pending, ref)
		}
	}
	for _, ref := range g.final {
		g.own.mark(*h.referent(ref))
	}
	g.final = g.final[:0]
	g.drain(unlimited)
	return pending
}
