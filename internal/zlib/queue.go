package zlib

import (
	"encoding/binary"
	"slices"
)

// A bitQueue holds output that the caller has not yet taken. Bits fill a byte from its low end.
type bitQueue struct {
	bytes []byte
	taken int
	bits  uint64 // The start of the next byte,
	count uint   // which is less than 8 bits.
}

func (q *bitQueue) reset() { *q = bitQueue{bytes: q.bytes[:0]} }

// isEmpty reports whether there is no whole byte to take.
func (q *bitQueue) isEmpty() bool { return len(q.bytes) == 0 }

func (q *bitQueue) take(out []byte) int {
	n := copy(out, q.bytes[q.taken:])
	q.taken += n
	if q.taken == len(q.bytes) {
		q.bytes, q.taken = q.bytes[:0], 0
	}
	return n
}

// put adds a value that fits in count bits.
func (q *bitQueue) put(value, count int) {
	q.bits |= uint64(value) << q.count
	for q.count += uint(count); q.count >= 8; q.count -= 8 {
		q.bytes = append(q.bytes, byte(q.bits))
		q.bits >>= 8
	}
}

// align fills the last byte with zeros.
func (q *bitQueue) align() { q.put(0, int(-q.count%8)) }

func (q *bitQueue) putBigEndian(value uint32, size int) {
	for i := size - 1; i >= 0; i-- {
		q.put(int(byte(value>>(8*i))), 8)
	}
}

const blockHeaderBits = 3

func (q *bitQueue) putBlockHeader(kind blockType, last bool) {
	header := int(kind) << 1
	if last {
		header |= 1
	}
	q.put(header, blockHeaderBits)
}

// storedHeaderSize returns how many bytes putStoredHeader would complete.
func (q *bitQueue) storedHeaderSize() int { return int(q.count+blockHeaderBits+7)/8 + 4 }

func (q *bitQueue) putStoredHeader(size int, last bool) {
	q.putBlockHeader(storedBlock, last)
	q.align()
	q.put(size, 16)
	q.put(size^maxStored, 16)
}

func (q *bitQueue) putStored(text []byte, last bool) {
	q.putStoredHeader(len(text), last)
	q.bytes = append(q.bytes, text...)
}

// putTokens adds a block's tokens, which come to at most size bytes.
func (q *bitQueue) putTokens(tokens []token, literals *literalCode, distances *distanceCode, size int) {
	end := len(q.bytes)
	out := slices.Grow(q.bytes, size+8)[:end+size+8]
	bits, count := q.bits, q.count
	for _, t := range tokens {
		if t.isLiteral() {
			c := literals[t.literal()]
			bits |= uint64(c.bits) << (count & 63)
			count += uint(c.length)
		} else {
			symbol, extra := lengthSymbol(t.lengthExcess())
			bits, count = literals[symbol].after(bits, count, uint64(t.lengthExcess()), extra)
			symbol, extra = distanceSymbol(t.distanceExcess())
			bits, count = distances[symbol%fixedDistances].after(bits, count, uint64(t.distanceExcess()), extra)
		}
		// A token has at most 48 bits. The whole word is stored, and its full bytes count.
		binary.LittleEndian.PutUint64(out[end:end+8], bits)
		end += int(count / 8)
		bits >>= count & 56
		count %= 8
	}
	q.bytes, q.bits, q.count = out[:end], bits, count
}

// after returns count bits followed by the codeword and by the lowest extra bits of value.
func (c codeword) after(bits uint64, count uint, value uint64, extra uint) (uint64, uint) {
	value &= 1<<(extra&63) - 1
	bits |= (uint64(c.bits) | value<<(c.length&63)) << (count & 63)
	return bits, count + uint(c.length) + extra
}

func (q *bitQueue) putCodeword(c codeword) { q.put(int(c.bits), int(c.length)) }
