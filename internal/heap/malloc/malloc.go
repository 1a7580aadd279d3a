// Package malloc is the native memory behind Unsafe.allocateMemory. Addresses are real, and aligned to 16 bytes.
//
// It is the C library's, as programs have C free what Java has allocated, and the reverse. The static
// build has no C library, and uses an [Arena].
package malloc

import (
	"unsafe"

	"gojava/internal/sys/c"
)

// An Allocator hands out native memory. It is safe for concurrent use.
type Allocator interface {
	// Malloc returns the address of n bytes of any content, or 0 if there is no such memory.
	Malloc(n int64) int64
	// Realloc resizes a block, which may move, and returns its address. Address 0 is a new block.
	// If there is no such memory, it returns 0 and leaves the block as it was.
	Realloc(address, n int64) int64
	// Free releases a block. Address 0 is ignored.
	Free(address int64)
}

// New returns the allocator of this build.
func New() (Allocator, error) {
	if !c.Available {
		return new(Arena), nil
	}
	return newLibrary()
}

// maxSize is more than an address space.
const maxSize = 1 << 47

// Pointer turns an address into a pointer.
func Pointer(address int64) unsafe.Pointer { return unsafe.Add(nil, address) }
