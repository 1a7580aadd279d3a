package heap

import (
	"fmt"
	"math/bits"
	"unsafe"

	"gojava/internal/sys/pages"
)

// A marker finds the live objects. An object is marked when it is pushed, so the stack, which is
// mapped with room for every object, cannot overflow.
type marker struct {
	heap  *Heap
	stack []Ref
	depth uintptr
	references
}

// keptStack is the number of entries of the stack that stay in memory between collections.
const keptStack = 64 << 10

func (m *marker) init(h *Heap, stack unsafe.Pointer, size uintptr) {
	m.heap = h
	m.stack = unsafe.Slice((*Ref)(stack), size/RefSize)
}

func (m *marker) begin(full, clearSoft bool) {
	m.clearSoft = clearSoft
	m.keptSoft = m.keptSoft && !full
}

func (m *marker) end() {
	if rest := m.stack[keptStack:]; rest[0] != Null {
		pages.Discard(unsafe.Pointer(&rest[0]), uintptr(len(rest))*RefSize)
	}
}

func (m *marker) mark(ref Ref) {
	if marks := m.heap.marks; !marks.has(ref) {
		marks.set(ref)
		m.stack[m.depth] = ref
		m.depth++
	}
}

// markRoots marks all that is strongly reachable, and returns the number of roots.
func (m *marker) markRoots(full bool) (roots int) {
	h := m.heap
	visit := func(ref Ref) {
		roots++
		m.mark(ref)
	}
	h.options.Hooks.Roots(visit)
	h.options.World.Threads(full, func(a *Allocator) {
		a.Release()
		a.roots(visit)
	}, visit)
	m.drain()
	return roots
}

// batchSize objects are taken off the stack together, so that their cache misses overlap.
const batchSize = 32

type batchEntry struct {
	ref Ref
	id  ShapeID
}

// drain scans objects until the stack is empty.
func (m *marker) drain() {
	var batch [batchSize]batchEntry
	for m.depth > 0 {
		for _, object := range batch[:m.drainPlain(&batch)] {
			m.scanRest(object.ref, m.shapeOf(object.ref))
		}
	}
}

// drainPlain scans the near fields of objects until the stack is empty or some objects need more
// than that. It leaves those in batch, and returns their number. It makes no calls, so that its
// state stays in registers, and is spared the checks of a race build, which have nothing to see here.
//
//go:norace
//go:nocheckptr
func (m *marker) drainPlain(batch *[batchSize]batchEntry) (rest int) {
	base, marks, shapes := m.heap.base, m.heap.marks, m.heap.shapes.infos
	stack, depth := unsafe.Pointer(unsafe.SliceData(m.stack)), m.depth
	for depth > 0 && rest == 0 {
		n := min(depth, batchSize)
		depth -= n
		for i := range n {
			ref := *(*Ref)(unsafe.Add(stack, (depth+i)*RefSize))
			batch[i] = batchEntry{ref, *(*ShapeID)(unsafe.Add(base, uintptr(ref)<<RefShift))}
		}
		for _, object := range batch[:n] {
			s := &shapes[object.id%MaxShapes]
			fields := unsafe.Add(base, uintptr(object.ref)<<RefShift+HeaderSize)
			for near := s.near; near != 0; near &= near - 1 {
				child := *(*Ref)(unsafe.Add(fields, bits.TrailingZeros64(near)*RefSize))
				if !marks.has(child) {
					marks.set(child)
					*(*Ref)(unsafe.Add(stack, depth*RefSize)) = child
					depth++
				}
			}
			if s.flags&^isArray != 0 || !marks.has(s.owner) || object.id-1 >= MaxShapes-1 {
				batch[rest] = object
				rest++
			}
		}
	}
	m.depth = depth
	return rest
}

func (m *marker) scan(ref Ref, s *shapeInfo) {
	for near := s.near; near != 0; near &= near - 1 {
		m.mark(m.heap.Load(ref, HeaderSize+Offset(bits.TrailingZeros64(near))*RefSize))
	}
	m.scanRest(ref, s)
}

func (m *marker) scanRest(ref Ref, s *shapeInfo) {
	h := m.heap
	m.mark(s.owner)
	if s.flags&isRefArray != 0 {
		m.markAll(Elements[Ref](h, ref))
	}
	if s.flags&hasTail != 0 {
		m.markAll(unsafe.Slice((*Ref)(h.Pointer(ref, s.size)), *Field[int32](h, ref, s.tailCount)))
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

//go:norace
//go:nocheckptr
func (m *marker) markAll(refs []Ref) {
	marks, stack, depth := m.heap.marks, m.stack, m.depth
	for _, ref := range refs {
		if !marks.has(ref) {
			marks.set(ref)
			stack[depth] = ref
			depth++
		}
	}
	m.depth = depth
}

// shapeOf returns the shape of an object, and catches most references to freed memory.
func (m *marker) shapeOf(ref Ref) *shapeInfo {
	id := m.heap.ShapeOf(ref)
	if id-1 >= MaxShapes-1 {
		panic(strayRef{ref, id})
	}
	return m.heap.shapes.at(id)
}

// A strayRef is the panic for a reference to no object, the sign of a missing root or barrier.
type strayRef struct {
	ref Ref
	id  ShapeID
}

func (s strayRef) Error() string {
	return fmt.Sprintf("heap: reference %#x is to no object: its shape is %#x", s.ref, s.id)
}
