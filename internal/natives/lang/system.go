package lang

import (
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

func (l *lang) systemTables() []native.Table {
	return []native.Table{
		{Class: "java/lang/System", Methods: []native.Method{
			{Method: "arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V", Func: arraycopy},
			{Method: "identityHashCode(Ljava/lang/Object;)I", Func: identityHash},
			{Method: "currentTimeMillis()J", Func: currentTimeMillis},
			{Method: "nanoTime()J", Func: nanoTime},
			{Method: "initProperties(Ljava/util/Properties;)Ljava/util/Properties;", Func: l.initProperties, Until: 11},
			{Method: "mapLibraryName(Ljava/lang/String;)Ljava/lang/String;", Func: mapLibraryName},
			{Method: "setIn0(Ljava/io/InputStream;)V", Func: setStream("in")},
			{Method: "setOut0(Ljava/io/PrintStream;)V", Func: setStream("out")},
			{Method: "setErr0(Ljava/io/PrintStream;)V", Func: setStream("err")},
		}},
		{Class: "jdk/internal/util/SystemProps$Raw", Since: 17, Methods: []native.Method{
			{Method: "platformProperties()[Ljava/lang/String;", Func: l.platformProperties},
			{Method: "vmProperties()[Ljava/lang/String;", Func: l.vmProperties},
		}},
		{Class: "java/lang/Runtime", Methods: []native.Method{
			{Method: "availableProcessors()I", Func: native.Constant(heap.Int(int32(l.Processors)))},
			{Method: "freeMemory()J", Func: memory(func(s heap.Stats) int64 { return s.Total - s.Used })},
			{Method: "totalMemory()J", Func: memory(func(s heap.Stats) int64 { return s.Total })},
			{Method: "maxMemory()J", Func: memory(func(s heap.Stats) int64 { return s.Max })},
			{Method: "gc()V", Func: l.collectGarbage},
			{Method: "runFinalization0()V", Func: runFinalization, Until: 8},
			{Method: "traceInstructions(Z)V", Func: native.Nothing, Until: 8},
			{Method: "traceMethodCalls(Z)V", Func: native.Nothing, Until: 8},
		}},
		{Class: "java/lang/Shutdown", Methods: []native.Method{
			{Method: "beforeHalt()V", Func: native.Nothing},
			{Method: "halt0(I)V", Func: l.halt},
		}},
		// The class is specified to do nothing where there is no compiler to talk to.
		{Class: "java/lang/Compiler", Until: 8, Methods: []native.Method{
			{Method: "initialize()V", Func: native.Nothing},
			{Method: "enable()V", Func: native.Nothing},
			{Method: "disable()V", Func: native.Nothing},
			{Method: "compileClass(Ljava/lang/Class;)Z", Func: never()},
			{Method: "compileClasses(Ljava/lang/String;)Z", Func: never()},
			{Method: "command(Ljava/lang/Object;)Ljava/lang/Object;", Func: null()},
		}},
	}
}

func mapLibraryName(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	if name == heap.Null {
		return heap.Void, native.NullPointer()
	}
	return native.Object(t.NewString("lib" + t.GoString(name) + ".so"))
}

// setStream assigns one of System's final fields (JLS §17.5.4).
func setStream(field string) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		stream := a[0].Ref()
		system, err := t.Statics("java/lang/System")
		if err == nil {
			system.SetRef(field, stream)
		}
		return heap.Void, err
	}
}

func memory(figure func(heap.Stats) int64) java.Native {
	return func(t *java.Env, _ java.Args) (heap.Value, error) {
		return heap.Long(figure(t.Heap.Stats())), nil
	}
}

func (l *lang) collectGarbage(t *java.Env, _ java.Args) (heap.Value, error) {
	if !l.DisableExplicitGC {
		t.Allocator.Collect(heap.Explicit)
		t.Waiting(l.Threads.Registry.ReturnMemory)
	}
	return heap.Void, nil
}

func runFinalization(t *java.Env, _ java.Args) (heap.Value, error) {
	return t.CallStatic("java/lang/ref/Finalizer", "runFinalization()V")
}

func (l *lang) halt(t *java.Env, a java.Args) (heap.Value, error) {
	status := int(a[0].Int())
	l.VM.Halt(t, status)
	return heap.Void, nil
}
