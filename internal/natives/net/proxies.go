package net

import (
	"net/url"
	"strconv"
	"strings"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys/session"
)

const proxyClass = "java/net/Proxy"

// proxyTable has the natives that java.net.useSystemProxies leads to.
func proxyTable() native.Table {
	return native.Table{Class: "sun/net/spi/DefaultProxySelector", Methods: []native.Method{
		{Method: "init()Z", Func: hasSystemProxies},
		{Method: "getSystemProxy(Ljava/lang/String;Ljava/lang/String;)Ljava/net/Proxy;", Func: systemProxy, Until: 8},
		{Method: "getSystemProxies(Ljava/lang/String;Ljava/lang/String;)[Ljava/net/Proxy;", Func: systemProxies, Since: 11},
	}}
}

func hasSystemProxies(t *java.Env, _ java.Args) (heap.Value, error) {
	var found bool
	t.Blocking(func() { found = session.HasGIO() })
	return heap.Bool(found), nil
}

// A route is one way to a host. Its kind names a constant of Proxy.Type.
type route struct {
	kind, host string
	port       int32
}

const direct = "DIRECT"

// parseRoute reads one of GIO's answers, such as "socks5://ann:secret@gate:1080".
func parseRoute(uri string) (r route, ok bool) {
	parsed, err := url.Parse(uri)
	if err != nil {
		return route{}, false
	}
	if parsed.Scheme == "direct" {
		return route{kind: direct}, true
	}
	port, err := strconv.ParseUint(parsed.Port(), 10, 16)
	if err != nil || parsed.Hostname() == "" {
		return route{}, false
	}
	r = route{"HTTP", parsed.Hostname(), int32(port)}
	if strings.HasPrefix(parsed.Scheme, "socks") {
		r.kind = "SOCKS"
	}
	return r, true
}

func routesTo(t *java.Env, protocol, host heap.Ref) (routes []route) {
	target := t.GoString(protocol) + "://" + t.GoString(host)
	var answers []string
	t.Blocking(func() { answers = session.Proxies(target) })
	for _, answer := range answers {
		if r, ok := parseRoute(answer); ok {
			routes = append(routes, r)
		}
	}
	return routes
}

func newProxy(t *java.Env, r route) (heap.Ref, error) {
	if r.kind == direct {
		statics, err := t.Statics(proxyClass)
		if err != nil {
			return heap.Null, err
		}
		return statics.Ref("NO_PROXY"), nil
	}
	kinds, err := t.Statics(proxyClass + "$Type")
	if err != nil {
		return heap.Null, err
	}
	host, err := t.NewString(r.host)
	if err != nil {
		return heap.Null, err
	}
	address, err := t.CallStatic("java/net/InetSocketAddress", "createUnresolved(Ljava/lang/String;I)Ljava/net/InetSocketAddress;",
		host.Value(), heap.Int(r.port))
	if err != nil {
		return heap.Null, err
	}
	return t.New(proxyClass, "(Ljava/net/Proxy$Type;Ljava/net/SocketAddress;)V", kinds.Ref(r.kind).Value(), address)
}

// systemProxy gives JDK 8 the one proxy that it has room for.
func systemProxy(t *java.Env, a java.Args) (heap.Value, error) {
	protocol, host := a[1].Ref(), a[2].Ref()
	for _, r := range routesTo(t, protocol, host) {
		if r.kind != direct {
			return native.Object(newProxy(t, r))
		}
	}
	return heap.Null.Value(), nil
}

func systemProxies(t *java.Env, a java.Args) (heap.Value, error) {
	protocol, host := a[1].Ref(), a[2].Ref()
	var proxies []heap.Ref
	for _, r := range routesTo(t, protocol, host) {
		proxy, err := newProxy(t, r)
		if err != nil {
			return heap.Void, err
		}
		proxies = append(proxies, proxy)
	}
	if len(proxies) == 0 {
		return heap.Null.Value(), nil
	}
	element, err := t.InitializedClass(proxyClass)
	if err != nil {
		return heap.Void, err
	}
	return native.Object(t.NewArrayOf(element, proxies...))
}
