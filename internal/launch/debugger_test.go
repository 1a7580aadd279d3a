package launch

import (
	"net/netip"
	"reflect"
	"testing"
	"time"

	"gojava/internal/config"
)

func TestDebuggerOptions(t *testing.T) {
	const loopback = "127.0.0.1"
	subnets := []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("127.1.0.0/16")}
	for _, tt := range []struct {
		rule, settings string
		want           config.Debugger
	}{
		{"a bare port is on loopback", "server=y,address=5005", config.Debugger{Server: true, Host: loopback, Port: 5005, Suspend: true}},
		{"so is no address", "server=y,suspend=n,quiet=y", config.Debugger{Server: true, Host: loopback, Quiet: true}},
		{"a star is every interface", "server=y,address=*:1", config.Debugger{Server: true, Port: 1, Suspend: true}},
		{"an IPv6 host has brackets", "address=[::1]:2,timeout=30", config.Debugger{Host: "::1", Port: 2, Suspend: true, Timeout: 30 * time.Millisecond}},
		{"peers can be limited", "server=y,allow=127.0.0.1+127.1.0.0/16", config.Debugger{Server: true, Host: loopback, Suspend: true, Allow: subnets}},
	} {
		got, err := parseDebugger("transport=dt_socket," + tt.settings)
		if err != nil || !reflect.DeepEqual(*got, tt.want) {
			t.Errorf("%s: %s gives %+v, %v; want %+v", tt.rule, tt.settings, got, err, tt.want)
		}
	}
}
