package thread

import (
	"container/heap"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"gojava/internal/sys/wakeup"
)

const (
	// shortestWait is what Linux adds to each timed wait under java. Loops that park for a nanosecond
	// count on it to keep them from spinning.
	shortestWait = 50 * time.Microsecond
	// Go's timers are up to a millisecond late in an idle process, which matters to a wait below sharpWait.
	sharpWait = 20 * time.Millisecond
)

// An alarm signals its thread when a timed wait is over.
type alarm struct {
	rung  atomic.Bool
	isSet bool  // Until it is cancelled, even if it has rung. Only its thread uses this.
	index int32 // In the clock's heap.
}

// A clock rings the alarms in the order of their deadlines, which are ages of the registry.
//
// Its one timer is set for the earliest deadline, or for that of an alarm that has since been cancelled. So
// a thread that is usually woken before its timeout seldom touches the timer.
type clock struct {
	mu     sync.Mutex
	alarms byDeadline
	next   atomic.Int64 // The age at which the timer fires, or zero. It changes under the mutex.
	timer  *time.Timer
	nudge  wakeup.Nudge
}

func (t *Thread) setAlarm(timeout time.Duration) {
	r := t.registry
	c := &r.clock
	now := r.age()
	deadline := now + min(max(timeout, shortestWait), math.MaxInt64-now)
	t.alarm.isSet = true
	c.mu.Lock()
	defer c.mu.Unlock()
	t.alarm.index = int32(len(c.alarms))
	c.alarms = append(c.alarms, pendingAlarm{deadline, t}) // The heap's Push would allocate.
	heap.Fix(&c.alarms, int(t.alarm.index))
	if next := time.Duration(c.next.Load()); next == 0 || deadline < next {
		r.setTimer(deadline, now)
	}
}

// cancelAlarm leaves the alarm neither set nor rung.
func (t *Thread) cancelAlarm() {
	if !t.alarm.isSet {
		return
	}
	t.alarm.isSet = false
	if t.alarm.rung.Swap(false) {
		return
	}
	c := &t.registry.clock
	c.mu.Lock()
	defer c.mu.Unlock()
	if !t.alarm.rung.Swap(false) {
		heap.Remove(&c.alarms, int(t.alarm.index))
	}
}

func (r *Registry) setTimer(deadline, now time.Duration) {
	c := &r.clock
	wait := deadline - now
	c.next.Store(int64(deadline))
	if c.timer == nil {
		c.timer = time.AfterFunc(wait, r.ringAlarms)
	} else {
		c.timer.Reset(wait)
	}
	if wait < sharpWait {
		c.nudge.After(wait)
	}
}

// ringAlarms signals outside the mutex, a few at a time, as the first to wake soon want it.
func (r *Registry) ringAlarms() {
	var room [32]*Thread
	rung := 0
	for more := true; more; {
		due := r.takeDue(room[:0])
		for _, t := range due {
			t.Signal()
		}
		rung += len(due)
		more = len(due) == len(room)
	}
	if rung > 1 {
		go func() {}() // Go runs the newest goroutine first, and the others in order. This takes that place.
	}
}

// takeDue rings the alarms that are due, and appends their threads to a list, as far as it has room.
// If that is all of them, it sets the timer for the rest.
func (r *Registry) takeDue(due []*Thread) []*Thread {
	c := &r.clock
	c.mu.Lock()
	defer c.mu.Unlock()
	now := r.age()
	for len(c.alarms) > 0 && c.alarms[0].deadline <= now {
		t := heap.Pop(&c.alarms).(*Thread)
		t.alarm.rung.Store(true)
		due = append(due, t)
		if len(due) == cap(due) {
			return due
		}
	}
	c.next.Store(0)
	if len(c.alarms) > 0 {
		r.setTimer(c.alarms[0].deadline, now)
	}
	return due
}

type pendingAlarm struct {
	deadline time.Duration
	thread   *Thread
}

// byDeadline implements [heap.Interface].
type byDeadline []pendingAlarm

func (h byDeadline) Len() int { return len(h) }

func (h byDeadline) Less(i, j int) bool { return h[i].deadline < h[j].deadline }

func (h byDeadline) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].thread.alarm.index, h[j].thread.alarm.index = int32(i), int32(j)
}

func (h *byDeadline) Push(x any) { *h = append(*h, x.(pendingAlarm)) }

func (h *byDeadline) Pop() any {
	last := len(*h) - 1
	t := (*h)[last].thread
	(*h)[last] = pendingAlarm{}
	*h = (*h)[:last]
	return t
}
