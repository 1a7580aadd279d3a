package zlib

// A bitReader takes bits from the pieces of an input, each byte's from its low end.
type bitReader struct {
	in   []byte
	next int // The first byte of in that is not counted in bits.
	// The lowest count bits are loaded input. Above them are zeros, or the first bits of in[next].
	bits    uint64
	count   uint
	starved bool // The input has ended within an item.
}

// maxItemBits is the size of the longest token: two codewords with 5 and 13 extra bits.
const maxItemBits = 2*maxCodeBits + 5 + 13

func (r *bitReader) start(in []byte) { r.in, r.next, r.starved = in, 0, false }

// stop returns how many bytes of the piece were needed.
func (r *bitReader) stop() int {
	if !r.starved {
		r.unload()
	}
	r.in = nil
	return r.next
}

// unload gives back the whole bytes that are loaded. They are all of this piece, as the bits kept
// from earlier ones were too few for the item that has been read since.
func (r *bitReader) unload() {
	r.next -= int(r.count / 8)
	r.count %= 8
	r.bits &= 1<<r.count - 1
}

// load makes any item available that the input holds in full.
func (r *bitReader) load() {
	for ; r.count < maxItemBits && r.next < len(r.in); r.next++ {
		r.bits |= uint64(r.in[r.next]) << (r.count & 63)
		r.count += 8
	}
}

// drop moves past an item of n bits, if they are all loaded.
func (r *bitReader) drop(n uint) bool {
	if n > r.count {
		r.starved = true
		return false
	}
	r.bits >>= n & 63
	r.count -= n
	return true
}

// take reads an item of n bits.
func (r *bitReader) take(n uint) (value uint32, ok bool) {
	r.load()
	value = uint32(r.bits & (1<<n - 1))
	return value, r.drop(n)
}

// align moves to the start of a byte.
func (r *bitReader) align() { r.drop(r.count % 8) }
