package thread

import (
	"slices"
	"testing"
	"time"
)

func TestANewGoroutineTakesTheOldestBody(t *testing.T) {
	r, begun := NewRegistry(), make(chan int)
	r.starting.push(func() { begun <- 0 }) // As if Go had not yet run its goroutine.
	for want := range 4 {
		r.Start(func() { begun <- want + 1 })
		if got := <-begun; got != want {
			t.Errorf("body %d began, want %d", got, want)
		}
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
