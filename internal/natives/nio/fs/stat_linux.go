package fs

import (
	"errors"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/throw"
)

func stat(a args) (unix.Statx_t, error) {
	path := a.string(0)
	return statx(unix.AT_FDCWD, path, 0)
}
func lstat(a args) (unix.Statx_t, error) {
	path := a.string(0)
	return statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW)
}
func fstat(a args) (unix.Statx_t, error) {
	fd := a.int(0)
	return statx(fd, "", unix.AT_EMPTY_PATH)
}
func fstatAt(a args) (unix.Statx_t, error) {
	directory, path, flags := a.int(0), a.string(1), a.int(2)
	return statx(directory, path, flags)
}

// statx is the only call that tells when a file was made. Old kernels and sandboxes lack it.
func statx(fd int, path string, flags int) (x unix.Statx_t, err error) {
	err = unix.Statx(fd, path, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &x)
	if !errors.Is(err, unix.ENOSYS) && !errors.Is(err, unix.EPERM) {
		return x, err
	}
	var s unix.Stat_t
	err = unix.Fstatat(fd, path, &s, flags)
	stamp := func(t unix.Timespec) unix.StatxTimestamp {
		return unix.StatxTimestamp{Sec: t.Sec, Nsec: uint32(t.Nsec)}
	}
	return unix.Statx_t{
		Mode: uint16(s.Mode), Ino: s.Ino, Nlink: uint32(s.Nlink), Uid: s.Uid, Gid: s.Gid, Size: uint64(s.Size),
		Dev_major: unix.Major(s.Dev), Dev_minor: unix.Minor(s.Dev), Rdev_major: unix.Major(s.Rdev), Rdev_minor: unix.Minor(s.Rdev),
		Atime: stamp(s.Atim), Mtime: stamp(s.Mtim), Ctime: stamp(s.Ctim),
	}, err
}

func setAttributes(t *java.Env, a java.Args, x unix.Statx_t) (heap.Value, error) {
	attributes := a[1].Ref()
	return fillAttributes(t, attributes, x)
}

func setAttributesAt(t *java.Env, a java.Args, x unix.Statx_t) (heap.Value, error) {
	attributes := a[3].Ref()
	return fillAttributes(t, attributes, x)
}

func fillAttributes(t *java.Env, attributes heap.Ref, x unix.Statx_t) (heap.Value, error) {
	o := t.Fields(attributes, "sun/nio/fs/UnixFileAttributes")
	o.SetInt("st_mode", int32(x.Mode))
	o.SetLong("st_ino", int64(x.Ino))
	o.SetLong("st_dev", int64(unix.Mkdev(x.Dev_major, x.Dev_minor)))
	o.SetLong("st_rdev", int64(unix.Mkdev(x.Rdev_major, x.Rdev_minor)))
	o.SetInt("st_nlink", int32(x.Nlink))
	o.SetInt("st_uid", int32(x.Uid))
	o.SetInt("st_gid", int32(x.Gid))
	o.SetLong("st_size", int64(x.Size))
	setTime := func(seconds, nanoseconds string, time unix.StatxTimestamp) {
		o.SetLong(seconds, time.Sec)
		if o.Has(nanoseconds) {
			o.SetLong(nanoseconds, int64(time.Nsec))
		}
	}
	born := x.Mask&unix.STATX_BTIME != 0
	if !born {
		x.Btime = x.Mtime
	}
	setTime("st_atime_sec", "st_atime_nsec", x.Atime)
	setTime("st_mtime_sec", "st_mtime_nsec", x.Mtime)
	setTime("st_ctime_sec", "st_ctime_nsec", x.Ctime)
	setTime("st_birthtime_sec", "st_birthtime_nsec", x.Btime)
	if o.Has("birthtime_available") {
		o.SetBool("birthtime_available", born)
	}
	return heap.Int(0), nil
}

func statOrErrno(t *java.Env, a java.Args) (heap.Value, error) {
	x, errno := attempt(t, a, stat)
	if errno != 0 {
		return heap.Int(int32(errno)), nil
	}
	return setAttributes(t, a, x)
}

// fileMode returns 0 if there is no such file.
func fileMode(t *java.Env, a java.Args) (heap.Value, error) {
	x, _ := attempt(t, a, stat)
	return heap.Int(int32(x.Mode)), nil
}

func statFS(a args) (s unix.Statfs_t, err error) {
	path := a.string(0)
	err = unix.Statfs(path, &s)
	return s, err
}

func fstatFS(a args) (s unix.Statfs_t, err error) {
	fd := a.int(0)
	err = unix.Fstatfs(fd, &s)
	return s, err
}

func setStoreAttributes(t *java.Env, a java.Args, s unix.Statfs_t) (heap.Value, error) {
	attributes := a[1].Ref()
	o := t.Fields(attributes, "sun/nio/fs/UnixFileStoreAttributes")
	o.SetLong("f_frsize", s.Frsize)
	o.SetLong("f_blocks", int64(s.Blocks))
	o.SetLong("f_bfree", int64(s.Bfree))
	o.SetLong("f_bavail", int64(s.Bavail))
	return heap.Void, nil
}

// pathLimit is pathconf(3) for the limits on names. Only the JDK's code for Solaris asks for others.
func pathLimit(_ *java.Env, a java.Args, s unix.Statfs_t) (heap.Value, error) {
	variable := a[1].Int()
	const nameMax, pathMax = 3, 4
	switch variable {
	case nameMax:
		return heap.Long(s.Namelen), nil
	case pathMax:
		return heap.Long(unix.PathMax), nil
	}
	return heap.Void, throw.Newf(throw.UnsupportedOperationException, "pathconf variable %d", variable)
}
