//go:build race

package thread

import (
	"runtime"
	"unsafe"

	"gojava/internal/heap"
)

// Race reports whether this is a build for Go's race detector.
const Race = true

// A raceMirror lends objects addresses that the detector knows, as it ignores mapped memory.
// Objects that share one can hide a race, but never invent one.
type raceMirror [4093]uint64

func (m *raceMirror) of(ref heap.Ref) unsafe.Pointer { return unsafe.Pointer(&m[int(ref)%len(m)]) }

// RaceAcquire tells the race detector of a lock or a volatile read of an object, after it.
func (t *Thread) RaceAcquire(ref heap.Ref) { runtime.RaceAcquire(t.registry.race.of(ref)) }

// RaceRelease tells the race detector of an unlock or a volatile write of an object, before it.
func (t *Thread) RaceRelease(ref heap.Ref) { runtime.RaceReleaseMerge(t.registry.race.of(ref)) }

// RaceReleaseAt tells the race detector of a write in Go's memory that others read atomically, before it.
func RaceReleaseAt(p unsafe.Pointer) { runtime.RaceReleaseMerge(p) }
