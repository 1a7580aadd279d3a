package management

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

// attachTables has the tool's end of the attach protocol, and the JMX agent's check of its password file.
func (m *management) attachTables() []native.Table {
	tool := []native.Method{
		{Method: "sendQuitTo(I)V", Func: sendQuit},
		{Method: "checkPermissions(Ljava/lang/String;)V", Func: m.checkSocketFile},
		{Method: "socket()I", Func: openSocket},
		{Method: "connect(ILjava/lang/String;)V", Func: m.connect},
		{Method: "close(I)V", Func: closeSocket},
		{Method: "read(I[BII)I", Func: readSocket},
		{Method: "write(I[BII)V", Func: writeSocket},
	}
	oldThreads := native.Method{Method: "isLinuxThreads()Z", Func: native.Constant(heap.Bool(false))} // Those before NPTL.
	return []native.Table{
		{Class: "sun/tools/attach/LinuxVirtualMachine", Until: 8, AnyLoader: true, Methods: append(tool, oldThreads)},
		{Class: "sun/tools/attach/VirtualMachineImpl", Since: 11, AnyLoader: true, Methods: tool},
		{Class: m.Release.ManagementAgentPackage() + "/FileSystemImpl", Methods: []native.Method{
			{Method: "isAccessUserOnly0(Ljava/lang/String;)Z", Func: m.isOwnersAlone},
		}},
	}
}

// ioException turns the outcome of a system call into Java's.
func ioException(err error) error {
	if err == nil {
		return nil
	}
	return throw.New(throw.IOException, sys.Strerror(err))
}

func sendQuit(_ *java.Env, a java.Args) (heap.Value, error) {
	pid := int(a[0].Int())
	if pid <= 0 { // That would signal a whole group of processes.
		return heap.Void, ioException(unix.ESRCH)
	}
	return heap.Void, ioException(unix.Kill(pid, unix.SIGQUIT))
}

// sharedAccess is the permissions by which others than its owner could read or write a file.
const sharedAccess = 0o066

func (m *management) stat(t *java.Env, name heap.Ref) (path string, status unix.Stat_t, err error) {
	path, err = m.PathBytes(t, name)
	if err == nil {
		err = ioException(unix.Stat(path, &status))
	}
	return path, status, err
}

func (m *management) isOwnersAlone(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	_, status, err := m.stat(t, name)
	return heap.Bool(status.Mode&sharedAccess == 0), err
}

// checkSocketFile refuses a socket that another user could have made in order to pose as the VM.
func (m *management) checkSocketFile(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	path, status, err := m.stat(t, name)
	var flaw string
	switch user := os.Geteuid(); {
	case err != nil:
		return heap.Void, err
	case user != 0 && int(status.Uid) != user:
		flaw = fmt.Sprintf("file should be owned by the current user (which is %d) but is owned by %d", user, status.Uid)
	case status.Mode&sharedAccess != 0:
		flaw = fmt.Sprintf("file should only be readable and writable by the owner but has 0%03o access", status.Mode&0o777)
	default:
		return heap.Void, nil
	}
	return heap.Void, throw.New(throw.IOException, "well-known file "+path+" is not secure: "+flaw)
}

func openSocket(*java.Env, java.Args) (heap.Value, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return heap.Int(int32(fd)), ioException(err)
}

func (m *management) connect(t *java.Env, a java.Args) (heap.Value, error) {
	fd, name := int(a[0].Int()), a[1].Ref()
	path, err := m.PathBytes(t, name)
	if err != nil {
		return heap.Void, err
	}
	address, fits := socket.UnixAddress([]byte(path))
	if !fits {
		return heap.Void, ioException(unix.ENAMETOOLONG)
	}
	t.Blocking(func() { err = sys.Retry(func() error { return socket.Connect(fd, address) }) })
	if socket.Errno(err) == unix.ENOENT {
		return heap.Void, throw.New(throw.FileNotFoundException, "")
	}
	return heap.Void, ioException(err)
}

func closeSocket(_ *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	return heap.Void, ioException(sys.Close(fd))
}

// part returns some of a byte array's elements. They stay in place while the thread blocks.
func part(t *java.Env, array heap.Ref, offset, length int32) ([]byte, error) {
	if array == heap.Null {
		return nil, native.NullPointer()
	}
	if offset < 0 || length < 0 || length > t.Heap.Length(array)-offset {
		return nil, throw.New(throw.ArrayIndexOutOfBoundsException, "")
	}
	t.Keep(array)
	return t.Heap.Bytes(array)[offset:][:length], nil
}

func readSocket(t *java.Env, a java.Args) (heap.Value, error) {
	fd, array, offset, length := int(a[0].Int()), a[1].Ref(), a[2].Int(), a[3].Int()
	buffer, err := part(t, array, offset, length)
	if err != nil {
		return heap.Void, err
	}
	var count int
	t.Blocking(func() { count, err = sys.Read(fd, buffer) })
	if err == nil && count == 0 && length > 0 {
		count = -1
	}
	return heap.Int(int32(count)), ioException(err)
}

func writeSocket(t *java.Env, a java.Args) (heap.Value, error) {
	fd, array, offset, length := int(a[0].Int()), a[1].Ref(), a[2].Int(), a[3].Int()
	data, err := part(t, array, offset, length)
	if err != nil {
		return heap.Void, err
	}
	t.Blocking(func() { err = sys.WriteAll(fd, data) })
	return heap.Void, ioException(err)
}
