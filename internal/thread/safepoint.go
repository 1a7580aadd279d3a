package thread

import "sync/atomic"

// A thread writes inJava and then reads stopping; a stopper writes stopping and then reads inJava.
// Go's atomics are sequentially consistent, so at least one of them sees the other.

// Poll is a safepoint: if another thread wants the world stopped, it waits until that is over.
func (t *Thread) Poll() {
	if t.registry.stopping.Load() != 0 {
		t.polling.Store(true)
		t.awaitResume()
		t.polling.Store(false)
		t.cpu.pinIfAsked()
	}
	t.polls++
	if t.polls%pollsPerLook == 0 {
		t.giveWay()
	}
}

// WasRunning reports whether the stop of the world that is in force caught the thread at work,
// rather than blocked.
func (t *Thread) WasRunning() bool { return t.polling.Load() }

// Blocking runs f outside Java state. F may use the primitive elements of arrays that are roots,
// as objects never move, but it must not allocate or store a reference. Calls may nest.
//
// F may block in a system call, which occupies a kernel thread. A virtual thread has none reserved, and
// so first waits until it can borrow one.
func (t *Thread) Blocking(f func()) {
	if !t.virtual || t.hasKernelThread {
		t.Waiting(f)
		return
	}
	t.Waiting(func() {
		t.BorrowKernelThread()
		f()
		t.ReturnKernelThread()
	})
}

// Waiting is Blocking for a function that blocks only on Go's channels, locks and timers.
func (t *Thread) Waiting(f func()) {
	if !t.inJava.Load() {
		f()
		return
	}
	t.cpu.pause(t.registry.age())
	t.leaveJava()
	if t.virtual {
		t.registry.scheduler.beginWaiting()
		f()
		t.registry.scheduler.endWaiting()
	} else {
		f()
	}
	t.enterJava()
	t.resumeWork()
}

func (t *Thread) resumeWork() {
	t.sliceStart = t.registry.age()
	t.cpu.resume(t.sliceStart)
}

func (t *Thread) enterJava() {
	t.inJava.Store(true)
	if t.registry.stopping.Load() != 0 {
		t.awaitResume()
	}
}

func (t *Thread) leaveJava() {
	t.inJava.Store(false)
	if r := t.registry; r.stopping.Load() != 0 {
		select {
		case r.arrived <- struct{}{}:
		default:
		}
	}
}

// awaitResume returns in Java state. A waiting reader goes before the next writer, so a thread
// makes progress even if stops follow one another without pause.
func (t *Thread) awaitResume() {
	if t.stopper {
		return
	}
	t.leaveJava()
	t.registry.world.RLock()
	t.inJava.Store(true)
	t.registry.world.RUnlock()
}

// StopTheWorld runs f while no other thread is in Java state. It is a safepoint before f, but not
// after. Calls may nest.
func (t *Thread) StopTheWorld(f func()) {
	if t.stopper {
		f()
		return
	}
	wasInJava := t.inJava.Load()
	t.leaveJava()
	t.registry.StopTheWorld(func() {
		t.stopper = true
		t.inJava.Store(wasInJava)
		f()
		t.stopper = false
	})
	t.cpu.pinIfAsked()
}

// StopTheWorld runs f while no thread is in Java state. The caller must not be in it either.
func (r *Registry) StopTheWorld(f func()) {
	// Running threads must give way at once, as those that the last stop released may be waiting
	// for a processor, and the lock waits for them.
	r.stopping.Add(1)
	r.world.Lock()
	for _, t := range r.activeThreads() {
		for t.inJava.Load() {
			<-r.arrived
		}
	}
	f() // If it panics, the world stays stopped, as the heap may be half marked.
	r.stopping.Add(-1)
	r.world.Unlock()
}

// LeaveJava and EnterJava go around a call of C, which unlike Blocking counts as work.
func (t *Thread) LeaveJava() { t.leaveJava() }

// EnterJava undoes LeaveJava. It is a safepoint.
func (t *Thread) EnterJava() { t.enterJava() }

// IsInJava reports whether the thread is in Java state.
func (t *Thread) IsInJava() bool { return t.inJava.Load() }

// SafepointFlags is for native wrappers, which change state in machine code. They exchange inJava and then
// read stopping. If that is not zero, they have Go call EnterJava, whichever state they were going to.
func (t *Thread) SafepointFlags() (inJava *atomic.Bool, stopping *atomic.Int32) {
	return &t.inJava, &t.registry.stopping
}
