package thread

import (
	"errors"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"
)

// ErrInterrupted stands for InterruptedException. The interrupt flag has been cleared.
var ErrInterrupted = errors.New("interrupted")

// Sleep is Thread.sleep. A duration that is not positive only yields. It may fail with [ErrUnmounting].
func (t *Thread) Sleep(d time.Duration) error {
	if d > 0 {
		if !t.resumes() {
			t.setState(Sleeping)
			t.setAlarm(d)
		}
		if err := t.finishWait(func() bool { return t.Interrupted(false) }); err != nil {
			return err
		}
	} else if err := t.YieldOrUnmount(); err != nil {
		return err
	}
	if t.Interrupted(true) {
		return ErrInterrupted
	}
	return nil
}

// finishWait blocks until done, or until the alarm rings, and makes the thread Runnable again.
func (t *Thread) finishWait(done func() bool) error {
	if err := t.await(true, func() bool { return done() || t.alarm.rung.Load() }); err != nil {
		return err
	}
	t.cancelAlarm()
	t.setState(Runnable)
	return nil
}

// Yield lets other threads run.
func (t *Thread) Yield() { t.Waiting(runtime.Gosched) }

// Park blocks until the thread has its permit, is interrupted, or d has passed, and takes the
// permit. Zero is for ever; a negative duration has passed already. It fails only with [ErrUnmounting].
func (t *Thread) Park(d time.Duration) error {
	if !t.resumes() {
		if t.permit.Swap(false) || d < 0 || t.Interrupted(false) {
			return nil
		}
		t.beginWait(d, Parked, TimedParked)
	}
	return t.finishWait(func() bool { return t.permit.Swap(false) })
}

// Unpark gives the thread its permit. Any goroutine may call it, even while the world is stopped.
func (t *Thread) Unpark() {
	t.permit.Store(true)
	t.Signal()
}

// Interrupt interrupts the thread and, as in HotSpot, unparks it. Any goroutine may call it.
//
// After UseInterruptFlag it only wakes the thread: Java code has set the flag already, and setting
// it again could deliver one interrupt twice.
func (t *Thread) Interrupt() {
	if t.interrupt.Load() == nil {
		t.ownFlag.Store(true)
	}
	t.Unpark()
}

// Interrupted returns the interrupt flag, and may clear it. Any thread in Java state may call it.
func (t *Thread) Interrupted(clearFlag bool) bool {
	p := unsafe.Pointer(t.interrupt.Load())
	if p == nil {
		return t.ownFlag.Load() && (!clearFlag || t.ownFlag.Swap(false))
	}
	// Go has no atomic bytes, so this uses the little-endian word around the flag.
	skew := uintptr(p) & 3
	word, mask := (*uint32)(unsafe.Add(p, -int(skew))), uint32(0xff)<<(8*skew)
	set := atomic.LoadUint32(word)&mask != 0
	if set && clearFlag {
		atomic.AndUint32(word, ^mask)
	}
	return set
}

// UseInterruptFlag makes the boolean at p the interrupt flag, as it is from JDK 14 on, until
// Terminate or Exit. Its object must stay reachable so long. The thread's creator may call it too.
func (t *Thread) UseInterruptFlag(p unsafe.Pointer) { t.interrupt.Store((*byte)(p)) }
