package sys

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The functions here move as many bytes as the system calls would if no signal were caught
// meanwhile. Undisturbed would double the cost of a small transfer, so they first try without it,
// and look closer only at a short count. They fail only if no byte was moved: a lasting error
// shows again in the next call.

// Read is read(2).
func Read(fd int, data []byte) (int, error) {
	const page = 4 << 10 // Devices such as /dev/urandom look for signals after each.
	n, err := unix.Read(fd, data)
	if n > 0 && n < len(data) && n%page == 0 && isMemoryDevice(fd) {
		n += finish(func() (int, error) { return unix.Read(fd, data[n:]) })
	}
	return n, err
}

// Write is write(2).
func Write(fd int, data []byte) (int, error) {
	n, err := unix.Write(fd, data)
	if n > 0 && n < len(data) && wouldHaveWaited(fd) {
		n += finish(func() (int, error) { return unix.Write(fd, data[n:]) })
	}
	return n, err
}

// Writev is writev(2).
func Writev(fd int, vectors []unix.Iovec) (int, error) {
	n, err := writev(fd, vectors)
	if n <= 0 {
		return n, err
	}
	if rest := skip(vectors, uint64(n)); len(rest) > 0 && wouldHaveWaited(fd) {
		n += finish(func() (int, error) { return writev(fd, rest) })
	}
	return n, nil
}

func writev(fd int, vectors []unix.Iovec) (int, error) {
	n, _, errno := unix.Syscall(unix.SYS_WRITEV, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(vectors))), uintptr(len(vectors)))
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}

// skip returns the vectors for all but the first n bytes.
func skip(vectors []unix.Iovec, n uint64) []unix.Iovec {
	for i, v := range vectors {
		if n < v.Len {
			rest := slices.Clone(vectors[i:])
			rest[0] = unix.Iovec{Base: (*byte)(unsafe.Add(unsafe.Pointer(v.Base), n)), Len: v.Len - n}
			return rest
		}
		n -= v.Len
	}
	return nil
}

// finish makes the call that completes a transfer, and returns how many bytes it added.
func finish(call func() (int, error)) (added int) {
	Undisturbed(func() {
		if n, err := call(); err == nil {
			added = n
		}
	})
	return added
}

func isMemoryDevice(fd int) bool {
	const memoryMajor = 1
	var stat unix.Stat_t
	return unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFCHR && unix.Major(stat.Rdev) == memoryMajor
}

// wouldHaveWaited reports whether only a signal explains a short write. A socket reports an error
// once, so that must be left to the caller's next write.
func wouldHaveWaited(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if err != nil || flags&unix.O_NONBLOCK != 0 {
		return false
	}
	trouble := []unix.PollFd{{Fd: int32(fd)}} // Errors and hang-ups need no asking.
	_, _ = unix.Poll(trouble, 0)              // It is interrupted only if there are none.
	return trouble[0].Revents == 0
}
