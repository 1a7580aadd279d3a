package intrinsic

import (
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jdk"
	"gojava/internal/thread"
)

// An Access is a method of Unsafe whose arguments are an object or null, an offset, and any values.
type Access struct {
	Op       AccessOp
	Kind     classfile.Kind
	Absolute bool // It takes no object.
}

// An AccessOp is what an Access does.
type AccessOp uint8

// The accesses. The compiler's reads and plain writes are ordered enough on amd64 to acquire and release.
const (
	Get AccessOp = iota + 1
	Put
	PutVolatile
	GetAndAdd
	CompareAndSet
)

// Values returns how many arguments follow the offset.
func (op AccessOp) Values() ir.Reg {
	return [...]ir.Reg{Put: 1, PutVolatile: 1, GetAndAdd: 1, CompareAndSet: 2}[op]
}

// IsOrdered reports whether an access acquires or releases, so that no other may be moved across it.
func (r *Row) IsOrdered() bool {
	name, _, _ := strings.Cut(r.Method, "(")
	return r.Access.Op > Put || slices.ContainsFunc([]string{"Volatile", "Acquire", "Release", "Ordered"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// An unsafeType is a type as the names of Unsafe's methods have it, with the IDs of the accesses that the interpreter has.
type unsafeType struct {
	word, descriptor                              string
	get, getVolatile, put, putVolatile, add, swap ID
}

func (u unsafeType) row(name string, op AccessOp, id ID) Row {
	const location = "(Ljava/lang/Object;J"
	var method string
	d := u.descriptor
	switch op {
	case Get:
		method = name + location + ")" + d
	case GetAndAdd:
		method = name + location + d + ")" + d
	case CompareAndSet:
		method = name + location + d + d + ")Z"
	default:
		method = name + location + d + ")V"
	}
	return Row{Method: method, ID: id, Access: Access{Op: op, Kind: classfile.KindOf(d)}}
}

// release returns the row of a store that is ordered after earlier accesses only.
func (u unsafeType) release(name string) Row {
	if heap.WeaklyOrdered {
		return u.row(name, PutVolatile, u.putVolatile)
	}
	return u.row(name, Put, u.put)
}

func (u unsafeType) absolute() []Row {
	kind := classfile.KindOf(u.descriptor)
	return []Row{
		{Method: "get" + u.word + "(J)" + u.descriptor, Access: Access{Get, kind, true}},
		{Method: "put" + u.word + "(J" + u.descriptor + ")V", Access: Access{Put, kind, true}},
	}
}

// unsafeRows has none in a race build, where the natives tell the detector what synchronises.
func unsafeRows(release jdk.Release) []group {
	if thread.Race {
		return nil
	}
	char, short := unsafeType{word: "Char", descriptor: "C"}, unsafeType{word: "Short", descriptor: "S"}
	integer := unsafeType{"Int", "I", Get32, GetVolatile32, Put32, None, Add32, Swap32}
	long := unsafeType{"Long", "J", Get64, GetVolatile64, Put64, None, Add64, Swap64}
	reference := unsafeType{release.UnsafeReferenceWord(), "Ljava/lang/Object;", Get32, GetVolatile32, PutReference, PutVolatileRef, None, SwapRef}
	numbers := []unsafeType{{word: "Byte", descriptor: "B"}, {word: "Float", descriptor: "F"}, {word: "Double", descriptor: "D"}, char, short, integer, long}

	oneWay := Nothing
	if heap.WeaklyOrdered {
		oneWay = Fence
	}
	rows := append(make([]Row, 0, 80),
		Row{Method: "fullFence()V", ID: Fence}, Row{Method: "loadFence()V", ID: oneWay}, Row{Method: "storeFence()V", ID: oneWay},
		integer.row("getAndAddInt", GetAndAdd, integer.add), long.row("getAndAddLong", GetAndAdd, long.add))
	rows = append(rows,
		Row{Method: "allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;", ID: NewInstance},
		Row{Method: "copyMemory(Ljava/lang/Object;JLjava/lang/Object;JJ)V", ID: CopyMemory},
		Row{Method: "setMemory(Ljava/lang/Object;JJB)V", ID: SetMemory},
		Row{Method: "getBoolean(Ljava/lang/Object;J)Z", ID: GetBoolean}, Row{Method: "getBooleanVolatile(Ljava/lang/Object;J)Z", ID: GetBoolean},
		Row{Method: "putBoolean(Ljava/lang/Object;JZ)V", ID: PutBoolean}, Row{Method: "putBooleanVolatile(Ljava/lang/Object;JZ)V", ID: PutBoolean})
	for _, u := range append(numbers, reference) {
		rows = append(rows, u.row("get"+u.word, Get, u.get), u.row("get"+u.word+"Volatile", Get, u.getVolatile),
			u.row("put"+u.word, Put, u.put), u.row("put"+u.word+"Volatile", PutVolatile, u.putVolatile))
	}
	atomics := [...]unsafeType{integer, long, reference}

	if !release.HasInternalUnsafe() {
		for _, u := range atomics {
			rows = append(rows, u.row("compareAndSwap"+u.word, CompareAndSet, u.swap), u.release("putOrdered"+u.word))
		}
		for _, u := range append(numbers, unsafeType{word: "Address", descriptor: "J"}) {
			rows = append(rows, u.absolute()...)
		}
		return []group{{"sun/misc/Unsafe", rows}}
	}
	rows = append(rows, Row{Method: "storeStoreFence()V", ID: oneWay})
	for _, u := range atomics {
		rows = append(rows, u.row("compareAndSet"+u.word, CompareAndSet, u.swap), u.row("weakCompareAndSet"+u.word, CompareAndSet, u.swap),
			u.row("get"+u.word+"Acquire", Get, u.getVolatile), u.release("put"+u.word+"Release"),
			Row{Method: "compareAndExchange" + u.word + "(Ljava/lang/Object;J" + u.descriptor + u.descriptor + ")" + u.descriptor, ID: CompareAndExchange})
	}
	for _, u := range [...]unsafeType{char, short, integer, long} {
		rows = append(rows, u.row("get"+u.word+"Unaligned", Get, None), u.row("put"+u.word+"Unaligned", Put, None))
	}
	return []group{{"jdk/internal/misc/Unsafe", rows}} // sun.misc.Unsafe only passes calls on, and may warn.
}
