package heap

import "maps"

// references is the marker's knowledge of java.lang.ref.
//
// Every collection leaves each surviving Reference with a marked referent or none. So a minor
// collection meets all the References that it could clear: they are young, or on a dirty card.
type references struct {
	clearSoft bool
	keptSoft  bool // Whether clearing soft references might free something.

	weak, final, phantom []Ref // Found in this collection, perhaps twice.
	pending              []Ref

	// The Final references that have been reported. JDK releases record that differently.
	reported map[Ref]struct{}
}

// discover notes a live Reference, unless its referent is already known to be live.
func (m *marker) discover(ref Ref, s *shapeInfo) {
	referent := m.heap.Load(ref, s.referent)
	if m.heap.marks.has(referent) {
		return
	}
	switch {
	case s.strength == Soft && !m.clearSoft:
		m.keptSoft = true
		m.mark(referent)
	case s.strength == Phantom:
		m.phantom = append(m.phantom, ref)
	case s.strength != Final:
		m.weak = append(m.weak, ref)
	default:
		if _, inactive := m.reported[ref]; inactive {
			m.mark(referent)
		} else {
			m.final = append(m.final, ref)
		}
	}
}

// processReferences finishes marking, and returns the References to enqueue. Weak references are
// cleared before finalizers revive anything, and phantom ones after.
func (m *marker) processReferences(full bool) []Ref {
	m.pending = m.pending[:0]
	m.clearDead(&m.weak)
	for len(m.final) > 0 {
		m.revive()
		m.clearDead(&m.weak) // Those that only revived objects reach.
	}
	m.clearDead(&m.phantom)
	if full {
		maps.DeleteFunc(m.reported, func(ref Ref, _ struct{}) bool { return !m.heap.marks.has(ref) })
	}
	return m.pending
}

func (m *marker) referent(ref Ref) *Ref { return Field[Ref](m.heap, ref, m.shapeOf(ref).referent) }

func (m *marker) clearDead(found *[]Ref) {
	for _, ref := range *found {
		if referent := m.referent(ref); !m.heap.marks.has(*referent) {
			*referent = Null
			m.pending = append(m.pending, ref)
		}
	}
	*found = (*found)[:0]
}

// revive reports the Final references whose referents are dead, and only then marks those,
// so that objects that refer to each other are finalized together.
func (m *marker) revive() {
	if m.reported == nil {
		m.reported = map[Ref]struct{}{}
	}
	first := len(m.pending)
	for _, ref := range m.final {
		if _, twice := m.reported[ref]; !twice && !m.heap.marks.has(*m.referent(ref)) {
			m.reported[ref] = struct{}{}
			m.pending = append(m.pending, ref)
		}
	}
	m.final = m.final[:0]
	for _, ref := range m.pending[first:] {
		m.mark(*m.referent(ref))
	}
	m.drain()
}
