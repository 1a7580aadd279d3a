package net

import (
	"errors"
	gonet "net"
	"net/netip"
	"testing"

	"golang.org/x/sys/unix"

	"gojava/internal/sys/socket"
)

func loopbackProbe() probe {
	loopback := socket.Endpoint{IP: netip.MustParseAddr("127.0.0.1")}
	return probe{target: loopback, source: loopback, timeout: 10_000, hops: 1}
}

func TestPingIsAnswered(t *testing.T) {
	if err := loopbackProbe().ping(); errors.Is(err, unix.EPERM) || errors.Is(err, unix.EACCES) {
		t.Skip("raw sockets need CAP_NET_RAW")
	} else if err != nil {
		t.Errorf("ping = %v; want an answer", err)
	}
}

func TestKnockIsAnswered(t *testing.T) {
	listener, err := gonet.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	if err := loopbackProbe().knock(netip.MustParseAddrPort(listener.Addr().String()).Port()); err != nil {
		t.Errorf("knock = %v; want an answer", err)
	}
}
