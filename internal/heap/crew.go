package heap

import (
	"math"
	"sync"
	"sync/atomic"
)

const (
	unlimited  = math.MaxInt64 / 2 // As an amount of work.
	maxMarkers = 8
	// soloWork is done before helpers are called, as waking them takes about a tenth of that time.
	soloWork  = 32 << 10
	minShared = 2 * batchSize // The least depth of a stack that is worth splitting.
)

// A crew is the markers that work on a marking until it is done or their credit is spent. Nobody
// waits for a helper that has yet to get a processor: it finds the crew's work over, and ends.
type crew struct {
	marking *marking
	shared  bool
	credit  atomic.Int64
	hungry  atomic.Bool // Whether a marker waits for work.

	// The marking's lock guards these.
	changed sync.Cond
	busy    int // The markers that have work in hand.
	over    bool
	failure any // What a helper panicked with.
}

func (g *marking) newCrew(markers int, credit int64) *crew {
	c := &crew{marking: g, shared: markers > 1, changed: sync.Cond{L: &g.mu}}
	c.credit.Store(credit)
	return c
}

// drain marks until nothing is left or about limit objects have been scanned, and reports whether
// nothing is left. The world is stopped.
func (g *marking) drain(limit int64) bool {
	solo := int64(soloWork)
	markers := min(g.heap.options.Processors, maxMarkers)
	if g.heap.stress.on() {
		solo = 1
	}
	limit += g.work
	for first := true; first || g.hasWork() && g.work < limit; first = false {
		switch {
		case markers <= 1:
			g.run(1, limit-g.work)
		case first || !g.hasSurplus():
			g.run(1, min(limit-g.work, solo))
		default:
			g.run(markers, limit-g.work)
		}
	}
	return !g.hasWork()
}

func (g *marking) run(markers int, credit int64) {
	c := g.newCrew(markers, credit)
	c.busy = 1
	c.hire(markers - 1)
	c.serve(g.own)
	c.dismiss()
	g.own.shared = false
}

// hire starts helpers.
func (c *crew) hire(helpers int) {
	for range helpers {
		go func() {
			defer c.fail()
			if m := c.join(); m != nil {
				c.serve(m)
			}
		}()
	}
}

// fail, when deferred, leaves a helper's panic to the thread that collects, which can report it.
func (c *crew) fail() {
	if failure := recover(); failure != nil {
		c.marking.mu.Lock()
		defer c.marking.mu.Unlock()
		c.failure, c.over = failure, true
		c.busy--
		c.changed.Broadcast()
	}
}

// dismiss returns when all work that is left is on the worklist, and no helper will touch it again.
func (c *crew) dismiss() {
	c.credit.Store(0)
	c.marking.mu.Lock()
	defer c.marking.mu.Unlock()
	c.over = true
	c.changed.Broadcast()
	for c.busy > 0 {
		c.changed.Wait()
	}
	if failure := c.failure; failure != nil {
		c.failure = nil
		panic(failure)
	}
}

// serve has a marker, which counts as busy, work until the crew's work is over.
func (c *crew) serve(m *marker) {
	m.shared = c.shared
	for done := int64(0); ; done = c.charge(m) {
		for m.depth > 0 && c.credit.Load() > 0 {
			m.scanSome()
			done += c.charge(m)
			if c.hungry.Load() {
				c.feed(m)
			}
		}
		if m.depth > 0 {
			m.spill(m.depth)
		}
		slots, found := c.next(m, done)
		if !found {
			return
		}
		m.scanSlots(slots)
	}
}

// join returns a marker for a helper, or nil if it comes too late.
func (c *crew) join() *marker {
	g := c.marking
	g.mu.Lock()
	defer g.mu.Unlock()
	if c.over {
		return nil
	}
	c.busy++
	if len(g.idle) == 0 {
		return &marker{marking: g}
	}
	return pop(&g.idle)
}

func (c *crew) charge(m *marker) int64 {
	work := m.work
	m.work = 0
	c.credit.Add(-work)
	return work
}

// feed wakes the markers that wait, if there is work for them.
func (c *crew) feed(m *marker) {
	if m.depth >= minShared {
		m.spill(m.depth / 2)
	}
	c.marking.mu.Lock()
	defer c.marking.mu.Unlock()
	if c.marking.hasWork() {
		c.hungry.Store(false)
		c.changed.Broadcast()
	}
}

// next finds work for a marker with an empty stack, and waits for it while others might make more.
// If it finds none, the marker has left the crew.
func (c *crew) next(m *marker, done int64) (slots []Ref, found bool) {
	g := c.marking
	g.mu.Lock()
	defer g.mu.Unlock()
	g.work += done
	m.report()
	c.busy--
	for !c.over && c.credit.Load() > 0 {
		if g.hasWork() {
			c.busy++
			return m.takeWork(), true
		}
		if c.busy == 0 {
			break
		}
		c.hungry.Store(true)
		c.changed.Wait()
	}
	c.over = true
	c.changed.Broadcast()
	if m != g.own {
		g.idle = append(g.idle, m)
	}
	return nil, false
}
