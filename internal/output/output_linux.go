package output

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// descriptorFolder is where /dev/stdout and /dev/fd/N lead.
func descriptorFolder() string { return "/proc/" + strconv.Itoa(os.Getpid()) + "/fd" }

// descriptorOf returns the descriptor of this process that a resolved path stands for. Info is nil
// for a file that does not exist.
//
// Standard output and error count under any name: replacing their file would lose what the program prints.
func descriptorOf(path string, info fs.FileInfo) (fd int, ok bool) {
	if number, ok := strings.CutPrefix(path, descriptorFolder()+"/"); ok {
		fd, err := strconv.Atoi(number)
		return fd, err == nil
	}
	for i, stream := range []*os.File{os.Stdout, os.Stderr} {
		if other, err := stream.Stat(); err == nil && os.SameFile(info, other) {
			return unix.Stdout + i, true
		}
	}
	return 0, false
}

// duplicate returns a file that shares a descriptor's position. Opening /dev/stdout again would
// start at offset 0, and fails for a socket.
func duplicate(fd int, name string) (*os.File, error) {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if err != nil {
		return nil, err
	}
	if flags&unix.O_ACCMODE == unix.O_RDONLY {
		return nil, errors.New("it is open only for reading")
	}
	duplicate, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(duplicate), name), nil
}

// inherit gives a new file the mode of the one that it replaces and, where this user may, its owner and group.
func inherit(file *os.File, old fs.FileInfo) error {
	owner := old.Sys().(*syscall.Stat_t)
	if file.Chown(int(owner.Uid), int(owner.Gid)) != nil {
		_ = file.Chown(-1, int(owner.Gid)) // Only root gives a file away, and only a member to a group.
	}
	return file.Chmod(old.Mode().Perm())
}

// forbidsRenaming reports whether an error leaves a file that may still be writable in place: one in
// a folder that is not, or one that is mounted by itself, as in a container.
func forbidsRenaming(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.EROFS) || errors.Is(err, unix.EBUSY)
}
