package abi

import "gojava/internal/frame"

// A Unit is the output of a compilation.
type Unit struct {
	Code   []byte        // Position-independent. Callers with the arguments in the window enter at its start.
	Direct int           // Where those enter that have them in registers, if it is optimised or this is not 0. See class.Code.
	States []frame.State // By offset.
}
