package cache

import "encoding/binary"

// An Encoder builds the content of an entry.
type Encoder struct{ Data []byte }

// Number appends a number, in fewer bytes the smaller it is.
func (e *Encoder) Number(n uint64) { e.Data = binary.AppendUvarint(e.Data, n) }

// Int appends a count or an index.
func (e *Encoder) Int(n int) { e.Number(uint64(n)) }

// Bool appends a truth value.
func (e *Encoder) Bool(b bool) {
	n := 0
	if b {
		n = 1
	}
	e.Int(n)
}

// Bytes appends bytes with their length.
func (e *Encoder) Bytes(b []byte) {
	e.Int(len(b))
	e.Data = append(e.Data, b...)
}

// Text appends a string with its length.
func (e *Encoder) Text(s string) {
	e.Int(len(s))
	e.Data = append(e.Data, s...)
}

// A Decoder reads what an [Encoder] of the same build wrote, in the same order. The store has checked the content,
// so reading past its end is a bug.
type Decoder struct {
	data []byte
	at   int
}

// NewDecoder returns a decoder at the start of some content.
func NewDecoder(data []byte) *Decoder { return &Decoder{data: data} }

// More reports whether anything is left.
func (d *Decoder) More() bool { return d.at < len(d.data) }

// Number reads a number.
func (d *Decoder) Number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := d.data[d.at]
		d.at++
		n |= uint64(b&0x7F) << shift
		if b < 0x80 {
			return n
		}
	}
}

// Int reads a count or an index.
func (d *Decoder) Int() int { return int(d.Number()) }

// Bool reads a truth value.
func (d *Decoder) Bool() bool { return d.Number() != 0 }

// Bytes reads bytes, in place.
func (d *Decoder) Bytes() []byte { return d.Raw(d.Int()) }

// Raw reads bytes that were written without their length, in place.
func (d *Decoder) Raw(length int) []byte {
	d.at += length
	return d.data[d.at-length : d.at : d.at]
}

// Text reads a string.
func (d *Decoder) Text() string { return string(d.Bytes()) }
