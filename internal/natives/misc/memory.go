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
	return heap.Long(m.host.Malloc(a[1].Long())), nil
}

func (m memory) reallocate(_ *java.Env, a java.Args) (heap.Value, error) {
	return heap.Long(m.host.Realloc(a[1].Long(), a[2].Long())), nil
}

func (m memory) free(_ *java.Env, a java.Args) (heap.Value, error) {
	m.host.Free(a[1].Long())
	return heap.Void, nil
}

func (m memory) allocateOrThrow(_ *java.Env, a java.Args) (heap.Value, error) {
	return m.resize(0, a[1].Long())
}

func (m memory) reallocateOrThrow(_ *java.Env, a java.Args) (heap.Value, error) {
	return m.resize(a[1].Long(), a[2].Long())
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
	switch size := a[3].Long(); {
	case size < 0:
		return heap.Void, illegalArgument()
	case size == 0:
		return heap.Void, nil
	}
	defer surviveFault(&err)
	bytes := region(t, a[1].Ref(), a[2].Long(), a[3].Long())
	if byte(a[4].Int()) == 0 {
		clear(bytes)
		return heap.Void, nil
	}
	bytes[0] = byte(a[4].Int())
	for done := 1; done < len(bytes); done *= 2 {
		copy(bytes[done:], bytes[:done])
	}
	return heap.Void, nil
}

func copyMemory(t *java.Env, a java.Args) (_ heap.Value, err error) {
	size := a[5].Long()
	if size == 0 {
		return heap.Void, nil
	}
	if size < 0 || a[3].Ref() != heap.Null && !isPrimitiveArray(t, a[3].Ref()) {
		return heap.Void, illegalArgument()
	}
	defer surviveFault(&err)
	copy(region(t, a[3].Ref(), a[4].Long(), a[5].Long()), region(t, a[1].Ref(), a[2].Long(), a[5].Long()))
	return heap.Void, nil
}

func isPrimitiveArray(t *java.Env, ref heap.Ref) bool {
	c := t.Classes.ClassOf(ref)
	return c.IsArray() && c.Component.IsPrimitive()
}

func copySwapMemory(t *java.Env, a java.Args) (_ heap.Value, err error) {
	defer surviveFault(&err)
	to, width := region(t, a[2].Ref(), a[3].Long(), a[4].Long()), int(a[5].Long())
	copy(to, region(t, a[0].Ref(), a[1].Long(), a[4].Long()))
	for element := range slices.Chunk(to, width) {
		slices.Reverse(element)
	}
	return heap.Void, nil
}
