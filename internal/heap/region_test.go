package heap

import (
	"math"
	"testing"
)

func TestRegionFollowsTheMaximum(t *testing.T) {
	const mb, gb, unlimited = 1 << 20, 1 << 30, math.MaxInt64
	for _, tt := range []struct {
		rule                   string
		max, left, least, most int64
	}{
		{"a small heap has room to be scattered", 64 * mb, unlimited, 2 * gb, 3 * gb},
		{"a large one has all that references reach", 2 * gb, unlimited, maxRegion, maxRegion},
		{"so has an absurd one", unlimited, unlimited, maxRegion, maxRegion},
		{"under a limit, most is left to stacks", 64 * mb, 4 * gb, 128 * mb, 600 * mb},
		{"but the heap itself must fit", 3 * gb, 4 * gb, 3 * gb * 16 / 15, 4 * gb},
	} {
		if got := regionFor(tt.max, tt.left); got < tt.least || got > tt.most || got%hugePage != 0 {
			t.Errorf("%s: got %d MB, want %d to %d", tt.rule, got/mb, tt.least/mb, tt.most/mb)
		}
	}
}
