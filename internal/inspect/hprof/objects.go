package hprof

import (
	"math"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// ownFields returns the instance fields that a class declares. Of those that the VM adds, only references matter.
func ownFields(c *class.Class) (fields []*class.Field) {
	for i := range c.Fields {
		if f := &c.Fields[i]; !f.IsStatic() && (!f.Injected || f.Kind == classfile.Reference) {
			fields = append(fields, f)
		}
	}
	return fields
}

// statics returns a class's static fields, and the fields in which its mirror refers to something. The
// format has no other place for those, and a leak through a ClassValue would be a dead end without them.
func (d *dumper) statics(c *class.Class) (fields []*class.Field) {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() {
			fields = append(fields, f)
		}
	}
	for _, f := range d.layoutOf(d.Classes.Known.Class).fields {
		hasPlace := f.Offset == d.Classes.Known.Mirror.Loader || f.Offset == d.Classes.Known.Mirror.Domain
		if f.Kind == classfile.Reference && !hasPlace && f.Get(c.Mirror).Ref() != heap.Null {
			fields = append(fields, &class.Field{Field: f.Field, Class: c, Offset: f.Offset, Kind: f.Kind, Injected: true})
		}
	}
	return fields
}

// labelOf puts the name of a field that the source does not declare in angle brackets, as HotSpot does.
func labelOf(f *class.Field) string {
	if f.Injected {
		return "<" + f.Name + ">"
	}
	return f.Name
}

func (d *dumper) layoutOf(c *class.Class) layout {
	l, known := d.layouts[c]
	if !known {
		for declarer := c; declarer != nil; declarer = declarer.Super {
			for _, f := range ownFields(declarer) {
				_, size := typeOf(f.Kind)
				l.fields = append(l.fields, f)
				l.size += uint32(size)
			}
		}
		d.layouts[c] = l
	}
	return l
}

func (d *dumper) class(c *class.Class) {
	super := heap.Null
	if c.Super != nil {
		super = c.Super.Mirror
	}
	d.entry(classEntry, c.Mirror)
	d.u4(emptyTrace)
	const signers, reserved = heap.Null, heap.Null // The signers are among the statics.
	for _, ref := range []heap.Ref{super, c.Loader.Object, signers, c.Domain(), reserved, reserved} {
		d.id(idOf(ref))
	}
	d.u4(d.layoutOf(c).size)
	d.u2(0) // Entries of the constant pool.

	statics := d.statics(c)
	statics = statics[:min(len(statics), math.MaxUint16)]
	d.u2(uint16(len(statics)))
	for _, f := range statics {
		d.field(f)
		d.value(f.Kind, f.Get(c.Mirror))
	}
	fields := ownFields(c)
	d.u2(uint16(len(fields)))
	for _, f := range fields {
		d.field(f)
	}
}

func (d *dumper) field(f *class.Field) {
	code, _ := typeOf(f.Kind)
	d.id(d.name(labelOf(f)))
	d.u1(code)
}

func (d *dumper) object(ref heap.Ref) {
	switch c := d.Classes.ClassOf(ref); {
	case c.IsArray():
		d.array(ref, c)
	case !d.isClass(ref):
		l := d.layoutOf(c)
		d.entry(instanceEntry, ref)
		d.u4(emptyTrace)
		d.id(idOf(c.Mirror))
		d.u4(l.size)
		for _, f := range l.fields {
			d.value(f.Kind, d.Classes.Read(ref, f.Offset, f.Kind))
		}
	}
}

// longestArray is the bytes of elements that the length of a record can count. The rest are left out, as by HotSpot.
const longestArray = math.MaxUint32 - 32

func (d *dumper) array(ref heap.Ref, c *class.Class) {
	kind := c.Component.Kind
	code, size := typeOf(kind)
	length := min(int(d.Classes.Heap.Length(ref)), longestArray/size)
	isLarge := length*size > segmentSize
	if isLarge {
		d.endSegment()
	}
	tag := primitivesEntry
	if kind == classfile.Reference {
		tag = objectsEntry
	}
	d.entry(tag, ref)
	d.u4(emptyTrace)
	d.u4(uint32(length))
	if kind == classfile.Reference {
		d.id(idOf(c.Mirror))
	} else {
		d.u1(code)
	}
	if !isLarge {
		d.elements(ref, kind, 0, length)
		return
	}
	d.begin(segmentRecord, len(d.body)+length*size)
	for from, step := 0, segmentSize/size; from < length; from += step {
		d.elements(ref, kind, from, min(from+step, length))
		d.drain()
	}
}

func (d *dumper) elements(array heap.Ref, kind classfile.Kind, from, to int) {
	h := d.Classes.Heap
	switch kind {
	case classfile.Boolean, classfile.Byte:
		d.body = append(d.body, heap.Elements[byte](h, array)[from:to]...)
	case classfile.Char, classfile.Short:
		addValues(&d.body, kind, heap.Elements[uint16](h, array)[from:to])
	case classfile.Long, classfile.Double:
		addValues(&d.body, kind, heap.Elements[uint64](h, array)[from:to])
	default:
		addValues(&d.body, kind, heap.Elements[uint32](h, array)[from:to])
	}
}

func addValues[T uint16 | uint32 | uint64](b *body, kind classfile.Kind, values []T) {
	for _, v := range values {
		b.value(kind, heap.Value(v))
	}
}
