package net

import (
	"errors"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/object"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

const streamClass = "java/net/PlainSocketImpl"

func (n *network) streamTables() []native.Table {
	return []native.Table{
		{Class: streamClass, Until: 17, Methods: []native.Method{
			{Method: "initProto()V", Func: n.prepareToClose},
			{Method: "socketCreate(Z)V", Func: n.createStreamOfOwner, Until: 11},
			{Method: "socketCreate(ZZ)V", Func: n.createStream, Since: 17},
			{Method: "socketBind(Ljava/net/InetAddress;I)V", Func: withSocket(streamClass, n.bindStream)},
			{Method: "socketListen(I)V", Func: withSocket(streamClass, listen)},
			{Method: "socketAccept(Ljava/net/SocketImpl;)V", Func: withSocket(streamClass, n.accept)},
			{Method: "socketConnect(Ljava/net/InetAddress;II)V", Func: withSocket(streamClass, n.connectStream)},
			{Method: "socketAvailable()I", Func: withSocket(streamClass, available)},
			{Method: "socketSendUrgentData(I)V", Func: withSocket(streamClass, n.sendUrgent)},
			{Method: "socketShutdown(I)V", Func: withSocket(streamClass, shutdown)},
			{Method: "socketClose0(Z)V", Func: n.closeStream},
			{Method: "socketGetOption(ILjava/lang/Object;)I", Func: withSocket(streamClass, getStreamOption)},
			{Method: "socketSetOption0(IZLjava/lang/Object;)V", Func: withSocket(streamClass, setStreamOption)},
		}},
		{Class: "java/net/AbstractPlainSocketImpl", Since: 11, Until: 17, Methods: []native.Method{
			{Method: "isReusePortAvailable0()Z", Func: inet.HasReusePort},
		}},
		{Class: "java/net/SocketInputStream", Until: 17, Methods: []native.Method{
			{Method: "init()V", Func: native.Nothing},
			{Method: "socketRead0(Ljava/io/FileDescriptor;[BIII)I", Func: n.read},
		}},
		{Class: "java/net/SocketOutputStream", Until: 17, Methods: []native.Method{
			{Method: "init()V", Func: native.Nothing},
			{Method: "socketWrite0(Ljava/io/FileDescriptor;[BII)V", Func: n.write},
		}},
		{Class: "java/net/SocketCleanable", Since: 11, Until: 17, Methods: []native.Method{
			{Method: "cleanupClose0(I)V", Func: closeUnreachable},
		}},
	}
}

func (n *network) createStream(t *java.Env, a java.Args) (heap.Value, error) {
	impl, stream, server := t.Fields(a[0].Ref(), streamClass), a[1].Bool(), a[2].Bool()
	return heap.Void, n.openStream(t, impl, stream, server)
}

// createStreamOfOwner is not told whether the socket is a server's, and looks at what owns the SocketImpl.
func (n *network) createStreamOfOwner(t *java.Env, a java.Args) (heap.Value, error) {
	impl, stream := t.Fields(a[0].Ref(), streamClass), a[1].Bool()
	return heap.Void, n.openStream(t, impl, stream, impl.Ref("serverSocket") != heap.Null)
}

func (n *network) openStream(t *java.Env, impl object.Fields, stream, server bool) error {
	kind := unix.SOCK_DGRAM
	if stream {
		kind = unix.SOCK_STREAM
	}
	if server {
		return n.create(t, impl.Ref("fd"), kind, unix.SO_REUSEADDR)
	}
	return n.create(t, impl.Ref("fd"), kind)
}

func (n *network) bindStream(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	host, wanted := a[0].Ref(), a[1].Int()
	port, err := n.bind(t, s.fd, host, wanted)
	if err == nil {
		s.SetRef("address", host)
		s.SetInt("localport", port)
	}
	return heap.Void, err
}

// listen makes the socket non-blocking, so that accept can keep to a timeout.
func listen(_ *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	backlog := int(a[0].Int())
	err := unix.Listen(s.fd, backlog)
	if err == nil {
		err = unix.SetNonblock(s.fd, true)
	}
	return heap.Void, inet.FailureIn(inet.Exception, err, "Listen failed")
}

func (n *network) accept(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	impl := a[0].Ref()
	var fd int
	var peer *socket.Address
	if err := n.whenReadable(t, s.fd, s.Int("timeout"), func() (err error) {
		fd, peer, err = socket.Accept(s.fd)
		return err
	}); err != nil {
		return heap.Void, waitFailure(unlessClosing(s, err), "Accept")
	}
	host, err := inet.NewHostAddress(t, peer)
	if err != nil {
		_ = unix.Close(fd)
		return heap.Void, err
	}
	connection := t.Fields(impl, "java/net/SocketImpl")
	inet.SetFD(t, connection.Ref("fd"), fd)
	connection.SetRef("address", host)
	connection.SetInt("port", peer.Port())
	connection.SetInt("localport", s.Int("localport"))
	return heap.Void, nil
}

// unlessClosing replaces the error of a call that began on a socket which was already disabled.
func unlessClosing(s plainSocket, err error) error {
	if s.Bool("closePending") {
		return unix.EBADF
	}
	return err
}

func (n *network) connectStream(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	host, port, end := a[0].Ref(), a[1].Int(), deadline(a[2].Int())
	address, err := n.address(t, host, port)
	if err != nil {
		return heap.Void, err
	}
	if err := n.block(t, s.fd, func() error { return connectBy(s.fd, address, end) }); err != nil {
		if errors.Is(err, errTimeout) {
			_ = unix.Shutdown(s.fd, unix.SHUT_RDWR) // Or the attempt might yet succeed.
		}
		return heap.Void, connectFailure(unlessClosing(s, err))
	}
	s.SetRef("address", host)
	s.SetInt("port", port)
	local, err := localPort(s.fd)
	s.SetInt("localport", local)
	return heap.Void, err
}

func connectFailure(err error) error {
	switch socket.Errno(err) {
	case errTimeout:
		return throw.New(inet.TimeoutException, "connect timed out")
	case unix.EINVAL:
		return throw.New(inet.Exception, "Invalid argument or cannot assign requested address")
	case unix.EBADF, unix.EISCONN:
		return closedFailure()
	case unix.EPROTO:
		return inet.FailureIn(inet.ProtocolException, err, "Protocol error")
	case unix.ECONNREFUSED:
		return inet.FailureIn(inet.ConnectException, err, "Connection refused")
	case unix.ETIMEDOUT:
		return inet.FailureIn(inet.ConnectException, err, "Connection timed out")
	case unix.EHOSTUNREACH:
		return inet.FailureIn(inet.NoRouteToHostException, err, "Host unreachable")
	case unix.EADDRNOTAVAIL:
		return inet.FailureIn(inet.NoRouteToHostException, err, "Address not available")
	}
	return inet.FailureIn(inet.Exception, err, "connect failed")
}

func available(_ *java.Env, s plainSocket, _ java.Args) (heap.Value, error) {
	count, err := socket.Available(s.fd)
	return heap.Int(count), inet.FailureIn(inet.Exception, err, "ioctl FIONREAD failed")
}

func (n *network) sendUrgent(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	data := byte(a[0].Int())
	return heap.Void, inet.FailureIn(throw.IOException, n.sendAll(t, s.fd, []byte{data}, unix.MSG_OOB), "Write failed")
}

// shutdown's parameter has the kernel's values. That the peer has gone already is no failure.
func shutdown(_ *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	how := int(a[0].Int())
	_ = unix.Shutdown(s.fd, how)
	return heap.Void, nil
}

// closeStream is called twice: to disable the socket, and to free it once no thread uses it.
func (n *network) closeStream(t *java.Env, a java.Args) (heap.Value, error) {
	this, deferred := a[0].Ref(), a[1].Bool()
	descriptor := t.Fields(this, streamClass).Ref("fd")
	if descriptor == heap.Null {
		return heap.Void, throw.New(inet.Exception, "socket already closed")
	}
	if !deferred {
		n.close(t, descriptor)
	} else if fd := inet.FD(t, descriptor); fd != -1 {
		n.disable(t, fd)
	}
	return heap.Void, nil
}

func closeUnreachable(t *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	t.Blocking(func() { _ = unix.Close(fd) })
	return heap.Void, nil
}

// region returns part of a byte array, which Java code has not always checked.
func region(t *java.Env, array heap.Ref, offset, length int32) ([]byte, error) {
	if array == heap.Null {
		return nil, native.NullPointer()
	}
	bytes := t.Heap.Bytes(array)
	if offset < 0 || length < 0 || int(offset)+int(length) > len(bytes) {
		return nil, throw.New(throw.ArrayIndexOutOfBoundsException, "")
	}
	return bytes[offset:][:length], nil
}

// read returns 0 at the end of the stream.
func (n *network) read(t *java.Env, a java.Args) (heap.Value, error) {
	fd, array, offset, length, timeout := inet.FD(t, a[1].Ref()), a[2].Ref(), a[3].Int(), a[4].Int(), a[5].Int()
	buffer, err := region(t, array, offset, length)
	if err != nil {
		return heap.Void, err
	}
	var count int
	err = n.whenReadable(t, fd, timeout, func() (err error) {
		count, _, err = socket.Receive(fd, buffer, unix.MSG_DONTWAIT)
		return err
	})
	if errors.Is(err, unix.ECONNRESET) || errors.Is(err, unix.EPIPE) {
		return heap.Void, throw.New(inet.ConnectionResetException, "Connection reset")
	}
	return heap.Int(int32(count)), waitFailure(err, "Read")
}

func (n *network) write(t *java.Env, a java.Args) (heap.Value, error) {
	fd, array, offset, length := inet.FD(t, a[1].Ref()), a[2].Ref(), a[3].Int(), a[4].Int()
	if fd == -1 {
		return heap.Void, closedFailure()
	}
	data, err := region(t, array, offset, length)
	if err != nil {
		return heap.Void, err
	}
	err = n.sendAll(t, fd, data, 0)
	if errors.Is(err, unix.ECONNRESET) && n.host.Release.ReportsResetOnWrite() {
		return heap.Void, throw.New(inet.ConnectionResetException, "Connection reset")
	}
	return heap.Void, inet.FailureIn(inet.Exception, err, "Write failed")
}

func (n *network) sendAll(t *java.Env, fd int, data []byte, flags int) error {
	return n.block(t, fd, func() error {
		for len(data) > 0 {
			sent, err := socket.Send(fd, data, flags, nil)
			if err != nil {
				return err
			}
			data = data[sent:]
		}
		return nil
	})
}
