package fs

import (
	"reflect"
	"testing"
)

func TestParseMount(t *testing.T) {
	for _, tt := range []struct {
		rule, line string
		want       *mount
	}{
		{"the numbers are dropped", "/dev/a\t/  ext4 rw,noatime 0 1\n", &mount{"/dev/a", "/", "ext4", "rw,noatime"}},
		{"escapes are undone", `x /my\040disk\134 vfat ro`, &mount{"x", `/my disk\`, "vfat", "ro"}},
		{"missing fields are empty", "none /mnt\n", &mount{"none", "/mnt"}},
		{"a comment is no mount", " # x / y z\n", nil},
		{"nor is a blank line", "\n", nil},
	} {
		if got := parseMount(tt.line); !reflect.DeepEqual(got, tt.want) {
			t.Errorf("%s: got %q; want %q", tt.rule, got, tt.want)
		}
	}
}
