package ch

import (
	"errors"
	"os"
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

func mappingTables() []native.Table {
	// JDK 17 also says which call failed.
	plain := func(err error, _ string) error { return ioFailure(err) }
	detailed := func(err error, what string) error { return inet.FailureIn(throw.IOException, err, what) }
	return []native.Table{
		{Class: "java/nio/MappedByteBuffer", Until: 11, Methods: []native.Method{
			{Method: "isLoaded0(JJI)Z", Func: isLoaded, NoReceiver: true},
			{Method: "load0(JJ)V", Func: advise(unix.MADV_WILLNEED, "MADV_WILLNEED", plain), NoReceiver: true},
			{Method: "force0(Ljava/io/FileDescriptor;JJ)V", Func: forceMapping(plain), NoReceiver: true},
		}},
		{Class: "java/nio/MappedMemoryUtils", Since: 17, Methods: []native.Method{
			{Method: "isLoaded0(JJJ)Z", Func: isLoaded},
			{Method: "load0(JJ)V", Func: advise(unix.MADV_WILLNEED, "MADV_WILLNEED", detailed)},
			{Method: "unload0(JJ)V", Func: advise(unix.MADV_DONTNEED, "MADV_DONTNEED", detailed)},
			{Method: "force0(Ljava/io/FileDescriptor;JJ)V", Func: forceMapping(detailed)},
		}},
	}
}

func channelFD(t *java.Env, channel heap.Ref) int {
	return inet.FD(t, t.Fields(channel, "sun/nio/ch/FileChannelImpl").Ref("fd"))
}

func mapChannel(t *java.Env, a java.Args) (heap.Value, error) {
	channel, mode, position, length := a[0].Ref(), a[1].Int(), a[2].Long(), a[3].Long()
	return mapFile(channelFD(t, channel), mode, position, length, false)
}

func mapChannelWithSync(t *java.Env, a java.Args) (heap.Value, error) {
	channel, mode, position, length, synchronous := a[0].Ref(), a[1].Int(), a[2].Long(), a[3].Long(), a[4].Bool()
	return mapFile(channelFD(t, channel), mode, position, length, synchronous)
}

func mapDescriptor(t *java.Env, a java.Args) (heap.Value, error) {
	fd, mode, position, length, synchronous := inet.FD(t, a[0].Ref()), a[1].Int(), a[2].Long(), a[3].Long(), a[4].Bool()
	return mapFile(fd, mode, position, length, synchronous)
}

func mapFile(fd int, mode int32, position, length int64, synchronous bool) (heap.Value, error) {
	const readOnly, private = 0, 2 // As in FileChannelImpl.
	protection, flags := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch mode {
	case readOnly:
		protection = unix.PROT_READ
	case private:
		flags = unix.MAP_PRIVATE
	}
	if synchronous {
		flags = unix.MAP_SHARED_VALIDATE | unix.MAP_SYNC
	}
	if !sys.CanMapFile(length) {
		return heap.Void, throw.New(throw.OutOfMemoryError, "Map failed")
	}
	address, err := unix.MmapPtr(fd, position, nil, uintptr(length), protection, flags)
	switch {
	case errors.Is(err, unix.ENOMEM):
		return heap.Void, throw.New(throw.OutOfMemoryError, "Map failed")
	case errors.Is(err, unix.ENOTSUP) && synchronous:
		return heap.Void, throw.New(throw.IOException, "map with mode MAP_SYNC unsupported")
	}
	return heap.Long(int64(uintptr(address))), ioFailure(err)
}

func unmap(_ *java.Env, a java.Args) (heap.Value, error) {
	address, length := a[0].Long(), uintptr(a[1].Long())
	return heap.Int(0), ioFailure(unix.MunmapPtr(native.Pointer(address), length))
}

func isLoaded(_ *java.Env, a java.Args) (heap.Value, error) {
	address, length := a[0].Long(), a[1].Long()
	pageSize := int64(os.Getpagesize())
	pages := make([]byte, (length+pageSize-1)/pageSize)
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(address), uintptr(length), uintptr(unsafe.Pointer(unsafe.SliceData(pages))))
	absent := slices.ContainsFunc(pages, func(page byte) bool { return page&1 == 0 })
	return heap.Bool(!absent), ioFailure(socket.AsError(errno))
}

func advise(advice int, name string, fail func(error, string) error) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		address, length := a[0].Long(), int(a[1].Long())
		memory := native.Memory(address, length)
		var err error
		t.Blocking(func() { err = unix.Madvise(memory, advice) })
		return heap.Void, fail(err, "madvise with advise "+name+" failed")
	}
}

func forceMapping(fail func(error, string) error) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		address, length := a[1].Long(), int(a[2].Long())
		memory := native.Memory(address, length)
		var err error
		t.Blocking(func() { err = unix.Msync(memory, unix.MS_SYNC) })
		return heap.Void, fail(err, "msync with parameter MS_SYNC failed")
	}
}
