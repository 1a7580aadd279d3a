package jni

import (
	"fmt"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader/fault"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

// bind finds a native method's function in the libraries of its class's loader. A failure is not
// remembered, as a library may yet be loaded.
func (vm *VM) bind(t *java.Env, m *class.Method) (c.Pointer, error) {
	var function c.Pointer
	for _, named := range [...]*class.Method{m, vm.Supervisor.Wrapper(m)} {
		if named == nil {
			continue
		}
		short, long := Symbols(named.Class.Name, named.Name, named.Descriptor)
		for _, symbol := range [...]string{short, long} {
			if function == 0 {
				var err error
				if function, err = findNative(t, m, symbol); err != nil {
					return 0, err
				}
			}
		}
	}
	if function == 0 {
		return 0, fault.NoNativeCode(m)
	}
	m.CFunction.Store(uintptr(function))
	return function, nil
}

// findNative asks the class library, which knows the libraries of each loader.
func findNative(t *java.Env, m *class.Method, symbol string) (c.Pointer, error) {
	base, err := t.InitializedClass(class.ClassLoaderClass)
	if err != nil {
		return 0, err
	}
	entry, err := t.NewString(symbol)
	if err != nil {
		return 0, err
	}
	args := []heap.Value{m.Class.Loader.Object.Value(), entry.Value()}
	find := base.DeclaredMethod("findNative", "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J")
	if find == nil {
		find = base.DeclaredMethod("findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J")
	} else { // This one also checks that the class's module may use native code.
		name, err := t.NewModifiedString(m.Name)
		if err != nil {
			return 0, err
		}
		args = []heap.Value{args[0], m.Class.Mirror.Value(), args[1], name.Value()}
	}
	address, err := t.Call(find, args...)
	return c.Pointer(address), err
}

// Symbols returns the two names that a native method's function may have. The long one tells overloads apart.
func Symbols(className, method, descriptor string) (short, long string) {
	short = "Java_" + mangle(className) + "_" + mangle(method)
	return short, short + "__" + mangle(descriptor[1:strings.LastIndexByte(descriptor, ')')])
}

func mangle(name string) string {
	var mangled strings.Builder
	for _, unit := range classfile.DecodeUTF16(name) {
		switch escape := strings.IndexRune("_;[", rune(unit)); {
		case '0' <= unit && unit <= '9', 'a' <= unit && unit <= 'z', 'A' <= unit && unit <= 'Z':
			mangled.WriteByte(byte(unit))
		case unit == '/':
			mangled.WriteByte('_')
		case escape >= 0:
			fmt.Fprintf(&mangled, "_%d", escape+1)
		default:
			fmt.Fprintf(&mangled, "_0%04x", unit)
		}
	}
	return mangled.String()
}

func registerNatives(e *Env, a call) (word, error) {
	type nativeMethod struct{ name, descriptor, function c.Pointer }
	owner := e.class(a, 1)
	for _, row := range c.Slice[nativeMethod](a.pointer(2), int(max(a.int(3), 0))) {
		name, descriptor := row.name.Text(), row.descriptor.Text()
		m := owner.LookupMethod(name, descriptor)
		if m == nil && !hasMethodNamed(owner, name) {
			return failed, throw.Newf(throw.NoSuchMethodError, "Method %v.%s%s not found", owner, name, descriptor)
		}
		if m == nil {
			return failed, throw.Newf(throw.NoSuchMethodError, "Method %s name or signature does not match", owner.MethodName(name, descriptor))
		}
		if !m.IsNative() {
			m = e.vm.Supervisor.Prefixed(m)
			if m == nil {
				return failed, throw.Newf(throw.NoSuchMethodError, "Method %s is not declared as native", owner.MethodName(name, descriptor))
			}
		}
		m.CFunction.Store(uintptr(row.function))
	}
	return ok, nil
}

func unregisterNatives(e *Env, a call) (word, error) {
	for v := e.class(a, 1).Current; v != nil; v = v.Previous {
		for i := range v.Methods {
			v.Methods[i].CFunction.Store(0)
		}
	}
	return ok, nil
}
