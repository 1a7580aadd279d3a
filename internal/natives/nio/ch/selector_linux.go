package ch

import (
	"errors"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys/socket"
)

func (c *channels) selectorTables() []native.Table {
	var event unix.EpollEvent // Packed on amd64 only.
	eventSize, dataOffset := intConstant(unsafe.Sizeof(event)), intConstant(unsafe.Offsetof(event.Fd))
	return []native.Table{
		{Class: "sun/nio/ch/EPoll", Methods: []native.Method{
			{Method: "eventSize()I", Func: eventSize},
			{Method: "eventsOffset()I", Func: intConstant(unsafe.Offsetof(event.Events))},
			{Method: "dataOffset()I", Func: dataOffset},
			{Method: "create()I", Func: epollCreate, Since: 11},
			{Method: "epollCreate()I", Func: epollCreate, Until: 8},
			{Method: "ctl(IIII)I", Func: epollControl, Since: 11},
			{Method: "epollCtl(IIII)I", Func: epollControl, Until: 8},
			{Method: "wait(IJII)I", Since: 11, Func: asInt(func(t *java.Env, a java.Args) (int64, error) {
				epoll, address, count, timeout := a[0].Int(), a[1].Long(), a[2].Int(), int64(a[3].Int())
				return c.epollWait(t, epoll, address, count, socket.After(timeout))
			})},
			{Method: "epollWait(IJI)I", Until: 8, Func: asInt(func(t *java.Env, a java.Args) (int64, error) {
				epoll, address, count := a[0].Int(), a[1].Long(), a[2].Int()
				return c.epollWait(t, epoll, address, count, socket.Deadline{})
			})},
		}},
		{Class: "sun/nio/ch/EPollArrayWrapper", Until: 8, Methods: []native.Method{
			{Method: "init()V", Func: native.Nothing},
			{Method: "sizeofEPollEvent()I", Func: eventSize},
			{Method: "offsetofData()I", Func: dataOffset},
			{Method: "epollCreate()I", Func: epollCreate},
			{Method: "epollCtl(IIII)V", Func: epollUpdate, NoReceiver: true},
			{Method: "epollWait(JIJI)I", Func: asInt(func(t *java.Env, a java.Args) (int64, error) {
				address, count, timeout, epoll := a[1].Long(), a[2].Int(), a[3].Long(), a[4].Int()
				return c.epollWait(t, epoll, address, count, socket.After(timeout))
			})},
			{Method: "interrupt(I)V", Func: interrupt},
		}},
		{Class: "sun/nio/ch/PollArrayWrapper", Until: 8, Methods: []native.Method{
			{Method: "poll0(JIJ)I", Func: asInt(func(t *java.Env, a java.Args) (int64, error) {
				address, count, timeout := a[1].Long(), a[2].Int(), a[3].Long()
				return c.pollSet(t, address, count, socket.After(timeout))
			})},
			{Method: "interrupt(I)V", Func: interrupt},
		}},
		{Class: "sun/nio/ch/PollSelectorImpl", Since: 11, Methods: []native.Method{
			{Method: "poll(JII)I", Func: asInt(func(t *java.Env, a java.Args) (int64, error) {
				address, count, timeout := a[0].Long(), a[1].Int(), int64(a[2].Int())
				return c.pollSet(t, address, count, socket.After(timeout))
			})},
		}},
	}
}

func epollCreate(*java.Env, java.Args) (heap.Value, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return heap.Int(int32(fd)), ioFailure(err)
}

// epollControl returns the error number, or 0.
func epollControl(_ *java.Env, a java.Args) (heap.Value, error) {
	return heap.Int(int32(socket.Errno(control(a)))), nil
}

// epollUpdate is JDK 8's form. Its selector applies updates late, when the channel may be closed.
func epollUpdate(_ *java.Env, a java.Args) (heap.Value, error) {
	err := control(a)
	if errors.Is(err, unix.EBADF) || errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EPERM) {
		err = nil
	}
	return heap.Void, ioFailure(err)
}

func control(a java.Args) error {
	epoll, operation, fd, events := a[0].Int(), a[1].Int(), a[2].Int(), a[3].Int()
	return unix.EpollCtl(int(epoll), int(operation), int(fd), &unix.EpollEvent{Events: uint32(events), Fd: fd})
}

// epollWait fills an array of struct epoll_event in native memory.
func (c *channels) epollWait(t *java.Env, epoll int32, address int64, count int32, deadline socket.Deadline) (int64, error) {
	events := unsafe.Slice((*unix.EpollEvent)(native.Pointer(address)), count)
	for {
		n, err := socket.EventsNow(int(epoll), events)
		if n != 0 || deadline.HasPassed() {
			return status(int64(n), err, ioFailure)
		}
		if !c.selectors.admit(int(epoll)) {
			n, err := c.blockFor(t, func() (int, error) { return unix.EpollWait(int(epoll), events, deadline.Millis()) })
			return status(n, err, ioFailure)
		}
		if err := c.calls.Await(tokenOf(t), t.Thread, int(epoll), unix.POLLIN, deadline); err != nil {
			return status(0, err, ioFailure)
		}
	}
}

// nestedSelectors are the epoll sets that are waited for through Go's. Linux refuses to put a file in more
// than 100 sets that are nested so deep, so any further selector waits in the kernel.
type nestedSelectors struct {
	mu  sync.Mutex
	fds []int
}

const maxNestedSelectors = 90

func (s *nestedSelectors) admit(fd int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.fds, fd) {
		return true
	}
	if len(s.fds) == maxNestedSelectors {
		return false
	}
	s.fds = append(s.fds, fd)
	return true
}

func (s *nestedSelectors) forget(fd int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fds = slices.DeleteFunc(s.fds, func(other int) bool { return other == fd })
}

// pollSet polls an array of struct pollfd in native memory.
func (c *channels) pollSet(t *java.Env, address int64, count int32, deadline socket.Deadline) (int64, error) {
	set := unsafe.Slice((*unix.PollFd)(native.Pointer(address)), count)
	n, err := c.blockFor(t, func() (int, error) { return unix.Poll(set, deadline.Millis()) })
	return status(n, err, ioFailure)
}
