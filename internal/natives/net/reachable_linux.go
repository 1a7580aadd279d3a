package net

import (
	"errors"
	"net/netip"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys"
	"gojava/internal/sys/socket"
)

// A probe asks whether a host answers, for InetAddress.isReachable.
type probe struct {
	target, source socket.Endpoint // The source's address is not valid if any will do.
	timeout, hops  int32
}

func hasIPv4(*java.Env, java.Args) (heap.Value, error) {
	fd, err := socket.Open(unix.AF_INET, unix.SOCK_STREAM)
	if err == nil {
		_ = unix.Close(fd)
	}
	return heap.Bool(!errors.Is(err, unix.EAFNOSUPPORT)), nil
}

func isReachable4(t *java.Env, a java.Args) (heap.Value, error) {
	target, timeout, source, hops := a[1].Ref(), a[2].Int(), a[3].Ref(), a[4].Int()
	return probe{endpointOfBytes(t, target, 0), endpointOfBytes(t, source, 0), timeout, hops}.run(t)
}

func isReachable6(t *java.Env, a java.Args) (heap.Value, error) {
	target, scope, timeout := a[1].Ref(), a[2].Int(), a[3].Int()
	source, hops, sourceScope := a[4].Ref(), a[5].Int(), a[6].Int()
	return probe{endpointOfBytes(t, target, scope), endpointOfBytes(t, source, sourceScope), timeout, hops}.run(t)
}

func endpointOfBytes(t *java.Env, address heap.Ref, scope int32) socket.Endpoint {
	if address == heap.Null {
		return socket.Endpoint{}
	}
	ip, _ := netip.AddrFromSlice(t.Heap.Bytes(address))
	return socket.Endpoint{IP: ip, Scope: uint32(max(scope, 0))}
}

// run sends an ICMP echo request if the process may, and otherwise tries TCP's echo port.
func (p probe) run(t *java.Env) (heap.Value, error) {
	const echoPort = 7
	var err error
	t.Blocking(func() {
		err = p.ping()
		if errors.Is(err, unix.EPERM) || errors.Is(err, unix.EACCES) {
			err = p.knock(echoPort)
		}
	})
	switch socket.Errno(err) {
	case 0, unix.ECONNREFUSED: // A refusal is an answer too.
		return heap.Bool(true), nil
	case errTimeout, unix.ETIMEDOUT, unix.ENETUNREACH, unix.EHOSTUNREACH, unix.EAFNOSUPPORT, unix.EADDRNOTAVAIL, unix.EINVAL:
		return heap.Bool(false), nil
	}
	return heap.Void, inet.Failure(inet.ConnectException, err)
}

func (p probe) family() int {
	if p.target.IP.Is4() {
		return unix.AF_INET
	}
	return unix.AF_INET6
}

// over opens a socket with the probe's source and hop limit, for the length of f.
func (p probe) over(kind, protocol int, f func(fd int) error) error {
	fd, err := unix.Socket(p.family(), kind|unix.SOCK_CLOEXEC, protocol)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(fd) }()
	if p.hops > 0 {
		limit := socket.Option{Level: unix.IPPROTO_IP, Name: unix.IP_TTL}
		if p.target.IP.Is6() {
			limit = socket.Option{Level: unix.IPPROTO_IPV6, Name: unix.IPV6_UNICAST_HOPS}
		}
		err = limit.Set(fd, p.hops)
	}
	if err == nil && p.source.IP.IsValid() {
		err = socket.Bind(fd, p.source.Address(p.family()))
	}
	if err != nil {
		return err
	}
	return f(fd)
}

func (p probe) knock(port uint16) error {
	p.target.Port = port
	end := deadline(p.timeout)
	return p.over(unix.SOCK_STREAM, 0, func(fd int) error {
		return sys.Retry(func() error { return connectBy(fd, p.target.Address(p.family()), end) })
	})
}

// ping sends a request each second (RFC 792, RFC 4443). The socket is connected, so that it hears
// the target alone, and any echo reply from there will do.
func (p probe) ping() error {
	protocol, request, reply := unix.IPPROTO_ICMP, []byte{8, 0, 0xf7, 0xff, 0, 0, 0, 0}, byte(0)
	if p.target.IP.Is6() { // Here the kernel fills in the checksum.
		protocol, request, reply = unix.IPPROTO_ICMPV6, []byte{128, 0, 0, 0, 0, 0, 0, 0}, 129
	}
	return p.over(unix.SOCK_RAW, protocol, func(fd int) error {
		if err := socket.Connect(fd, p.target.Address(p.family())); err != nil {
			return err
		}
		const second = 1000
		for left := int64(p.timeout); ; left -= second {
			if _, err := socket.Send(fd, request, 0, nil); err != nil {
				return err
			}
			if err := p.awaitMessage(fd, reply, socket.After(min(left, second))); !errors.Is(err, errTimeout) || left <= second {
				return err
			}
		}
	})
}

func (p probe) awaitMessage(fd int, kind byte, end socket.Deadline) error {
	packet := make([]byte, 128)
	for {
		if err := sys.Retry(func() error { return await(fd, unix.POLLIN, end) }); err != nil {
			return err
		}
		n, _, err := socket.Receive(fd, packet, unix.MSG_DONTWAIT)
		if err != nil && !errors.Is(err, unix.EAGAIN) {
			return err
		}
		start := 0
		if p.target.IP.Is4() { // The IP header comes too.
			start = int(packet[0]&0x0f) * 4
		}
		if start < n && packet[start] == kind {
			return nil
		}
	}
}
