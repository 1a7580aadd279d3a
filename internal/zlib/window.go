package zlib

import (
	"encoding/binary"
	"math/bits"
)

const (
	// minAhead is how much input parsing waits for: the longest match, and the hash that follows it.
	minAhead = maxMatch + minMatch + 1
	// maxDistance falls short of the format's limit, so that the window can slide with minAhead to spare.
	maxDistance = windowSize - minAhead

	hashSize  = 1 << 15
	hashShift = 5
)

// A position is an index into a window's text. Position 0 ends a chain, so it is never matched.
type position uint16

// A windowText has room to load a word at any position.
type windowText [2*windowSize + 8]byte

func (t *windowText) pair(p position) uint16 { return binary.LittleEndian.Uint16(t[p : int(p)+2]) }
func (t *windowText) word(p position) uint64 { return binary.LittleEndian.Uint64(t[p : int(p)+8]) }

// A window holds the recent input, and finds repeats in it.
//
//	0          blockStart          at           at+ahead       64 KB
//	| history  | the current block | not parsed | free         |
//
// Positions whose next three bytes have one hash form a chain, newest first. When at nears the end,
// the upper half slides down, and the chains lose what was in the lower half.
type window struct {
	at, ahead  int
	blockStart int // Negative once the block's first bytes have slid out.
	unchained  int // The positions just before at that wait for their chains.
	slidesOwed int // Level 0 slides the text and leaves the chains for later.

	text  windowText
	heads [hashSize]position   // By hash.
	older [windowSize]position // The next in the chain, by position modulo windowSize.
}

func (w *window) reset() {
	w.forget()
	w.ahead = 0
	w.slidesOwed = 0
}

// forget drops the history.
func (w *window) forget() {
	clear(w.heads[:])
	w.at, w.blockStart, w.unchained = 0, 0, 0
}

func (w *window) blockSize() int { return w.at - w.blockStart }

// chain puts a position at the head of its chain, and returns the former head.
func (w *window) chain(at int) position {
	p := position(at)
	hash := (uint(w.text[p])<<(2*hashShift) ^ uint(w.text[int(p)+1])<<hashShift ^ uint(w.text[int(p)+2])) % hashSize
	former := w.heads[hash]
	w.older[p%windowSize] = former
	w.heads[hash] = p
	return former
}

// fill takes as much input as fits, and returns how much that was.
func (w *window) fill(in []byte) (taken int) {
	for {
		if w.at >= windowSize+maxDistance {
			w.slideText()
			w.slideChains()
		}
		if taken == len(in) {
			return taken
		}
		n := copy(w.text[w.at+w.ahead:2*windowSize], in[taken:])
		taken += n
		w.ahead += n
		for ; w.unchained > 0 && w.unchained+w.ahead >= minMatch; w.unchained-- {
			w.chain(w.at - w.unchained)
		}
		if w.ahead >= minAhead || taken == len(in) {
			return taken
		}
	}
}

func (w *window) slideText() {
	copy(w.text[:], w.text[windowSize:w.at+w.ahead])
	w.at -= windowSize
	w.blockStart -= windowSize
	w.unchained = min(w.unchained, w.at)
}

func (w *window) slideChains() {
	for _, links := range [...]*[windowSize]position{&w.heads, &w.older} {
		for i, p := range links {
			// The top bit tells the upper half from the lower. A branch on it could not be predicted.
			links[i] = p % windowSize & position(int16(p)>>15)
		}
	}
}

// repairChains catches up with the slides of level 0. Nothing is left after two.
func (w *window) repairChains() {
	switch {
	case w.slidesOwed == 1:
		w.slideChains()
	case w.slidesOwed > 1:
		clear(w.heads[:])
	}
	w.slidesOwed = 0
}

// preload adds a dictionary to the history.
func (w *window) preload(dict []byte) {
	for dict = dict[w.fill(dict):]; w.ahead >= minMatch; dict = dict[w.fill(dict):] {
		for w.ahead >= minMatch {
			w.chain(w.at)
			w.skip(1)
		}
	}
	w.unchained = w.ahead
	w.skip(w.ahead)
	w.blockStart = w.at
}

// skip moves past n bytes that are parsed.
func (w *window) skip(n int) {
	w.at += n
	w.ahead -= n
}

// inReach reports whether a search may start at the head of a chain.
func (w *window) inReach(head position) bool { return head != 0 && w.at-int(head) <= maxDistance }

// longestMatch walks a chain for the nearest of the longest matches at w.at. If none is longer than
// toBeat, the distance is 0.
//
// Bytes past the input may be compared, but cannot change the result: a match that reaches the end
// of the input ends the search.
func (w *window) longestMatch(candidate position, toBeat int, e *effort) (length, distance int) {
	here := position(w.at)
	horizon := position(max(w.at-maxDistance, 0))
	enough := min(e.enough, w.ahead)
	tries := e.tries
	if toBeat >= e.good {
		tries /= 4
	}
	length = toBeat
	for {
		// A longer match must agree in the best one's last byte and in the next. Few candidates do.
		last := position(length - 1)
		for ending := w.text.pair(here + last); w.text.pair(candidate+last) != ending; {
			candidate = w.older[candidate%windowSize]
			tries--
			if candidate <= horizon || tries == 0 {
				return min(length, w.ahead), distance
			}
		}
		if n := commonLength(&w.text, here, candidate); n > length && n >= minMatch {
			length, distance = n, int(here-candidate)
			if n >= enough {
				break
			}
		}
		candidate = w.older[candidate%windowSize]
		tries--
		if candidate <= horizon || tries == 0 {
			break
		}
	}
	return min(length, w.ahead), distance
}

// commonLength counts the bytes that are equal from two positions on, up to maxMatch.
func commonLength(text *windowText, a, b position) int {
	n := 0
	for ; n < maxMatch; n += 8 {
		if difference := text.word(a+position(n)) ^ text.word(b+position(n)); difference != 0 {
			n += bits.TrailingZeros64(difference) / 8
			break
		}
	}
	return min(n, maxMatch)
}
