package fs

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
)

func (d *dispatcher) unixTable() native.Table {
	return native.Table{Class: "sun/nio/fs/UnixNativeDispatcher", Methods: []native.Method{
		{Method: "init()I", Func: native.Constant(heap.Int(supportsEveryCall)), Until: 11},
		{Method: "init()I", Func: native.Constant(heap.Int(supportsEveryCall | supportsBirthTime)), Since: 17},
		{Method: "strerror(I)[B", Func: name(func(a args) (string, error) { return sys.Strerror(unix.Errno(a.int(0))), nil })},

		{Method: "open0(JII)I", Func: number(func(a args) (int, error) { return unix.Open(a.string(0), a.int(1)|unix.O_CLOEXEC, a.mode(2)) })},
		{Method: "openat0(IJII)I", Func: number(openAt)},
		{Method: "dup(I)I", Func: number(func(a args) (int, error) { return unix.FcntlInt(uintptr(a.int(0)), unix.F_DUPFD_CLOEXEC, 0) })},
		{Method: "close(I)V", Func: action(closeQuietly), Until: 8},
		{Method: "close0(I)V", Func: action(closeQuietly), Until: 17, Since: 11},
		{Method: "close0(I)V", Func: action(func(a args) error { return sys.Close(a.int(0)) }), Since: 21},
		{Method: "read(IJI)I", Func: number(read), Until: 17},
		{Method: "read0(IJI)I", Func: number(read), Since: 21},
		{Method: "write(IJI)I", Func: number(write), Until: 17},
		{Method: "write0(IJI)I", Func: number(write), Since: 21},

		{Method: "getcwd()[B", Func: name(func(args) (string, error) { return unix.Getwd() })},
		{Method: "realpath0(J)[B", Func: name(func(a args) (string, error) { return sys.RealPath(a.string(0)) })},
		{Method: "readlink0(J)[B", Func: name(readLink)},
		{Method: "link0(JJ)V", Func: action(func(a args) error { return unix.Link(a.string(0), a.string(1)) })},
		{Method: "symlink0(JJ)V", Func: action(func(a args) error { return unix.Symlink(a.string(0), a.string(1)) })},
		{Method: "unlink0(J)V", Func: action(func(a args) error { return unix.Unlink(a.string(0)) })},
		{Method: "unlinkat0(IJI)V", Func: action(func(a args) error { return unix.Unlinkat(a.int(0), a.string(1), a.int(2)) })},
		{Method: "rename0(JJ)V", Func: action(func(a args) error { return unix.Rename(a.string(0), a.string(1)) })},
		{Method: "renameat0(IJIJ)V", Func: action(func(a args) error { return unix.Renameat(a.int(0), a.string(1), a.int(2), a.string(3)) })},
		{Method: "mknod0(JIJ)V", Func: action(func(a args) error { return unix.Mknod(a.string(0), a.mode(1), int(a[2].Long())) })},
		{Method: "mkdir0(JI)V", Func: action(func(a args) error { return unix.Mkdir(a.string(0), a.mode(1)) })},
		{Method: "rmdir0(J)V", Func: action(func(a args) error { return unix.Rmdir(a.string(0)) })},

		{Method: "opendir0(J)J", Func: value(func(a args) (heap.Value, error) { return d.keep(sys.OpenDirectory(a.string(0))) })},
		{Method: "fdopendir(I)J", Func: value(func(a args) (heap.Value, error) { return d.keep(sys.AdoptDirectory(a.int(0))) })},
		{Method: "readdir(J)[B", Func: name(d.readDirectory), Until: 17},
		{Method: "readdir0(J)[B", Func: name(d.readDirectory), Since: 21},
		{Method: "closedir(J)V", Func: action(d.closeDirectory)},

		{Method: "stat0(JLsun/nio/fs/UnixFileAttributes;)V", Func: throwing(stat, setAttributes), Until: 17},
		{Method: "stat0(JLsun/nio/fs/UnixFileAttributes;)I", Func: statOrErrno, Since: 21},
		{Method: "stat1(J)I", Func: fileMode, Since: 11, Until: 17},
		{Method: "lstat0(JLsun/nio/fs/UnixFileAttributes;)V", Func: throwing(lstat, setAttributes)},
		{Method: "fstat(ILsun/nio/fs/UnixFileAttributes;)V", Func: throwing(fstat, setAttributes), Until: 17},
		{Method: "fstat0(ILsun/nio/fs/UnixFileAttributes;)V", Func: throwing(fstat, setAttributes), Since: 21},
		{Method: "fstatat0(IJILsun/nio/fs/UnixFileAttributes;)V", Func: throwing(fstatAt, setAttributesAt)},
		{Method: "statvfs0(JLsun/nio/fs/UnixFileStoreAttributes;)V", Func: throwing(statFS, setStoreAttributes)},
		{Method: "pathconf0(JI)J", Func: throwing(statFS, pathLimit), Until: 11},
		{Method: "fpathconf(II)J", Func: throwing(fstatFS, pathLimit), Until: 11},
		{Method: "access0(JI)V", Func: action(access), Until: 17},
		{Method: "access0(JI)I", Func: status(access), Since: 21},
		{Method: "exists0(J)Z", Func: exists, Since: 11, Until: 17},

		{Method: "chmod0(JI)V", Func: action(func(a args) error { return unix.Chmod(a.string(0), a.mode(1)) })},
		{Method: "fchmod(II)V", Func: action(fchmod), Until: 17},
		{Method: "fchmod0(II)V", Func: action(fchmod), Since: 21},
		{Method: "fchmodat0(IJII)V", Func: action(func(a args) error { return unix.Fchmodat(a.int(0), a.string(1), a.mode(2), a.int(3)) }), Since: 25},
		{Method: "fchmodatNoFollowSupported0()Z", Func: native.Constant(heap.Bool(false)), Since: 25}, // A link has no mode on Linux.
		{Method: "chown0(JII)V", Func: action(func(a args) error { return unix.Chown(a.string(0), a.int(1), a.int(2)) })},
		{Method: "lchown0(JII)V", Func: action(func(a args) error { return unix.Lchown(a.string(0), a.int(1), a.int(2)) })},
		{Method: "fchown(III)V", Func: action(fchown), Until: 17},
		{Method: "fchown0(III)V", Func: action(fchown), Since: 21},

		{Method: "utimes0(JJJ)V", Func: action(micros.setByName(0)), Until: 21},
		{Method: "lutimes0(JJJ)V", Func: action(micros.setByName(unix.AT_SYMLINK_NOFOLLOW)), Since: 17, Until: 21},
		{Method: "futimes(IJJ)V", Func: action(micros.setByDescriptor), Until: 17},
		{Method: "futimes0(IJJ)V", Func: action(micros.setByDescriptor), Since: 21, Until: 21},
		{Method: "futimens(IJJ)V", Func: action(nanos.setByDescriptor), Since: 17, Until: 17},
		{Method: "futimens0(IJJ)V", Func: action(nanos.setByDescriptor), Since: 21},
		{Method: "utimensat0(IJJJI)V", Func: action(setTimesAt), Since: 25},

		{Method: "getpwuid(I)[B", Func: name(users.name)},
		{Method: "getgrgid(I)[B", Func: name(groups.name)},
		{Method: "getpwnam0(J)I", Func: number(users.id)},
		{Method: "getgrnam0(J)I", Func: number(groups.id)},

		{Method: "fopen0(JJ)J", Func: value(d.openText), Until: 11},
		{Method: "getlinelen(J)I", Func: number(d.lineLength), Since: 11},
		{Method: "rewind(J)V", Func: action(d.rewind)},
		{Method: "fclose(J)V", Func: action(d.closeText), Until: 11},
	}}
}

func (d *dispatcher) linuxTable() native.Table {
	return native.Table{Class: "sun/nio/fs/LinuxNativeDispatcher", Methods: []native.Method{
		{Method: "init()V", Func: native.Nothing},
		{Method: "setmntent0(JJ)J", Func: value(d.openText)},
		{Method: "getlinelen(J)I", Func: number(d.lineLength), Until: 8},
		{Method: "getmntent0(JLsun/nio/fs/UnixMountEntry;JI)I", Func: throwing(d.nextMount, setMountEntry)},
		{Method: "endmntent(J)V", Func: action(d.closeText)},
		{Method: "posix_fadvise(IJJI)I", Func: status(func(a args) error { return unix.Fadvise(a.int(0), a[1].Long(), a[2].Long(), a.int(3)) }), Since: 21},
		{Method: "directCopy0(IIJ)I", Func: number(func(a args) (int, error) { return 0, transfer(a) }), Since: 21},
	}}
}

func extendedAttributeMethods() []native.Method {
	return []native.Method{
		{Method: "fgetxattr0(IJJI)I", Func: number(func(a args) (int, error) { return unix.Fgetxattr(a.int(0), a.string(1), a.buffer(2)) })},
		{Method: "fsetxattr0(IJJI)V", Func: action(func(a args) error { return unix.Fsetxattr(a.int(0), a.string(1), a.buffer(2), 0) })},
		{Method: "fremovexattr0(IJ)V", Func: action(func(a args) error { return unix.Fremovexattr(a.int(0), a.string(1)) })},
		{Method: "flistxattr(IJI)I", Func: number(func(a args) (int, error) { return unix.Flistxattr(a.int(0), a.buffer(1)) })},
	}
}

// UnixNativeDispatcher's SUPPORTS_ bits. The low ones name system calls and are numbered anew by
// each release, but Linux has them all.
const (
	supportsEveryCall = 0x3e
	supportsBirthTime = 1 << 16
)

func openAt(a args) (int, error) {
	directory, path, flags, mode := a.int(0), a.string(1), a.int(2), a.mode(3)
	return unix.Openat(directory, path, flags|unix.O_CLOEXEC, mode)
}

// closeQuietly serves the releases whose close throws nothing.
func closeQuietly(a args) error {
	fd := a.int(0)
	_ = sys.Close(fd)
	return nil
}

func read(a args) (int, error)  { return unix.Read(a.int(0), a.buffer(1)) }
func write(a args) (int, error) { return unix.Write(a.int(0), a.buffer(1)) }
func access(a args) error       { return unix.Access(a.string(0), a.mode(1)) }
func fchmod(a args) error       { return unix.Fchmod(a.int(0), a.mode(1)) }
func fchown(a args) error       { return unix.Fchown(a.int(0), a.int(1), a.int(2)) }

func exists(t *java.Env, a java.Args) (heap.Value, error) {
	_, errno := attempt(t, a, func(a args) (struct{}, error) { return struct{}{}, unix.Access(a.string(0), unix.F_OK) })
	return heap.Bool(errno == 0), nil
}

func readLink(a args) (string, error) {
	path := a.string(0)
	var target [unix.PathMax]byte
	n, err := unix.Readlink(path, target[:])
	return string(target[:max(n, 0)]), err
}

func (d *dispatcher) keep(directory *sys.Directory, err error) (heap.Value, error) {
	if err != nil {
		return heap.Void, err
	}
	return heap.Long(d.directories.Add(directory)), nil
}

func (d *dispatcher) readDirectory(a args) (string, error) {
	handle := a[0].Long()
	directory := d.directories.Get(handle)
	if directory == nil {
		return "", unix.EBADF
	}
	return directory.Next()
}

func (d *dispatcher) closeDirectory(a args) error {
	handle := a[0].Long()
	directory := d.directories.Remove(handle)
	if directory == nil {
		return unix.EBADF
	}
	return directory.Close()
}

// A timeUnit is the number of a native's units of time in a second.
type timeUnit int64

const micros, nanos timeUnit = 1e6, 1e9

// times converts the times of access and modification. A time before 1970 with a fraction
// comes out invalid, as in the JDK, whose Java code then falls back on 1970.
func (perSecond timeUnit) times(access, modification int64) []unix.Timespec {
	times := make([]unix.Timespec, 2)
	for j, time := range [...]timeUnit{timeUnit(access), timeUnit(modification)} {
		times[j] = unix.Timespec{Sec: int64(time / perSecond), Nsec: int64(time % perSecond * (nanos / perSecond))}
	}
	return times
}

func (perSecond timeUnit) setByName(flags int) func(args) error {
	return func(a args) error {
		path, access, modification := a.string(0), a[1].Long(), a[2].Long()
		return unix.UtimesNanoAt(unix.AT_FDCWD, path, perSecond.times(access, modification), flags)
	}
}

// setByDescriptor is futimens(3), which is utimensat(2) with a null path.
func (perSecond timeUnit) setByDescriptor(a args) error {
	fd, access, modification := a.int(0), a[1].Long(), a[2].Long()
	times := perSecond.times(access, modification)
	if _, _, errno := unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd), 0, uintptr(unsafe.Pointer(&times[0])), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func setTimesAt(a args) error {
	directory, path, access, modification, flags := a.int(0), a.string(1), a[2].Long(), a[3].Long(), a.int(4)
	return unix.UtimesNanoAt(directory, path, nanos.times(access, modification), flags)
}
