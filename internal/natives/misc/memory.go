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
	if address = m.host.Realloc(address, size); address == 0 {
		return heap.Void, throw.New(throw.OutOfMemoryError, "")
	}
	return heap.Long(address), nil
}

func region(t *java.Env, base, offset, size heap.Value) []byte {
	return unsafe.Slice((*byte)(locate(t, base, offset)), size.Long())
}

func setMemory(t *java.Env, a java.Args) (_ heap.Value, err error) {
	switch size := a[3].Long(); {
	case size < 0:
		return heap.Void, illegalArgument()
	case size == 0:
		return heap.Void, nil
	}
	defer surviveFault(&err)
	bytes := region(t, a[1], a[2], a[3])
	if bytes[0] = byte(a[4]); bytes[0] == 0 {
		clear(bytes)
		return heap.Void, nil
	}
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
	copy(region(t, a[3], a[4], a[5]), region(t, a[1], a[2], a[5]))
	return heap.Void, nil
}

func isPrimitiveArray(t *java.Env, object heap.Ref) bool {
	c := t.Classes.ClassOf(object)
	return c.IsArray() && c.Component.IsPrimitive()
}

func copySwapMemory(t *java.Env, a java.Args) (_ heap.Value, err error) {
	defer surviveFault(&err)
	to, width := region(t, a[3], a[4], a[5]), int(a[6].Long())
	copy(to, region(t, a[1], a[2], a[5]))
	for element := range slices.Chunk(to, width) {
		slices.Reverse(element)
	}
	return heap.Void, nil
}
