package heap

import (
	"bytes"
	"unsafe"
)

const cardUnits = 1 << (CardShift - RefShift)

// cards returns the cards of a range that starts and ends at a card's edge.
func (h *Heap) cards(from, to Ref) []byte {
	return unsafe.Slice(h.card(uintptr(from)<<RefShift), (to-from)/cardUnits)
}

// cleanCards writes only if it must, as the cards of primitive arrays are never touched.
func (h *Heap) cleanCards(from, to Ref) {
	cards := h.cards(from, to)
	if i := bytes.IndexByte(cards, CardDirty); i >= 0 {
		clear(cards[i:])
	}
}

// takeDirty cleans the first run of dirty cards in a range, and returns the range of that run.
// It is empty if there is none.
func (h *Heap) takeDirty(from, to Ref) (start, end Ref) {
	cards := h.cards(from, to)
	i := bytes.IndexByte(cards, CardDirty)
	if i < 0 {
		return to, to
	}
	start = from + Ref(i)*cardUnits
	for ; i < len(cards) && cards[i] == CardDirty; i++ {
		cards[i] = 0
	}
	return start, from + Ref(i)*cardUnits
}

// scanCards marks the young objects that old ones refer to. It may take an object that it has
// just marked for an old one, which only scans that object twice.
func (m *marker) scanCards() {
	h := m.heap
	for id, b := range h.small.blocks {
		start := blockID(id).start()
		if b.live == 0 {
			h.cleanCards(start, start+blockUnits)
		} else {
			m.scanBlockCards(start, cellUnitsOf(b.class))
		}
	}
	for _, e := range h.large.objects {
		m.scanLargeCards(e.low.start(), e.high.start())
	}
}

func (m *marker) scanBlockCards(start, units Ref) {
	h := m.heap
	scanned, end := start, start+blockUnits
	for from, to := h.takeDirty(start, end); from < to; from, to = h.takeDirty(to, end) {
		first := max(from-(from-start)%units, scanned)
		for ref := h.marks.next(first, to); ref < to; ref = h.marks.next(ref+units, to) {
			m.rescan(ref)
		}
		scanned = to
	}
}

func (m *marker) scanLargeCards(ref, end Ref) {
	h := m.heap
	from, to := h.takeDirty(ref, end)
	switch {
	case from == to:
	case !h.marks.has(ref):
		h.cleanCards(to, end)
	case m.shapeOf(ref).flags&isRefArray == 0:
		h.cleanCards(to, end)
		m.rescan(ref)
	default:
		elements := Elements[Ref](h, ref)
		index := func(at Ref) int {
			return min(max(int(at-ref)<<RefShift-ElementsOffset, 0)/RefSize, len(elements))
		}
		for ; from < to; from, to = h.takeDirty(to, end) {
			m.markAll(elements[index(from):index(to)])
		}
	}
}

func (m *marker) rescan(ref Ref) { m.scan(ref, m.shapeOf(ref)) }
