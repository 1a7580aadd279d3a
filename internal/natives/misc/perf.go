package misc

import (
	"encoding/binary"
	"time"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// perf holds the library's performance counters. No other process can see them, as with
// HotSpot's -XX:+PerfDisableSharedMem.
type perf struct{ host *native.Host }

func perfTables(host *native.Host) []native.Table {
	p := perf{host}
	attach := native.Unsupported(throw.IllegalArgumentException, "gojava cannot attach to performance counters")
	shared := []native.Method{
		{Method: "createLong(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", Func: p.createLong},
		{Method: "createByteArray(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", Func: p.createByteArray},
		{Method: "highResCounter()J", Func: p.counter},
		{Method: "highResFrequency()J", Func: native.Constant(heap.Long(int64(time.Second)))},
		{Method: "attach(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", Func: attach, Until: 17},
		{Method: "detach(Ljava/nio/ByteBuffer;)V", Func: native.Nothing},
	}
	return []native.Table{
		{Class: "sun/misc/Perf", Until: 8, Methods: shared},
		{Class: "jdk/internal/perf/Perf", Since: 11, Methods: append(shared, native.Method{Method: "attach0(I)Ljava/nio/ByteBuffer;", Func: attach, Since: 21})},
	}
}

func (p perf) counter(*java.Env, java.Args) (heap.Value, error) {
	return heap.Long(int64(time.Since(p.host.Started))), nil
}

func (p perf) createLong(t *java.Env, a java.Args) (heap.Value, error) {
	name, value := a[1].Ref(), uint64(a[4].Long())
	return p.create(t, name, binary.NativeEndian.AppendUint64(nil, value), 8)
}

func (p perf) createByteArray(t *java.Env, a java.Args) (heap.Value, error) {
	name, value, maxLength := a[1].Ref(), a[4].Ref(), a[5].Int()
	if value == heap.Null {
		return heap.Void, native.NullPointer()
	}
	return p.create(t, name, t.Heap.Bytes(value), maxLength)
}

// create returns a direct buffer over memory that is never freed, as counters last as long as the VM.
func (p perf) create(t *java.Env, name heap.Ref, initial []byte, size int32) (heap.Value, error) {
	switch {
	case name == heap.Null:
		return heap.Void, native.NullPointer()
	case size < 0:
		return heap.Void, illegalArgument()
	}
	address := p.host.Malloc(int64(max(size, 1)))
	if address == 0 {
		return heap.Void, throw.New(throw.OutOfMemoryError, "")
	}
	contents := native.Memory(address, int(size))
	clear(contents[copy(contents, initial):])
	return native.Object(native.NewDirectBuffer(t, address, int64(size)))
}
