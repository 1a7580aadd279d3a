package heap

import (
	"fmt"
	"math/bits"
	"unsafe"
)

const (
	// batchSize objects are taken off the stack together, so that their cache misses overlap.
	batchSize = 32
	// maxPush is the most that a marker pushes without looking for room: a batch's near fields and owners.
	maxPush   = batchSize * (64 + 1)
	stackSize = 4 * maxPush
	// quantum is about how many objects a marker scans before it heeds its crew.
	quantum = 1024
	// elementsPerWork elements of an array count as much work as an object.
	elementsPerWork = 8
)

// A marker is one thread's share of a marking. An object is marked when it is pushed. What does not
// fit on the stack goes to the marking's worklist.
type marker struct {
	*marking
	shared bool // Whether other markers set bits in the same bitmap.
	found  discovered
	work   int64 // Objects scanned, since it last told its crew.
	marked int64
	depth  uintptr
	stack  [stackSize]Ref
}

func (m *marker) mark(ref Ref) {
	if !m.marks.has(ref) {
		m.ensureRoom()
		m.stack[m.depth] = ref
		m.markAll(m.stack[m.depth:][:1])
	}
}

// markAll marks and pushes objects, for which the stack must have room. They may lie in that room
// already. It goes over them in several short loops: the first, which has the cache misses, has no
// branch to mispredict, so the misses overlap.
//
//go:norace
//go:nocheckptr
func (m *marker) markAll(refs []Ref) {
	marks, room := m.marks, m.stack[m.depth:]
	fresh := marks.filter(room, refs, 0)
	if m.among.start != nil {
		fresh = m.among.filter(room, fresh, 1)
	}
	n := 0
	if m.shared {
		for _, ref := range fresh {
			if marks.claim(ref) {
				room[n] = ref
				n++
			}
		}
	} else {
		for _, ref := range fresh { // One may be there twice.
			word := marks.word(ref)
			room[n] = ref
			n += int(^*word >> (ref & 63) & 1)
			*word |= 1 << (ref & 63)
		}
	}
	m.depth += uintptr(n)
	m.marked += int64(n)
}

func (m *marker) ensureRoom() {
	if m.depth > stackSize-maxPush {
		m.spill(m.depth / 2)
	}
}

// markRoots also takes the threads' free cells from them. It returns the number of roots. Unless all
// is set, it may leave out roots that are known to be old.
func (m *marker) markRoots(all bool) (roots int) {
	visit := func(ref Ref) {
		roots++
		m.mark(ref)
	}
	m.heap.options.Hooks.Roots(visit)
	m.heap.options.World.Threads(all, func(a *Allocator) {
		a.Release()
		a.roots(visit)
	}, visit)
	return roots
}

type batchEntry struct {
	ref Ref
	id  ShapeID
}

// scanSome scans objects until the stack is empty or a quantum is done.
func (m *marker) scanSome() {
	var batch [batchSize]batchEntry
	for m.depth > 0 && m.work < quantum {
		m.ensureRoom()
		children, rest := m.popBatch(&batch)
		m.markAll(children)
		for _, object := range batch[:rest] {
			m.scanRest(object.ref, m.heap.shapeOf(object.ref))
		}
	}
}

// popBatch pops some objects, and copies their near fields to the room above the stack. It leaves the
// objects that need more than that in batch, and returns their number. It makes no calls, so that its
// state stays in registers, and is spared the checks of a race build, which have nothing to see here.
//
//go:norace
//go:nocheckptr
func (m *marker) popBatch(batch *[batchSize]batchEntry) (children []Ref, rest int) {
	base, shapes := m.heap.base, m.heap.shapes.infos
	n := min(m.depth, batchSize)
	m.depth -= n
	m.work += int64(n)
	for i, ref := range m.stack[m.depth:][:n] {
		batch[i%batchSize] = batchEntry{ref, *(*ShapeID)(unsafe.Add(base, uintptr(ref)<<RefShift))}
	}
	room, count := unsafe.Pointer(&m.stack[m.depth]), 0
	for _, object := range batch[:n] {
		s := &shapes[object.id%MaxShapes]
		fields := unsafe.Add(base, uintptr(object.ref)<<RefShift+HeaderSize)
		for near := s.near; near != 0; near &= near - 1 {
			*(*Ref)(unsafe.Add(room, count*RefSize)) = *(*Ref)(unsafe.Add(fields, bits.TrailingZeros64(near)*RefSize))
			count++
		}
		if s.owner != Null {
			*(*Ref)(unsafe.Add(room, count*RefSize)) = s.owner
			count++
		}
		if s.flags&^isArray != 0 || object.id-1 >= MaxShapes-1 {
			batch[rest%batchSize] = object
			rest++
		}
	}
	return unsafe.Slice((*Ref)(room), count), rest
}

func (m *marker) scanRest(ref Ref, s *shapeInfo) {
	h := m.heap
	if s.flags&isRefArray != 0 {
		m.scanSlots(Elements[Ref](h, ref))
	}
	if s.flags&hasTail != 0 {
		m.scanSlots(h.tail(ref, s))
	}
	if s.flags&hasFarRefs != 0 {
		for _, off := range h.shapes.farRefs(h.ShapeOf(ref)) {
			m.mark(h.Load(ref, off))
		}
	}
	if s.flags&isReference != 0 {
		m.discover(ref, s)
	}
}

// scanSlots leaves a long run of references to the worklist, which hands it out in slices.
func (m *marker) scanSlots(slots []Ref) {
	if len(slots) > maxPush {
		m.mu.Lock()
		m.slots = append(m.slots, slots)
		m.mu.Unlock()
		return
	}
	m.work += int64(len(slots) / elementsPerWork)
	m.ensureRoom()
	m.markAll(slots)
}

// tail returns the references that follow the fields of an object with a tail.
func (h *Heap) tail(ref Ref, s *shapeInfo) []Ref {
	return unsafe.Slice((*Ref)(h.Pointer(ref, s.size)), *Field[int32](h, ref, s.tailCount))
}

// shapeOf returns the shape of an object, and catches most references to freed memory.
func (h *Heap) shapeOf(ref Ref) *shapeInfo {
	id := h.ShapeOf(ref)
	if id-1 >= MaxShapes-1 {
		panic(strayRef{ref, id})
	}
	return h.shapes.at(id)
}

// A strayRef is the panic for a reference to no object, the sign of a missing root or barrier.
type strayRef struct {
	ref Ref
	id  ShapeID
}

func (s strayRef) Error() string {
	return fmt.Sprintf("heap: reference %#x is to no object: its shape is %#x", s.ref, s.id)
}
