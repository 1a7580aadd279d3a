package malloc

import (
	"fmt"
	"math/bits"
	"sync"
	"unsafe"

	"gojava/internal/sys/pages"
)

// An Arena is an [Allocator] that needs no C library. The zero Arena is empty.
//
// A large block is a mapping of its own. Small ones are cut from chunks, and each has a boundary tag:
// its size and that of the block before it. So a block that is freed merges with free neighbours at once,
// and memory freed at one size serves any other. Here B is freed:
//
//	| A 48, free | B 1024 | C 64, free | D 32 |    ->    | 1136, free | D 32 |
//
// Free blocks are in lists by size, four to a doubling, and a bitmap finds the first list that is
// sure to fit (segregated fit). Once much more has been freed than allocated, the pages of large free
// blocks go back to the system, and empty chunks are unmapped.
type Arena struct {
	mu       sync.Mutex
	lists    [64]block
	nonEmpty uint64 // A bit for each list.
	idle     int64  // How much more has been freed than allocated since the last trim.
}

const (
	headerSize = 16
	minBlock   = int64(unsafe.Sizeof(header{}))
	maxSmall   = 128 << 10
	chunkSize  = 1 << 20
	wholeChunk = chunkSize - headerSize // A chunk ends with the header of an empty block that is in use.

	mostIdle     = 4 << 20
	leastTrimmed = 16 << 10
)

// A state is unlike most data, so that a bad address is noticed.
type state uint32

const (
	inUse state = 0x6d616c00 + iota
	mapped
	free
	trimmed // Free, and its pages have been given back.
)

// A block is the address of a header. Zero is none.
type block int64

type header struct {
	size   int64 // With the header.
	before int32 // The size of the block before it in its chunk, or 0.
	state  state

	next, previous block // In the list of a free block. Otherwise its contents begin here.
}

func (b block) header() *header { return (*header)(Pointer(int64(b))) }
func (b block) address() int64  { return int64(b) + headerSize }
func (b block) after() block    { return b + block(b.header().size) }
func (b block) isFree() bool    { return b.header().state >= free }

// resize keeps the two tags of a block in a chunk equal.
func (b block) resize(size int64) {
	b.header().size = size
	b.after().header().before = int32(size)
}

// blockAt panics on an address that is not allocated, where C's free would abort.
func blockAt(address int64) block {
	b := block(address - headerSize)
	if s := b.header().state; s != inUse && s != mapped {
		panic(fmt.Sprintf("native memory at %#x was freed already, or never allocated", address))
	}
	return b
}

// sizeFor returns the size of a small block with room for n bytes.
func sizeFor(n int64) int64 { return max((headerSize+n+15)&^15, minBlock) }

// listFor returns the list of the free blocks of a size. Those in later lists are all larger.
func listFor(size int64) int {
	shift := max(bits.Len64(uint64(size))-3, 4)
	return (shift-4)*4 + int(size>>shift)
}

func (a *Arena) link(b block, s state) {
	h := b.header()
	list := listFor(h.size)
	h.state = s
	h.next, h.previous = a.lists[list], 0
	if h.next != 0 {
		h.next.header().previous = b
	}
	a.lists[list] = b
	a.nonEmpty |= 1 << list
}

func (a *Arena) unlink(b block) {
	h := b.header()
	if h.next != 0 {
		h.next.header().previous = h.previous
	}
	if h.previous != 0 {
		h.previous.header().next = h.next
		return
	}
	list := listFor(h.size)
	a.lists[list] = h.next
	if h.next == 0 {
		a.nonEmpty &^= 1 << list
	}
}

// Malloc implements [Allocator].
func (a *Arena) Malloc(n int64) int64 {
	if n < 0 || n > maxSize {
		return 0
	}
	if n > maxSmall {
		p, err := pages.Commit(uintptr(headerSize + n))
		if err != nil {
			return 0
		}
		return beginMapped(p, n)
	}
	size := sizeFor(n)
	a.mu.Lock()
	defer a.mu.Unlock()
	b := a.take(size)
	if b == 0 {
		return 0
	}
	h := b.header()
	if rest := h.size - size; rest >= minBlock {
		b.resize(size)
		b.after().resize(rest)
		a.link(b.after(), h.state)
	}
	h.state = inUse
	a.idle = max(a.idle-h.size, 0)
	return b.address()
}

func beginMapped(p unsafe.Pointer, n int64) int64 {
	b := block(uintptr(p))
	b.header().size, b.header().state = headerSize+n, mapped
	return b.address()
}

// take returns a free block of at least a size, which is in no list, or 0.
func (a *Arena) take(size int64) block {
	list := listFor(size)
	b := a.lists[list]
	if b == 0 || b.header().size < size {
		larger := a.nonEmpty >> (list + 1)
		if larger == 0 {
			return newChunk()
		}
		b = a.lists[list+1+bits.TrailingZeros64(larger)]
	}
	a.unlink(b)
	return b
}

func newChunk() block {
	p, err := pages.Commit(chunkSize)
	if err != nil {
		return 0
	}
	b := block(uintptr(p))
	b.resize(wholeChunk)
	b.header().state, b.after().header().state = trimmed, inUse
	return b
}

// Realloc implements [Allocator].
func (a *Arena) Realloc(address, n int64) int64 {
	if address == 0 || n < 0 || n > maxSize {
		return a.Malloc(n)
	}
	b := blockAt(address)
	size, isMapped := b.header().size, b.header().state == mapped
	if isMapped && n > maxSmall {
		p, err := pages.Resize(Pointer(int64(b)), uintptr(size), uintptr(headerSize+n))
		if err != nil {
			return 0
		}
		return beginMapped(p, n)
	}
	if spare := size - sizeFor(n); !isMapped && spare >= 0 && spare <= size/4 {
		return address
	}
	moved := a.Malloc(n)
	if moved != 0 {
		kept := uintptr(min(n, size-headerSize))
		copy(pages.Bytes(Pointer(moved), kept), pages.Bytes(Pointer(address), kept))
		a.Free(address)
	}
	return moved
}

// Free implements [Allocator].
func (a *Arena) Free(address int64) {
	if address == 0 {
		return
	}
	b := blockAt(address)
	h := b.header()
	if h.state == mapped {
		unmap(b, h.size)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.idle += h.size
	h.state = free // Even if the header ends up inside another block.
	size := h.size
	if after := b.after(); after.isFree() {
		a.unlink(after)
		size += after.header().size
	}
	if before := b - block(h.before); before != b && before.isFree() {
		a.unlink(before)
		size += before.header().size
		b = before
	}
	b.resize(size)
	a.link(b, free)
	if a.idle > mostIdle {
		a.trim()
	}
}

// trim gives the system what the large free blocks hold.
func (a *Arena) trim() {
	a.idle = 0
	for _, b := range a.lists[listFor(leastTrimmed):] {
		for b != 0 {
			h, next := b.header(), b.header().next
			if h.size == wholeChunk {
				a.unlink(b)
				unmap(b, chunkSize)
			} else if h.state == free {
				pages.Discard(Pointer(int64(b)+minBlock), uintptr(h.size-minBlock))
				h.state = trimmed
			}
			b = next
		}
	}
}

func unmap(b block, size int64) {
	start := Pointer(int64(b))
	if pages.Unmap(start, uintptr(size)) != nil { // Splitting a mapping can pass the limit on their number.
		pages.Discard(start, uintptr(size))
	}
}
