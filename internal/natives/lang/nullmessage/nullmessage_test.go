package nullmessage

import (
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
)

// Each row is the code of T.m(long, int[]), up to the instruction that fails, which must take one byte.
// testdata/java/nullmessage holds what javac writes against java.
func TestDescribe(t *testing.T) {
	const (
		length = "Cannot read the array length"
		next   = ", getfield T next LT;"
	)
	because := func(action, culprit string) string { return action + ` because "` + culprit + `" is null` }
	for _, tt := range []struct{ rule, code, want string }{
		{"a long parameter has two slots and one number", "aload_3, arraylength", because(length, "<parameter2>")},
		{"a parameter that was assigned is a local", "aconst_null, astore_3, aload_3, arraylength", because(length, "<local3>")},
		{"also if only one path assigns it", "iconst_0, ifeq x, aconst_null, astore_3, x:, aload_3, arraylength", because(length, "<local3>")},
		{"two sources are none", "aload_3, iconst_0, ifeq x, pop, aconst_null, x:, arraylength", length},
		{"a long lies two slots above its array", "aload_3, iconst_0, lload_1, lastore", because("Cannot store to long array", "<parameter2>")},
		{"swap moves the source", "aload_3, aconst_null, swap, arraylength", because(length, "<parameter2>")},
		{"an index has its sign", "aload_3, bipush -7, aaload, arraylength", because(length, "<parameter2>[-7]")},
		{"a computed index is left out", "aload_3, iconst_1, ineg, aaload, arraylength", because(length, "<parameter2>[...]")},
		{"a chain starts at this", "aload_0" + next + ", arraylength", because(length, "this.next")},
		{"a long chain loses its start", "aload_0" + next + next + next + next + next + ", arraylength", because(length, "next.next.next.next.next")},
		{"unverified code may lack the operand", "pop, arraylength", length},
		{"or never get there", "return, arraylength", length},
		{"other instructions have no message", "aload_3, areturn", ""},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			c := writer.New("T", classfile.ObjectClass)
			classtest.Assemble(t, &c.Pool, c.Method(0, "m", "(J[I)V").Code(4, 4), tt.code)
			file, err := classfile.Parse(classtest.Bytes(t, c), classfile.Options{Release: 17})
			if err != nil {
				t.Fatal(err)
			}
			code, _ := file.Methods[0].Code()
			if got := Describe(&file.Pool, &file.Methods[0], len(code.Bytes)-1); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}
