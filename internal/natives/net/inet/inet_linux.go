// Package inet holds what java.net and sun.nio.ch have in common: InetAddresses, the choice between
// IPv4 and IPv6, and the exceptions of sockets.
package inet

import (
	"net/netip"
	"os"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/object"
	"gojava/internal/sys"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

// The exceptions of sockets.
const (
	Exception                throw.Class = "java/net/SocketException"
	BindException            throw.Class = "java/net/BindException"
	ConnectException         throw.Class = "java/net/ConnectException"
	ConnectionResetException throw.Class = "sun/net/ConnectionResetException"
	NoRouteToHostException   throw.Class = "java/net/NoRouteToHostException"
	PortUnreachableException throw.Class = "java/net/PortUnreachableException"
	ProtocolException        throw.Class = "java/net/ProtocolException"
	TimeoutException         throw.Class = "java/net/SocketTimeoutException"
	UnknownHostException     throw.Class = "java/net/UnknownHostException"
)

// Failure returns an exception that gives the C library's text for err, or nil if err is nil.
func Failure(c throw.Class, err error) error {
	if err == nil {
		return nil
	}
	return throw.New(c, sys.Strerror(err))
}

// FailureIn is like Failure, and adds what was being done: "Broken pipe (Write failed)".
func FailureIn(c throw.Class, err error, what string) error {
	if err == nil {
		return nil
	}
	return throw.Newf(c, "%s (%s)", sys.Strerror(err), what)
}

// FD returns the number in a FileDescriptor, or -1 for null.
func FD(t *java.Env, descriptor heap.Ref) int {
	if descriptor == heap.Null {
		return -1
	}
	return int(t.Fields(descriptor, "java/io/FileDescriptor").Int("fd"))
}

// SetFD sets the number in a FileDescriptor.
func SetFD(t *java.Env, descriptor heap.Ref, fd int) {
	t.Fields(descriptor, "java/io/FileDescriptor").SetInt("fd", int32(fd))
}

// A Stack decides which family the sockets of one VM have. The zero value is ready to use.
type Stack struct{ family atomic.Int32 }

// Family returns AF_INET6, unless the machine lacks IPv6 or java.net.preferIPv4Stack is set.
// The answer is settled at first use, so a program may set that property at the start of main.
func (s *Stack) Family(t *java.Env) (int, error) {
	if s.family.Load() == 0 {
		preferIPv4, err := prefersIPv4(t)
		if err != nil {
			return 0, err
		}
		family := int32(unix.AF_INET)
		if addresses, _ := os.ReadFile("/proc/net/if_inet6"); len(addresses) > 0 && !preferIPv4 {
			family = unix.AF_INET6
		}
		s.family.CompareAndSwap(0, family)
	}
	return int(s.family.Load()), nil
}

// HasIPv6 is the native that asks whether sockets are of the family AF_INET6.
func (s *Stack) HasIPv6(t *java.Env, _ java.Args) (heap.Value, error) {
	family, err := s.Family(t)
	return heap.Bool(family == unix.AF_INET6), err
}

// HasReusePort is the native that asks whether the kernel has SO_REUSEPORT.
func HasReusePort(*java.Env, java.Args) (heap.Value, error) {
	return heap.Bool(socket.Option{Level: unix.SOL_SOCKET, Name: unix.SO_REUSEPORT}.Supported()), nil
}

// prefersIPv4 goes to the properties directly, as a security manager must not see the question.
func prefersIPv4(t *java.Env) (bool, error) {
	system, err := t.Statics("java/lang/System")
	if err != nil {
		return false, err
	}
	key, err := t.NewString("java.net.preferIPv4Stack")
	if err != nil {
		return false, err
	}
	value, err := t.CallVirtual(system.Ref("props"), "getProperty(Ljava/lang/String;)Ljava/lang/String;", key.Value())
	if err != nil {
		return false, err
	}
	set, err := t.CallStatic("java/lang/Boolean", "parseBoolean(Ljava/lang/String;)Z", value)
	return set.Bool(), err
}

// Holder returns the object in which an InetAddress keeps its name, family and IPv4 address.
func Holder(t *java.Env, inetAddress heap.Ref) object.Fields {
	return t.Fields(t.Fields(inetAddress, "java/net/InetAddress").Ref("holder"), "java/net/InetAddress$InetAddressHolder")
}

// Holder6 returns the object in which an Inet6Address keeps its address and scope.
func Holder6(t *java.Env, inet6Address heap.Ref) object.Fields {
	return t.Fields(t.Fields(inet6Address, "java/net/Inet6Address").Ref("holder6"), "java/net/Inet6Address$Inet6AddressHolder")
}

// EndpointOf reads an InetAddress.
func EndpointOf(t *java.Env, inetAddress heap.Ref, port int32) (socket.Endpoint, error) {
	const familyIPv6 = 2 // InetAddress.IPv6
	if inetAddress == heap.Null {
		return socket.Endpoint{}, throw.New(throw.NullPointerException, "inet address argument null.")
	}
	if holder := Holder(t, inetAddress); holder.Int("family") != familyIPv6 {
		return socket.Endpoint{IP: socket.IPv4FromBits(holder.Int("address")), Port: uint16(port)}, nil
	}
	holder := Holder6(t, inetAddress)
	ip := netip.AddrFrom16([16]byte(t.Heap.Bytes(holder.Ref("ipaddress"))))
	return socket.Endpoint{IP: ip, Port: uint16(port), Scope: uint32(holder.Int("scope_id"))}, nil
}

// AddressOf converts an InetAddress and port for a socket of the given family.
func AddressOf(t *java.Env, family int, inetAddress heap.Ref, port int32) (*socket.Address, error) {
	e, err := EndpointOf(t, inetAddress, port)
	if err != nil {
		return nil, err
	}
	if family == unix.AF_INET && !e.IP.Is4() {
		return nil, throw.New(Exception, "Protocol family unavailable")
	}
	return e.Address(family), nil
}

// NewAddress makes an InetAddress with the given host name, which may be null.
func NewAddress(t *java.Env, e socket.Endpoint, hostName heap.Ref) (heap.Ref, error) {
	ip, err := t.NewBytes(e.IP.AsSlice())
	if err != nil {
		return heap.Null, err
	}
	if e.IP.Is4() {
		return t.New("java/net/Inet4Address", "(Ljava/lang/String;[B)V", hostName.Value(), ip.Value())
	}
	scope := int32(e.Scope)
	if scope == 0 {
		scope = -1
	}
	return t.New("java/net/Inet6Address", "(Ljava/lang/String;[BI)V", hostName.Value(), ip.Value(), heap.Int(scope))
}

// NewHostAddress makes a nameless InetAddress of a's host.
func NewHostAddress(t *java.Env, a *socket.Address) (heap.Ref, error) {
	e, _ := a.Endpoint()
	return NewAddress(t, e, heap.Null)
}

// NewSocketAddress makes an InetSocketAddress.
func NewSocketAddress(t *java.Env, a *socket.Address) (heap.Ref, error) {
	host, err := NewHostAddress(t, a)
	if err != nil {
		return heap.Null, err
	}
	return t.New("java/net/InetSocketAddress", "(Ljava/net/InetAddress;I)V", host.Value(), heap.Int(a.Port()))
}
