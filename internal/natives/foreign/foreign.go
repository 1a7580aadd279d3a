// Package foreign is the VM's side of the foreign function API: jdk.internal.foreign.abi.
//
// The class library knows the calling conventions. It breaks a C function's arguments into primitive
// values, and gives a VMStorage for each. For ldiv_t ldiv(long, long) on amd64 it asks for:
//
//	type       (long,          long,           long, long)void
//	arguments   return buffer, target address, rdi,  rsi
//	results     rax, rdx
//
// What is left for the VM is to move the values and make the call. A single result is the method's
// own, and several go to the return buffer. An upcall is the same in reverse.
package foreign

import (
	"sync"

	"gojava/internal/class"
	"gojava/internal/class/ccall"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

const abiPackage = "jdk/internal/foreign/abi/"

// A linker has the stubs of one VM.
type linker struct {
	host       *native.Host
	convention convention

	downcalls sync.Map // From the text of a descriptor and a plan to its *class.Method.
	methods   native.Handles[class.Method]
	upcalls   sync.Map // From a stub's c.Pointer to its *jni.Upcall.
}

// Tables returns the natives of this area.
func Tables(host *native.Host) []native.Table {
	const (
		storages = "[L" + abiPackage + "VMStorage;"
		abi      = "L" + abiPackage + "ABIDescriptor;"
		handle   = "Ljava/lang/invoke/MethodHandle;"
	)
	l := &linker{host: host, convention: hostConvention()}
	return []native.Table{
		{Class: "java/lang/foreign/Linker", Since: 21, Hooks: []native.Hook{
			{Method: "nativeLinker()Ljava/lang/foreign/Linker;", Func: refuseIfStatic},
		}},
		{Class: "jdk/internal/loader/RawNativeLibraries", Since: 21, Methods: []native.Method{
			{Method: "load0(L" + rawLibraryClass + ";Ljava/lang/String;)Z", Func: l.openLibrary},
			{Method: "unload0(Ljava/lang/String;J)V", Func: l.closeLibrary},
		}},
		{Class: "jdk/internal/vm/ForeignLinkerSupport", Since: 21, Methods: []native.Method{
			{Method: "isSupported0()Z", Func: native.Constant(heap.Bool(c.Available))},
		}},
		{Class: abiPackage + "NativeEntryPoint", Since: 21, Methods: []native.Method{
			{Method: "makeDowncallStub(Ljava/lang/invoke/MethodType;" + abi + storages + storages + "ZIZ)J", Func: l.makeDowncallStub},
			{Method: "freeDowncallStub0(J)Z", Func: l.freeDowncallStub},
		}},
		{Class: "java/lang/invoke/NativeMethodHandle", Since: 21, Hooks: []native.Hook{
			{Method: "make(L" + abiPackage + "NativeEntryPoint;)" + handle, Func: l.makeHandle},
		}},
		{Class: abiPackage + "UpcallLinker", Since: 21, Methods: []native.Method{
			{Method: "makeUpcallStub(" + handle + abi + "L" + abiPackage + "UpcallLinker$CallRegs;ZJ)J", Func: l.makeUpcallStub},
		}},
		{Class: abiPackage + "UpcallStubs", Since: 17, Methods: []native.Method{
			{Method: "freeUpcallStub0(J)Z", Func: l.freeUpcallStub},
		}},
	}
}

// refuseIfStatic names the cause, where the library would blame the platform.
func refuseIfStatic(*java.Env, java.Args) (heap.Value, bool, error) {
	if c.Available {
		return heap.Void, false, nil
	}
	return heap.Void, true, throw.New(throw.UnsupportedOperationException, c.ErrStatic.Error())
}

// arrange decodes a method's descriptor and two arrays of VMStorage. The library has widened small
// integers, so each value is an int, a long, a float, a double, or the array of a heap segment.
func (l *linker) arrange(t *java.Env, descriptor string, arguments, results heap.Ref) (*ccall.Plan, error) {
	plan := &ccall.Plan{Result: classfile.KindOf(classfile.ReturnType(descriptor))}
	for parameter := range classfile.Parameters(descriptor) {
		plan.Parameters = append(plan.Parameters, classfile.KindOf(parameter))
	}
	locations, err := l.convention.locateAll(t, arguments, l.convention.arguments)
	if err != nil {
		return nil, err
	}
	for _, at := range locations {
		plan.Add(at)
	}
	plan.Results, err = l.convention.locateAll(t, results, l.convention.results)
	return plan, err
}

// toC returns the content of a register. An int is extended, as some compilers count on that.
func toC(kind classfile.Kind, v heap.Value) uint64 {
	if kind == classfile.Int {
		return uint64(v.Int())
	}
	return uint64(v)
}

// fromC drops the bits of a register that C leaves undefined.
func fromC(kind classfile.Kind, word uint64) heap.Value {
	if kind == classfile.Long || kind == classfile.Double {
		return heap.Value(word)
	}
	return heap.Value(uint32(word))
}
