package zlib

// A method is a way to turn text into literals and matches.
type method uint8

const (
	storing method = iota // Not at all.
	greedy                // Take the longest match at each position.
	lazy                  // Take it only if the next position has no longer one.
)

// An effort is how hard a level searches.
type effort struct {
	method method
	tries  int // How many candidates a search looks at.
	good   int // With a match this long in hand, it looks at a quarter of them.
	enough int // A match this long ends the search.
	// Lazy parsing takes a match this long without a look at the next position.
	// Greedy parsing leaves the inside of any longer match out of the chains.
	long int
}

func effortAt(level int) effort {
	return [maxLevel + 1]effort{
		0: {method: storing},
		1: {method: greedy, tries: 4, good: 4, enough: 8, long: 4},
		2: {method: greedy, tries: 8, good: 4, enough: 16, long: 5},
		3: {method: greedy, tries: 32, good: 4, enough: 32, long: 6},
		4: {method: lazy, tries: 16, good: 4, enough: 16, long: 4},
		5: {method: lazy, tries: 32, good: 8, enough: 32, long: 16},
		6: {method: lazy, tries: 128, good: 8, enough: 128, long: 16},
		7: {method: lazy, tries: 256, good: 8, enough: 128, long: 32},
		8: {method: lazy, tries: 1024, good: 32, enough: maxMatch, long: 128},
		9: {method: lazy, tries: 4096, good: 32, enough: maxMatch, long: maxMatch},
	}[level]
}

const (
	noMatch     = minMatch - 1
	tooFar      = 4096 // Beyond this, the shortest match costs more than its literals.
	maxFiltered = 5    // The longest match that Filtered drops.
)

// A parser is what parsing remembers from one position to the next.
//
// In zlib, a length that means "no match" is sometimes noMatch and sometimes 0, and outlasts a change
// of level. That shows in the output, since a search that has 0 to beat takes only a candidate that
// also agrees in the byte before it. The lengths here therefore take the same values.
type parser struct {
	holding          bool // The byte before window.at has no token yet.
	length, distance int  // The last match that was found.
	toBeat           int  // What lazy parsing last gave to a search. Greedy parsing goes on using it.
}

func newParser() parser { return parser{length: noMatch, toBeat: noMatch} }

// parse turns the input into tokens, and ends each block that fills. It reports whether a flush is
// due: one was asked for, and all input is parsed.
func (z *Deflater) parse(flush Flush) bool {
	w := &z.window
	step, wanted := z.parseLazily, minAhead
	switch {
	case z.params.Strategy == HuffmanOnly:
		step, wanted = z.parseLiterals, 1
	case z.effort.method == greedy:
		step = z.parseGreedily
	}
	for {
		if w.ahead < wanted {
			z.consume(w.fill(z.in))
			if w.ahead < wanted && flush == NoFlush {
				return false
			}
			if w.ahead == 0 {
				break
			}
		}
		if !step() {
			return false
		}
	}
	if z.parser.holding {
		z.block.addLiteral(w.text[w.at-1])
		z.parser.holding = false
	}
	w.unchained = min(w.at, minMatch-1)
	if z.params.Strategy == HuffmanOnly {
		w.unchained = 0
	}
	return true
}

// Each of the three ways to parse takes at least one step, and goes on until the window wants
// filling. It returns false if it had to stop because the output is full.

func (z *Deflater) parseLiterals() bool {
	w := &z.window
	z.parser.length = 0
	for w.ahead > 0 {
		z.block.addLiteral(w.text[w.at])
		w.skip(1)
		if z.block.isFull() && !z.endBlock(false) {
			return false
		}
	}
	return true
}

func (z *Deflater) parseGreedily() bool {
	w, p := &z.window, &z.parser
	for {
		if w.ahead >= minMatch {
			if head := w.chain(w.at); w.inReach(head) {
				p.length, p.distance = w.longestMatch(head, p.toBeat, &z.effort)
			}
		}
		if length := p.length; length >= minMatch {
			z.block.addMatch(length, p.distance)
			if length <= z.effort.long && w.ahead-length >= minMatch {
				for at, end := w.at+1, w.at+length; at < end; at++ {
					w.chain(at)
				}
			}
			w.skip(length)
			p.length = 0
		} else {
			z.block.addLiteral(w.text[position(w.at)])
			w.skip(1)
		}
		if z.block.isFull() && !z.endBlock(false) {
			return false
		}
		if w.ahead < minAhead {
			return true
		}
	}
}

// parseLazily is one position behind its searches. In "abc bcde abcde", the last word starts with
// a match for "abc", which is held. The next position has the longer "bcde", so "a" becomes a literal
// and "bcde" is held in turn. Nothing beats that, and it is taken.
func (z *Deflater) parseLazily() bool {
	w, p := &z.window, &z.parser
	for {
		held, heldDistance := p.length, p.distance
		p.toBeat = held
		p.length = noMatch
		if w.ahead >= minMatch {
			if head := w.chain(w.at); held < z.effort.long && w.inReach(head) {
				p.length, p.distance = w.longestMatch(head, held, &z.effort)
				if p.length <= maxFiltered && (z.params.Strategy == Filtered || p.length == minMatch && p.distance > tooFar) {
					p.length = noMatch
				}
			}
		}
		switch {
		case held >= minMatch && p.length <= held:
			z.block.addMatch(held, heldDistance)
			for at, end := w.at+1, w.at+min(held-1, w.ahead-minMatch+1); at < end; at++ {
				w.chain(at)
			}
			w.skip(held - 1)
			*p = parser{length: noMatch}
			if z.block.isFull() && !z.endBlock(false) {
				return false
			}
		case p.holding:
			z.block.addLiteral(w.text[position(w.at-1)])
			if z.block.isFull() {
				z.endBlock(false)
			}
			w.skip(1)
			if len(z.out) == 0 {
				return false
			}
		default:
			p.holding = true
			w.skip(1)
		}
		if w.ahead < minAhead {
			return true
		}
	}
}
