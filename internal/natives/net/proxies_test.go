package net

import "testing"

func TestParseRoute(t *testing.T) {
	for _, tt := range []struct {
		rule, uri string
		want      route
	}{
		{"direct has no address", "direct://", route{kind: direct}},
		{"credentials are dropped", "http://ann:secret@gate:3128/", route{"HTTP", "gate", 3128}},
		{"every version of SOCKS is one kind", "socks4a://gate:1080", route{"SOCKS", "gate", 1080}},
		{"any other scheme is HTTP", "https://gate:443", route{"HTTP", "gate", 443}},
		{"an IPv6 address loses its brackets", "http://[fd00::2]:5", route{"HTTP", "fd00::2", 5}},
		{"a port is needed", "http://gate", route{}},
		{"and must fit", "http://gate:65536", route{}},
		{"a host is needed", "http://:80", route{}},
	} {
		if got, ok := parseRoute(tt.uri); got != tt.want || ok != (tt.want != route{}) {
			t.Errorf("%s: %q gave %+v, %v", tt.rule, tt.uri, got, ok)
		}
	}
}
