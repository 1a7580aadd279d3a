package sys

import _ "unsafe" // For go:linkname.

// MonotonicTime reads CLOCK_MONOTONIC in nanoseconds, without a system call. Package time reads that
// clock too, but shows only differences.
//
//go:linkname MonotonicTime runtime.nanotime
func MonotonicTime() int64
