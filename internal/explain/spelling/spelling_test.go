package spelling

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// distance is the number of edits between two names, by the textbook's recurrence.
func distance(a, b string) int {
	if a == "" || b == "" {
		return len(a) + len(b)
	}
	if a[0] == b[0] {
		return distance(a[1:], b[1:])
	}
	least := min(distance(a[1:], b), distance(a, b[1:]), distance(a[1:], b[1:]))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		least = min(least, distance(a[2:], b[2:]))
	}
	return least + 1
}

func TestNearestAgreesWithComparingEach(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	name := func() string {
		letters := make([]byte, 1+random.IntN(6))
		for i := range letters {
			letters[i] = "abcdA"[random.IntN(5)]
		}
		return string(letters)
	}
	for range 3000 {
		wanted, most := name(), random.IntN(3)
		var names []string
		want, fewest := "", most+1
		for range random.IntN(15) {
			other := name()
			names = append(names, other)
			if edits := distance(strings.ToLower(other), strings.ToLower(wanted)); edits < fewest && other != wanted {
				want, fewest = other, edits
			}
		}
		if got, edits := New(names).Nearest(wanted, most); got != want || got != "" && edits != fewest {
			t.Fatalf("Nearest(%q, %d) in %q = %q, %d; want %q, %d", wanted, most, names, got, edits, want, fewest)
		}
	}
}
