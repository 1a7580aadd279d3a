package thread

import (
	"time"

	"gojava/internal/sys/wakeup"
)

// Linux lets a thread that wakes up take the processor from one that has been computing. Go does not: while all
// its processors are busy it looks at sockets and timers, and pre-empts, only every 10 ms. So running threads do
// those jobs for it, at their polls.
const (
	pollsPerLook = 8 // A look reads the clock.
	timeSlice    = 250 * time.Microsecond
)

// giveWay wakes the threads whose waits are over, and yields if any has yet to get a processor.
func (t *Thread) giveWay() {
	r := t.registry
	now := r.age()
	if now-t.sliceStart < timeSlice || t.stopper {
		return
	}
	t.sliceStart = now
	if next := time.Duration(r.clock.next.Load()); next != 0 && next <= now {
		r.ringAlarms()
	}
	r.poller.Dispatch()
	if r.woken.Load() > 0 {
		t.Yield()
	}
}

// Poller returns what the threads wait for descriptors with. A Thread is a [wakeup.Sleeper].
func (t *Thread) Poller() *wakeup.Poller { return &t.registry.poller }
