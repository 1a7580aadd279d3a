package heap

import (
	"fmt"
	"math/bits"
)

// An unmarkedRef is the panic for a marking that has missed an object.
type unmarkedRef struct{ from, to Ref }

func (u unmarkedRef) Error() string {
	if u.from == Null {
		return fmt.Sprintf("heap: the root %#x is not marked", u.to)
	}
	return fmt.Sprintf("heap: the marked object %#x refers to %#x, which is not marked", u.from, u.to)
}

// verify checks a complete marking: the roots are marked, and so is whatever a marked object refers to.
func (h *Heap) verify() {
	check := func(from, to Ref) {
		if !h.marks.has(to) {
			panic(unmarkedRef{from, to})
		}
	}
	h.Roots(func(root Ref) { check(Null, root) })
	for from := range h.Survivors() {
		s := h.shapeOf(from)
		check(from, s.owner)
		for near := s.near; near != 0; near &= near - 1 {
			check(from, h.Load(from, HeaderSize+Offset(bits.TrailingZeros64(near))*RefSize))
		}
		var slots []Ref
		switch {
		case s.flags&isRefArray != 0:
			slots = Elements[Ref](h, from)
		case s.flags&hasTail != 0:
			slots = h.tail(from, s)
		case s.flags&isReference != 0:
			check(from, *h.referent(from))
		}
		for _, to := range slots {
			check(from, to)
		}
		if s.flags&hasFarRefs != 0 {
			for _, off := range h.shapes.farRefs(h.ShapeOf(from)) {
				check(from, h.Load(from, off))
			}
		}
	}
}
