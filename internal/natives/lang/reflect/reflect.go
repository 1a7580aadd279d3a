// Package reflect implements the natives of java.lang.Class and of core reflection.
//
// A Field, Method or Constructor object names its member by the declaring class and the slot, which
// is an index in class.Class.Fields or Methods.
package reflect

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// reflection is the state of the natives in one VM.
type reflection struct {
	host    *native.Host
	layouts layouts
}

// Tables returns the natives of Class, java.lang.reflect and the package that implements it.
func Tables(host *native.Host) []native.Table {
	r := &reflection{host: host}
	invoke := []native.Method{
		{Method: "invoke0(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", Func: r.invoke},
	}
	construct := []native.Method{
		{Method: "newInstance0(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;", Func: r.newInstance},
	}
	callers := []native.Method{
		{Method: "getCallerClass()Ljava/lang/Class;", Func: callerClass},
		{Method: "getClassAccessFlags(Ljava/lang/Class;)I", Func: accessFlags},
	}
	pool := r.poolMethods()
	return []native.Table{
		{Class: "java/lang/Class", Methods: r.classMethods()},
		{Class: "java/lang/reflect/Array", Methods: arrayMethods()},
		{Class: "java/lang/reflect/Executable", Methods: []native.Method{
			{Method: "getParameters0()[Ljava/lang/reflect/Parameter;", Func: r.parameters},
			{Method: "getTypeAnnotationBytes0()[B", Func: r.executableTypeAnnotations},
		}},
		{Class: "java/lang/reflect/Field", Methods: []native.Method{
			{Method: "getTypeAnnotationBytes0()[B", Func: r.fieldTypeAnnotations},
		}},
		{Class: "java/io/ObjectStreamClass", Methods: []native.Method{
			{Method: "hasStaticInitializer(Ljava/lang/Class;)Z", Func: hasStaticInitializer},
		}},

		{Class: "sun/reflect/Reflection", Until: 8, Methods: append(slices.Clip(callers),
			native.Method{Method: "getCallerClass(I)Ljava/lang/Class;", Func: callerClassAt})},
		{Class: "sun/reflect/NativeMethodAccessorImpl", Until: 8, Methods: invoke},
		{Class: "sun/reflect/NativeConstructorAccessorImpl", Until: 8, Methods: construct},
		{Class: "sun/reflect/ConstantPool", Until: 8, Methods: pool},

		{Class: "jdk/internal/reflect/Reflection", Since: 11, Methods: append(slices.Clip(callers),
			native.Method{Method: "areNestMates(Ljava/lang/Class;Ljava/lang/Class;)Z", Func: areNestMates})},
		{Class: "jdk/internal/reflect/NativeMethodAccessorImpl", Since: 11, Until: 21, Methods: invoke},
		{Class: "jdk/internal/reflect/NativeConstructorAccessorImpl", Since: 11, Until: 21, Methods: construct},
		{Class: "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", Since: 21, Methods: invoke},
		{Class: "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", Since: 21, Methods: construct},
		{Class: "jdk/internal/reflect/ConstantPool", Since: 11, Methods: slices.Concat(pool, newPoolMethods())},
	}
}

// reflecting is the cause of whatever these natives load, link or initialise.
func reflecting() loader.Why { return loader.Why{Reason: trace.Reflection} }

func illegalArgument(message string) error { return throw.New(throw.IllegalArgumentException, message) }

// callerClass returns the class that called the method that asks.
func callerClass(t *java.Env, _ java.Args) (heap.Value, error) {
	depth := 0
	for frame := range t.Frames() {
		switch m := frame.Method; {
		case depth == 1 && !m.IsCallerSensitive():
			return heap.Void, throw.New(throw.InternalError, "CallerSensitive annotation expected at frame 1")
		case depth > 1 && !m.IsReflective():
			return m.Class.Mirror.Value(), nil
		}
		depth++
	}
	return heap.Null.Value(), nil
}

func callerClassAt(t *java.Env, a java.Args) (heap.Value, error) {
	depth := a[0].Int()
	if depth < 0 {
		return callerClass(t, a)
	}
	for frame := range t.Frames() {
		if frame.Method.IsReflective() {
			continue
		}
		depth--
		if depth < 0 {
			return frame.Method.Class.Mirror.Value(), nil
		}
	}
	return heap.Null.Value(), nil
}

func accessFlags(t *java.Env, a java.Args) (heap.Value, error) {
	mirror := a[0].Ref()
	c, err := native.Class(t, mirror)
	if err != nil {
		return heap.Void, err
	}
	return heap.Int(int32(c.Flags)), nil
}

// hasStaticInitializer initialises the class, as HotSpot's look-up of the method does.
func hasStaticInitializer(t *java.Env, a java.Args) (heap.Value, error) {
	c := t.Classes.Mirrored(a[0].Ref())
	return heap.Bool(c.DeclaredMethod(classfile.ClassInit, "()V") != nil), t.Initialize(c, reflecting())
}

// arrayOf returns an array with an element made from each item.
func arrayOf[T any](t *java.Env, component *class.Class, items []T, convert func(T) (heap.Ref, error)) (heap.Ref, error) {
	c, err := t.ArrayClass(component)
	if err != nil {
		return heap.Null, err
	}
	array, err := t.AllocateArray(c, int32(len(items)))
	if err != nil {
		return heap.Null, err
	}
	mark := t.Mark()
	for i, item := range items {
		element, err := convert(item)
		if err != nil {
			return heap.Null, err
		}
		t.Heap.SetElement(array, i, element)
		t.ReleaseTo(mark)
	}
	return array, nil
}

// mirrors returns a Class[].
func mirrors(t *java.Env, classes []*class.Class) (heap.Ref, error) {
	return arrayOf(t, t.Classes.Known.Class, classes, func(c *class.Class) (heap.Ref, error) { return c.Mirror, nil })
}
