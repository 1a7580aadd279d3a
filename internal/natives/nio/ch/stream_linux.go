package ch

import (
	"errors"

	"golang.org/x/sys/unix"

	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/socket"
)

// A socket in blocking mode is read and written with calls that do not wait, and the thread waits between
// them, without a kernel thread.

// A socketCall is a transferCall for a socket. It fails with ENOTSOCK on anything else.
type socketCall func(t *java.Env, fd int, data []byte) (int, error)

// transferOnSocket is transfer for a descriptor that is likely to be a socket.
func (c *channels) transferOnSocket(call socketCall, otherwise transferCall, fail func(error) error) counter {
	onFile := c.transfer(otherwise, fail)
	return func(t *java.Env, a java.Args) (int64, error) {
		fd, address, length := inet.FD(t, a[0].Ref()), a[1].Long(), int(a[2].Int())
		n, err := call(t, fd, native.Memory(address, length))
		if socket.Errno(err) == unix.ENOTSOCK {
			return onFile(t, a)
		}
		return status(int64(n), err, fail)
	}
}

// outsideJava makes a call that does not wait, but may have much to copy.
func outsideJava(t *java.Env, call func(fd int, data []byte) (int, error), fd int, data []byte) (int, error) {
	t.LeaveJava()
	n, err := call(fd, data)
	t.EnterJava()
	return n, err
}

// readSocket is read(2).
func (c *channels) readSocket(t *java.Env, fd int, data []byte) (int, error) {
	for {
		n, err := outsideJava(t, socket.ReceiveNow, fd, data)
		if !errors.Is(err, unix.EAGAIN) || !socket.IsBlocking(fd) {
			return n, err
		}
		if err := c.calls.Await(tokenOf(t), t.Thread, fd, unix.POLLIN, socket.Deadline{}); err != nil {
			return 0, err
		}
	}
}

// writeSocket is write(2). Like that, it fails only if it has sent nothing, and else leaves an error to the next call.
func (c *channels) writeSocket(t *java.Env, fd int, data []byte) (sent int, err error) {
	for {
		n, err := outsideJava(t, socket.SendNow, fd, data[sent:])
		if err == nil {
			sent += n
		}
		if sent == len(data) || err != nil && !errors.Is(err, unix.EAGAIN) || !socket.IsBlocking(fd) {
			return sentOr(sent, err)
		}
		events, err := c.calls.Poll(tokenOf(t), t.Thread, fd, unix.POLLOUT, socket.Deadline{})
		if err != nil || sent > 0 && events != unix.POLLOUT {
			return sentOr(sent, err)
		}
	}
}

func sentOr(sent int, err error) (int, error) {
	if sent > 0 {
		return sent, nil
	}
	return 0, err
}
