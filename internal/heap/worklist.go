package heap

import (
	"math/bits"
	"slices"
	"sync"
)

// A marking is one search for the live objects, which any number of markers carry out. It keeps the
// work that no marker has in hand, in three forms.
type marking struct {
	heap  *Heap
	marks bitmap // Where it records what it reaches.
	among bitmap // If there is one, objects without a bit in it are left out.
	// If there is one, it has a bit for each block's worth of the region in which an object may be unmarked.
	youngBlocks bitmap
	clearSoft   bool
	own         *marker // That of the thread which has stopped the world.

	mu      sync.Mutex
	packets [][]Ref    // Marked objects that are yet to be scanned.
	rescans []markWord // Marked objects that must be scanned again.
	slots   [][]Ref    // Runs of references in the heap.
	empty   [][]Ref    // Packets for reuse.
	idle    []*marker  // For helpers to use.

	discovered
	work   int64 // Objects scanned, some of them twice.
	marked int64
}

// A markWord is some of the objects that start within 64 units, as bits in a word of marks.
type markWord struct {
	start   Ref
	objects uint64
}

const (
	wordsPerTake = maxPush / 64

	// What stays between markings, so that a minor collection makes no garbage for Go's collector.
	keptPackets = 256
	keptEntries = 512 << 10
)

// begin readies a marking whose worklist is empty.
func (g *marking) begin(h *Heap, marks, among bitmap, clearSoft bool) {
	if g.own == nil {
		g.own = &marker{marking: g}
	}
	g.heap, g.marks, g.among, g.clearSoft = h, marks, among, clearSoft
	g.youngBlocks = bitmap{}
	g.work, g.marked, g.keptSoft = 0, 0, false
}

// end drops any work that is left, and the memory that a large marking needed.
func (g *marking) end() {
	clear(g.packets[:cap(g.packets)])
	g.packets, g.slots, g.rescans = emptied(g.packets), emptied(g.slots), emptied(g.rescans)
	g.weak, g.final, g.phantom = emptied(g.weak), emptied(g.final), emptied(g.phantom)
	g.empty = slices.Delete(g.empty, min(len(g.empty), keptPackets), len(g.empty))
}

func emptied[T any](list []T) []T {
	if cap(list) > keptEntries {
		return nil
	}
	return list[:0]
}

func (g *marking) hasWork() bool { return len(g.packets)+len(g.rescans)+len(g.slots) > 0 }

// hasSurplus reports whether there is enough work for a second marker. A linked list never gives it.
func (g *marking) hasSurplus() bool {
	return len(g.packets) > 1 || len(g.rescans) > 1 || len(g.slots) > 0 || len(g.packets) > 0 && len(g.packets[0]) >= minShared
}

// spill moves the oldest n entries of the stack to the worklist.
func (m *marker) spill(n uintptr) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for rest := m.stack[:n]; len(rest) > 0; {
		if len(m.empty) == 0 {
			m.empty = append(m.empty, make([]Ref, maxPush))
		}
		packet := append(pop(&m.empty)[:0], rest[:min(len(rest), maxPush)]...)
		m.packets = append(m.packets, packet)
		rest = rest[len(packet):]
	}
	m.depth = uintptr(copy(m.stack[:], m.stack[n:m.depth]))
}

// takeWork moves some work to an empty stack, or returns slots to scan. The caller holds mu, and
// knows that there is work.
func (m *marker) takeWork() (slots []Ref) {
	switch {
	case len(m.packets) > 0:
		packet := pop(&m.packets)
		m.depth = uintptr(copy(m.stack[:], packet))
		m.empty = append(m.empty, packet)
	case len(m.slots) > 0:
		slots = pop(&m.slots)
		if len(slots) > maxPush {
			m.slots = append(m.slots, slots[maxPush:])
			slots = slots[:maxPush]
		}
	default:
		kept := max(len(m.rescans)-wordsPerTake, 0)
		depth := 0
		for _, word := range m.rescans[kept:] {
			for objects := word.objects; objects != 0; objects &= objects - 1 {
				m.stack[depth] = word.start + Ref(bits.TrailingZeros64(objects))
				depth++
			}
		}
		m.rescans = m.rescans[:kept]
		m.depth = uintptr(depth)
	}
	return slots
}

// report hands what the marker has found to the marking. The caller holds mu.
func (m *marker) report() {
	m.absorb(&m.found)
	m.marking.marked += m.marked
	m.marked = 0
}
