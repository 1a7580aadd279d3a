package jdwp

import (
	"slices"
	"strings"
	"testing"
)

func TestSourceMap(t *testing.T) {
	const text = "SMAP\nPage.java\nPage\n*S Page\n*F\n+ 1 a.page\nweb/a.page\n2 b.page\n*L\n10#1,2:30,3\n5#2:40\n6:41\n*S Raw\n*F\n1 raw\n*L\n1,99:1\n*E\n"
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		m := parseSourceMap(strings.ReplaceAll(text, "\n", ending))
		if want := []string{"a.page", "b.page", "raw"}; !slices.Equal(m.files, want) {
			t.Errorf("the files are %q, want %q", m.files, want)
		}
		for _, tt := range []struct {
			rule, stratum string
			java          int
			want          sourceLine
		}{
			{"a line may become several", "", 32, sourceLine{1, 10}},
			{"an entry may repeat", "", 33, sourceLine{1, 11}},
			{"a line past a range has no source", "", 36, sourceLine{}},
			{"the file carries over", "Page", 41, sourceLine{2, 6}},
			{"another stratum can be chosen", "Raw", 36, sourceLine{0, 36}},
			{"Java is always there", "Java", 32, sourceLine{0, 32}},
			{"an unknown stratum is the default", "Kotlin", 40, sourceLine{2, 5}},
		} {
			if got, _ := m.translate(tt.stratum, tt.java); got != tt.want {
				t.Errorf("%s: line %d is %v, want %v", tt.rule, tt.java, got, tt.want)
			}
		}
	}
}
