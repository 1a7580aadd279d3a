package lang

import (
	"time"

	"gojava/internal/heap"
	"gojava/internal/intrinsic"
	"gojava/internal/java"
	"gojava/internal/sys"
)

// nanoTime is CLOCK_MONOTONIC: processes compare it, and Random is seeded from it.
func nanoTime(*java.Env, java.Args) (heap.Value, error) { return heap.Long(sys.MonotonicTime()), nil }

func currentTimeMillis(*java.Env, java.Args) (heap.Value, error) {
	return heap.Long(time.Now().UnixMilli()), nil
}

func nanoTimeAdjustment(_ *java.Env, a java.Args) (heap.Value, error) {
	offsetInSeconds := a[0].Long()
	return heap.Long(intrinsic.NanosSince(offsetInSeconds)), nil
}
