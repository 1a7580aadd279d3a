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

// gatherCards cleans the cards, and makes work of the old objects on the dirty ones. It marks nothing,
// so that every marked object that it meets is an old one.
func (h *Heap) gatherCards() {
	const cardsPerBlock = blockUnits / cardUnits
	cards := h.cards(0, h.small.end())
	for id := 1; id < len(h.small.blocks); id++ {
		clean := bytes.IndexByte(cards[id*cardsPerBlock:], CardDirty)
		if clean < 0 {
			break
		}
		id += clean / cardsPerBlock
		h.gatherBlock(blockID(id))
	}
	for _, e := range h.large.objects {
		ref, end := e.low.start(), e.high.start()
		for from, to := h.takeDirty(ref, end); from < to; from, to = h.takeDirty(to, end) {
			if !h.marks.has(ref) || !h.gatherPart(ref, from, to) {
				h.cleanCards(to, end)
			}
		}
	}
}

// maxWholeUnits is the size of the largest array that is scanned whole for one dirty card.
const maxWholeUnits = 128

func (h *Heap) gatherBlock(id blockID) {
	b, start, end := h.small.blocks[id], id.start(), id.end()
	if b.live == 0 {
		clear(h.cards(start, end))
		return
	}
	units := Ref(blockUnits)
	if b.class != mixedClass {
		units = cellUnitsOf(b.class)
	}
	for from, to := h.takeDirty(start, end); from < to; from, to = h.takeDirty(to, end) {
		first := from - (from-start)%units // The start of the cell that reaches into the card.
		if b.class == mixedClass {
			first = h.marks.previous(start, from)
		}
		if units > maxWholeUnits {
			for ref := h.marks.next(first, to); ref < to; ref = h.marks.next(ref+1, to) {
				h.gatherPart(ref, from, to)
			}
			continue
		}
		for at := first; at < to; at = at&^63 + 64 {
			start := at &^ 63
			inRange := ^uint64(0) << (at - start) &^ (^uint64(0) << (to - start))
			h.gatherObjects(start, *h.marks.word(at)&inRange)
		}
	}
}

// gatherObjects has some old objects scanned again. So does a concurrent cycle with those
// that it has reached already.
func (h *Heap) gatherObjects(start Ref, objects uint64) {
	if objects == 0 {
		return
	}
	h.marking.rescans = append(h.marking.rescans, markWord{start, objects})
	if c := &h.cycle; c.active {
		if reached := objects & *c.marks.word(start); reached != 0 {
			c.rescans = append(c.rescans, markWord{start, reached})
		}
	}
}

// gatherPart has an old object scanned again: only the elements in a range, if it is an array of
// references, which it reports.
func (h *Heap) gatherPart(ref, from, to Ref) bool {
	if h.shapeOf(ref).flags&isRefArray == 0 {
		h.gatherObjects(ref&^63, 1<<(ref&63))
		return false
	}
	elements := Elements[Ref](h, ref)
	index := func(at Ref) int {
		return min(max((int(at)-int(ref))<<RefShift-ElementsOffset, 0)/RefSize, len(elements))
	}
	if part := elements[index(from):index(to)]; len(part) > 0 {
		h.marking.slots = append(h.marking.slots, part)
		if c := &h.cycle; c.active && c.marks.has(ref) {
			c.slots = append(c.slots, part)
		}
	}
	return true
}
