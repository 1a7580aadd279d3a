package ch

import (
	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys"
	"gojava/internal/sys/socket"
)

// inheritedTables binds System.inheritedChannel, which looks for a socket on standard input.
func (c *channels) inheritedTables() []native.Table {
	return []native.Table{{Class: "sun/nio/ch/InheritedChannel", Methods: []native.Method{
		{Method: "dup(I)I", Func: copyDescriptor},
		{Method: "dup2(II)V", Func: replaceStandardStream},
		{Method: "open0(Ljava/lang/String;I)I", Func: openDevice},
		{Method: "close0(I)V", Func: c.closeNumber},
		{Method: "soType0(I)I", Func: socketKind},
		{Method: "addressFamily(I)I", Func: addressFamily, Since: 17},
		{Method: "isConnected(I)Z", Func: isConnected, Since: 17},
		{Method: "peerAddress0(I)Ljava/net/InetAddress;", Func: peerHost, Until: 11},
		{Method: "inetPeerAddress0(I)Ljava/net/InetAddress;", Func: peerHost, Since: 17},
		{Method: "unixPeerAddress0(I)[B", Func: peerPath, Since: 17},
		{Method: "peerPort0(I)I", Func: peerPort},
	}}}
}

func copyDescriptor(_ *java.Env, a java.Args) (heap.Value, error) {
	original := uintptr(a[0].Int())
	fd, err := unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0)
	return heap.Int(int32(fd)), ioFailure(err)
}

func replaceStandardStream(_ *java.Env, a java.Args) (heap.Value, error) {
	from, to := int(a[0].Int()), int(a[1].Int())
	return heap.Void, ioFailure(sys.Retry(func() error { return unix.Dup3(from, to, 0) }))
}

// openDevice's mode has the kernel's values: O_RDONLY, O_WRONLY or O_RDWR.
func openDevice(t *java.Env, a java.Args) (heap.Value, error) {
	path, flags := a[0].Ref(), int(a[1].Int())
	fd, err := unix.Open(t.GoString(path), flags|unix.O_CLOEXEC, 0)
	return heap.Int(int32(fd)), ioFailure(err)
}

// socketKind returns the kernel's SOCK_STREAM or SOCK_DGRAM, and -1 for anything else.
func socketKind(_ *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	kind, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE)
	if kind != unix.SOCK_STREAM && kind != unix.SOCK_DGRAM {
		kind = -1
	}
	return heap.Int(int32(kind)), nil
}

func addressFamily(_ *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	const unknown, ipv4, ipv6, unixDomain = -1, 1, 2, 3 // As in InheritedChannel.
	switch family, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_DOMAIN); family {
	case unix.AF_INET:
		return heap.Int(ipv4), nil
	case unix.AF_INET6:
		return heap.Int(ipv6), nil
	case unix.AF_UNIX:
		return heap.Int(unixDomain), nil
	}
	return heap.Int(unknown), nil
}

func isConnected(_ *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	_, err := socket.Peer(fd)
	return heap.Bool(err == nil), nil
}

func peerHost(t *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	peer, _ := socket.Peer(fd)
	if _, connected := peer.Endpoint(); !connected {
		return heap.Null.Value(), nil
	}
	host, err := inet.NewHostAddress(t, peer)
	return host.Value(), err
}

func peerPath(t *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	peer, err := socket.Peer(fd)
	if err != nil {
		return heap.Void, ioFailure(err)
	}
	path, err := newPath(t, peer)
	return path.Value(), err
}

func peerPort(_ *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	peer, err := socket.Peer(fd)
	return heap.Int(peer.Port()), ioFailure(err)
}
