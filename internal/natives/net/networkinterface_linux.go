package net

import (
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys/socket"
)

const interfaceClass = "java/net/NetworkInterface"

func (n *network) interfaceTables() []native.Table {
	return []native.Table{{Class: interfaceClass, Methods: []native.Method{
		{Method: "init()V", Func: native.Nothing},
		{Method: "getAll()[Ljava/net/NetworkInterface;", Func: n.withInterfaces(allInterfaces)},
		{Method: "getByName0(Ljava/lang/String;)Ljava/net/NetworkInterface;", Func: n.withInterfaces(interfaceByName)},
		{Method: "getByIndex0(I)Ljava/net/NetworkInterface;", Func: n.withInterfaces(interfaceByIndex)},
		{Method: "getByInetAddress0(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;", Func: n.withInterfaces(interfaceByAddress)},
		{Method: "boundInetAddress0(Ljava/net/InetAddress;)Z", Func: n.withInterfaces(isBound), Since: 17},
		{Method: "isUp0(Ljava/lang/String;I)Z", Func: hasFlags(unix.IFF_UP | unix.IFF_RUNNING)},
		{Method: "isLoopback0(Ljava/lang/String;I)Z", Func: hasFlags(unix.IFF_LOOPBACK)},
		{Method: "isP2P0(Ljava/lang/String;I)Z", Func: hasFlags(unix.IFF_POINTOPOINT)},
		{Method: "supportsMulticast0(Ljava/lang/String;I)Z", Func: hasFlags(unix.IFF_MULTICAST)},
		{Method: "getMTU0(Ljava/lang/String;I)I", Func: maximumTransmissionUnit},
		{Method: "getMacAddr0([BLjava/lang/String;I)[B", Func: hardwareAddress},
	}}}
}

func (n *network) withInterfaces(f func(*java.Env, interfaceList, java.Args) (heap.Value, error)) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		family, err := n.stack.Family(t)
		if err != nil {
			return heap.Void, err
		}
		all, err := listInterfaces(family == unix.AF_INET6)
		if err != nil {
			return heap.Void, err
		}
		return f(t, all, a)
	}
}

func allInterfaces(t *java.Env, all interfaceList, _ java.Args) (heap.Value, error) {
	if len(all) == 0 {
		return heap.Null.Value(), nil
	}
	return native.Object(all.toJava(t, heap.Null))
}

func interfaceByName(t *java.Env, all interfaceList, a java.Args) (heap.Value, error) {
	name := t.GoString(a[0].Ref())
	parentName, _, isAlias := strings.Cut(name, ":")
	found := all.withName(parentName)
	if found != nil && isAlias {
		found = found.aliases.withName(name)
	}
	return native.Object(found.toJava(t))
}

func interfaceByIndex(t *java.Env, all interfaceList, a java.Args) (heap.Value, error) {
	index := a[0].Int()
	return native.Object(all.withIndex(index).toJava(t))
}

func interfaceByAddress(t *java.Env, all interfaceList, a java.Args) (heap.Value, error) {
	host := a[0].Ref()
	address, err := inet.EndpointOf(t, host, 0)
	if err != nil {
		return heap.Void, err
	}
	return native.Object(all.withAddress(address.IP).toJava(t))
}

func isBound(t *java.Env, all interfaceList, a java.Args) (heap.Value, error) {
	host := a[0].Ref()
	address, err := inet.EndpointOf(t, host, 0)
	return heap.Bool(all.withAddress(address.IP) != nil), err
}

// toJava makes an array of NetworkInterface objects that have the given parent.
func (l interfaceList) toJava(t *java.Env, parent heap.Ref) (heap.Ref, error) {
	var objects []heap.Ref
	for _, i := range l {
		ref, err := i.toJava(t)
		if err != nil {
			return heap.Null, err
		}
		t.Fields(ref, interfaceClass).SetRef("parent", parent)
		objects = append(objects, ref)
	}
	return newArray(t, interfaceClass, objects)
}

// toJava makes a NetworkInterface, or null of nil.
func (i *netInterface) toJava(t *java.Env) (heap.Ref, error) {
	if i == nil {
		return heap.Null, nil
	}
	ref, err := t.New(interfaceClass, "()V")
	if err != nil {
		return heap.Null, err
	}
	name, err := t.NewString(i.name)
	if err != nil {
		return heap.Null, err
	}
	aliases, err := i.aliases.toJava(t, ref)
	if err != nil {
		return heap.Null, err
	}
	o := t.Fields(ref, interfaceClass)
	o.SetRef("name", name)
	o.SetRef("displayName", name)
	o.SetInt("index", i.index)
	o.SetBool("virtual", strings.Contains(i.name, ":"))
	o.SetRef("childs", aliases)
	return ref, i.storeBindings(t, ref)
}

func (i *netInterface) storeBindings(t *java.Env, owner heap.Ref) error {
	var addresses, bindings []heap.Ref
	for _, b := range i.bindings {
		address, err := inet.NewAddress(t, b.Endpoint, heap.Null)
		if err != nil {
			return err
		}
		if b.Scope != 0 {
			holder := inet.Holder6(t, address)
			holder.SetRef("scope_ifname", owner)
			holder.SetBool("scope_ifname_set", true)
		}
		binding, err := b.toJava(t, address)
		if err != nil {
			return err
		}
		addresses, bindings = append(addresses, address), append(bindings, binding)
	}
	addressArray, err := newArray(t, "java/net/InetAddress", addresses)
	if err != nil {
		return err
	}
	bindingArray, err := newArray(t, "java/net/InterfaceAddress", bindings)
	o := t.Fields(owner, interfaceClass)
	o.SetRef("addrs", addressArray)
	o.SetRef("bindings", bindingArray)
	return err
}

// toJava makes an InterfaceAddress.
func (b binding) toJava(t *java.Env, address heap.Ref) (heap.Ref, error) {
	ref, err := t.New("java/net/InterfaceAddress", "()V")
	if err != nil {
		return heap.Null, err
	}
	o := t.Fields(ref, "java/net/InterfaceAddress")
	o.SetRef("address", address)
	o.SetInt("maskLength", int32(b.prefix))
	if !b.broadcast.IsValid() {
		return ref, nil
	}
	broadcast, err := inet.NewAddress(t, socket.Endpoint{IP: b.broadcast}, heap.Null)
	o.SetRef("broadcast", broadcast)
	return ref, err
}

func queryNamed(t *java.Env, name heap.Ref, request uint, what string) (*unix.Ifreq, error) {
	answer, err := query(t.GoString(name), request)
	return answer, inet.FailureIn(inet.Exception, err, what+" failed")
}

func hasFlags(flags uint16) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		name := a[0].Ref()
		answer, err := queryNamed(t, name, unix.SIOCGIFFLAGS, "getFlags()")
		return heap.Bool(err == nil && answer.Uint16()&flags == flags), err
	}
}

func maximumTransmissionUnit(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	answer, err := queryNamed(t, name, unix.SIOCGIFMTU, "ioctl(SIOCGIFMTU)")
	if err != nil {
		return heap.Void, err
	}
	return heap.Int(int32(answer.Uint32())), nil
}

// hardwareAddress returns null for an address of zeros, such as that of the loopback interface.
func hardwareAddress(t *java.Env, a java.Args) (heap.Value, error) {
	interfaceName := a[1].Ref()
	answer, err := queryNamed(t, interfaceName, unix.SIOCGIFHWADDR, "ioctl(SIOCGIFHWADDR)")
	if err != nil {
		return heap.Void, err
	}
	// Ifreq has no accessor for this member of the union.
	address := (*struct {
		name   [unix.IFNAMSIZ]byte
		family uint16
		bytes  [6]byte
	})(unsafe.Pointer(answer)).bytes[:]
	if slices.Max(address) == 0 {
		return heap.Null.Value(), nil
	}
	return native.Object(t.NewBytes(address))
}
