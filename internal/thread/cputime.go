package thread

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A CPUTime is the processor time that has been used, in all and in user mode.
type CPUTime struct{ Total, User time.Duration }

// A cpuAccount keeps the CPU time of one thread.
//
// The kernel has clocks only for its own threads, among which a goroutine wanders. Pinning it to one
// makes each block and wake-up dearer, so that waits until somebody asks about the thread. Its time
// until then is its share of the process's, by how long it has been busy: outside Blocking. If the
// process has used 3 s while two threads were busy for 4 s and 2 s, they have used 2 s and 1 s.
type cpuAccount struct {
	// busy is the busy time so far. While that grows, the registry's age is subtracted from it,
	// which makes it negative, and lets others read it in one load.
	busy  atomic.Int64
	clock atomic.Pointer[cpuClock] // Nil until the first question.
}

// A cpuClock gives a thread's time as offset plus the time of the kernel thread that it is pinned to.
type cpuClock struct {
	offset CPUTime
	pinned kernelThread // Zero until the thread has noticed the question.
}

// age returns the time since the registry was made. It is above zero, and above any thread's busy time.
func (r *Registry) age() time.Duration { return time.Since(r.created) + 1 }

func (a *cpuAccount) pause(age time.Duration) { a.busy.Add(int64(age)) }

func (a *cpuAccount) resume(age time.Duration) {
	a.busy.Add(-int64(age))
	a.pinIfAsked()
}

func (a *cpuAccount) busyTime(age time.Duration) time.Duration {
	busy := time.Duration(a.busy.Load())
	if busy < 0 {
		return max(busy+age, 0)
	}
	return busy
}

// pinIfAsked pins the goroutine to its kernel thread if its CPU time has been asked for. The account's
// own thread calls it whenever it returns to work.
func (a *cpuAccount) pinIfAsked() {
	if clock := a.clock.Load(); clock != nil && clock.pinned == 0 {
		a.pin(clock.offset)
	}
}

// pin lasts until the thread exits.
func (a *cpuAccount) pin(used CPUTime) {
	runtime.LockOSThread()
	self := currentKernelThread()
	origin, _ := self.cpuTime() // It is alive.
	a.clock.Store(&cpuClock{CPUTime{used.Total - origin.Total, used.User - origin.User}, self})
}

// unpin gives the kernel thread back to Go, which would otherwise end it with the goroutine.
func (a *cpuAccount) unpin() {
	if clock := a.clock.Load(); clock != nil && clock.pinned != 0 {
		runtime.UnlockOSThread()
	}
}

// estimate returns the share of the process's time that falls to a thread.
func (r *Registry) estimate(t *Thread) CPUTime {
	age := r.age()
	process := ProcessCPUTime()
	all := time.Duration(r.busyOfExited.Load())
	for _, each := range r.All() {
		all += each.cpu.busyTime(age)
	}
	share := float64(t.cpu.busyTime(age)) / float64(max(all, process.Total, 1))
	return CPUTime{time.Duration(share * float64(process.Total)), time.Duration(share * float64(process.User))}
}

// CPUTimeOf returns the CPU time of any thread, or false if it has ended. It may be a safepoint.
func (t *Thread) CPUTimeOf(target *Thread) (CPUTime, bool) {
	account := &target.cpu
	if account.clock.Load() == nil && account.clock.CompareAndSwap(nil, &cpuClock{offset: t.registry.estimate(target)}) {
		if target != t && target.inJava.Load() {
			t.StopTheWorld(func() {}) // The target pins itself as it goes on.
		}
	}
	t.cpu.pinIfAsked()
	clock := account.clock.Load()
	if clock.pinned == 0 {
		return clock.offset, target.State() != Terminated
	}
	since, alive := clock.pinned.cpuTime()
	total := clock.offset.Total + since.Total
	return CPUTime{total, min(clock.offset.User+since.User, total)}, alive && target.State() != Terminated
}
