package heap

import "sync/atomic"

const (
	minYoung    = 8 << 20 // Enough to boot and run a short program without collecting.
	minOldGain  = 4 << 20 // The least growth of old objects that is worth a full collection.
	minExternal = 4 << 20
	rootWeight  = 64 // Bytes of young budget per root, as every collection visits every root.

	// The young budget follows the work of minor collections, which is counted in objects scanned.
	workWeight = 1024      // Bytes per unit of work, which a survivor causes again in each full collection.
	roomyYoung = 16 << 20  // What it may grow to for that, or half of the live data if that is more.
	maxYoung   = 128 << 20 // Bounds the pause if suddenly everything survives.
	pauseWork  = 1 << 20   // It shrinks to keep the work of one pause below this.

	footprintSlack = 4 << 20 // For the open blocks of all size classes.
)

// A budget decides when to collect and when to give up. It counts bytes in cells, not in blocks,
// so scattered survivors do not count against -Xmx. A full collection comes when the old objects
// have doubled. Minor ones are as frequent as their cost allows, since that saves memory and cache.
type budget struct {
	used  atomic.Int64
	limit atomic.Int64 // Allocation stops here and collects.

	external      atomic.Int64 // Noted since the last full collection.
	externalLimit atomic.Int64

	max, initial int64
	young        int64 // Allowed between collections.
	fullAt       int64 // The old bytes that call for a full collection.
	cycleAt      int64 // The same for a concurrent cycle, which must start before the heap is full.
	settled      int64 // The bytes that the last full collection left.

	// The limit on the memory that the heap keeps. There it gives back free pages, and then mixes size classes.
	footprint int64

	// Live data beyond ceiling is an OutOfMemoryError. The reserve above it keeps a nearly full
	// heap from collecting all the time, and each error opens half of what is left of it, so that
	// the error can be built and its handlers can run.
	ceiling int64
}

func (b *budget) init(maxSize, initial int64) {
	b.max, b.initial = maxSize, initial
	b.ceiling = b.normalCeiling()
	b.young = b.leastYoung()
	b.plan(0, request{full: true}, 0)
}

func (b *budget) normalCeiling() int64 { return b.max - max(b.max/32, 128<<10) }

func (b *budget) room() int64 { return b.limit.Load() - b.used.Load() }

func (b *budget) externalDue() bool { return b.external.Load() > b.externalLimit.Load() }

// maxFootprint is the most memory that the heap keeps while it has a choice.
func (b *budget) maxFootprint() int64 { return b.max + b.max/16 + footprintSlack }

func (b *budget) leastYoung() int64 { return max(minYoung, min(b.initial/4, maxYoung)) }

// adaptYoung follows a minor collection. The budget grows slowly, so that a short program stays small.
func (b *budget) adaptYoung(work int64) {
	most := min(max(roomyYoung, b.settled/2), b.max/4, maxYoung)
	wanted := max(min(work*workWeight, most), b.leastYoung())
	wanted = min(wanted, b.young*pauseWork/max(work, 1))
	b.young = max(min(max(wanted, b.young/2), b.young+b.young/4), minYoung)
}

// cycleDeadline returns the old bytes at which a concurrent cycle that starts now must be complete.
func (b *budget) cycleDeadline(live int64) int64 {
	return min(live+max(live/2, minCycleBytes), b.normalCeiling()-b.max/8)
}

// plan sets the limits after a collection that left live bytes.
func (b *budget) plan(live int64, r request, roots int) {
	need := r.need
	if r.full {
		b.settled = live
		b.fullAt = max(2*live, live+minOldGain, b.initial/2)
		b.cycleAt = min(b.fullAt, live+max((b.normalCeiling()-live)/2, minOldGain))
		b.external.Store(0)
		b.externalLimit.Store(max(minExternal, live))
	}
	if r.cause == Explicit {
		b.young = b.leastYoung()
	}
	b.young = max(b.young, int64(roots)*rootWeight)
	b.used.Store(live)
	if live+need <= b.normalCeiling() {
		b.ceiling = b.normalCeiling()
	}
	if !b.fits(need) {
		need = 0
	}
	b.allow(need)
	b.footprint = min(2*max(b.fullAt+b.young, b.limit.Load())+8*footprintSlack, b.maxFootprint())
}

// roomy returns the footprint up to which the heap grows rather than fill short holes.
func (b *budget) roomy() int64 {
	limit := b.limit.Load()
	return min(limit+max(b.young/2, (limit-b.young)/4), b.max-b.max/8, b.footprint-blockSize)
}

func (b *budget) allow(need int64) {
	b.limit.Store(min(b.used.Load()+need+b.young, (b.ceiling+b.max)/2))
}

// fits reports whether need more bytes may be live, just after a collection.
func (b *budget) fits(need int64) bool { return b.used.Load()+need <= b.ceiling }

// comfortable reports whether need more bytes fit with headroom, so that the next collection is not at once.
func (b *budget) comfortable(need int64) bool { return b.fits(need + min(b.young/2, b.max/16)) }

func (b *budget) openReserve() {
	b.ceiling = max(b.ceiling, (b.used.Load()+b.max)/2)
	b.allow(0)
}

// expected returns how many more bytes are likely to be in use before the next full collection.
func (b *budget) expected() int64 { return max(min(b.fullAt+b.young, b.max)-b.used.Load(), 0) }
