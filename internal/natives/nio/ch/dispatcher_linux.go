package ch

import (
	"errors"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

// dispatcherTables binds reading, writing and closing for sockets. See fileTables for files.
func (c *channels) dispatcherTables() []native.Table {
	return []native.Table{
		{Class: "sun/nio/ch/SocketDispatcher", Since: 17, Methods: c.reads(streamReadFailure)},
		{Class: "sun/nio/ch/SocketDispatcher", Since: 21, Methods: c.writes(ioFailure)},
		{Class: "sun/nio/ch/DatagramDispatcher", Methods: slices.Concat(c.reads(datagramFailure), c.writes(datagramFailure), []native.Method{
			{Method: "dup0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V", Func: duplicate, Since: 21},
		})},
		{Class: "sun/nio/ch/UnixDispatcher", Since: 21, Methods: c.closing()},
	}
}

// reads and writes return the natives of the dispatchers that serve sockets. They differ only in what they throw.
func (c *channels) reads(fail func(error) error) []native.Method {
	return []native.Method{
		{Method: "read0(Ljava/io/FileDescriptor;JI)I", Func: asInt(reading(c.transferOnSocket(c.readSocket, read, fail)))},
		{Method: "readv0(Ljava/io/FileDescriptor;JI)J", Func: asLong(reading(c.transfer(scatter, fail)))},
	}
}

func (c *channels) writes(fail func(error) error) []native.Method {
	return []native.Method{
		{Method: "write0(Ljava/io/FileDescriptor;JI)I", Func: asInt(c.transferOnSocket(c.writeSocket, write, fail))},
		{Method: "writev0(Ljava/io/FileDescriptor;JI)J", Func: asLong(c.transfer(gather, fail))},
	}
}

// fileTransfers is reads and writes for a dispatcher that serves only files.
func (c *channels) fileTransfers() []native.Method {
	return []native.Method{
		{Method: "read0(Ljava/io/FileDescriptor;JI)I", Func: asInt(reading(c.transfer(read, ioFailure)))},
		{Method: "readv0(Ljava/io/FileDescriptor;JI)J", Func: asLong(reading(c.transfer(scatter, ioFailure)))},
		{Method: "write0(Ljava/io/FileDescriptor;JI)I", Func: asInt(c.transfer(write, ioFailure))},
		{Method: "writev0(Ljava/io/FileDescriptor;JI)J", Func: asLong(c.transfer(gather, ioFailure))},
	}
}

func (c *channels) closing() []native.Method {
	return []native.Method{
		{Method: "init()V", Func: c.prepareToClose},
		{Method: "preClose0(Ljava/io/FileDescriptor;)V", Func: c.preClose},
		{Method: "close0(Ljava/io/FileDescriptor;)V", Func: closeDescriptor},
	}
}

// A transferCall moves bytes between a descriptor and native memory. If the address is that of an
// array of struct iovec, the length counts those.
type transferCall func(fd int, address int64, length int) (int, error)

// transfer binds a call at the descriptor's own position.
func (c *channels) transfer(call transferCall, fail func(error) error) counter {
	return func(t *java.Env, a java.Args) (int64, error) {
		fd, address, length := inet.FD(t, a[0].Ref()), a[1].Long(), int(a[2].Int())
		n, err := c.blockFor(t, func() (int, error) { return call(fd, address, length) })
		return status(n, err, fail)
	}
}

// transferAt binds pread(2) or pwrite(2).
func (c *channels) transferAt(call func(fd int, data []byte, position int64) (int, error)) counter {
	return func(t *java.Env, a java.Args) (int64, error) {
		fd, address, length, position := inet.FD(t, a[0].Ref()), a[1].Long(), int(a[2].Int()), a[3].Long()
		n, err := c.blockFor(t, func() (int, error) { return call(fd, native.Memory(address, length), position) })
		return status(n, err, ioFailure)
	}
}

func read(fd int, address int64, length int) (int, error) {
	return sys.Read(fd, native.Memory(address, length))
}

func write(fd int, address int64, length int) (int, error) {
	return sys.Write(fd, native.Memory(address, length))
}

func scatter(fd int, address int64, length int) (int, error) {
	n, _, errno := unix.Syscall(unix.SYS_READV, uintptr(fd), uintptr(address), uintptr(length))
	return int(n), socket.AsError(errno)
}

func gather(fd int, address int64, length int) (int, error) {
	return sys.Writev(fd, unsafe.Slice((*unix.Iovec)(native.Pointer(address)), length))
}

// reading makes a count of zero the end of the stream.
func reading(f counter) counter {
	return func(t *java.Env, a java.Args) (int64, error) {
		n, err := f(t, a)
		if n == 0 {
			n = statusEOF
		}
		return n, err
	}
}

func streamReadFailure(err error) error {
	if errors.Is(err, unix.ECONNRESET) {
		return throw.New(inet.ConnectionResetException, "Connection reset")
	}
	return ioFailure(err)
}

func datagramFailure(err error) error {
	if errors.Is(err, unix.ECONNREFUSED) {
		return throw.New(inet.PortUnreachableException, "")
	}
	return ioFailure(err)
}

func (c *channels) prepareToClose(t *java.Env, _ java.Args) (heap.Value, error) {
	return heap.Void, ioFailure(c.block(t, c.disabler.Prepare))
}

func (c *channels) preClose(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	var err error
	t.Blocking(func() { err = sys.Retry(func() error { return c.disabler.Disable(fd) }) })
	return heap.Void, ioFailure(err)
}

func closeDescriptor(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	return heap.Void, closeFD(t, fd)
}

func (c *channels) closeNumber(t *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	c.selectors.forget(fd)
	return heap.Void, closeFD(t, fd)
}

// closeFD may block, as a socket can linger.
func closeFD(t *java.Env, fd int) (err error) {
	if fd == -1 {
		return nil
	}
	t.Blocking(func() {
		sys.Undisturbed(func() { err = sys.Close(fd) })
	})
	return ioFailure(err)
}

func duplicate(t *java.Env, a java.Args) (heap.Value, error) {
	from, to := inet.FD(t, a[0].Ref()), inet.FD(t, a[1].Ref())
	return heap.Void, ioFailure(sys.Retry(func() error { return unix.Dup3(from, to, unix.O_CLOEXEC) }))
}
