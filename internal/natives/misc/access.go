package misc

import (
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// A scalar is how a value lies in memory. Converting one to a heap.Value widens it as Java does.
type scalar interface {
	int8 | int16 | uint16 | uint32 | uint64
}

const location = "(Ljava/lang/Object;J"

// accessors returns getInt, putInt, getIntVolatile, putIntVolatile and their like for every type.
func accessors() []native.Method {
	return slices.Concat(
		accessorsOf[int8]("Byte", "B"), accessorsOf[int16]("Short", "S"), accessorsOf[uint16]("Char", "C"),
		accessorsOf[uint32]("Int", "I"), accessorsOf[uint32]("Float", "F"),
		accessorsOf[uint64]("Long", "J"), accessorsOf[uint64]("Double", "D"),
		[]native.Method{
			{Method: "getBoolean" + location + ")Z", Func: asBoolean(get[int8])},
			{Method: "putBoolean" + location + "Z)V", Func: put[int8]},
			{Method: "getBooleanVolatile" + location + ")Z", Func: asBoolean(getVolatile[int8])},
			{Method: "putBooleanVolatile" + location + "Z)V", Func: putVolatile[int8]},
			{Method: "getObject" + location + ")Ljava/lang/Object;", Func: get[uint32], Until: 11},
			{Method: "putObject" + location + "Ljava/lang/Object;)V", Func: remembering(put[uint32]), Until: 11},
			{Method: "getObjectVolatile" + location + ")Ljava/lang/Object;", Func: getVolatile[uint32], Until: 11},
			{Method: "putObjectVolatile" + location + "Ljava/lang/Object;)V", Func: remembering(putVolatile[uint32]), Until: 11},
		})
}

// referenceAccessors took the place of getObject and its like.
func referenceAccessors() []native.Method {
	return []native.Method{
		{Method: "getReference" + location + ")Ljava/lang/Object;", Func: get[uint32], Since: 17},
		{Method: "putReference" + location + "Ljava/lang/Object;)V", Func: remembering(put[uint32]), Since: 17},
		{Method: "getReferenceVolatile" + location + ")Ljava/lang/Object;", Func: getVolatile[uint32], Since: 17},
		{Method: "putReferenceVolatile" + location + "Ljava/lang/Object;)V", Func: remembering(putVolatile[uint32]), Since: 17},
	}
}

func accessorsOf[T scalar](word, descriptor string) []native.Method {
	return []native.Method{
		{Method: "get" + word + location + ")" + descriptor, Func: get[T]},
		{Method: "put" + word + location + descriptor + ")V", Func: put[T]},
		{Method: "get" + word + "Volatile" + location + ")" + descriptor, Func: getVolatile[T]},
		{Method: "put" + word + "Volatile" + location + descriptor + ")V", Func: putVolatile[T]},
	}
}

// addressAccessors returns JDK 8's accessors that take an address alone.
func addressAccessors() []native.Method {
	return []native.Method{
		{Method: "getByte(J)B", Func: peek[int8]},
		{Method: "putByte(JB)V", Func: poke[int8]},
		{Method: "getShort(J)S", Func: peek[int16]},
		{Method: "putShort(JS)V", Func: poke[int16]},
		{Method: "getChar(J)C", Func: peek[uint16]},
		{Method: "putChar(JC)V", Func: poke[uint16]},
		{Method: "getInt(J)I", Func: peek[uint32]},
		{Method: "putInt(JI)V", Func: poke[uint32]},
		{Method: "getFloat(J)F", Func: peek[uint32]},
		{Method: "putFloat(JF)V", Func: poke[uint32]},
		{Method: "getLong(J)J", Func: peek[uint64]},
		{Method: "putLong(JJ)V", Func: poke[uint64]},
		{Method: "getDouble(J)D", Func: peek[uint64]},
		{Method: "putDouble(JD)V", Func: poke[uint64]},
		{Method: "getAddress(J)J", Func: peek[uint64]},
		{Method: "putAddress(JJ)V", Func: poke[uint64]},
	}
}

func locate(t *java.Env, base heap.Ref, offset int64) unsafe.Pointer {
	if base == heap.Null {
		return native.Pointer(offset)
	}
	return unsafe.Add(t.Heap.Pointer(base, 0), offset)
}

// surviveFault, when deferred, turns a memory fault into an InternalError. A correct program meets
// one when a file that it has mapped is cut short.
//
// The access must be in a function that is not inlined. Go drops the record of a deferred call if
// it sees nothing after it that can panic, and it does not count an access through an unsafe pointer.
func surviveFault(err *error) {
	switch problem := recover().(type) {
	case nil:
	case runtime.Error:
		*err = throw.New(throw.InternalError, "a fault occurred in an unsafe memory access operation")
	default:
		panic(problem)
	}
}

// remembering adds the write barrier to a method that may store a reference.
func remembering(store java.Native) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		base, offset := a[1].Ref(), a[2].Long()
		result, err := store(t, a)
		if base != heap.Null {
			t.Heap.Remember(locate(t, base, offset))
		}
		return result, err
	}
}

// asBoolean makes any byte but zero read as true.
func asBoolean(load java.Native) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		v, err := load(t, a)
		return heap.Bool(v.Int() != 0), err
	}
}

func get[T scalar](t *java.Env, a java.Args) (_ heap.Value, err error) {
	base, offset := a[1].Ref(), a[2].Long()
	defer surviveFault(&err)
	return heap.Value(read((*T)(locate(t, base, offset)))), nil
}

func put[T scalar](t *java.Env, a java.Args) (_ heap.Value, err error) {
	base, offset, x := a[1].Ref(), a[2].Long(), T(a[3])
	defer surviveFault(&err)
	write((*T)(locate(t, base, offset)), x)
	return heap.Void, nil
}

func peek[T scalar](_ *java.Env, a java.Args) (_ heap.Value, err error) {
	address := a[1].Long()
	defer surviveFault(&err)
	return heap.Value(read((*T)(native.Pointer(address)))), nil
}

func poke[T scalar](_ *java.Env, a java.Args) (_ heap.Value, err error) {
	address, x := a[1].Long(), T(a[2])
	defer surviveFault(&err)
	write((*T)(native.Pointer(address)), x)
	return heap.Void, nil
}

//go:noinline
func read[T scalar](p *T) T { return *p }

//go:noinline
func write[T scalar](p *T, v T) { *p = v }

// wordAround returns the aligned word that holds a byte or short, and the position of its lowest
// bit there. Go has no atomic operations on anything narrower.
func wordAround(p unsafe.Pointer) (word *uint32, shift uintptr) {
	within := uintptr(p) & 3
	return (*uint32)(unsafe.Add(p, -int(within))), within * 8
}

//go:noinline
func load[T scalar](p *T) T {
	switch unsafe.Sizeof(*p) {
	case 8:
		return T(atomic.LoadUint64((*uint64)(unsafe.Pointer(p))))
	case 4:
		return T(atomic.LoadUint32((*uint32)(unsafe.Pointer(p))))
	}
	word, shift := wordAround(unsafe.Pointer(p))
	return T(atomic.LoadUint32(word) >> shift)
}

//go:noinline
func store[T scalar](p *T, v T) {
	switch size := unsafe.Sizeof(v); size {
	case 8:
		atomic.StoreUint64((*uint64)(unsafe.Pointer(p)), uint64(v))
	case 4:
		atomic.StoreUint32((*uint32)(unsafe.Pointer(p)), uint32(v))
	default:
		word, shift := wordAround(unsafe.Pointer(p))
		mask := uint32(uint64(1)<<(8*size)-1) << shift
		for old := atomic.LoadUint32(word); !atomic.CompareAndSwapUint32(word, old, old&^mask|uint32(v)<<shift&mask); {
			old = atomic.LoadUint32(word)
		}
	}
}

//go:noinline
func swap[T uint32 | uint64](p *T, expected, v T) bool {
	if unsafe.Sizeof(v) == 8 {
		return atomic.CompareAndSwapUint64((*uint64)(unsafe.Pointer(p)), uint64(expected), uint64(v))
	}
	return atomic.CompareAndSwapUint32((*uint32)(unsafe.Pointer(p)), uint32(expected), uint32(v))
}

func getVolatile[T scalar](t *java.Env, a java.Args) (_ heap.Value, err error) {
	base, offset := a[1].Ref(), a[2].Long()
	defer surviveFault(&err)
	v := load((*T)(locate(t, base, offset)))
	t.RaceAcquire(base)
	return heap.Value(v), nil
}

func putVolatile[T scalar](t *java.Env, a java.Args) (_ heap.Value, err error) {
	base, offset, x := a[1].Ref(), a[2].Long(), T(a[3])
	defer surviveFault(&err)
	t.RaceRelease(base)
	store((*T)(locate(t, base, offset)), x)
	return heap.Void, nil
}

func compareAndSet[T uint32 | uint64](t *java.Env, a java.Args) (_ heap.Value, err error) {
	base, offset, expected, x := a[1].Ref(), a[2].Long(), T(a[3]), T(a[4])
	defer surviveFault(&err)
	t.RaceRelease(base)
	swapped := swap((*T)(locate(t, base, offset)), expected, x)
	t.RaceAcquire(base)
	return heap.Bool(swapped), nil
}

func compareAndExchange[T uint32 | uint64](t *java.Env, a java.Args) (_ heap.Value, err error) {
	base, offset, expected, x := a[1].Ref(), a[2].Long(), T(a[3]), T(a[4])
	defer surviveFault(&err)
	p := (*T)(locate(t, base, offset))
	t.RaceRelease(base)
	found := load(p)
	for found == expected && !swap(p, expected, x) {
		found = load(p)
	}
	t.RaceAcquire(base)
	return heap.Value(found), nil
}

func fence(*java.Env, java.Args) (heap.Value, error) {
	new(heap.Fence).Order()
	return heap.Void, nil
}
