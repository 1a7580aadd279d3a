package native

import (
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/heap/malloc"
	"gojava/internal/java"
	"gojava/internal/sys"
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
func CString(address int64) string { return sys.CString(Pointer(address)) }

// NewDirectBuffer returns a ByteBuffer over native memory, which it never frees.
func NewDirectBuffer(t *java.Env, address, capacity int64) (heap.Ref, error) {
	constructor := "(JI)V"
	if t.Classes.Release.HasLongBufferCapacity() {
		constructor = "(JJ)V"
	}
	return t.New("java/nio/DirectByteBuffer", constructor, heap.Long(address), heap.Long(capacity))
}
