package zlib

import "math/bits"

// A codeword is the code of one symbol, with its first bit lowest. An unused symbol has length 0.
type codeword struct {
	bits   uint16
	length uint8
}

// A subtree is a node of a Huffman tree: its weight, its height and its number, from the high bits
// down. Leaves are numbered by their symbols, and inner nodes after them.
type subtree uint32

const (
	numberBits, heightBits = 10, 6 // A block's 16,384 symbols make no tree higher than 20.
	numberMask             = 1<<numberBits - 1
	maxNodes               = 2 * literalSymbols
)

func newSubtree(weight, height, number int) subtree {
	return subtree((weight<<heightBits|height)<<numberBits | number)
}

func (s subtree) weight() int { return int(s >> (numberBits + heightBits)) }
func (s subtree) height() int { return int(s >> numberBits % (1 << heightBits)) }
func (s subtree) number() int { return int(s & numberMask) }

// atMost orders by weight and then height, which keeps trees low.
func (s subtree) atMost(other subtree) bool { return s <= other|numberMask }

// siftDown restores a binary heap below one index. Between equal subtrees, their places in the heap
// decide. So the code depends on these very steps, and another priority queue would not do.
func siftDown(heap []subtree, at int) {
	moving := heap[at]
	for child := 2*at + 1; child < len(heap); child = 2*at + 1 {
		if child+1 < len(heap) && heap[child+1].atMost(heap[child]) {
			child++
		}
		if moving.atMost(heap[child]) {
			break
		}
		heap[at] = heap[child]
		at = child
	}
	heap[at] = moving
}

// buildCode fills an empty code for symbols of these frequencies, with no codeword above limit bits.
// It returns the code up to its last used symbol.
func buildCode(code []codeword, frequency []uint16, limit uint8) []codeword {
	heap := make([]subtree, 0, literalSymbols)
	highest := -1
	for symbol, count := range frequency[:len(code)] {
		if count != 0 {
			heap = append(heap, newSubtree(int(count), 0, symbol))
			highest = symbol
		}
	}
	for len(heap) < 2 { // A complete code has two codewords at least.
		symbol := 0
		if highest < 2 {
			highest++
			symbol = highest
		}
		heap = append(heap, newSubtree(1, 0, symbol))
	}
	for at := len(heap)/2 - 1; at >= 0; at-- {
		siftDown(heap, at)
	}

	// The two lightest subtrees are joined until one is left. Node len(code)+i is the parent of
	// joined[2*i] and joined[2*i+1].
	joined := make([]uint16, 0, maxNodes)
	for len(heap) > 1 {
		a := heap[0]
		heap[0] = heap[len(heap)-1]
		heap = heap[:len(heap)-1]
		siftDown(heap, 0)
		b := heap[0]
		heap[0] = newSubtree(a.weight()+b.weight(), max(a.height(), b.height())+1, len(code)+len(joined)/2)
		siftDown(heap, 0)
		joined = append(joined, uint16(a.number()), uint16(b.number()))
	}
	assignLengths(code, joined, limit)
	code = code[:highest+1]
	assignBits(code)
	return code
}

// assignLengths gives each leaf its depth in the tree, as far as the limit allows.
func assignLengths(code []codeword, joined []uint16, limit uint8) {
	var depth [maxNodes]uint8
	var leavesAt [maxCodeBits + 1]int
	tooDeep := 0
	for i := len(joined) - 1; i >= 0; i-- {
		node, below := joined[i], depth[len(code)+i/2]+1
		if below > limit {
			below = limit
			tooDeep++
		}
		depth[node] = below
		if int(node) < len(code) {
			code[node].length = below
			leavesAt[below]++
		}
	}
	if tooDeep == 0 {
		return
	}
	// Each pair of nodes that was lifted to the limit leaves one codeword too many there. It gets a
	// place beside the deepest leaf above the limit, which moves down a level.
	for ; tooDeep > 0; tooDeep -= 2 {
		level := limit - 1
		for leavesAt[level] == 0 {
			level--
		}
		leavesAt[level]--
		leavesAt[level+1] += 2
		leavesAt[limit]--
	}
	// Leaves were joined rarest first, so they take the lengths from the longest on.
	length := limit
	for _, node := range joined {
		if int(node) >= len(code) {
			continue
		}
		for leavesAt[length] == 0 {
			length--
		}
		leavesAt[length]--
		code[node].length = length
	}
}

// assignBits makes the canonical code for the codewords' lengths (RFC 1951 §3.2.2).
func assignBits(code []codeword) {
	var count, next [maxCodeBits + 1]uint16
	for _, c := range code {
		count[c.length]++
	}
	for length := 2; length <= maxCodeBits; length++ {
		next[length] = (next[length-1] + count[length-1]) << 1
	}
	for symbol, c := range code {
		if c.length != 0 {
			code[symbol].bits = bits.Reverse16(next[c.length]) >> (16 - c.length)
			next[c.length]++
		}
	}
}
