// Package misc holds the natives of jdk.internal.misc and sun.misc: Unsafe, and others that hand raw
// memory to the library.
//
// A location is an object and a byte offset in it, or null and an absolute address. The base of a
// static field is its Class object. As in HotSpot, nothing checks that a location is what it is used as.
package misc

import (
	"os"
	"slices"

	"gojava/internal/heap"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

const addressSize = 8

// Tables returns the natives of Unsafe, ScopedMemoryAccess and Perf.
func Tables(host *native.Host) []native.Table {
	m := memory{host}
	return append(perfTables(host),
		native.Table{Class: "sun/misc/Unsafe", Until: 8, Methods: slices.Concat(common(m), accessors(), addressAccessors(), oldMethods(m))},
		native.Table{Class: "jdk/internal/misc/Unsafe", Since: 11, Methods: slices.Concat(common(m), accessors(), referenceAccessors(), newMethods(m))},
		native.Table{Class: "jdk/internal/misc/ScopedMemoryAccess", Since: 17, Methods: []native.Method{
			{Method: "closeScope0(Ljdk/internal/misc/ScopedMemoryAccess$Scope;Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z", Func: m.closeScope, Until: 17},
			{Method: "closeScope0(Ljdk/internal/foreign/MemorySessionImpl;)Z", Func: m.closeScope, Since: 21, Until: 21},
			{Method: "closeScope0(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V", Func: m.closeScope, Since: 25},
		}},
		native.Table{Class: "java/util/concurrent/atomic/AtomicLong", Until: 21, Methods: []native.Method{
			{Method: "VMSupportsCS8()Z", Func: native.Constant(heap.Bool(true))},
		}},
		native.Table{Class: "java/nio/Bits", Until: 8, Methods: []native.Method{
			{Method: "copySwapMemory0(Ljava/lang/Object;JLjava/lang/Object;JJJ)V", Func: copySwapMemory},
		}},
		native.Table{Class: "java/lang/reflect/Proxy", Until: 8, Methods: []native.Method{
			{Method: "defineClass0(Ljava/lang/ClassLoader;Ljava/lang/String;[BII)Ljava/lang/Class;", Func: defineProxy},
		}},
	)
}

func common(m memory) []native.Method {
	return []native.Method{
		{Method: "allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;", Func: allocateInstance},
		{Method: "throwException(Ljava/lang/Throwable;)V", Func: throwException},
		{Method: "pageSize()I", Func: native.Constant(heap.Int(int32(os.Getpagesize()))), Until: 11},
		{Method: "park(ZJ)V", Func: park},
		{Method: "unpark(Ljava/lang/Object;)V", Func: m.unpark},
		{Method: "loadFence()V", Func: fence, Until: 17},
		{Method: "storeFence()V", Func: fence, Until: 17},
		{Method: "fullFence()V", Func: fence},
	}
}

// oldMethods are those of JDK 8, which check their own arguments.
func oldMethods(m memory) []native.Method {
	return []native.Method{
		{Method: "compareAndSwapInt(Ljava/lang/Object;JII)Z", Func: compareAndSet[uint32]},
		{Method: "compareAndSwapLong(Ljava/lang/Object;JJJ)Z", Func: compareAndSet[uint64]},
		{Method: "compareAndSwapObject(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z", Func: remembering(compareAndSet[uint32])},
		{Method: "putOrderedInt(Ljava/lang/Object;JI)V", Func: putVolatile[uint32]},
		{Method: "putOrderedLong(Ljava/lang/Object;JJ)V", Func: putVolatile[uint64]},
		{Method: "putOrderedObject(Ljava/lang/Object;JLjava/lang/Object;)V", Func: remembering(putVolatile[uint32])},
		{Method: "allocateMemory(J)J", Func: m.allocateOrThrow},
		{Method: "reallocateMemory(JJ)J", Func: m.reallocateOrThrow},
		{Method: "freeMemory(J)V", Func: m.free},
		{Method: "setMemory(Ljava/lang/Object;JJB)V", Func: setMemory},
		{Method: "copyMemory(Ljava/lang/Object;JLjava/lang/Object;JJ)V", Func: copyMemory},
		{Method: "objectFieldOffset(Ljava/lang/reflect/Field;)J", Func: objectFieldOffset},
		{Method: "staticFieldOffset(Ljava/lang/reflect/Field;)J", Func: staticFieldOffset},
		{Method: "staticFieldBase(Ljava/lang/reflect/Field;)Ljava/lang/Object;", Func: staticFieldBase},
		{Method: "shouldBeInitialized(Ljava/lang/Class;)Z", Func: shouldBeInitialized},
		{Method: "ensureClassInitialized(Ljava/lang/Class;)V", Func: ensureClassInitialized},
		{Method: "arrayBaseOffset(Ljava/lang/Class;)I", Func: arrayBaseOffset},
		{Method: "arrayIndexScale(Ljava/lang/Class;)I", Func: arrayIndexScale},
		{Method: "addressSize()I", Func: native.Constant(heap.Int(addressSize))},
		{Method: "defineClass(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;", Func: defineClass},
		{Method: "defineAnonymousClass(Ljava/lang/Class;[B[Ljava/lang/Object;)Ljava/lang/Class;", Func: defineAnonymousClass},
		{Method: "monitorEnter(Ljava/lang/Object;)V", Func: monitorEnter},
		{Method: "monitorExit(Ljava/lang/Object;)V", Func: monitorExit},
		{Method: "tryMonitorEnter(Ljava/lang/Object;)Z", Func: m.tryMonitorEnter},
		{Method: "getLoadAverage([DI)I", Func: loadAverage},
	}
}

func newMethods(m memory) []native.Method {
	const exchange = "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)"
	noWriteback := native.Unsupported(throw.UnsupportedOperationException, "writebackMemory not enabled!")
	return []native.Method{
		{Method: "compareAndSetInt(Ljava/lang/Object;JII)Z", Func: compareAndSet[uint32]},
		{Method: "compareAndSetLong(Ljava/lang/Object;JJJ)Z", Func: compareAndSet[uint64]},
		{Method: "compareAndSetObject" + exchange + "Z", Func: remembering(compareAndSet[uint32]), Until: 11},
		{Method: "compareAndSetReference" + exchange + "Z", Func: remembering(compareAndSet[uint32]), Since: 17},
		{Method: "compareAndExchangeInt(Ljava/lang/Object;JII)I", Func: compareAndExchange[uint32]},
		{Method: "compareAndExchangeLong(Ljava/lang/Object;JJJ)J", Func: compareAndExchange[uint64]},
		{Method: "compareAndExchangeObject" + exchange + "Ljava/lang/Object;", Func: remembering(compareAndExchange[uint32]), Until: 11},
		{Method: "compareAndExchangeReference" + exchange + "Ljava/lang/Object;", Func: remembering(compareAndExchange[uint32]), Since: 17},
		{Method: "getUncompressedObject(J)Ljava/lang/Object;", Func: native.Unsupported(throw.UnsupportedOperationException, "gojava keeps no references in native memory")},
		{Method: "allocateMemory0(J)J", Func: m.allocate},
		{Method: "reallocateMemory0(JJ)J", Func: m.reallocate},
		{Method: "freeMemory0(J)V", Func: m.free},
		{Method: "setMemory0(Ljava/lang/Object;JJB)V", Func: setMemory},
		{Method: "copyMemory0(Ljava/lang/Object;JLjava/lang/Object;JJ)V", Func: copyMemory},
		{Method: "copySwapMemory0(Ljava/lang/Object;JLjava/lang/Object;JJJ)V", Func: copySwapMemory, NoReceiver: true},
		{Method: "writeback0(J)V", Func: noWriteback, Since: 17},
		{Method: "writebackPreSync0()V", Func: noWriteback, Since: 17},
		{Method: "writebackPostSync0()V", Func: noWriteback, Since: 17},
		{Method: "objectFieldOffset0(Ljava/lang/reflect/Field;)J", Func: objectFieldOffset},
		{Method: "objectFieldOffset1(Ljava/lang/Class;Ljava/lang/String;)J", Func: namedFieldOffset},
		{Method: "staticFieldOffset0(Ljava/lang/reflect/Field;)J", Func: staticFieldOffset},
		{Method: "staticFieldBase0(Ljava/lang/reflect/Field;)Ljava/lang/Object;", Func: staticFieldBase},
		{Method: "shouldBeInitialized0(Ljava/lang/Class;)Z", Func: shouldBeInitialized},
		{Method: "ensureClassInitialized0(Ljava/lang/Class;)V", Func: ensureClassInitialized},
		{Method: "arrayBaseOffset0(Ljava/lang/Class;)I", Func: arrayBaseOffset},
		{Method: "arrayIndexScale0(Ljava/lang/Class;)I", Func: arrayIndexScale},
		{Method: "addressSize0()I", Func: native.Constant(heap.Int(addressSize)), Until: 11},
		{Method: "unalignedAccess0()Z", Func: native.Constant(heap.Bool(true)), Until: 11},
		{Method: "isBigEndian0()Z", Func: native.Constant(heap.Bool(false)), Until: 11},
		{Method: "defineClass0(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;", Func: defineClass},
		{Method: "defineAnonymousClass0(Ljava/lang/Class;[B[Ljava/lang/Object;)Ljava/lang/Class;", Func: defineAnonymousClass, Until: 11},
		{Method: "getLoadAverage0([DI)I", Func: loadAverage},
	}
}
