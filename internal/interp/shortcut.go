package interp

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/intrinsic"
	"gojava/internal/ir"
)

// shortcut returns an instruction that does all that a direct call of some code would.
// No such method can be seen on a stack, so leaving out its frame changes no trace.
func (t *Interpreter) shortcut(code *class.Code) (ir.Insn, bool) {
	if code.Probed || t.stack.Top.Code.Probed {
		return ir.Insn{}, false
	}
	m := code.Method
	var row *intrinsic.Row
	if !code.HasNoIntrinsic {
		row = t.Machine.Intrinsics.Lookup(m)
	}
	switch {
	case row == nil:
	case row.ID.IsInterpreted():
		known := &t.Classes.Known
		return ir.Insn{Op: ir.Intrinsic, Aux: uint8(row.ID), X: int32(known.StringValue), Y: int32(known.StringCoder)}, true
	case row.Leaf != nil:
		in := pointingTo(ir.Intrinsic, row)
		in.Aux = uint8(intrinsic.InGo)
		return in, true
	}
	if m.IsStatic() {
		return ir.Insn{}, false
	}
	if m.Class == t.Classes.Known.Object && m.Name == classfile.InstanceInit && code.Info[0].Op == ir.Hook && code.Size() == 2 {
		return ir.Insn{Op: ir.Intrinsic, Aux: uint8(intrinsic.ObjectInit)}, true
	}
	if code.Info[0].Op == ir.ReturnVoid {
		return ir.Insn{Op: ir.Intrinsic, Aux: uint8(intrinsic.Nothing)}, true
	}
	if field := getterOf(code); field != nil && (!racing || !field.Flags.Has(classfile.Volatile)) {
		return fieldAccess(field, false), true
	}
	return ir.Insn{}, false
}

// getterOf returns the field of its own class that an instance method does nothing but return.
func getterOf(code *class.Code) *class.Field {
	in := code.Insns
	if len(in) != 2 || code.Info[0].Op != ir.GetField || code.Info[1].Op != ir.Return || in[0].B != 0 || in[1].B != in[0].A {
		return nil
	}
	c := code.Method.Version
	ref := c.File.Pool.Member(code.Info[0].Index)
	if field := c.DeclaredField(ref.Name, ref.Descriptor); ref.Class == c.File.Name && field != nil && !field.IsStatic() {
		return field
	}
	return nil
}

// runIntrinsic offers the call at pc to the Go function that it was rewritten to, if any, and
// reports whether that took it.
func (t *Interpreter) runIntrinsic() bool {
	in := t.stack.PC.Snapshot()
	if in.Op != ir.Intrinsic || intrinsic.ID(in.Aux) != intrinsic.InGo {
		return false
	}
	result, done := ir.Pointee[intrinsic.Row](&in).Leaf(&t.Mutator, t.stack.FP.Slice(in.B, int(in.C)))
	if done {
		t.stack.Complete(result)
	}
	return done
}
