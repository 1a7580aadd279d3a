package io

import (
	"errors"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
)

// preferences has natives that return an errno, or 0, where others would throw.
type preferences struct{ host *native.Host }

func preferencesTable(host *native.Host) native.Table {
	p := preferences{host}
	return native.Table{Class: "java/util/prefs/FileSystemPreferences", Methods: []native.Method{
		{Method: "chmod(Ljava/lang/String;I)I", Func: p.chmod},
		{Method: "lockFile0(Ljava/lang/String;IZ)[I", Func: p.lock},
		{Method: "unlockFile0(I)I", Func: unlock},
	}}
}

func errnoOf(err error) int32 {
	errno, _ := errors.AsType[unix.Errno](err)
	return int32(errno)
}

func (p preferences) chmod(t *java.Env, a java.Args) (heap.Value, error) {
	name, permissions := a[0].Ref(), uint32(a[1].Int())
	path, err := p.host.PathBytes(t, name)
	if err != nil {
		return heap.Void, err
	}
	return heap.Int(errnoOf(blocking(t, func() error { return unix.Chmod(path, permissions) }))), nil
}

// lock returns a descriptor, or 0 on failure, and an errno.
func (p preferences) lock(t *java.Env, a java.Args) (heap.Value, error) {
	name, permissions, shared := a[0].Ref(), uint32(a[1].Int()), a[2].Bool()
	result, err := t.NewArray("[I", 2)
	if err != nil {
		return heap.Void, err
	}
	path, err := p.host.PathBytes(t, name)
	if err != nil {
		return heap.Void, err
	}
	var fd int
	err = blocking(t, func() (err error) { fd, err = lockFile(path, permissions, shared); return err })
	copy(heap.Elements[int32](t.Heap, result), []int32{int32(fd), errnoOf(err)})
	return result.Value(), nil
}

func lockFile(path string, mode uint32, shared bool) (int, error) {
	flags := unix.O_WRONLY | unix.O_CREAT
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	if shared {
		flags = unix.O_RDONLY
		lock.Type = unix.F_RDLCK
	}
	fd, err := unix.Open(path, flags|unix.O_CLOEXEC, mode)
	if err != nil {
		return 0, err
	}
	if !shared {
		_ = unix.Fchmod(fd, mode) // Undoes the umask. Another user's file keeps its mode.
	}
	if err := unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &lock); err != nil {
		_ = sys.Close(fd)
		return 0, err
	}
	return fd, nil
}

// unlock closes the descriptor, which drops its lock.
func unlock(_ *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	return heap.Int(errnoOf(sys.Close(fd))), nil
}

// JDK 8 refuses to log to the home folder of a set-user-ID program.
func logFileTable() native.Table {
	return native.Table{Class: "java/util/logging/FileHandler", Until: 8, Methods: []native.Method{
		{Method: "isSetUID()Z", Func: func(*java.Env, java.Args) (heap.Value, error) {
			return heap.Bool(unix.Getuid() != unix.Geteuid() || unix.Getgid() != unix.Getegid()), nil
		}},
	}}
}
