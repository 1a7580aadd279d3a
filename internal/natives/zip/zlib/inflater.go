package zlib

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// Errors of SetDictionary.
var (
	ErrWrongDictionary = errors.New("the dictionary is not the stream's")
	ErrWrongMoment     = errors.New("the stream takes no dictionary now")
)

// A phase is the part of a stream that comes next.
type phase uint8

const (
	atHeader phase = iota
	atDictID
	atDict
	atBody
	atTrailer
	atEnd
)

// An Inflater decompresses one stream after another. It must be Reset when it is no longer needed.
type Inflater struct {
	pool *Pool
	raw  bool // There is no wrapper.

	phase   phase
	field   [4]byte // The header, dictionary identifier or trailer,
	have    int     // and how much of it has arrived.
	adler   uint32
	dict    []byte
	decoder *decoder
	pending []byte // Output for which there was no room.
	held    bool   // The first byte of the next piece has been decoded already.
	err     error  // What follows pending: io.EOF at the body's end, or a fault in the data.
}

// NewInflater returns an Inflater for raw or wrapped streams.
func (p *Pool) NewInflater(raw bool) *Inflater {
	z := &Inflater{pool: p, raw: raw}
	z.Reset()
	return z
}

// Reset abandons the stream.
func (z *Inflater) Reset() {
	z.release()
	*z = Inflater{pool: z.pool, raw: z.raw, adler: 1}
	if z.raw {
		z.phase, z.adler = atBody, 0
	}
}

func (z *Inflater) release() {
	if z.decoder != nil {
		z.pool.releaseDecoder(z.decoder)
		z.decoder = nil
	}
}

// Adler returns the checksum of the output so far, or of the dictionary that is needed.
func (z *Inflater) Adler() uint32 { return z.adler }

// SetDictionary supplies the dictionary that a wrapped stream has asked for. A raw stream takes
// one at its start or at a flush point, where it replaces the earlier output.
func (z *Inflater) SetDictionary(dict []byte) error {
	switch {
	case z.raw:
		z.pending = bytes.Clone(z.pending)
		z.release()
	case z.phase != atDict:
		return ErrWrongMoment
	case Adler32(1, dict) != z.adler:
		return ErrWrongDictionary
	default:
		z.phase, z.adler = atBody, 1
	}
	z.dict = bytes.Clone(dict[max(len(dict)-windowSize, 0):])
	return nil
}

// Inflate decompresses until in is used up or out is full. What it does not read of in must come
// first in the next call's. An error is a fault in the data, worded as zlib's.
func (z *Inflater) Inflate(in, out []byte) (p Progress, err error) {
	if z.held && len(in) > 0 {
		p.Read = 1
	}
	z.held = false
	for before := atEnd + 1; z.phase != before && z.phase != atDict && z.phase != atEnd; {
		before = z.phase
		if z.phase == atBody {
			z.inflateBody(in, out, &p)
		} else if z.err == nil {
			z.readField(in, &p)
		}
	}
	if len(z.pending) > 0 {
		// flate decodes far ahead, and callers take used-up input to mean that there is no more output.
		if z.held = p.Read > 0 && p.Read == len(in); z.held {
			p.Read--
		}
		return p, nil
	}
	p.Finished, p.NeedsDict = z.phase == atEnd, z.phase == atDict
	return p, z.err
}

func (z *Inflater) inflateBody(in, out []byte, p *Progress) {
	for starved := false; ; {
		n := copy(out[p.Written:], z.pending)
		if !z.raw {
			z.adler = Adler32(z.adler, z.pending[:n])
		}
		z.pending, p.Written = z.pending[n:], p.Written+n
		switch {
		case len(z.pending) > 0, starved:
			return
		case errors.Is(z.err, io.EOF):
			z.phase, z.err = atTrailer, nil
			if z.raw {
				z.phase = atEnd
			}
			fallthrough
		case z.err != nil:
			z.release()
			return
		case z.decoder == nil && p.Read == len(in):
			return
		case z.decoder == nil:
			z.decoder = z.pool.decoder(z.dict)
		}
		z.pending, n, z.err = z.decoder.decode(in[p.Read:])
		p.Read += n
		if starved = errors.Is(z.err, errStarved); starved {
			z.err = nil
		}
	}
}

// readField gathers a part of the wrapper, and acts on it once it is whole.
func (z *Inflater) readField(in []byte, p *Progress) {
	size := len(z.field)
	if z.phase == atHeader {
		size = 2
	}
	n := copy(z.field[z.have:size], in[p.Read:])
	p.Read += n
	if z.have += n; z.have < size {
		return
	}
	z.have = 0
	switch value := binary.BigEndian.Uint32(z.field[:]); {
	case z.phase == atHeader:
		z.phase, z.err = afterHeader(z.field[0], z.field[1])
	case z.phase == atDictID:
		z.phase, z.adler = atDict, value
	case value == z.adler:
		z.phase = atEnd
	default:
		z.err = errors.New("incorrect data check")
	}
}

func afterHeader(method, flags byte) (phase, error) {
	switch {
	case (int(method)<<8|int(flags))%headerModulus != 0:
		return atHeader, errors.New("incorrect header check")
	case method&0xf != methodDeflate:
		return atHeader, errors.New("unknown compression method")
	case method>>4 > maxWindowLog:
		return atHeader, errors.New("invalid window size")
	case flags&flagDict != 0:
		return atDictID, nil
	}
	return atBody, nil
}
