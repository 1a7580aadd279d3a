package net

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/socket"
)

// A netInterface is a network interface as Java sees it, which is only while it has an address.
type netInterface struct {
	name     string
	index    int32
	bindings []binding
	aliases  interfaceList // Such as eth0:1. Their bindings are among this interface's too.
}

// A binding is one address of an interface.
type binding struct {
	socket.Endpoint
	label     string // The name of the interface or alias.
	index     int32
	prefix    uint8
	broadcast netip.Addr // Not valid if there is none.
}

type interfaceList []*netInterface

func listInterfaces(withIPv6 bool) (interfaceList, error) {
	bindings, err := ipv4Bindings()
	if err != nil {
		return nil, inet.Failure(inet.Exception, err)
	}
	if withIPv6 {
		table, _ := os.ReadFile("/proc/net/if_inet6") // Absent if the kernel lacks IPv6.
		bindings = append(bindings, parseIPv6Bindings(string(table))...)
	}
	return group(bindings), nil
}

// group sorts bindings into interfaces. As in the JDK, whatever is found later is listed first.
func group(bindings []binding) (all interfaceList) {
	for _, b := range bindings {
		name, _, isAlias := strings.Cut(b.label, ":")
		parent := all.add(name, b)
		if isAlias {
			parent.aliases.add(b.label, b)
		}
	}
	return all
}

func (l *interfaceList) add(name string, b binding) *netInterface {
	owner := l.withName(name)
	if owner == nil {
		owner = &netInterface{name: name, index: b.index}
		*l = slices.Insert(*l, 0, owner)
	}
	owner.bindings = slices.Insert(owner.bindings, 0, b)
	return owner
}

func (l interfaceList) find(match func(*netInterface) bool) *netInterface {
	if i := slices.IndexFunc(l, match); i >= 0 {
		return l[i]
	}
	return nil
}

func (l interfaceList) withName(name string) *netInterface {
	return l.find(func(i *netInterface) bool { return i.name == name })
}

func (l interfaceList) withIndex(index int32) *netInterface {
	return l.find(func(i *netInterface) bool { return i.index == index })
}

func (l interfaceList) withAddress(ip netip.Addr) *netInterface {
	return l.find(func(i *netInterface) bool {
		return slices.ContainsFunc(i.bindings, func(b binding) bool { return b.IP == ip })
	})
}

func ipv4Bindings() ([]binding, error) {
	dump, err := syscall.NetlinkRIB(unix.RTM_GETADDR, unix.AF_INET)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseNetlinkMessage(dump)
	if err != nil {
		return nil, err
	}
	var bindings []binding
	for _, m := range messages {
		var header unix.IfAddrmsg
		if _, err := binary.Decode(m.Data, binary.NativeEndian, &header); err != nil || m.Header.Type != unix.RTM_NEWADDR || header.Family != unix.AF_INET {
			continue
		}
		attributes, err := syscall.ParseNetlinkRouteAttr(&m)
		if err != nil {
			return nil, err
		}
		bindings = append(bindings, ipv4Binding(header, attributes))
	}
	return bindings, nil
}

func ipv4Binding(header unix.IfAddrmsg, attributes []syscall.NetlinkRouteAttr) binding {
	b := binding{index: int32(header.Index), prefix: header.Prefixlen, broadcast: netip.IPv4Unspecified()}
	for _, attribute := range attributes {
		switch attribute.Attr.Type {
		case unix.IFA_LOCAL:
			b.IP, _ = netip.AddrFromSlice(attribute.Value)
		case unix.IFA_BROADCAST:
			b.broadcast, _ = netip.AddrFromSlice(attribute.Value)
		case unix.IFA_LABEL:
			b.label = unix.ByteSliceToString(attribute.Value)
		}
	}
	if flags, err := query(b.label, unix.SIOCGIFFLAGS); err != nil || flags.Uint16()&unix.IFF_BROADCAST == 0 {
		b.broadcast = netip.Addr{}
	}
	return b
}

// parseIPv6Bindings reads /proc/net/if_inet6. Netlink has the same facts, but in another order than Java's.
func parseIPv6Bindings(table string) (bindings []binding) {
	for line := range strings.Lines(table) {
		var b binding
		var ip []byte
		var scope, flags uint
		if _, err := fmt.Sscanf(line, "%x %x %x %x %x %s", &ip, &b.index, &b.prefix, &scope, &flags, &b.label); err == nil && len(ip) == 16 {
			b.IP, b.Scope = netip.AddrFrom16([16]byte(ip)), uint32(b.index)
			bindings = append(bindings, b)
		}
	}
	return bindings
}

// query asks the kernel about the named interface (netdevice(7)).
func query(name string, request uint) (*unix.Ifreq, error) {
	answer, err := unix.NewIfreq(name)
	if err != nil {
		return nil, err
	}
	fd, err := socket.Open(unix.AF_INET, unix.SOCK_DGRAM)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	return answer, unix.IoctlIfreq(fd, request, answer)
}
