package jni

import (
	"math"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

var noSuchMethod = jdk.Wording{
	{Since: 17, Class: throw.NoSuchMethodError, Text: "${static}${class}.${name}${descriptor}"},
	{Since: 8, Class: throw.NoSuchMethodError, Text: "${name}"},
}

func getMethodID(static bool) function {
	return func(e *Env, a call) (word, error) {
		owner, name, descriptor := e.class(a, 1), a.pointer(2).Text(), a.pointer(3).Text()
		if err := e.Initialize(owner, byJNI()); err != nil {
			return 0, err
		}
		var m *class.Method
		switch {
		case a.pointer(2) == 0:
			m = owner.DeclaredMethod(classfile.InstanceInit, descriptor)
		case name == classfile.InstanceInit:
			m = owner.DeclaredMethod(name, descriptor)
		default:
			m = owner.LookupMethod(name, descriptor)
		}
		if m != nil && m.IsStatic() == static {
			return word(m.ID()), nil
		}
		if !hasMethodNamed(owner, name) { // HotSpot says more only of a name that it has met.
			return 0, throw.New(throw.NoSuchMethodError, name)
		}
		parts := jdk.Parts{"static": "", "class": owner.Descriptor(), "name": name, "descriptor": descriptor}
		if static {
			parts["static"] = "static "
		}
		return 0, noSuchMethod.New(e.Classes.Release, parts)
	}
}

func hasMethodNamed(owner *class.Class, name string) bool {
	for ; owner != nil; owner = owner.Super {
		for i := range owner.Methods {
			if owner.Methods[i].Name == name {
				return true
			}
		}
	}
	return false
}

// method returns the method whose jmethodID is a function's argument.
func (e *Env) method(a call, i int) *class.Method {
	return e.Classes.MethodByID(class.MethodID(a.Ints[i]))
}

// A style is the way in which C gives the arguments of a Java method.
type style int

const (
	variadic style = iota
	vaList
	jvalues
)

// invoke runs a method. Its arguments follow the jmethodID, which is the function's argument i.
func (e *Env) invoke(code *class.Code, receiver heap.Ref, a call, i int, given style) (heap.Value, error) {
	args, kinds := e.args[:0], code.Parameters // Run has copied the arguments before anything else needs the buffer.
	if !code.Method.IsStatic() {
		args = append(args, receiver.Value())
		kinds = kinds[1:]
	}
	if given == jvalues {
		for n, bits := range c.Slice[uint64](a.pointer(i+1), len(kinds)) {
			args = append(args, e.fromC(kinds[n], bits))
		}
	} else {
		list := a.Arguments(i + 1)
		if given == vaList {
			*list = c.VaList(a.pointer(i + 1))
		}
		for _, kind := range kinds {
			switch kind {
			case classfile.Float:
				args = append(args, heap.Float(float32(math.Float64frombits(list.Float()))))
			case classfile.Double:
				args = append(args, heap.Value(list.Float()))
			default:
				args = append(args, e.fromC(kind, list.Int()))
			}
		}
	}
	e.args = args
	return e.Run(code, args...)
}

// selectCode returns what a virtual call of a method runs on an object.
func (e *Env) selectCode(receiver heap.Ref, m *class.Method) (*class.Code, error) {
	if !m.IsOverridable() || m.Name == classfile.InstanceInit {
		return e.Executable(m)
	}
	actual := e.Classes.ClassOf(receiver)
	if code := actual.CachedCall(m.SelectorFor(m.Class)); code != nil {
		return code, nil
	}
	return e.Dispatch(actual, m.Class, m)
}

func callMethod(result classfile.Kind, given style) function {
	return func(e *Env, a call) (word, error) {
		receiver := e.object(a, 1)
		if receiver == heap.Null {
			return 0, nullPointer()
		}
		code, err := e.selectCode(receiver, e.method(a, 2))
		if err != nil {
			return 0, err
		}
		v, err := e.invoke(code, receiver, a, 2, given)
		return e.toC(result, v, err)
	}
}

// invokeExactly is invoke for the very method that the jmethodID names.
func (e *Env) invokeExactly(receiver heap.Ref, a call, i int, given style) (heap.Value, error) {
	code, err := e.Executable(e.method(a, i))
	if err != nil {
		return heap.Void, err
	}
	return e.invoke(code, receiver, a, i, given)
}

func callNonvirtualMethod(result classfile.Kind, given style) function {
	return func(e *Env, a call) (word, error) {
		receiver := e.object(a, 1)
		if receiver == heap.Null {
			return 0, nullPointer()
		}
		v, err := e.invokeExactly(receiver, a, 3, given)
		return e.toC(result, v, err)
	}
}

func callStaticMethod(result classfile.Kind, given style) function {
	return func(e *Env, a call) (word, error) {
		v, err := e.invokeExactly(heap.Null, a, 2, given)
		return e.toC(result, v, err)
	}
}

func newObject(given style) function {
	return func(e *Env, a call) (word, error) {
		object, err := e.instantiate(e.class(a, 1))
		if err == nil {
			_, err = e.invokeExactly(object, a, 2, given)
		}
		return e.local(object, err)
	}
}

// reflected returns the class, initialised, and the slot of a Method, Constructor or Field.
func (e *Env) reflected(member heap.Ref) (*class.Class, int32, error) {
	fields := e.Fields(member, e.Classes.ClassOf(member).Name)
	owner := e.Classes.Mirrored(fields.Ref("clazz"))
	return owner, fields.Int("slot"), e.Initialize(owner, byJNI())
}

func fromReflectedMethod(e *Env, a call) (word, error) {
	owner, slot, err := e.reflected(e.object(a, 1))
	if err != nil {
		return 0, err
	}
	return word(owner.Methods[slot].ID()), nil
}

func toReflectedMethod(e *Env, a call) (word, error) {
	return e.local(e.vm.Reflector.Method(e.Env, e.method(a, 2)))
}
