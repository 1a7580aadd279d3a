package zlib

import (
	"errors"
	"slices"
)

// diagnose says what is wrong with a raw stream in zlib's words, since flate only says where.
// It walks the stream's structure (RFC 1951 §3.2) bit by bit and makes no output.
// If it finds no fault, it returns cause.
func diagnose(stream []byte, dictSize int, cause error) error {
	w := walker{stream: stream, history: dictSize}
	for !w.pastEnd() {
		w.bits(1) // Whether the block is the last.
		if fault := w.block(); fault != "" {
			return errors.New(fault)
		}
	}
	return cause
}

type walker struct {
	stream  []byte
	at      int // In bits. Past the end, the stream reads as zeros.
	history int // How far back a match may reach.
}

const (
	endOfBlock   = 256
	maxLiterals  = 286
	maxDistances = 30
	maxCodeBits  = 15
)

func (w *walker) pastEnd() bool { return w.at > 8*len(w.stream) }

func (w *walker) bits(n int) (value int) {
	for i := range n {
		if w.at/8 < len(w.stream) {
			value |= int(w.stream[w.at/8]>>(w.at%8)&1) << i
		}
		w.at++
	}
	return value
}

func (w *walker) block() (fault string) {
	switch w.bits(2) {
	case 0:
		w.at = (w.at + 7) &^ 7
		size := w.bits(16)
		if w.bits(16) != size^0xffff {
			return "invalid stored block lengths"
		}
		w.at, w.history = w.at+8*size, w.history+size
		return ""
	case 1:
		run := func(length, n int) []int { return slices.Repeat([]int{length}, n) }
		return w.symbols(newCode(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8))), newCode(run(5, 32)))
	case 2:
		return w.dynamicBlock()
	}
	return "invalid block type"
}

func (w *walker) dynamicBlock() (fault string) {
	literals, distances, given := w.bits(5)+257, w.bits(5)+1, w.bits(4)+4
	if literals > maxLiterals || distances > maxDistances {
		return "too many length or distance symbols"
	}
	order := [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	lengths := make([]int, len(order))
	for _, symbol := range order[:given] {
		lengths[symbol] = w.bits(3)
	}
	lengthCode := newCode(lengths)
	if len(lengthCode.symbols) == 0 {
		return "invalid code -- missing end-of-block"
	}
	if lengthCode.unused != 0 {
		return "invalid code lengths set"
	}
	if lengths = w.codeLengths(lengthCode, literals+distances); lengths == nil {
		return "invalid bit length repeat"
	}
	literalCode, distanceCode := newCode(lengths[:literals]), newCode(lengths[literals:])
	switch {
	case lengths[endOfBlock] == 0:
		return "invalid code -- missing end-of-block"
	case !literalCode.usable():
		return "invalid literal/lengths set"
	case !distanceCode.usable():
		return "invalid distances set"
	}
	return w.symbols(literalCode, distanceCode)
}

// codeLengths returns nil if a run has nothing to repeat or goes past the end.
func (w *walker) codeLengths(c code, n int) (lengths []int) {
	for len(lengths) < n {
		length, run := w.symbol(c), 1
		switch length {
		case 16:
			if len(lengths) == 0 {
				return nil
			}
			length, run = lengths[len(lengths)-1], 3+w.bits(2)
		case 17:
			length, run = 0, 3+w.bits(3)
		case 18:
			length, run = 0, 11+w.bits(7)
		}
		if lengths = append(lengths, slices.Repeat([]int{length}, run)...); len(lengths) > n {
			return nil
		}
	}
	return lengths
}

func (w *walker) symbols(literals, distances code) (fault string) {
	for !w.pastEnd() {
		symbol := w.symbol(literals)
		switch {
		case symbol < endOfBlock:
			w.history++
			continue
		case symbol == endOfBlock:
			return ""
		case symbol >= maxLiterals:
			return "invalid literal/length code"
		}
		length := 258
		if symbol < maxLiterals-1 {
			length = 3 + w.ranged(symbol-endOfBlock-1, 4)
		}
		if symbol = w.symbol(distances); symbol >= maxDistances {
			return "invalid distance code"
		}
		if 1+w.ranged(symbol, 2) > w.history {
			return "invalid distance too far back"
		}
		w.history += length
	}
	return ""
}

// ranged reads the extra bits of a length or distance, whose ranges double every group symbols.
func (w *walker) ranged(symbol, group int) int {
	if symbol < group {
		return symbol
	}
	extra := symbol/group - 1
	return (group+symbol%group)<<extra + w.bits(extra)
}

// A code is a canonical Huffman code.
type code struct {
	counts  [maxCodeBits + 1]int // Of the symbols of each length.
	symbols []int                // In the order of their codes.
	unused  int                  // Codes of the greatest length; negative if there are too many symbols.
}

func newCode(lengths []int) code {
	c := code{unused: 1 << maxCodeBits}
	for bits := 1; bits <= maxCodeBits; bits++ {
		for symbol, length := range lengths {
			if length == bits {
				c.counts[bits]++
				c.symbols = append(c.symbols, symbol)
				c.unused -= 1 << (maxCodeBits - bits)
			}
		}
	}
	return c
}

// usable reports whether the code is complete, empty, or a single bit.
func (c code) usable() bool { return c.unused == 0 || len(c.symbols) == c.counts[1] && c.unused > 0 }

// symbol returns maxLiterals for bits that are no symbol's.
func (w *walker) symbol(c code) int {
	index, offset := 0, 0
	for _, count := range c.counts[1:] {
		if offset = 2*offset + w.bits(1); offset < count {
			return c.symbols[index+offset]
		}
		index, offset = index+count, offset-count
	}
	return maxLiterals
}
