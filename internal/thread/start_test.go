package thread

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestThreadsBeginInTheOrderOfStarting(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // No two may begin at once.
	r, begun := NewRegistry(), make(chan int, 4)
	for i := range cap(begun) {
		r.Start(func() { begun <- i })
	}
	if order := []int{<-begun, <-begun, <-begun, <-begun}; !slices.IsSorted(order) {
		t.Errorf("they began in the order %v", order)
	}
}

func TestASleeperKnowsWhenItHasOvertaken(t *testing.T) {
	var s sleepers
	early, middle, late := &sleeper{deadline: time.Unix(1, 0)}, &sleeper{deadline: time.Unix(2, 0)}, &sleeper{deadline: time.Unix(3, 0)}
	for _, one := range []*sleeper{middle, late, early} {
		s.add(one)
	}
	if got := []bool{s.remove(late), s.remove(early), s.remove(middle)}; !slices.Equal(got, []bool{true, false, false}) {
		t.Errorf("got %v; only the latest has overtaken", got)
	}
}
