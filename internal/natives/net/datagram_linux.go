package net

import (
	"errors"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

const (
	datagramClass = "java/net/PlainDatagramSocketImpl"
	packetClass   = "java/net/DatagramPacket"
)

func (n *network) datagramTables() []native.Table {
	return []native.Table{
		{Class: datagramClass, Until: 17, Methods: []native.Method{
			{Method: "init()V", Func: n.prepareToClose},
			{Method: "datagramSocketCreate()V", Func: n.createDatagram},
			{Method: "datagramSocketClose()V", Func: n.closeDatagram},
			{Method: "bind0(ILjava/net/InetAddress;)V", Func: withSocket(datagramClass, n.bindDatagram)},
			{Method: "connect0(Ljava/net/InetAddress;I)V", Func: withSocket(datagramClass, n.connectDatagram)},
			{Method: "disconnect0(I)V", Func: disconnect},
			{Method: "send(Ljava/net/DatagramPacket;)V", Func: withSocket(datagramClass, n.send), Until: 8},
			{Method: "send0(Ljava/net/DatagramPacket;)V", Func: withSocket(datagramClass, n.send), Since: 11},
			{Method: "receive0(Ljava/net/DatagramPacket;)V", Func: withSocket(datagramClass, n.fillPacket(0, "Receive"))},
			{Method: "peekData(Ljava/net/DatagramPacket;)I", Func: withSocket(datagramClass, n.fillPacket(unix.MSG_PEEK, "Peek"))},
			{Method: "peek(Ljava/net/InetAddress;)I", Func: withSocket(datagramClass, n.peekSender)},
			{Method: "dataAvailable()I", Func: withSocket(datagramClass, available)},
			{Method: "socketGetOption(I)Ljava/lang/Object;", Func: withSocket(datagramClass, n.getDatagramOption)},
			{Method: "socketSetOption0(ILjava/lang/Object;)V", Func: withSocket(datagramClass, setDatagramOption)},
			{Method: "getTimeToLive()I", Func: withSocket(datagramClass, getTimeToLive)},
			{Method: "setTimeToLive(I)V", Func: withSocket(datagramClass, setTimeToLive)},
			{Method: "getTTL()B", Func: withSocket(datagramClass, getTimeToLiveAsByte)},
			{Method: "setTTL(B)V", Func: withSocket(datagramClass, setTimeToLive)},
			{Method: "join(Ljava/net/InetAddress;Ljava/net/NetworkInterface;)V", Func: withSocket(datagramClass, membership(unix.IP_ADD_MEMBERSHIP, unix.IPV6_ADD_MEMBERSHIP))},
			{Method: "leave(Ljava/net/InetAddress;Ljava/net/NetworkInterface;)V", Func: withSocket(datagramClass, membership(unix.IP_DROP_MEMBERSHIP, unix.IPV6_DROP_MEMBERSHIP))},
		}},
		{Class: "java/net/AbstractPlainDatagramSocketImpl", Since: 11, Until: 17, Methods: []native.Method{
			{Method: "isReusePortAvailable0()Z", Func: inet.HasReusePort},
		}},
		{Class: packetClass, Until: 17, Methods: []native.Method{{Method: "init()V", Func: native.Nothing}}},
	}
}

func (n *network) createDatagram(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	return heap.Void, n.create(t, t.Fields(this, datagramClass).Ref("fd"), unix.SOCK_DGRAM, unix.SO_BROADCAST)
}

func (n *network) closeDatagram(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	n.close(t, t.Fields(this, datagramClass).Ref("fd"))
	return heap.Void, nil
}

func (n *network) bindDatagram(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	localPort, host := a[0].Int(), a[1].Ref()
	port, err := n.bind(t, s.fd, host, localPort)
	if err == nil {
		s.SetInt("localPort", port)
	}
	return heap.Void, err
}

func (n *network) connectDatagram(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	host, port := a[0].Ref(), a[1].Int()
	address, err := n.address(t, host, port)
	if err != nil {
		return heap.Void, err
	}
	return heap.Void, inet.FailureIn(inet.ConnectException, socket.Connect(s.fd, address), "Connect failed")
}

// disconnect binds the socket again if Linux takes back the port that it chose, as Java promises
// that the port stays. The method declares no exception, so it can only do its best.
func disconnect(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	impl := t.Fields(this, datagramClass)
	fd := inet.FD(t, impl.Ref("fd"))
	_ = socket.Connect(fd, socket.NoAddress())
	if local, err := socket.Local(fd); err == nil && local.Port() == 0 {
		endpoint, _ := local.Endpoint()
		endpoint.Port = uint16(impl.Int("localPort"))
		_ = socket.Bind(fd, endpoint.Address(local.Family()))
	}
	return heap.Void, nil
}

var sendFailed = jdk.Wording{
	{Since: 9, Class: throw.IOException, Text: "${error}"},
	{Since: jdk.Oldest, Class: throw.IOException, Text: "${error} (sendto failed)"},
}

func portUnreachable() error {
	return throw.New(inet.PortUnreachableException, "ICMP Port Unreachable")
}

func (n *network) send(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	packet := t.Fields(a[0].Ref(), packetClass)
	data, err := region(t, packet.Ref("buf"), packet.Int("offset"), packet.Int("length"))
	var to *socket.Address
	if err == nil && !s.Bool("connected") {
		to, err = n.address(t, packet.Ref("address"), packet.Int("port"))
	}
	if err != nil {
		return heap.Void, err
	}
	err = n.block(t, s.fd, func() error {
		_, err := socket.Send(s.fd, data, 0, to)
		return err
	})
	if errors.Is(err, unix.ECONNREFUSED) {
		return heap.Void, portUnreachable()
	}
	if err != nil {
		return heap.Void, sendFailed.New(n.host.Release, jdk.Parts{"error": sys.Strerror(err)})
	}
	return heap.Void, nil
}

func (n *network) receive(t *java.Env, s plainSocket, buffer []byte, flags int, verb string) (int, socket.Endpoint, error) {
	var count int
	var sender socket.Endpoint
	err := n.whenReadable(t, s.fd, s.Int("timeout"), func() error {
		received, from, err := socket.Receive(s.fd, buffer, flags|unix.MSG_DONTWAIT)
		endpoint, known := from.Endpoint()
		if err == nil && !known {
			return unix.EBADF // Only a disabled socket names no sender.
		}
		count, sender = received, endpoint
		return err
	})
	if errors.Is(err, unix.ECONNREFUSED) {
		return 0, sender, portUnreachable()
	}
	return count, sender, waitFailure(err, verb)
}

// fillPacket binds a native that receives into a DatagramPacket and returns the sender's port.
func (n *network) fillPacket(flags int, verb string) func(*java.Env, plainSocket, java.Args) (heap.Value, error) {
	return func(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
		packet := t.Fields(a[0].Ref(), packetClass)
		buffer, err := region(t, packet.Ref("buf"), packet.Int("offset"), packet.Int("bufLength"))
		if err != nil {
			return heap.Void, err
		}
		count, sender, err := n.receive(t, s, buffer, flags, verb)
		if err != nil {
			return heap.Void, err
		}
		// An address that is right already stays, with any host name that it has.
		if former, err := inet.EndpointOf(t, packet.Ref("address"), int32(sender.Port)); err != nil || former != sender {
			host, err := inet.NewAddress(t, sender, heap.Null)
			if err != nil {
				return heap.Void, err
			}
			packet.SetRef("address", host)
		}
		packet.SetInt("port", int32(sender.Port))
		packet.SetInt("length", int32(count))
		return heap.Int(int32(sender.Port)), nil
	}
}

// peekSender stores the next sender in an InetAddress, which has room for IPv4 alone.
func (n *network) peekSender(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	host := a[0].Ref()
	_, sender, err := n.receive(t, s, nil, unix.MSG_PEEK, "Peek")
	if err == nil && sender.IP.Is4() {
		inet.Holder(t, host).SetInt("address", socket.IPv4Bits(sender.IP))
	}
	return heap.Int(int32(sender.Port)), err
}
