// Package jfr has the natives that reading a flight recording needs, as the jfr tool and RecordingFile do.
//
// gojava does not record. The library learns that from JVM.isAvailable, by whether the call throws and
// not by its result, so that method stays unbound, with all those that only a recorder would reach.
package jfr

import (
	"hash/fnv"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

// Tables returns the natives of this area.
func Tables(*native.Host) []native.Table {
	return []native.Table{{Class: "jdk/jfr/internal/JVM", Methods: []native.Method{
		{Method: "getTypeId(Ljava/lang/Class;)J", Func: typeIDOfClass, NoReceiver: true},
		{Method: "getTypeId(Ljava/lang/String;)J", Func: typeIDOfName, NoReceiver: true, Since: 17},
		{Method: "isProduct()Z", Func: native.Constant(heap.Bool(true)), Since: 25},
		{Method: "shouldLog(I)Z", Func: native.Constant(heap.Bool(false)), Until: 8},
		{Method: "subscribeLogLevel(Ljdk/jfr/internal/LogTag;I)V", Func: native.Nothing}, // The tag stays off.

		// The class's initialiser gives the recorder its defaults.
		{Method: "setDumpPath(Ljava/lang/String;)V", Func: native.Nothing, Since: 21},
		{Method: "setFileNotification(J)V", Func: native.Nothing},
		{Method: "setGlobalBufferCount(J)V", Func: native.Nothing},
		{Method: "setGlobalBufferSize(J)V", Func: native.Nothing},
		{Method: "setMemorySize(J)V", Func: native.Nothing},
		{Method: "setSampleThreads(Z)V", Func: native.Nothing, Until: 17},
		{Method: "setStackDepth(I)V", Func: native.Nothing},
		{Method: "setThreadBufferSize(J)V", Func: native.Nothing},
	}}}
}

func typeIDOfClass(t *java.Env, a java.Args) (heap.Value, error) {
	mirror := a[0].Ref()
	c, err := native.Class(t, mirror)
	if err != nil {
		return heap.Void, err
	}
	return typeID(c.String())
}

func typeIDOfName(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	if name == heap.Null {
		return heap.Void, native.NullPointer()
	}
	return typeID(t.GoString(name))
}

// typeID is far above the IDs in any recording. The library compares the two kinds before it compares
// names, and would take one annotation for another.
func typeID(name string) (heap.Value, error) {
	hash := fnv.New64a()
	_, err := hash.Write([]byte(name))
	return heap.Long(int64(hash.Sum64()>>2 | 1<<62)), err
}
