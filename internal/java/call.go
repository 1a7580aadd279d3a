package java

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/loader/fault"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file lets Go code use the class library by name. A class is one of the bootstrap loader's. A method
// is written as its name and descriptor together, such as "valueOf(I)Ljava/lang/Integer;".

// Call runs a method as [Engine.Run] does.
func (t *Env) Call(m *class.Method, args ...heap.Value) (heap.Value, error) {
	code, err := t.Executable(m)
	if err != nil {
		return heap.Void, err
	}
	return t.Run(code, args...)
}

// Dispatch returns what invokevirtual or invokeinterface runs on an instance of the receiver class, when its
// reference resolved to a method through the class or interface named. It fills the dispatch cache.
func (t *Env) Dispatch(receiver, named *class.Class, resolved *class.Method) (*class.Code, error) {
	if named.IsInterface() && !receiver.IsSubtypeOf(named) {
		return nil, fault.NotImplemented(receiver, named)
	}
	selected, err := loader.Select(receiver, named, resolved)
	if err != nil {
		return nil, err
	}
	code, err := t.Executable(selected)
	// A call through the interface may share the selector, and must not skip its check.
	if err == nil && (selected.Flags.Has(classfile.Public) || selected == resolved || !resolved.Class.IsInterface()) {
		receiver.CacheCall(resolved.SelectorFor(named), code)
	}
	return code, err
}

// InitializedClass loads and initialises a class.
func (t *Env) InitializedClass(name string) (*class.Class, error) {
	c, err := t.BootClass(name)
	if err != nil {
		return nil, err
	}
	return c, t.Initialize(c, loader.Why{Reason: trace.VM})
}

// Statics initialises a class and returns its static fields.
func (t *Env) Statics(className string) (object.Fields, error) {
	c, err := t.InitializedClass(className)
	if err != nil {
		return object.Fields{}, err
	}
	return t.StaticsOf(c), nil
}

// MethodNamed finds a method in a class or its supertypes.
func MethodNamed(c *class.Class, method string) (*class.Method, error) {
	split := strings.IndexByte(method, '(')
	if m := c.LookupMethod(method[:split], method[split:]); m != nil {
		return m, nil
	}
	return nil, noSuchMethod(c, method[:split], method[split:])
}

func noSuchMethod(c *class.Class, name, descriptor string) error {
	return throw.New(throw.NoSuchMethodError, c.MethodName(name, descriptor))
}

// callNamed calls the method that MethodNamed finds.
func (t *Env) callNamed(c *class.Class, method string, args ...heap.Value) (heap.Value, error) {
	m, err := MethodNamed(c, method)
	if err != nil {
		return heap.Void, err
	}
	return t.Call(m, args...)
}

// CallStatic calls a static method.
func (t *Env) CallStatic(className, method string, args ...heap.Value) (heap.Value, error) {
	c, err := t.InitializedClass(className)
	if err != nil {
		return heap.Void, err
	}
	return t.callNamed(c, method, args...)
}

// CallVirtual calls a method of the receiver.
func (t *Env) CallVirtual(receiver heap.Ref, method string, args ...heap.Value) (heap.Value, error) {
	if receiver == heap.Null {
		return heap.Void, throw.New(throw.NullPointerException, "")
	}
	return t.callNamed(t.Classes.ClassOf(receiver), method, append([]heap.Value{receiver.Value()}, args...)...)
}

// New creates an instance of a class with the constructor of that descriptor.
func (t *Env) New(className, descriptor string, args ...heap.Value) (heap.Ref, error) {
	c, err := t.BootClass(className)
	if err != nil {
		return heap.Null, err
	}
	return t.Construct(c, descriptor, args...)
}

// Construct is New for a class of any loader.
func (t *Env) Construct(c *class.Class, descriptor string, args ...heap.Value) (heap.Ref, error) {
	constructor := c.DeclaredMethod(classfile.InstanceInit, descriptor)
	if constructor == nil {
		return heap.Null, noSuchMethod(c, classfile.InstanceInit, descriptor)
	}
	if err := t.Initialize(c, loader.Why{Reason: trace.VM}); err != nil {
		return heap.Null, err
	}
	instance, err := t.Allocate(c)
	if err != nil {
		return heap.Null, err
	}
	_, err = t.Call(constructor, append([]heap.Value{instance.Value()}, args...)...)
	return instance, err
}

// Throw returns an exception made by the constructor of that descriptor, or why it could not be made.
func (t *Env) Throw(exception throw.Class, descriptor string, args ...heap.Value) error {
	instance, err := t.New(string(exception), descriptor, args...)
	if err != nil {
		return err
	}
	return t.Raise(instance)
}

// NewArray returns a zeroed array of a class such as "[I".
func (t *Env) NewArray(className string, length int) (heap.Ref, error) {
	c, err := t.BootClass(className)
	if err != nil {
		return heap.Null, err
	}
	return t.AllocateArray(c, int32(length))
}

// NewStrings returns a String[] for UTF-8 texts.
func (t *Env) NewStrings(texts []string) (heap.Ref, error) {
	elements := make([]heap.Ref, len(texts))
	for i, text := range texts {
		var err error
		if elements[i], err = t.NewString(text); err != nil {
			return heap.Null, err
		}
	}
	return t.NewArrayOf(t.Classes.Known.String, elements...)
}

// Box returns a new wrapper object for a primitive value, and a reference as it is.
func (t *Env) Box(kind classfile.Kind, v heap.Value) (heap.Ref, error) {
	if kind == classfile.Reference {
		return v.Ref(), nil
	}
	wrapper, err := t.InitializedClass(class.Wrapper(kind))
	if err != nil {
		return heap.Null, err
	}
	box, err := t.Allocate(wrapper)
	if err == nil {
		wrapper.DeclaredField("value", "").Set(box, v)
	}
	return box, err
}
