package io

import (
	"math"
	"strings"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/throw"
)

const descriptorClass = "java/io/FileDescriptor"

// A stream is the name of a class whose field fd holds a FileDescriptor.
type stream string

const (
	inputStream  stream = "java/io/FileInputStream"
	outputStream stream = "java/io/FileOutputStream"
	randomAccess stream = "java/io/RandomAccessFile"
)

func streamTables(host *native.Host) []native.Table {
	return []native.Table{
		{Class: string(inputStream), Methods: []native.Method{
			{Method: "open0(Ljava/lang/String;)V", Func: inputStream.open(host, inputFlags)},
			{Method: "read0()I", Func: inputStream.call(readByte)},
			{Method: "readBytes([BII)I", Func: inputStream.readBytes},
			{Method: "skip0(J)J", Func: inputStream.call(skip)},
			{Method: "available0()I", Func: inputStream.call(available)},
			{Method: "length0()J", Func: inputStream.call(length), Since: 17},
			{Method: "position0()J", Func: inputStream.call(position), Since: 17},
			{Method: "isRegularFile0(Ljava/io/FileDescriptor;)Z", Func: isRegularFile, Since: 25},
			{Method: "close0()V", Func: inputStream.close, Until: 8},
		}},
		{Class: string(outputStream), Methods: []native.Method{
			{Method: "open0(Ljava/lang/String;Z)V", Func: outputStream.open(host, outputFlags)},
			{Method: "write(IZ)V", Func: outputStream.call(writeByte)},
			{Method: "writeBytes([BIIZ)V", Func: outputStream.writeBytes},
			{Method: "close0()V", Func: outputStream.close, Until: 8},
		}},
		{Class: string(randomAccess), Methods: []native.Method{
			{Method: "open0(Ljava/lang/String;I)V", Func: randomAccess.open(host, randomAccessFlags)},
			{Method: "read0()I", Func: randomAccess.call(readByte)},
			{Method: "readBytes([BII)I", Func: randomAccess.readBytes, Until: 17},
			{Method: "readBytes0([BII)I", Func: randomAccess.readBytes, Since: 21},
			{Method: "write0(I)V", Func: randomAccess.call(writeByte)},
			{Method: "writeBytes([BII)V", Func: randomAccess.writeBytes, Until: 17},
			{Method: "writeBytes0([BII)V", Func: randomAccess.writeBytes, Since: 21},
			{Method: "getFilePointer()J", Func: randomAccess.call(position)},
			{Method: "seek0(J)V", Func: randomAccess.call(seek)},
			{Method: "length()J", Func: randomAccess.call(length), Until: 17},
			{Method: "length0()J", Func: randomAccess.call(length), Since: 21},
			{Method: "setLength(J)V", Func: randomAccess.call(setLength), Until: 17},
			{Method: "setLength0(J)V", Func: randomAccess.call(setLength), Since: 21},
			{Method: "close0()V", Func: randomAccess.close, Until: 8},
		}},
		{Class: descriptorClass, Methods: []native.Method{
			{Method: "sync()V", Func: syncDescriptor, Until: 17},
			{Method: "sync0()V", Func: syncDescriptor, Since: 21},
			{Method: "close0()V", Func: closeDescriptor, Since: 11},
			{Method: "getAppend(I)Z", Func: isAppending, Since: 11},
			{Method: "getHandle(I)J", Func: native.Constant(heap.Long(-1)), Since: 11}, // Only Windows has handles.
		}},
		{Class: "java/io/FileCleanable", Since: 11, Methods: []native.Method{
			{Method: "cleanupClose0(IJ)V", Func: closeUnreachable},
		}},
	}
}

func inputFlags(java.Args) int { return unix.O_RDONLY }

func outputFlags(a java.Args) int {
	appending := a[2].Bool()
	if appending {
		return unix.O_WRONLY | unix.O_CREAT | unix.O_APPEND
	}
	return unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC
}

func randomAccessFlags(a java.Args) int {
	mode := a[2].Int()
	const readOnly, sync, dataSync = 1, 4, 8
	switch {
	case mode&readOnly != 0:
		return unix.O_RDONLY
	case mode&sync != 0:
		return unix.O_RDWR | unix.O_CREAT | unix.O_SYNC
	case mode&dataSync != 0:
		return unix.O_RDWR | unix.O_CREAT | unix.O_DSYNC
	}
	return unix.O_RDWR | unix.O_CREAT
}

func (s stream) open(host *native.Host, flagsOf func(java.Args) int) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		this, name := a[0].Ref(), a[1].Ref()
		flags := flagsOf(a)
		if name == heap.Null {
			return heap.Void, native.NullPointer()
		}
		path, err := host.PathBytes(t, name)
		if err != nil {
			return heap.Void, err
		}
		var fd int
		if err := blocking(t, func() (err error) { fd, err = openFile(path, flags); return err }); err != nil {
			return heap.Void, throw.Newf(throw.FileNotFoundException, "%s (%s)", t.GoString(name), sys.Strerror(err))
		}
		descriptor := t.Fields(s.descriptor(t, this), descriptorClass)
		descriptor.SetInt("fd", int32(fd))
		if descriptor.Has("append") {
			descriptor.SetBool("append", flags&unix.O_APPEND != 0)
		}
		return heap.Void, nil
	}
}

// openFile opens anything but a directory.
func openFile(path string, flags int) (int, error) {
	for len(path) > 1 && strings.HasSuffix(path, "/") {
		path = path[:len(path)-1]
	}
	fd, err := unix.Open(path, flags|unix.O_CLOEXEC, 0o666)
	if err != nil {
		return 0, err
	}
	if kind(fd) == unix.S_IFDIR {
		_ = sys.Close(fd)
		return 0, unix.EISDIR
	}
	return fd, nil
}

// kind returns the file type bits of the descriptor's mode, or 0 if it has none.
func kind(fd int) uint32 {
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil {
		return 0
	}
	return stat.Mode & unix.S_IFMT
}

func (s stream) descriptor(t *java.Env, this heap.Ref) heap.Ref {
	return t.Fields(this, string(s)).Ref("fd")
}

// number returns the descriptor that a FileDescriptor holds, which is -1 once it is closed.
func number(t *java.Env, descriptor heap.Ref) int {
	if descriptor == heap.Null {
		return -1
	}
	return int(t.Fields(descriptor, descriptorClass).Int("fd"))
}

// An operation makes system calls on an open descriptor. It gets the native's arguments, and fails with an errno.
type operation func(fd int, a java.Args) (heap.Value, error)

func (s stream) call(op operation) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) { return s.do(t, a, op) }
}

func (s stream) do(t *java.Env, a java.Args, op operation) (result heap.Value, err error) {
	this := a[0].Ref()
	fd := number(t, s.descriptor(t, this))
	if fd == -1 {
		return heap.Void, throw.New(throw.IOException, "Stream Closed")
	}
	err = blocking(t, func() (err error) { result, err = op(fd, a); return err })
	return result, ioException(err)
}

// region returns the bytes that the arguments array, offset and length stand for.
func region(t *java.Env, a java.Args) ([]byte, error) {
	array, offset, size := a[1].Ref(), a[2].Int(), a[3].Int()
	switch {
	case array == heap.Null:
		return nil, native.NullPointer()
	case offset < 0 || size < 0 || size > t.Heap.Length(array)-offset:
		return nil, throw.New(throw.IndexOutOfBoundsException, "")
	}
	return t.Heap.Bytes(array)[offset : offset+size], nil
}

func (s stream) readBytes(t *java.Env, a java.Args) (heap.Value, error) {
	data, err := region(t, a)
	if len(data) == 0 {
		return heap.Int(0), err
	}
	return s.do(t, a, func(fd int, _ java.Args) (heap.Value, error) {
		n, err := sys.Read(fd, data)
		if n == 0 {
			n = -1
		}
		return heap.Int(int32(n)), err
	})
}

func (s stream) writeBytes(t *java.Env, a java.Args) (heap.Value, error) {
	data, err := region(t, a)
	if len(data) == 0 {
		return heap.Void, err
	}
	return s.do(t, a, func(fd int, _ java.Args) (heap.Value, error) { return heap.Void, sys.WriteAll(fd, data) })
}

func readByte(fd int, _ java.Args) (heap.Value, error) {
	var one [1]byte
	if n, err := unix.Read(fd, one[:]); n <= 0 {
		return heap.Int(-1), err
	}
	return heap.Int(int32(one[0])), nil
}

func writeByte(fd int, a java.Args) (heap.Value, error) {
	b := byte(a[1].Int())
	return heap.Void, sys.WriteAll(fd, []byte{b})
}

func position(fd int, _ java.Args) (heap.Value, error) {
	offset, err := unix.Seek(fd, 0, unix.SEEK_CUR)
	return heap.Long(offset), err
}

func seek(fd int, a java.Args) (heap.Value, error) {
	offset := a[1].Long()
	_, err := unix.Seek(fd, offset, unix.SEEK_SET)
	return heap.Void, err
}

func skip(fd int, a java.Args) (heap.Value, error) {
	n := a[1].Long()
	from, err := unix.Seek(fd, 0, unix.SEEK_CUR)
	if err != nil {
		return heap.Void, err
	}
	to, err := unix.Seek(fd, n, unix.SEEK_CUR)
	return heap.Long(to - from), err
}

// extent finds the position and the end by seeking, for files whose size stat does not know.
func extent(fd int) (at, end int64, err error) {
	if at, err = unix.Seek(fd, 0, unix.SEEK_CUR); err != nil {
		return 0, 0, err
	}
	if end, err = unix.Seek(fd, 0, unix.SEEK_END); err != nil {
		return 0, 0, err
	}
	_, err = unix.Seek(fd, at, unix.SEEK_SET)
	return at, end, err
}

func length(fd int, _ java.Args) (heap.Value, error) {
	var stat unix.Stat_t
	err := unix.Fstat(fd, &stat)
	if stat.Mode&unix.S_IFMT == unix.S_IFBLK {
		_, stat.Size, err = extent(fd)
	}
	return heap.Long(stat.Size), err
}

func setLength(fd int, a java.Args) (heap.Value, error) {
	newLength := a[1].Long()
	if err := unix.Ftruncate(fd, newLength); err != nil {
		return heap.Void, err
	}
	at, err := unix.Seek(fd, 0, unix.SEEK_CUR)
	if at > newLength {
		return seek(fd, a)
	}
	return heap.Void, err
}

func available(fd int, _ java.Args) (heap.Value, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return heap.Void, err
	}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFCHR, unix.S_IFIFO, unix.S_IFSOCK:
		if n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ); err == nil {
			return heap.Int(int32(n)), nil
		}
	case unix.S_IFREG:
		if at, err := unix.Seek(fd, 0, unix.SEEK_CUR); err != nil || at <= stat.Size {
			return remaining(at, stat.Size), err
		}
	}
	at, end, err := extent(fd)
	return remaining(at, end), err
}

func remaining(at, end int64) heap.Value { return heap.Int(int32(min(max(end-at, 0), math.MaxInt32))) }

func isRegularFile(t *java.Env, a java.Args) (heap.Value, error) {
	descriptor := a[1].Ref()
	return heap.Bool(kind(number(t, descriptor)) == unix.S_IFREG), nil
}

func isAppending(_ *java.Env, a java.Args) (heap.Value, error) {
	fd := uintptr(a[0].Int())
	flags, err := unix.FcntlInt(fd, unix.F_GETFL, 0)
	return heap.Bool(err == nil && flags&unix.O_APPEND != 0), nil
}

func syncDescriptor(t *java.Env, a java.Args) (heap.Value, error) {
	descriptor := a[0].Ref()
	fd := number(t, descriptor)
	if blocking(t, func() error { return unix.Fsync(fd) }) != nil {
		return heap.Void, throw.New("java/io/SyncFailedException", "sync failed")
	}
	return heap.Void, nil
}

func (s stream) close(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	return heap.Void, closeFileDescriptor(t, s.descriptor(t, this))
}

func closeDescriptor(t *java.Env, a java.Args) (heap.Value, error) {
	descriptor := a[0].Ref()
	return heap.Void, closeFileDescriptor(t, descriptor)
}

func closeFileDescriptor(t *java.Env, descriptor heap.Ref) error {
	fd := number(t, descriptor)
	if fd == -1 {
		return nil
	}
	// The object gives up the number first, so that no other thread uses it for the next file to get it.
	t.Fields(descriptor, descriptorClass).SetInt("fd", -1)
	if fd <= unix.Stderr {
		return ioException(blocking(t, func() error { return silence(fd) }))
	}
	return ioException(blocking(t, func() error { return sys.Close(fd) }))
}

// silence closes a standard stream but keeps its number taken, or the next file opened would get its traffic.
func silence(fd int) error {
	null, err := unix.Open("/dev/null", unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil || null == fd {
		return err
	}
	defer func() { _ = sys.Close(null) }()
	return unix.Dup3(null, fd, 0)
}

func closeUnreachable(t *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	if fd == -1 {
		return heap.Void, nil
	}
	return heap.Void, ioException(blocking(t, func() error { return sys.Close(fd) }))
}
