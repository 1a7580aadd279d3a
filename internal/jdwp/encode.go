package jdwp

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/jdwp/wire"
	"gojava/internal/object"
)

const (
	threadGroupClass = "java/lang/ThreadGroup"
	moduleClass      = "java/lang/Module"
)

// An encoder writes the VM's things as the protocol has them.
type encoder struct {
	wire.Writer
	objects *objectTable
	classes *class.Universe
}

func (s *session) encoder() encoder { return encoder{objects: &s.objects, classes: s.own.Classes} }

// name writes text from a class file.
func (w *encoder) name(modifiedUTF8 string) { w.Text(classfile.ToUTF8(modifiedUTF8)) }

func (w *encoder) object(ref heap.Ref) { w.Long(uint64(w.objects.idOf(ref))) }

func (w *encoder) taggedObject(ref heap.Ref) {
	w.Byte(w.tagOf(ref))
	w.object(ref)
}

func (w *encoder) tagOf(ref heap.Ref) byte {
	if ref == heap.Null {
		return 'L'
	}
	switch c := w.classes.ClassOf(ref); {
	case c.IsArray():
		return '['
	case c == w.classes.Known.String:
		return 's'
	case c == w.classes.Known.Class:
		return 'c'
	case c.Ancestor(object.ThreadClass) != nil:
		return 't'
	case c.Ancestor(threadGroupClass) != nil:
		return 'g'
	case c.Ancestor(class.ClassLoaderClass) != nil:
		return 'l'
	}
	return 'L'
}

// value writes a value with its tag.
func (w *encoder) value(kind classfile.Kind, v heap.Value) {
	if kind == classfile.Reference {
		w.taggedObject(v.Ref())
		return
	}
	w.Byte(byte(kind))
	w.Unsigned(uint64(v), sizeOf(kind))
}

// sizeOf returns the bytes that a primitive value takes, in a packet and in an array.
func sizeOf(kind classfile.Kind) int {
	switch kind {
	case classfile.Boolean, classfile.Byte:
		return 1
	case classfile.Char, classfile.Short:
		return 2
	case classfile.Int, classfile.Float:
		return 4
	case classfile.Long, classfile.Double:
		return 8
	}
	return 0
}

func (w *encoder) taggedClass(c *class.Class) {
	const classTag, interfaceTag, arrayTag = 1, 2, 3
	switch {
	case c.IsArray():
		w.Byte(arrayTag)
	case c.IsInterface():
		w.Byte(interfaceTag)
	default:
		w.Byte(classTag)
	}
	w.object(c.Mirror)
}

func (w *encoder) status(c *class.Class) {
	const prepared, initialized, erroneous = 3, 4, 8 // A prepared class is also verified.
	switch state := c.State(); {
	case c.File == nil, state == class.Loaded:
		w.Int(0)
	case state == class.Initialized:
		w.Int(prepared | initialized)
	case state == class.Erroneous:
		w.Int(prepared | erroneous)
	default:
		w.Int(prepared)
	}
}

// signatureOf returns a class's descriptor, in which a hidden class has a dot before its suffix.
func signatureOf(c *class.Class) string {
	signature := classfile.ToUTF8(c.Descriptor())
	if element := c.Element(); element.Hidden && element.Host == nil {
		suffix := strings.LastIndexAny(signature, "/.")
		return signature[:suffix] + "." + signature[suffix+1:]
	}
	return signature
}

func (w *encoder) genericSignature(a classfile.Attributes) {
	signature, _ := a.Signature()
	w.name(signature)
}

func (w *encoder) classSignature(c *class.Class, generic bool) {
	w.Text(signatureOf(c))
	if generic && c.File == nil {
		w.Text("")
	} else if generic {
		w.genericSignature(c.File.Attributes)
	}
}

func (w *encoder) member(c *class.Class, slot uint16) {
	w.Long(uint64(w.objects.idOf(c.Mirror))<<slotBits | uint64(slot))
}

// location writes a place in code, or zeros if the frame has no method. An obsolete method has the ID zero.
func (w *encoder) location(at class.Frame) {
	m := at.Method
	if m == nil {
		w.Data = append(w.Data, make([]byte, 1+3*8)...)
		return
	}
	w.taggedClass(m.Class)
	if isObsolete(m) {
		w.Long(0)
	} else {
		w.member(m.Class, m.Slot)
	}
	if m.IsNative() {
		w.Long(^uint64(0))
	} else {
		w.Long(uint64(at.BCI))
	}
}
