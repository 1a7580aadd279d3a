// Package wakeup lets one goroutine end the system call in which another is blocked.
//
// Closing a descriptor does not disturb a call that already waits on it, and some waits, such as
// the one for a file lock, cannot be expressed as a poll. A signal ends them all. So a goroutine
// stays on its kernel thread for the length of a call, and the waker sends that thread a signal
// whose handler does nothing and does not restart the call.
//
// A signal that arrives just before the call begins is lost, as it is under HotSpot. The class
// library allows for that: it first makes the descriptor one that cannot block (see Disable), or
// keeps signalling until the thread has left.
//
// A wait that can be expressed as a poll needs neither a kernel thread nor a signal. See [Calls.Await].
package wakeup

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gojava/internal/sys"
	"gojava/internal/sys/socket"
)

// Calls is the set of blocking calls in progress, each filed under what it can be woken by.
// The zero value is ready to use.
type Calls[Key comparable] struct {
	arm     sync.Once
	mu      sync.Mutex
	blocked map[Key][]*call
}

// A call is in the kernel, or else its wait has a sleeper.
type call struct {
	thread int // The kernel's identifier.
	wait
	woken atomic.Bool
}

// Do makes the system call f, and repeats it after EINTR unless Wake was the cause.
// It therefore returns EINTR only when it was woken.
func (c *Calls[Key]) Do(key Key, f func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	self := &call{thread: unix.Gettid()}
	c.enter(key, self)
	defer c.leave(key, self)
	for {
		if err := f(); !errors.Is(err, unix.EINTR) || self.woken.Load() {
			return err
		}
	}
}

// Await blocks until some events may have occurred on a descriptor, or until the deadline. It fails with EINTR if
// it is woken. The caller must then look for itself.
func (c *Calls[Key]) Await(key Key, sleeper Sleeper, fd int, events int16, deadline socket.Deadline) error {
	self := &call{wait: wait{sleeper: sleeper, events: events}}
	poller := sleeper.Poller()
	c.enter(key, self)
	if poller.add(fd, &self.wait) != nil { // Descriptors have run out, or this one is of a kind that epoll refuses.
		c.leave(key, self)
		return c.awaitInKernel(key, sleeper, fd, events, deadline)
	}
	sleeper.Await(deadline.Timeout(), func() bool { return self.ready.Load() || self.woken.Load() })
	poller.remove(fd, &self.wait)
	c.leave(key, self)
	if self.woken.Load() {
		return unix.EINTR
	}
	return nil
}

func (c *Calls[Key]) awaitInKernel(key Key, sleeper Sleeper, fd int, events int16, deadline socket.Deadline) (err error) {
	sleeper.Blocking(func() {
		err = c.Do(key, func() error {
			_, err := socket.Poll(fd, events, deadline)
			return err
		})
	})
	return err
}

// Poll is Await, but returns the events that have occurred, which is none only at the deadline.
func (c *Calls[Key]) Poll(key Key, sleeper Sleeper, fd int, events int16, deadline socket.Deadline) (int16, error) {
	for {
		if occurred, err := socket.PollNow(fd, events); occurred != 0 || err != nil || deadline.HasPassed() {
			return occurred, err
		}
		if err := c.Await(key, sleeper, fd, events, deadline); err != nil {
			return 0, err
		}
	}
}

// Wake ends the calls now in progress under key. It has no effect on later ones.
func (c *Calls[Key]) Wake(key Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, blocked := range c.blocked[key] {
		blocked.woken.Store(true)
		if blocked.sleeper != nil {
			blocked.sleeper.Signal()
			continue
		}
		c.arm.Do(sys.ArmWakeSignal)
		// The thread exists for as long as its call is listed, so this cannot fail.
		_ = unix.Tgkill(unix.Getpid(), blocked.thread, sys.WakeSignal)
	}
}

func (c *Calls[Key]) enter(key Key, self *call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.blocked == nil {
		c.blocked = map[Key][]*call{}
	}
	c.blocked[key] = append(c.blocked[key], self)
}

func (c *Calls[Key]) leave(key Key, self *call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if rest := slices.DeleteFunc(c.blocked[key], func(other *call) bool { return other == self }); len(rest) > 0 {
		c.blocked[key] = rest
	} else {
		delete(c.blocked, key)
	}
}
