package foreign

import (
	"fmt"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/class/ccall"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jni"
	"gojava/internal/loader"
	"gojava/internal/natives/lang/invoke"
	"gojava/internal/sys/c"
	"gojava/internal/trace"
)

const stubName = "call"

// A downcall is the body of a stub: a native method that calls any C function of one arrangement.
type downcall struct {
	*ccall.Plan
	vm *jni.VM
}

// makeDowncallStub reads the return buffer and the captured state from the arrangement. A critical call
// needs nothing more, as objects never move.
func (l *linker) makeDowncallStub(t *java.Env, a java.Args) (heap.Value, error) {
	methodType, arguments, results := a[0].Ref(), a[2].Ref(), a[3].Ref()
	descriptor := invoke.DescriptorOf(t, methodType)
	plan, err := l.arrange(t, descriptor, arguments, results)
	if err != nil {
		return heap.Void, err
	}
	stub, err := l.downcallStub(t, descriptor, plan)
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

func (l *linker) downcallStub(t *java.Env, descriptor string, plan *ccall.Plan) (*class.Method, error) {
	key := fmt.Sprint(descriptor, *plan)
	if known, ok := l.downcalls.Load(key); ok {
		return known.(*class.Method), nil
	}
	file := writer.New(abiPackage+"Downcall", classfile.ObjectClass)
	file.Method(classfile.Static|classfile.Native, stubName, descriptor)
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
	code, err := t.Executable(&defined.Methods[0])
	if err != nil {
		return nil, err
	}
	code.SetCCall(plan)
	d := &downcall{plan, &l.host.JNI}
	t.Bind(&defined.Methods[0], d.call)
	l.downcalls.Store(key, &defined.Methods[0])
	return &defined.Methods[0], nil
}

// makeHandle gives a direct handle to the stub, in place of one that goes through linkToNative. So to
// the interpreter and the compilers a downcall is a native method like any other.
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
	env := jni.TakenOver(t)
	if env != nil {
		env.Finish()
	} else {
		var err error
		if env, err = d.vm.Enter(t); err != nil {
			return heap.Void, err
		}
		env.Invoke(d.pass(t, values, &env.C.Frame))
	}
	defer env.Leave()
	return d.result(t, values, env.C), nil
}

// word returns an argument as C takes it.
func (d *downcall) word(t *java.Env, values java.Args, i int) uint64 {
	if d.Parameters[i] == classfile.Reference {
		return segmentAddress(t, values[i].Ref(), values[i+1].Long())
	}
	return toC(d.Parameters[i], values[i])
}

// pass puts the arguments in registers, and returns the function and those that go on the stack.
func (d *downcall) pass(t *java.Env, values java.Args, f *c.Frame) (function c.Pointer, stack []uint64) {
	stack = make([]uint64, d.StackWords)
	for i, at := range d.Arguments {
		switch at.Area {
		case ccall.TargetAddress:
			function = c.Pointer(d.word(t, values, i))
		case ccall.ReturnBuffer, ccall.CapturedState, ccall.BaseOffset:
		default:
			*placeOf(at, f, unsafe.Pointer(unsafe.SliceData(stack))) = d.word(t, values, i)
		}
	}
	return function, stack
}

// result stores errno and the results where the arguments say, and returns the method's own.
func (d *downcall) result(t *java.Env, values java.Args, thread *c.Thread) heap.Value {
	for i, at := range d.Arguments {
		switch at.Area {
		case ccall.CapturedState: // Linux has no other state to capture.
			*c.At[int32](c.Pointer(d.word(t, values, i))) = int32(thread.Errno())
		case ccall.ReturnBuffer:
			next := c.Pointer(d.word(t, values, i))
			for _, result := range d.Results {
				*c.At[uint64](next) = *placeOf(result, &thread.Frame, nil)
				next += c.Pointer(result.Size())
			}
		}
	}
	if len(d.Results) != 1 {
		return heap.Void
	}
	return fromC(d.Result, *placeOf(d.Results[0], &thread.Frame, nil))
}

// segmentAddress is given a base and an offset as Unsafe takes them: a native segment has no base.
func segmentAddress(t *java.Env, base heap.Ref, offset int64) uint64 {
	if base == heap.Null {
		return uint64(offset)
	}
	return uint64(uintptr(t.Heap.Pointer(base, 0))) + uint64(offset)
}
