package verify

import (
	"slices"

	"gojava/internal/classfile"
)

// The first frame type of each form (JVMS §4.7.4).
const (
	frameOneItem         = 64
	frameReserved        = 128
	frameOneItemExtended = 247
	frameSameExtended    = 251 // Chop frames come before it, and append frames after.
	frameFull            = 255
)

// A stackMapReader decodes a StackMapTable into method.frames.
type stackMapReader struct {
	*method
	rest []byte
}

func (r *stackMapReader) formatError(problem string) {
	r.malformed("", "StackMapTable format error: %s", problem)
}

func (r *stackMapReader) next() int {
	if len(r.rest) == 0 {
		r.formatError("access beyond the end of attribute")
		return 0
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return int(b)
}

func (r *stackMapReader) nextPair() int { return r.next()<<8 | r.next() }

func (m *method) readStackMap() {
	table, _ := m.code.Attributes.Find("StackMapTable")
	if len(table) == 0 || m.err != nil {
		return
	}
	r := stackMapReader{m, table}
	frames := make([]frame, min(r.nextPair(), len(table)))
	previous := &frame{locals: slices.Clone(m.locals), thisUninitialized: m.thisUninitialized}
	offset := -1
	for i := range frames {
		f := &frames[i]
		*f = frame{locals: previous.locals, thisUninitialized: previous.thisUninitialized}
		if offset += r.readFrame(f) + 1; !m.isInstruction(offset) {
			m.reject(detail{reason: "Invalid stackmap specification."}, "StackMapTable error: bad offset")
		}
		if m.err != nil {
			return
		}
		m.frames[offset], previous = f, f
	}
	if len(r.rest) > 0 {
		r.formatError("wrong attribute size")
	}
}

// readFrame turns f from the previous frame into the next, and returns its offset delta. Frames
// share their locals where they can.
func (r *stackMapReader) readFrame(f *frame) (delta int) {
	form := r.next()
	switch {
	case form < frameOneItem:
		return form
	case form < frameReserved:
		f.stack = r.readTypes(f, nil, 1, r.code.MaxStack)
		return form - frameOneItem
	}
	delta = r.nextPair()
	switch {
	case form < frameOneItemExtended:
		r.formatError("reserved frame type")
	case form == frameOneItemExtended:
		f.stack = r.readTypes(f, nil, 1, r.code.MaxStack)
	case form < frameSameExtended:
		r.chop(f, frameSameExtended-form)
	case form == frameSameExtended:
	case form < frameFull:
		f.locals = r.readTypes(f, f.locals, form-frameSameExtended, r.code.MaxLocals)
	default:
		f.thisUninitialized = false
		f.locals = r.readTypes(f, nil, r.nextPair(), r.code.MaxLocals)
		f.stack = r.readTypes(f, nil, r.nextPair(), r.code.MaxStack)
	}
	return delta
}

func (r *stackMapReader) chop(f *frame, count int) {
	for range count {
		n := len(f.locals)
		if n == 0 {
			r.formatError("bad type array size")
			return
		}
		if f.locals[n-1].isHigh() {
			n--
		}
		f.locals = f.locals[:n-1]
	}
	r.spend(len(f.locals))
	f.thisUninitialized = slices.Contains(f.locals, uninitializedThis)
}

// readTypes returns a copy of known with count more types.
func (r *stackMapReader) readTypes(f *frame, known []vtype, count int, limit uint16) []vtype {
	types := append(make([]vtype, 0, len(known)+min(count, len(r.rest))), known...)
	for ; count > 0 && r.err == nil; count-- {
		t := r.readType()
		f.thisUninitialized = f.thisUninitialized || t == uninitializedThis
		types = appendType(types, t)
	}
	if r.keep(len(types)); len(types) > int(limit) {
		r.formatError("bad type array size")
	}
	return types
}

func (r *stackMapReader) readType() vtype {
	const tagObject, tagUninitialized = 7, 8
	switch tag := r.next(); {
	case tag < tagObject:
		return vtype{kind: [...]kind{kindTop, kindInt, kindFloat, kindDouble, kindLong, kindNull, kindUninitializedThis}[tag]}
	case tag == tagObject:
		if class := classfile.Index(r.nextPair()); r.pool.Tag(class) == classfile.TagClass {
			return r.classAt(class)
		}
		r.formatError("bad class index")
	case tag == tagUninitialized:
		if at := r.nextPair(); r.isInstruction(at) && classfile.Opcode(r.code.Bytes[at]) == classfile.OpNew {
			return vtype{kind: kindUninitialized, id: uint32(at)}
		}
		r.formatError("bad offset for Uninitialized")
	default:
		r.formatError("bad verification type")
	}
	return top
}
