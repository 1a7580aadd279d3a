package zlib

import "encoding/binary"

// owed is what is left to write of the last token that was read.
type owed struct {
	length   int
	distance int // Zero for a literal.
	literal  byte
}

// readTokens decodes a block's tokens. It returns true when the block ends, and after a token that
// it leaves to payOwed.
func (z *Inflater) readTokens() bool {
	z.readPlainTokens()
	r := &z.input
	r.load()
	e := z.literals.short[r.bits%(1<<literalIndexBits)]
	if e == 0 {
		e = z.literals.long(r.bits, literalIndexBits)
	}
	if e&isRange != 0 {
		return z.readMatch(e)
	}
	switch {
	case !r.drop(e.length()):
		return false
	case e&isLiteral != 0:
		z.owed = owed{length: 1, literal: byte(e.value())}
	case e&isEnd != 0:
		z.leaveBlock()
	default:
		return z.fail("invalid literal/length code")
	}
	return true
}

// readMatch reads the match that starts with a length's codeword.
func (z *Inflater) readMatch(length entry) bool {
	r := &z.input
	lengthBits := length.length() + length.extra()
	rest := r.bits >> lengthBits
	distance := z.distances.short[rest%(1<<distanceIndexBits)]
	if distance == 0 {
		distance = z.distances.long(rest, distanceIndexBits)
	}
	match := owed{length: length.valueIn(r.bits), distance: distance.valueIn(rest)}
	if !r.drop(lengthBits + distance.length() + distance.extra()) {
		return false
	}
	if distance&isInvalid != 0 {
		return z.fail("invalid distance code")
	}
	z.owed = match
	return true
}

// readPlainTokens is the inner loop. It decodes for as long as the next token is a literal or a
// valid match, with short codewords, with room in the output and with a word of input to load.
// It calls nothing, so that Go keeps its variables in registers.
func (z *Inflater) readPlainTokens() {
	in, next, bits, count := z.input.in, z.input.next, z.input.bits, z.input.count
	out, at := z.out, z.written
	for next+8 <= len(in) && at+2 <= len(out) {
		// Load a word, and count the bytes of it that fit. That leaves 56 to 63 bits.
		bits |= binary.LittleEndian.Uint64(in[next:next+8]) << (count & 63)
		next += int(63-count) >> 3
		count |= 56

		e := z.literals.short[bits%(1<<literalIndexBits)]
		if e&isLiteral != 0 {
			out[at] = byte(e.value())
			at++
			bits >>= e.length()
			count -= e.length()
			e = z.literals.short[bits%(1<<literalIndexBits)]
			if e&isLiteral != 0 {
				out[at] = byte(e.value())
				at++
				bits >>= e.length()
				count -= e.length()
			}
			continue
		}
		if e&isRange == 0 {
			break
		}
		length, used := e.valueIn(bits), e.length()+e.extra()
		rest := bits >> (used & 63)
		e = z.distances.short[rest%(1<<distanceIndexBits)]
		distance := e.valueIn(rest)
		if e&isRange == 0 || length > len(out)-at {
			break
		}
		var from []byte
		if distance <= at {
			from = out[at-distance:]
		} else if from = z.history.last(distance - at); len(from) < length {
			break
		}
		used += e.length() + e.extra()
		bits >>= used & 63
		count -= used

		// The source may overlap the match, so no load is wider than the distance. A last, overlapping
		// move ends the match exactly: the caller's bytes after it must stay as they are.
		to := out[at : at+length]
		from = from[:length]
		at += length
		switch {
		case length >= 8 && distance >= 8:
			for i := 0; i+8 < length; i += 8 {
				*(*[8]byte)(to[i : i+8]) = [8]byte(from[i : i+8])
			}
			*(*[8]byte)(to[length-8:]) = [8]byte(from[length-8:])
		case length < 8 && length >= 4 && distance >= 4:
			*(*[4]byte)(to) = [4]byte(from)
			*(*[4]byte)(to[length-4:]) = [4]byte(from[length-4:])
		case length >= 8 && distance == 1:
			word := uint64(from[0]) * 0x0101_0101_0101_0101
			for i := 0; i+8 < length; i += 8 {
				binary.LittleEndian.PutUint64(to[i:i+8], word)
			}
			binary.LittleEndian.PutUint64(to[length-8:], word)
		default:
			for i := range to {
				to[i] = from[i]
			}
		}
	}
	z.input.next, z.input.bits, z.input.count = next, bits, count
	z.written = at
}

// payOwed writes the rest of the last token, and reports whether there was room.
func (z *Inflater) payOwed() bool {
	o := &z.owed
	for o.length > 0 {
		room := z.out[z.written:]
		room = room[:min(len(room), o.length)]
		var n int
		switch {
		case len(room) == 0:
			return false
		case o.distance == 0:
			room[0] = o.literal
			n = 1
		case o.distance <= z.written:
			for start := z.written - o.distance; n < len(room); {
				n += copy(room[n:], z.out[start:z.written+n])
			}
		default:
			n = copy(room, z.history.last(o.distance-z.written))
			if n == 0 {
				return z.fail("invalid distance too far back")
			}
		}
		z.written += n
		o.length -= n
	}
	return true
}

// A history is a ring with the last 32 KB that earlier calls wrote. Most class files need none.
type history struct {
	ring  *[windowSize]byte
	total int // How many bytes were ever added.
}

func (h *history) add(text []byte) {
	if len(text) == 0 {
		return
	}
	if h.ring == nil {
		h.ring = new([windowSize]byte)
	}
	text = text[max(len(text)-windowSize, 0):]
	n := copy(h.ring[h.total%windowSize:], text)
	copy(h.ring[:], text[n:])
	h.total += len(text)
}

// last returns the last n bytes, or their first part if the ring wraps within them. If there have
// not been so many, it returns none.
func (h *history) last(n int) []byte {
	if n > h.total {
		return nil
	}
	start := (h.total - n) & (windowSize - 1)
	return h.ring[start:min(start+n, windowSize)]
}
