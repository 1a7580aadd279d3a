package zlib

// Level 0 makes stored blocks. Their sizes follow the caller's buffers: a block goes straight to
// the output if it is large or carries out a flush, and other input gathers in the window.

// queueSize is the size of zlib's queue, which limits a block that is made from the window.
const queueSize = 64 << 10

// store reports whether it has carried out the flush, but for the empty block that marks one.
func (z *Deflater) store(flush Flush) bool {
	w, in := &z.window, z.in
	last := z.storeDirectly(flush)
	w.remember(in[:len(in)-len(z.in)])
	if last {
		z.stage = makeTrailer
		return true
	}
	if flush != NoFlush && flush != Finish && len(z.in) == 0 && w.blockSize() == 0 {
		return true
	}

	if len(z.in) > 2*windowSize-w.at && w.blockStart >= windowSize {
		w.slideText()
		w.slidesOwed++
	}
	z.consume(w.append(z.in))
	size := min(w.blockSize(), queueSize-z.queue.storedHeaderSize())
	flushesAll := flush != NoFlush && len(z.in) == 0 && size == w.blockSize()
	last = flushesAll && flush == Finish
	if size >= windowSize || flushesAll && size > 0 || last {
		z.queue.putStored(w.text[w.blockStart:][:size], last)
		w.blockStart += size
		z.drain()
	}
	if last {
		z.stage = makeTrailer
	}
	return false
}

// storeDirectly writes blocks to the output, from the window and then from the input. It reports
// whether it wrote the stream's last.
func (z *Deflater) storeDirectly(flush Flush) (last bool) {
	w := &z.window
	for !last {
		all := w.blockSize() + len(z.in)
		size := min(all, maxStored, len(z.out)-z.queue.storedHeaderSize())
		flushesAll := flush != NoFlush && size == all
		last = flushesAll && flush == Finish
		if worthwhile := size >= windowSize || flushesAll && size > 0 || last; !worthwhile {
			return false
		}
		z.queue.putStoredHeader(size, last)
		z.drain()
		gathered := copy(z.out[:size], w.text[w.blockStart:w.at])
		w.blockStart += gathered
		z.consume(copy(z.out[gathered:size], z.in))
		z.out = z.out[size:]
	}
	return true
}

// remember adds text that has been written already, for a later level to find matches in.
func (w *window) remember(text []byte) {
	switch {
	case len(text) == 0:
		return
	case len(text) >= windowSize:
		text = text[len(text)-windowSize:]
		w.at, w.unchained = 0, 0
		w.slidesOwed = 2
	case len(text) >= 2*windowSize-w.at:
		w.slideText()
		w.slidesOwed++
	}
	w.append(text)
	w.blockStart = w.at
}

// append adds as much text to the current block as fits, and returns how much that was.
func (w *window) append(text []byte) int {
	n := copy(w.text[w.at:2*windowSize], text)
	w.at += n
	w.unchained = min(w.unchained+n, windowSize)
	return n
}
