package management

import (
	"runtime"
	"sync"

	"golang.org/x/sys/unix"

	"gojava/internal/interp"
)

// A cpuTime is in nanoseconds.
type cpuTime struct{ total, user int64 }

// threadClocks measure the CPU time of Java threads. Goroutines have no clocks, so a thread that
// asks gets a system thread to itself from then on, and its time counts from that moment.
type threadClocks struct {
	origins sync.Map // From a Java thread's serial number to a cpuTime.
}

func (c *threadClocks) read(t *interp.Thread) cpuTime {
	serial := t.Object(t.Self, threadClass).Long("eetop")
	stored, known := c.origins.Load(serial)
	if !known {
		runtime.LockOSThread()
		stored = systemThreadTime()
		c.origins.Store(serial, stored)
		runtime.AddCleanup(t, func(serial int64) { c.origins.Delete(serial) }, serial)
	}
	origin, _ := stored.(cpuTime)
	now := systemThreadTime()
	total := now.total - origin.total
	return cpuTime{total, min(now.user-origin.user, total)}
}

func systemThreadTime() cpuTime {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_THREAD, &usage) // It fails only for bad arguments.
	return cpuTime{readClock(unix.CLOCK_THREAD_CPUTIME_ID), usage.Utime.Nano()}
}

func processTime() int64 { return readClock(unix.CLOCK_PROCESS_CPUTIME_ID) }

func readClock(id int32) int64 {
	var now unix.Timespec
	if unix.ClockGettime(id, &now) != nil {
		return unknown
	}
	return now.Nano()
}
