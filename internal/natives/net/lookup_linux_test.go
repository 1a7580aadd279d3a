package net

import (
	"context"
	"encoding/binary"
	"fmt"
	gonet "net"
	"net/netip"
	"strings"
	"testing"
)

// mockResolver sends every question to a name server of its own on loopback.
func mockResolver(t *testing.T) *gonet.Resolver {
	t.Helper()
	server, err := gonet.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	go func() {
		for question := make([]byte, 512); ; {
			n, client, err := server.ReadFrom(question)
			if err != nil {
				return
			}
			_, _ = server.WriteTo(answer(question[:n]), client)
		}
	}()
	return &gonet.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (gonet.Conn, error) {
		return gonet.Dial("udp", server.LocalAddr().String())
	}}
}

// answer gives both.test each loopback address twice, fails on broken.test, and knows no other name (RFC 1035 §4.1).
func answer(question []byte) []byte {
	const header, serverFailure, noSuchName, typeA = 12, 2, 3, 1
	name, _, _ := strings.Cut(string(question[header:]), "\x00")
	reply := append([]byte{question[0], question[1], 0x85, 0x80, 0, 1, 0, 0, 0, 0, 0, 0}, question[header:][:len(name)+5]...)
	switch name {
	case "\x04both\x04test":
		kind, ip := reply[len(reply)-3], netip.IPv6Loopback()
		if kind == typeA {
			ip = netip.MustParseAddr("127.0.0.1")
		}
		for range 2 {
			reply = append(reply, 0xc0, header, 0, kind, 0, 1, 0, 0, 0, 0)
			reply = append(binary.BigEndian.AppendUint16(reply, uint16(ip.BitLen()/8)), ip.AsSlice()...)
			reply[7]++
		}
	case "\x06broken\x04test":
		reply[3] |= serverFailure
	default:
		reply[3] |= noSuchName
	}
	return reply
}

func TestResolve(t *testing.T) {
	resolver := mockResolver(t)
	for _, tt := range []struct {
		rule, name string
		policy     lookupPolicy
		want       string
	}{
		{"IPv4 can come first", "both.test.", wantIPv4 | wantIPv6 | ipv4First, "[127.0.0.1 ::1]"},
		{"IPv6 can come first", "both.test.", wantIPv4 | wantIPv6 | ipv6First, "[::1 127.0.0.1]"},
		{"IPv4 can be asked for alone", "both.test.", wantIPv4, "[127.0.0.1]"},
		{"IPv6 can be asked for alone", "both.test.", wantIPv6, "[::1]"},
		{"an unknown name is reported as by glibc", "absent.test.", wantIPv4, "java.net.UnknownHostException: absent.test.: Name or service not known"},
		{"so is a failing server", "broken.test.", wantIPv4, "java.net.UnknownHostException: broken.test.: Temporary failure in name resolution"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			found, err := resolve(goResolver{resolver}, tt.name, tt.policy)
			var addresses []netip.Addr
			for _, endpoint := range found {
				addresses = append(addresses, endpoint.IP)
			}
			got := fmt.Sprint(addresses)
			if err != nil {
				got = err.Error()
			}
			if got != tt.want {
				t.Errorf("resolve(%q) = %s; want %s", tt.name, got, tt.want)
			}
		})
	}
}
