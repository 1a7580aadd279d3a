package heap

import (
	"bytes"
	"cmp"
	"slices"

	"gojava/internal/sys/pages"
)

const (
	pageSize  = 4 << 10
	pageUnits = pageSize >> RefShift
)

// A pageID is the position of a page in the region.
type pageID uint32

func (id pageID) start() Ref { return Ref(id) * pageUnits }

// An extent is the pages from low up to high.
type extent struct{ low, high pageID }

func (e extent) size() int64 { return int64(e.high-e.low) * pageSize }

// largeSpace holds the objects that are too big for a block, from the top of the region down.
type largeSpace struct {
	touched []byte // For each page, 1 unless it is known to be zero.
	floor   pageID // The lowest touched page.
	objects []extent
	gaps    []extent // Between objects, highest first.
	bottom  pageID   // The lowest page of any object.

	// No gap before firstFit[n] has n pages. That stays true, as only a collection enlarges gaps.
	firstFit [64]int

	live      int64 // Bytes in marked objects.
	allocated int64 // Bytes since the last collection.
	resident  int64 // Bytes in touched pages.
}

func (l *largeSpace) init(touched []byte) {
	l.touched, l.floor, l.bottom = touched, pageID(len(touched)), pageID(len(touched))
}

// spare returns the bytes of the free pages that are in memory.
func (l *largeSpace) spare() int64 { return l.resident - l.live - l.allocated }

// takeLarge returns zeroed whole pages, or Null if the budget or the region is used up.
func (h *Heap) takeLarge(size int64) Ref {
	e, stale := h.claimPages(size)
	for _, run := range stale {
		clear(h.words(run.low.start(), run.high.start()))
	}
	return e.low.start()
}

// claimPages also returns the parts that are not zero, so that they are cleared without the lock.
func (h *Heap) claimPages(size int64) (e extent, stale []extent) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if size > h.budget.room() {
		return extent{}, nil
	}
	l := &h.large
	e, ok := l.fit(pageID(size/pageSize), pageID(h.small.end()/pageUnits))
	if !ok {
		return extent{}, nil
	}
	h.budget.used.Add(size)
	l.allocated += size
	l.objects = append(l.objects, e)
	l.floor = min(l.floor, e.low)
	stale = l.touchedRuns(e, nil)
	for id := e.low; id < e.high; id++ {
		l.resident += int64(1-l.touched[id]) * pageSize
		l.touched[id] = 1
	}
	h.makeRoom(0)
	return e, stale
}

// fit takes the highest n free pages that are together and not below lowest.
func (l *largeSpace) fit(n, lowest pageID) (extent, bool) {
	hint := min(n, pageID(len(l.firstFit)-1))
	for i := l.firstFit[hint]; i < len(l.gaps); i++ {
		gap := &l.gaps[i]
		if gap.high-gap.low >= n {
			gap.high -= n
			return extent{gap.high, gap.high + n}, true
		}
		if i == l.firstFit[hint] && gap.high-gap.low < hint {
			l.firstFit[hint]++
		}
	}
	if l.bottom < lowest+n {
		return extent{}, false
	}
	l.bottom -= n
	return extent{l.bottom, l.bottom + n}, true
}

// touchedRuns appends the touched parts of e, lowest first.
func (l *largeSpace) touchedRuns(e extent, runs []extent) []extent {
	find := func(state byte) pageID {
		if i := bytes.IndexByte(l.touched[e.low:e.high], state); i >= 0 {
			return e.low + pageID(i)
		}
		return e.high
	}
	for e.low = find(1); e.low < e.high; e.low = find(1) {
		run := extent{e.low, find(0)}
		runs = append(runs, run)
		e.low = run.high
	}
	return runs
}

// sweepLarge frees the unmarked objects, and finds the gaps between the others.
func (h *Heap) sweepLarge() {
	l := &h.large
	l.objects = slices.DeleteFunc(l.objects, func(e extent) bool {
		dead := !h.marks.has(e.low.start())
		if dead && h.stress.on() {
			h.poison(e.low.start(), e.high.start())
		}
		return dead
	})
	slices.SortFunc(l.objects, func(a, b extent) int { return cmp.Compare(b.low, a.low) })
	l.gaps = l.gaps[:0]
	l.bottom = pageID(len(l.touched))
	l.live, l.allocated = 0, 0
	clear(l.firstFit[:])
	for _, e := range l.objects {
		if e.high < l.bottom {
			l.gaps = append(l.gaps, extent{e.high, l.bottom})
		}
		l.bottom = e.low
		l.live += e.size()
	}
}

// trimLarge gives the lowest free pages back to the system, until at most keep bytes are left.
func (h *Heap) trimLarge(keep int64) {
	l := &h.large
	if l.spare() <= keep {
		return
	}
	below := extent{l.floor, l.bottom}
	l.floor = l.bottom
	var runs []extent
	for _, gap := range append(l.gaps, below) {
		runs = l.touchedRuns(gap, runs[:0])
		for _, run := range slices.Backward(runs) {
			if kept := min(keep, run.size()) / pageSize; kept > 0 {
				keep -= kept * pageSize
				run.high -= pageID(kept)
				l.floor = min(l.floor, run.high)
			}
			pages.Discard(h.Pointer(run.low.start(), 0), uintptr(run.size()))
			clear(l.touched[run.low:run.high])
			l.resident -= run.size()
		}
	}
}
