package verify

import (
	"fmt"

	"gojava/internal/classfile"
	"gojava/internal/ir"
)

// translate puts every method of a verified class into register form, which the interpreter will
// run with no further check. A fault in the result is an error that is no Java exception.
func (w *world) translate(file *classfile.File) error {
	for i := range file.Methods {
		m := &file.Methods[i]
		if m.Flags.Has(classfile.Abstract) {
			continue
		}
		body, err := w.translator.Translate(ir.Method{Pool: &file.Pool, Method: m})
		if err != nil {
			return err
		}
		if fault := checkBody(body, file.Major < classfile.Java7); fault != "" {
			return fmt.Errorf("the register form of %s%s %s", m.Name, m.Descriptor, fault)
		}
	}
	return nil
}

func checkBody(body *ir.Body, mayHaveSubroutines bool) (fault string) {
	for i := range body.Insns {
		inCode := func(next int) {
			if next < 0 || next >= len(body.Insns) {
				fault = fmt.Sprintf("goes from instruction %d to %d", i, next)
			}
		}
		inFrame := func(r ir.Reg) {
			if int(r) >= body.Registers {
				fault = fmt.Sprintf("uses register %d of %d in instruction %d", r, body.Registers, i)
			}
		}
		body.Successors(i, inCode)
		if fault != "" {
			return fault
		}
		body.Catchers(i, inCode)
		if in := &body.Insns[i]; in.Op.IsMove() {
			pairs, n := in.Moves()
			for _, pair := range pairs[:n] {
				inFrame(pair[0])
				inFrame(pair[1])
			}
			continue
		}
		body.Reads(i, inFrame)
		if r, writes := body.Writes(i); writes {
			inFrame(r)
		}
	}
	if fault != "" {
		return fault
	}
	for r := range body.Roots(0).All() {
		if int(r) >= len(body.Parameters) || body.Parameters[r] != classfile.Reference {
			return fmt.Sprintf("starts with register %d as a root", r)
		}
	}
	for r := range body.Live().At(0).All() {
		// A ret seems to lead to every caller, with the locals of any.
		if int(r) >= len(body.Parameters) && !mayHaveSubroutines {
			return fmt.Sprintf("reads register %d before it is set", r)
		}
	}
	return ""
}
