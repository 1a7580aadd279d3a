package net

import (
	"errors"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/socket"
	"gojava/internal/throw"
)

const unsupportedOption = "unsupported socket option"

// An extendedOption is one of jdk.net.ExtendedSocketOptions. Its methods are natives.
type extendedOption socket.Option

func extendedOptionTables() []native.Table {
	idle := extendedOption{Level: unix.IPPROTO_TCP, Name: unix.TCP_KEEPIDLE}
	interval := extendedOption{Level: unix.IPPROTO_TCP, Name: unix.TCP_KEEPINTVL}
	probes := extendedOption{Level: unix.IPPROTO_TCP, Name: unix.TCP_KEEPCNT}
	quickAck := extendedOption{Level: unix.IPPROTO_TCP, Name: unix.TCP_QUICKACK}
	napi := extendedOption{Level: unix.SOL_SOCKET, Name: unix.SO_INCOMING_NAPI_ID}
	noFlows := native.Unsupported(throw.UnsupportedOperationException, unsupportedOption) // Solaris alone has them.
	return []native.Table{
		{Class: "sun/net/ExtendedOptionsImpl", Until: 8, Methods: []native.Method{
			{Method: "init()V", Func: native.Nothing},
			{Method: "flowSupported()Z", Func: native.Constant(heap.Bool(false))},
			{Method: "getFlowOption(Ljava/io/FileDescriptor;Ljdk/net/SocketFlow;)V", Func: noFlows},
			{Method: "setFlowOption(Ljava/io/FileDescriptor;Ljdk/net/SocketFlow;)V", Func: noFlows},
			{Method: "keepAliveOptionsSupported()Z", Func: idle.supported},
			{Method: "getTcpKeepAliveTime(Ljava/io/FileDescriptor;)I", Func: idle.getByDescriptor},
			{Method: "setTcpKeepAliveTime(Ljava/io/FileDescriptor;I)V", Func: idle.setByDescriptor},
			{Method: "getTcpKeepAliveIntvl(Ljava/io/FileDescriptor;)I", Func: interval.getByDescriptor},
			{Method: "setTcpKeepAliveIntvl(Ljava/io/FileDescriptor;I)V", Func: interval.setByDescriptor},
			{Method: "getTcpKeepAliveProbes(Ljava/io/FileDescriptor;)I", Func: probes.getByDescriptor},
			{Method: "setTcpKeepAliveProbes(Ljava/io/FileDescriptor;I)V", Func: probes.setByDescriptor},
		}},
		{Class: "jdk/net/LinuxSocketOptions", Since: 11, Methods: []native.Method{
			{Method: "keepAliveOptionsSupported0()Z", Func: idle.supported},
			{Method: "getTcpKeepAliveTime0(I)I", Func: idle.get},
			{Method: "setTcpKeepAliveTime0(II)V", Func: idle.set},
			{Method: "getTcpKeepAliveIntvl0(I)I", Func: interval.get},
			{Method: "setTcpKeepAliveIntvl0(II)V", Func: interval.set},
			{Method: "getTcpKeepAliveProbes0(I)I", Func: probes.get, Since: 17},
			{Method: "setTcpKeepAliveProbes0(II)V", Func: probes.set, Since: 17},
			{Method: "getTcpkeepAliveProbes0(I)I", Func: probes.get, Until: 11},
			{Method: "setTcpkeepAliveProbes0(II)V", Func: probes.set, Until: 11},
			{Method: "quickAckSupported0()Z", Func: quickAck.supported},
			{Method: "getQuickAck0(I)Z", Func: quickAck.get},
			{Method: "setQuickAck0(IZ)V", Func: quickAck.set},
			{Method: "incomingNapiIdSupported0()Z", Func: napi.supported, Since: 17},
			{Method: "getIncomingNapiId0(I)I", Func: napi.get, Since: 17},
			{Method: "getIpDontFragment0(IZ)Z", Func: getDontFragment, Since: 21},
			{Method: "setIpDontFragment0(IZZ)V", Func: setDontFragment, Since: 21},
			{Method: "getSoPeerCred0(I)J", Func: peerCredentials, Since: 17},
		}},
	}
}

func (o extendedOption) getByDescriptor(t *java.Env, a java.Args) (heap.Value, error) {
	fd := inet.FD(t, a[0].Ref())
	if fd == -1 {
		return heap.Void, throw.New(inet.Exception, "socket closed")
	}
	value, err := socket.Option(o).Get(fd)
	return heap.Int(value), extendedFailure(err)
}

func (o extendedOption) setByDescriptor(t *java.Env, a java.Args) (heap.Value, error) {
	fd, value := inet.FD(t, a[0].Ref()), a[1].Int()
	if fd == -1 {
		return heap.Void, throw.New(inet.Exception, "socket closed")
	}
	return heap.Void, extendedFailure(socket.Option(o).Set(fd, value))
}

func extendedFailure(err error) error {
	if errors.Is(err, unix.ENOPROTOOPT) {
		return throw.New(throw.UnsupportedOperationException, unsupportedOption)
	}
	return inet.Failure(inet.Exception, err)
}

func (o extendedOption) supported(*java.Env, java.Args) (heap.Value, error) {
	return heap.Bool(socket.Option(o).Supported()), nil
}

func (o extendedOption) get(_ *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	value, err := socket.Option(o).Get(fd)
	return heap.Int(value), extendedFailure(err)
}

func (o extendedOption) set(_ *java.Env, a java.Args) (heap.Value, error) {
	fd, value := int(a[0].Int()), a[1].Int()
	return heap.Void, extendedFailure(socket.Option(o).Set(fd, value))
}

// pathDiscovery returns the option that forbids fragments. Its values are the same for both protocols.
func pathDiscovery(ipv6 bool) socket.Option {
	if ipv6 {
		return socket.Option{Level: unix.IPPROTO_IPV6, Name: unix.IPV6_MTU_DISCOVER}
	}
	return socket.Option{Level: unix.IPPROTO_IP, Name: unix.IP_MTU_DISCOVER}
}

func getDontFragment(_ *java.Env, a java.Args) (heap.Value, error) {
	fd, ipv6 := int(a[0].Int()), a[1].Bool()
	mode, err := pathDiscovery(ipv6).Get(fd)
	return heap.Bool(mode == unix.IP_PMTUDISC_DO), extendedFailure(err)
}

func setDontFragment(_ *java.Env, a java.Args) (heap.Value, error) {
	fd, on, ipv6 := int(a[0].Int()), a[1].Bool(), a[2].Bool()
	mode := int32(unix.IP_PMTUDISC_DONT)
	if on {
		mode = unix.IP_PMTUDISC_DO
	}
	err := pathDiscovery(false).Set(fd, mode)
	if ipv6 && err == nil {
		err = pathDiscovery(true).Set(fd, mode)
	}
	return heap.Void, extendedFailure(err)
}

// peerCredentials returns the user in the high half and the group in the low half.
func peerCredentials(_ *java.Env, a java.Args) (heap.Value, error) {
	fd := int(a[0].Int())
	peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err == nil && int32(peer.Uid) == -1 {
		err = unix.ENOTCONN
	}
	if err != nil {
		return heap.Void, extendedFailure(err)
	}
	return heap.Long(int64(peer.Uid)<<32 | int64(peer.Gid)), nil
}
