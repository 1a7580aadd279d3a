package thread

import (
	"errors"
	"time"
)

// The values of a thread's wake word. Others only ever make it signalled, and whoever does so must deal
// with what it was.
const (
	awake     uint32 = iota
	signalled        // The thread is to look again at whatever it waits for.
	asleep           // Its goroutine is receiving from its carrier's bell.
	unmounted        // It has no goroutine.
)

// ErrUnmounting ends a wait of a virtual thread that is to give up its goroutine and stack. The caller
// returns to [Body.Run], which calls [Thread.Unmount]. Once it is mounted again, the thread must first of all
// repeat the call that failed, which then goes on where it left off.
var ErrUnmounting = errors.New("the virtual thread is unmounting")

// resumes reports whether the call in progress repeats one that failed with ErrUnmounting.
func (t *Thread) resumes() bool {
	resuming := t.resuming
	t.resuming = false
	return resuming
}

// Signal makes the thread look again at whatever it waits for. Any goroutine may call it.
func (t *Thread) Signal() {
	switch t.wake.Swap(signalled) {
	case asleep:
		t.registry.woken.Add(1)
		t.carrier.bell <- struct{}{}
	case unmounted:
		t.registry.scheduler.submit(t)
	}
}

// await blocks until done, which it calls in Java state. Whoever makes that true must signal the thread
// afterwards. It fails only with ErrUnmounting.
func (t *Thread) await(mayUnmount bool, done func() bool) error {
	s := &t.registry.scheduler
	mayUnmount = mayUnmount && t.IsVirtual()
	for evicted := false; !done(); {
		switch {
		case !mayUnmount:
			t.block()
		case !evicted && s.admit(t):
			t.block()
			evicted = !s.removeResident(t)
		case t.body.PrepareToUnmount():
			t.resuming = true
			return ErrUnmounting
		default:
			mayUnmount = false
		}
	}
	return nil
}

// block waits outside Java state for a signal, and takes it.
func (t *Thread) block() {
	t.Waiting(func() {
		if t.wake.CompareAndSwap(awake, asleep) {
			<-t.carrier.bell
			t.registry.woken.Add(-1)
		}
	})
	t.wake.Store(awake)
}

// beginWait puts the thread in one of two states, and sets its alarm unless the timeout is zero.
func (t *Thread) beginWait(timeout time.Duration, untimed, timed State) {
	if timeout == 0 {
		t.setState(untimed)
		return
	}
	t.setState(timed)
	t.setAlarm(timeout)
}

// Await blocks until done, or until a timeout that is not zero has passed, and leaves the thread Runnable
// meanwhile. Whoever makes done true must call Signal afterwards.
func (t *Thread) Await(timeout time.Duration, done func() bool) {
	if timeout != 0 {
		t.setAlarm(timeout)
	}
	_ = t.await(false, func() bool { return done() || t.alarm.rung.Load() }) // It fails only in order to unmount.
	t.cancelAlarm()
}
