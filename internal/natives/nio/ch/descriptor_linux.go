package ch

import (
	"encoding/binary"
	"math"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys"
)

// descriptorTables binds the small jobs on descriptors, chiefly on those that wake a selector.
func (c *channels) descriptorTables() []native.Table {
	const maxIOVectors = 1024 // UIO_MAXIOV
	return []native.Table{
		{Class: "sun/nio/ch/IOUtil", Methods: []native.Method{
			{Method: "fdVal(Ljava/io/FileDescriptor;)I", Func: descriptorNumber},
			{Method: "setfdVal(Ljava/io/FileDescriptor;I)V", Func: setDescriptorNumber},
			{Method: "configureBlocking(Ljava/io/FileDescriptor;Z)V", Func: configureBlocking},
			{Method: "makePipe(Z)J", Func: makePipe},
			{Method: "write1(IB)I", Func: asInt(writeByte), Since: 11},
			{Method: "drain(I)Z", Func: drain},
			{Method: "drain1(I)I", Func: asInt(drainByte), Since: 11},
			{Method: "fdLimit()I", Func: descriptorLimit},
			{Method: "iovMax()I", Func: intConstant(maxIOVectors)},
			{Method: "writevMax()J", Func: native.Constant(heap.Long(math.MaxInt32)), Since: 21},
			{Method: "randomBytes([B)Z", Func: randomBytes},
		}},
		{Class: "sun/nio/ch/EventFD", Since: 17, Methods: []native.Method{
			{Method: "eventfd0()I", Func: newEvent},
			{Method: "set0(I)I", Func: asInt(setEvent)},
		}},
		{Class: "sun/nio/ch/EPollPort", Until: 8, Methods: []native.Method{
			{Method: "socketpair([I)V", Func: socketPair},
			{Method: "interrupt(I)V", Func: interrupt},
			{Method: "drain1(I)V", Func: asInt(drainByte)},
			{Method: "close0(I)V", Func: c.closeNumber},
		}},
	}
}

func descriptorNumber(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	return heap.Int(int32(fd)), nil
}

func setDescriptorNumber(t *java.Env, a java.Args) (heap.Value, error) {
	descriptor, fd := a[0].Ref(), int(a[1].Int())
	inet.SetFD(t, descriptor, fd)
	return heap.Void, nil
}

func configureBlocking(t *java.Env, a java.Args) (heap.Value, error) {
	fd, blocking := inet.FD(t, a[0].Ref()), a[1].Bool()
	return heap.Void, ioFailure(unix.SetNonblock(fd, !blocking))
}

// makePipe returns the end for reading in the high half, and that for writing in the low half.
func makePipe(_ *java.Env, a java.Args) (heap.Value, error) {
	blocking := a[0].Bool()
	flags := unix.O_CLOEXEC
	if !blocking {
		flags |= unix.O_NONBLOCK
	}
	var ends [2]int
	err := unix.Pipe2(ends[:], flags)
	return heap.Long(int64(ends[0])<<32 | int64(ends[1])), ioFailure(err)
}

func socketPair(t *java.Env, a java.Args) (heap.Value, error) {
	results := a[0].Ref()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	copy(heap.Elements[int32](t.Heap, results), []int32{int32(ends[0]), int32(ends[1])})
	return heap.Void, ioFailure(err)
}

func newEvent(*java.Env, java.Args) (heap.Value, error) {
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	return heap.Int(int32(fd)), ioFailure(err)
}

// exchange reads or writes a wake-up descriptor, which nothing signals.
func exchange(t *java.Env, call func(int, []byte) (int, error), fd int32, data []byte) (int64, error) {
	var n int
	var err error
	t.Blocking(func() {
		err = sys.Retry(func() (err error) {
			n, err = call(int(fd), data)
			return err
		})
	})
	return status(int64(n), err, ioFailure)
}

func setEvent(t *java.Env, a java.Args) (int64, error) {
	fd := a[0].Int()
	return exchange(t, unix.Write, fd, binary.NativeEndian.AppendUint64(nil, 1))
}

func writeByte(t *java.Env, a java.Args) (int64, error) {
	fd, b := a[0].Int(), byte(a[1].Int())
	return exchange(t, unix.Write, fd, []byte{b})
}

func interrupt(t *java.Env, a java.Args) (heap.Value, error) {
	fd := a[0].Int()
	_, err := exchange(t, unix.Write, fd, []byte{1})
	return heap.Void, err
}

func drainByte(t *java.Env, a java.Args) (int64, error) {
	fd := a[0].Int()
	n, err := exchange(t, unix.Read, fd, make([]byte, 1))
	return max(n, 0), err
}

// drain empties a non-blocking descriptor, and reports whether it held anything.
func drain(t *java.Env, a java.Args) (heap.Value, error) {
	fd := a[0].Int()
	buffer := make([]byte, 128)
	for drained := false; ; drained = true {
		if n, err := exchange(t, unix.Read, fd, buffer); n < int64(len(buffer)) {
			return heap.Bool(drained || n > 0), err
		}
	}
}

func descriptorLimit(*java.Env, java.Args) (heap.Value, error) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
	return heap.Int(int32(min(limit.Max, math.MaxInt32))), ioFailure(err)
}

func randomBytes(t *java.Env, a java.Args) (heap.Value, error) {
	buffer := t.Heap.Bytes(a[0].Ref())
	n, _ := unix.Getrandom(buffer, unix.GRND_NONBLOCK)
	return heap.Bool(n == len(buffer)), nil
}
