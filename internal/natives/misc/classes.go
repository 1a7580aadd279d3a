package misc

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// fieldOf returns the field behind a Field object, which must be static or not as asked.
func fieldOf(t *java.Env, reflected heap.Ref, static bool) (*class.Field, error) {
	if reflected == heap.Null {
		return nil, native.NullPointer()
	}
	o := object.FieldsOf(t.Classes, reflected, "java/lang/reflect/Field")
	f := &t.Classes.Mirrored(o.Ref("clazz")).Fields[o.Int("slot")]
	if f.IsStatic() != static {
		return nil, illegalArgument()
	}
	return f, nil
}

func offsetOf(f *class.Field, err error) (heap.Value, error) {
	if err != nil {
		return heap.Void, err
	}
	return heap.Long(int64(f.Offset)), nil
}

func objectFieldOffset(t *java.Env, a java.Args) (heap.Value, error) {
	reflected := a[1].Ref()
	return offsetOf(fieldOf(t, reflected, false))
}

func staticFieldOffset(t *java.Env, a java.Args) (heap.Value, error) {
	reflected := a[1].Ref()
	f, err := fieldOf(t, reflected, true)
	if err == nil && f.Flags.Has(classfile.Final) && !isForReading(t, reflected) {
		t.Reassign(f)
	}
	return offsetOf(f, err)
}

// isForReading reports whether reflection is asking for a field's offset, and knows the field to be
// final. Programs clear that modifier in the Field object in order to write.
func isForReading(t *java.Env, reflected heap.Ref) bool {
	if !classfile.Flags(t.Fields(reflected, "java/lang/reflect/Field").Int("modifiers")).Has(classfile.Final) {
		return false
	}
	for f := range t.Frames() {
		if caller := f.Method.Class; !strings.HasSuffix(caller.Name, "/misc/Unsafe") {
			return caller.Package == t.Classes.Release.ReflectionPackage()
		}
	}
	return false
}

func namedFieldOffset(t *java.Env, a java.Args) (heap.Value, error) {
	mirror, name := a[1].Ref(), a[2].Ref()
	f := t.Classes.Mirrored(mirror).DeclaredField(t.ModifiedString(name), "")
	if f == nil || f.Injected {
		return heap.Void, throw.New(throw.InternalError, "")
	}
	return offsetOf(f, nil)
}

func staticFieldBase(t *java.Env, a java.Args) (heap.Value, error) {
	reflected := a[1].Ref()
	f, err := fieldOf(t, reflected, true)
	if err != nil {
		return heap.Void, err
	}
	return f.Class.Mirror.Value(), nil
}

func shouldBeInitialized(t *java.Env, a java.Args) (heap.Value, error) {
	mirror := a[1].Ref()
	c, err := native.Class(t, mirror)
	return heap.Bool(err == nil && !c.IsInitialized()), err
}

func ensureClassInitialized(t *java.Env, a java.Args) (heap.Value, error) {
	mirror := a[1].Ref()
	c, err := native.Class(t, mirror)
	if err != nil {
		return heap.Void, err
	}
	return heap.Void, t.Initialize(c, loader.Why{Reason: trace.Reflection})
}

func arrayBaseOffset(t *java.Env, a java.Args) (heap.Value, error) {
	_, err := arrayIndexScale(t, a)
	return heap.Int(heap.ElementsOffset), err
}

func arrayIndexScale(t *java.Env, a java.Args) (heap.Value, error) {
	mirror := a[1].Ref()
	c, err := native.Class(t, mirror)
	switch {
	case err != nil:
		return heap.Void, err
	case !c.IsArray(): // HotSpot means to throw this, but there is no such class.
		return heap.Void, throw.New(throw.NoClassDefFoundError, "java/lang/InvalidClassException")
	}
	return heap.Int(1 << c.Shape().ElementShift), nil
}

func allocateInstance(t *java.Env, a java.Args) (heap.Value, error) {
	mirror := a[1].Ref()
	c, err := native.Class(t, mirror)
	switch {
	case err != nil:
		return heap.Void, err
	case c.IsPrimitive():
		return heap.Void, throw.New(throw.InstantiationException, "")
	case c.Flags.Has(classfile.Abstract | classfile.Interface):
		return heap.Void, throw.New(throw.InstantiationException, c.String())
	case c == t.Classes.Known.Class:
		return heap.Void, throw.New(throw.IllegalAccessException, c.String())
	}
	if err := t.Initialize(c, loader.Why{Reason: trace.Reflection}); err != nil {
		return heap.Void, err
	}
	return native.Object(t.Allocate(c))
}

func defineClass(t *java.Env, a java.Args) (heap.Value, error) {
	classLoader, domain := a[5].Ref(), a[6].Ref()
	return defineNamed(t, a[1:5], classLoader, domain)
}

func defineProxy(t *java.Env, a java.Args) (heap.Value, error) {
	classLoader := a[0].Ref()
	return defineNamed(t, a[1:5], classLoader, heap.Null)
}

// defineNamed defines a class from the arguments (name, bytes, offset, length).
func defineNamed(t *java.Env, a java.Args, classLoader, domain heap.Ref) (heap.Value, error) {
	name, array, offset, length := a[0].Ref(), a[1].Ref(), int(a[2].Int()), int(a[3].Int())
	if array == heap.Null {
		return heap.Void, native.NullPointer()
	}
	data := t.Heap.Bytes(array)
	if offset < 0 || length < 0 || offset+length > len(data) {
		return heap.Void, throw.New(throw.ArrayIndexOutOfBoundsException, "")
	}
	d := loader.Definition{Data: slices.Clone(data[offset : offset+length]), Domain: domain}
	if name != heap.Null {
		d.Name = t.InternalName(name)
	}
	return native.Mirror(t.Define(t.Classes.LoaderOf(classLoader), d))
}

func defineAnonymousClass(t *java.Env, a java.Args) (heap.Value, error) {
	hostClass, data, patches := a[1].Ref(), a[2].Ref(), a[3].Ref()
	if hostClass == heap.Null || data == heap.Null {
		return heap.Void, native.NullPointer()
	}
	host := t.Classes.Mirrored(hostClass)
	if host.File == nil {
		return heap.Void, illegalArgument()
	}
	d := loader.Definition{
		Data: slices.Clone(t.Heap.Bytes(data)), Source: host.String(), Domain: host.Domain(), Hidden: true, Host: host,
	}
	if patches != heap.Null {
		d.Patches = heap.Elements[heap.Ref](t.Heap, patches)
	}
	return native.Mirror(t.Define(host.Loader, d))
}
