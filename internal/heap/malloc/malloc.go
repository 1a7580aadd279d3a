// Package malloc is the native memory behind Unsafe.allocateMemory. Addresses are real, and
// aligned to 16 bytes. Small blocks are reused; large ones are mappings of their own.
package malloc

import (
	"fmt"
	"math/bits"
	"sync"
	"unsafe"

	"gojava/internal/sys/pages"
)

const (
	headerSize = int64(unsafe.Sizeof(header{}))
	maxSmall   = 128 << 10
	maxSize    = 1 << 47 // More than an address space.
	chunkSize  = 1 << 20
	numClasses = 4 * 13
	inUse      = -0x6d616c6c6f63 // No address.
)

// A header precedes each block.
type header struct {
	capacity int64
	next     int64 // The next free block of the class, or inUse.
}

// An Arena hands out native memory. It is safe for concurrent use.
type Arena struct {
	mu        sync.Mutex
	free      [numClasses]int64
	next, end int64 // The rest of the newest chunk.
}

// New returns an empty Arena.
func New() *Arena { return new(Arena) }

// Pointer turns an address into a pointer.
func Pointer(address int64) unsafe.Pointer { return unsafe.Add(nil, address) }

func headerOf(address int64) *header { return (*header)(Pointer(address - headerSize)) }

// sizeClass rounds up to a multiple of 16, and to one of four sizes per doubling.
func sizeClass(n int64) (class int, capacity int64) {
	last := max(n, 1) - 1
	shift := max(bits.Len64(uint64(last))-3, 4)
	return (shift-4)*4 + int(last>>shift), (last>>shift + 1) << shift
}

// Malloc returns the address of n bytes of any content, or 0 if there is no such memory.
func (a *Arena) Malloc(n int64) int64 {
	if n < 0 || n > maxSize {
		return 0
	}
	if n > maxSmall {
		p, err := pages.Commit(uintptr(headerSize + n))
		if err != nil {
			return 0
		}
		return begin(int64(uintptr(p)), n)
	}
	class, capacity := sizeClass(n)
	a.mu.Lock()
	defer a.mu.Unlock()
	if address := a.free[class]; address != 0 {
		a.free[class] = headerOf(address).next
		return begin(address-headerSize, capacity)
	}
	if a.end-a.next < headerSize+capacity {
		p, err := pages.Commit(chunkSize)
		if err != nil {
			return 0
		}
		a.next = int64(uintptr(p))
		a.end = a.next + chunkSize
	}
	start := a.next
	a.next += headerSize + capacity
	return begin(start, capacity)
}

// begin writes a header at start, and returns the address of its block.
func begin(start, capacity int64) int64 {
	*(*header)(Pointer(start)) = header{capacity, inUse}
	return start + headerSize
}

// capacityOf panics on an address that is not allocated, where C's free would abort.
func capacityOf(address int64) int64 {
	h := headerOf(address)
	if h.next != inUse {
		panic(fmt.Sprintf("native memory at %#x was freed already, or never allocated", address))
	}
	return h.capacity
}

// Realloc resizes a block, which may move, and returns its address. Address 0 is a new block.
// If there is no such memory, it returns 0 and leaves the block as it was.
func (a *Arena) Realloc(address, n int64) int64 {
	if address == 0 || n < 0 || n > maxSize {
		return a.Malloc(n)
	}
	capacity := capacityOf(address)
	if capacity > maxSmall && n > maxSmall {
		p, err := pages.Resize(Pointer(address-headerSize), uintptr(headerSize+capacity), uintptr(headerSize+n))
		if err != nil {
			return 0
		}
		return begin(int64(uintptr(p)), n)
	}
	if _, wanted := sizeClass(n); wanted == capacity {
		return address
	}
	moved := a.Malloc(n)
	if moved != 0 {
		size := uintptr(min(n, capacity))
		copy(pages.Bytes(Pointer(moved), size), pages.Bytes(Pointer(address), size))
		a.Free(address)
	}
	return moved
}

// Free releases a block. Address 0 is ignored.
func (a *Arena) Free(address int64) {
	if address == 0 {
		return
	}
	capacity := capacityOf(address)
	if capacity > maxSmall {
		start, size := Pointer(address-headerSize), uintptr(headerSize+capacity)
		if pages.Unmap(start, size) != nil { // Splitting a mapping can pass the limit on their number.
			pages.Discard(start, size)
		}
		return
	}
	class, _ := sizeClass(capacity)
	a.mu.Lock()
	defer a.mu.Unlock()
	headerOf(address).next, a.free[class] = a.free[class], address
}
