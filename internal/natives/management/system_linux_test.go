package management

import "testing"

// The rows are successive readings of one meter.
func TestLoadMeter(t *testing.T) {
	var meter loadMeter
	for _, tt := range []struct {
		rule, name string
		now        sample
		want       float64
	}{
		{"the first reading covers all the time so far", "cpu", sample{25, 100}, 0.25},
		{"the next only the time since", "cpu", sample{100, 200}, 0.75},
		{"each name has its own past", "process", sample{100, 200}, 0.5},
		{"within one tick there is no quotient", "cpu", sample{100, 200}, 0},
		{"without /proc the load is unknown", "cpu", sample{}, unknown},
		{"and the past is kept", "cpu", sample{150, 300}, 0.5},
		{"the process's finer clock may run ahead of the ticks", "process", sample{215, 300}, 1},
		{"a counter that goes back is no negative load", "cpu", sample{140, 400}, 0},
	} {
		if got := meter.load(tt.name, tt.now); got != tt.want {
			t.Errorf("%s: got %v, want %v", tt.rule, got, tt.want)
		}
	}
}
