// Package wire is the packets of the Java Debug Wire Protocol, and its socket transport. It knows nothing of the VM.
package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

const (
	headerSize = 11
	replyFlag  = 0x80

	// MaxPacket is the length of the longest packet that is read. It leaves room to redefine thousands of classes at once.
	MaxPacket = 256 << 20
)

// A Packet is a command or a reply.
type Packet struct {
	ID      uint32
	IsReply bool
	Code    uint16 // A reply's error, or a command's set above its number.
	Data    []byte
}

// ReadPacket reads one packet. Its memory grows with what arrives, not with what the header claims.
func ReadPacket(r io.Reader) (Packet, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return Packet{}, err
	}
	length := binary.BigEndian.Uint32(header[:])
	if length < headerSize || length > MaxPacket {
		return Packet{}, fmt.Errorf("a packet of %d bytes is outside the limits of %d and %d", length, headerSize, MaxPacket)
	}
	var data bytes.Buffer
	if _, err := io.CopyN(&data, r, int64(length-headerSize)); err != nil {
		return Packet{}, err
	}
	return Packet{binary.BigEndian.Uint32(header[4:]), header[8]&replyFlag != 0, binary.BigEndian.Uint16(header[9:]), data.Bytes()}, nil
}

// Append appends the packet as it is sent.
func (p Packet) Append(b []byte) []byte {
	w := Writer{b}
	w.Int(headerSize + len(p.Data))
	w.Int(int(p.ID))
	if p.IsReply {
		w.Byte(replyFlag)
	} else {
		w.Byte(0)
	}
	w.Unsigned(uint64(p.Code), 2)
	return append(w.Data, p.Data...)
}

// A Reader decodes a packet's data. Past the end it yields zeros, and is Short.
type Reader struct {
	Data  []byte // What is left.
	Short bool
}

func (r *Reader) take(n int) []byte {
	if n < 0 || n > len(r.Data) {
		r.Data, r.Short = nil, true
		return nil
	}
	taken := r.Data[:n:n]
	r.Data = r.Data[n:]
	return taken
}

// Unsigned reads a number of up to 8 bytes.
func (r *Reader) Unsigned(size int) (n uint64) {
	for _, b := range r.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

// Byte reads a byte.
func (r *Reader) Byte() byte { return byte(r.Unsigned(1)) }

// Bool reads a boolean.
func (r *Reader) Bool() bool { return r.Byte() != 0 }

// Int reads an int.
func (r *Reader) Int() int { return int(int32(r.Unsigned(4))) }

// Long reads a long, or an ID of any kind.
func (r *Reader) Long() uint64 { return r.Unsigned(8) }

// Count reads the number of some items that follow. It is never more than the bytes that are left.
func (r *Reader) Count() int {
	n := r.Int()
	if n < 0 || n > len(r.Data) {
		r.take(-1)
		return 0
	}
	return n
}

// Bytes reads bytes that follow their count.
func (r *Reader) Bytes() []byte { return r.take(r.Int()) }

// Text reads a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

// A Writer encodes a packet's data.
type Writer struct{ Data []byte }

// Unsigned writes the low bytes of a number.
func (w *Writer) Unsigned(n uint64, size int) {
	for i := size - 1; i >= 0; i-- {
		w.Data = append(w.Data, byte(n>>(8*i)))
	}
}

// Byte writes a byte.
func (w *Writer) Byte(b byte) { w.Data = append(w.Data, b) }

// Bool writes a boolean.
func (w *Writer) Bool(b bool) {
	if b {
		w.Byte(1)
	} else {
		w.Byte(0)
	}
}

// Int writes an int.
func (w *Writer) Int(n int) { w.Unsigned(uint64(n), 4) }

// Long writes a long, or an ID of any kind.
func (w *Writer) Long(n uint64) { w.Unsigned(n, 8) }

// Text writes a string, or any bytes after their count.
func (w *Writer) Text(s string) {
	w.Int(len(s))
	w.Data = append(w.Data, s...)
}
