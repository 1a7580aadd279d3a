package net

import (
	"fmt"
	"net/netip"
	"testing"

	"gojava/internal/sys/socket"
)

func describe(l interfaceList) (text string) {
	for _, i := range l {
		text += fmt.Sprintf("%s#%d(", i.name, i.index)
		for _, b := range i.bindings {
			text += fmt.Sprintf(" %v/%d", b.IP, b.prefix)
		}
		text += " " + describe(i.aliases) + ")"
	}
	return text
}

func TestGroup(t *testing.T) {
	v4 := func(label string, index int32, ip string) binding {
		return binding{Endpoint: socket.Endpoint{IP: netip.MustParseAddr(ip)}, label: label, index: index, prefix: 8}
	}
	for _, tt := range []struct {
		rule     string
		bindings []binding
		want     string
	}{
		{"later interfaces come first", []binding{v4("lo", 1, "127.0.0.1"), v4("eth0", 2, "10.0.0.1")}, "eth0#2( 10.0.0.1/8 )lo#1( 127.0.0.1/8 )"},
		{"an alias is a child whose address its parent has too", []binding{v4("eth0", 2, "10.0.0.1"), v4("eth0:1", 2, "10.0.0.2")},
			"eth0#2( 10.0.0.2/8 10.0.0.1/8 eth0:1#2( 10.0.0.2/8 ))"},
		{"the IPv6 table is hexadecimal", parseIPv6Bindings("fe8000000000000000000000000000ab 1a 40 20 80     eth0\n"), "eth0#26( fe80::ab/64 )"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			if got := describe(group(tt.bindings)); got != tt.want {
				t.Errorf("group = %s; want %s", got, tt.want)
			}
		})
	}
}
