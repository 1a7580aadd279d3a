package wakeup

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A Nudge makes a timer of Go's fire on time. An idle Go process waits for its timers in epoll_wait, whose
// timeout is in whole milliseconds. A Nudge is a timerfd in the same epoll set, which ends that wait. Nobody
// need read it. The zero value is ready to use, by one goroutine at a time.
type Nudge struct {
	file *os.File // Keeps the descriptor open, and in Go's set.
	fd   int
}

// After has Go look at its timers once d has passed, and cancels an earlier request. Without a free
// descriptor it does nothing, and the timer is only late.
func (n *Nudge) After(d time.Duration) {
	if n.file == nil {
		fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
		if err != nil {
			return
		}
		n.file, n.fd = os.NewFile(uintptr(fd), "timerfd"), fd
	}
	_ = unix.TimerfdSettime(n.fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(d))}, nil) // The arguments are valid.
}
