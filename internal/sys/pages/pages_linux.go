// Package pages gets memory from the system, outside Go's heap, and gives it back.
package pages

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/sys"
)

// Reserve maps size bytes of zeros, which cost nothing until they are touched.
func Reserve(size uintptr) (unsafe.Pointer, error) { return mapAnonymous(size, unix.MAP_NORESERVE) }

// Commit is Reserve, except that the system may refuse a size that it could never supply.
func Commit(size uintptr) (unsafe.Pointer, error) { return mapAnonymous(size, 0) }

func mapAnonymous(size uintptr, flags int) (unsafe.Pointer, error) {
	if size > uintptr(sys.AddressSpaceLeft()) {
		return nil, unix.ENOMEM
	}
	return unix.MmapPtr(-1, 0, nil, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|flags)
}

// Resize changes the size of a mapping, and may move it.
func Resize(p unsafe.Pointer, size, newSize uintptr) (unsafe.Pointer, error) {
	if newSize > size+uintptr(sys.AddressSpaceLeft()) {
		return nil, unix.ENOMEM
	}
	return unix.MremapPtr(p, size, nil, newSize, unix.MREMAP_MAYMOVE)
}

// Unmap removes a mapping.
func Unmap(p unsafe.Pointer, size uintptr) error { return unix.MunmapPtr(p, size) }

// Forbid makes any access to whole pages a fault.
func Forbid(p unsafe.Pointer, size uintptr) error {
	return unix.Mprotect(Bytes(p, size), unix.PROT_NONE)
}

// Discard sets a range to zero and gives its whole pages back to the system.
func Discard(p unsafe.Pointer, size uintptr) {
	b := Bytes(p, size)
	page := uintptr(os.Getpagesize())
	head := min(-uintptr(p)&(page-1), size)
	tail := head + (size-head)&^(page-1)
	if head == tail || unix.Madvise(b[head:tail], unix.MADV_DONTNEED) != nil {
		clear(b)
		return
	}
	clear(b[:head])
	clear(b[tail:])
}

// AdviseHuge asks for a range to be backed by huge pages, or never to be.
func AdviseHuge(p unsafe.Pointer, size uintptr, huge bool) {
	advice := unix.MADV_NOHUGEPAGE
	if huge {
		advice = unix.MADV_HUGEPAGE
	}
	_ = unix.Madvise(Bytes(p, size), advice) // A kernel without huge pages refuses.
}

// Bytes returns a range as a slice.
func Bytes(p unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(p), size) }
