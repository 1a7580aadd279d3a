package libc

import (
	"errors"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/sys/c"
)

// An addressInfo is a struct addrinfo.
type addressInfo struct {
	flags, family, socketType, protocol int32
	addressLength                       uint32
	address, canonicalName, next        c.Pointer
}

// An Address is one of a host's.
type Address struct {
	IP    netip.Addr
	Scope uint32 // The interface of a link-local address.
}

// Addresses is getaddrinfo(3) for AF_INET, AF_INET6 or AF_UNSPEC. It fails with the words of gai_strerror(3).
func Addresses(host string, family int) (all []Address, err error) {
	noThread := c.With(func(t *c.Thread) { all, err = addresses(t, host, family) })
	return all, errors.Join(noThread, err)
}

func addresses(t *c.Thread, host string, family int) ([]Address, error) {
	const canonicalName = 2
	hints := addressInfo{flags: canonicalName, family: int32(family), socketType: unix.SOCK_STREAM}
	var first c.Pointer
	status := t.Call(function(t, "getaddrinfo"), uintptr(unsafe.Pointer(c.String(host))), 0, uintptr(unsafe.Pointer(&hints)), uintptr(unsafe.Pointer(&first)))
	if int32(status) != 0 {
		return nil, errors.New(c.Pointer(t.Call(function(t, "gai_strerror"), status)).Text())
	}
	defer t.Call(function(t, "freeaddrinfo"), uintptr(first))
	var all []Address
	for next := first; next != 0; {
		info := c.At[addressInfo](next)
		switch info.family {
		case unix.AF_INET:
			all = append(all, Address{IP: netip.AddrFrom4(c.At[unix.RawSockaddrInet4](info.address).Addr)})
		case unix.AF_INET6:
			raw := c.At[unix.RawSockaddrInet6](info.address)
			all = append(all, Address{netip.AddrFrom16(raw.Addr), raw.Scope_id})
		}
		next = info.next
	}
	return all, nil
}

// HostName is getnameinfo(3). It returns "" for an address that has no name.
func HostName(ip netip.Addr) string {
	const longestName, nameRequired = 1025, 8
	var address unsafe.Pointer
	var length uintptr
	if ip.Is4() {
		address, length = unsafe.Pointer(&unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: ip.As4()}), unix.SizeofSockaddrInet4
	} else {
		address, length = unsafe.Pointer(&unix.RawSockaddrInet6{Family: unix.AF_INET6, Addr: ip.As16()}), unix.SizeofSockaddrInet6
	}
	var name [longestName]byte
	var status uintptr
	err := c.With(func(t *c.Thread) {
		status = t.Call(function(t, "getnameinfo"), uintptr(address), length, uintptr(unsafe.Pointer(&name)), longestName, 0, 0, nameRequired)
	})
	if err != nil || int32(status) != 0 {
		return ""
	}
	return unix.ByteSliceToString(name[:])
}
