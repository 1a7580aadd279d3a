package misc

import (
	"slices"
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// memory allocates native memory.
type memory struct{ host *native.Host }

func illegalArgument() error { return throw.New(throw.IllegalArgumentException, "") }

func (m memory) allocate(_ *java.Env, a java.Args) (heap.Value, error) {
	size := a[1].Long()
	return heap.Long(m.host.Malloc(size)), nil
}

func (m memory) reallocate(_ *java.Env, a java.Args) (heap.Value, error) {
	address, size := a[1].Long(), a[2].Long()
	return heap.Long(m.host.Realloc(address, size)), nil
}

func (m memory) free(_ *java.Env, a java.Args) (heap.Value, error) {
	address := a[1].Long()
	m.host.Free(address)
	return heap.Void, nil
}

func (m memory) allocateOrThrow(_ *java.Env, a java.Args) (heap.Value, error) {
	size := a[1].Long()
	return m.resize(0, size)
}

func (m memory) reallocateOrThrow(_ *java.Env, a java.Args) (heap.Value, error) {
	address, size := a[1].Long(), a[2].Long()
	return m.resize(address, size)
}

func (m memory) resize(address, size int64) (heap.Value, error) {
	switch {
	case size < 0:
		return heap.Void, illegalArgument()
	case size == 0:
		m.host.Free(address)
		return heap.Long(0), nil
	}
	address = m.host.Realloc(address, size)
	if address == 0 {
		return heap.Void, throw.New(throw.OutOfMemoryError, "")
	}
	return heap.Long(address), nil
}

func region(t *java.Env, base heap.Ref, offset, size int64) []byte {
	return unsafe.Slice((*byte)(locate(t, base, offset)), size)
}

func setMemory(t *java.Env, a java.Args) (_ heap.Value, err error) {
	base, offset, size, value := a[1].Ref(), a[2].Long(), a[3].Long(), byte(a[4].Int())
	switch {
	case size < 0:
		return heap.Void, illegalArgument()
	case size == 0:
		return heap.Void, nil
	}
	defer surviveFault(&err)
	bytes := region(t, base, offset, size)
	if value == 0 {
		clear(bytes)
		return heap.Void, nil
	}
	bytes[0] = value
	for done := 1; done < len(bytes); done *= 2 {
		copy(bytes[done:], bytes[:done])
	}
	return heap.Void, nil
}

func copyMemory(t *java.Env, a java.Args) (_ heap.Value, err error) {
	srcBase, srcOffset, dstBase, dstOffset, size := a[1].Ref(), a[2].Long(), a[3].Ref(), a[4].Long(), a[5].Long()
	if size == 0 {
		return heap.Void, nil
	}
	if size < 0 || dstBase != heap.Null && !isPrimitiveArray(t, dstBase) {
		return heap.Void, illegalArgument()
	}
	defer surviveFault(&err)
	copy(region(t, dstBase, dstOffset, size), region(t, srcBase, srcOffset, size))
	return heap.Void, nil
}

func isPrimitiveArray(t *java.Env, ref heap.Ref) bool {
	c := t.Classes.ClassOf(ref)
	return c.IsArray() && c.Component.IsPrimitive()
}

func copySwapMemory(t *java.Env, a java.Args) (_ heap.Value, err error) {
	srcBase, srcOffset, dstBase := a[0].Ref(), a[1].Long(), a[2].Ref()
	dstOffset, size, width := a[3].Long(), a[4].Long(), int(a[5].Long())
	defer surviveFault(&err)
	to := region(t, dstBase, dstOffset, size)
	copy(to, region(t, srcBase, srcOffset, size))
	for element := range slices.Chunk(to, width) {
		slices.Reverse(element)
	}
	return heap.Void, nil
}
