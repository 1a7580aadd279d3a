//go:build !race

package thread

import (
	"unsafe"

	"gojava/internal/heap"
)

// Race reports whether this is a build for Go's race detector.
const Race = false

type raceMirror struct{} //nolint:unused // Registry has the field in every build.

// RaceAcquire tells the race detector of a lock or a volatile read of an object, after it.
func (t *Thread) RaceAcquire(heap.Ref) {}

// RaceRelease tells the race detector of an unlock or a volatile write of an object, before it.
func (t *Thread) RaceRelease(heap.Ref) {}

// RaceReleaseAt does nothing in this build.
func RaceReleaseAt(unsafe.Pointer) {}
