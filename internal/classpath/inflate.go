package classpath

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
)

// This file decodes a deflated stream (RFC 1951) that is all in memory, into a buffer of its known size.
//
// A class file is small, so a streaming reader spends most of its time on tables, on its window and on
// asking for single bytes. That was a quarter of the time of a check.

var errCorrupt = errors.New("the deflated data is corrupt")

const (
	longestCode = 15
	tableBits   = 10
	endOfBlock  = 256
	maxLiterals = 286
	maxDistance = 30
)

// A huffman is a canonical code. Its table is indexed by the next bits of the input, and has a symbol
// above the four bits of its code's length, or 0 if the code is longer than tableBits.
type huffman struct {
	table   [1 << tableBits]uint16
	counts  [longestCode + 1]uint16 // By length.
	symbols [288]uint16             // In the order of their codes.
}

// build reports whether some lengths make a code. As in zlib, only one with a single symbol or none may be incomplete.
func (h *huffman) build(lengths []uint8) bool {
	clear(h.counts[:])
	for _, length := range lengths {
		h.counts[length&longestCode]++
	}
	var starts [longestCode + 2]uint16
	unused := 1
	for length := 1; length <= longestCode; length++ {
		starts[length+1] = starts[length] + h.counts[length]
		if unused = unused<<1 - int(h.counts[length]); unused < 0 {
			return false
		}
	}
	if used := starts[longestCode+1]; unused > 0 && (used > 1 || used != h.counts[1]) {
		return false
	}
	for symbol, length := range lengths {
		if length != 0 {
			h.symbols[starts[length]] = uint16(symbol)
			starts[length]++
		}
	}
	// The table for codes of up to n bits is two copies of that for n-1, and the codes of n bits.
	h.table[0] = 0
	code, next := uint16(0), 0
	for length := 1; length <= tableBits; length++ {
		copy(h.table[1<<(length-1):], h.table[:1<<(length-1)])
		for range h.counts[length] {
			h.table[bits.Reverse16(code)>>(16-length)] = h.symbols[next]<<4 | uint16(length)
			code++
			next++
		}
		code <<= 1
	}
	return true
}

// decodeLong returns what the table would have for a code of any length, or 0 if the bits begin with none.
func (h *huffman) decodeLong(input uint64) uint16 {
	code, first, index := 0, 0, 0
	for length := 1; length <= longestCode; length++ {
		code |= int(input & 1)
		count := int(h.counts[length])
		if code-first < count {
			return h.symbols[index+code-first]<<4 | uint16(length)
		}
		index += count
		first = (first + count) << 1
		code <<= 1
		input >>= 1
	}
	return 0
}

// An inflater is the memory that decoding takes. It serves one stream after another.
type inflater struct {
	buffer []byte // See read.

	packed              []byte // With inputPadding.
	position            int    // In bits.
	literals, distances huffman
}

// inputPadding is how many bytes must follow a stream, so that eight can be loaded anywhere in it.
const inputPadding = 8

// peekBits returns at least 57 bits, which is enough for a length and a distance. Past the end they mean nothing.
func peekBits(packed []byte, position int) uint64 {
	at := position >> 3
	if at+8 > len(packed) {
		return 0
	}
	return binary.LittleEndian.Uint64(packed[at:]) >> (position & 7)
}

func (z *inflater) take(n int) int {
	value := int(peekBits(z.packed, z.position) & (1<<n - 1))
	z.position += n
	return value
}

func (z *inflater) isPastEnd() bool { return z.position > 8*(len(z.packed)-inputPadding) }

// inflate fills content from a padded stream. As in java, whatever more the stream holds is not looked at.
func (z *inflater) inflate(content, padded []byte) error {
	z.packed, z.position = padded, 0
	for done, last := 0, false; done < len(content); {
		if last {
			return io.ErrUnexpectedEOF
		}
		last = z.take(1) == 1
		ok := false
		switch z.take(2) {
		case 0:
			done, ok = z.storedBlock(content, done)
		case 1:
			z.fixedCodes()
			done, ok = z.codedBlock(content, done)
		case 2:
			if z.readCodes() {
				done, ok = z.codedBlock(content, done)
			}
		}
		if z.isPastEnd() {
			return io.ErrUnexpectedEOF
		}
		if !ok {
			return errCorrupt
		}
	}
	return nil
}

func (z *inflater) storedBlock(content []byte, done int) (int, bool) {
	z.position = (z.position + 7) &^ 7
	length, complement := z.take(16), z.take(16)
	start := z.position >> 3
	wanted := min(length, len(content)-done)
	z.position += 8 * wanted
	if length != complement^0xFFFF || z.isPastEnd() {
		return done, false
	}
	return done + copy(content[done:], z.packed[start:start+wanted]), true
}

func (z *inflater) fixedCodes() {
	var lengths [288 + 32]uint8
	for i := range lengths {
		switch {
		case i >= 288:
			lengths[i] = 5
		case i < 144 || i >= 280:
			lengths[i] = 8
		case i < 256:
			lengths[i] = 9
		default:
			lengths[i] = 7
		}
	}
	z.literals.build(lengths[:288])
	z.distances.build(lengths[288:])
}

// readCodes reads the head of a block with dynamic codes (RFC 1951 §3.2.7).
func (z *inflater) readCodes() bool {
	literals, distances, headCount := z.take(5)+257, z.take(5)+1, z.take(4)+4
	var head [19]uint8
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:headCount] {
		head[symbol] = uint8(z.take(3))
	}
	if literals > maxLiterals || distances > maxDistance || !z.literals.build(head[:]) {
		return false
	}
	var all [maxLiterals + maxDistance]uint8
	lengths := all[:literals+distances]
	for i := 0; i < len(lengths); {
		entry := z.literals.table[peekBits(z.packed, z.position)&(1<<tableBits-1)]
		z.position += int(entry & 15)
		length, repeats := uint8(0), 1
		switch symbol := entry >> 4; {
		case entry == 0, symbol == 16 && i == 0:
			return false
		case symbol == 16:
			length, repeats = lengths[i-1], 3+z.take(2)
		case symbol == 17:
			repeats = 3 + z.take(3)
		case symbol == 18:
			repeats = 11 + z.take(7)
		default:
			length = uint8(symbol)
		}
		if i+repeats > len(lengths) {
			return false
		}
		for range repeats {
			lengths[i] = length
			i++
		}
	}
	return z.literals.build(lengths[:literals]) && z.distances.build(lengths[literals:])
}

// codedBlock decodes literals and matches up to the end of the block or of the content.
func (z *inflater) codedBlock(content []byte, done int) (_ int, ok bool) {
	const mask = 1<<tableBits - 1
	packed, position := z.packed, z.position
	for done < len(content) {
		input := peekBits(packed, position)
		entry := z.literals.table[input&mask]
		// Four short codes fit in one load, and most of a class file's symbols are literals.
		if isShortLiteral(entry) {
			for n := 0; n < 4 && isShortLiteral(entry) && done < len(content); n++ {
				content[done] = byte(entry >> 4)
				done++
				position += int(entry & 15)
				input >>= entry & 15
				entry = z.literals.table[input&mask]
			}
			continue
		}
		if entry == 0 {
			entry = z.literals.decodeLong(input)
		}
		position += int(entry & 15)
		input >>= entry & 15
		symbol := uint(entry >> 4)
		if entry == 0 || symbol >= maxLiterals || symbol == endOfBlock {
			z.position = position
			return done, symbol == endOfBlock
		}
		if symbol < endOfBlock {
			content[done] = byte(symbol)
			done++
			continue
		}
		// Past the first few, each four lengths or two distances share a number of extra bits (RFC 1951 §3.2.5).
		length := symbol - 254
		if symbol == maxLiterals-1 {
			length = 258
		} else if symbol >= 265 {
			extra := (symbol - 261) >> 2 & 7
			length = 3 + (4+(symbol-261)&3)<<extra + uint(input)&(1<<extra-1)
			position += int(extra)
			input >>= extra
		}
		if entry = z.distances.table[input&mask]; entry == 0 {
			entry = z.distances.decodeLong(input)
		}
		position += int(entry & 15)
		input >>= entry & 15
		symbol = uint(entry >> 4)
		distance := symbol + 1
		if symbol >= 4 {
			extra := (symbol>>1 - 1) & 15
			distance = 1 + (2+symbol&1)<<extra + uint(input)&(1<<extra-1)
			position += int(extra)
		}
		if entry == 0 || symbol >= maxDistance || distance > uint(done) {
			z.position = position
			return done, false
		}
		from, end := done-int(distance), min(done+int(length), len(content))
		if distance >= 16 && end+16 <= len(content) {
			for ; done < end; done, from = done+16, from+16 {
				*(*[16]byte)(content[done:]) = *(*[16]byte)(content[from:])
			}
			done = end
		}
		for ; done < end; done, from = done+1, from+1 {
			content[done] = content[from]
		}
	}
	z.position = position
	return done, true
}

func isShortLiteral(entry uint16) bool { return entry-1 < endOfBlock<<4-1 }
