package jni

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/throw"
)

// A jfieldID has, from its low end, the field's offset, its slot and its class's ID.
const (
	offsetBits = 26
	slotBits   = 16
)

func fieldID(f *class.Field) word {
	return (word(f.Class.ID)<<slotBits|word(f.Slot))<<offsetBits | word(f.Offset)
}

// field returns the field whose jfieldID is a function's argument.
func (e *Env) field(a call, i int) *class.Field {
	id := a.Ints[i] >> offsetBits
	return &e.Classes.ClassByID(heap.ShapeID(id >> slotBits)).Fields[uint16(id)]
}

var noSuchField = jdk.Wording{
	{Since: 17, Class: throw.NoSuchFieldError, Text: "${class}.${name} ${descriptor}"},
	{Since: 8, Class: throw.NoSuchFieldError, Text: "${name}"},
}

func getFieldID(static bool) function {
	return func(e *Env, a call) (word, error) {
		owner, name, descriptor := e.class(a, 1), a.pointer(2).Text(), a.pointer(3).Text()
		if err := e.Initialize(owner, byJNI()); err != nil {
			return 0, err
		}
		for from := owner; from != nil && descriptor != ""; from = from.Super { // A field of the other sort does not hide it.
			if f := from.LookupField(name, descriptor); f != nil && f.IsStatic() == static {
				return fieldID(f), nil
			}
		}
		if static {
			return 0, throw.New(throw.NoSuchFieldError, name)
		}
		return 0, noSuchField.New(e.Classes.Release, jdk.Parts{"class": owner.String(), "name": name, "descriptor": descriptor})
	}
}

// holder returns the object that holds a field, for a function whose first argument is an instance or a class.
func (e *Env) holder(a call, f *class.Field) (heap.Ref, error) {
	if f.IsStatic() {
		return f.Class.Mirror, nil
	}
	if object := e.object(a, 1); object != heap.Null {
		return object, nil
	}
	return heap.Null, nullPointer()
}

func getField(e *Env, a call) (word, error) {
	f := e.field(a, 2)
	holder, err := e.holder(a, f)
	if err != nil {
		return 0, err
	}
	return e.toC(f.Kind, f.Get(holder), nil)
}

func setField(kind classfile.Kind) function {
	return func(e *Env, a call) (word, error) {
		f, bits := e.field(a, 2), a.Ints[3]
		switch {
		case isFloat(kind):
			bits = a.Floats[0]
		case kind == classfile.Boolean:
			bits &= 1 // As putfield does.
		}
		holder, err := e.holder(a, f)
		if err != nil {
			return 0, err
		}
		if f.IsStatic() && f.Flags.Has(classfile.Final) {
			e.Reassign(f)
		}
		f.Set(holder, e.fromC(kind, bits))
		return 0, nil
	}
}

func fromReflectedField(e *Env, a call) (word, error) {
	owner, slot, err := e.reflected(e.object(a, 1))
	if err != nil {
		return 0, err
	}
	return fieldID(&owner.Fields[slot]), nil
}

func toReflectedField(e *Env, a call) (word, error) {
	return e.local(e.vm.Reflector.Field(e.Env, e.field(a, 2)))
}
