package net

import (
	"context"
	"errors"
	gonet "net"
	"net/netip"
	"strings"

	"golang.org/x/sys/unix"

	"gojava/internal/sys/c"
	"gojava/internal/sys/libc"
	"gojava/internal/sys/socket"
)

// A resolver looks up hosts. Both methods block.
type resolver interface {
	// addresses fails with the words of gai_strerror(3). The families are wantIPv4, wantIPv6 or both.
	addresses(name string, families lookupPolicy) ([]socket.Endpoint, error)
	// name returns "" for an address that has none.
	name(ip netip.Addr) string
}

func systemResolver() resolver {
	if c.Available {
		return cResolver{}
	}
	return goResolver{&gonet.Resolver{PreferGo: true}}
}

// A cResolver asks the C library, and so every name service that the system has.
type cResolver struct{}

func (cResolver) addresses(name string, families lookupPolicy) ([]socket.Endpoint, error) {
	family := unix.AF_UNSPEC
	switch families {
	case wantIPv4:
		family = unix.AF_INET
	case wantIPv6:
		family = unix.AF_INET6
	}
	found, err := libc.Addresses(name, family)
	all := make([]socket.Endpoint, len(found))
	for i, address := range found {
		all[i] = socket.Endpoint{IP: address.IP, Scope: address.Scope}
	}
	return all, err
}

func (cResolver) name(ip netip.Addr) string { return libc.HostName(ip) }

// A goResolver follows /etc/hosts, /etc/resolv.conf and /etc/nsswitch.conf without the C library.
type goResolver struct{ *gonet.Resolver }

func (r goResolver) addresses(name string, families lookupPolicy) ([]socket.Endpoint, error) {
	network := "ip"
	switch families {
	case wantIPv4:
		network = "ip4"
	case wantIPv6:
		network = "ip6"
	}
	found, err := r.LookupNetIP(context.Background(), network, name)
	if failure, ok := errors.AsType[*gonet.DNSError](err); ok && !failure.IsNotFound {
		return nil, errors.New("Temporary failure in name resolution")
	}
	if err != nil {
		return nil, errors.New("Name or service not known")
	}
	all := make([]socket.Endpoint, len(found))
	for i, ip := range found {
		all[i].IP = ip
	}
	return all, nil
}

func (r goResolver) name(ip netip.Addr) string {
	names, _ := r.LookupAddr(context.Background(), ip.String()) // Valid names come back even when others in the answer were not.
	if len(names) == 0 {
		return ""
	}
	return strings.TrimSuffix(names[0], ".")
}
