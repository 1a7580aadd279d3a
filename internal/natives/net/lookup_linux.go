package net

import (
	"net/netip"
	"os"
	"slices"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/object"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

// A lookupPolicy holds the flags of java.net.spi.InetAddressResolver.LookupPolicy.
type lookupPolicy int32

const (
	wantIPv4 lookupPolicy = 1 << iota
	wantIPv6
	ipv4First
	ipv6First
)

func (n *network) lookupTables() []native.Table {
	initializer := native.Method{Method: "init()V", Func: native.Nothing}
	common := []native.Method{
		{Method: "getLocalHostName()Ljava/lang/String;", Func: localHostName},
		{Method: "getHostByAddr([B)Ljava/lang/String;", Func: nameOfAddress},
	}
	return []native.Table{
		{Class: "java/net/InetAddress", Methods: []native.Method{
			initializer,
			{Method: "isIPv6Supported()Z", Func: n.stack.HasIPv6, Since: 21},
			{Method: "isIPv4Available()Z", Func: hasIPv4, Since: 21},
		}},
		{Class: "java/net/Inet4Address", Methods: []native.Method{initializer}},
		{Class: "java/net/Inet6Address", Methods: []native.Method{initializer}},
		{Class: "java/net/InetAddressImplFactory", Until: 17, Methods: []native.Method{
			{Method: "isIPv6Supported()Z", Func: n.stack.HasIPv6},
		}},
		{Class: "java/net/Inet4AddressImpl", Methods: slices.Concat(common, []native.Method{
			{Method: "lookupAllHostAddr(Ljava/lang/String;)[Ljava/net/InetAddress;", Func: func(t *java.Env, a java.Args) (heap.Value, error) {
				host := a[1].Ref()
				return addressesOfName(t, host, wantIPv4)
			}},
			{Method: "isReachable0([BI[BI)Z", Func: isReachable4},
		})},
		{Class: "java/net/Inet6AddressImpl", Methods: slices.Concat(common, []native.Method{
			{Method: "lookupAllHostAddr(Ljava/lang/String;)[Ljava/net/InetAddress;", Func: addressesByPreference(booleanPreference), Until: 8},
			{Method: "lookupAllHostAddr(Ljava/lang/String;)[Ljava/net/InetAddress;", Func: addressesByPreference(numberedPreference), Since: 9, Until: 17},
			{Method: "lookupAllHostAddr(Ljava/lang/String;I)[Ljava/net/InetAddress;", Since: 21, Func: func(t *java.Env, a java.Args) (heap.Value, error) {
				host, policy := a[1].Ref(), lookupPolicy(a[2].Int())
				return addressesOfName(t, host, policy)
			}},
			{Method: "isReachable0([BII[BII)Z", Func: isReachable6},
		})},
	}
}

func hostName() string {
	if name, err := os.Hostname(); err == nil {
		return name
	}
	return "localhost"
}

func localHostName(t *java.Env, _ java.Args) (heap.Value, error) {
	return native.Object(t.NewString(hostName()))
}

// addressesByPreference serves the releases that keep the policy in InetAddress.preferIPv6Address.
func addressesByPreference(order func(statics object.Fields) lookupPolicy) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		host := a[1].Ref()
		statics, err := t.Statics("java/net/InetAddress")
		if err != nil {
			return heap.Void, err
		}
		return addressesOfName(t, host, wantIPv4|wantIPv6|order(statics))
	}
}

func booleanPreference(statics object.Fields) lookupPolicy {
	if statics.Bool("preferIPv6Address") {
		return ipv6First
	}
	return ipv4First
}

// numberedPreference has a third value, for the order that the system gives.
func numberedPreference(statics object.Fields) lookupPolicy {
	return [...]lookupPolicy{ipv4First, ipv6First, 0}[statics.Int("preferIPv6Address")]
}

func addressesOfName(t *java.Env, name heap.Ref, policy lookupPolicy) (heap.Value, error) {
	if name == heap.Null {
		return heap.Void, throw.New(throw.NullPointerException, "host argument is null")
	}
	var found []socket.Endpoint
	var err error
	text := t.GoString(name)
	t.Blocking(func() { found, err = resolve(systemResolver(), text, policy) })
	if err != nil {
		return heap.Void, err
	}
	addresses := make([]heap.Ref, len(found))
	for i, endpoint := range found {
		if addresses[i], err = inet.NewAddress(t, endpoint, name); err != nil {
			return heap.Void, err
		}
	}
	return native.Object(newArray(t, "java/net/InetAddress", addresses))
}

// resolve returns the distinct addresses of a name, in the policy's order.
func resolve(r resolver, name string, policy lookupPolicy) ([]socket.Endpoint, error) {
	found, err := r.addresses(name, policy&(wantIPv4|wantIPv6))
	if err != nil {
		return nil, throw.New(inet.UnknownHostException, name+": "+err.Error())
	}
	var preferred, rest []socket.Endpoint
	for _, e := range found {
		list := &rest
		e.IP = e.IP.Unmap().WithZone("")
		if e.IP.Is4() && policy&ipv4First != 0 || e.IP.Is6() && policy&ipv6First != 0 {
			list = &preferred
		}
		if !slices.Contains(*list, e) {
			*list = append(*list, e)
		}
	}
	return append(preferred, rest...), nil
}

func nameOfAddress(t *java.Env, a java.Args) (heap.Value, error) {
	address := a[1].Ref()
	ip, _ := netip.AddrFromSlice(t.Heap.Bytes(address))
	var name string
	t.Blocking(func() { name = systemResolver().name(ip) })
	if name == "" {
		return heap.Void, throw.New(inet.UnknownHostException, "")
	}
	return native.Object(t.NewString(name))
}
