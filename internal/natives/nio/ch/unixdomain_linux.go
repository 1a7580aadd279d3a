package ch

import (
	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

func (c *channels) unixDomainTables() []native.Table {
	return []native.Table{{Class: "sun/nio/ch/UnixDomainSockets", Since: 17, Methods: []native.Method{
		{Method: "init()Z", Func: native.Constant(heap.Bool(true))},
		{Method: "socket0()I", Func: c.openUnix},
		{Method: "bind0(Ljava/io/FileDescriptor;[B)V", Func: c.bindUnix},
		{Method: "connect0(Ljava/io/FileDescriptor;[B)I", Func: asInt(c.connectUnix)},
		{Method: "accept0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/lang/Object;)I", Func: asInt(c.accepting(newPath))},
		{Method: "localAddress0(Ljava/io/FileDescriptor;)[B", Func: c.localPath},
	}}}
}

func newPath(t *java.Env, address *socket.Address) (heap.Ref, error) {
	return t.NewBytes(address.Path())
}

func unixAddress(t *java.Env, path heap.Ref) (*socket.Address, error) {
	address, fits := socket.UnixAddress(t.Heap.Bytes(path))
	if !fits {
		return nil, throw.New(inet.Exception, "Unix domain path too long")
	}
	return address, nil
}

func (c *channels) openUnix(*java.Env, java.Args) (heap.Value, error) {
	fd, err := socket.Open(unix.AF_UNIX, unix.SOCK_STREAM)
	return heap.Int(int32(fd)), c.socketFailure(err)
}

func (c *channels) bindUnix(t *java.Env, a java.Args) (heap.Value, error) {
	fd, path := inet.FD(t, a[0].Ref()), a[1].Ref()
	address, err := unixAddress(t, path)
	if err != nil {
		return heap.Void, err
	}
	return heap.Void, c.socketFailure(socket.Bind(fd, address))
}

func (c *channels) connectUnix(t *java.Env, a java.Args) (int64, error) {
	fd, path := inet.FD(t, a[0].Ref()), a[1].Ref()
	address, err := unixAddress(t, path)
	if err != nil {
		return 0, err
	}
	return c.connectTo(t, fd, address)
}

func (c *channels) localPath(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	address, err := socket.Local(fd)
	if err != nil {
		return heap.Void, c.socketFailure(err)
	}
	path, err := newPath(t, address)
	return path.Value(), err
}
