// Package zlib gives klauspost's flate the calling convention of the zlib library, on which
// java.util.zip is built: the caller hands over a piece of input and room for output, and learns
// how much of each was used. It adds the wrapper of RFC 1950 around the raw stream of RFC 1951.
//
// Compressed bytes differ from zlib's. In the middle of a block whose end has not yet arrived,
// zlib may have given more output than an Inflater has.
package zlib

import (
	"sync"

	"github.com/klauspost/compress/flate"
)

// Progress tells what one call did.
type Progress struct {
	Read, Written int
	Finished      bool // The stream has ended, and all its output is written.
	NeedsDict     bool // Inflating cannot go on before SetDictionary.
}

// A Pool lends decoders (80 KB) and encoders (1 MB) to streams for as long as they are at work,
// so that many short streams allocate nothing. The zero value is ready for concurrent use.
type Pool struct {
	decoders sync.Pool
	encoders [flate.BestCompression - flate.HuffmanOnly + 1]sync.Pool // By level.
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
		n := min(len(data), longest)
		for _, c := range data[:n] {
			a += uint32(c)
			b += a
		}
		a, b, data = a%modulus, b%modulus, data[n:]
	}
	return b<<16 | a
}
