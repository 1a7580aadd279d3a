package build

import (
	"unsafe"

	"gojava/internal/jit/ssa"
)

// This file builds the code that fills an ir.Profile, if the options ask for that.

func (b *builder) count(counter *uint32) {
	if b.Counts {
		b.emit(ssa.Count, ssa.Void).Aux = int64(uintptr(unsafe.Pointer(counter)))
	}
}

// countType counts the class of an object, if the current instruction has a row for that.
func (b *builder) countType(object *ssa.Value) {
	if types := b.graph.profile.Types(b.index); b.Counts && types != nil {
		b.emit(ssa.CountType, ssa.Void, object).Aux = int64(uintptr(unsafe.Pointer(types)))
	}
}
