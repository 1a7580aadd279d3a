package jdwp

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// This file reads a command's arguments. Each is checked, so that no packet can break the VM's own invariants.

func (c *command) lookUp(id uint64) heap.Ref {
	h := c.objects.byID[objectID(id)]
	if !c.require(h != nil || id == 0, invalidObject) || id == 0 {
		return heap.Null
	}
	return h.ref
}

func (c *command) objectOrNull() heap.Ref { return c.lookUp(c.in.Long()) }

func (c *command) object() heap.Ref {
	ref := c.objectOrNull()
	c.require(ref != heap.Null, invalidObject)
	return ref
}

// instanceOf returns what reads an instance of one of the JDK's classes.
func instanceOf(className string, otherwise errorCode) func(*command) heap.Ref {
	return func(c *command) heap.Ref {
		ref := c.object()
		if !c.ok() || !c.require(c.classOf(ref).Ancestor(className) != nil, otherwise) {
			return heap.Null
		}
		return ref
	}
}

func (s *session) classOf(ref heap.Ref) *class.Class { return s.own.Classes.ClassOf(ref) }

func (c *command) array() heap.Ref {
	ref := c.object()
	c.require(c.ok() && c.classOf(ref).IsArray(), invalidArray)
	return ref
}

// mirrored returns nil, and fails the command, unless an object is a Class.
func (c *command) mirrored(ref heap.Ref) *class.Class {
	if !c.require(ref != heap.Null && c.classOf(ref) == c.own.Classes.Known.Class, invalidClass) {
		return nil
	}
	return c.own.Classes.Mirrored(ref)
}

func (c *command) class() *class.Class { return c.mirrored(c.object()) }

// member reads the ID of a method or field.
func (c *command) member(otherwise errorCode) (*class.Class, int) {
	id := c.in.Long()
	h := c.objects.byID[objectID(id>>slotBits)]
	if !c.require(h != nil, otherwise) {
		return nil, 0
	}
	return c.mirrored(h.ref), int(uint16(id))
}

func (c *command) method() *class.Method {
	k, slot := c.member(invalidMethodID)
	if !c.require(k != nil && slot < len(k.Methods) && !k.Methods[slot].IsDeleted(), invalidMethodID) {
		return nil
	}
	return &k.Methods[slot]
}

// classAndMethod reads a type and one of its methods.
func (c *command) classAndMethod() *class.Method {
	c.class()
	return c.method()
}

func (c *command) field() *class.Field {
	k, slot := c.member(invalidFieldID)
	if !c.require(k != nil && slot < len(k.Fields) && !k.Fields[slot].Injected, invalidFieldID) {
		return nil
	}
	return &k.Fields[slot]
}

func (c *command) location() class.Frame {
	c.in.Byte()
	m, index := c.classAndMethod(), c.in.Long()
	if !c.ok() {
		return class.Frame{}
	}
	code, _ := m.Code()
	bci := 0
	for bci < len(code.Bytes) && uint64(bci) < index {
		bci += max(classfile.InstructionLength(code.Bytes, bci), 1)
	}
	c.require(uint64(bci) == index && bci < len(code.Bytes), invalidLocation)
	return class.Frame{Method: m, BCI: ir.BCI(bci)}
}

// kindOfTag returns Reference for each tag that is not a primitive type's.
func kindOfTag(tag byte) classfile.Kind {
	if strings.IndexByte("ZBCSIJFDV", tag) >= 0 {
		return classfile.Kind(tag)
	}
	return classfile.Reference
}

func (c *command) untaggedValue(kind classfile.Kind) heap.Value {
	bits := c.in.Unsigned(sizeOf(kind))
	switch kind {
	case classfile.Reference:
		return c.objectOrNull().Value()
	case classfile.Boolean:
		return heap.Bool(bits != 0)
	case classfile.Byte:
		return heap.Int(int32(int8(bits)))
	case classfile.Short:
		return heap.Int(int32(int16(bits)))
	}
	return heap.Value(bits)
}

// valueFor reads an untagged value for a variable of some type, which code of a loader has declared.
func (c *command) valueFor(descriptor string, loader *class.Loader) heap.Value {
	kind := classfile.KindOf(descriptor)
	v := c.untaggedValue(kind)
	if kind == classfile.Reference && v.Ref() != heap.Null {
		c.require(isAssignable(c.classOf(v.Ref()), descriptor, loader), typeMismatch)
	}
	return v
}

// taggedValueFor is valueFor after a tag.
func (c *command) taggedValueFor(descriptor string, loader *class.Loader) heap.Value {
	c.require(kindOfTag(c.in.Byte()) == classfile.KindOf(descriptor), typeMismatch)
	return c.valueFor(descriptor, loader)
}

// isAssignable reports whether a class is a subtype of the one that a descriptor names. It loads nothing.
func isAssignable(c *class.Class, descriptor string, loader *class.Loader) bool {
	if component, isArray := strings.CutPrefix(descriptor, "["); isArray {
		return c.IsArray() && isAssignable(c.Component, component, loader)
	}
	if c.IsPrimitive() || descriptor[0] != 'L' {
		return c.Descriptor() == descriptor
	}
	return isNamedSubtype(c, strings.TrimSuffix(descriptor[1:], ";"), loader)
}

// isNamedSubtype goes by the name alone if the loader has not been asked for it yet.
func isNamedSubtype(c *class.Class, name string, loader *class.Loader) bool {
	if known := loader.Loaded(name); known != nil {
		return c.IsSubtypeOf(known)
	}
	for super := range c.Supertypes() {
		if super.Name == name {
			return true
		}
	}
	return false
}

// textOf returns the text of a String, and none for null.
func (s *session) textOf(ref heap.Ref) string {
	if ref == heap.Null {
		return ""
	}
	return s.own.GoString(ref)
}
