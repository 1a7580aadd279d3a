package channels

import (
	"errors"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/natives/native"
	"gojava/internal/natives/posix"
	"gojava/internal/natives/socket"
	"gojava/internal/sys"
	"gojava/internal/throw"
)

// dispatcherTables binds reading, writing and closing for sockets. See fileTables for files.
func (c *channels) dispatcherTables() []native.Table {
	return []native.Table{
		{Class: "sun/nio/ch/SocketDispatcher", Methods: c.transfers(streamReadFailure, ioFailure)},
		{Class: "sun/nio/ch/DatagramDispatcher", Methods: append(c.transfers(datagramFailure, datagramFailure),
			native.Method{Method: "dup0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V", Func: duplicate})},
		{Class: "sun/nio/ch/UnixDispatcher", Methods: c.closing()},
	}
}

// transfers returns the four natives that every dispatcher has. They differ only in what they throw.
func (c *channels) transfers(readFailure, writeFailure func(error) error) []native.Method {
	return []native.Method{
		{Method: "read0(Ljava/io/FileDescriptor;JI)I", Func: asInt(reading(c.transfer(unix.SYS_READ, readFailure)))},
		{Method: "readv0(Ljava/io/FileDescriptor;JI)J", Func: asLong(reading(c.transfer(unix.SYS_READV, readFailure)))},
		{Method: "write0(Ljava/io/FileDescriptor;JI)I", Func: asInt(c.transfer(unix.SYS_WRITE, writeFailure))},
		{Method: "writev0(Ljava/io/FileDescriptor;JI)J", Func: asLong(c.transfer(unix.SYS_WRITEV, writeFailure))},
	}
}

func (c *channels) closing() []native.Method {
	return []native.Method{
		{Method: "init()V", Func: c.prepareToClose},
		{Method: "preClose0(Ljava/io/FileDescriptor;)V", Func: c.preClose},
		{Method: "close0(Ljava/io/FileDescriptor;)V", Func: closeDescriptor},
	}
}

// transfer binds a call whose parameters are a descriptor, an address, a length and perhaps a position.
func (c *channels) transfer(trap uintptr, fail func(error) error) counter {
	return func(t *interp.Thread, a interp.Args) (int64, error) {
		fd, address, length := socket.FD(t, a[0].Ref()), a[1].Long(), a[2].Int()
		var position int64
		if len(a) > 3 {
			position = a[3].Long()
		}
		block := c.blockFor
		if canBeCutShort(trap, length) {
			block = c.blockForAll
		}
		n, err := block(t, func() (int, error) {
			n, _, errno := unix.Syscall6(trap, uintptr(fd), uintptr(address), uintptr(length), uintptr(position), 0, 0)
			return int(n), socket.AsError(errno)
		})
		return status(n, err, fail)
	}
}

// canBeCutShort reports whether a signal could make a call return less than it does under java.
func canBeCutShort(trap uintptr, length int32) bool {
	switch trap {
	case unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_READV:
		return true
	case unix.SYS_PWRITE64: // Only pipes, sockets and terminals make a writer wait, and they have no position.
		return false
	}
	return length > sys.WholeRead
}

// reading makes a count of zero the end of the stream.
func reading(f counter) counter {
	return func(t *interp.Thread, a interp.Args) (int64, error) {
		n, err := f(t, a)
		if n == 0 {
			n = statusEOF
		}
		return n, err
	}
}

func streamReadFailure(err error) error {
	if errors.Is(err, unix.ECONNRESET) {
		return throw.New(socket.ConnectionResetException, "Connection reset")
	}
	return ioFailure(err)
}

func datagramFailure(err error) error {
	if errors.Is(err, unix.ECONNREFUSED) {
		return throw.New(socket.PortUnreachableException, "")
	}
	return ioFailure(err)
}

func (c *channels) prepareToClose(t *interp.Thread, _ interp.Args) (heap.Value, error) {
	return heap.Void, ioFailure(c.block(t, c.disabler.Prepare))
}

func (c *channels) preClose(t *interp.Thread, a interp.Args) (heap.Value, error) {
	fd := socket.FD(t, a[0].Ref())
	var err error
	t.Blocking(func() { err = native.Retry(func() error { return c.disabler.Disable(fd) }) })
	return heap.Void, ioFailure(err)
}

func closeDescriptor(t *interp.Thread, a interp.Args) (heap.Value, error) {
	return heap.Void, closeFD(t, socket.FD(t, a[0].Ref()))
}

func closeNumber(t *interp.Thread, a interp.Args) (heap.Value, error) {
	return heap.Void, closeFD(t, int(a[0].Int()))
}

// closeFD may block, as a socket can linger.
func closeFD(t *interp.Thread, fd int) (err error) {
	if fd == -1 {
		return nil
	}
	t.Blocking(func() {
		sys.Undisturbed(func() { err = posix.Close(fd) })
	})
	return ioFailure(err)
}

func duplicate(t *interp.Thread, a interp.Args) (heap.Value, error) {
	from, to := socket.FD(t, a[0].Ref()), socket.FD(t, a[1].Ref())
	return heap.Void, ioFailure(native.Retry(func() error { return unix.Dup3(from, to, unix.O_CLOEXEC) }))
}
