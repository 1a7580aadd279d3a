package zlib

// A token is a literal byte, or a match: its distance times 256, plus its length less minMatch.
type token uint32

func (t token) isLiteral() bool        { return t < 256 }
func (t token) literal() byte          { return byte(t) }
func (t token) lengthExcess() uint8    { return uint8(t) }
func (t token) distanceExcess() uint32 { return uint32(t>>8) - 1 }

// maxTokens is how many tokens end a block.
const maxTokens = 1<<14 - 1

type (
	literalCode  [fixedLiterals]codeword
	distanceCode [fixedDistances]codeword
)

// A block gathers tokens, and how often each symbol occurs in them.
type block struct {
	count     int
	literals  [fixedLiterals]uint16
	distances [fixedDistances]uint16
	tokens    [maxTokens + 1]token
}

func (b *block) reset() {
	b.count = 0
	clear(b.literals[:])
	clear(b.distances[:])
	b.literals[endOfBlock] = 1
}

func (b *block) isFull() bool { return b.count == maxTokens }

func (b *block) addLiteral(c byte) {
	b.tokens[b.count&maxTokens] = token(c)
	b.count++
	b.literals[c]++
}

func (b *block) addMatch(length, distance int) {
	t := token(distance<<8 | (length - minMatch))
	b.tokens[b.count&maxTokens] = t
	b.count++
	symbol, _ := lengthSymbol(t.lengthExcess())
	b.literals[symbol]++
	symbol, _ = distanceSymbol(t.distanceExcess())
	b.distances[symbol%fixedDistances]++
}

// encode queues the block in its shortest form and empties it. A tie goes to stored, and then to
// fixed. text is what the tokens stand for, or nil if the window no longer has it all.
func (b *block) encode(q *bitQueue, text []byte, last bool) {
	var literals literalCode
	var distances distanceCode
	var header codeHeader
	header.describe(
		buildCode(literals[:literalSymbols], b.literals[:], maxCodeBits),
		buildCode(distances[:distanceSymbols], b.distances[:], maxCodeBits))

	dynamicBits, fixedBits := b.cost(&literals, &distances)
	dynamicSize := (blockHeaderBits + header.cost() + dynamicBits + 7) / 8
	fixedSize := (blockHeaderBits + fixedBits + 7) / 8
	size := min(dynamicSize, fixedSize)
	if text != nil && len(text)+4 <= size {
		q.putStored(text, last)
	} else {
		if size == fixedSize {
			q.putBlockHeader(fixedBlock, last)
			setFixedCodes(&literals, &distances)
		} else {
			q.putBlockHeader(dynamicBlock, last)
			header.put(q)
		}
		q.putTokens(b.tokens[:b.count], &literals, &distances, size)
		q.putCodeword(literals[endOfBlock])
	}
	if last {
		q.align()
	}
	b.reset()
}

// cost returns how many bits the symbols take in the given codes, and in the fixed ones.
func (b *block) cost(literals *literalCode, distances *distanceCode) (dynamic, fixed int) {
	for symbol, count := range b.literals[:literalSymbols] {
		extra := 0
		if symbol >= firstLength {
			_, extra = lengthRange(symbol)
		}
		dynamic += int(count) * (int(literals[symbol].length) + extra)
		fixed += int(count) * (int(fixedLiteralBits(symbol)) + extra)
	}
	for symbol, count := range b.distances[:distanceSymbols] {
		_, extra := distanceRange(symbol)
		dynamic += int(count) * (int(distances[symbol].length) + extra)
		fixed += int(count) * (fixedDistanceBits + extra)
	}
	return dynamic, fixed
}

func setFixedCodes(literals *literalCode, distances *distanceCode) {
	for symbol := range literals {
		literals[symbol].length = fixedLiteralBits(symbol)
	}
	for symbol := range distances {
		distances[symbol].length = fixedDistanceBits
	}
	assignBits(literals[:])
	assignBits(distances[:])
}

// A codeHeader describes the two codes of a dynamic block (RFC 1951 §3.2.7).
type codeHeader struct {
	literals, distances int // How many lengths of each code it gives,
	listed              int // and how many of its own code.

	runs      [literalSymbols + distanceSymbols]run
	runCount  int
	frequency [codeLengthSymbols]uint16
	code      [codeLengthSymbols]codeword
}

// A run is a symbol in the alphabet of code lengths, and how many lengths it stands for.
type run struct{ symbol, count uint8 }

func (h *codeHeader) describe(literals, distances []codeword) {
	h.literals, h.distances = len(literals), len(distances)
	h.addLengths(literals)
	h.addLengths(distances)
	buildCode(h.code[:], h.frequency[:], maxCodeLengthBits)
	h.listed = codeLengthSymbols
	for h.code[codeLengthOrder[h.listed-1]].length == 0 {
		h.listed--
	}
}

// addLengths cuts a code's lengths into runs, from the left and each as long as may be.
// Nine lengths of 5 become 5, a repeat of six, 5 and 5.
func (h *codeHeader) addLengths(code []codeword) {
	for at := 0; at < len(code); {
		length := code[at].length
		if length != 0 && (at == 0 || code[at-1].length != length) {
			h.add(length, 1)
			at++
		}
		most := 6
		if length == 0 {
			most = 138
		}
		count := 0
		for ; count < most && at < len(code) && code[at].length == length; at++ {
			count++
		}
		switch {
		case count < 3:
			for range count {
				h.add(length, 1)
			}
		case length != 0:
			h.add(repeatLast, count)
		case count <= 10:
			h.add(repeatFewZeros, count)
		default:
			h.add(repeatManyZeros, count)
		}
	}
}

func (h *codeHeader) add(symbol uint8, count int) {
	h.runs[h.runCount] = run{symbol, uint8(count)}
	h.runCount++
	h.frequency[symbol]++
}

// cost returns how many bits put adds.
func (h *codeHeader) cost() int {
	bits := 5 + 5 + 4 + 3*h.listed
	for symbol, count := range h.frequency {
		_, extra := repeatRange(symbol)
		bits += int(count) * (int(h.code[symbol].length) + extra)
	}
	return bits
}

func (h *codeHeader) put(q *bitQueue) {
	q.put(h.literals-firstLength, 5)
	q.put(h.distances-1, 5)
	q.put(h.listed-4, 4)
	for i := range h.listed {
		q.put(int(h.code[codeLengthOrder[i]].length), 3)
	}
	for _, r := range h.runs[:h.runCount] {
		least, extra := repeatRange(int(r.symbol))
		q.putCodeword(h.code[r.symbol])
		q.put(int(r.count)-least, extra)
	}
}
