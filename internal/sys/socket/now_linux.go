package socket

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// The calls here never wait, so Go's scheduler is not told of them. It would take the processor from any that
// lasted 20 µs, as a write on loopback does.

// ReceiveNow is read(2) on a socket that is not blocking, whether or not this one is.
func ReceiveNow(fd int, buf []byte) (int, error) { return transferNow(unix.SYS_RECVFROM, fd, buf) }

// SendNow is the same for write(2).
func SendNow(fd int, buf []byte) (int, error) { return transferNow(unix.SYS_SENDTO, fd, buf) }

func transferNow(trap uintptr, fd int, buf []byte) (int, error) {
	n, _, errno := unix.RawSyscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)), unix.MSG_DONTWAIT, 0, 0)
	return int(n), AsError(errno)
}

// PollNow returns those of some events that have occurred on fd.
func PollNow(fd int, events int16) (int16, error) {
	set, noTime := unix.PollFd{Fd: int32(fd), Events: events}, unix.Timespec{}
	_, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&set)), 1, uintptr(unsafe.Pointer(&noTime)), 0, 0, 0)
	if errno == unix.EINTR { // Only if there are none.
		return 0, nil
	}
	return set.Revents, AsError(errno)
}

// EventsNow is epoll_wait(2) with a timeout of zero.
func EventsNow(epoll int, events []unix.EpollEvent) (int, error) {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(epoll), uintptr(unsafe.Pointer(unsafe.SliceData(events))), uintptr(len(events)), 0, 0, 0)
	return int(n), AsError(errno)
}

// IsBlocking reports whether fd is open, and in blocking mode.
func IsBlocking(fd int) bool {
	flags, _, errno := unix.RawSyscall(unix.SYS_FCNTL, uintptr(fd), unix.F_GETFL, 0)
	return errno == 0 && flags&unix.O_NONBLOCK == 0
}
