// Package socket has the system calls on sockets, with their addresses, options and timeouts.
package socket

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An Address is a struct sockaddr of any family. The types of package unix will not do: Java code
// reads and writes these bytes itself, and a Unix domain path that starts with @ is an ordinary file.
type Address struct {
	raw  unix.RawSockaddrAny
	size uint32
}

// An Endpoint is an Internet address and port.
type Endpoint struct {
	IP    netip.Addr // Never an IPv4-mapped address, and never with a zone.
	Port  uint16
	Scope uint32 // The interface index of an IPv6 address, or 0.
}

const portOffset = unsafe.Offsetof(unix.RawSockaddrInet4{}.Port) // The same for IPv6.

// AddressFromBytes copies an address that Java code laid out.
func AddressFromBytes(b []byte) *Address {
	a := &Address{size: unix.SizeofSockaddrAny}
	a.size = uint32(copy(a.Bytes(), b))
	return a
}

// NoAddress returns the address that disconnects a datagram socket.
func NoAddress() *Address { return &Address{size: unix.SizeofSockaddrInet6} }

// UnixAddress returns the address of a Unix domain socket, or false if the path is too long.
func UnixAddress(path []byte) (*Address, bool) {
	a := &Address{size: unix.SizeofSockaddrUnix}
	a.raw.Addr.Family = unix.AF_UNIX
	room := a.pathBytes()
	copy(room, path)
	return a, len(path)+1 < len(room)
}

// Address returns e in the form that a socket of the given family takes. An IPv6 socket reaches
// IPv4 through mapped addresses, and its wildcard covers both protocols.
func (e Endpoint) Address(family int) *Address {
	a := &Address{}
	if family == unix.AF_INET {
		*a.inet4() = unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: e.IP.As4()}
		a.size = unix.SizeofSockaddrInet4
	} else {
		*a.inet6() = unix.RawSockaddrInet6{Family: unix.AF_INET6, Scope_id: e.Scope}
		if !e.IP.IsUnspecified() {
			a.inet6().Addr = e.IP.As16()
		}
		a.size = unix.SizeofSockaddrInet6
	}
	binary.BigEndian.PutUint16(a.Bytes()[portOffset:], e.Port)
	return a
}

// Family returns the address family.
func (a *Address) Family() int { return int(a.raw.Addr.Family) }

// Bytes returns the address as the kernel lays it out.
func (a *Address) Bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&a.raw)), a.size) }

// Endpoint returns the Internet address, or false if a is of another family.
func (a *Address) Endpoint() (Endpoint, bool) {
	var e Endpoint
	switch a.Family() {
	case unix.AF_INET:
		e.IP = netip.AddrFrom4(a.inet4().Addr)
	case unix.AF_INET6:
		e.IP, e.Scope = netip.AddrFrom16(a.inet6().Addr).Unmap(), a.inet6().Scope_id
	default:
		return Endpoint{IP: netip.IPv4Unspecified()}, false
	}
	e.Port = binary.BigEndian.Uint16(a.Bytes()[portOffset:])
	return e, true
}

// Port returns the port of an Internet address, and 0 for any other.
func (a *Address) Port() int32 {
	e, _ := a.Endpoint()
	return int32(e.Port)
}

// Path returns the path of a Unix domain address, which is empty for an unnamed socket.
func (a *Address) Path() []byte {
	path, _, _ := bytes.Cut(a.pathBytes(), []byte{0})
	return path
}

func (a *Address) pathBytes() []byte {
	path := &(*unix.RawSockaddrUnix)(unsafe.Pointer(&a.raw)).Path
	return unsafe.Slice((*byte)(unsafe.Pointer(path)), len(path))
}

func (a *Address) inet4() *unix.RawSockaddrInet4 {
	return (*unix.RawSockaddrInet4)(unsafe.Pointer(&a.raw))
}

func (a *Address) inet6() *unix.RawSockaddrInet6 {
	return (*unix.RawSockaddrInet6)(unsafe.Pointer(&a.raw))
}
