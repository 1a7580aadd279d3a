package zlib

import (
	"errors"
	"math/bits"
)

// Errors of SetDictionary.
var (
	ErrWrongDictionary = errors.New("the dictionary is not the stream's")
	ErrWrongMoment     = errors.New("the stream takes no dictionary now")
)

// A Fault is damage in a stream, in zlib's words.
type Fault string

func (f Fault) Error() string { return string(f) }

// A phase is the part of a stream that an Inflater reads next.
type phase uint8

const (
	atHeader phase = iota
	atDictID
	atDict
	atBlock
	atStoredSize
	atStoredText
	atCodeCounts
	atCodeLengthCode
	atCodeLengths
	atTokens
	atTrailer
	atEnd
	atFault
)

// An Inflater decompresses one stream after another.
//
// It reads an item at a time: a field of a header, or a whole token. If the input ends within an item,
// it keeps those bits for the next call. Otherwise it gives back every byte that it has loaded and
// not needed, so that the caller finds what follows the stream. When the output is full it still
// reads on, up to and including the first token for which there is no room.
type Inflater struct {
	inflation
	hasFixedCodes       bool
	literals, distances table
	lengths             [fixedLiterals + fixedDistances]uint8 // Of the codes that a header is describing.
	history             history
}

// An inflation is the state of one stream.
type inflation struct {
	input   bitReader
	out     []byte
	written int
	summed  int // How much of out is in adler.

	raw     bool // There is no wrapper.
	phase   phase
	fault   Fault
	adler   uint32
	hasDict bool

	lastBlock  bool
	storedLeft int
	// How many lengths a header gives for each code, and how many of the current list have been read.
	literalCount, distanceCount, codeLengthCount, have int

	owed owed
}

// NewInflater returns an Inflater for raw or wrapped streams.
func NewInflater(raw bool) *Inflater {
	z := &Inflater{inflation: inflation{raw: raw}}
	z.Reset()
	return z
}

// NewInflater is the function of that name, but takes a closed Inflater if there is one.
func (p *Pool) NewInflater(raw bool) *Inflater {
	z, ok := p.inflaters.Get().(*Inflater)
	if !ok {
		return NewInflater(raw)
	}
	z.raw = raw
	z.Reset()
	return z
}

// CloseInflater takes back an Inflater that is no longer needed.
func (p *Pool) CloseInflater(z *Inflater) { p.inflaters.Put(z) }

// Reset abandons the stream.
func (z *Inflater) Reset() {
	z.history.total = 0
	if z.raw {
		z.inflation = inflation{raw: true, phase: atBlock}
	} else {
		z.inflation = inflation{adler: 1}
	}
}

// Adler returns the checksum of the output so far, or of the dictionary that is needed.
func (z *Inflater) Adler() uint32 { return z.adler }

// SetDictionary supplies the dictionary that a wrapped stream has asked for. A raw stream takes
// one at any time, as if it had been output.
func (z *Inflater) SetDictionary(dict []byte) error {
	switch {
	case z.raw:
	case z.phase == atFault:
		return z.fault
	case z.phase != atDict:
		return ErrWrongMoment
	case Adler32(1, dict) != z.adler:
		return ErrWrongDictionary
	}
	z.history.add(dict)
	z.hasDict = true
	return nil
}

// Inflate decompresses until in is used up or out is full. What it does not read of in must come
// first in the next call's. An error is a Fault.
func (z *Inflater) Inflate(in, out []byte) (Progress, error) {
	z.input.start(in)
	z.out, z.written, z.summed = out, 0, 0
	for z.step() {
	}
	z.sum()
	if z.phase < atTrailer {
		z.history.add(out[:z.written])
	}
	z.out = nil
	p := Progress{Read: z.input.stop(), Written: z.written, Finished: z.phase == atEnd, NeedsDict: z.phase == atDict}
	if z.phase == atFault {
		return p, z.fault
	}
	return p, nil
}

// step reads the current phase's part of the stream, and reports whether it got to the end of that.
func (z *Inflater) step() bool {
	switch z.phase {
	case atHeader:
		return z.readHeader()
	case atDictID:
		return z.readDictID()
	case atDict:
		if z.hasDict {
			z.phase, z.adler = atBlock, 1
		}
		return z.hasDict
	case atBlock:
		return z.readBlockHeader()
	case atStoredSize:
		return z.readStoredSize()
	case atStoredText:
		return z.readStoredText()
	case atCodeCounts:
		return z.readCodeCounts()
	case atCodeLengthCode:
		return z.readCodeLengthCode()
	case atCodeLengths:
		return z.readCodeLengths()
	case atTokens:
		return z.payOwed() && z.readTokens()
	case atTrailer:
		return z.readTrailer()
	case atEnd, atFault:
	}
	return false
}

// fail ends the stream for good. It returns false, for a step to return.
func (z *Inflater) fail(fault Fault) bool {
	z.phase, z.fault = atFault, fault
	return false
}

// sum brings the checksum up to date with the output.
func (z *Inflater) sum() {
	if !z.raw {
		z.adler = Adler32(z.adler, z.out[z.summed:z.written])
		z.summed = z.written
	}
}

func (z *Inflater) readHeader() bool {
	header, ok := z.input.take(16)
	method, flags := header&0xff, header>>8
	switch {
	case !ok:
		return false
	case (method<<8|flags)%headerModulus != 0:
		return z.fail("incorrect header check")
	case method&0xf != methodDeflate:
		return z.fail("unknown compression method")
	case method>>4 > maxWindowLog:
		return z.fail("invalid window size")
	case flags&flagDict != 0:
		z.phase = atDictID
	default:
		z.phase = atBlock
	}
	return true
}

func (z *Inflater) readDictID() bool {
	id, ok := z.input.take(32)
	if ok {
		z.phase, z.adler = atDict, bits.ReverseBytes32(id)
	}
	return ok
}

func (z *Inflater) readTrailer() bool {
	z.input.align()
	if !z.raw {
		stated, ok := z.input.take(32)
		if !ok {
			return false
		}
		z.sum()
		if bits.ReverseBytes32(stated) != z.adler {
			return z.fail("incorrect data check")
		}
	}
	z.phase = atEnd
	return true
}
