package heap

import "time"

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
	Before, After int64 // Stats.Used.
	Total         int64
	Pause         time.Duration
}

type request struct {
	cause Cause
	full  bool
	need  int64 // The size of the allocation that waits.
}

// collectFor collects ever harder until take yields a cell of need bytes. The world is stopped.
func (h *Heap) collectFor(need int64, stressed bool, take func() Ref) Ref {
	b := &h.budget
	r := request{cause: AllocationFailure, full: h.live() >= b.fullAt, need: need}
	switch {
	case b.externalDue():
		r.cause, r.full = Metadata, true
	case stressed:
		h.stress.collections++
		r.cause, r.full = Stress, h.stress.collections%stressFullEvery == 0
	default:
		if ref := take(); ref != Null { // Another thread has just collected.
			return ref
		}
	}
	h.collect(r)
	if !r.full && !b.comfortable(need) {
		h.collect(request{cause: AllocationFailure, full: true, need: need})
	}
	if b.comfortable(need) || b.fits(need) && !h.marker.keptSoft {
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

// collect runs one collection. The world is stopped.
func (h *Heap) collect(r request) {
	start := time.Now()
	before := h.budget.used.Load()
	m := &h.marker
	m.begin(r.full, r.cause == LastResort)
	if r.full {
		h.clearMarks()
	} else {
		m.scanCards()
	}
	roots := m.markRoots(r.full)
	pending := m.processReferences(r.full)
	m.end()

	h.options.World.SweepMonitors(h.marks.has)
	h.options.Hooks.Sweep(h.marks.has, r.full)
	if len(pending) > 0 {
		h.options.Hooks.Pending(pending)
	}

	h.sweepBlocks(r.full, r.cause == LastResort)
	h.sweepLarge()
	h.budget.plan(h.live(), r.need, roots, r.full)
	h.trim(r)
	h.record(Collection{Cause: r.cause, Full: r.full, Before: before, Pause: time.Since(start)})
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

// maxSpareLarge is how much more than its budget a program that churns huge arrays may keep.
const maxSpareLarge = 64 << 20

// trim gives back the free memory that the program is not about to use again.
func (h *Heap) trim(r request) {
	b := &h.budget
	if r.cause == Explicit {
		h.trimBlocks(min(b.young, b.expected()))
		h.trimLarge(0)
		return
	}
	large := min(2*h.large.allocated, b.expected()+maxSpareLarge, b.max-h.live())
	h.trimLarge(large)
	h.trimBlocks(max(b.expected()-large, min(b.young, b.max-h.live()-large)))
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
