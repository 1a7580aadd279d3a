package heap

import (
	"time"
	"unsafe"
)

// A Cause is the reason for a collection, worded as -verbose:gc shows it.
type Cause string

// The causes of collections.
const (
	AllocationFailure Cause = "Allocation Failure"
	Explicit          Cause = "System.gc()"
	Metadata          Cause = "Metadata GC Threshold"
	LastResort        Cause = "Last ditch collection" // The only one that clears soft references.
	Inspection        Cause = "Heap Inspection Initiated GC"
	Diagnostic        Cause = "Diagnostic Command"
	Stress            Cause = "Stress"
)

// A Collection describes one that has just ended. Sizes are in bytes.
type Collection struct {
	Number        int64 // From 0.
	Cause         Cause
	Full          bool
	Concurrent    bool  // Whether it was the last pause of a full marking that ran beside the program.
	Before, After int64 // Stats.Used.
	Total         int64
	Pause         time.Duration
}

type request struct {
	cause Cause
	full  bool
	need  int64 // The size of the allocation that waits.

	// A minor collection may start a concurrent cycle, or complete one whatever work is left.
	startCycle, endCycle bool
}

// collectFor collects ever harder until take yields a cell of need bytes. The world is stopped.
func (h *Heap) collectFor(need int64, stressed bool, take func() Ref) Ref {
	b := &h.budget
	r := request{cause: AllocationFailure, need: need}
	switch {
	case b.externalDue():
		r.cause = Metadata
		r.endCycle = h.cycle.active
		r.full = !h.cycle.active && !h.prefersCycle()
		r.startCycle = !r.full
	case stressed:
		r = h.stress.next(need)
	default:
		if ref := take(); ref != Null { // Another thread has just collected.
			return ref
		}
		r.full = h.live() >= b.fullAt && !h.cycle.active && !h.prefersCycle()
	}
	h.collect(r)
	if h.cycle.active && !b.comfortable(need) {
		h.collect(request{cause: AllocationFailure, endCycle: true, need: need})
	}
	if !r.full && !b.comfortable(need) {
		h.collect(request{cause: AllocationFailure, full: true, need: need})
	}
	if b.comfortable(need) || b.fits(need) && !h.keptSoft {
		if ref := take(); ref != Null {
			return ref
		}
	}
	h.collect(request{cause: LastResort, full: true, need: need})
	if b.fits(need) {
		if ref := take(); ref != Null {
			return ref
		}
	}
	b.openReserve()
	return Null
}

// live returns the bytes that survived the last collection.
func (h *Heap) live() int64 { return h.small.live + h.large.live }

// collect runs one collection, and the share of a concurrent cycle that falls to it. The world is stopped.
func (h *Heap) collect(r request) {
	start := time.Now()
	record := Collection{Cause: r.cause, Before: h.budget.used.Load()}
	churn := h.large.allocated
	c, g := &h.cycle, &h.marking
	c.pause()
	cycleWasIdle := !c.hasWork()

	g.begin(h, h.marks, bitmap{}, r.cause == LastResort)
	if r.full {
		if c.active { // What died since it began would survive it.
			h.endCycle()
		}
		h.clearMarks()
	} else {
		h.gatherCards()
		g.youngBlocks = h.findYoungBlocks()
	}
	roots := g.own.markRoots(r.full)
	g.drain(unlimited)
	h.reclaim(g, r)
	g.end()
	if !r.full {
		h.budget.adaptYoung(g.work + int64(len(h.small.blocks)+len(h.large.objects))/2)
	}

	switch {
	case r.full:
	case !c.active:
		if r.startCycle || h.prefersCycle() && h.live() >= h.budget.cycleAt {
			h.startCycle(r.cause)
		}
	case c.advance(cycleWasIdle, r.endCycle):
		r.full = true
		record.Cause = c.cause
		record.Concurrent = true
		h.reclaim(&c.marking, r)
		h.endCycle()
	}
	h.budget.plan(h.live(), r, roots)
	h.trim(r, churn)
	c.resume()
	record.Full = r.full
	record.Pause = time.Since(start)
	h.record(record)
}

// reclaim frees what a marking has not reached, once it has no work left.
func (h *Heap) reclaim(g *marking, r request) {
	pending := g.processReferences(r.full)
	if g.marks != h.marks {
		h.adoptMarks(g.marks)
	}
	if r.full && h.stress.on() {
		h.verify()
	}
	h.options.World.SweepMonitors(h.marks.has)
	h.options.Hooks.Sweep(h.marks.has, r.full)
	if len(pending) > 0 {
		h.options.Hooks.Pending(pending)
	}
	h.sweepBlocks(r.full, r.cause == LastResort)
	h.sweepLarge()
}

// cachedMarks is how much of the heap has marks that are likely to be in the processor's cache.
const cachedMarks = 16 << 20

// findYoungBlocks returns a summary of where young objects are, if that is quicker to ask than the marks.
func (h *Heap) findYoungBlocks() bitmap {
	if h.small.live < cachedMarks && h.stress.collections%2 == 0 { // The stress setting tries both ways.
		return bitmap{}
	}
	if h.youngBlocks == nil {
		h.youngBlocks = make([]uint64, maxRegion/blockSize/64)
	}
	clear(h.youngBlocks)
	young := bitmap{unsafe.Pointer(&h.youngBlocks[0])}
	for _, id := range h.small.young {
		young.set(Ref(id))
	}
	for _, e := range h.large.objects {
		if ref := e.low.start(); !h.marks.has(ref) {
			young.set(ref >> blockShift)
		}
	}
	return young
}

// clearMarks makes every object young, for a full collection.
func (h *Heap) clearMarks() {
	if end := h.small.end(); end > blockUnits {
		clear(h.marks.words(blockUnits, end))
		h.cleanCards(blockUnits, end)
	}
	for _, e := range h.large.objects {
		h.marks.unset(e.low.start())
		h.cleanCards(e.low.start(), e.high.start())
	}
}

func (h *Heap) record(c Collection) {
	h.statsMu.Lock()
	s := &h.stats
	c.Number = s.MinorCount + s.FullCount
	if c.Full {
		s.FullCount++
		s.FullTime += c.Pause
	} else {
		s.MinorCount++
		s.MinorTime += c.Pause
	}
	h.statsMu.Unlock()
	if h.options.Log != nil {
		now := h.Stats()
		c.After, c.Total = now.Used, now.Total
		h.options.Log(c)
	}
}
