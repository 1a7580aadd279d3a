package verify

import (
	"strconv"
	"testing"
)

func TestEqualNamesAreEqualTypes(t *testing.T) {
	var v verifier
	v.byName.reset()
	for range 2 { // The table grows in the first round.
		for i := range 2000 {
			if got := v.named("a/C" + strconv.Itoa(i)); got.id != uint32(i) {
				t.Fatalf("name %d has the number %d", i, got.id)
			}
		}
	}
}
