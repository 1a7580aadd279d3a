package wrapper

import (
	"bytes"
	"testing"

	"gojava/internal/class"
	"gojava/internal/class/ccall"
	"gojava/internal/classfile"
	"gojava/internal/ir"
)

// What wrappers do is tested on real libraries, by TestJNIFromCompiledCode and the programs in foreign/.

// native returns the code of a static JNI method with one parameter, and the given instructions.
func native(parameter classfile.Kind, ops ...ir.Op) *class.Code {
	code := &class.Code{Method: &class.Method{Method: &classfile.Method{}}, Body: &ir.Body{Insns: make([]ir.Insn, len(ops))}}
	code.Method.Flags = classfile.Static | classfile.Native
	code.Entry = &code.Insns[0]
	for _, op := range ops {
		code.Info = append(code.Info, ir.Info{Op: op})
	}
	code.SetCCall(&ccall.Plan{
		IsJNI: true, Result: classfile.Void,
		Parameters: []classfile.Kind{parameter}, Arguments: []ccall.Location{{Area: ccall.IntegerRegister, Index: 2}},
	})
	return code
}

// Wrappers are never freed, so one that named its method would leak with each reloaded class.
func TestOnlyTheShapeOfAMethodCounts(t *testing.T) {
	plain := Make(native(classfile.Int, ir.Native, ir.ReturnVoid))
	for _, tt := range []struct {
		rule   string
		code   *class.Code
		shared bool
	}{
		{"another method of the shape shares it", native(classfile.Int, ir.Native, ir.ReturnVoid), true},
		{"a short travels as an int", native(classfile.Short, ir.Native, ir.ReturnVoid), true},
		{"a reference needs a handle", native(classfile.Reference, ir.Native, ir.ReturnVoid), false},
		{"a synchronized method locks", native(classfile.Int, ir.Ldc, ir.MonitorEnter, ir.Native, ir.MonitorExit, ir.ReturnVoid), false},
	} {
		if got := Make(tt.code); got == nil || bytes.Equal(got, plain) != tt.shared {
			t.Errorf("%s: got %x beside %x", tt.rule, got, plain)
		}
	}
}

func TestMethodsThatNeedGoGetNone(t *testing.T) {
	inGo := native(classfile.Int, ir.Native, ir.ReturnVoid)
	inGo.SetCCall(nil)
	if Make(inGo) != nil {
		t.Error("a method that does not call C has a wrapper")
	}
	if Make(native(classfile.Int, ir.Hook, ir.Native, ir.ReturnVoid)) != nil {
		t.Error("a method with a hook has a wrapper")
	}
}
