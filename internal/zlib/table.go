package zlib

import "math/bits"

// An entry tells what a codeword means. From the low bits up it has the codeword's length (8 bits),
// the number of extra bits (4), flags (4), and the literal, or the least length or distance (16).
// The zero entry stands for a codeword that is too long for the table.
type entry uint32

const (
	isLiteral entry = 1 << (12 + iota)
	isRange         // A length or a distance.
	isEnd
	isInvalid
)

func rangeEntry(least, extra int) entry { return entry(least<<16|extra<<8) | isRange }

func (e entry) length() uint { return uint(e & 63) }
func (e entry) extra() uint  { return uint(e >> 8 & 15) }
func (e entry) value() int   { return int(e >> 16) }

// valueIn adds the extra bits to the value, given input that starts with the codeword.
func (e entry) valueIn(input uint64) int { return e.value() + int(input>>e.length()&(1<<e.extra()-1)) }

// An alphabet is one of the three that a block has codes for.
type alphabet uint8

const (
	ofLiterals alphabet = iota
	ofDistances
	ofCodeLengths
)

// meaning returns a symbol's entry, without a length.
func (a alphabet) meaning(symbol int) entry {
	switch {
	case a == ofDistances && symbol < distanceSymbols:
		return rangeEntry(distanceRange(symbol))
	case a == ofDistances || symbol >= literalSymbols:
		return isInvalid
	case symbol < endOfBlock:
		return entry(symbol<<16) | isLiteral
	case symbol == endOfBlock:
		return isEnd
	}
	return rangeEntry(lengthRange(symbol))
}

// How many bits of input index a table. More would cost small files more to build than they save.
const (
	literalIndexBits    = 10
	distanceIndexBits   = 8
	codeLengthIndexBits = maxCodeLengthBits
)

// A table decodes one Huffman code. A short codeword is one look-up. The rare long ones are found
// by their rank, as the codewords of a canonical code ascend with their lengths.
type table struct {
	short  [1 << literalIndexBits]entry
	sorted [fixedLiterals]entry // In the order of their codewords.
	// For each length: the codeword after its last one, and the index in sorted after its last entry.
	endCode, endIndex [maxCodeBits + 1]int
}

// build makes the table for a code with these lengths, and reports whether it is a valid code.
// As in zlib, a code must be complete, or empty, or for literals and distances have one bit only.
func (t *table) build(lengths []uint8, a alphabet, indexBits int) bool {
	var count, next [maxCodeBits + 1]int
	for _, length := range lengths {
		count[length&maxCodeBits]++
	}
	code, used := 0, 0
	for length := 1; length <= maxCodeBits; length++ {
		next[length] = used
		code = code<<1 + count[length]
		used += count[length]
		t.endCode[length], t.endIndex[length] = code, used
	}
	complete, single := code == 1<<maxCodeBits, used == 1 && count[1] == 1 && a != ofCodeLengths
	if !complete && !single && used > 0 {
		return false
	}
	for symbol, length := range lengths {
		if length != 0 {
			t.sorted[next[length&maxCodeBits]] = a.meaning(symbol) | entry(length)
			next[length&maxCodeBits]++
		}
	}

	unassigned := isInvalid | 1
	if complete {
		unassigned = 0
	}
	t.short[0] = unassigned
	// The table for one bit more is two copies of the last, plus the codewords of that length.
	for length := 1; length <= indexBits; length++ {
		half := 1 << (length - 1)
		copy(t.short[half:], t.short[:half])
		codeword := uint16(t.endCode[length] - count[length])
		for _, e := range t.sorted[t.endIndex[length-1]:t.endIndex[length]] {
			t.short[bits.Reverse16(codeword)>>(16-length)] = e
			codeword++
		}
	}
	return true
}

// long decodes a codeword that has more than indexBits bits. Only a complete code has any.
func (t *table) long(input uint64, indexBits int) entry {
	leading := int(bits.Reverse16(uint16(input)))
	length := indexBits + 1
	for leading>>(16-length) >= t.endCode[length] {
		length++
	}
	return t.sorted[t.endIndex[length]-t.endCode[length]+leading>>(16-length)]
}
