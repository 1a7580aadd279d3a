// Package zlib compresses and decompresses as the zlib library does, on which java.util.zip is
// built: the caller hands over a piece of input and room for output, and learns how much of each
// was used. The formats are the raw stream of RFC 1951 and the wrapper of RFC 1950.
//
// The formats allow many encodings of one text, but programs depend on zlib's: a build compares
// checksums of JARs, and ZipOutputStream insists that a copied entry packs to its old size. So a
// Deflater makes every choice as zlib 1.2.13 to 1.3.2 do with a window of 32 KB and memory level
// 8, which are the JDK's settings. The choices are
//
//   - which matches are found (window.go) and taken (parse.go),
//   - where a block ends and of which type it is (block.go, stored.go),
//   - how ties are broken in a Huffman code (huffman.go).
//
// Each call of a Deflater or an Inflater also reads and writes as many bytes as zlib's would, since
// Java code sees the counts. No constant here is free to be tuned, except the sizes of look-up tables.
package zlib

import (
	"encoding/binary"
	"sync"
)

// Progress tells what one call did.
type Progress struct {
	Read, Written int
	Finished      bool // The stream has ended, and all its output is written.
	NeedsDict     bool // Inflating cannot go on before SetDictionary.
	NeedsParams   bool // SetParams ran out of room, and must be called again.
}

// A Pool keeps closed Inflaters (40 KB) and Deflaters (260 KB), so that many short streams allocate
// nothing. The zero value is ready for concurrent use.
type Pool struct {
	inflaters, deflaters sync.Pool
}

// The header of RFC 1950 §2.2.
const (
	methodDeflate = 8
	maxWindowLog  = 7 // 32 KB, as log2 of the size less 8.
	flagDict      = 0x20
	headerModulus = 31
)

// Adler32 extends an Adler-32 checksum (RFC 1950 §8.2), which starts at 1.
// Unlike hash/adler32 it keeps no state, as the checksum lives in a Java object.
func Adler32(sum uint32, data []byte) uint32 {
	const (
		modulus = 65521
		longest = 5552 // The most bytes that cannot overflow b.
	)
	a, b := sum&0xffff, sum>>16
	for len(data) > 0 {
		part := data[:min(len(data), longest)]
		data = data[len(part):]
		for ; len(part) >= 8; part = part[8:] {
			plain, weighted := sumBytes(binary.LittleEndian.Uint64(part))
			b += 8*a + weighted
			a += plain
		}
		for _, c := range part {
			a += uint32(c)
			b += a
		}
		a, b = a%modulus, b%modulus
	}
	return b<<16 | a
}

// sumBytes adds up the bytes of a word, once as they are and once weighted from 8 down to 1.
// It spreads them over lanes of 16 bits, where a product's top lane is the dot product of its factors.
func sumBytes(word uint64) (plain, weighted uint32) {
	const lanes = 0x00ff_00ff_00ff_00ff
	even, odd := word&lanes, word>>8&lanes
	plain = uint32((even + odd) * 0x0001_0001_0001_0001 >> 48)
	weighted = uint32((even*0x0008_0006_0004_0002 + odd*0x0007_0005_0003_0001) >> 48)
	return plain, weighted
}
