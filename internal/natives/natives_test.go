package natives

import (
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jdk"
	"gojava/internal/natives/native"
)

func TestRowsAreChosenByRelease(t *testing.T) {
	rows := native.Table{Methods: []native.Method{
		{Method: "close0(I)V", Until: 17},
		{Method: "close0(I)V", Since: 21},
		{Method: "dup0(I)V", Since: 17, Until: 17},
	}}
	for _, tt := range []struct {
		rule, name string
		release    jdk.Release
		want       int
	}{
		{"the older meaning serves its own releases", "close0", 17, 0},
		{"the older meaning lasts until the newer begins", "close0", 20, 0},
		{"the newer meaning serves from its first release", "close0", 21, 1},
		{"an update may bring a method back", "dup0", 11, 2},
		{"a method may outlast its last tested release", "dup0", 18, 2},
	} {
		m := &class.Method{Method: &classfile.Method{Name: tt.name, Descriptor: "(I)V"}}
		if got := NewBinder(tt.release, nil).row(rows, m); got != &rows.Methods[tt.want] {
			t.Errorf("%s: got %+v, want row %d", tt.rule, got, tt.want)
		}
	}
}
