package tracker

import (
	"sync"
	"time"

	"gojava/internal/class"
	"gojava/internal/loader"
	"gojava/internal/thread"
	"gojava/internal/trace"
)

// This file finds threads that wait for each other's class initialisation. A thread dump shows them as
// runnable, and finds no deadlock, as they wait for no monitor.
//
// Each class in initialisation points to its thread, and each waiting thread to a class. The thread that
// closes a cycle finds it by following these from the class that it is about to wait for.

// stallTime is how long a thread waits for a class before an idle initialiser is worth a report.
const stallTime = 3 * time.Second

// initializers is the graph of waits.
type initializers struct {
	report func(trace.Deadlock) // Nil if nobody asks.

	mu      sync.Mutex
	running map[*class.Class]*initializer
	waiting map[*Follower]*wait
}

type initializer struct {
	*Follower
	thread   string
	reported bool
}

type wait struct {
	trace.Wait
	class *class.Class
	timer *time.Timer
}

// OnDeadlock sets the function that is told of deadlocks, on any goroutine. No Java code may have run.
func (tr *Tracker) OnDeadlock(report func(trace.Deadlock)) {
	all := &tr.initializers
	all.report = report
	all.running = map[*class.Class]*initializer{}
	all.waiting = map[*Follower]*wait{}
}

func (f *Follower) noteInitializer(e loader.Event) {
	all := &f.tracker.initializers
	if all.report == nil {
		return
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if e.Kind == trace.Init {
		all.running[e.About.Class] = &initializer{Follower: f, thread: f.env.Name()}
	} else {
		delete(all.running, e.About.Class)
	}
}

// BeginWait implements [loader.Observer].
func (f *Follower) BeginWait(c *class.Class, why loader.Why) {
	all := &f.tracker.initializers
	if all.report == nil {
		return
	}
	w := &wait{class: c, Wait: trace.Wait{Thread: f.env.Name(), Class: party(c.Subject()), Cause: cause(trace.Init, why, f.responsibleFrame(why))}}
	all.mu.Lock()
	all.waiting[f] = w
	w.timer = time.AfterFunc(stallTime, func() { all.checkStall(f, w) })
	waits, last := all.chain(f)
	all.mu.Unlock()
	if last != nil && last.Follower == f {
		all.report(trace.Deadlock{Waits: waits, Cycle: true})
	}
}

// EndWait implements [loader.Observer].
func (f *Follower) EndWait() {
	all := &f.tracker.initializers
	if all.report == nil {
		return
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	all.waiting[f].timer.Stop()
	delete(all.waiting, f)
}

// chain follows the waits from a thread, to a holder that is that thread or waits for no class. The holder
// is nil if the chain is dissolving, or runs into a cycle of other threads.
func (all *initializers) chain(first *Follower) (waits []trace.Wait, last *initializer) {
	for w := all.waiting[first]; len(waits) < len(all.waiting); w = all.waiting[last.Follower] {
		last = all.running[w.class]
		if last == nil {
			break
		}
		w.Holder = last.thread
		waits = append(waits, w.Wait)
		if last.Follower == first || all.waiting[last.Follower] == nil {
			return waits, last
		}
	}
	return nil, nil
}

// checkStall reports a wait whose class's initialiser is itself waiting without a time limit, as one does
// that joins a thread or runs a parallel stream. Whether that can end, only the program knows.
func (all *initializers) checkStall(f *Follower, w *wait) {
	all.mu.Lock()
	var stalled []trace.Wait
	if all.waiting[f] == w {
		switch waits, last := all.chain(f); {
		case last == nil || last.reported || last.Follower == f:
		case isIdle(last.env.State()):
			last.reported = true
			stalled = waits
		default:
			w.timer.Reset(stallTime)
		}
	}
	all.mu.Unlock()
	if stalled != nil {
		all.report(trace.Deadlock{Waits: stalled})
	}
}

func isIdle(s thread.State) bool {
	return s == thread.Blocked || s == thread.Waiting || s == thread.Parked
}
