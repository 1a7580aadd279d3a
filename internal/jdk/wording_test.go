package jdk

import (
	"testing"

	"gojava/internal/throw"
)

func TestWording(t *testing.T) {
	wording := Wording{
		{Since: 17, Class: throw.LinkageError, Text: "${a} and ${b}"},
		{Since: 9, Class: throw.VerifyError, Text: "only ${b}"},
		{Since: 8, Class: throw.VerifyError},
	}
	parts := Parts{"a": "Outer$b", "b": "${a}"} // A part is never expanded in its turn.
	for release, want := range map[Release]string{
		8:  "java.lang.VerifyError",
		11: "java.lang.VerifyError: only ${a}",
		17: "java.lang.LinkageError: Outer$b and ${a}",
		25: "java.lang.LinkageError: Outer$b and ${a}",
	} {
		if got := wording.New(release, parts).Error(); got != want {
			t.Errorf("on %d: %q, want %q", release, got, want)
		}
	}
}

func TestText(t *testing.T) {
	text := Text{{Since: 21, Text: "new"}, {Since: Oldest, Text: "old"}}
	for release, want := range map[Release]string{8: "old", 20: "old", 21: "new", 25: "new"} {
		if got := text.On(release); got != want {
			t.Errorf("on %d: %q, want %q", release, got, want)
		}
	}
}
