package heap

import "sync/atomic"

const (
	minYoung    = 8 << 20 // Enough to boot and run a short program without collecting.
	minOldGain  = 4 << 20 // The least growth of old objects that is worth a full collection.
	minExternal = 4 << 20
	rootWeight  = 64 // Bytes of young budget per root, as every collection visits every root.
)

// A budget decides when to collect and when to give up. It counts bytes in cells, not in blocks,
// so scattered survivors do not count against -Xmx. Everything scales with the data that survived
// the last full collection: half as much is allocated between minor collections, and a full one
// comes when the old objects have doubled.
type budget struct {
	used  atomic.Int64
	limit atomic.Int64 // Allocation stops here and collects.

	external      atomic.Int64 // Noted since the last full collection.
	externalLimit atomic.Int64

	max, initial int64
	young        int64 // Allowed between collections.
	fullAt       int64 // The old bytes that call for a full collection.

	// Live data beyond ceiling is an OutOfMemoryError. The reserve above it keeps a nearly full
	// heap from collecting all the time, and each error opens half of what is left of it, so that
	// the error can be built and its handlers can run.
	ceiling int64
}

func (b *budget) init(maxSize, initial int64) {
	b.max, b.initial = maxSize, initial
	b.ceiling = b.normalCeiling()
	b.plan(0, 0, 0, true)
}

func (b *budget) normalCeiling() int64 { return b.max - max(b.max/32, 128<<10) }

func (b *budget) room() int64 { return b.limit.Load() - b.used.Load() }

func (b *budget) externalDue() bool { return b.external.Load() > b.externalLimit.Load() }

// plan sets the limits after a collection that left live bytes, for an allocation of need bytes.
func (b *budget) plan(live, need int64, roots int, full bool) {
	if full {
		b.young = max(minYoung, live/2, b.initial/4)
		b.fullAt = max(2*live, live+minOldGain, b.initial/2)
		b.external.Store(0)
		b.externalLimit.Store(max(minExternal, live))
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
