package thread

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"gojava/internal/heap"
)

func TestReentry(test *testing.T) {
	f := newFixture(test)
	t, lock := f.main, f.object(f.main)
	for _, depth := range []int{1, 2, countMask + 1, countMask + 2, 1000} {
		for _, wait := range []bool{false, true} {
			for range depth {
				t.Lock(lock)
			}
			if wait {
				f.check(t.Wait(lock, time.Microsecond))
			}
			for range depth {
				if !t.HoldsLock(lock) || f.Owner(lock) != t {
					test.Fatalf("depth %d: released early", depth)
				}
				f.check(t.Unlock(lock))
			}
			if word := *f.lockWord(lock); word != 0 || t.HoldsLock(lock) || f.Owner(lock) != nil {
				test.Errorf("depth %d: the word ends as %#x", depth, word)
			}
		}
	}
}

func TestOnlyTheOwnerMay(test *testing.T) {
	f := newFixture(test)
	free, thin, fat := f.object(f.main), f.object(f.main), f.object(f.main)
	f.main.Lock(thin)
	f.main.Lock(fat)
	f.check(f.main.Wait(fat, time.Microsecond))
	f.start(func(t *Thread) {
		for _, ref := range []heap.Ref{free, thin, fat} {
			for i, err := range []error{t.Unlock(ref), t.Wait(ref, 0), t.Notify(ref), t.NotifyAll(ref)} {
				if !errors.Is(err, ErrNotOwner) {
					test.Errorf("operation %d on word %#x: %v", i, *f.lockWord(ref), err)
				}
			}
		}
	})
}

func TestMutualExclusion(test *testing.T) {
	const threads, rounds = 8, 10_000
	f := newFixture(test)
	locks := []heap.Ref{f.object(f.main), f.object(f.main)}
	var counts [2]int // On Go's heap, where the race detector sees them.
	for range threads {
		f.start(func(t *Thread) {
			for i := range rounds {
				lock, word := locks[i%2], f.lockWord(locks[i%2])
				if !atomic.CompareAndSwapUint32(word, 0, t.LockID) { // As the interpreter does.
					t.Lock(lock)
				}
				t.RaceAcquire(lock)
				before := counts[i%2]
				if i%101 == 0 {
					f.synchronized(t, lock, t.Yield)
				}
				if i%2503 == 0 {
					t.Allocator.Collect(heap.Explicit)
				}
				counts[i%2] = before + 1
				t.RaceRelease(lock)
				if !atomic.CompareAndSwapUint32(word, t.LockID, 0) {
					f.check(t.Unlock(lock))
				}
			}
		})
	}
	f.join()
	if counts[0]+counts[1] != threads*rounds || *f.lockWord(locks[0]) != 0 {
		test.Errorf("counts %v, word %#x", counts, *f.lockWord(locks[0]))
	}
}

func TestNoNotificationIsLost(test *testing.T) {
	const threads, rounds = 6, 500
	f := newFixture(test)
	lock, turn := f.object(f.main), 0
	for id := range threads {
		f.start(func(t *Thread) {
			for range rounds {
				f.synchronized(t, lock, func() {
					for turn%threads != id {
						f.check(t.Wait(lock, time.Duration(id%2)*5*time.Microsecond))
					}
					turn++
					f.check(t.NotifyAll(lock))
				})
			}
		})
	}
	f.join()
	if turn != threads*rounds {
		test.Errorf("%d turns", turn)
	}
}

func TestNotifyWakesTheLongestWaiter(test *testing.T) {
	f := newFixture(test)
	lock := f.object(f.main)
	var waiters []*Thread
	var order []int
	for i := range 4 {
		waiters = append(waiters, f.start(func(t *Thread) {
			f.synchronized(t, lock, func() {
				f.check(t.Wait(lock, 0))
				order = append(order, i)
			})
		}))
		f.awaitState(waiters[i], Waiting)
	}
	for _, waiter := range waiters {
		f.synchronized(f.main, lock, func() {
			f.check(f.main.Notify(lock))
			if waiter.State() != Blocked {
				test.Errorf("a notified thread is %v", waiter.State())
			}
		})
		f.awaitState(waiter, Terminated)
	}
	f.join()
	if !slices.Equal(order, []int{0, 1, 2, 3}) {
		test.Errorf("order %v", order)
	}
}

func TestANotifiedThreadKeepsItsInterrupt(test *testing.T) {
	f := newFixture(test)
	lock := f.object(f.main)
	waiter := f.start(func(t *Thread) {
		f.synchronized(t, lock, func() {
			if err := t.Wait(lock, 0); err != nil || !t.Interrupted(false) {
				test.Errorf("Wait returned %v, with the flag %v", err, t.Interrupted(false))
			}
		})
	})
	f.awaitState(waiter, Waiting)
	f.synchronized(f.main, lock, func() {
		f.check(f.main.Notify(lock))
		waiter.Interrupt()
	})
}

func TestABlockedThreadIsVisibleAndIgnoresInterrupts(test *testing.T) {
	f := newFixture(test)
	lock := f.object(f.main)
	f.main.ReleaseTo(0) // Only the blocked thread keeps it alive.
	f.synchronized(f.main, lock, func() {
		blocked := f.start(func(t *Thread) {
			f.synchronized(t, lock, func() {
				if !t.Interrupted(true) || t.BlockedCount() != 1 || t.WaitingFor() != heap.Null || t.State() != Runnable {
					test.Errorf("after entering: %v, blocked %d times", t.State(), t.BlockedCount())
				}
			})
		})
		f.awaitState(blocked, Blocked)
		blocked.Interrupt()
		f.main.Allocator.Collect(heap.Explicit)
		if blocked.WaitingFor() != lock || f.Owner(lock) != f.main || f.heap.Stats().Used != int64(objectSize) {
			test.Errorf("it waits for %#x, with %d bytes live", blocked.WaitingFor(), f.heap.Stats().Used)
		}
	})
}

func TestNothingIsKeptForALockThatIsIdleOrDead(test *testing.T) {
	f := newFixture(test)
	lock := f.object(f.main)
	for range countMask + 3 {
		f.main.Lock(lock)
	}
	f.check(f.main.Wait(lock, -1))
	if got := f.EntryCount(lock); got != countMask+3 {
		test.Errorf("%d entries", got)
	}
	f.main.ReleaseTo(0)
	f.main.Allocator.Collect(heap.Explicit)
	if b := f.monitors.bucketOf(lock); len(b.monitors)+len(b.overflow) != 0 || b.waiters.Load() != 0 {
		test.Errorf("monitors %v, overflow %v, %d waiters", b.monitors, b.overflow, b.waiters.Load())
	}
}

func BenchmarkLock(b *testing.B) {
	for name, threads := range map[string]int{"alone": 1, "contended": 4} {
		b.Run(name, func(b *testing.B) {
			f := newFixture(b)
			lock := f.object(f.main)
			for range threads {
				f.start(func(t *Thread) {
					for range b.N / threads {
						f.synchronized(t, lock, func() {})
					}
				})
			}
			f.join()
		})
	}
}
