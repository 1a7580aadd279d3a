package logging

import "golang.org/x/sys/unix"

func threadID() int { return unix.Gettid() }

// monotonicNanos reads the clock of System.nanoTime.
func monotonicNanos() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // It fails only for a clock that Linux lacks.
	return now.Nano()
}
