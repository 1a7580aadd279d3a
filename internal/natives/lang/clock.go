package lang

import (
	"time"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/throw"
)

// nanoTime makes System.nanoTime, which is CLOCK_MONOTONIC: processes compare it, and Random is
// seeded from it. Go reads that clock without a system call, but shows only differences.
func nanoTime() java.Native {
	origin, err := sys.MonotonicTime()
	if err != nil {
		return native.Unsupported(throw.InternalError, "cannot read the monotonic clock: "+err.Error())
	}
	start := time.Now()
	return func(*java.Env, java.Args) (heap.Value, error) {
		return heap.Long(int64(origin + time.Since(start))), nil
	}
}
