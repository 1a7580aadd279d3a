package ccall

import (
	"slices"
	"testing"
)

func TestStackWords(t *testing.T) {
	for _, tt := range []struct {
		rule      string
		arguments []Location
		want      int
	}{
		{"registers need none", []Location{{IntegerRegister, 5}, {FloatRegister, 7}}, 0},
		{"nor does what only the VM sees", []Location{{TargetAddress, 0}, {ReturnBuffer, 0}, {CapturedState, 0}}, 0},
		{"each argument on the stack takes one", []Location{{StackBytes, 0}, {IntegerRegister, 0}, {StackBytes, 8}}, 2},
		{"the highest counts, wherever it comes", []Location{{StackBytes, 24}, {StackBytes, 0}}, 4},
	} {
		var p Plan
		for _, at := range tt.arguments {
			p.Add(at)
		}
		if p.StackWords != tt.want || !slices.Equal(p.Arguments, tt.arguments) {
			t.Errorf("%s: got %d words for %v, want %d", tt.rule, p.StackWords, p.Arguments, tt.want)
		}
	}
}

// The library reads the buffer at these offsets, and gives a vector register its whole width.
func TestResultsFollowEachOtherInTheReturnBuffer(t *testing.T) {
	var offsets []int
	end := 0
	for _, at := range []Location{{IntegerRegister, 0}, {FloatRegister, 0}, {IntegerRegister, 1}} {
		offsets = append(offsets, end)
		end += at.Size()
	}
	if !slices.Equal(offsets, []int{0, 8, 24}) || end != 32 {
		t.Errorf("the results are at %v, and end at %d", offsets, end)
	}
}
