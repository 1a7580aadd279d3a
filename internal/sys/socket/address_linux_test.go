package socket

import (
	"net/netip"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestEndpointThroughAddress(t *testing.T) {
	for _, tt := range []struct {
		rule, ip string
		family   int
		scope    uint32
		want     string
	}{
		{"IPv4 stays as it is", "127.0.0.1", unix.AF_INET, 0, "127.0.0.1"},
		{"a mapped address comes back as IPv4", "127.0.0.1", unix.AF_INET6, 0, "127.0.0.1"},
		{"the IPv4 wildcard becomes that of both protocols", "0.0.0.0", unix.AF_INET6, 0, "::"},
		{"IPv6 keeps its scope", "fe80::1", unix.AF_INET6, 3, "fe80::1"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			raw := Endpoint{IP: netip.MustParseAddr(tt.ip), Port: 0x1234, Scope: tt.scope}.Address(tt.family).Bytes()
			if raw[2] != 0x12 || raw[3] != 0x34 {
				t.Errorf("port is not in network order: % x", raw)
			}
			want := Endpoint{IP: netip.MustParseAddr(tt.want), Port: 0x1234, Scope: tt.scope}
			if got, ok := AddressFromBytes(raw).Endpoint(); !ok || got != want {
				t.Errorf("Endpoint = %v, %v; want %v", got, ok, want)
			}
		})
	}
}

func TestUnixAddress(t *testing.T) {
	for _, tt := range []struct {
		rule, path string
		fits       bool
	}{
		{"a leading @ is part of the file name", "@socket", true},
		{"106 bytes fit", strings.Repeat("x", 106), true},
		{"107 bytes do not", strings.Repeat("x", 107), false},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			a, fits := UnixAddress([]byte(tt.path))
			if fits != tt.fits || fits && string(a.Path()) != tt.path {
				t.Errorf("UnixAddress(%q) = %q, %v; want fits = %v", tt.path, a.Path(), fits, tt.fits)
			}
		})
	}
}
