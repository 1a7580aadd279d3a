package ch

import (
	"errors"
	"io"
	"math"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys"
	"gojava/internal/sys/socket"
)

// maxTransfer is the most that Linux moves in one call.
const maxTransfer = 0x7ffff000

func (c *channels) fileTables() []native.Table {
	// JDK 21 moved these from FileDispatcherImpl to a new superclass.
	common := []native.Method{
		{Method: "pread0(Ljava/io/FileDescriptor;JIJ)I", Func: asInt(reading(c.transferAt(unix.Pread)))},
		{Method: "pwrite0(Ljava/io/FileDescriptor;JIJ)I", Func: asInt(c.transferAt(unix.Pwrite))},
		{Method: "seek0(Ljava/io/FileDescriptor;J)J", Func: seek},
		{Method: "size0(Ljava/io/FileDescriptor;)J", Func: size},
		{Method: "force0(Ljava/io/FileDescriptor;Z)I", Func: asInt(c.force)},
		{Method: "truncate0(Ljava/io/FileDescriptor;J)I", Func: asInt(c.truncate)},
		{Method: "lock0(Ljava/io/FileDescriptor;ZJJZ)I", Func: asInt(c.lock)},
		{Method: "release0(Ljava/io/FileDescriptor;JJ)V", Func: c.unlock},
		{Method: "setDirect0(Ljava/io/FileDescriptor;)I", Func: setDirect, Since: 11},
		{Method: "closeIntFD(I)V", Func: c.closeNumber},
	}
	pageSize := native.Constant(heap.Long(int64(os.Getpagesize())))
	return []native.Table{
		{Class: "sun/nio/ch/FileDispatcherImpl", Until: 17, Methods: slices.Concat(common, c.reads(ioFailure), c.writes(ioFailure), c.closing())},
		{Class: "sun/nio/ch/FileDispatcherImpl", Methods: []native.Method{
			{Method: "init0()V", Func: native.Nothing, Since: 21},
			{Method: "dup0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V", Func: duplicate, Since: 17, Until: 17},
			{Method: "canTransferToFromOverlappedMap0()Z", Func: native.Constant(heap.Bool(true)), Since: 17, Until: 17},
			{Method: "transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;Z)J", Func: asLong(c.transferTo), Since: 21},
			{Method: "transferFrom0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;JJZ)J", Func: asLong(c.transferFrom), Since: 21},
		}},
		{Class: "sun/nio/ch/UnixFileDispatcherImpl", Since: 21, Methods: slices.Concat(common, c.fileTransfers(), []native.Method{
			{Method: "available0(Ljava/io/FileDescriptor;)I", Func: asInt(available), Since: 25},
			{Method: "isOther0(Ljava/io/FileDescriptor;)Z", Func: isOther, Since: 25},
			{Method: "allocationGranularity0()J", Func: pageSize},
			{Method: "map0(Ljava/io/FileDescriptor;IJJZ)J", Func: mapDescriptor},
			{Method: "unmap0(JJ)I", Func: unmap},
		})},
		{Class: "sun/nio/ch/FileChannelImpl", Until: 17, Methods: []native.Method{
			{Method: "initIDs()J", Func: pageSize},
			{Method: "map0(IJJ)J", Func: mapChannel, Until: 11},
			{Method: "map0(IJJZ)J", Func: mapChannelWithSync, Since: 17},
			{Method: "unmap0(JJ)I", Func: unmap},
			{Method: "maxDirectTransferSize0()I", Func: intConstant(maxTransfer), Since: 17},
			{Method: "transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;)J", Func: asLong(c.transferTo), NoReceiver: true},
		}},
		{Class: "sun/nio/ch/FileKey", Methods: []native.Method{
			{Method: "init(Ljava/io/FileDescriptor;)V", Func: fileKeyInFields, Until: 21},
			{Method: "init(Ljava/io/FileDescriptor;[J)V", Func: fileKeyInArray, Since: 25},
		}},
	}
}

func stat(fd int) (st unix.Stat_t, err error) {
	err = sys.Retry(func() error { return unix.Fstat(fd, &st) })
	return st, ioFailure(err)
}

// seek sets the position, or only reports it if the offset is negative.
func seek(t *java.Env, a java.Args) (heap.Value, error) {
	fd, offset := inet.FD(t, a[0].Ref()), a[1].Long()
	whence := io.SeekStart
	if offset < 0 {
		offset, whence = 0, io.SeekCurrent
	}
	position, err := unix.Seek(fd, offset, whence)
	return heap.Long(position), ioFailure(err)
}

func size(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	n, err := sizeOf(fd)
	return heap.Long(n), err
}

func sizeOf(fd int) (int64, error) {
	st, err := stat(fd)
	if err != nil || st.Mode&unix.S_IFMT != unix.S_IFBLK {
		return st.Size, err
	}
	n, err := unix.IoctlGetInt(fd, unix.BLKGETSIZE64)
	return int64(n), ioFailure(err)
}

func available(t *java.Env, a java.Args) (int64, error) {
	fd := inet.FD(t, a[0].Ref())
	st, err := stat(fd)
	if err != nil {
		return 0, err
	}
	if kind := st.Mode & unix.S_IFMT; kind == unix.S_IFCHR || kind == unix.S_IFIFO || kind == unix.S_IFSOCK {
		if n, err := socket.Available(fd); err == nil {
			return int64(n), nil
		}
	}
	position, err := unix.Seek(fd, 0, io.SeekCurrent)
	if err != nil {
		return 0, ioFailure(err)
	}
	end, err := sizeOf(fd)
	return min(max(end-position, 0), math.MaxInt32), err
}

func isOther(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	st, err := stat(fd)
	kind := st.Mode & unix.S_IFMT
	return heap.Bool(kind != unix.S_IFREG && kind != unix.S_IFDIR && kind != unix.S_IFLNK), err
}

func (c *channels) force(t *java.Env, a java.Args) (int64, error) {
	fd, metadata := inet.FD(t, a[0].Ref()), a[1].Bool()
	flush := unix.Fdatasync
	if metadata {
		flush = unix.Fsync
	}
	return status(0, c.block(t, func() error { return flush(fd) }), ioFailure)
}

func (c *channels) truncate(t *java.Env, a java.Args) (int64, error) {
	fd, length := inet.FD(t, a[0].Ref()), a[1].Long()
	return status(0, c.block(t, func() error { return unix.Ftruncate(fd, length) }), ioFailure)
}

func (c *channels) lock(t *java.Env, a java.Args) (int64, error) {
	fd, blocking, position, length, shared := inet.FD(t, a[0].Ref()), a[1].Bool(), a[2].Long(), a[3].Long(), a[4].Bool()
	const noLock, locked, interrupted = -1, 0, 2 // As in FileDispatcher.
	command := unix.F_SETLK
	region := lockRegion(unix.F_WRLCK, position, length)
	if blocking {
		command = unix.F_SETLKW
	}
	if shared {
		region.Type = unix.F_RDLCK
	}
	switch err := c.block(t, func() error { return unix.FcntlFlock(uintptr(fd), command, region) }); {
	case errors.Is(err, unix.EINTR):
		return interrupted, nil
	case !blocking && (errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES)):
		return noLock, nil
	default:
		return locked, ioFailure(err)
	}
}

func (c *channels) unlock(t *java.Env, a java.Args) (heap.Value, error) {
	fd, position, length := inet.FD(t, a[0].Ref()), a[1].Long(), a[2].Long()
	region := lockRegion(unix.F_UNLCK, position, length)
	return heap.Void, ioFailure(c.block(t, func() error { return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, region) }))
}

func lockRegion(kind int16, position, length int64) *unix.Flock_t {
	if length == math.MaxInt64 {
		length = 0 // To the end of the file, however it grows.
	}
	return &unix.Flock_t{Type: kind, Whence: io.SeekStart, Start: position, Len: length}
}

// setDirect turns on O_DIRECT and returns the alignment that it needs.
func setDirect(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags|unix.O_DIRECT)
	}
	var fs unix.Statfs_t
	if err == nil {
		err = sys.Retry(func() error { return unix.Fstatfs(fd, &fs) })
	}
	return heap.Int(int32(fs.Frsize)), ioFailure(err)
}

// transferTo and transferFrom leave what the kernel refuses, such as a target open for appending,
// to the copying loop in FileChannelImpl.
func (c *channels) transferTo(t *java.Env, a java.Args) (int64, error) {
	from, position, count, to := inet.FD(t, a[0].Ref()), a[1].Long(), a[2].Long(), inet.FD(t, a[3].Ref())
	n, err := c.blockForAll(t, func() (int, error) { return unix.Sendfile(to, from, &position, int(count)) })
	if errors.Is(err, unix.EINVAL) {
		return statusUnsupportedCase, nil
	}
	return status(n, err, ioFailure)
}

func (c *channels) transferFrom(t *java.Env, a java.Args) (int64, error) {
	from, to, position, count := inet.FD(t, a[0].Ref()), inet.FD(t, a[1].Ref()), a[2].Long(), a[3].Long()
	n, err := c.blockForAll(t, func() (int, error) { return unix.CopyFileRange(from, nil, to, &position, int(count), 0) })
	switch socket.Errno(err) {
	case unix.EINVAL, unix.EBADF, unix.EXDEV, unix.ENOSYS, unix.EOPNOTSUPP:
		return statusUnsupportedCase, nil
	}
	return status(n, err, ioFailure)
}

func fileKeyInFields(t *java.Env, a java.Args) (heap.Value, error) {
	this, fd := a[0].Ref(), inet.FD(t, a[1].Ref())
	st, err := stat(fd)
	key := t.Fields(this, "sun/nio/ch/FileKey")
	key.SetLong("st_dev", int64(st.Dev))
	key.SetLong("st_ino", int64(st.Ino))
	return heap.Void, err
}

func fileKeyInArray(t *java.Env, a java.Args) (heap.Value, error) {
	fd, results := inet.FD(t, a[0].Ref()), a[1].Ref()
	st, err := stat(fd)
	copy(heap.Elements[int64](t.Heap, results), []int64{int64(st.Dev), int64(st.Ino)})
	return heap.Void, err
}
