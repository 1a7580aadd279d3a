package socket

import (
	"errors"
	"math"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Open returns a new socket. One for IPv6 accepts IPv4 as well.
func Open(family, kind int) (int, error) {
	fd, err := unix.Socket(family, kind|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return -1, err
	}
	for _, s := range defaults(family, kind&^unix.SOCK_NONBLOCK) {
		if err := unix.SetsockoptInt(fd, s.Level, s.Name, s.value); err != nil && !errors.Is(err, unix.ENOPROTOOPT) {
			_ = unix.Close(fd)
			return -1, err
		}
	}
	return fd, nil
}

type setting struct {
	Option
	value int
}

// defaults lists where Java's sockets differ from the kernel's. A datagram socket hears only the
// multicast groups that it has joined itself, and its own multicasts stay on the local network.
func defaults(family, kind int) []setting {
	var list []setting
	if family == unix.AF_INET6 {
		list = append(list, setting{Option{unix.IPPROTO_IPV6, unix.IPV6_V6ONLY}, 0})
	}
	if kind != unix.SOCK_DGRAM {
		return list
	}
	list = append(list, setting{Option{unix.IPPROTO_IP, unix.IP_MULTICAST_ALL}, 0})
	if family == unix.AF_INET6 {
		list = append(list,
			setting{Option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_ALL}, 0},
			setting{Option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS}, 1})
	}
	return list
}

// Bind is bind(2).
func Bind(fd int, a *Address) error { return a.passTo(unix.SYS_BIND, fd) }

// Connect is connect(2).
func Connect(fd int, a *Address) error { return a.passTo(unix.SYS_CONNECT, fd) }

// Local returns the address to which fd is bound.
func Local(fd int) (*Address, error) {
	_, a, err := fetchAddress(unix.SYS_GETSOCKNAME, fd, 0)
	return a, err
}

// Peer returns the address to which fd is connected.
func Peer(fd int) (*Address, error) {
	_, a, err := fetchAddress(unix.SYS_GETPEERNAME, fd, 0)
	return a, err
}

// Accept returns the next connection that its client has not given up, as a blocking socket.
func Accept(fd int) (int, *Address, error) {
	for {
		if conn, peer, err := fetchAddress(unix.SYS_ACCEPT4, fd, unix.SOCK_CLOEXEC); !errors.Is(err, unix.ECONNABORTED) {
			return conn, peer, err
		}
	}
}

// Receive is recvfrom(2).
func Receive(fd int, buf []byte, flags int) (int, *Address, error) {
	from := &Address{size: unix.SizeofSockaddrAny}
	n, _, errno := unix.Syscall6(unix.SYS_RECVFROM, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)),
		uintptr(flags), uintptr(unsafe.Pointer(&from.raw)), uintptr(unsafe.Pointer(&from.size)))
	return int(n), from, AsError(errno)
}

// Send is sendto(2). A nil address stands for the socket's peer.
func Send(fd int, buf []byte, flags int, to *Address) (int, error) {
	var raw []byte
	if to != nil {
		raw = to.Bytes()
	}
	n, _, errno := unix.Syscall6(unix.SYS_SENDTO, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)),
		uintptr(flags|unix.MSG_NOSIGNAL), uintptr(unsafe.Pointer(unsafe.SliceData(raw))), uintptr(len(raw)))
	return int(n), AsError(errno)
}

// Available returns how many bytes can be read from fd without blocking.
func Available(fd int) (int32, error) {
	n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ)
	return int32(n), err
}

// ConnectResult returns the outcome of a connection attempt that poll has reported as finished.
func ConnectResult(fd int) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if err != nil {
		return err
	}
	return AsError(unix.Errno(errno))
}

// AsError returns the result of a raw system call as an error, which is nil for success.
func AsError(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

// Errno is the inverse of AsError. A failure that has no number counts as EIO.
func Errno(err error) unix.Errno {
	errno, ok := errors.AsType[unix.Errno](err)
	if !ok && err != nil {
		return unix.EIO
	}
	return errno
}

func (a *Address) passTo(trap uintptr, fd int) error {
	_, _, errno := unix.Syscall(trap, uintptr(fd), uintptr(unsafe.Pointer(&a.raw)), uintptr(a.size))
	return AsError(errno)
}

func fetchAddress(trap uintptr, fd int, flags uintptr) (int, *Address, error) {
	a := &Address{size: unix.SizeofSockaddrAny}
	r, _, errno := unix.Syscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(&a.raw)), uintptr(unsafe.Pointer(&a.size)), flags, 0, 0)
	return int(r), a, AsError(errno)
}

// A Deadline is the end of a wait, so that a call repeated after EINTR does not start its timeout
// afresh. The zero value never comes.
type Deadline struct{ at time.Time }

// After returns the deadline that many milliseconds from now, or none if millis is negative.
func After(millis int64) Deadline {
	if millis < 0 {
		return Deadline{}
	}
	return Deadline{time.Now().Add(time.Duration(min(millis, math.MaxInt32)) * time.Millisecond)}
}

// Millis returns the time left as poll(2) takes it, rounded up so that no wait ends early.
func (d Deadline) Millis() int {
	if d.at.IsZero() {
		return -1
	}
	return int(max(0, (time.Until(d.at)+time.Millisecond-1)/time.Millisecond))
}

// HasPassed reports whether the deadline has come.
func (d Deadline) HasPassed() bool { return !d.at.IsZero() && time.Until(d.at) <= 0 }

// Timeout returns the time left, which is above zero even at the deadline, or zero if that never comes.
func (d Deadline) Timeout() time.Duration {
	if d.at.IsZero() {
		return 0
	}
	return max(time.Until(d.at), 1)
}

// Poll waits for events on fd and returns those that occurred, which is none at the deadline.
func Poll(fd int, events int16, d Deadline) (int16, error) {
	set := []unix.PollFd{{Fd: int32(fd), Events: events}}
	_, err := unix.Poll(set, d.Millis())
	return set[0].Revents, err
}
