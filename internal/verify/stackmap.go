package verify

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/throw"
)

// The first frame type of each form (JVMS §4.7.4).
const (
	frameOneItem         = 64
	frameReserved        = 128
	frameOneItemExtended = 247
	frameSameExtended    = 251 // Chop frames come before it, and append frames after.
	frameFull            = 255
)

// The tags of the verification types that have an operand.
const (
	tagObject        = 7
	tagUninitialized = 8
)

// A cursor reads a StackMapTable's bytes. Past the end it gives zeros.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) next() int {
	if len(c.rest) == 0 {
		c.short = true
		return 0
	}
	b := c.rest[0]
	c.rest = c.rest[1:]
	return int(b)
}

func (c *cursor) nextPair() int { return c.next()<<8 | c.next() }

// frameHead reads a frame's type and offset delta.
func (c *cursor) frameHead() (form, delta int) {
	form = c.next()
	if form < frameReserved {
		return form, form % frameOneItem
	}
	return form, c.nextPair()
}

// A stackMapReader decodes a StackMapTable into method.frames.
type stackMapReader struct {
	*method
	cursor
}

func (r *stackMapReader) formatError(problem string) {
	if r.short {
		problem = "access beyond the end of attribute"
	}
	if r.err == nil { // Not even version 50 falls back from this.
		r.err = throw.New(throw.ClassFormatError, formatError+problem)
	}
}

// badFrame reports a frame that can be read but does not suit the method.
func (r *stackMapReader) badFrame(problem string) {
	if r.short {
		r.formatError("")
	}
	r.malformed("", formatError+"%s", problem)
}

const formatError = "StackMapTable format error: "

func (m *method) readStackMap() {
	table, _ := m.code.Attributes.Find("StackMapTable")
	if len(table) == 0 || m.err != nil {
		return
	}
	r := stackMapReader{m, cursor{rest: table}}
	frames := m.spareFrames.take(min(r.nextPair(), len(table)))
	previous := &frame{locals: m.spareSlots.clone(m.locals), thisUninitialized: m.thisUninitialized}
	offset := -1
	for i := range frames {
		f := &frames[i]
		*f = frame{locals: previous.locals, thisUninitialized: previous.thisUninitialized}
		offset += r.readFrame(f) + 1
		if r.short {
			r.formatError("")
		} else if !m.isInstruction(offset) {
			m.bci = 0
			m.reject(detail{reason: "Invalid stackmap specification.", current: f, ahead: offset}, "StackMapTable error: bad offset")
		}
		if m.err != nil {
			return
		}
		m.frames[offset] = f
		m.marks[offset] |= markDeclared
		previous = f
	}
	if len(r.rest) > 0 || r.short {
		r.formatError("wrong attribute size")
	}
}

// readFrame turns f from the previous frame into the next, and returns its offset delta. Frames
// share their locals where they can.
func (r *stackMapReader) readFrame(f *frame) (delta int) {
	form, delta := r.frameHead()
	switch {
	case form < frameOneItem, form == frameSameExtended:
	case form < frameReserved, form == frameOneItemExtended:
		f.stack = r.readTypes(f, nil, 1, r.code.MaxStack)
	case form < frameOneItemExtended:
		r.formatError("reserved frame type")
	case form < frameSameExtended:
		r.chop(f, frameSameExtended-form)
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
			r.badFrame("bad type array size")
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
	types := append(r.spareSlots.take(len(known) + min(count, len(r.rest)))[:0], known...)
	for ; count > 0 && r.err == nil && !r.short; count-- {
		t := r.readType()
		f.thisUninitialized = f.thisUninitialized || t == uninitializedThis
		types = appendType(types, t)
	}
	r.keep(len(types))
	if len(types) > int(limit) {
		r.badFrame("bad type array size")
	}
	return types
}

func (r *stackMapReader) readType() vtype {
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
		r.badFrame("bad offset for Uninitialized")
	default:
		r.formatError("bad verification type")
	}
	return top
}
