package history

import (
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	et "gojava/internal/explain/explaintest"
	"gojava/internal/jdk"
)

func TestHas(t *testing.T) {
	base := writer.New("p/Base", classfile.ObjectClass)
	base.Field(classfile.Public, "size", "I")
	signature := func(folder string, c *writer.Class) et.File {
		return et.File{Name: folder + "/java.base/" + c.Name + ".sig", Data: et.Of(t, c).Data}
	}
	et.Layout(t, "", et.Jar(t, "new/lib/ct.sym",
		signature("89", writer.New("p/Base", classfile.ObjectClass)), signature("AB", base), signature("9AB", writer.New("p/Sub", "p/Base"))))
	h := Read([]jdk.JDK{{Home: "runtime", Release: 17}, {Home: "new", Release: 12}})
	if h.Newest != 11 {
		t.Errorf("the newest release is %d", h.Newest)
	}
	for _, tt := range []struct {
		rule         string
		release      jdk.Release
		class, field string
		want         bool
	}{
		{"a class before it was added", 8, "p.Sub", "", false},
		{"and after", 9, "p.Sub", "", true},
		{"an inherited member before it was added", 9, "p.Sub", "size", false},
		{"and after", 10, "p.Sub", "size", true},
	} {
		if h.Has(tt.release, tt.class, tt.field, "I") != tt.want {
			t.Errorf("%s: not %v", tt.rule, tt.want)
		}
	}
}
