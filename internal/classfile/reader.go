package classfile

import "encoding/binary"

// A reader takes big-endian values from the front of a slice. Once it has run out it stays short
// and gives zeros, so callers check once after a group of reads.
type reader struct {
	rest  []byte
	short bool
}

func (r *reader) bytes(n int) []byte {
	if n > len(r.rest) {
		r.rest, r.short = nil, true
		return nil
	}
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

func (r *reader) u1() uint8 {
	if b := r.bytes(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

func (r *reader) u2() (value uint16) {
	if len(r.rest) < 2 {
		*r = reader{short: true}
		return 0
	}
	value, r.rest = binary.BigEndian.Uint16(r.rest), r.rest[2:]
	return value
}

func (r *reader) u4() (value uint32) {
	if len(r.rest) < 4 {
		*r = reader{short: true}
		return 0
	}
	value, r.rest = binary.BigEndian.Uint32(r.rest), r.rest[4:]
	return value
}

func (r *reader) index() Index { return Index(r.u2()) }

// count reads the length of a table whose entries take at least size bytes each. A length that
// the remaining bytes cannot hold is cut down, so it is safe to allocate by, and still runs short.
func (r *reader) count(size int) int { return min(int(r.u2()), len(r.rest)/size+1) }

// indexes reads a table of constant pool indexes.
func (r *reader) indexes() []Index {
	table := make([]Index, r.count(2))
	for i := range table {
		table[i] = r.index()
	}
	if r.short {
		return nil
	}
	return table
}

// attributes steps over a table of attributes and returns a view of it.
func (r *reader) attributes(pool *Pool) Attributes {
	n := r.u2()
	data := r.rest
	end := 0
	for ; n > 0 && end+attributeHead <= len(data); n-- {
		end += attributeHead + int(binary.BigEndian.Uint32(data[end+2:]))
	}
	if n > 0 {
		end += attributeHead
	}
	return Attributes{pool, r.bytes(end)}
}
