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
		{Class: "sun/net/ExtendedOptionsImpl", Methods: []native.Method{
			{Method: "init()V", Func: native.Nothing},
			{Method: "flowSupported()Z", Func: native.Constant(heap.Bool(false))},
			{Method: "getFlowOption(Ljava/io/FileDescriptor;Ljdk/net/SocketFlow;)V", Func: noFlows},
			{Method: "setFlowOption(Ljava/io/FileDescriptor;Ljdk/net/SocketFlow;)V", Func: noFlows},
			{Method: "keepAliveOptionsSupported()Z", Func: idle.supported},
			{Method: "getTcpKeepAliveTime(Ljava/io/FileDescriptor;)I", Func: onDescriptor(idle.get)},
			{Method: "setTcpKeepAliveTime(Ljava/io/FileDescriptor;I)V", Func: onDescriptor(idle.set)},
			{Method: "getTcpKeepAliveIntvl(Ljava/io/FileDescriptor;)I", Func: onDescriptor(interval.get)},
			{Method: "setTcpKeepAliveIntvl(Ljava/io/FileDescriptor;I)V", Func: onDescriptor(interval.set)},
			{Method: "getTcpKeepAliveProbes(Ljava/io/FileDescriptor;)I", Func: onDescriptor(probes.get)},
			{Method: "setTcpKeepAliveProbes(Ljava/io/FileDescriptor;I)V", Func: onDescriptor(probes.set)},
		}},
		{Class: "jdk/net/LinuxSocketOptions", Methods: []native.Method{
			{Method: "keepAliveOptionsSupported0()Z", Func: idle.supported},
			{Method: "getTcpKeepAliveTime0(I)I", Func: idle.get},
			{Method: "setTcpKeepAliveTime0(II)V", Func: idle.set},
			{Method: "getTcpKeepAliveIntvl0(I)I", Func: interval.get},
			{Method: "setTcpKeepAliveIntvl0(II)V", Func: interval.set},
			{Method: "getTcpKeepAliveProbes0(I)I", Func: probes.get},
			{Method: "setTcpKeepAliveProbes0(II)V", Func: probes.set},
			{Method: "getTcpkeepAliveProbes0(I)I", Func: probes.get},
			{Method: "setTcpkeepAliveProbes0(II)V", Func: probes.set},
			{Method: "quickAckSupported0()Z", Func: quickAck.supported},
			{Method: "getQuickAck0(I)Z", Func: quickAck.get},
			{Method: "setQuickAck0(IZ)V", Func: quickAck.set},
			{Method: "incomingNapiIdSupported0()Z", Func: napi.supported},
			{Method: "getIncomingNapiId0(I)I", Func: napi.get},
			{Method: "getIpDontFragment0(IZ)Z", Func: getDontFragment},
			{Method: "setIpDontFragment0(IZZ)V", Func: setDontFragment},
			{Method: "getSoPeerCred0(I)J", Func: peerCredentials},
		}},
	}
}

// onDescriptor adapts a native that takes a descriptor's number to one that takes a FileDescriptor.
func onDescriptor(f java.Native) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		fd := inet.FD(t, a[0].Ref())
		if fd == -1 {
			return heap.Void, throw.New(inet.Exception, "socket closed")
		}
		return f(t, append(java.Args{heap.Int(int32(fd))}, a[1:]...))
	}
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
	value, err := socket.Option(o).Get(int(a[0].Int()))
	return heap.Int(value), extendedFailure(err)
}

func (o extendedOption) set(_ *java.Env, a java.Args) (heap.Value, error) {
	return heap.Void, extendedFailure(socket.Option(o).Set(int(a[0].Int()), a[1].Int()))
}

// pathDiscovery returns the option that forbids fragments. Its values are the same for both protocols.
func pathDiscovery(ipv6 bool) socket.Option {
	if ipv6 {
		return socket.Option{Level: unix.IPPROTO_IPV6, Name: unix.IPV6_MTU_DISCOVER}
	}
	return socket.Option{Level: unix.IPPROTO_IP, Name: unix.IP_MTU_DISCOVER}
}

func getDontFragment(_ *java.Env, a java.Args) (heap.Value, error) {
	mode, err := pathDiscovery(a[1].Bool()).Get(int(a[0].Int()))
	return heap.Bool(mode == unix.IP_PMTUDISC_DO), extendedFailure(err)
}

func setDontFragment(_ *java.Env, a java.Args) (heap.Value, error) {
	fd, mode := int(a[0].Int()), int32(unix.IP_PMTUDISC_DONT)
	if a[1].Bool() {
		mode = unix.IP_PMTUDISC_DO
	}
	err := pathDiscovery(false).Set(fd, mode)
	if a[2].Bool() && err == nil {
		err = pathDiscovery(true).Set(fd, mode)
	}
	return heap.Void, extendedFailure(err)
}

// peerCredentials returns the user in the high half and the group in the low half.
func peerCredentials(_ *java.Env, a java.Args) (heap.Value, error) {
	peer, err := unix.GetsockoptUcred(int(a[0].Int()), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err == nil && int32(peer.Uid) == -1 {
		err = unix.ENOTCONN
	}
	if err != nil {
		return heap.Void, extendedFailure(err)
	}
	return heap.Long(int64(peer.Uid)<<32 | int64(peer.Gid)), nil
}
