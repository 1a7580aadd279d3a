package foreign

import (
	"fmt"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jni"
	"gojava/internal/loader"
	"gojava/internal/sys/c"
	"gojava/internal/trace"
)

const stubName = "call"

// A downcall is the body of a stub: a native method that calls any C function of one arrangement.
type downcall struct {
	arrangement
	vm         *jni.VM
	stackWords int
}

// makeDowncallStub reads the return buffer and the captured state from the arrangement. A critical call
// needs nothing more, as objects never move.
func (l *linker) makeDowncallStub(t *java.Env, a java.Args) (heap.Value, error) {
	methodType, arguments, results := a[0].Ref(), a[2].Ref(), a[3].Ref()
	arranged, err := l.arrange(t, methodType, arguments, results)
	if err != nil {
		return heap.Void, err
	}
	stub, err := l.downcallStub(t, arranged)
	if err != nil {
		return heap.Void, err
	}
	return heap.Long(l.methods.Add(stub)), nil
}

// freeDowncallStub keeps the method, for the next stub of its arrangement.
func (l *linker) freeDowncallStub(_ *java.Env, a java.Args) (heap.Value, error) {
	stub := a[0].Long()
	return heap.Bool(l.methods.Remove(stub) != nil), nil
}

func (l *linker) downcallStub(t *java.Env, arranged arrangement) (*class.Method, error) {
	key := fmt.Sprint(arranged)
	if known, ok := l.downcalls.Load(key); ok {
		return known.(*class.Method), nil
	}
	file := writer.New(abiPackage+"Downcall", classfile.ObjectClass)
	file.Method(classfile.Static|classfile.Native, stubName, arranged.descriptor)
	data, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	defined, err := t.Define(t.Classes.Boot, loader.Definition{Data: data, Hidden: true, Trusted: true, Source: "gojava"})
	if err != nil {
		return nil, err
	}
	if err := t.KeepWith(t.Classes.Known.Object, defined.Mirror); err != nil {
		return nil, err
	}
	if err := t.Initialize(defined, loader.Why{Reason: trace.MethodHandle}); err != nil {
		return nil, err
	}
	d := &downcall{arrangement: arranged, vm: &l.host.JNI}
	for _, at := range arranged.arguments {
		if at.area == stackBytes {
			d.stackWords = max(d.stackWords, at.index/8+1)
		}
	}
	t.Bind(&defined.Methods[0], d.call)
	l.downcalls.Store(key, &defined.Methods[0])
	return &defined.Methods[0], nil
}

// makeHandle gives a direct handle to the stub, in place of one that goes through linkToNative. So the
// interpreter and the compilers need know nothing of downcalls.
func (l *linker) makeHandle(t *java.Env, a java.Args) (heap.Value, bool, error) {
	entryPoint := t.Fields(a[0].Ref(), abiPackage+"NativeEntryPoint")
	stub := l.methods.Get(entryPoint.Long("downcallStubAddress"))
	lookups, err := t.Statics("java/lang/invoke/MethodHandles$Lookup")
	if err != nil {
		return heap.Void, true, err
	}
	name, err := t.NewString(stubName)
	if err != nil {
		return heap.Void, true, err
	}
	handle, err := t.CallVirtual(lookups.Ref("IMPL_LOOKUP"),
		"findStatic(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/MethodHandle;",
		stub.Class.Mirror.Value(), name.Value(), entryPoint.Ref("methodType").Value())
	return handle, true, err
}

func (d *downcall) call(t *java.Env, values java.Args) (heap.Value, error) {
	env, err := d.vm.Enter(t)
	if err != nil {
		return heap.Void, err
	}
	defer env.Leave()
	thread := env.C
	var function, buffer, state c.Pointer
	stack := make([]uint64, d.stackWords)
	for i, at := range d.arguments {
		word := toC(d.parameters[i], values[i])
		if d.parameters[i] == classfile.Reference {
			word = segmentAddress(t, values[i].Ref(), values[i+1].Long())
		}
		switch at.area {
		case targetAddress:
			function = c.Pointer(word)
		case returnBuffer:
			buffer = c.Pointer(word)
		case capturedState:
			state = c.Pointer(word)
		case baseOffset:
		default:
			*at.in(&thread.Frame, unsafe.Pointer(unsafe.SliceData(stack))) = word
		}
	}
	t.LeaveJava()
	thread.Invoke(function, stack)
	t.EnterJava()
	if state != 0 {
		*c.At[int32](state) = int32(thread.Errno()) // Linux has no other state to capture.
	}
	if len(d.results) == 1 {
		return fromC(d.result, *d.results[0].in(&thread.Frame, nil)), nil
	}
	for _, at := range d.results {
		*c.At[uint64](buffer) = *at.in(&thread.Frame, nil)
		buffer += at.registerSize()
	}
	return heap.Void, nil
}

// segmentAddress is given a base and an offset as Unsafe takes them: a native segment has no base.
func segmentAddress(t *java.Env, base heap.Ref, offset int64) uint64 {
	if base == heap.Null {
		return uint64(offset)
	}
	return uint64(uintptr(t.Heap.Pointer(base, 0))) + uint64(offset)
}
