package loader

import (
	"strings"

	"gojava/internal/heap"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file lets Go code use the class library by name. A method is written as its name and
// descriptor together, such as "valueOf(I)Ljava/lang/Integer;".

// BootClass loads a class or array class with the bootstrap loader.
func (t *Thread) BootClass(name string) (*Class, error) {
	return t.Classes.Boot.Resolve(t, name, Why{Reason: trace.VM})
}

// InitializedClass loads and initialises a class of the bootstrap loader.
func (t *Thread) InitializedClass(name string) (*Class, error) {
	c, err := t.BootClass(name)
	if err != nil {
		return nil, err
	}
	return c, c.Initialize(t, Why{Reason: trace.VM})
}

// MethodNamed finds a method in the class or its supertypes.
func (c *Class) MethodNamed(method string) (*Method, error) {
	split := strings.IndexByte(method, '(')
	if m := c.LookupMethod(method[:split], method[split:]); m != nil {
		return m, nil
	}
	return nil, c.noSuchMethod(method[:split], method[split:])
}

// CallStatic calls a static method of a class of the bootstrap loader.
func (t *Thread) CallStatic(class, method string, args ...heap.Value) (heap.Value, error) {
	c, err := t.InitializedClass(class)
	if err != nil {
		return heap.Void, err
	}
	m, err := c.MethodNamed(method)
	if err != nil {
		return heap.Void, err
	}
	return t.Runner.Call(m, args...)
}

// CallVirtual calls the receiver's method of the given name and descriptor.
func (t *Thread) CallVirtual(receiver heap.Ref, method string, args ...heap.Value) (heap.Value, error) {
	if receiver == heap.Null {
		return heap.Void, throw.New(throw.NullPointerException, "")
	}
	m, err := t.Classes.ClassOf(receiver).MethodNamed(method)
	if err != nil {
		return heap.Void, err
	}
	return t.Runner.Call(m, append([]heap.Value{receiver.Value()}, args...)...)
}

// New creates an instance of a class of the bootstrap loader with the constructor of that descriptor.
func (t *Thread) New(class, descriptor string, args ...heap.Value) (heap.Ref, error) {
	c, err := t.BootClass(class)
	if err != nil {
		return heap.Null, err
	}
	return t.Construct(c, descriptor, args...)
}

// Construct initialises a class and creates an instance with the constructor of that descriptor.
func (t *Thread) Construct(c *Class, descriptor string, args ...heap.Value) (heap.Ref, error) {
	constructor := c.DeclaredMethod("<init>", descriptor)
	if constructor == nil {
		return heap.Null, c.noSuchMethod("<init>", descriptor)
	}
	if err := c.Initialize(t, Why{Reason: trace.VM}); err != nil {
		return heap.Null, err
	}
	object, err := t.Allocate(c)
	if err != nil {
		return heap.Null, err
	}
	_, err = t.Runner.Call(constructor, append([]heap.Value{object.Value()}, args...)...)
	return object, err
}

// Throw returns an exception made by the constructor of that descriptor, or why it could not be made.
func (t *Thread) Throw(class throw.Class, descriptor string, args ...heap.Value) error {
	object, err := t.New(string(class), descriptor, args...)
	if err != nil {
		return err
	}
	return &Thrown{object, t.Classes.ClassOf(object)}
}

// NewArray returns a zeroed array of a class of the bootstrap loader, such as "[I".
func (t *Thread) NewArray(class string, length int) (heap.Ref, error) {
	c, err := t.BootClass(class)
	if err != nil {
		return heap.Null, err
	}
	return t.AllocateArray(c, int32(length))
}

// NewBytes returns a byte[] with a copy of b.
func (t *Thread) NewBytes(b []byte) (heap.Ref, error) {
	array, err := t.AllocateArray(t.Classes.Known.Bytes, int32(len(b)))
	if err == nil {
		copy(t.Heap.Bytes(array), b)
	}
	return array, err
}

// An Object gives access by name to the fields of one object, or the static fields of one class.
// Naming a field that does not exist is a bug; Has tells where releases differ.
type Object struct {
	ref    heap.Ref
	class  *Class
	thread *Thread
}

// Object returns the fields that an object has as an instance of the named class, so that no
// field of a subclass can hide them.
func (u *Universe) Object(ref heap.Ref, class string) Object {
	c := u.ClassOf(ref).Ancestor(class)
	if c == nil {
		panic(u.ClassOf(ref).Name + " is no " + class)
	}
	return Object{ref: ref, class: c}
}

// Object is [Universe.Object], and keeps on the thread each reference that is read through it.
func (t *Thread) Object(ref heap.Ref, class string) Object {
	o := t.Classes.Object(ref, class)
	o.thread = t
	return o
}

// Statics initialises a class of the bootstrap loader and returns its static fields.
func (t *Thread) Statics(class string) (Object, error) {
	c, err := t.InitializedClass(class)
	if err != nil {
		return Object{}, err
	}
	return Object{c.Mirror, c, t}, nil
}

func (o Object) find(name string) *Field {
	for c := o.class; c != nil; c = c.Super {
		if f := c.DeclaredField(name, ""); f != nil {
			return f
		}
	}
	return nil
}

func (o Object) field(name string) *Field {
	f := o.find(name)
	if f == nil {
		panic(o.class.Name + " has no field " + name)
	}
	return f
}

// Has reports whether there is a field of that name.
func (o Object) Has(name string) bool { return o.find(name) != nil }

// Offset returns where a field is in the object.
func (o Object) Offset(name string) heap.Offset { return o.field(name).Offset }

// Int reads a field of type int or narrower.
func (o Object) Int(name string) int32 { return o.field(name).Get(o.ref).Int() }

// Long reads a long field.
func (o Object) Long(name string) int64 { return o.field(name).Get(o.ref).Long() }

// Bool reads a boolean field.
func (o Object) Bool(name string) bool { return o.field(name).Get(o.ref).Bool() }

// Ref reads a reference field.
func (o Object) Ref(name string) heap.Ref {
	ref := o.field(name).Get(o.ref).Ref()
	if o.thread != nil {
		o.thread.Keep(ref)
	}
	return ref
}

// Set writes a field of any type.
func (o Object) Set(name string, v heap.Value) { o.field(name).Set(o.ref, v) }

// SetInt writes a field of type int or narrower.
func (o Object) SetInt(name string, v int32) { o.Set(name, heap.Int(v)) }

// SetLong writes a long field.
func (o Object) SetLong(name string, v int64) { o.Set(name, heap.Long(v)) }

// SetBool writes a boolean field.
func (o Object) SetBool(name string, v bool) { o.Set(name, heap.Bool(v)) }

// SetRef writes a reference field.
func (o Object) SetRef(name string, v heap.Ref) { o.Set(name, v.Value()) }
