package thread

import (
	"slices"
	"testing"
	"time"
)

func TestAlarmsRingInOrderUnlessCancelled(test *testing.T) {
	f := newFixture(test)
	f.scheduler.summoned = true // So the threads that are signalled stay in the queue.
	var threads []*Thread
	for _, hours := range []time.Duration{3, 1, 9, 4, 2} {
		t, err := f.NewVirtual(0, nil)
		f.check(err)
		t.wake.Store(unmounted)
		t.setAlarm(hours * time.Hour)
		threads = append(threads, t)
	}
	threads[0].cancelAlarm()
	f.created = f.created.Add(-5 * time.Hour)
	f.ringAlarms()
	var rung []int
	for t := f.scheduler.ready.pop(); t != nil; t = f.scheduler.ready.pop() {
		rung = append(rung, slices.Index(threads, t))
	}
	if next := time.Duration(f.clock.next.Load()); !slices.Equal(rung, []int{1, 4, 3}) || next < 9*time.Hour {
		test.Errorf("%v rang, and the timer is set for %v", rung, next)
	}
}
