package thread

import (
	"sync/atomic"
	"time"

	"gojava/internal/heap"
)

// A State is a set of JVMTI's thread state bits, as java.lang.Thread's threadStatus holds them.
type State int32

const (
	alive        State = 0x001
	indefinitely State = 0x010
	withTimeout  State = 0x020
	waiting      State = 0x080
)

// The states of a thread.
const (
	Terminated   State = 0x002
	Runnable           = alive | 0x004
	Blocked            = alive | 0x400
	Sleeping           = alive | waiting | withTimeout | 0x040
	Waiting            = alive | waiting | indefinitely | 0x100
	TimedWaiting       = alive | waiting | withTimeout | 0x100
	Parked             = alive | waiting | indefinitely | 0x200
	TimedParked        = alive | waiting | withTimeout | 0x200
)

// String words a state as a thread dump does.
func (s State) String() string {
	switch s {
	case Terminated:
		return "TERMINATED"
	case Runnable:
		return "RUNNABLE"
	case Blocked:
		return "BLOCKED (on object monitor)"
	case Sleeping:
		return "TIMED_WAITING (sleeping)"
	case Waiting:
		return "WAITING (on object monitor)"
	case TimedWaiting:
		return "TIMED_WAITING (on object monitor)"
	case Parked:
		return "WAITING (parking)"
	case TimedParked:
		return "TIMED_WAITING (parking)"
	}
	return "NEW"
}

// State returns the thread's state. Any goroutine may call it.
func (t *Thread) State() State { return State(t.state.Load()) }

// WaitingFor returns the object whose monitor the thread is blocked on or waits on, or Null.
// Any goroutine may call it.
func (t *Thread) WaitingFor() heap.Ref { return heap.Ref(t.waitingFor.Load()) }

// BlockedCount returns how often the thread has been Blocked. Any goroutine may call it.
func (t *Thread) BlockedCount() int64 { return t.blocked.Load() }

// WaitedCount returns how often it has waited, parked or slept. Any goroutine may call it.
func (t *Thread) WaitedCount() int64 { return t.waited.Load() }

// Delays are how long a thread has been Blocked, and how long it has waited, parked or slept.
type Delays struct{ Blocked, Waited time.Duration }

// Delays returns the thread's delays up to now. Others may call it while the world is stopped.
func (t *Thread) Delays() Delays {
	delays := t.delays
	if s := t.State(); s == Blocked {
		delays.Blocked += t.registry.age() - t.since
	} else if s&waiting != 0 {
		delays.Waited += t.registry.age() - t.since
	}
	return delays
}

// ResetDelays counts the delays afresh. Others may call it while the world is stopped.
func (t *Thread) ResetDelays() {
	t.delays = Delays{}
	t.since = t.registry.age()
}

// UseStatusField stores the thread's state at p, now and at every change, until Terminate or Exit.
// The object that holds p must stay reachable so long. The thread's creator may call it too.
func (t *Thread) UseStatusField(p *int32) {
	t.statusField.Store(p)
	if p != nil {
		atomic.StoreInt32(p, t.state.Load())
	}
}

// Terminate makes the state Terminated, and then lets go of the status field and interrupt flag.
// The VM calls it while it holds the monitor of the Thread object, before it wakes those that join.
func (t *Thread) Terminate() {
	t.setState(Terminated)
	t.statusField.Store(nil)
	t.interrupt.Store(nil)
}

func (t *Thread) setState(s State) {
	if old := t.State(); old == s || old == Terminated {
		return
	}
	t.delays = t.Delays()
	if s != Runnable {
		t.since = t.registry.age()
	}
	if s == Blocked {
		t.blocked.Add(1)
	} else if s&waiting != 0 {
		t.waited.Add(1)
	}
	t.state.Store(int32(s))
	if p := t.statusField.Load(); p != nil {
		atomic.StoreInt32(p, int32(s))
	}
}
