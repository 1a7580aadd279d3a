// Package heap holds Java's objects, in one mapped region outside Go's heap.
package heap

import "unsafe"

// A Heap is the memory of one VM.
type Heap struct {
	base   unsafe.Pointer
	shapes shapeTable
}
