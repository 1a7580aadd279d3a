package jdwp

import (
	"sync"

	"gojava/internal/heap"
)

// An objectID names an object to the debugger, and zero names null. None is used twice. A type has the
// ID of its mirror, and a method or field has that above its slot.
type objectID uint64

const slotBits = 16

// An objectTable holds its objects weakly, unless they are pinned.
type objectTable struct {
	mu    sync.Mutex // Not needed while the world is stopped.
	byID  map[objectID]*handle
	byRef map[heap.Ref]*handle
	last  objectID
	// fresh are the objects that the debugger has made, or got from a call. They live while any thread is suspended.
	fresh []heap.Ref
}

type handle struct {
	id   objectID
	ref  heap.Ref
	sent int // How often the debugger has got the ID, and not disposed of it.
	pins int
}

func newObjectTable() objectTable {
	return objectTable{byID: map[objectID]*handle{}, byRef: map[heap.Ref]*handle{}}
}

// idOf returns the ID to send for an object.
func (t *objectTable) idOf(ref heap.Ref) objectID {
	if ref == heap.Null {
		return 0
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	h := t.byRef[ref]
	if h == nil {
		t.last++
		h = &handle{id: t.last, ref: ref}
		t.byID[h.id], t.byRef[ref] = h, h
	}
	h.sent++
	return h.id
}

func (t *objectTable) remove(h *handle) {
	delete(t.byID, h.id)
	delete(t.byRef, h.ref)
}

// Roots reports the objects that the debugger keeps alive. The world is stopped.
func (a *Agent) Roots(visit func(heap.Ref)) {
	s := a.session
	if s == nil {
		return
	}
	for _, h := range s.objects.byID {
		if h.pins > 0 {
			visit(h.ref)
		}
	}
	for _, ref := range s.objects.fresh {
		visit(ref)
	}
}

func (t *objectTable) sweep(live func(heap.Ref) bool) {
	for _, h := range t.byID {
		if !live(h.ref) {
			t.remove(h)
		}
	}
}
