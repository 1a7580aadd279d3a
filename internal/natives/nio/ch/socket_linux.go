package ch

import (
	"errors"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/socket"
)

func (c *channels) socketTables() []native.Table {
	yes, no := native.Constant(heap.Bool(true)), native.Constant(heap.Bool(false))
	accept := asInt(c.accepting(inet.NewSocketAddress))
	acceptInChannel := []native.Method{
		{Method: "accept0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/net/InetSocketAddress;)I", Func: accept, NoReceiver: true},
	}
	return []native.Table{
		{Class: "sun/nio/ch/Net", Methods: []native.Method{
			{Method: "isIPv6Available0()Z", Func: c.stack.HasIPv6},
			{Method: "isReusePortAvailable0()Z", Func: inet.HasReusePort, Since: 11},
			{Method: "isExclusiveBindAvailable()I", Func: intConstant(-1)},
			{Method: "canIPv6SocketJoinIPv4Group0()Z", Func: yes},
			{Method: "canJoin6WithIPv4Group0()Z", Func: no},
			{Method: "canUseIPv6OptionsWithIPv4LocalAddress0()Z", Func: yes, Since: 17},
			{Method: "shouldSetBothIPv4AndIPv6Options0()Z", Func: yes, Since: 17},
			{Method: "shouldShutdownWriteBeforeClose0()Z", Func: no, Since: 21},
			{Method: "pollinValue()S", Func: intConstant(unix.POLLIN)},
			{Method: "polloutValue()S", Func: intConstant(unix.POLLOUT)},
			{Method: "pollconnValue()S", Func: intConstant(unix.POLLOUT)},
			{Method: "pollerrValue()S", Func: intConstant(unix.POLLERR)},
			{Method: "pollhupValue()S", Func: intConstant(unix.POLLHUP)},
			{Method: "pollnvalValue()S", Func: intConstant(unix.POLLNVAL)},
			{Method: "socket0(ZZZZ)I", Func: c.open},
			{Method: "bind0(Ljava/io/FileDescriptor;ZZLjava/net/InetAddress;I)V", Func: c.bind},
			{Method: "listen(Ljava/io/FileDescriptor;I)V", Func: c.listen},
			{Method: "accept(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/net/InetSocketAddress;)I", Func: accept, Since: 17},
			{Method: "connect0(ZLjava/io/FileDescriptor;Ljava/net/InetAddress;I)I", Func: asInt(c.connect)},
			{Method: "shutdown(Ljava/io/FileDescriptor;I)V", Func: c.shutdown},
			{Method: "localInetAddress(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;", Func: c.hostOf(socket.Local)},
			{Method: "localPort(Ljava/io/FileDescriptor;)I", Func: c.portOf(socket.Local)},
			{Method: "remoteInetAddress(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;", Func: c.hostOf(socket.Peer)},
			{Method: "remotePort(Ljava/io/FileDescriptor;)I", Func: c.portOf(socket.Peer)},
			{Method: "available(Ljava/io/FileDescriptor;)I", Func: c.available, Since: 17},
			{Method: "poll(Ljava/io/FileDescriptor;IJ)I", Func: c.poll},
			{Method: "pollConnect(Ljava/io/FileDescriptor;J)Z", Func: c.pollConnect, Since: 17},
			{Method: "sendOOB(Ljava/io/FileDescriptor;B)I", Func: asInt(c.sendUrgent), Since: 17},
			{Method: "discardOOB(Ljava/io/FileDescriptor;)Z", Func: discardUrgent, Since: 17},
		}},
		{Class: "sun/nio/ch/ServerSocketChannelImpl", Until: 11, Methods: acceptInChannel},
		{Class: "sun/nio/ch/UnixAsynchronousServerSocketChannelImpl", Until: 11, Methods: acceptInChannel},
		{Class: "sun/nio/ch/SocketChannelImpl", Until: 11, Methods: []native.Method{
			{Method: "checkConnect(Ljava/io/FileDescriptor;Z)I", Func: asInt(c.checkConnect), Since: 11},
			{Method: "checkConnect(Ljava/io/FileDescriptor;ZZ)I", Func: asInt(c.checkConnect), Until: 8},
			{Method: "sendOutOfBandData(Ljava/io/FileDescriptor;B)I", Func: asInt(c.sendUrgent)},
		}},
		{Class: "sun/nio/ch/UnixAsynchronousSocketChannelImpl", Methods: []native.Method{
			{Method: "checkConnect(I)V", Func: func(_ *java.Env, a java.Args) (heap.Value, error) {
				fd := int(a[0].Int())
				return heap.Void, c.socketFailure(socket.ConnectResult(fd))
			}},
		}},
	}
}

// socketFailure chooses the exception by the error number alone, whichever call failed.
func (c *channels) socketFailure(err error) error {
	exception := inet.Exception
	switch socket.Errno(err) {
	case unix.EPROTO:
		exception = inet.ProtocolException
	case unix.ECONNREFUSED, unix.ETIMEDOUT, unix.ENOTCONN:
		exception = inet.ConnectException
	case unix.EHOSTUNREACH:
		exception = inet.NoRouteToHostException
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL:
		exception = inet.BindException
	case unix.EACCES:
		if c.host.Release.DenialIsBindException() {
			exception = inet.BindException
		}
	}
	return inet.Failure(exception, err)
}

func (c *channels) family(t *java.Env, preferIPv6 bool) (int, error) {
	if !preferIPv6 {
		return unix.AF_INET, nil
	}
	return c.stack.Family(t)
}

func (c *channels) address(t *java.Env, preferIPv6 bool, host heap.Ref, port int32) (*socket.Address, error) {
	family, err := c.family(t, preferIPv6)
	if err != nil {
		return nil, err
	}
	return inet.AddressOf(t, family, host, port)
}

func (c *channels) open(t *java.Env, a java.Args) (heap.Value, error) {
	preferIPv6, stream, reuse := a[0].Bool(), a[1].Bool(), a[2].Bool()
	family, err := c.family(t, preferIPv6)
	if err != nil {
		return heap.Void, err
	}
	kind := unix.SOCK_DGRAM
	if stream {
		kind = unix.SOCK_STREAM
	}
	fd, err := socket.Open(family, kind)
	if reuse && err == nil {
		if err = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1); err != nil {
			_ = unix.Close(fd)
		}
	}
	return heap.Int(int32(fd)), c.socketFailure(err)
}

func (c *channels) bind(t *java.Env, a java.Args) (heap.Value, error) {
	fd, preferIPv6, host, port := inet.FD(t, a[0].Ref()), a[1].Bool(), a[3].Ref(), a[4].Int()
	address, err := c.address(t, preferIPv6, host, port)
	if err != nil {
		return heap.Void, err
	}
	return heap.Void, c.socketFailure(socket.Bind(fd, address))
}

func (c *channels) listen(t *java.Env, a java.Args) (heap.Value, error) {
	fd, backlog := inet.FD(t, a[0].Ref()), int(a[1].Int())
	return heap.Void, c.socketFailure(unix.Listen(fd, backlog))
}

// accepting binds an accept that stores the connection in a FileDescriptor, and the object that
// describe makes of the peer's address in an array.
func (c *channels) accepting(describe func(*java.Env, *socket.Address) (heap.Ref, error)) counter {
	return func(t *java.Env, a java.Args) (int64, error) {
		listener, connection, peers := inet.FD(t, a[0].Ref()), a[1].Ref(), a[2].Ref()
		if socket.IsBlocking(listener) { // Then accept itself waits only if another thread is quicker.
			if _, err := c.calls.Poll(tokenOf(t), t.Thread, listener, unix.POLLIN, socket.Deadline{}); err != nil {
				return status(0, err, ioFailure)
			}
		}
		var fd int
		var peer *socket.Address
		if err := c.block(t, func() (err error) {
			fd, peer, err = socket.Accept(listener)
			return err
		}); err != nil {
			return status(0, err, ioFailure)
		}
		description, err := describe(t, peer)
		if err != nil {
			_ = unix.Close(fd)
			return 0, err
		}
		inet.SetFD(t, connection, fd)
		t.Heap.SetElement(peers, 0, description)
		return 1, nil
	}
}

func (c *channels) connect(t *java.Env, a java.Args) (int64, error) {
	preferIPv6, fd, host, port := a[0].Bool(), inet.FD(t, a[1].Ref()), a[2].Ref(), a[3].Int()
	address, err := c.address(t, preferIPv6, host, port)
	if err != nil {
		return 0, err
	}
	return c.connectTo(t, fd, address)
}

func (c *channels) connectTo(t *java.Env, fd int, address *socket.Address) (int64, error) {
	switch err := c.block(t, func() error { return socket.Connect(fd, address) }); socket.Errno(err) {
	case unix.EINPROGRESS:
		return statusUnavailable, nil
	case unix.EINTR:
		return statusInterrupted, nil
	default: // Here EAGAIN is a failure: no attempt is under way.
		return 1, c.socketFailure(err)
	}
}

// shutdown's second parameter has the kernel's values: SHUT_RD, SHUT_WR or SHUT_RDWR.
func (c *channels) shutdown(t *java.Env, a java.Args) (heap.Value, error) {
	fd, how := inet.FD(t, a[0].Ref()), int(a[1].Int())
	err := unix.Shutdown(fd, how)
	if errors.Is(err, unix.ENOTCONN) {
		err = nil
	}
	return heap.Void, c.socketFailure(err)
}

func (c *channels) hostOf(end func(fd int) (*socket.Address, error)) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		fd := inet.FD(t, a[0].Ref())
		address, err := end(fd)
		if err != nil {
			return heap.Void, c.socketFailure(err)
		}
		host, err := inet.NewHostAddress(t, address)
		return host.Value(), err
	}
}

func (c *channels) portOf(end func(fd int) (*socket.Address, error)) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		fd := inet.FD(t, a[0].Ref())
		address, err := end(fd)
		return heap.Int(address.Port()), c.socketFailure(err)
	}
}

func (c *channels) available(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	n, err := socket.Available(fd)
	return heap.Int(n), c.socketFailure(err)
}

// await returns the events that occurred, which is none after the timeout or a signal.
func (c *channels) await(t *java.Env, fd int, wanted int16, millis int64) (events int16, err error) {
	events, err = c.calls.Poll(tokenOf(t), t.Thread, fd, wanted, socket.After(millis))
	if errors.Is(err, unix.EINTR) {
		return 0, nil
	}
	return events, c.socketFailure(err)
}

func (c *channels) poll(t *java.Env, a java.Args) (heap.Value, error) {
	fd, wanted, timeout := inet.FD(t, a[0].Ref()), int16(a[1].Int()), a[2].Long()
	events, err := c.await(t, fd, wanted, timeout)
	return heap.Int(int32(events)), err
}

// awaitConnection reports whether a connection attempt has succeeded, and throws if it has failed.
func (c *channels) awaitConnection(t *java.Env, fd int, millis int64) (bool, error) {
	events, err := c.await(t, fd, unix.POLLOUT, millis)
	if events == 0 {
		return false, err
	}
	err = socket.ConnectResult(fd)
	if err == nil && events&unix.POLLHUP != 0 {
		err = unix.ENOTCONN
	}
	return err == nil, c.socketFailure(err)
}

func (c *channels) pollConnect(t *java.Env, a java.Args) (heap.Value, error) {
	fd, timeout := inet.FD(t, a[0].Ref()), a[1].Long()
	connected, err := c.awaitConnection(t, fd, timeout)
	return heap.Bool(connected), err
}

func (c *channels) checkConnect(t *java.Env, a java.Args) (int64, error) {
	fd, blocking := inet.FD(t, a[0].Ref()), a[1].Bool()
	millis, unfinished := int64(0), int64(statusUnavailable)
	if blocking {
		millis, unfinished = -1, statusInterrupted
	}
	if connected, err := c.awaitConnection(t, fd, millis); !connected {
		return unfinished, err
	}
	return 1, nil
}

func (c *channels) sendUrgent(t *java.Env, a java.Args) (int64, error) {
	fd, b := inet.FD(t, a[0].Ref()), byte(a[1].Int())
	data := []byte{b}
	n, err := c.blockFor(t, func() (int, error) { return socket.Send(fd, data, unix.MSG_OOB, nil) })
	return status(n, err, ioFailure)
}

// discardUrgent reports whether there was an urgent byte. TCP holds at most one.
func discardUrgent(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	n, _, err := socket.Receive(fd, make([]byte, 1), unix.MSG_OOB|unix.MSG_DONTWAIT)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.EAGAIN) {
		err = nil
	}
	return heap.Bool(n > 0), ioFailure(err)
}
