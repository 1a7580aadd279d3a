package abi

import (
	"unsafe"

	"gojava/internal/frame"
)

// A Unit is the output of a compilation.
type Unit struct {
	Code   []byte        // Position-independent. Callers with the arguments in the window enter at its start.
	Direct int           // Where those enter that have them in registers, if it is optimised or this is not 0. See class.Code.
	States []frame.State // By offset.
}

// Address returns a pointer as a constant for code. Go's collector does not see it there, so something else
// must keep the target alive for as long as the code can run.
func Address[T any](p *T) int64 { return int64(uintptr(unsafe.Pointer(p))) }
