package misc

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"time"

	"gojava/internal/attach"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// perf holds the library's performance counters, which no other process can see, and maps those of other VMs.
type perf struct{ host *native.Host }

func perfTables(host *native.Host) []native.Table {
	p := perf{host}
	shared := []native.Method{
		{Method: "createLong(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", Func: p.createLong},
		{Method: "createByteArray(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", Func: p.createByteArray},
		{Method: "highResCounter()J", Func: p.counter},
		{Method: "highResFrequency()J", Func: native.Constant(heap.Long(int64(time.Second)))},
		{Method: "attach(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", Func: p.attachAs, Until: 17},
		{Method: "detach(Ljava/nio/ByteBuffer;)V", Func: p.detach},
	}
	return []native.Table{
		{Class: "sun/misc/Perf", Until: 8, Methods: shared},
		{Class: "jdk/internal/perf/Perf", Since: 11, Methods: append(shared, native.Method{Method: "attach0(I)Ljava/nio/ByteBuffer;", Func: p.attach, Since: 21})},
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

// attachAs needs neither the user, which it finds out, nor the mode, as nothing is written.
func (p perf) attachAs(t *java.Env, a java.Args) (heap.Value, error) {
	pid := a[2].Int()
	return p.mapCounters(t, int(pid))
}

func (p perf) attach(t *java.Env, a java.Args) (heap.Value, error) {
	pid := a[1].Int()
	return p.mapCounters(t, int(pid))
}

func (p perf) mapCounters(t *java.Env, pid int) (heap.Value, error) {
	if pid == 0 {
		pid = os.Getpid()
	}
	mapping, err := attach.MapCounters(attach.TempFolder, pid)
	switch {
	case errors.Is(err, attach.ErrNoCounters):
		return heap.Void, throw.New(throw.IllegalArgumentException, "Could not map vmid to user Name")
	case errors.Is(err, fs.ErrPermission):
		return heap.Void, throw.New(throw.IllegalArgumentException, "Permission denied")
	case err != nil:
		return heap.Void, throw.New(throw.IOException, err.Error())
	}
	return native.Object(native.NewDirectBuffer(t, native.Address(mapping), int64(len(mapping))))
}

func (p perf) detach(t *java.Env, a java.Args) (heap.Value, error) {
	buffer := a[1].Ref()
	if buffer == heap.Null {
		return heap.Void, native.NullPointer()
	}
	fields := t.Fields(buffer, "java/nio/Buffer")
	if attach.UnmapCounters(native.Memory(fields.Long("address"), int(fields.Int("capacity")))) != nil {
		return heap.Void, illegalArgument()
	}
	return heap.Void, nil
}
