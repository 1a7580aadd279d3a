package lang

import (
	"time"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// nanoTime makes System.nanoTime, which is CLOCK_MONOTONIC: processes compare it, and Random is
// seeded from it. Go reads that clock without a system call, but shows only differences.
func nanoTime() java.Native {
	var origin unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_MONOTONIC, &origin); err != nil {
		return native.Unsupported(throw.InternalError, "cannot read the monotonic clock: "+err.Error())
	}
	start := time.Now()
	return func(*java.Env, java.Args) (heap.Value, error) {
		return heap.Long(origin.Nano() + int64(time.Since(start))), nil
	}
}
