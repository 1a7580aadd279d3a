package config

import "testing"

func TestAssertionsEnabled(t *testing.T) {
	assertions := Assertions{
		System:   true,
		Classes:  []AssertionRule{{"a.b.On", false}, {"a.b.On", true}},
		Packages: []AssertionRule{{"a.b", false}, {"a", true}, {"", true}},
	}
	for _, tt := range []struct {
		rule, class  string
		system, want bool
	}{
		{"the last rule for a class wins", "a.b.On", false, true},
		{"the nearest package wins, whatever the order", "a.b.c.D", false, false},
		{"a package covers those below it", "a.bc.D", false, true},
		{"the unnamed package has a rule of its own", "Main", false, true},
		{"the unnamed package encloses no other", "x.Y", false, false},
		{"boot classes have their own default", "x.Y", true, true},
	} {
		if got := assertions.Enabled(tt.class, tt.system); got != tt.want {
			t.Errorf("%s: Enabled(%q) = %v", tt.rule, tt.class, got)
		}
	}
}
