package fs

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

func watchTable() native.Table {
	return native.Table{Class: "sun/nio/fs/LinuxWatchService", Methods: []native.Method{
		{Method: "eventSize()I", Func: native.Constant(heap.Int(unix.SizeofInotifyEvent))},
		{Method: "eventOffsets()[I", Func: eventOffsets},
		{Method: "inotifyInit()I", Func: number(func(args) (int, error) { return unix.InotifyInit1(unix.IN_CLOEXEC) })},
		{Method: "inotifyAddWatch(IJI)I", Func: number(func(a args) (int, error) { return unix.InotifyAddWatch(a.int(0), a.string(1), a.mode(2)) })},
		{Method: "inotifyRmWatch(II)V", Func: number(func(a args) (int, error) { return unix.InotifyRmWatch(a.int(0), a.mode(1)) })},
		{Method: "configureBlocking(IZ)V", Func: action(func(a args) error { return unix.SetNonblock(a.int(0), !a[1].Bool()) })},
		{Method: "socketpair([I)V", Func: throwing(socketPair, storePair)},
		{Method: "poll(II)I", Func: number(pollPair)},
	}}
}

// eventOffsets returns where wd, mask, cookie, len and name lie in a struct inotify_event.
func eventOffsets(t *java.Env, _ java.Args) (heap.Value, error) {
	var e unix.InotifyEvent
	offsets := []int32{
		int32(unsafe.Offsetof(e.Wd)), int32(unsafe.Offsetof(e.Mask)), int32(unsafe.Offsetof(e.Cookie)),
		int32(unsafe.Offsetof(e.Len)), unix.SizeofInotifyEvent,
	}
	array, err := t.NewArray("[I", len(offsets))
	if err == nil {
		copy(heap.Elements[int32](t.Heap, array), offsets)
	}
	return array.Value(), err
}

func socketPair(args) ([2]int, error) {
	return unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
}

func storePair(t *java.Env, a java.Args, pair [2]int) (heap.Value, error) {
	results := a[0].Ref()
	copy(heap.Elements[int32](t.Heap, results), []int32{int32(pair[0]), int32(pair[1])})
	return heap.Void, nil
}

func pollPair(a args) (int, error) {
	first, second := a[0].Int(), a[1].Int()
	return unix.Poll([]unix.PollFd{{Fd: first, Events: unix.POLLIN}, {Fd: second, Events: unix.POLLIN}}, -1)
}
