package check

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
)

// settled has the instructions of a class that need no second look, as most appear many times. Nil has none.
type settled struct {
	ops        []classfile.Opcode          // By constant.
	notable    bool                        // The current instruction has failed, or looks something up.
	bootstraps []classfile.BootstrapMethod // Nil until needed.
}

func (s *settled) has(use classfile.Use) bool {
	return s != nil && int(use.Index) < len(s.ops) && s.ops[use.Index] == use.Op
}

// add keeps a use, unless its instruction is notable or its outcome depends on the method that it is in.
func (s *settled) add(use classfile.Use, in *class.Method) {
	if s == nil || s.notable || in.Flags.Has(classfile.Bridge) || int(use.Index) >= len(s.ops) {
		return
	}
	kind, _ := in.Class.File.Pool.MethodHandle(use.Index)
	if use.Op != classfile.OpPutfield && use.Op != classfile.OpPutstatic && kind != classfile.RefPutField && kind != classfile.RefPutStatic {
		s.ops[use.Index] = use.Op
	}
}

// note says whether the current instruction is notable.
func (s *settled) note(notable bool) {
	if s != nil {
		s.notable = notable
	}
}

// bootstrap is [classfile.File.Bootstrap] for a class that may have thousands.
func (s *settled) bootstrap(file *classfile.File, n int) (method classfile.Index, args []classfile.Index) {
	if s != nil && s.bootstraps == nil {
		s.bootstraps = file.Bootstraps()
	}
	if s == nil || n >= len(s.bootstraps) {
		return file.Bootstrap(n)
	}
	return s.bootstraps[n].Handle, s.bootstraps[n].Args
}
