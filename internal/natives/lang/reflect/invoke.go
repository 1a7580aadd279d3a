package reflect

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

func (r *reflection) invoke(t *java.Env, a java.Args) (heap.Value, error) {
	method, receiver, arguments := a[0].Ref(), a[1].Ref(), a[2].Ref()
	l, m, err := r.target(t, methodKind, method)
	if err != nil {
		return heap.Void, err
	}
	args := make([]heap.Value, 0, 8)
	if !m.IsStatic() {
		switch {
		case receiver == heap.Null:
			return heap.Void, native.NullPointer()
		case !m.Class.IsInstance(receiver):
			return heap.Void, illegalArgument("object is not an instance of declaring class")
		}
		if m, err = loader.Select(t.Classes.ClassOf(receiver), m.Class, m); err != nil {
			return heap.Void, targetException(t, err)
		}
		args = append(args, receiver.Value())
	}
	if args, err = appendArguments(t, args, t.Heap.Load(method, l.parameterTypes), arguments); err != nil {
		return heap.Void, err
	}
	result, err := t.Call(m, args...)
	if err != nil {
		return heap.Void, targetException(t, err)
	}
	if kind := t.Classes.Mirrored(t.Heap.Load(method, l.valueType)).Kind; kind != classfile.Void {
		return native.Object(t.Box(kind, result))
	}
	return heap.Null.Value(), nil
}

func (r *reflection) newInstance(t *java.Env, a java.Args) (heap.Value, error) {
	constructor, arguments := a[0].Ref(), a[1].Ref()
	l, m, err := r.target(t, constructorKind, constructor)
	if err != nil {
		return heap.Void, err
	}
	if m.Class.Flags.Has(classfile.Abstract) {
		return heap.Void, throw.New(throw.InstantiationException, m.Class.String())
	}
	ref, err := t.Allocate(m.Class)
	if err != nil {
		return heap.Void, err
	}
	args, err := appendArguments(t, append(make([]heap.Value, 0, 8), ref.Value()), t.Heap.Load(constructor, l.parameterTypes), arguments)
	if err != nil {
		return heap.Void, err
	}
	if _, err := t.Call(m, args...); err != nil {
		return heap.Void, targetException(t, err)
	}
	return ref.Value(), nil
}

// target returns the method to call for a Method or Constructor object, and initialises its class.
func (r *reflection) target(t *java.Env, kind memberKind, ref heap.Ref) (*layout, *class.Method, error) {
	l, err := r.layouts.of(t, kind)
	if err != nil {
		return nil, nil, err
	}
	m := l.method(t, ref)
	return l, m, t.Initialize(m.Class, reflecting())
}

func targetException(t *java.Env, cause error) error {
	return t.Throw("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", t.Throwable(cause).Ref.Value())
}

// appendArguments converts an Object[], which may be null, to the types in a Class[] (JLS §5.3).
func appendArguments(t *java.Env, args []heap.Value, types, objects heap.Ref) ([]heap.Value, error) {
	var given []heap.Ref
	if objects != heap.Null {
		given = heap.Elements[heap.Ref](t.Heap, objects)
	}
	if len(given) != int(t.Heap.Length(types)) {
		return nil, illegalArgument("wrong number of arguments")
	}
	for i, ref := range given {
		t.Keep(ref) // Another thread may change the array.
		wanted := t.Classes.Mirrored(t.Heap.Element(types, i))
		v := ref.Value()
		if wanted.IsPrimitive() {
			var err error
			if v, err = unbox(t, ref, wanted.Kind); err != nil {
				return nil, err
			}
		} else if ref != heap.Null && !wanted.IsInstance(ref) {
			return nil, typeMismatch()
		}
		args = append(args, v)
	}
	return args, nil
}

func typeMismatch() error { return illegalArgument("argument type mismatch") }

func unbox(t *java.Env, box heap.Ref, to classfile.Kind) (heap.Value, error) {
	if box == heap.Null {
		return heap.Void, illegalArgument("")
	}
	from, v := t.Unbox(box)
	return widen(v, from, to)
}

// widen applies an identity or widening primitive conversion (JLS §5.1.2).
func widen(v heap.Value, from, to classfile.Kind) (heap.Value, error) {
	const order = "BSIJFD"
	rank := strings.IndexByte(order, byte(from))
	if from == classfile.Char {
		rank = strings.IndexByte(order, byte(classfile.Short))
	}
	switch {
	case from == to:
		return v, nil
	case rank < 0 || strings.IndexByte(order, byte(to)) <= rank:
		return heap.Void, typeMismatch()
	case from == classfile.Float:
		return heap.Double(float64(v.Float())), nil
	}
	n := v.Long()
	if from != classfile.Long {
		n = int64(v.Int())
	}
	switch to {
	case classfile.Float:
		return heap.Float(float32(n)), nil
	case classfile.Double:
		return heap.Double(float64(n)), nil
	default:
		return heap.Long(n), nil
	}
}
