package thread

import (
	"time"

	"golang.org/x/sys/unix"
)

// A kernelThread is the ID of one.
type kernelThread int32

func currentKernelThread() kernelThread { return kernelThread(unix.Gettid()) }

// cpuTime returns false if the thread has ended.
func (id kernelThread) cpuTime() (CPUTime, bool) {
	const perThread = 4
	return readCPUClocks(^int32(id)<<3 | perThread)
}

// ProcessCPUTime returns the CPU time of the whole process.
func ProcessCPUTime() CPUTime {
	const ownProcess = 0
	used, _ := readCPUClocks(^ownProcess << 3) // It is alive.
	return used
}

// readCPUClocks reads two clocks of a process or thread. Linux names one by the complement of its
// owner's ID, followed by a bit for threads and two for the kind, as clock_getcpuclockid(3) does.
func readCPUClocks(owner int32) (CPUTime, bool) {
	const userMode, scheduled = 1, 2
	var user, total unix.Timespec
	if unix.ClockGettime(owner|userMode, &user) != nil || unix.ClockGettime(owner|scheduled, &total) != nil {
		return CPUTime{}, false
	}
	return CPUTime{time.Duration(total.Nano()), time.Duration(min(user.Nano(), total.Nano()))}, true
}
