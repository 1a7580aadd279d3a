package wakeup

import (
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"gojava/internal/sys/socket"
)

// A Sleeper is a goroutine that can wait for a condition.
type Sleeper interface {
	// Await blocks until done, or until a timeout that is not zero has passed.
	Await(timeout time.Duration, done func() bool)
	// Signal makes Await test its condition. Any goroutine may call it.
	Signal()
	// Blocking runs a system call that may wait.
	Blocking(call func())
	// Poller returns the one that is to signal it.
	Poller() *Poller
}

// A Poller lets goroutines wait for descriptors without a kernel thread.
//
// A goroutine that blocks in a system call keeps its processor from all others until Go's monitor notices,
// which takes from 20 µs to 10 ms, and must find another when the call returns. Go's own poller has neither
// cost, but wants to own each descriptor. So it is given just one, an epoll set, in which the others are armed
// for one event at a time. The kernel forgets a file when it is closed, so nothing here need know of that.
//
// The zero value is ready to use.
type Poller struct {
	mu      sync.Mutex
	set     *os.File // Nil until the first wait.
	setFD   int
	waiting map[int][]*wait // By descriptor.
	waits   atomic.Int32    // In progress.
}

type wait struct {
	sleeper Sleeper
	events  int16
	ready   atomic.Bool // The events may have occurred.
}

// add has a wait made ready, and signalled, once it has cause to look at a descriptor.
func (p *Poller) add(fd int, w *wait) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.open(); err != nil {
		return err
	}
	event := unix.EpollEvent{Events: unix.EPOLLONESHOT | uint32(w.events), Fd: int32(fd)} // Its bits are those of poll.
	for _, other := range p.waiting[fd] {
		event.Events |= uint32(other.events)
	}
	err := unix.EpollCtl(p.setFD, unix.EPOLL_CTL_MOD, fd, &event)
	if errors.Is(err, unix.ENOENT) {
		err = unix.EpollCtl(p.setFD, unix.EPOLL_CTL_ADD, fd, &event)
	}
	if err == nil {
		p.waiting[fd] = append(p.waiting[fd], w)
		p.waits.Add(1)
	}
	return err
}

// remove leaves the descriptor armed, which costs at most one event for nobody.
func (p *Poller) remove(fd int, w *wait) {
	p.waits.Add(-1)
	if w.ready.Load() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if rest := slices.DeleteFunc(p.waiting[fd], func(other *wait) bool { return other == w }); len(rest) > 0 {
		p.waiting[fd] = rest
	} else {
		delete(p.waiting, fd)
	}
}

func (p *Poller) open() error {
	if p.set != nil {
		return nil
	}
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	_ = unix.SetNonblock(fd, true) // The descriptor is open. This is how Go knows to poll it.
	set := os.NewFile(uintptr(fd), "epoll")
	if err := set.SetReadDeadline(time.Time{}); err != nil { // Go could not.
		return errors.Join(err, set.Close())
	}
	p.set, p.setFD, p.waiting = set, fd, map[int][]*wait{}
	go p.serve()
	return nil
}

// serve runs for as long as the process does.
func (p *Poller) serve() {
	raw, err := p.set.SyscallConn()
	if err == nil {
		err = raw.Read(func(uintptr) (stop bool) {
			p.drain()
			return false
		})
	}
	panic("wakeup: the poller has stopped: " + err.Error())
}

// Dispatch signals the sleepers whose descriptors are ready. Go has that done only when it has nothing else to
// do, or after 10 ms. Any goroutine may call it.
func (p *Poller) Dispatch() {
	if p.waits.Load() > 0 {
		p.drain()
	}
}

func (p *Poller) drain() {
	const batch = 32
	var events [batch]unix.EpollEvent
	var room [batch]*wait
	for n := batch; n == batch; {
		n, _ = socket.EventsNow(p.setFD, events[:]) // The arguments are valid.
		if n <= 0 {
			return
		}
		for _, w := range p.take(events[:n], room[:0]) {
			w.ready.Store(true)
			w.sleeper.Signal()
		}
	}
}

// take removes the waits on some descriptors, and appends them to a list. An event has disarmed its descriptor,
// so those that wait for another kind must look too, and arm it again.
func (p *Poller) take(events []unix.EpollEvent, list []*wait) []*wait {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, event := range events {
		list = append(list, p.waiting[int(event.Fd)]...)
		delete(p.waiting, int(event.Fd))
	}
	return list
}
