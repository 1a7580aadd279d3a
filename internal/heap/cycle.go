package heap

import "gojava/internal/sys/pages"

// A cycle is a full marking that runs beside the program, by incremental update. It needs no barrier
// beyond the cards, and none for reads.
//
// It marks in a bitmap of its own, and only among the old objects. No minor collection frees those,
// and their constructors' stores, which may have no barrier, came before a safepoint. Its markers run
// only between collections. Each minor collection passes on the dirty cards, so that an object that
// was changed after the cycle had reached it is scanned again. That also covers a young object that
// a marker met and left out: its holder's card was dirty, and it is old by the time of the second scan.
//
// The cycle ends just after a minor collection, when every live object is old and no card is dirty.
// If marking from the roots then runs out of work, all that is reachable has been reached, and the
// cycle's bitmap is copied over the marks.
//
// Say that a root holds A and B, B holds C, and the cycle has scanned A but not yet B:
//
//	the program   moves C from B to A, and so dirties the card of A
//	the cycle     scans B, and runs out of work without having seen C
//	a minor       finds the card, and A marked by the cycle, so it puts A on the cycle's worklist
//	the end       scans A again, and marks C
type cycle struct {
	marking
	active bool
	cause  Cause
	crew   *crew // While its markers run.

	// The pace: all objects are to be marked before the old bytes have grown from start to deadline.
	objects         int64
	start, deadline int64
}

const (
	// minCycleBytes of old objects take about as long to mark as a long minor collection.
	minCycleBytes = 64 << 20
	// maxCycleWork bounds what a cycle adds to the pause of a minor collection, until the deadline.
	maxCycleWork = 2 * pauseWork
)

// prefersCycle reports whether the next full marking should run beside the program.
func (h *Heap) prefersCycle() bool { return h.options.Processors > 1 && h.live() >= minCycleBytes }

// startCycle follows a minor collection.
func (h *Heap) startCycle(cause Cause) {
	c := &h.cycle
	c.begin(h, c.marks, h.marks, false)
	c.active, c.cause = true, cause
	c.objects = int64(h.marks.count(blockUnits, h.small.end()+1))
	c.start, c.deadline = h.live(), h.budget.cycleDeadline(h.live())
	h.budget.external.Store(0)
	if size := uintptr(h.small.end()) / 8; size > hugePage {
		pages.AdviseHuge(c.marks.start, size&^(pageSize-1), true)
		pages.AdviseHuge(h.marks.start, size&^(pageSize-1), true)
	}
	c.marks.set(Null)
	c.own.markRoots(true)
	c.drain(0)
}

// advance follows each later minor collection, and reports whether the marking is complete. It marks
// with the world stopped if the markers had run out of work, so that little is left, or if they are
// behind. A forced cycle completes.
func (c *cycle) advance(wasIdle, forced bool) bool {
	old := c.heap.live()
	var credit int64
	switch {
	case forced || old >= c.deadline:
		credit = unlimited
	case wasIdle:
		credit = maxCycleWork
	default:
		due := float64(c.objects) * float64(old-c.start) / float64(c.deadline-c.start)
		credit = min(int64(due)-c.marked, maxCycleWork)
	}
	if credit <= 0 {
		return false
	}
	c.own.markRoots(true)
	return c.drain(credit)
}

// resume lets the markers of an active cycle run beside the program, on a quarter of the processors.
func (c *cycle) resume() {
	if c.active {
		markers := min((c.heap.options.Processors+2)/4, maxMarkers)
		c.crew = c.newCrew(markers, unlimited)
		c.crew.hire(markers)
	}
}

// pause returns when no marker runs.
func (c *cycle) pause() {
	if running := c.crew; running != nil {
		c.crew = nil
		running.dismiss()
	}
}

// adoptMarks makes the marks those of a complete cycle. It copies them, as machine code knows their address.
func (h *Heap) adoptMarks(reached bitmap) {
	copy(h.marks.words(0, h.small.end()), reached.words(0, h.small.end()))
	for _, e := range h.large.objects {
		if ref := e.low.start(); !reached.has(ref) {
			h.marks.unset(ref)
		}
	}
}

// endCycle clears the cycle's bitmap for the next one.
func (h *Heap) endCycle() {
	c := &h.cycle
	c.active = false
	c.end()
	c.marks.discard(0, h.End())
}
