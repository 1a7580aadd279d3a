package thread

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestBusyTimeLeavesOutPauses(test *testing.T) {
	var a cpuAccount
	a.resume(10)
	a.pause(15)
	if got := a.busyTime(100); got != 5 {
		test.Errorf("while paused: %v", got)
	}
	a.resume(200)
	if got := a.busyTime(207); got != 12 {
		test.Errorf("while busy: %v", got)
	}
}

func TestCPUTimeGrowsOnlyInAThreadThatWorks(test *testing.T) {
	f := newFixture(test)
	var done atomic.Bool
	idler := f.start(func(t *Thread) { f.check(t.Park(0)) })
	worker := f.start(func(t *Thread) {
		for !done.Load() {
			t.Poll()
		}
	})
	f.awaitState(idler, Parked)
	idle, _ := f.main.CPUTimeOf(idler)
	first, _ := f.main.CPUTimeOf(worker)
	for last := first; last.Total < first.Total+20*time.Millisecond; {
		f.check(f.main.Sleep(time.Millisecond))
		now, alive := f.main.CPUTimeOf(worker)
		if !alive || now.Total < last.Total || now.User > now.Total {
			test.Errorf("the worker went from %+v to %+v, alive: %v", last, now, alive)
			break
		}
		last = now
	}
	if now, alive := f.main.CPUTimeOf(idler); now != idle || !alive {
		test.Errorf("a parked thread went from %+v to %+v, alive: %v", idle, now, alive)
	}
	done.Store(true)
	idler.Unpark()
	f.join()
	if _, alive := f.main.CPUTimeOf(worker); alive {
		test.Error("a thread that has ended has a time")
	}
}
