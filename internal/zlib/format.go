package zlib

import "math/bits"

// The limits and alphabets of RFC 1951 §3.2.5 to §3.2.7.
const (
	windowSize = 32 << 10
	minMatch   = 3
	maxMatch   = 258
	maxStored  = 65535 // Bytes in a stored block.

	// Literals, the end of a block and the lengths of matches share an alphabet.
	endOfBlock     = 256
	firstLength    = 257
	literalSymbols = 286
	fixedLiterals  = 288 // The fixed codes have two symbols each that mean nothing.

	distanceSymbols   = 30
	fixedDistances    = 32
	fixedDistanceBits = 5

	maxCodeBits = 15

	// A block's header describes its codes in the alphabet of code lengths: 0 to 15, and these.
	repeatLast        = 16 // 3 to 6 times.
	repeatFewZeros    = 17 // 3 to 10.
	repeatManyZeros   = 18 // 11 to 138.
	codeLengthSymbols = 19
	maxCodeLengthBits = 7

	// codeLengthOrder is the order in which a header lists the code for that alphabet.
	codeLengthOrder = "\x10\x11\x12\x00\x08\x07\x09\x06\x0a\x05\x0b\x04\x0c\x03\x0d\x02\x0e\x01\x0f"
)

// A blockType is the BTYPE of RFC 1951 §3.2.3.
type blockType uint8

const (
	storedBlock blockType = iota
	fixedBlock
	dynamicBlock
)

// fixedLiteralBits returns the length of a symbol's fixed code (§3.2.6).
func fixedLiteralBits(symbol int) uint8 {
	switch {
	case symbol < 144 || symbol >= 280:
		return 8
	case symbol < endOfBlock:
		return 9
	}
	return 7
}

// Lengths and distances are written like floating-point numbers. The symbol holds the exponent and
// the leading bits, and the other bits follow it as they are. The distance 100, less 1, is 11_00011
// in binary: 5 extra bits, and the symbol 2*5 + 0b11 = 13.

// lengthSymbol returns the symbol of a match that is minMatch+excess long, and its number of extra bits.
func lengthSymbol(excess uint8) (symbol, extra uint) {
	if excess == maxMatch-minMatch {
		return literalSymbols - 1, 0
	}
	extra = uint(bits.Len32(uint32(excess)|4) - 3)
	return firstLength + 4*extra + uint(excess)>>(extra&7), extra
}

// lengthRange returns the least length that a symbol stands for, and its number of extra bits.
func lengthRange(symbol int) (least, extra int) {
	if symbol == literalSymbols-1 {
		return maxMatch, 0
	}
	symbol -= firstLength
	extra = max(symbol/4-1, 0)
	return minMatch + (symbol-4*extra)<<extra, extra
}

// distanceSymbol returns the symbol of the distance 1+excess, and its number of extra bits.
func distanceSymbol(excess uint32) (symbol, extra uint) {
	extra = uint(bits.Len32(excess|2) - 2)
	return 2*extra + uint(excess>>(extra&31)), extra
}

// distanceRange returns the least distance that a symbol stands for, and its number of extra bits.
func distanceRange(symbol int) (least, extra int) {
	extra = max(symbol/2-1, 0)
	return 1 + (symbol-2*extra)<<extra, extra
}

// repeatRange returns the least count that a code length symbol stands for, and its number of extra bits.
func repeatRange(symbol int) (least, extra int) {
	switch symbol {
	case repeatLast:
		return 3, 2
	case repeatFewZeros:
		return 3, 3
	case repeatManyZeros:
		return 11, 7
	}
	return 1, 0
}
