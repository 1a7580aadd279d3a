package malloc

import (
	"runtime"
	"sync"
	"sync/atomic"

	"gojava/internal/sys"
	"gojava/internal/sys/c"
)

// A library is the C library's allocator, and looks at the size of the process every few megabytes.
type library struct {
	credit atomic.Int64 // What may be allocated before the next look.

	trimming sync.Mutex
	resident int64 // The least that has been since the last trim.
}

const (
	allowance  = 4 << 20
	leastSlack = 64 << 20
)

func newLibrary() (*library, error) {
	l := new(library)
	l.credit.Store(allowance)
	return l, c.Load()
}

// hasRoom reports whether the process can grow by n bytes. Under a limit on address space C would
// take the last of it, and Go's runtime then end the process.
func (l *library) hasRoom(n int64) bool {
	const overhead = 32 // The most that C adds to a small block.
	if l.credit.Add(-n-overhead) >= 0 {
		return true
	}
	if sys.AddressSpaceLeft() < n+2*allowance {
		l.credit.Store(0)
		return false
	}
	l.credit.Store(allowance)
	l.trimIfGrown()
	return true
}

// trimIfGrown has C give its free pages back whenever the process has grown by a quarter. C has a pool for
// each kernel thread, and a goroutine wanders among those, so what it has freed may lie idle in any number of pools.
func (l *library) trimIfGrown() {
	if !l.trimming.TryLock() {
		return
	}
	defer l.trimming.Unlock()
	now := sys.ResidentBytes()
	if l.resident == 0 || now < l.resident {
		l.resident = now
	} else if now > l.resident+max(l.resident/4, leastSlack) {
		c.Trim()
		l.resident = sys.ResidentBytes()
	}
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
