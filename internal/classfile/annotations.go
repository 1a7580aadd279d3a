package classfile

import (
	"bytes"
	"encoding/binary"
)

// The attributes whose contents reflection parses for itself.
const (
	Annotations          = "RuntimeVisibleAnnotations"
	ParameterAnnotations = "RuntimeVisibleParameterAnnotations"
	TypeAnnotations      = "RuntimeVisibleTypeAnnotations"
	AnnotationDefault    = "AnnotationDefault"
)

// Renumbered returns a copy of one of those attributes, with each index into the constant pool replaced
// by what renumber makes of it (JVMS §4.7.16 to §4.7.22). Whatever follows a fault of format stays as it is.
func (a Attributes) Renumbered(name string, renumber func(*Pool, Index) Index) ([]byte, bool) {
	contents, ok := a.Find(name)
	contents = bytes.Clone(contents)
	r := renumberer{reader{rest: contents}, a.pool, renumber}
	switch name {
	case Annotations, TypeAnnotations:
		r.annotations(name == TypeAnnotations)
	case ParameterAnnotations:
		for n := r.u1(); n > 0; n-- {
			r.annotations(false)
		}
	case AnnotationDefault:
		r.elementValue(MaxAnnotationDepth)
	}
	return contents, ok
}

// A renumberer reads annotations, and overwrites the indexes that it passes.
type renumberer struct {
	reader
	pool     *Pool
	renumber func(*Pool, Index) Index
}

func (r *renumberer) constant() {
	if b := r.bytes(2); len(b) == 2 {
		binary.BigEndian.PutUint16(b, uint16(r.renumber(r.pool, Index(binary.BigEndian.Uint16(b)))))
	}
}

func (r *renumberer) annotations(ofTypes bool) {
	for n := r.u2(); n > 0 && !r.short; n-- {
		if ofTypes {
			r.skipTarget()
		}
		r.annotation(MaxAnnotationDepth)
	}
}

// skipTarget passes the target_info and type_path of a type annotation (JVMS §4.7.20).
func (r *renumberer) skipTarget() {
	switch r.u1() {
	case 0x00, 0x01, 0x16:
		r.bytes(1)
	case 0x10, 0x11, 0x12, 0x17, 0x42, 0x43, 0x44, 0x45, 0x46:
		r.bytes(2)
	case 0x47, 0x48, 0x49, 0x4A, 0x4B:
		r.bytes(3)
	case 0x40, 0x41:
		r.bytes(6 * int(r.u2()))
	}
	r.bytes(2 * int(r.u1()))
}

func (r *renumberer) annotation(depth int) {
	r.constant()
	for n := r.u2(); n > 0 && !r.short; n-- {
		r.constant()
		r.elementValue(depth)
	}
}

func (r *renumberer) elementValue(depth int) {
	if depth == 0 {
		r.reader = reader{short: true}
		return
	}
	switch r.u1() {
	case 'e':
		r.constant()
		r.constant()
	case '@':
		r.annotation(depth - 1)
	case '[':
		for n := r.u2(); n > 0 && !r.short; n-- {
			r.elementValue(depth - 1)
		}
	default:
		r.constant()
	}
}
