package search

import (
	"slices"
	"testing"
)

func TestMultimapYieldsAllNumbersOfANameInOrder(t *testing.T) {
	var m Multimap
	if got := slices.Collect(m.Candidates("a")); got != nil {
		t.Errorf("an empty one has %v", got)
	}
	m.Add("a", 7)
	m.Add("b", 5)
	m.Add("a", 2)
	got := slices.DeleteFunc(slices.Collect(m.Candidates("a")), func(n int) bool { return n == 5 }) // The hashes may be equal.
	if !slices.Equal(got, []int{2, 7}) {
		t.Errorf("got %v", got)
	}
}
