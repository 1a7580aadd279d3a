package net

import (
	"errors"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/net/inet"
	"gojava/internal/object"
	"gojava/internal/sys"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

// errTimeout is the end of a socket's own timeout, as opposed to the kernel's ETIMEDOUT.
const errTimeout = unix.ETIME

func closedFailure() error { return throw.New(inet.Exception, "Socket closed") }

// deadline interprets a socket's timeout, for which 0 is none.
func deadline(timeout int32) socket.Deadline {
	if timeout <= 0 {
		return socket.Deadline{}
	}
	return socket.After(int64(timeout))
}

// block makes a call on fd that may wait. It fails with EBADF if the socket is closed meanwhile.
func (n *network) block(t *java.Env, fd int, call func() error) (err error) {
	t.Blocking(func() { err = n.calls.Do(fd, call) })
	if errors.Is(err, unix.EINTR) {
		return unix.EBADF
	}
	return err
}

// whenReadable repeats a non-blocking call until it has a result or the timeout has passed.
func (n *network) whenReadable(t *java.Env, fd int, timeout int32, call func() error) error {
	end := deadline(timeout)
	for {
		var err error
		t.Blocking(func() { err = sys.Retry(call) })
		switch {
		case !errors.Is(err, unix.EAGAIN):
			return err
		case end.HasPassed():
			return errTimeout
		}
		err = n.calls.Await(fd, t.Thread, fd, unix.POLLIN, end)
		if errors.Is(err, unix.EINTR) {
			return unix.EBADF
		}
		if err != nil {
			return err
		}
	}
}

func await(fd int, events int16, end socket.Deadline) error {
	occurred, err := socket.Poll(fd, events, end)
	if err == nil && occurred == 0 {
		return errTimeout
	}
	return err
}

// connectBy connects fd, and leaves it in blocking mode.
func connectBy(fd int, to *socket.Address, end socket.Deadline) error {
	if err := unix.SetNonblock(fd, true); err != nil {
		return err
	}
	err := socket.Connect(fd, to)
	if errors.Is(err, unix.EINPROGRESS) || errors.Is(err, unix.EALREADY) {
		if err = await(fd, unix.POLLOUT, end); err == nil {
			err = socket.ConnectResult(fd)
		}
	}
	_ = unix.SetNonblock(fd, false) // Fails only on a socket that has been closed.
	return err
}

func (n *network) prepareToClose(t *java.Env, _ java.Args) (heap.Value, error) {
	var err error
	t.Blocking(func() { err = n.disabler.Prepare() })
	return heap.Void, inet.Failure(inet.Exception, err)
}

// disable closes the socket behind fd, keeps its number, and ends the calls that wait on it.
func (n *network) disable(t *java.Env, fd int) {
	t.Blocking(func() {
		// If this fails the descriptor is not open, which is as good.
		_ = sys.Retry(func() error { return n.disabler.Disable(fd) })
		n.calls.Wake(fd)
	})
}

// close disables a socket before it frees the number, so as never to wake the number's next owner.
func (n *network) close(t *java.Env, descriptor heap.Ref) {
	if fd := inet.FD(t, descriptor); fd != -1 {
		inet.SetFD(t, descriptor, -1)
		n.disable(t, fd)
		_ = unix.Close(fd)
	}
}

// A plainSocket is a SocketImpl or DatagramSocketImpl that was open when a native began.
type plainSocket struct {
	object.Fields
	fd int
}

// withSocket binds an instance method of the named class that needs an open socket.
func withSocket(className string, f func(*java.Env, plainSocket, java.Args) (heap.Value, error)) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		this := a[0].Ref()
		impl := t.Fields(this, className)
		fd := inet.FD(t, impl.Ref("fd"))
		if fd == -1 {
			return heap.Void, closedFailure()
		}
		return f(t, plainSocket{impl, fd}, a[1:])
	}
}

// create opens the socket of a SocketImpl or DatagramSocketImpl, and turns on the given options.
func (n *network) create(t *java.Env, descriptor heap.Ref, kind int, options ...int) error {
	family, err := n.stack.Family(t)
	if err != nil {
		return err
	}
	if descriptor == heap.Null {
		return closedFailure()
	}
	fd, err := socket.Open(family, kind)
	if err != nil {
		return inet.Failure(inet.Exception, err)
	}
	for _, option := range options {
		if err := unix.SetsockoptInt(fd, unix.SOL_SOCKET, option, 1); err != nil {
			_ = unix.Close(fd)
			return inet.Failure(inet.Exception, err)
		}
	}
	inet.SetFD(t, descriptor, fd)
	return nil
}

func (n *network) address(t *java.Env, host heap.Ref, port int32) (*socket.Address, error) {
	family, err := n.stack.Family(t)
	if err != nil {
		return nil, err
	}
	return inet.AddressOf(t, family, host, port)
}

// bind returns the port that the socket was given.
func (n *network) bind(t *java.Env, fd int, host heap.Ref, port int32) (int32, error) {
	address, err := n.address(t, host, port)
	if err != nil {
		return 0, err
	}
	switch err := socket.Bind(fd, address); socket.Errno(err) {
	case 0:
		return localPort(fd)
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL, unix.EPERM, unix.EACCES:
		return 0, inet.FailureIn(inet.BindException, err, "Bind failed")
	default:
		return 0, inet.FailureIn(inet.Exception, err, "Bind failed")
	}
}

func localPort(fd int) (int32, error) {
	address, err := socket.Local(fd)
	return address.Port(), inet.FailureIn(inet.Exception, err, "Error getting socket name")
}

func localHost(t *java.Env, fd int) (heap.Ref, error) {
	address, err := socket.Local(fd)
	if err != nil {
		return heap.Null, inet.FailureIn(inet.Exception, err, "Error getting socket name")
	}
	return inet.NewHostAddress(t, address)
}

// waitFailure describes the failure of a call that waits for input. The verb starts the message.
func waitFailure(err error, verb string) error {
	switch socket.Errno(err) {
	case errTimeout:
		return throw.New(inet.TimeoutException, verb+" timed out")
	case unix.EBADF:
		return closedFailure()
	}
	return inet.FailureIn(inet.Exception, err, verb+" failed")
}
