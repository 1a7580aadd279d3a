package reflect

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

func arrayMethods() []native.Method {
	return []native.Method{
		{Method: "newArray(Ljava/lang/Class;I)Ljava/lang/Object;", Func: newArray},
		{Method: "multiNewArray(Ljava/lang/Class;[I)Ljava/lang/Object;", Func: newArrays},
		{Method: "getLength(Ljava/lang/Object;)I", Func: arrayLength},
		{Method: "get(Ljava/lang/Object;I)Ljava/lang/Object;", Func: getElement},
		{Method: "set(Ljava/lang/Object;ILjava/lang/Object;)V", Func: setElement},
		{Method: "getBoolean(Ljava/lang/Object;I)Z", Func: getPrimitive(classfile.Boolean)},
		{Method: "getByte(Ljava/lang/Object;I)B", Func: getPrimitive(classfile.Byte)},
		{Method: "getChar(Ljava/lang/Object;I)C", Func: getPrimitive(classfile.Char)},
		{Method: "getShort(Ljava/lang/Object;I)S", Func: getPrimitive(classfile.Short)},
		{Method: "getInt(Ljava/lang/Object;I)I", Func: getPrimitive(classfile.Int)},
		{Method: "getLong(Ljava/lang/Object;I)J", Func: getPrimitive(classfile.Long)},
		{Method: "getFloat(Ljava/lang/Object;I)F", Func: getPrimitive(classfile.Float)},
		{Method: "getDouble(Ljava/lang/Object;I)D", Func: getPrimitive(classfile.Double)},
		{Method: "setBoolean(Ljava/lang/Object;IZ)V", Func: setPrimitive(classfile.Boolean)},
		{Method: "setByte(Ljava/lang/Object;IB)V", Func: setPrimitive(classfile.Byte)},
		{Method: "setChar(Ljava/lang/Object;IC)V", Func: setPrimitive(classfile.Char)},
		{Method: "setShort(Ljava/lang/Object;IS)V", Func: setPrimitive(classfile.Short)},
		{Method: "setInt(Ljava/lang/Object;II)V", Func: setPrimitive(classfile.Int)},
		{Method: "setLong(Ljava/lang/Object;IJ)V", Func: setPrimitive(classfile.Long)},
		{Method: "setFloat(Ljava/lang/Object;IF)V", Func: setPrimitive(classfile.Float)},
		{Method: "setDouble(Ljava/lang/Object;ID)V", Func: setPrimitive(classfile.Double)},
	}
}

// arrayClass returns the class with more dimensions than a component type.
func arrayClass(t *java.Env, c *class.Class, dimensions int) (_ *class.Class, err error) {
	if c.Kind == classfile.Void || dimensions+len(c.Name)-len(strings.TrimLeft(c.Name, "[")) > classfile.MaxDimensions {
		return nil, illegalArgument("")
	}
	for ; dimensions > 0 && err == nil; dimensions-- {
		c, err = t.ArrayClass(c)
	}
	return c, err
}

func newArray(t *java.Env, a java.Args) (heap.Value, error) {
	component, length := a[0].Ref(), a[1].Int()
	c, err := native.Class(t, component)
	if err != nil {
		return heap.Void, err
	}
	if length < 0 {
		return heap.Void, t.NegativeSize(length)
	}
	if c, err = arrayClass(t, c, 1); err != nil {
		return heap.Void, err
	}
	return native.Object(t.AllocateArray(c, length))
}

func newArrays(t *java.Env, a java.Args) (heap.Value, error) {
	component, dimensions := a[0].Ref(), a[1].Ref()
	if component == heap.Null || dimensions == heap.Null {
		return heap.Void, native.NullPointer()
	}
	lengths := heap.Elements[int32](t.Heap, dimensions)
	if len(lengths) == 0 {
		return heap.Void, illegalArgument("")
	}
	c, err := arrayClass(t, self(t, a), len(lengths))
	if err != nil {
		return heap.Void, err
	}
	return native.Object(t.AllocateArrays(c, slices.Clone(lengths)))
}

// componentOf returns the component type of what must be an array.
func componentOf(t *java.Env, array heap.Ref) (*class.Class, error) {
	if array == heap.Null {
		return nil, native.NullPointer()
	}
	if c := t.Classes.ClassOf(array); c.IsArray() {
		return c.Component, nil
	}
	return nil, illegalArgument("Argument is not an array")
}

func arrayLength(t *java.Env, a java.Args) (heap.Value, error) {
	array := a[0].Ref()
	if _, err := componentOf(t, array); err != nil {
		return heap.Void, err
	}
	return heap.Int(t.Heap.Length(array)), nil
}

// An element is a place in an array. A heap.Offset cannot reach the end of a large array, so base
// points into the array, at the word that holds the element.
type element struct {
	*class.Class
	base   heap.Ref
	offset heap.Offset
}

var notPrimitiveArray = jdk.Wording{
	{Since: 9, Class: throw.IllegalArgumentException, Text: "Argument is not an array of primitive type"},
	{Since: jdk.Oldest, Class: throw.IllegalArgumentException, Text: "Argument is not an array"},
}

// elementAt checks the arguments (array, index).
func elementAt(t *java.Env, a java.Args, primitiveOnly bool) (element, error) {
	array, i := a[0].Ref(), a[1].Int()
	component, err := componentOf(t, array)
	switch {
	case err != nil:
		return element{}, err
	case primitiveOnly && !component.IsPrimitive():
		return element{}, notPrimitiveArray.New(t.Classes.Release, nil)
	case i < 0 || i >= t.Heap.Length(array):
		return element{}, throw.New(throw.ArrayIndexOutOfBoundsException, "")
	}
	at := heap.ElementsOffset + int64(i)<<class.SizeShift(component.Kind)
	return element{component, array + heap.Ref(at>>heap.RefShift), heap.Offset(at & (1<<heap.RefShift - 1))}, nil
}

func getElement(t *java.Env, a java.Args) (heap.Value, error) {
	e, err := elementAt(t, a, false)
	if err != nil {
		return heap.Void, err
	}
	return native.Object(t.Box(e.Kind, t.Classes.Read(e.base, e.offset, e.Kind)))
}

func setElement(t *java.Env, a java.Args) (heap.Value, error) {
	array, value := a[0].Ref(), a[2].Ref()
	if component, err := componentOf(t, array); err == nil && component.IsPrimitive() && value == heap.Null {
		return heap.Void, illegalArgument("") // Whatever the index.
	}
	e, err := elementAt(t, a, false)
	v := value.Value()
	switch {
	case err != nil:
	case e.IsPrimitive():
		v, err = unbox(t, v.Ref(), e.Kind)
	case v.Ref() != heap.Null && !e.IsInstance(v.Ref()):
		err = illegalArgument("array element type mismatch")
	}
	if err == nil {
		t.Classes.Write(e.base, e.offset, e.Kind, v)
	}
	return heap.Void, err
}

func getPrimitive(kind classfile.Kind) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		e, err := elementAt(t, a, true)
		if err != nil {
			return heap.Void, err
		}
		return widen(t.Classes.Read(e.base, e.offset, e.Kind), e.Kind, kind)
	}
}

func setPrimitive(kind classfile.Kind) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		value := a[2]
		e, err := elementAt(t, a, true)
		if err != nil {
			return heap.Void, err
		}
		v, err := widen(value, kind, e.Kind)
		if err == nil {
			t.Classes.Write(e.base, e.offset, e.Kind, v)
		}
		return heap.Void, err
	}
}
