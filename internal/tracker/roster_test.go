package tracker_test

import (
	"slices"
	"strings"
	"testing"

	"gojava/internal/loader/loadertest"
	"gojava/internal/tracker"
)

func TestARosterListsEachClassOnceAsItComes(t *testing.T) {
	vm := loadertest.New(t, 17)
	l := vm.NewLoader(nil, "class Early", "class Late")
	roster := tracker.Roster{Universe: vm.Classes}
	var want []string
	for _, name := range []string{"Early", "Late"} {
		l.Class(name)
		want = append(want, name)
		var got []string
		for _, c := range roster.Loaded() {
			if c.Loader.IsCustom() || !strings.Contains(c.Name, ".") {
				got = append(got, c.Name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
