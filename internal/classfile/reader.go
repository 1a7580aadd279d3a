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

func (r *reader) u2() uint16 {
	if b := r.bytes(2); len(b) == 2 {
		return binary.BigEndian.Uint16(b)
	}
	return 0
}

func (r *reader) u4() uint32 {
	if b := r.bytes(4); len(b) == 4 {
		return binary.BigEndian.Uint32(b)
	}
	return 0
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
	const head = 6 // A name and a length.
	n := r.u2()
	data := r.rest
	end := 0
	for ; n > 0 && end+head <= len(data); n-- {
		end += head + int(binary.BigEndian.Uint32(data[end+2:]))
	}
	if n > 0 {
		end += head
	}
	return Attributes{pool, r.bytes(end)}
}
