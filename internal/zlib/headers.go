package zlib

// This file reads what a block has before its tokens, and stored blocks (RFC 1951 §3.2.3 to §3.2.7).

func (z *Inflater) readBlockHeader() bool {
	header, ok := z.input.take(blockHeaderBits)
	if !ok {
		return false
	}
	z.lastBlock = header&1 != 0
	switch blockType(header >> 1) {
	case storedBlock:
		z.input.align()
		z.phase = atStoredSize
	case fixedBlock:
		z.useFixedCodes()
		z.phase = atTokens
	case dynamicBlock:
		z.phase = atCodeCounts
	default:
		return z.fail("invalid block type")
	}
	return true
}

func (z *Inflater) leaveBlock() {
	z.phase = atBlock
	if z.lastBlock {
		z.phase = atTrailer
	}
}

func (z *Inflater) readStoredSize() bool {
	sizes, ok := z.input.take(32)
	if !ok {
		return false
	}
	size, complement := uint16(sizes), uint16(sizes>>16)
	if size != ^complement {
		return z.fail("invalid stored block lengths")
	}
	z.input.unload()
	z.phase, z.storedLeft = atStoredText, int(size)
	return true
}

func (z *Inflater) readStoredText() bool {
	in := z.input.in[z.input.next:]
	n := copy(z.out[z.written:], in[:min(len(in), z.storedLeft)])
	z.input.next += n
	z.written += n
	z.storedLeft -= n
	if z.storedLeft > 0 {
		return false
	}
	z.leaveBlock()
	return true
}

func (z *Inflater) useFixedCodes() {
	if z.hasFixedCodes {
		return
	}
	literals, distances := z.lengths[:fixedLiterals], z.lengths[fixedLiterals:]
	for symbol := range literals {
		literals[symbol] = fixedLiteralBits(symbol)
	}
	for symbol := range distances {
		distances[symbol] = fixedDistanceBits
	}
	z.hasFixedCodes = z.literals.build(literals, ofLiterals, literalIndexBits) &&
		z.distances.build(distances, ofDistances, distanceIndexBits)
}

func (z *Inflater) readCodeCounts() bool {
	counts, ok := z.input.take(5 + 5 + 4)
	if !ok {
		return false
	}
	z.literalCount = firstLength + int(counts&31)
	z.distanceCount = 1 + int(counts>>5&31)
	z.codeLengthCount = 4 + int(counts>>10)
	if z.literalCount > literalSymbols || z.distanceCount > distanceSymbols {
		return z.fail("too many length or distance symbols")
	}
	clear(z.lengths[:codeLengthSymbols])
	z.phase, z.have = atCodeLengthCode, 0
	return true
}

// readCodeLengthCode builds its code in the table for literals, which is free until the header ends.
func (z *Inflater) readCodeLengthCode() bool {
	for ; z.have < z.codeLengthCount; z.have++ {
		length, ok := z.input.take(3)
		if !ok {
			return false
		}
		z.lengths[codeLengthOrder[z.have]] = uint8(length)
	}
	z.hasFixedCodes = false
	if !z.literals.build(z.lengths[:codeLengthSymbols], ofCodeLengths, codeLengthIndexBits) {
		return z.fail("invalid code lengths set")
	}
	z.phase, z.have = atCodeLengths, 0
	return true
}

func (z *Inflater) readCodeLengths() bool {
	r, lengths := &z.input, z.lengths[:z.literalCount+z.distanceCount]
	for z.have < len(lengths) {
		r.load()
		// An empty code gives a zero for each bit, and so is refused below for want of an end.
		e := z.literals.short[r.bits%(1<<codeLengthIndexBits)]
		symbol := e.value()
		least, extra := repeatRange(symbol)
		count := least + int(r.bits>>e.length()&(1<<(extra&7)-1))
		if !r.drop(e.length() + uint(extra)) {
			return false
		}
		if symbol < repeatLast {
			lengths[z.have] = uint8(symbol)
			z.have++
			continue
		}
		if symbol == repeatLast && z.have == 0 || count > len(lengths)-z.have {
			return z.fail("invalid bit length repeat")
		}
		var length uint8
		if symbol == repeatLast {
			length = lengths[z.have-1]
		}
		for range count {
			lengths[z.have] = length
			z.have++
		}
	}
	switch {
	case lengths[endOfBlock] == 0:
		return z.fail("invalid code -- missing end-of-block")
	case !z.literals.build(lengths[:z.literalCount], ofLiterals, literalIndexBits):
		return z.fail("invalid literal/lengths set")
	case !z.distances.build(lengths[z.literalCount:], ofDistances, distanceIndexBits):
		return z.fail("invalid distances set")
	}
	z.phase = atTokens
	return true
}
