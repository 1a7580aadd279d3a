package socket

import (
	"net/netip"

	"golang.org/x/sys/unix"
)

// An Option names a socket option as the kernel does.
type Option struct{ Level, Name int }

// Get returns the option as Java reports it. The kernel doubles a buffer size to allow for its own
// overhead, so that is halved. Lingering is its time in seconds, or -1 when off.
func (o Option) Get(fd int) (int32, error) {
	if o == (Option{unix.SOL_SOCKET, unix.SO_LINGER}) {
		linger, err := unix.GetsockoptLinger(fd, o.Level, o.Name)
		if err != nil || linger.Onoff == 0 {
			return -1, err
		}
		return linger.Linger, nil
	}
	value, err := unix.GetsockoptInt(fd, o.Level, o.Name)
	if o.Level == unix.SOL_SOCKET && (o.Name == unix.SO_SNDBUF || o.Name == unix.SO_RCVBUF) {
		value /= 2
	}
	return int32(value), err
}

// Set is the inverse of Get.
func (o Option) Set(fd int, value int32) error {
	if o == (Option{unix.SOL_SOCKET, unix.SO_LINGER}) {
		var linger unix.Linger
		if value >= 0 {
			linger = unix.Linger{Onoff: 1, Linger: value}
		}
		return unix.SetsockoptLinger(fd, o.Level, o.Name, &linger)
	}
	return unix.SetsockoptInt(fd, o.Level, o.Name, int(value))
}

// Supported reports whether the kernel knows the option on TCP sockets.
func (o Option) Supported() bool {
	fd, err := Open(unix.AF_INET, unix.SOCK_STREAM)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	_, err = o.Get(fd)
	return err == nil
}

// IPv4Bits returns an IPv4 address in the form in which Java code passes it as an int.
func IPv4Bits(ip netip.Addr) int32 {
	b := ip.As4()
	return int32(b[0])<<24 | int32(b[1])<<16 | int32(b[2])<<8 | int32(b[3])
}

// IPv4FromBits is the inverse of IPv4Bits.
func IPv4FromBits(bits int32) netip.Addr {
	return netip.AddrFrom4([4]byte{byte(bits >> 24), byte(bits >> 16), byte(bits >> 8), byte(bits)})
}
