package jni

import (
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/sys/c"
)

//nolint:unused // These are for the assembly file.
const (
	lengthOffset   = heap.LengthOffset
	elementsOffset = heap.ElementsOffset
	refShift       = heap.RefShift
	shapeOffset    = heap.ShapeOffset

	mallocOffset  = unsafe.Offsetof(Env{}.libc) + unsafe.Offsetof(c.Routines{}.Malloc)
	freeOffset    = unsafe.Offsetof(Env{}.libc) + unsafe.Offsetof(c.Routines{}.Free)
	memmoveOffset = unsafe.Offsetof(Env{}.libc) + unsafe.Offsetof(c.Routines{}.Memmove)
)

// direct has the slot and the address of each routine in the assembly file, which gives it its value.
var direct [61]struct {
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
