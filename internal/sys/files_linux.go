package sys

import (
	"errors"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// RealPath is realpath(3).
func RealPath(path string) (string, error) {
	switch {
	case path == "":
		return "", unix.ENOENT
	case !strings.HasPrefix(path, "/"):
		cwd, err := unix.Getwd()
		if err != nil {
			return "", err
		}
		path = cwd + "/" + path // Join would drop a link that is followed by "..".
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved, nil
	}
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return "", errno
	}
	return "", unix.ELOOP // The one failure that EvalSymlinks words for itself.
}

// A Directory is an open directory stream, like C's DIR.
type Directory struct {
	fd     int
	names  []string
	buffer [8 << 10]byte
}

// OpenDirectory is opendir(3).
func OpenDirectory(path string) (*Directory, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return &Directory{fd: fd}, nil
}

// AdoptDirectory is fdopendir(3). On success the Directory owns fd.
func AdoptDirectory(fd int) (*Directory, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return nil, err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		return nil, unix.ENOTDIR
	}
	return &Directory{fd: fd}, nil
}

// Next returns the next name other than "." and "..", in the file system's order, or "" at the end.
func (d *Directory) Next() (string, error) {
	for len(d.names) == 0 {
		n, err := unix.ReadDirent(d.fd, d.buffer[:])
		if n == 0 || errors.Is(err, unix.ENOENT) { // The latter once the directory is deleted.
			return "", nil
		}
		if err != nil {
			return "", err
		}
		_, _, d.names = unix.ParseDirent(d.buffer[:n], -1, nil)
	}
	name := d.names[0]
	d.names = d.names[1:]
	return name, nil
}

// Close is closedir(3).
func (d *Directory) Close() error { return Close(d.fd) }

// Close is close(2). An interrupted call has closed the descriptor too, and must not be repeated.
func Close(fd int) error {
	if err := unix.Close(fd); !errors.Is(err, unix.EINTR) {
		return err
	}
	return nil
}

// WriteAll writes the whole of data, however many calls it takes.
func WriteAll(fd int, data []byte) error {
	for len(data) > 0 {
		switch n, err := unix.Write(fd, data); {
		case err == nil:
			data = data[n:]
		case !errors.Is(err, unix.EINTR):
			return err
		}
	}
	return nil
}

// Unlink is unlink(2).
func Unlink(path string) error { return unix.Unlink(path) }

// A FileVersion identifies a file and its content. It changes when the file is written or replaced.
type FileVersion struct {
	device, inode uint64
	size          int64
	modified      unix.Timespec
}

// VersionOf returns the version of a file. A directory has none.
func VersionOf(path string) (FileVersion, error) {
	var info unix.Stat_t
	if err := unix.Stat(path, &info); err != nil {
		return FileVersion{}, err
	}
	if info.Mode&unix.S_IFMT == unix.S_IFDIR {
		return FileVersion{}, unix.EISDIR
	}
	return FileVersion{info.Dev, info.Ino, info.Size, info.Mtim}, nil
}

// CString returns a copy of NUL-terminated text.
func CString(p unsafe.Pointer) string { return unix.BytePtrToString((*byte)(p)) }
