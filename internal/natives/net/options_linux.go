package net

import (
	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

// An optionID is a constant of java.net.SocketOptions.
type optionID int32

const (
	tcpNoDelay      optionID = 0x0001
	ipTOS           optionID = 0x0003
	soReuseAddr     optionID = 0x0004
	soKeepAlive     optionID = 0x0008
	soReusePort     optionID = 0x000e
	soBindAddr      optionID = 0x000f
	ipMulticastIF   optionID = 0x0010
	ipMulticastLoop optionID = 0x0012
	ipMulticastIF2  optionID = 0x001f
	soBroadcast     optionID = 0x0020
	soLinger        optionID = 0x0080
	soSndBuf        optionID = 0x1001
	soRcvBuf        optionID = 0x1002
	soOOBInline     optionID = 0x1003
	soTimeout       optionID = 0x1006
)

// kernelOption returns the option that id stands for.
func (id optionID) kernelOption() (socket.Option, error) {
	option := socket.Option{Level: unix.SOL_SOCKET}
	switch id {
	case tcpNoDelay:
		option = socket.Option{Level: unix.IPPROTO_TCP, Name: unix.TCP_NODELAY}
	case ipTOS:
		option = socket.Option{Level: unix.IPPROTO_IP, Name: unix.IP_TOS}
	case soReuseAddr:
		option.Name = unix.SO_REUSEADDR
	case soKeepAlive:
		option.Name = unix.SO_KEEPALIVE
	case soReusePort:
		option.Name = unix.SO_REUSEPORT
	case soBroadcast:
		option.Name = unix.SO_BROADCAST
	case soLinger:
		option.Name = unix.SO_LINGER
	case soSndBuf:
		option.Name = unix.SO_SNDBUF
	case soRcvBuf:
		option.Name = unix.SO_RCVBUF
	case soOOBInline:
		option.Name = unix.SO_OOBINLINE
	default:
		return option, throw.New(inet.Exception, "Invalid option")
	}
	return option, nil
}

// isNumber reports whether the option's value is an Integer rather than a Boolean.
func (id optionID) isNumber() bool {
	return id == ipTOS || id == soLinger || id == soSndBuf || id == soRcvBuf
}

func (id optionID) get(fd int) (int32, error) {
	option, err := id.kernelOption()
	if err != nil {
		return 0, err
	}
	value, err := option.Get(fd)
	return value, getFailure(err)
}

func (id optionID) set(fd int, value int32) error {
	option, err := id.kernelOption()
	if err != nil {
		return err
	}
	if id == ipTOS {
		const precedenceAndService = 0xfe // The last bit was reserved (RFC 1349), and java.net clears it.
		return setForBoth(fd, option, unix.IPV6_TCLASS, value&precedenceAndService)
	}
	return setFailure(option.Set(fd, value))
}

func getFailure(err error) error {
	return inet.FailureIn(inet.Exception, err, "Error getting socket option")
}

func setFailure(err error) error {
	return inet.FailureIn(inet.Exception, err, "Error setting socket option")
}

func isIPv6(fd int) bool {
	family, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
	return family == unix.AF_INET6
}

// setForBoth sets an option of IPv4 and, if the socket carries both protocols, its IPv6 twin.
func setForBoth(fd int, option socket.Option, twin int, value int32) error {
	err := option.Set(fd, value)
	if err == nil && isIPv6(fd) {
		err = unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, twin, int(value))
	}
	return setFailure(err)
}

func unboxInt(t *java.Env, box heap.Ref) int32 {
	return t.Fields(box, "java/lang/Integer").Int("value")
}

func unboxBool(t *java.Env, box heap.Ref) bool {
	return t.Fields(box, "java/lang/Boolean").Bool("value")
}

func boxBool(t *java.Env, b bool) (heap.Value, error) {
	return t.CallStatic("java/lang/Boolean", "valueOf(Z)Ljava/lang/Boolean;", heap.Bool(b))
}

// getStreamOption returns -1 for an option that is off.
func getStreamOption(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	id, container := optionID(a[0].Int()), a[1].Ref()
	if id == soBindAddr {
		host, err := localHost(t, s.fd)
		t.Fields(container, "java/net/InetAddressContainer").SetRef("addr", host)
		return heap.Int(0), err
	}
	value, err := id.get(s.fd)
	if value == 0 && !id.isNumber() {
		value = -1
	}
	return heap.Int(value), err
}

func setStreamOption(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	id, on, value := optionID(a[0].Int()), a[1].Bool(), a[2].Ref()
	switch {
	case id == soTimeout: // Passed to each call that waits.
		return heap.Void, nil
	case id == soLinger && !on:
		return heap.Void, id.set(s.fd, -1)
	case id.isNumber():
		return heap.Void, id.set(s.fd, unboxInt(t, value))
	default:
		return heap.Void, id.set(s.fd, heap.Bool(on).Int())
	}
}

func (n *network) getDatagramOption(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	id := optionID(a[0].Int())
	switch id {
	case soBindAddr:
		return native.Object(localHost(t, s.fd))
	case ipMulticastIF:
		return native.Object(multicastAddress(t, s.fd))
	case ipMulticastIF2:
		return native.Object(n.multicastInterface(t, s.fd))
	case ipMulticastLoop:
		return isLoopbackDisabled(t, s.fd)
	}
	value, err := id.get(s.fd)
	switch {
	case err != nil:
		return heap.Void, err
	case id.isNumber():
		return t.CallStatic("java/lang/Integer", "valueOf(I)Ljava/lang/Integer;", heap.Int(value))
	}
	return boxBool(t, value != 0)
}

func setDatagramOption(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	id, value := optionID(a[0].Int()), a[1].Ref()
	switch {
	case value == heap.Null:
		return heap.Void, throw.New(throw.NullPointerException, "value argument")
	case id == ipMulticastIF:
		return heap.Void, setMulticastAddress(t, s.fd, value)
	case id == ipMulticastIF2:
		return heap.Void, setMulticastInterface(t, s.fd, value)
	case id == ipMulticastLoop:
		return heap.Void, disableLoopback(s.fd, unboxBool(t, value))
	case id.isNumber():
		return heap.Void, id.set(s.fd, unboxInt(t, value))
	default:
		return heap.Void, id.set(s.fd, heap.Bool(unboxBool(t, value)).Int())
	}
}
