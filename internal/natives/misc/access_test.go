package misc

import (
	"sync"
	"testing"
)

// A word holds narrow fields side by side, as an object does.
type word struct {
	_     [0]uint32
	bytes [2]int8
	short int16
}

func TestNarrowAccessKeepsItsNeighbours(t *testing.T) {
	w := &word{bytes: [2]int8{1, 2}, short: 3}
	store(&w.bytes[1], -1)
	if want := (word{bytes: [2]int8{1, -1}, short: 3}); *w != want {
		t.Errorf("a negative byte left %+v", *w)
	}
	store(&w.short, -300)
	if a, b, s := load(&w.bytes[0]), load(&w.bytes[1]), load(&w.short); a != 1 || b != -1 || s != -300 {
		t.Errorf("read %d, %d and %d; want 1, -1 and -300", a, b, s)
	}
}

func TestNarrowStoresToOneWordAreNotLost(t *testing.T) {
	w := new(word)
	var writers sync.WaitGroup
	for i := range w.bytes {
		writers.Go(func() {
			for n := range 100_000 {
				store(&w.bytes[i], int8(n))
				if got := load(&w.bytes[i]); got != int8(n) {
					t.Errorf("byte %d went back from %d to %d", i, int8(n), got)
					return
				}
			}
		})
	}
	writers.Wait()
}
