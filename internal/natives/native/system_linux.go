package native

import (
	"errors"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/heap/malloc"
)

// Pointer returns the native memory at an address that Java code holds as a long.
func Pointer(address int64) unsafe.Pointer { return malloc.Pointer(address) }

// Address returns the address of memory that is mapped, and so outside Go's heap.
func Address(memory []byte) int64 { return int64(uintptr(unsafe.Pointer(unsafe.SliceData(memory)))) }

// Memory returns n bytes of native memory in place.
func Memory(address int64, n int) []byte {
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*byte)(Pointer(address)), n)
}

// CString returns a copy of the NUL-terminated text in native memory.
func CString(address int64) string { return unix.BytePtrToString((*byte)(Pointer(address))) }

// Strerror returns the C library's text for an error number, from which Go's differs by its first letter.
func Strerror(err error) string {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}

// Retry makes a system call again for as long as a signal interrupts it.
func Retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
