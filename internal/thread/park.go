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

// await blocks outside Java state until done, or until a timeout that is not zero has passed.
// Whoever makes done true must signal t.wake afterwards.
func (t *Thread) await(timeout time.Duration, done func() bool) {
	var expired <-chan time.Time
	if timeout != 0 {
		if t.timer == nil {
			t.timer = time.NewTimer(timeout)
		} else {
			t.timer.Reset(timeout)
		}
		defer t.timer.Stop()
		expired = t.timer.C
	}
	for late := false; !late && !done(); {
		t.Blocking(func() {
			if expired == nil {
				<-t.wake
				return
			}
			select {
			case <-t.wake:
			case <-expired:
				late = true
			}
		})
	}
}

// Sleep is Thread.sleep. A duration that is not positive only yields.
func (t *Thread) Sleep(d time.Duration) error {
	if d > 0 {
		t.setState(Sleeping)
		self := &sleeper{deadline: time.Now().Add(d)}
		t.registry.sleepers.add(self)
		t.await(d, func() bool { return t.Interrupted(false) })
		if t.registry.sleepers.remove(self) {
			t.Yield()
		}
		t.setState(Runnable)
	} else {
		t.Yield()
	}
	if t.Interrupted(true) {
		return ErrInterrupted
	}
	return nil
}

// Yield lets other threads run.
func (t *Thread) Yield() { t.Blocking(runtime.Gosched) }

// Park blocks until the thread has its permit, is interrupted, or d has passed, and takes the
// permit. Zero is for ever; a negative duration has passed already.
func (t *Thread) Park(d time.Duration) {
	if t.permit.Swap(false) || d < 0 || t.Interrupted(false) {
		return
	}
	if d == 0 {
		t.setState(Parked)
	} else {
		t.setState(TimedParked)
	}
	t.await(d, func() bool { return t.permit.Swap(false) })
	t.setState(Runnable)
}

// Unpark gives the thread its permit. Any goroutine may call it, even while the world is stopped.
func (t *Thread) Unpark() {
	t.permit.Store(true)
	signal(t.wake)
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
