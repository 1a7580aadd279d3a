package object

import (
	"gojava/internal/class"
	"gojava/internal/heap"
)

// Fields gives access by name to the fields of one object, or the static fields of one class.
// Naming a field that does not exist is a bug; Has tells where releases differ.
type Fields struct {
	ref    heap.Ref
	class  *class.Class
	keeper *Mutator // If not nil, it keeps each reference that is read.
}

// FieldsOf returns the fields that an object has as an instance of one of the JDK's classes, so that
// no field of a subclass can hide them.
func FieldsOf(u *class.Universe, ref heap.Ref, className string) Fields {
	c := u.ClassOf(ref).Ancestor(className)
	if c == nil {
		panic(u.ClassOf(ref).Name + " is no " + className)
	}
	return Fields{ref: ref, class: c}
}

// Fields is [FieldsOf], and keeps on the thread each reference that is read through it.
func (t *Mutator) Fields(ref heap.Ref, className string) Fields {
	fields := FieldsOf(t.Classes, ref, className)
	fields.keeper = t
	return fields
}

// StaticsOf returns the static fields of a class, and keeps each reference that is read through them.
func (t *Mutator) StaticsOf(c *class.Class) Fields { return Fields{c.Mirror, c, t} }

func (o Fields) find(name string) *class.Field {
	for c := o.class; c != nil; c = c.Super {
		if f := c.DeclaredField(name, ""); f != nil {
			return f
		}
	}
	return nil
}

func (o Fields) field(name string) *class.Field {
	f := o.find(name)
	if f == nil {
		panic(o.class.Name + " has no field " + name)
	}
	return f
}

// Has reports whether there is a field of that name.
func (o Fields) Has(name string) bool { return o.find(name) != nil }

// Offset returns where a field is in the object.
func (o Fields) Offset(name string) heap.Offset { return o.field(name).Offset }

// Int reads a field of type int or narrower.
func (o Fields) Int(name string) int32 { return o.field(name).Get(o.ref).Int() }

// Long reads a long field.
func (o Fields) Long(name string) int64 { return o.field(name).Get(o.ref).Long() }

// Bool reads a boolean field.
func (o Fields) Bool(name string) bool { return o.field(name).Get(o.ref).Bool() }

// Ref reads a reference field.
func (o Fields) Ref(name string) heap.Ref {
	ref := o.field(name).Get(o.ref).Ref()
	if o.keeper != nil {
		o.keeper.Keep(ref)
	}
	return ref
}

// Set writes a field of any type.
func (o Fields) Set(name string, v heap.Value) { o.field(name).Set(o.ref, v) }

// SetInt writes a field of type int or narrower.
func (o Fields) SetInt(name string, v int32) { o.Set(name, heap.Int(v)) }

// SetLong writes a long field.
func (o Fields) SetLong(name string, v int64) { o.Set(name, heap.Long(v)) }

// SetBool writes a boolean field.
func (o Fields) SetBool(name string, v bool) { o.Set(name, heap.Bool(v)) }

// SetRef writes a reference field.
func (o Fields) SetRef(name string, v heap.Ref) { o.Set(name, v.Value()) }
