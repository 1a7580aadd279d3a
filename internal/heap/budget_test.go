package heap

import "testing"

func TestTheYoungBudgetFollowsTheWork(t *testing.T) {
	const mb = 1 << 20
	for _, tt := range []struct {
		rule                  string
		initial, live         int64
		bytesPerWork, settles int64
	}{
		{"it stays small if little survives", 0, 1000 * mb, 10_000, minYoung},
		{"it grows a little in a small heap", 0, 4 * mb, 100, roomyYoung},
		{"it grows more in a large one", 0, 1000 * mb, 200, maxYoung},
		{"but not to where pauses are long", 0, 1000 * mb, 20, 20 * pauseWork},
		{"-Xms raises it", 200 * mb, 0, 10_000, 50 * mb},
		{"but not to where pauses are long either", 2000 * mb, 0, 20, 20 * pauseWork},
	} {
		var b budget
		b.init(4000*mb, tt.initial)
		b.plan(tt.live, request{full: true}, 0)
		for range 30 {
			b.adaptYoung(b.young / tt.bytesPerWork)
		}
		if b.young/mb != tt.settles/mb {
			t.Errorf("%s: it settles at %d MB, want %d", tt.rule, b.young/mb, tt.settles/mb)
		}
	}
}
