package zlib

import "errors"

// A Flush says how much of the input so far must be recoverable from the output. The values are zlib's.
type Flush int32

// The flush modes.
const (
	NoFlush   Flush = 0
	SyncFlush Flush = 2 // All of it.
	FullFlush Flush = 3 // All of it, and later output does not refer to it.
	Finish    Flush = 4 // All of it, and the stream ends.

	// A flush without new input does nothing, unless it is greater than the last one. These take
	// their places in that order.
	neverCalled Flush = -2
	interrupted Flush = -1 // The last call ran out of room, so the next may repeat its flush.
	blockFlush  Flush = 1  // The block ends, though perhaps not at the end of a byte.
)

// A Strategy is one of the three that java.util.zip.Deflater names. The values are zlib's.
type Strategy int32

// The strategies.
const (
	DefaultStrategy Strategy = iota
	Filtered                 // No short matches.
	HuffmanOnly              // No matches.
)

// Params are a level, from 0 to 9 or -1 for the default, and a strategy.
type Params struct {
	Level    int
	Strategy Strategy
}

const defaultLevel, maxLevel = 6, 9

// Valid reports whether a Deflater accepts the parameters.
func (p Params) Valid() bool {
	return p.Level >= -1 && p.Level <= maxLevel && p.Strategy >= DefaultStrategy && p.Strategy <= HuffmanOnly
}

func (p Params) withoutDefault() Params {
	if p.Level == -1 {
		p.Level = defaultLevel
	}
	return p
}

// headerLevel returns the FLEVEL of RFC 1950 §2.2.
func (p Params) headerLevel() uint16 {
	switch {
	case p.Level < 2 || p.Strategy == HuffmanOnly:
		return 0
	case p.Level < defaultLevel:
		return 1
	case p.Level == defaultLevel:
		return 2
	}
	return 3
}

// ErrFinished is the error, in zlib's words, for anything but Finish once the last block is made.
var ErrFinished = errors.New("stream error")

// A stage is the part of a stream that a Deflater makes next.
type stage uint8

const (
	makeHeader stage = iota
	makeBlocks
	makeTrailer
	madeAll
)

// A Deflater compresses one stream after another.
//
// Input goes to the window, is parsed into the tokens of a block, and when the block ends is encoded
// to the queue. No block is begun before the queue has drained into the caller's output.
type Deflater struct {
	in, out []byte // What is left of the call's input and room.
	queue   bitQueue

	raw       bool // There is no wrapper.
	params    Params
	effort    effort
	stage     stage
	lastFlush Flush
	adler     uint32

	parser parser
	block  block
	window window
}

// NewDeflater returns a Deflater for raw or wrapped streams. The parameters must be valid.
func (p *Pool) NewDeflater(params Params, raw bool) *Deflater {
	z, ok := p.deflaters.Get().(*Deflater)
	if !ok {
		z = new(Deflater)
	}
	z.raw = raw
	z.adopt(params.withoutDefault())
	z.Reset()
	return z
}

// CloseDeflater takes back a Deflater that is no longer needed.
func (p *Pool) CloseDeflater(z *Deflater) { p.deflaters.Put(z) }

func (z *Deflater) adopt(params Params) {
	z.params = params
	z.effort = effortAt(params.Level)
}

// Reset abandons the stream and keeps the parameters.
func (z *Deflater) Reset() {
	z.stage = makeHeader
	z.lastFlush = neverCalled
	z.adler = 1
	z.parser = newParser()
	z.queue.reset()
	z.block.reset()
	z.window.reset()
}

// Adler returns the checksum of the input so far, or of the dictionary before there is any.
func (z *Deflater) Adler() uint32 { return z.adler }

// SetDictionary gives text that the input may be like. A wrapped stream takes it only at its start,
// and a raw one whenever all its input has been parsed.
func (z *Deflater) SetDictionary(dict []byte) error {
	wrapped := !z.raw && z.stage != madeAll
	if wrapped && z.stage != makeHeader || z.window.ahead > 0 {
		return ErrWrongMoment
	}
	if wrapped {
		z.adler = Adler32(z.adler, dict)
	}
	if len(dict) >= windowSize {
		dict = dict[len(dict)-windowSize:]
		if z.raw {
			z.window.forget()
		}
	}
	z.window.preload(dict)
	z.parser = newParser()
	return nil
}

// SetParams changes to valid parameters. If they call for another way of parsing, in is first
// compressed with the old ones, to the end of a block.
func (z *Deflater) SetParams(params Params, in, out []byte) (p Progress, err error) {
	params = params.withoutDefault()
	sameParsing := params.Strategy == z.params.Strategy && effortAt(params.Level).method == z.effort.method
	if !sameParsing && z.lastFlush != neverCalled {
		if p, err = z.Deflate(in, out, blockFlush); err != nil {
			return p, err
		}
		p.NeedsParams = p.Read < len(in) || z.window.blockSize()+z.window.ahead != 0
		if p.NeedsParams {
			return p, nil
		}
	}
	if params.Level != 0 {
		z.window.repairChains()
	}
	z.adopt(params)
	return p, nil
}

// Deflate compresses until in is used up or out is full. If out is full, call it again with the same flush.
func (z *Deflater) Deflate(in, out []byte, flush Flush) (Progress, error) {
	if z.stage >= makeTrailer && flush != Finish {
		return Progress{}, ErrFinished
	}
	if len(out) == 0 {
		return Progress{}, nil
	}
	z.in, z.out = in, out
	finished := z.advance(flush)
	p := Progress{Read: len(in) - len(z.in), Written: len(out) - len(z.out), Finished: finished}
	z.in, z.out = nil, nil
	return p, nil
}

// advance takes the stream as far as it can, and reports whether it is finished.
func (z *Deflater) advance(flush Flush) bool {
	repeated := flush <= z.lastFlush && flush != Finish
	z.lastFlush = flush
	if z.queue.isEmpty() {
		if repeated && len(z.in) == 0 {
			return false
		}
	} else if !z.drain() {
		z.lastFlush = interrupted
		return false
	}
	if z.stage >= makeTrailer && len(z.in) > 0 {
		return false
	}
	if z.stage == makeHeader {
		z.putHeader()
		if !z.queue.isEmpty() {
			z.lastFlush = interrupted
			return false
		}
	}
	if z.stage == makeBlocks && (len(z.in) > 0 || z.window.ahead > 0 || flush != NoFlush) && !z.putBlocks(flush) {
		if len(z.out) == 0 {
			z.lastFlush = interrupted
		}
		return false
	}
	if z.stage == makeTrailer {
		z.stage = madeAll
		if !z.raw {
			z.queue.putBigEndian(z.adler, 4)
			z.drain()
		}
	}
	return z.stage == madeAll && z.queue.isEmpty()
}

// drain moves what it can from the queue to the output, and reports whether room is left.
func (z *Deflater) drain() bool {
	z.out = z.out[z.queue.take(z.out):]
	return len(z.out) > 0
}

// consume notes that the first n bytes of the input have been used.
func (z *Deflater) consume(n int) {
	if !z.raw {
		z.adler = Adler32(z.adler, z.in[:n])
	}
	z.in = z.in[n:]
}

func (z *Deflater) putHeader() {
	z.stage = makeBlocks
	if z.raw {
		return
	}
	hasDict := z.window.at != 0
	header := (maxWindowLog<<4|methodDeflate)<<8 | z.params.headerLevel()<<6
	if hasDict {
		header |= flagDict
	}
	header += headerModulus - header%headerModulus
	z.queue.putBigEndian(uint32(header), 2)
	if hasDict {
		z.queue.putBigEndian(z.adler, 4)
	}
	z.adler = 1
	z.drain()
}

// putBlocks compresses the input, and reports whether it has carried out a flush in full.
func (z *Deflater) putBlocks(flush Flush) bool {
	var done bool
	if z.effort.method == storing {
		done = z.store(flush)
	} else {
		done = z.parse(flush) && z.flushBlock(flush)
	}
	if !done || flush == Finish {
		return done
	}
	if flush != blockFlush {
		z.queue.putStored(nil, false) // An empty stored block brings the stream to the end of a byte.
	}
	if flush == FullFlush {
		z.window.forget()
	}
	return z.drain()
}

// flushBlock ends the block that a flush finds begun, and reports whether room is left.
func (z *Deflater) flushBlock(flush Flush) bool {
	if flush == Finish {
		z.stage = makeTrailer
		return z.endBlock(true)
	}
	return z.block.count == 0 || z.endBlock(false)
}

// endBlock encodes the tokens so far, and reports whether room is left.
func (z *Deflater) endBlock(last bool) bool {
	w := &z.window
	var text []byte
	if w.blockStart >= 0 {
		text = w.text[w.blockStart:w.at]
	}
	z.block.encode(&z.queue, text, last)
	w.blockStart = w.at
	return z.drain()
}
