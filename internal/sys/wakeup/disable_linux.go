package wakeup

import (
	"sync"

	"golang.org/x/sys/unix"

	"gojava/internal/sys"
)

// A Disabler takes descriptors out of service while other threads may still be about to use them.
// The zero value is ready to use.
type Disabler struct {
	mu    sync.Mutex
	ready bool
	dead  int // A socket whose peer has gone.
}

// Prepare opens the descriptor that Disable needs, so that closing works even once the process has
// run out of them.
func (d *Disabler) Prepare() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ready {
		return nil
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	d.dead, d.ready = pair[0], true
	return unix.Close(pair[1])
}

// Disable closes the file behind fd but keeps the number taken, so that no other file can be
// mistaken for it. From then on a read of fd finds the end of the stream and a write fails.
func (d *Disabler) Disable(fd int) error {
	if err := d.Prepare(); err != nil {
		return err
	}
	var err error
	sys.Undisturbed(func() { err = unix.Dup3(d.dead, fd, unix.O_CLOEXEC) }) // A socket may linger.
	return err
}
