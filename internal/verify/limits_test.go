package verify

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
)

func TestLimits(t *testing.T) {
	const most = 65535
	repeat := func(n int, text string) string { return strings.Repeat(text+", ", n) }
	var joins, catches strings.Builder
	for i := range 10_000 {
		joins.WriteString("goto j" + strconv.Itoa(i) + ", j" + strconv.Itoa(i) + ":, ")
		catches.WriteString("catch a b b, ")
	}
	w := newWorld(t, 17)
	for _, tt := range []struct {
		rule       string
		major      uint16
		code, want string
	}{
		{"the longest code", classfile.Java8, repeat(most-1, "nop") + "return", ""},
		{"many joins with few locals", classfile.Java5, joins.String() + "return", ""},
		{"many handlers of code that stores nothing", classfile.Java8,
			catches.String() + "a:, " + repeat(60_000, "nop") + "return, b: frame / Throwable, athrow", ""},
		{"many joins with many locals", classfile.Java5,
			"limits 1 65535, iconst_0, istore 65534, " + joins.String() + "return", strconv.Itoa(MaxFrameSlots)},
		{"many handlers that each see many locals", classfile.Java8,
			"limits 1 65535, " + catches.String() + "a:, " + repeat(100, "iconst_0, istore_0, fconst_0, fstore_0") +
				"return, b: frame " + strings.Repeat("top ", most) + "/ Throwable, athrow", strconv.Itoa(MaxSteps)},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			got := complaint(w.link(assemble(t, tt.major, "f()V", tt.code)))
			if !strings.Contains(got, tt.want) || tt.want == "" && got != "" {
				t.Errorf("got %.200q, want the limit %q", got, tt.want)
			}
		})
	}
}

type brokenLoader struct{ err error }

func (l brokenLoader) Lookup(string) (Class, error) { return nil, l.err }

func TestLoaderErrorsPassThroughWithoutFallback(t *testing.T) {
	c, err := newWorld(t, 17).define(assemble(t, classfile.Java6, "f(LChild;)LParent;", "aload_0, areturn"))
	if err != nil {
		t.Fatal(err)
	}
	want := errors.New("thrown by loadClass")
	if got := Verify(c.File, c, brokenLoader{want}, 17); !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The common superclass of two classes need not be the class that its name means to this loader.
func TestMergeDoesNotConfuseClassesOfOneName(t *testing.T) {
	w := newWorld(t, 17)
	other, err := w.define(classtest.Bytes(t, writer.New("Parent", classfile.ObjectClass)))
	if err != nil {
		t.Fatal(err)
	}
	w.classes["Parent"] = other
	data := assemble(t, classfile.Java5, "f(ILChild;LSibling;)LParent;", "aload_1, iload_0, ifeq a, pop, aload_2, a: areturn")
	if got := complaint(w.link(data)); !strings.HasPrefix(got, "Wrong return type") {
		t.Errorf("got %q, want a wrong return type", got)
	}
}
