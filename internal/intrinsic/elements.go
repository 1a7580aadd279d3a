package intrinsic

import (
	"gojava/internal/heap"
	"gojava/internal/object"
)

// An element is a type that stands for a primitive type of its size.
type element interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64
}

// whole returns the contents of an array in place, or false for null.
func whole[T element](t *object.Mutator, array heap.Value) ([]T, bool) {
	if array.Ref() == heap.Null {
		return nil, false
	}
	return heap.View[T](t.Heap, array.Ref()), true
}

// part returns n elements of an array in place, or false if it does not have them.
func part[T element](t *object.Mutator, array heap.Value, from, n int32) ([]T, bool) {
	all, ok := whole[T](t, array)
	if !ok || from < 0 || n < 0 || int(from)+int(n) > len(all) {
		return nil, false
	}
	return all[from:][:n], true
}

func index(i int) heap.Value { return heap.Int(int32(i)) }

// hash continues the hash of String and Arrays. Four elements a turn shorten the chain of products.
func hash[T element](h int32, s []T) heap.Value {
	for ; len(s) >= 4; s = s[4:] {
		h = h*(31*31*31*31) + int32(s[0])*(31*31*31) + int32(s[1])*(31*31) + int32(s[2])*31 + int32(s[3])
	}
	for _, e := range s {
		h = 31*h + int32(e)
	}
	return heap.Int(h)
}

// common returns the length of the common prefix.
func common[T element](a, b []T) int {
	n := min(len(a), len(b))
	for i, e := range a[:n] {
		if e != b[i] {
			return i
		}
	}
	return n
}

// longWork is the number of bytes, or of products of words, from which a computation leaves Java state, so
// that collections need not wait for it.
const longWork = 256 << 10

func work(t *object.Mutator, size int, compute func()) {
	if size < longWork {
		compute()
	} else {
		t.Blocking(compute)
	}
}
