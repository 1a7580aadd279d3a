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
		m.markAbove(1)
	}
}

// markAbove marks and pushes those of the n references just above the stack that the marking has yet to reach.
//
//go:norace
//go:nocheckptr
func (m *marker) markAbove(n int) {
	marks, refs := m.marks, m.stack[m.depth:][:n]
	if m.youngBlocks.start != nil {
		refs = m.youngBlocks.filter(refs, blockShift, 1)
	}
	refs = marks.filter(refs, 0, 0)
	if m.among.start != nil {
		refs = m.among.filter(refs, 0, 1)
	}
	pushed := 0
	shared := m.shared
	for _, ref := range refs {
		switch {
		case marks.has(ref): // It was there twice.
			continue
		case !shared:
			marks.set(ref)
		case !marks.claim(ref):
			continue
		}
		refs[pushed] = ref
		pushed++
	}
	m.depth += uintptr(pushed)
	m.marked += int64(pushed)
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

// scanSome scans objects until the stack is empty or a quantum is done. One batch is on its way from
// memory while the one before it is scanned.
func (m *marker) scanSome() {
	var first, second [batchSize]Ref
	batch, next := m.popBatch(first[:]), second[:0]
	for len(batch) > 0 {
		next = next[:0]
		if m.depth > 0 && m.work < quantum {
			next = m.popBatch(next[:batchSize])
			prefetch(m.heap.base, next)
		}
		m.ensureRoom()
		children, rest := m.readNear(batch)
		m.markAbove(children)
		for _, ref := range rest {
			m.scanRest(ref, m.heap.shapeOf(ref))
		}
		if len(next) == 0 && m.work < quantum {
			next = m.popBatch(next[:batchSize])
		}
		batch, next = next, batch
	}
}

func (m *marker) popBatch(room []Ref) []Ref {
	n := min(m.depth, batchSize)
	m.depth -= n
	m.work += int64(n)
	return room[:copy(room, m.stack[m.depth:][:n])]
}

// readNear copies the near fields and owners of some objects to the room above the stack. It leaves the
// objects that need more than that at the start of batch. It makes no calls, so that its state stays in
// registers, and is spared the checks of a race build, which have nothing to see here.
//
//go:norace
//go:nocheckptr
func (m *marker) readNear(batch []Ref) (children int, rest []Ref) {
	base, shapes := m.heap.base, m.heap.shapes.infos
	room := unsafe.Pointer(&m.stack[m.depth])
	count := 0
	left := 0
	for _, ref := range batch {
		object := unsafe.Add(base, uintptr(ref)<<RefShift)
		id := *(*ShapeID)(object)
		s := &shapes[id%MaxShapes]
		for near := s.near; near != 0; near &= near - 1 {
			*(*Ref)(unsafe.Add(room, count*RefSize)) = *(*Ref)(unsafe.Add(object, HeaderSize+bits.TrailingZeros64(near)*RefSize))
			count++
		}
		if s.owner != Null {
			*(*Ref)(unsafe.Add(room, count*RefSize)) = s.owner
			count++
		}
		if s.flags&^isArray != 0 || id-1 >= MaxShapes-1 {
			batch[left] = ref
			left++
		}
	}
	return count, batch[:left]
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
	moveRefs(unsafe.Pointer(&m.stack[m.depth]), unsafe.Pointer(unsafe.SliceData(slots)), len(slots))
	m.markAbove(len(slots))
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
