package foreign

import (
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/class/ccall"
	"gojava/internal/heap"
	"gojava/internal/heap/malloc"
	"gojava/internal/java"
	"gojava/internal/jni"
	"gojava/internal/natives/lang/invoke"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

// An upcall is the body of a C function that calls a method handle.
type upcall struct {
	*ccall.Plan
	target heap.Ref
	memory malloc.Allocator
}

// mostResultBytes is the size of the largest return buffer: four float registers, on arm64.
const mostResultBytes = 4 * ccall.FloatSize

func (l *linker) makeUpcallStub(t *java.Env, a java.Args) (heap.Value, error) {
	target, registers := a[0].Ref(), t.Fields(a[2].Ref(), abiPackage+"UpcallLinker$CallRegs")
	methodType := t.Fields(target, "java/lang/invoke/MethodHandle").Ref("type")
	plan, err := l.arrange(t, invoke.DescriptorOf(t, methodType), registers.Ref("argRegs"), registers.Ref("retRegs"))
	if err != nil {
		return heap.Void, err
	}
	u := &upcall{plan, target, l.host.Allocator}
	stub, err := l.host.JNI.NewUpcall(target, u.run)
	if err != nil {
		return heap.Long(0), nil //nolint:nilerr // The library throws OutOfMemoryError.
	}
	l.upcalls.Store(stub.Address, stub)
	return heap.Long(int64(stub.Address)), nil
}

func (l *linker) freeUpcallStub(_ *java.Env, a java.Args) (heap.Value, error) {
	address := c.Pointer(a[0].Long())
	stub, known := l.upcalls.LoadAndDelete(address)
	if known {
		stub.(*jni.Upcall).Free()
	}
	return heap.Bool(known), nil
}

func (u *upcall) run(t *java.Env, f *c.Frame) error {
	var buffer c.Pointer
	if len(u.Results) > 1 {
		if buffer = c.Pointer(u.memory.Malloc(mostResultBytes)); buffer == 0 {
			return throw.New(throw.OutOfMemoryError, "Failed to allocate the return buffer of an upcall")
		}
		defer u.memory.Free(int64(buffer))
	}
	values := append(make([]heap.Value, 0, 1+len(u.Arguments)), u.target.Value())
	for i, at := range u.Arguments {
		word := uint64(buffer)
		if at.Area != ccall.ReturnBuffer {
			word = *placeOf(at, f, unsafe.Pointer(c.At[byte](f.Stack)))
		}
		values = append(values, fromC(u.Parameters[i], word))
	}
	result, err := t.Call(entryOf(t, u.target), values...)
	if err != nil {
		return err
	}
	if len(u.Results) == 1 {
		*placeOf(u.Results[0], f, nil) = toC(u.Result, result)
		return nil
	}
	next := buffer
	for _, at := range u.Results {
		*placeOf(at, f, nil) = *c.At[uint64](next)
		next += c.Pointer(at.Size())
	}
	return nil
}

// entryOf returns the method that invokeBasic calls, with the handle as its first argument.
func entryOf(t *java.Env, handle heap.Ref) *class.Method {
	form := t.Fields(handle, "java/lang/invoke/MethodHandle").Ref("form")
	return t.Classes.MemberTarget(t.Fields(form, "java/lang/invoke/LambdaForm").Ref("vmentry"))
}
