package ch

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/socket"
)

func (c *channels) datagramTables() []native.Table {
	var v4 unix.RawSockaddrInet4
	var v6 unix.RawSockaddrInet6
	return []native.Table{
		{Class: "sun/nio/ch/DatagramChannelImpl", Methods: []native.Method{
			{Method: "disconnect0(Ljava/io/FileDescriptor;Z)V", Func: c.disconnect},
			{Method: "receive0(Ljava/io/FileDescriptor;JIZ)I", Func: asInt(c.receiveIntoChannel), Until: 11},
			{Method: "receive0(Ljava/io/FileDescriptor;JIJZ)I", Func: asInt(c.receiveIntoMemory), Since: 17},
			{Method: "send0(ZLjava/io/FileDescriptor;JILjava/net/InetAddress;I)I", Func: asInt(c.sendToInetAddress), Until: 11},
			{Method: "send0(Ljava/io/FileDescriptor;JIJI)I", Func: asInt(c.sendToRawAddress), Since: 17},
		}},
		{Class: "sun/nio/ch/NativeSocketAddress", Since: 17, Methods: []native.Method{
			{Method: "AFINET()I", Func: intConstant(unix.AF_INET)},
			{Method: "AFINET6()I", Func: intConstant(unix.AF_INET6)},
			{Method: "sizeofSockAddr4()I", Func: intConstant(unsafe.Sizeof(v4))},
			{Method: "sizeofSockAddr6()I", Func: intConstant(unsafe.Sizeof(v6))},
			{Method: "sizeofFamily()I", Func: intConstant(unsafe.Sizeof(v4.Family))},
			{Method: "offsetFamily()I", Func: intConstant(unsafe.Offsetof(v4.Family))},
			{Method: "offsetSin4Port()I", Func: intConstant(unsafe.Offsetof(v4.Port))},
			{Method: "offsetSin4Addr()I", Func: intConstant(unsafe.Offsetof(v4.Addr))},
			{Method: "offsetSin6Port()I", Func: intConstant(unsafe.Offsetof(v6.Port))},
			{Method: "offsetSin6Addr()I", Func: intConstant(unsafe.Offsetof(v6.Addr))},
			{Method: "offsetSin6ScopeId()I", Func: intConstant(unsafe.Offsetof(v6.Scope_id))},
			{Method: "offsetSin6FlowInfo()I", Func: intConstant(unsafe.Offsetof(v6.Flowinfo))},
		}},
	}
}

func (c *channels) disconnect(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	return heap.Void, c.socketFailure(socket.Connect(fd, socket.NoAddress()))
}

func (c *channels) packetFailure(err error) error {
	if errors.Is(err, unix.ECONNREFUSED) {
		return datagramFailure(err)
	}
	return c.socketFailure(err)
}

// receive takes the socket and the buffer's address and length. The sender is nil if nothing came.
func (c *channels) receive(t *java.Env, a java.Args, connected bool) (int64, *socket.Address, error) {
	fd, address, length := inet.FD(t, a[0].Ref()), a[1].Long(), int(a[2].Int())
	buffer := native.Memory(address, length)
	for {
		var sender *socket.Address
		n, err := c.blockFor(t, func() (n int, err error) {
			n, sender, err = socket.Receive(fd, buffer, 0)
			return n, err
		})
		switch {
		case err == nil:
			return n, sender, nil
		case !errors.Is(err, unix.ECONNREFUSED) || connected: // On an unconnected socket, a refusal is left from a former peer.
			n, err = status(n, err, c.packetFailure)
			return n, nil, err
		}
	}
}

func (c *channels) receiveIntoChannel(t *java.Env, a java.Args) (int64, error) {
	channel, connected := a[0].Ref(), a[4].Bool()
	n, sender, err := c.receive(t, a[1:], connected)
	if sender == nil {
		return n, err
	}
	address, err := inet.NewSocketAddress(t, sender)
	t.Fields(channel, "sun/nio/ch/DatagramChannelImpl").SetRef("sender", address)
	return n, err
}

func (c *channels) receiveIntoMemory(t *java.Env, a java.Args) (int64, error) {
	senderAddress, connected := a[3].Long(), a[4].Bool()
	n, sender, err := c.receive(t, a, connected)
	if sender != nil {
		copy(native.Memory(senderAddress, unix.SizeofSockaddrInet6), sender.Bytes())
	}
	return n, err
}

// send takes the socket and the buffer's address and length.
func (c *channels) send(t *java.Env, a java.Args, to *socket.Address) (int64, error) {
	fd, address, length := inet.FD(t, a[0].Ref()), a[1].Long(), int(a[2].Int())
	buffer := native.Memory(address, length)
	n, err := c.blockFor(t, func() (int, error) { return socket.Send(fd, buffer, 0, to) })
	return status(n, err, c.packetFailure)
}

func (c *channels) sendToInetAddress(t *java.Env, a java.Args) (int64, error) {
	preferIPv6, host, port := a[1].Bool(), a[5].Ref(), a[6].Int()
	to, err := c.address(t, preferIPv6, host, port)
	if err != nil {
		return 0, err
	}
	return c.send(t, a[2:], to)
}

func (c *channels) sendToRawAddress(t *java.Env, a java.Args) (int64, error) {
	target, targetLength := a[3].Long(), int(a[4].Int())
	return c.send(t, a, socket.AddressFromBytes(native.Memory(target, targetLength)))
}
