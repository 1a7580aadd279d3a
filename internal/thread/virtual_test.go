package thread

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"gojava/internal/heap"
)

// A script is a Body of steps, each of which is run again after an unmount.
type script struct {
	*Thread
	f        *fixture
	steps    []func(t *Thread) error
	pinned   bool
	unmounts atomic.Int32
}

func (s *script) PrepareToUnmount() bool { return !s.pinned }

func (s *script) Run() {
	s.Enter()
	for ; len(s.steps) > 0; s.steps = s.steps[1:] {
		err := s.steps[0](s.Thread)
		if errors.Is(err, ErrUnmounting) {
			s.unmounts.Add(1)
			s.Unmount()
			return
		}
		s.f.check(err)
	}
	s.Exit()
	s.f.group.Done()
}

func (f *fixture) startVirtual(pinned bool, steps ...func(t *Thread) error) *script {
	t, err := f.NewVirtual(1<<20, nil)
	f.check(err)
	s := &script{Thread: t, f: f, steps: steps, pinned: pinned}
	f.group.Add(1)
	t.StartVirtual(s)
	return s
}

// evict returns once a thread that waits in the given state has been evicted, and has reached the wake word.
func (f *fixture) evict(s *script, state State, word uint32) {
	f.awaitState(s.Thread, state)
	for s.wake.Load() != asleep {
		f.main.Yield()
	}
	f.scheduler.evictOldest()
	for s.wake.Load() != word {
		f.main.Yield()
	}
}

func parkForEver(t *Thread) error { return t.Park(0) }

func TestAnUnmountedThreadGoesOnWaiting(test *testing.T) {
	f := newFixture(test)
	lock := f.object(f.main)
	enter := func(t *Thread) error { return t.LockOrUnmount(lock) }
	exit := func(t *Thread) error { return t.Unlock(lock) }
	f.main.Lock(lock)
	s := f.startVirtual(false, parkForEver, enter, enter, func(t *Thread) error { return t.Wait(lock, time.Hour) }, exit, exit)

	f.evict(s, Parked, unmounted)
	s.Unpark()
	f.evict(s, Blocked, unmounted)
	f.check(f.main.Unlock(lock))
	f.evict(s, TimedWaiting, unmounted)
	f.synchronized(f.main, lock, func() {
		f.check(f.main.Notify(lock))
		s.Signal()
		f.evict(s, Blocked, unmounted)
	})
	f.join()
	if s.unmounts.Load() != 4 || s.WaitedCount() != 2 || len(f.clock.alarms) != 0 || *f.lockWord(lock) != 0 {
		test.Errorf("%d unmounts, %d waits, %d alarms, word %#x", s.unmounts.Load(), s.WaitedCount(), len(f.clock.alarms), *f.lockWord(lock))
	}
}

func TestAPinnedThreadStaysMounted(test *testing.T) {
	f := newFixture(test)
	s := f.startVirtual(true, parkForEver)
	f.evict(s, Parked, asleep)
	s.Unpark()
	f.join()
	if s.unmounts.Load() != 0 {
		test.Error("it unmounted")
	}
}

func TestOnlySoManyWaitWithCarriers(test *testing.T) {
	const threads = maxResidents + 500
	f := newFixture(test)
	var all []*script
	for range threads {
		all = append(all, f.startVirtual(false, parkForEver))
	}
	for _, s := range all {
		f.awaitState(s.Thread, Parked)
	}
	for deadline, left := time.Now().Add(time.Minute), threads; left > maxResidents; f.main.Yield() {
		if time.Now().After(deadline) {
			test.Fatalf("%d are mounted", left)
		}
		left = len(slices.DeleteFunc(slices.Clone(all), func(s *script) bool { return s.wake.Load() == unmounted }))
	}
	for _, s := range all {
		s.Unpark()
	}
	f.join()
	if len(f.idle) != maxIdleCarriers || len(f.active) != 1 {
		test.Errorf("%d idle carriers and %d active threads are left", len(f.idle), len(f.active))
	}
}

func TestMinorCollectionsSeeAnUnmountedThreadOnce(test *testing.T) {
	f := newFixture(test)
	var kept heap.Ref
	s := f.startVirtual(false, func(t *Thread) error { kept = f.object(t); return nil }, parkForEver)
	f.evict(s, Parked, unmounted)
	var seen []bool
	f.main.StopTheWorld(func() {
		for _, all := range []bool{true, false, false, true} {
			found := false
			f.Threads(all, func(*heap.Allocator) {}, func(ref heap.Ref) { found = found || ref == kept })
			seen = append(seen, found)
		}
	})
	if !slices.Equal(seen, []bool{true, true, false, true}) {
		test.Errorf("seen: %v", seen)
	}
	s.Unpark()
}
