package classtest

import (
	"slices"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
)

func TestAssemble(t *testing.T) {
	c := writer.New("T", classfile.ObjectClass)
	Assemble(t, &c.Pool, c.Method(classfile.Static, "f", "()V").Code(0, 0),
		"limits 2 5, catch try end handler a/Oops, try: iload 4, ifeq end, invokestatic interface a/Face g ()V, end: return, handler: raw 0xbf")
	file, err := classfile.Parse(Bytes(t, c), classfile.Options{Release: 17})
	if err != nil {
		t.Fatal(err)
	}
	code, _ := file.Methods[0].Code()
	call := slices.Collect(code.Uses())[0].Index
	want := []byte{
		byte(classfile.OpIload), 4, byte(classfile.OpIfeq), 0, 6, byte(classfile.OpInvokestatic), 0, byte(call), byte(classfile.OpReturn), byte(classfile.OpAthrow),
	}
	if !slices.Equal(code.Bytes, want) || code.MaxStack != 2 || code.MaxLocals != 5 {
		t.Errorf("got %+v", code)
	}
	if ref := file.Pool.Member(call); file.Pool.Tag(call) != classfile.TagInterfaceMethodref || ref.Class != "a/Face" || ref.Name != "g" {
		t.Errorf("the call is of %+v", ref)
	}
	if h := code.Handlers[0]; h.Start != 0 || h.End != 8 || h.Target != 9 || file.Pool.ClassName(h.CatchType) != "a/Oops" {
		t.Errorf("the handler is %+v", h)
	}
}
