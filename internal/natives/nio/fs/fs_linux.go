// Package fs holds the natives of sun.nio.fs, the default file system of java.nio.file.
//
// Nearly all are one system call. Paths and buffers come as addresses of native memory, flags are
// already Linux's, and a failure is a UnixException that holds the errno. Descriptors are opened
// close-on-exec, as nothing else keeps them from a child process.
package fs

import (
	"errors"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
)

// A dispatcher holds what stands in for the C library's DIR and FILE pointers.
type dispatcher struct {
	directories native.Handles[sys.Directory]
	texts       native.Handles[text]
}

// Tables returns the package's natives.
func Tables(*native.Host) []native.Table {
	d := new(dispatcher)
	return []native.Table{
		d.unixTable(), d.linuxTable(), watchTable(),
		{Class: "sun/nio/fs/LinuxNativeDispatcher", Until: 11, Methods: extendedAttributeMethods()},
		{Class: "sun/nio/fs/UnixNativeDispatcher", Since: 17, Methods: extendedAttributeMethods()},
		{Class: "sun/nio/fs/UnixCopyFile", Until: 17, Methods: []native.Method{{Method: "transfer(IIJ)V", Func: action(transfer)}}},
		{Class: "sun/nio/fs/UnixFileSystem", Since: 21, Methods: []native.Method{{Method: "bufferedCopy0(IIJIJ)V", Func: action(bufferedCopy)}}},
		gioTable(), magicTable(),
	}
}

// args reads a native's arguments as those of a system call. Most natives here pass theirs on to
// the call of the same name, in the same order.
type args java.Args

func (a args) int(i int) int       { return int(a[i].Int()) }
func (a args) mode(i int) uint32   { return uint32(a[i].Int()) }
func (a args) string(i int) string { return native.CString(a[i].Long()) }

// buffer returns the memory of an address that is followed by its length.
func (a args) buffer(i int) []byte { return native.Memory(a[i].Long(), a.int(i+1)) }

// attempt makes system calls outside Java state, and again if they are interrupted.
func attempt[T any](t *java.Env, a java.Args, call func(args) (T, error)) (result T, errno unix.Errno) {
	var err error
	t.Blocking(func() {
		err = sys.Retry(func() (err error) { result, err = call(args(a)); return err })
	})
	if err != nil && !errors.As(err, &errno) {
		errno = unix.EIO
	}
	return result, errno
}

// throwing makes a native of a call whose result is turned into a Java value by convert.
func throwing[T any](call func(args) (T, error), convert func(*java.Env, java.Args, T) (heap.Value, error)) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		result, errno := attempt(t, a, call)
		if errno != 0 {
			return heap.Void, t.Throw("sun/nio/fs/UnixException", "(I)V", heap.Int(int32(errno)))
		}
		return convert(t, a, result)
	}
}

func value(call func(args) (heap.Value, error)) java.Native {
	return throwing(call, func(_ *java.Env, _ java.Args, v heap.Value) (heap.Value, error) { return v, nil })
}

func action(call func(args) error) java.Native {
	return value(func(a args) (heap.Value, error) { return heap.Void, call(a) })
}

func number(call func(args) (int, error)) java.Native {
	return throwing(call, func(_ *java.Env, _ java.Args, n int) (heap.Value, error) { return heap.Int(int32(n)), nil })
}

// name makes a native that returns a byte array, or null for the empty string.
func name(call func(args) (string, error)) java.Native {
	return throwing(call, func(t *java.Env, _ java.Args, s string) (heap.Value, error) {
		if s == "" {
			return heap.Null.Value(), nil
		}
		return native.Object(t.NewBytes([]byte(s)))
	})
}

// status makes a native that returns the errno, or 0, instead of throwing.
func status(call func(args) error) java.Native {
	return number(func(a args) (int, error) {
		errno, _ := errors.AsType[unix.Errno](sys.Retry(func() error { return call(a) }))
		return int(errno), nil
	})
}
