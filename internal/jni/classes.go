package jni

import (
	"bytes"
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

func byJNI() loader.Why { return loader.Why{Reason: trace.JNI} }

func nullPointer() error { return throw.New(throw.NullPointerException, "") }

// class returns the class that is a function's argument.
func (e *Env) class(a call, i int) *class.Class { return e.Classes.Mirrored(e.object(a, i)) }

func (e *Env) mirror(of *class.Class, err error) (word, error) {
	if of == nil || err != nil {
		return 0, err
	}
	return e.local(of.Mirror, nil)
}

func getVersion(e *Env, _ call) (word, error) { return word(e.Classes.Release.JNIVersion()), nil }

func getJavaVM(e *Env, a call) (word, error) {
	*c.At[c.Pointer](a.pointer(1)) = e.vm.JavaVM()
	return ok, nil
}

func defineClass(e *Env, a call) (word, error) {
	name, owner, data := a.pointer(1).Text(), e.object(a, 2), c.Slice[byte](a.pointer(3), int(max(a.int(4), 0)))
	return e.mirror(e.Define(e.Classes.LoaderOf(owner), loader.Definition{Name: name, Data: bytes.Clone(data)}))
}

func findClass(e *Env, a call) (word, error) {
	name := a.pointer(1).Text()
	if a.pointer(1) == 0 {
		return 0, throw.New(throw.NoClassDefFoundError, "No class name given")
	}
	if strings.HasPrefix(name, "L") && strings.HasSuffix(name, ";") { // HotSpot takes a descriptor too.
		name = name[1 : len(name)-1]
	}
	if strings.Contains(name, ".") {
		return 0, throw.New(throw.NoClassDefFoundError, classfile.ToUTF8(name))
	}
	l, err := e.callersLoader()
	if err != nil {
		return 0, err
	}
	found, err := e.Require(l, name, byJNI())
	if err != nil {
		return 0, err
	}
	return e.mirror(found, e.Initialize(found, byJNI()))
}

// callersLoader returns the loader of the native method that is running, or of the class that is
// loading or unloading a library. With no Java frame it is the system class loader.
func (e *Env) callersLoader() (*class.Loader, error) {
	var caller *class.Class
	for frame := range e.Frames() {
		caller = frame.Method.Class
		break
	}
	if caller == nil {
		system, err := e.CallStatic(class.ClassLoaderClass, "getSystemClassLoader()Ljava/lang/ClassLoader;")
		return e.Classes.LoaderOf(system.Ref()), err
	}
	if !caller.Loader.IsBoot() {
		return caller.Loader, nil
	}
	if getter := caller.DeclaredMethod("getFromClass", "()Ljava/lang/Class;"); getter != nil {
		from, err := e.Call(getter)
		if err != nil || from.Ref() == heap.Null {
			return caller.Loader, err
		}
		caller = e.Classes.Mirrored(from.Ref())
	}
	return caller.Loader, nil
}

func getSuperclass(e *Env, a call) (word, error) {
	if sub := e.class(a, 1); !sub.IsInterface() {
		return e.mirror(sub.Super, nil)
	}
	return 0, nil
}

func isAssignableFrom(e *Env, a call) (word, error) {
	return truth(e.class(a, 1).IsSubtypeOf(e.class(a, 2))), nil
}

func getObjectClass(e *Env, a call) (word, error) {
	return e.mirror(e.Classes.ClassOf(e.object(a, 1)), nil)
}

func isInstanceOf(e *Env, a call) (word, error) {
	object := e.object(a, 1)
	return truth(object == heap.Null || e.class(a, 2).IsInstance(object)), nil
}

func getModule(e *Env, a call) (word, error) {
	module, err := e.CallVirtual(e.object(a, 1), "getModule()Ljava/lang/Module;")
	return e.local(module.Ref(), err)
}

func isVirtualThread(e *Env, a call) (word, error) {
	object := e.object(a, 1)
	return truth(object != heap.Null && e.Classes.ClassOf(object).Ancestor("java/lang/BaseVirtualThread") != nil), nil
}

func (e *Env) instantiate(of *class.Class) (heap.Ref, error) {
	switch {
	case of.IsPrimitive():
		return heap.Null, throw.New(throw.InstantiationException, "")
	case of.IsArray() || of.IsInterface() || of.Flags.Has(classfile.Abstract):
		return heap.Null, throw.New(throw.InstantiationException, of.String())
	case of == e.Classes.Known.Class:
		return heap.Null, throw.New(throw.IllegalAccessException, of.String())
	}
	if err := e.Initialize(of, byJNI()); err != nil {
		return heap.Null, err
	}
	return e.Allocate(of)
}

func allocObject(e *Env, a call) (word, error) { return e.local(e.instantiate(e.class(a, 1))) }

func monitorEnter(e *Env, a call) (word, error) {
	object := e.object(a, 1)
	if object == heap.Null {
		return failed, nullPointer()
	}
	e.monitors = append(e.monitors, object)
	e.Lock(object)
	return ok, nil
}

func monitorExit(e *Env, a call) (word, error) {
	object := e.object(a, 1)
	if object == heap.Null {
		return failed, nullPointer()
	}
	if err := e.Unlock(object); err != nil {
		return failed, throw.New(throw.IllegalMonitorStateException, err.Error())
	}
	if i := slices.Index(e.monitors, object); i >= 0 {
		e.monitors = slices.Delete(e.monitors, i, i+1)
	}
	return ok, nil
}
