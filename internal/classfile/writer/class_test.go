package writer

import (
	"bytes"
	"strings"
	"testing"

	"gojava/internal/classfile"
)

func TestAssembledCodeReadsBack(t *testing.T) {
	c := New("T", classfile.ObjectClass)
	c.Method(classfile.Static, "m", "()J").Code(2, 400).
		Mark("top").Load(classfile.Boolean, 1).Jump(classfile.OpIfeq, "top").Jump(classfile.OpGotoW, "end").
		Store(classfile.Reference, 300).Mark("end").Return(classfile.Long)
	data, err := c.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	f, err := classfile.Parse(data, classfile.Options{Release: 8})
	if err != nil {
		t.Fatal(err)
	}
	want := []byte{0x15, 1, 0x99, 0xff, 0xfe, 0xc8, 0, 0, 0, 9, 0xc4, 0x3a, 1, 44, 0xad}
	if code, _ := f.Methods[0].Code(); !bytes.Equal(code.Bytes, want) {
		t.Errorf("got % x, want % x", code.Bytes, want)
	}
}

func TestWhatCannotBeEncodedIsRefused(t *testing.T) {
	for want, change := range map[string]func(*Class, *Code){
		"never placed": func(_ *Class, code *Code) { code.Jump(classfile.OpGoto, "a") },
		"too far":      func(_ *Class, code *Code) { code.Jump(classfile.OpGoto, "a").Raw(make([]byte, 1<<15)...).Mark("a") },
		"or text":      func(c *Class, _ *Code) { c.Pool.Utf8(strings.Repeat("a", 1<<16)) },
		"more constants": func(c *Class, _ *Code) {
			for i := range int64(1 << 15) {
				c.Pool.Long(i)
			}
		},
	} {
		c := New("T", classfile.ObjectClass)
		change(c, c.Method(0, "m", "()V").Code(0, 1))
		if _, err := c.Bytes(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
