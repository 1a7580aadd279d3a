package ch

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/socket"
)

// optionTables binds socket options, multicast membership among them.
func (c *channels) optionTables() []native.Table {
	return []native.Table{{Class: "sun/nio/ch/Net", Methods: []native.Method{
		{Method: "getIntOption0(Ljava/io/FileDescriptor;ZII)I", Func: getOption},
		{Method: "setIntOption0(Ljava/io/FileDescriptor;ZIIIZ)V", Func: c.setOption},
		{Method: "getInterface4(Ljava/io/FileDescriptor;)I", Func: c.getInterface4},
		{Method: "setInterface4(Ljava/io/FileDescriptor;I)V", Func: c.setInterface4},
		{Method: "getInterface6(Ljava/io/FileDescriptor;)I", Func: c.getInterface6},
		{Method: "setInterface6(Ljava/io/FileDescriptor;I)V", Func: c.setInterface6},
		{Method: "joinOrDrop4(ZLjava/io/FileDescriptor;III)I", Func: c.membership(joinOrDrop4)},
		{Method: "joinOrDrop6(ZLjava/io/FileDescriptor;[BI[B)I", Func: c.membership(joinOrDrop6)},
		{Method: "blockOrUnblock4(ZLjava/io/FileDescriptor;III)I", Func: c.membership(blockOrUnblock4)},
		{Method: "blockOrUnblock6(ZLjava/io/FileDescriptor;[BI[B)I", Func: c.membership(blockOrUnblock6)},
	}}}
}

func optionOf(a java.Args) socket.Option {
	level, name := int(a[2].Int()), int(a[3].Int())
	return socket.Option{Level: level, Name: name}
}

func getOption(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	value, err := optionOf(a).Get(fd)
	return heap.Int(value), inet.Failure(inet.Exception, err)
}

func (c *channels) setOption(t *java.Env, a java.Args) (heap.Value, error) {
	fd, value := inet.FD(t, a[0].Ref()), a[4].Int()
	option := optionOf(a)
	err := option.Set(fd, value)
	// An IPv6 socket may carry IPv4 too.
	if err == nil && c.host.Release.SetsBothTrafficClassesNatively() && option == (socket.Option{Level: unix.IPPROTO_IPV6, Name: unix.IPV6_TCLASS}) {
		err = unix.SetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_TOS, int(value))
	}
	return heap.Void, inet.Failure(inet.Exception, err)
}

func (c *channels) getInterface4(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	ip, err := unix.GetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
	return heap.Int(socket.IPv4Bits(netip.AddrFrom4(ip))), c.socketFailure(err)
}

func (c *channels) setInterface4(t *java.Env, a java.Args) (heap.Value, error) {
	fd, address := inet.FD(t, a[0].Ref()), a[1].Int()
	ip := socket.IPv4FromBits(address).As4()
	return heap.Void, c.socketFailure(unix.SetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, ip))
}

func (c *channels) getInterface6(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	index, err := unix.GetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF)
	return heap.Int(int32(index)), c.socketFailure(err)
}

func (c *channels) setInterface6(t *java.Env, a java.Args) (heap.Value, error) {
	fd, index := inet.FD(t, a[0].Ref()), int(a[1].Int())
	return heap.Void, c.socketFailure(unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, index))
}

// A groupChange is a pair of options that do and undo something to a multicast group, and their value.
type groupChange struct {
	level, do, undo int
	request         []byte
}

// membership binds a native whose parameters are the direction, the socket, and then the group,
// interface and source that describe reads.
func (c *channels) membership(describe func(*java.Env, java.Args) groupChange) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		doing, fd := a[0].Bool(), inet.FD(t, a[1].Ref())
		change := describe(t, a[2:])
		option := change.undo
		if doing {
			option = change.do
		}
		err := unix.SetsockoptString(fd, change.level, option, string(change.request))
		if doing && (errors.Is(err, unix.ENOPROTOOPT) || errors.Is(err, unix.EOPNOTSUPP)) {
			return heap.Int(statusUnavailable), nil
		}
		return heap.Int(0), c.socketFailure(err)
	}
}

func joinOrDrop4(_ *java.Env, a java.Args) groupChange {
	group, networkInterface, source := a[0].Int(), a[1].Int(), a[2].Int()
	if source == 0 {
		return groupChange{unix.IPPROTO_IP, unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP, request4(group, networkInterface)}
	}
	return groupChange{unix.IPPROTO_IP, unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP, request4(group, networkInterface, source)}
}

func blockOrUnblock4(_ *java.Env, a java.Args) groupChange {
	group, networkInterface, source := a[0].Int(), a[1].Int(), a[2].Int()
	return groupChange{unix.IPPROTO_IP, unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE, request4(group, networkInterface, source)}
}

// request4 lays out a struct ip_mreq or ip_mreq_source, which are rows of addresses.
func request4(addresses ...int32) (request []byte) {
	for _, address := range addresses {
		request = binary.BigEndian.AppendUint32(request, uint32(address))
	}
	return request
}

func joinOrDrop6(t *java.Env, a java.Args) groupChange {
	group, index, source := a[0].Ref(), uint32(a[1].Int()), a[2].Ref()
	if source == heap.Null {
		request := binary.NativeEndian.AppendUint32(slices.Clone(t.Heap.Bytes(group)), index) // struct ipv6_mreq
		return groupChange{unix.IPPROTO_IPV6, unix.IPV6_ADD_MEMBERSHIP, unix.IPV6_DROP_MEMBERSHIP, request}
	}
	return groupChange{unix.IPPROTO_IPV6, unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP, sourceRequest6(t, a)}
}

func blockOrUnblock6(t *java.Env, a java.Args) groupChange {
	return groupChange{unix.IPPROTO_IPV6, unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE, sourceRequest6(t, a)}
}

// sourceRequest6 lays out a struct group_source_req: an interface index and two sockaddr_storage.
func sourceRequest6(t *java.Env, a java.Args) []byte {
	group, index, source := a[0].Ref(), uint32(a[1].Int()), a[2].Ref()
	const paddedIndex, storage = 8, 128
	request := make([]byte, paddedIndex+2*storage)
	binary.NativeEndian.PutUint32(request, index)
	for i, address := range []heap.Ref{group, source} {
		ip := netip.AddrFrom16([16]byte(t.Heap.Bytes(address)))
		copy(request[paddedIndex+i*storage:], socket.Endpoint{IP: ip}.Address(unix.AF_INET6).Bytes())
	}
	return request
}
