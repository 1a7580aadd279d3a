package c

import "unsafe"

// A Pointer is an address as C knows it: of data, of a function, or an opaque handle.
type Pointer uintptr

// At returns the variable at an address.
func At[T any](p Pointer) *T { return *(**T)(unsafe.Pointer(&p)) }

// Slice returns the n elements at an address, without copying them.
func Slice[T any](p Pointer, n int) []T {
	if n == 0 {
		return nil
	}
	return unsafe.Slice(At[T](p), n)
}

// Bytes returns the bytes before the first NUL, without copying them. A null pointer has none.
func (p Pointer) Bytes() []byte {
	n := 0
	for p != 0 && *At[byte](p + Pointer(n)) != 0 {
		n++
	}
	return Slice[byte](p, n)
}

// Text returns a copy of the C string at p.
func (p Pointer) Text() string { return string(p.Bytes()) }

// String returns a C string in Go's memory. See [Thread.Call] for how to pass it.
func String(text string) *byte { return &append([]byte(text), 0)[0] }
