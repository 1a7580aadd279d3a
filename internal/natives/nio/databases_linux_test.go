package nio

import (
	"os"
	"path/filepath"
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

func TestFindAccount(t *testing.T) {
	file := filepath.Join(t.TempDir(), "group")
	if err := os.WriteFile(file, []byte("#old:x:7:\n+\nbad:x:y:\nstaff:x:7:a,b\nalias:x:7:\nhigh:x:4294967294:"), 0o600); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[int]string{7: "staff", -2: "high", 0: ""} {
		if got, _, err := accountFile(file).find(func(_ string, found int) bool { return found == id }); got != want || err != nil {
			t.Errorf("account %d = %q, %v; want %q", id, got, err, want)
		}
	}
}
