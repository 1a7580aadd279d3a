package thread

import (
	"errors"
	"math"
	"sync/atomic"
	"testing"
	"time"

	"gojava/internal/heap"
)

func TestInterruptEndsEveryWait(test *testing.T) {
	f := newFixture(test)
	object := f.object(f.main)
	wait := func(t *Thread, d time.Duration) (err error) {
		f.synchronized(t, object, func() { err = t.Wait(object, d) })
		return err
	}
	park := func(t *Thread, d time.Duration) error {
		f.check(t.Park(d))
		return nil
	}
	status, flag := heap.Field[int32](f.heap, object, value), heap.Field[uint32](f.heap, object, 16)
	for _, tt := range []struct {
		state   State
		status  int32
		block   func(*Thread, time.Duration) error
		timeout time.Duration
		want    error
	}{
		{Sleeping, 0xe1, (*Thread).Sleep, math.MaxInt64, ErrInterrupted},
		{Waiting, 0x191, wait, 0, ErrInterrupted},
		{TimedWaiting, 0x1a1, wait, math.MaxInt64, ErrInterrupted},
		{Parked, 0x291, park, 0, nil},
		{TimedParked, 0x2a1, park, math.MaxInt64, nil},
	} {
		for _, flagInHeap := range []bool{false, true} {
			*flag = 0xff00ffff // The flag is the third byte.
			waiter := f.start(func(t *Thread) {
				t.UseStatusField(status)
				if flagInHeap {
					t.UseInterruptFlag(f.heap.Pointer(object, 18))
				}
				// The exception clears the flag; parking leaves it.
				if err := tt.block(t, tt.timeout); !errors.Is(err, tt.want) || t.Interrupted(true) != (err == nil) || t.WaitedCount() != 1 {
					test.Errorf("%v: returned %v, having waited %d times", tt.state, err, t.WaitedCount())
				}
				t.Terminate()
			})
			f.awaitState(waiter, tt.state)
			f.main.StopTheWorld(func() {
				if *status != tt.status {
					test.Errorf("%v: the status field holds %#x", tt.state, *status)
				}
			})
			if flagInHeap {
				atomic.OrUint32(flag, 1<<16)
			}
			waiter.Interrupt()
			f.join()
			if *status != int32(Terminated) || *flag != 0xff00ffff {
				test.Errorf("%v: ends with status %#x and flags %#x", tt.state, *status, *flag)
			}
		}
	}
}

func TestAnEarlyInterruptOrPermitIsKept(test *testing.T) {
	f := newFixture(test)
	t, lock := f.main, f.object(f.main)
	t.Unpark()
	t.Unpark()
	f.check(t.Park(0))
	f.check(t.Park(time.Microsecond))
	if t.WaitedCount() != 1 {
		test.Errorf("two permits made %d of two parks block", t.WaitedCount())
	}
	t.Lock(lock)
	for i, block := range []func() error{
		func() error { return t.Sleep(time.Hour) },
		func() error { return t.Sleep(0) },
		func() error { return t.Wait(lock, 0) },
	} {
		t.Interrupt()
		f.check(t.Park(0))
		f.check(t.Park(0))
		if err := block(); !errors.Is(err, ErrInterrupted) || t.Interrupted(false) || !t.HoldsLock(lock) {
			test.Errorf("wait %d: %v", i, err)
		}
	}
}

func TestUnparkDoesNotEndASleep(test *testing.T) {
	f := newFixture(test)
	f.main.Unpark()
	start := time.Now()
	f.check(f.main.Sleep(5 * time.Millisecond))
	if time.Since(start) < 5*time.Millisecond {
		test.Error("woke early")
	}
	f.check(f.main.Park(0)) // The permit is still there.
}
