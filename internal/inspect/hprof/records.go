package hprof

import (
	"encoding/binary"
	"io"

	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// A recordTag begins a record of the file.
type recordTag byte

const (
	stringRecord    recordTag = 0x01
	loadClassRecord recordTag = 0x02
	frameRecord     recordTag = 0x04
	traceRecord     recordTag = 0x05
	segmentRecord   recordTag = 0x1c
	endRecord       recordTag = 0x2c
)

// An entryTag begins an entry of a segment.
type entryTag byte

const (
	nativeLocalRoot entryTag = 0x02
	frameRoot       entryTag = 0x03
	systemClassRoot entryTag = 0x05
	threadRoot      entryTag = 0x08
	classEntry      entryTag = 0x20
	instanceEntry   entryTag = 0x21
	objectsEntry    entryTag = 0x22
	primitivesEntry entryTag = 0x23
	unknownRoot     entryTag = 0xff
)

// An id names an object, a string or a frame. That of an object is its address in a thread dump.
type id uint64

const idSize = 8

func idOf(ref heap.Ref) id { return id(ref) << heap.RefShift }

// typeOf returns the format's code for a kind of value, and the bytes that one takes.
func typeOf(kind classfile.Kind) (code byte, size int) {
	switch kind {
	case classfile.Boolean:
		return 4, 1
	case classfile.Char:
		return 5, 2
	case classfile.Float:
		return 6, 4
	case classfile.Double:
		return 7, 8
	case classfile.Byte:
		return 8, 1
	case classfile.Short:
		return 9, 2
	case classfile.Int:
		return 10, 4
	case classfile.Long:
		return 11, 8
	}
	return 2, idSize
}

// A body is the bytes of a record, as they are gathered.
type body []byte

func (b *body) u1(n byte)   { *b = append(*b, n) }
func (b *body) u2(n uint16) { *b = binary.BigEndian.AppendUint16(*b, n) }
func (b *body) u4(n uint32) { *b = binary.BigEndian.AppendUint32(*b, n) }
func (b *body) id(n id)     { *b = binary.BigEndian.AppendUint64(*b, uint64(n)) }

func (b *body) value(kind classfile.Kind, v heap.Value) {
	switch kind {
	case classfile.Reference:
		b.id(idOf(v.Ref()))
	case classfile.Boolean, classfile.Byte:
		b.u1(byte(v))
	case classfile.Char, classfile.Short:
		b.u2(uint16(v))
	case classfile.Int, classfile.Float:
		b.u4(uint32(v))
	default:
		*b = binary.BigEndian.AppendUint64(*b, uint64(v))
	}
}

// A stream writes records. It keeps the first error, and writes nothing after that.
type stream struct {
	out io.Writer
	err error
	body
}

// drain writes the bytes that are gathered.
func (s *stream) drain() {
	s.write(s.body)
	s.body = s.body[:0]
}

func (s *stream) write(data []byte) {
	if s.err == nil {
		_, s.err = s.out.Write(data)
	}
}

// begin writes the head of a record. Its body must follow.
func (s *stream) begin(tag recordTag, length int) {
	head := body{byte(tag)}
	head.u4(0) // Microseconds since the dump began.
	head.u4(uint32(length))
	s.write(head)
}

// record writes the bytes that are gathered as one record.
func (s *stream) record(tag recordTag) {
	s.begin(tag, len(s.body))
	s.drain()
}

// endSegment writes the entries that are gathered, if any.
func (s *stream) endSegment() {
	if len(s.body) > 0 {
		s.record(segmentRecord)
	}
}

// entry begins an entry about an object.
func (s *stream) entry(tag entryTag, ref heap.Ref) {
	if len(s.body) >= segmentSize {
		s.endSegment()
	}
	s.u1(byte(tag))
	s.id(idOf(ref))
}
