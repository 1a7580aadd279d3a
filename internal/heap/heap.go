package heap

import (
	"fmt"
	"sync"
	"time"
	"unsafe"

	"gojava/internal/sys"
)

// Hooks are how the collector reaches the VM. All are called with the world stopped, and must not
// allocate objects or wait for a lock that a thread may hold at a safepoint.
type Hooks interface {
	// Roots reports the roots that belong to no thread. It may report Null.
	Roots(visit func(Ref))
	// Sweep follows all marking, and lets the VM forget the objects that it holds weakly.
	// After a minor collection, whatever survived an earlier one is live.
	Sweep(live func(Ref) bool, full bool)
	// Pending passes on the References to enqueue, if there are any; the slice is only lent.
	// Their referents have been cleared, except that a Final reference's is kept alive.
	// A Final reference is reported once, and is strong from then on.
	Pending(references []Ref)
}

// A World is the threads that use a heap. Its methods are called with the world stopped.
type World interface {
	// Threads reports every allocator, and the threads' roots. Unless all is set, it may leave out those of a
	// thread that has not run since the last such call, which must therefore have made them old.
	Threads(all bool, allocator func(*Allocator), root func(Ref))
	// SweepMonitors frees the monitors of dead objects.
	SweepMonitors(live func(Ref) bool)
}

// Options configure a Heap. Hooks and World are required.
type Options struct {
	Max     int64 // -Xmx. Zero means a quarter of sys.MachineMemory.
	Initial int64 // -Xms, which makes collections rarer while the heap is below it.
	// Processors is how many threads may mark. With two or more, a large heap is marked beside the program.
	Processors int
	Hooks      Hooks
	World      World
	Log        func(Collection) // If not nil, called after each collection, with the world stopped.
}

// A Heap is the memory of one VM.
type Heap struct {
	base    unsafe.Pointer
	marks   bitmap
	shapes  shapeTable
	options Options
	mapping []byte
	serials serials
	_       [64]byte // Keeps what every thread reads off the cache lines that allocation writes.

	// Allocating threads hold mu, and never across a safepoint. So the collector needs no lock.
	mu     sync.Mutex
	small  smallSpace
	large  largeSpace
	budget budget
	stress stress
	huge   bool // Whether the region may get huge pages.

	marking     marking // Of the collections that stop the world throughout.
	cycle       cycle
	youngBlocks []uint64 // For findYoungBlocks.
	keptSoft    bool     // Whether clearing soft references might free something.
	// The Final references that have been reported. JDK releases record that differently.
	reported map[Ref]struct{}

	statsMu sync.Mutex
	stats   Stats
}

// Stats are a heap's figures. Sizes are in bytes.
type Stats struct {
	Max   int64 // The limit.
	Total int64 // What may be used before the next collection, and at least Options.Initial.
	Used  int64 // Cells that survived the last collection or were handed to threads since.

	MinorCount, FullCount int64
	MinorTime, FullTime   time.Duration
}

// New reserves the address space of a heap, and touches next to none of it.
func New(options Options) (*Heap, error) {
	wanted := options.Max
	left := sys.AddressSpaceLeft()
	if options.Max == 0 {
		options.Max = max(min(sys.MachineMemory(), left)/4, options.Initial)
	}
	smallest := regionHolding(max(wanted, options.Initial))
	for region := regionFor(options.Max, left); ; region = max(region/2&^(hugePage-1), smallest) {
		h := &Heap{options: options}
		h.options.Max = max(min(options.Max, region-region/16), minMax)
		h.options.Initial = min(options.Initial, h.options.Max)
		err := h.reserve(uintptr(region))
		if err == nil {
			h.budget.init(h.options.Max, h.options.Initial)
			return h, nil
		}
		if region <= smallest {
			return nil, fmt.Errorf("could not reserve enough space for the object heap: %w", err)
		}
	}
}

// Stats returns the heap's figures. Any goroutine may call it, at any time.
func (h *Heap) Stats() Stats {
	h.statsMu.Lock()
	s := h.stats
	h.statsMu.Unlock()
	s.Max, s.Used = h.options.Max, h.budget.used.Load()
	s.Total = min(max(h.budget.limit.Load(), s.Used, h.options.Initial), s.Max)
	return s
}

// NoteExternal records memory on Go's heap that only a full collection can release, such as the
// metadata of a class that may be unloaded. Enough of it makes a later allocation collect.
func (h *Heap) NoteExternal(bytes int64) { h.budget.external.Add(bytes) }
