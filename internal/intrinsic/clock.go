package intrinsic

import (
	"time"

	"gojava/internal/heap"
	"gojava/internal/object"
	"gojava/internal/sys"
)

func clockRows() []group {
	return []group{
		{"java/lang/System", []Row{
			{Method: "nanoTime()J", ID: CallsLeaf, Leaf: nanoTime},
			{Method: "currentTimeMillis()J", ID: CallsLeaf, Leaf: currentTimeMillis},
		}},
		{"jdk/internal/misc/VM", []Row{{Method: "getNanoTimeAdjustment(J)J", ID: CallsLeaf, Leaf: nanoTimeAdjustment}}},
	}
}

func nanoTime(*object.Mutator, Args) (heap.Value, bool) { return heap.Long(sys.MonotonicTime()), true }

func currentTimeMillis(*object.Mutator, Args) (heap.Value, bool) {
	return heap.Long(time.Now().UnixMilli()), true
}

func nanoTimeAdjustment(_ *object.Mutator, a Args) (heap.Value, bool) {
	offsetInSeconds := a[0].Long()
	return heap.Long(NanosSince(offsetInSeconds)), true
}

// NanosSince returns the nanoseconds since a second of the Unix epoch, or -1 if that is 2³² seconds away.
func NanosSince(second int64) int64 {
	now := time.Now()
	seconds := now.Unix() - second
	if seconds >= 1<<32 || seconds <= -1<<32 {
		return -1
	}
	return seconds*int64(time.Second) + int64(now.Nanosecond())
}
