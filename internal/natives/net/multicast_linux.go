package net

import (
	"net/netip"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

func getTimeToLive(_ *java.Env, s plainSocket, _ java.Args) (heap.Value, error) {
	hops, err := socket.Option{Level: unix.IPPROTO_IP, Name: unix.IP_MULTICAST_TTL}.Get(s.fd)
	return heap.Int(hops), getFailure(err)
}

func getTimeToLiveAsByte(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	hops, err := getTimeToLive(t, s, a)
	return heap.Int(int32(int8(hops.Int()))), err
}

func setTimeToLive(_ *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
	hops := a[0].Int()
	option := socket.Option{Level: unix.IPPROTO_IP, Name: unix.IP_MULTICAST_TTL}
	return heap.Void, setForBoth(s.fd, option, unix.IPV6_MULTICAST_HOPS, hops&0xff)
}

func isLoopbackDisabled(t *java.Env, fd int) (heap.Value, error) {
	enabled, err := unix.GetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_LOOP)
	if err != nil {
		return heap.Void, getFailure(err)
	}
	return boxBool(t, enabled == 0)
}

func disableLoopback(fd int, disabled bool) error {
	option := socket.Option{Level: unix.IPPROTO_IP, Name: unix.IP_MULTICAST_LOOP}
	return setForBoth(fd, option, unix.IPV6_MULTICAST_LOOP, heap.Bool(!disabled).Int())
}

// outgoing returns the interface chosen for a socket's multicasts, or nil, and an address to name it by.
func outgoing(fd int) (*netInterface, socket.Endpoint, error) {
	ip, err := unix.GetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
	address := socket.Endpoint{IP: netip.AddrFrom4(ip)}
	if err != nil {
		return nil, address, getFailure(err)
	}
	all, err := listInterfaces(isIPv6(fd))
	if index, _ := unix.GetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF); index > 0 {
		if chosen := all.withIndex(int32(index)); chosen != nil {
			return chosen, chosen.bindings[0].Endpoint, err
		}
	}
	return all.withAddress(address.IP), address, err
}

func multicastAddress(t *java.Env, fd int) (heap.Ref, error) {
	chosen, address, err := outgoing(fd)
	if err != nil {
		return heap.Null, err
	}
	if chosen == nil && isIPv6(fd) {
		wildcard, err := t.CallStatic("java/net/InetAddress", "anyLocalAddress()Ljava/net/InetAddress;")
		return wildcard.Ref(), err
	}
	return inet.NewAddress(t, address, heap.Null)
}

func (n *network) multicastInterface(t *java.Env, fd int) (heap.Ref, error) {
	chosen, _, err := outgoing(fd)
	switch {
	case err != nil:
		return heap.Null, err
	case chosen != nil:
		return chosen.toJava(t)
	case n.host.Release.HasPlaceholderInterface():
		return t.New(interfaceClass, "()V")
	}
	return heap.Null, nil
}

func setMulticastAddress(t *java.Env, fd int, inetAddress heap.Ref) error {
	address, err := inet.EndpointOf(t, inetAddress, 0)
	if err != nil {
		return err
	}
	if !isIPv6(fd) {
		return setOutgoing(fd, address.IP, 0)
	}
	all, err := listInterfaces(true)
	if err != nil {
		return err
	}
	chosen := all.withAddress(address.IP)
	if chosen == nil {
		return throw.New(inet.Exception, "bad argument for IP_MULTICAST_IF: address not bound to any interface")
	}
	return setOutgoing(fd, address.IP, chosen.index)
}

func setMulticastInterface(t *java.Env, fd int, networkInterface heap.Ref) error {
	chosen := t.Fields(networkInterface, interfaceClass)
	var ip netip.Addr
	for i, addresses := int32(0), chosen.Ref("addrs"); addresses != heap.Null && i < t.Heap.Length(addresses) && !ip.Is4(); i++ {
		address, err := inet.EndpointOf(t, t.Heap.Element(addresses, int(i)), 0)
		if err != nil {
			return err
		}
		ip = address.IP
	}
	if !ip.IsValid() {
		return throw.New(inet.Exception, "bad argument for IP_MULTICAST_IF2: No IP addresses bound to interface")
	}
	return setOutgoing(fd, ip, chosen.Int("index"))
}

// setOutgoing chooses the interface for multicasts, which IPv4 knows by address and IPv6 by index.
func setOutgoing(fd int, ip netip.Addr, index int32) error {
	var err error
	if ip.Is4() {
		err = unix.SetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, ip.As4())
	}
	if err == nil && isIPv6(fd) {
		err = unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, int(index))
	}
	return setFailure(err)
}

// membership binds joining or leaving a group on the given interface, or else on the outgoing one.
func membership(option4, option6 int) func(*java.Env, plainSocket, java.Args) (heap.Value, error) {
	return func(t *java.Env, s plainSocket, a java.Args) (heap.Value, error) {
		groupAddress, given := a[0].Ref(), a[1].Ref()
		group, err := inet.EndpointOf(t, groupAddress, 0)
		if err != nil {
			return heap.Void, err
		}
		var index int32
		if given != heap.Null {
			index = t.Fields(given, interfaceClass).Int("index")
		} else if chosen, _, _ := outgoing(s.fd); chosen != nil {
			index = chosen.index
		}
		if group.IP.Is4() {
			err = unix.SetsockoptIPMreqn(s.fd, unix.IPPROTO_IP, option4, &unix.IPMreqn{Multiaddr: group.IP.As4(), Ifindex: index})
		} else {
			err = unix.SetsockoptIPv6Mreq(s.fd, unix.IPPROTO_IPV6, option6, &unix.IPv6Mreq{Multiaddr: group.IP.As16(), Interface: uint32(index)})
		}
		return heap.Void, inet.Failure(inet.Exception, err)
	}
}
