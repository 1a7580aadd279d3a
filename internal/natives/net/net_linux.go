// Package net implements the natives of java.net, sun.net and jdk.net: name look-up, network
// interfaces, extended options, and the socket implementations that JDK 13 and 15 replaced with
// ones built on sun.nio.ch.
package net

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/wakeup"
)

type network struct {
	host     *native.Host
	stack    *inet.Stack
	calls    wakeup.Calls[int] // By descriptor.
	disabler wakeup.Disabler
}

// Tables returns the bindings of this package.
func Tables(host *native.Host, stack *inet.Stack) []native.Table {
	n := &network{host: host, stack: stack}
	return slices.Concat(n.streamTables(), n.datagramTables(), n.lookupTables(), n.interfaceTables(), extendedOptionTables(), configurationTables())
}

func configurationTables() []native.Table {
	null := native.Constant(heap.Null.Value())
	noSDP := native.Unsupported(inet.Exception, "Address family not supported by protocol")
	return []native.Table{
		{Class: "sun/net/PortConfig", Methods: []native.Method{
			{Method: "getLower0()I", Func: ephemeralPortBound(0)},
			{Method: "getUpper0()I", Func: ephemeralPortBound(1)},
		}},
		{Class: "sun/net/dns/ResolverConfigurationImpl", Methods: []native.Method{
			{Method: "localDomain0()Ljava/lang/String;", Func: null, Until: 11}, // Solaris alone has one.
			{Method: "fallbackDomain0()Ljava/lang/String;", Func: domainOfHost},
		}},
		proxyTable(),
		// The Sockets Direct Protocol was never part of mainline Linux.
		{Class: "sun/net/sdp/SdpSupport", Methods: []native.Method{
			{Method: "create0()I", Func: noSDP},
			{Method: "convert0(I)V", Func: noSDP},
		}},
	}
}

// ephemeralPortBound returns one end of the range from which the kernel picks ports, or -1.
func ephemeralPortBound(end int) java.Native {
	return func(*java.Env, java.Args) (heap.Value, error) {
		var bounds [2]int32
		text, _ := os.ReadFile("/proc/sys/net/ipv4/ip_local_port_range")
		if _, err := fmt.Sscan(string(text), &bounds[0], &bounds[1]); err != nil {
			return heap.Int(-1), nil
		}
		return heap.Int(bounds[end]), nil
	}
}

func domainOfHost(t *java.Env, _ java.Args) (heap.Value, error) {
	_, domain, qualified := strings.Cut(hostName(), ".")
	if !qualified {
		return heap.Null.Value(), nil
	}
	return native.Object(t.NewString(domain))
}

// newArray makes an array of the named class from references that the native has rooted.
func newArray(t *java.Env, className string, elements []heap.Ref) (heap.Ref, error) {
	array, err := t.NewArray("[L"+className+";", len(elements))
	if err != nil {
		return heap.Null, err
	}
	for i, element := range elements {
		t.Heap.SetElement(array, i, element)
	}
	return array, nil
}
