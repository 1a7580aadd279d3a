package test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A heapDump is an HPROF file, read by code that shares nothing with the writer.
type heapDump struct {
	shell
	rest    []byte
	texts   map[uint64]string
	names   map[uint64]string // Of classes.
	classes map[uint64]*dumpedClass
	objects map[uint64]dumpedObject
	threads map[uint64]bool
	methods []string // Of all frames.
	wanted  []uint64 // The IDs that roots, classes and arrays refer to.
}

type dumpedClass struct {
	super           uint64
	statics, fields []dumpedField
}

type dumpedField struct {
	name        string
	kind, value uint64
}

type dumpedObject struct {
	class    uint64
	fields   []byte
	elements []uint64
}

const dumpedReference = 2

func (d *heapDump) take(n uint64) []byte {
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *heapDump) number(size uint64) uint64 {
	var wide [8]byte
	copy(wide[8-size:], d.take(size))
	return binary.BigEndian.Uint64(wide[:])
}

func (d *heapDump) value(kind uint64) uint64 {
	n := d.number([]uint64{2: 8, 4: 1, 2, 4, 8, 1, 2, 4, 8}[kind])
	if kind == dumpedReference {
		d.wanted = append(d.wanted, n)
	}
	return n
}

// readHeapDump fails the test unless the file is private, and has every object that it refers to.
func (s shell) readHeapDump(name string) *heapDump {
	s.Helper()
	path := filepath.Join(s.dir, name)
	info, err := os.Stat(path)
	s.must(err)
	data, err := os.ReadFile(path)
	s.must(err)
	if info.Mode() != 0o600 || !bytes.HasPrefix(data, []byte("JAVA PROFILE 1.0.2\x00\x00\x00\x00\x08")) {
		s.Fatalf("%s has mode %v, and begins with %.23q", name, info.Mode(), data)
	}
	d := &heapDump{
		shell: s, rest: data[31:], texts: map[uint64]string{}, names: map[uint64]string{},
		classes: map[uint64]*dumpedClass{}, objects: map[uint64]dumpedObject{}, threads: map[uint64]bool{},
	}
	for len(d.rest) > 0 {
		tag := d.take(5)[0]
		body := d.take(d.number(4))
		after := d.rest
		d.rest = body
		d.record(tag)
		d.rest = after
	}
	for id := range d.objects {
		d.fields(id)
	}
	for _, id := range d.wanted {
		if _, isObject := d.objects[id]; id != 0 && !isObject && d.classes[id] == nil {
			s.Fatalf("%s lacks the object %#x", name, id)
		}
	}
	return d
}

func (d *heapDump) record(tag byte) {
	switch tag {
	case 0x01:
		id := d.number(8)
		d.texts[id] = string(d.rest)
	case 0x02:
		d.take(4)
		id := d.number(8)
		d.take(4)
		d.names[id] = d.texts[d.number(8)]
	case 0x04:
		d.take(8)
		d.methods = append(d.methods, d.texts[d.number(8)])
	case 0x1c:
		for len(d.rest) > 0 {
			tag := d.number(1)
			d.entry(tag, d.value(dumpedReference))
		}
	}
}

func (d *heapDump) entry(tag, id uint64) {
	switch tag {
	case 0x05, 0xff:
	case 0x08:
		d.threads[d.number(4)] = true
		d.take(4)
	case 0x02, 0x03:
		if thread := d.number(4); !d.threads[thread] {
			d.Fatalf("a root comes before its thread %d", thread)
		}
		d.take(4)
	case 0x20:
		d.classes[id] = d.class()
	case 0x21:
		d.take(4)
		class := d.value(dumpedReference)
		d.objects[id] = dumpedObject{class: class, fields: d.take(d.number(4))}
	case 0x22, 0x23:
		d.take(4)
		array, kind := dumpedObject{elements: make([]uint64, d.number(4))}, uint64(dumpedReference)
		if tag == 0x22 {
			array.class = d.value(dumpedReference)
		} else {
			kind = d.number(1)
		}
		for i := range array.elements {
			array.elements[i] = d.value(kind)
		}
		d.objects[id] = array
	default:
		d.Fatalf("an entry has the tag %#x", tag)
	}
}

func (d *heapDump) class() *dumpedClass {
	d.take(4)
	c := &dumpedClass{super: d.value(dumpedReference)}
	for range 5 {
		d.value(dumpedReference)
	}
	d.take(6)
	for range d.number(2) {
		name, kind := d.texts[d.number(8)], d.number(1)
		c.statics = append(c.statics, dumpedField{name, kind, d.value(kind)})
	}
	for range d.number(2) {
		c.fields = append(c.fields, dumpedField{name: d.texts[d.number(8)], kind: d.number(1)})
	}
	return c
}

func (d *heapDump) fields(id uint64) (fields []dumpedField) {
	d.rest = d.objects[id].fields
	for c := d.classes[d.objects[id].class]; c != nil; c = d.classes[c.super] {
		for _, f := range c.fields {
			f.value = d.value(f.kind)
			fields = append(fields, f)
		}
	}
	if len(d.rest) > 0 {
		d.Fatalf("the object %#x is longer than its class's fields", id)
	}
	return fields
}

// static returns the value of a static field.
func (d *heapDump) static(class, name string) uint64 {
	for id, c := range d.classes {
		for _, f := range c.statics {
			if d.names[id] == class && f.name == name {
				return f.value
			}
		}
	}
	d.Fatalf("the dump lacks %s.%s", class, name)
	return 0
}

// describe returns an object's class and fields, in hexadecimal, with the elements of the arrays among them.
func (d *heapDump) describe(id uint64) string {
	words := []string{d.names[d.objects[id].class]}
	for _, f := range d.fields(id) {
		if f.kind == dumpedReference {
			words = append(words, fmt.Sprintf("%s=%x", f.name, d.objects[f.value].elements))
		} else {
			words = append(words, fmt.Sprintf("%s=%x", f.name, f.value))
		}
	}
	return strings.Join(words, " ")
}
