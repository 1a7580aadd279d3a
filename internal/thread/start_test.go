package thread

import "testing"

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
