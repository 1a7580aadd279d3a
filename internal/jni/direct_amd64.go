package jni

import (
	"gojava/internal/heap"
	"gojava/internal/sys/c"
)

//nolint:unused // These are for the assembly file.
const (
	lengthOffset   = heap.LengthOffset
	elementsOffset = heap.ElementsOffset
	refShift       = heap.RefShift
)

// direct has the slot and the address of each routine in the assembly file, which gives it its value.
var direct [20]struct {
	slot    int
	address c.Pointer
}

// directRoutines returns, by slot, the functions that stay out of Go.
func directRoutines() map[int]c.Pointer {
	routines := map[int]c.Pointer{}
	for _, routine := range direct {
		routines[routine.slot] = routine.address
	}
	return routines
}
