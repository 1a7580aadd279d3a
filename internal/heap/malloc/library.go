package malloc

import (
	"runtime"
	"sync/atomic"

	"gojava/internal/sys"
	"gojava/internal/sys/c"
)

// A library is the C library's allocator.
type library struct {
	// Under a limit on address space C would take the last of it, and Go's runtime end the process.
	isLimited bool
	credit    atomic.Int64 // What may be allocated before the next look at the limit.
}

func newLibrary() (*library, error) {
	return &library{isLimited: sys.AddressSpaceLeft() != sys.Unlimited}, c.Load()
}

// allowance is how much may be allocated between two looks at the limit, which take long.
const allowance = 4 << 20

// hasRoom reports whether the process can grow by n bytes, and leave Go's runtime its share.
func (l *library) hasRoom(n int64) bool {
	const overhead = 32 // The most that C adds to a small block.
	if !l.isLimited || l.credit.Add(-n-overhead) >= 0 {
		return true
	}
	if sys.AddressSpaceLeft() < n+2*allowance {
		l.credit.Store(0)
		return false
	}
	l.credit.Store(allowance)
	return true
}

func (l *library) Malloc(n int64) int64 {
	switch {
	case n < 0 || n > maxSize:
		return 0
	case l.hasRoom(n):
		return int64(c.Malloc(uintptr(max(n, 1))))
	case n > allowance:
		return 0
	}
	before := sys.AddressSpaceLeft() // C may still have a block that has been freed.
	block := c.Malloc(uintptr(max(n, 1)))
	if before == 0 || sys.AddressSpaceLeft() < before {
		c.Free(block)
		return 0
	}
	return int64(block)
}

func (l *library) Realloc(address, n int64) int64 {
	if address == 0 {
		return l.Malloc(n)
	}
	if n < 0 || n > maxSize || !l.hasRoom(n) {
		return 0
	}
	probe(address)
	return int64(c.Realloc(c.Pointer(address), uintptr(max(n, 1)))) // A size of 0 would free the block.
}

func (*library) Free(address int64) {
	if address != 0 {
		probe(address)
		c.Free(c.Pointer(address))
	}
}

// probe has a wild address fault in Go, where the report of the crash can name the Java frames.
func probe(address int64) { runtime.KeepAlive(*(*byte)(Pointer(address))) }
