package zlib

import (
	"bytes"
	"encoding/binary"

	"github.com/klauspost/compress/flate"
)

// A Flush says how much of the input so far must be recoverable from the output. The values are zlib's.
type Flush int32

// The flush modes, weakest first.
const (
	NoFlush   Flush = 0
	SyncFlush Flush = 2 // All of it.
	FullFlush Flush = 3 // All of it, and later output does not refer to it.
	Finish    Flush = 4 // All of it, and the stream ends.
)

// Params are zlib's level, from 0 to 9 or -1 for the default, and strategy.
type Params struct{ Level, Strategy int }

const (
	defaultLevel        = 6
	strategyHuffmanOnly = 2
	maxStrategy         = 4
)

// Valid reports whether zlib accepts the parameters.
func (p Params) Valid() bool {
	return p.Level >= -1 && p.Level <= flate.BestCompression && p.Strategy >= 0 && p.Strategy <= maxStrategy
}

// levels returns the level for flate, and the one that the header names.
func (p Params) levels() (encoder int, header uint16) {
	switch {
	case p.Level == flate.NoCompression:
		return p.Level, 0
	case p.Strategy == strategyHuffmanOnly:
		return flate.HuffmanOnly, 0
	case p.Level == -1 || p.Level == defaultLevel:
		// Below 7, flate does not search short inputs, and programs expect those to shrink too.
		return 7, 2
	case p.Level == flate.BestSpeed:
		return p.Level, 0
	case p.Level < defaultLevel:
		return p.Level, 1
	}
	return p.Level, 3
}

// A Deflater compresses one stream after another.
type Deflater struct {
	pool   *Pool
	raw    bool // There is no wrapper.
	params Params

	phase   phase // atHeader, atBody or atEnd.
	adler   uint32
	dict    []byte // For the next encoder.
	encoder *flate.Writer
	pending bytes.Buffer // Output for which there was no room.
	flushed Flush        // The strongest flush since the last input.
}

// NewDeflater returns a Deflater for raw or wrapped streams. The parameters must be valid.
func (p *Pool) NewDeflater(params Params, raw bool) *Deflater {
	return &Deflater{pool: p, raw: raw, params: params, adler: 1}
}

// Reset abandons the stream and keeps the parameters.
func (z *Deflater) Reset() {
	z.release()
	z.phase, z.adler, z.dict, z.flushed = atHeader, 1, nil, NoFlush
	z.pending.Reset()
}

func (z *Deflater) encoders() (level, index int) {
	level, _ = z.params.levels()
	return level, level - flate.HuffmanOnly
}

func (z *Deflater) writer() *flate.Writer {
	if z.encoder == nil {
		level, index := z.encoders()
		if z.encoder, _ = z.pool.encoders[index].Get().(*flate.Writer); z.encoder == nil {
			z.encoder, _ = flate.NewWriter(nil, level) // The level is valid.
		}
		z.encoder.ResetDict(&z.pending, z.dict)
		z.dict = nil
	}
	return z.encoder
}

// release gives the encoder back. The next one knows nothing of the input so far.
func (z *Deflater) release() {
	if z.encoder != nil {
		_, index := z.encoders()
		z.pool.encoders[index].Put(z.encoder)
		z.encoder = nil
	}
}

// Adler returns the checksum of the input so far, or of the dictionary before there is any.
func (z *Deflater) Adler() uint32 { return z.adler }

// SetDictionary gives text that the input may be like. A wrapped stream takes it only at its start.
func (z *Deflater) SetDictionary(dict []byte) error {
	if !z.raw {
		if z.phase != atHeader {
			return ErrWrongMoment
		}
		z.adler = Adler32(z.adler, dict)
	}
	z.retire()
	z.dict = bytes.Clone(dict[max(len(dict)-windowSize, 0):])
	return nil
}

// retire ends the encoder's last block, so that another encoder can carry on.
func (z *Deflater) retire() {
	if z.encoder != nil {
		z.flush(SyncFlush)
		z.release()
	}
}

// SetParams changes to valid parameters. As in zlib, a stream that has begun compresses in with the old ones.
func (z *Deflater) SetParams(params Params, in, out []byte) (p Progress) {
	if params != z.params && z.phase == atBody {
		z.write(in)
		p.Read = len(in)
		z.retire()
	}
	z.params = params
	p.Written, _ = z.pending.Read(out)
	return p
}

// Deflate compresses until in is used up or out is full. If out is full, call it again with the same flush.
func (z *Deflater) Deflate(in, out []byte, flush Flush) (p Progress) {
	if z.phase == atHeader {
		z.writeHeader()
	}
	for {
		n, _ := z.pending.Read(out[p.Written:])
		p.Written += n
		switch {
		case z.pending.Len() > 0:
			return p
		case z.phase == atEnd:
			p.Finished = true
			return p
		case p.Written == len(out):
			return p
		case p.Read < len(in):
			// A window at a time keeps the pending output small.
			n = min(len(in)-p.Read, windowSize)
			z.write(in[p.Read:][:n])
			p.Read += n
		case flush > z.flushed:
			z.flush(flush)
		default:
			return p
		}
	}
}

func (z *Deflater) writeHeader() {
	z.phase = atBody
	if z.raw {
		return
	}
	_, level := z.params.levels()
	header := (maxWindowLog<<4|methodDeflate)<<8 | level<<6
	if len(z.dict) > 0 {
		header |= flagDict
	}
	header += headerModulus - header%headerModulus
	z.pending.Write(binary.BigEndian.AppendUint16(z.pending.AvailableBuffer(), header))
	if len(z.dict) > 0 {
		z.writeAdler()
	}
	z.adler = 1
}

func (z *Deflater) writeAdler() {
	z.pending.Write(binary.BigEndian.AppendUint32(z.pending.AvailableBuffer(), z.adler))
}

// An encoder fails only when its destination does, which a bytes.Buffer never does.

func (z *Deflater) write(in []byte) {
	if len(in) == 0 {
		return
	}
	_, _ = z.writer().Write(in)
	z.flushed = NoFlush
	if !z.raw {
		z.adler = Adler32(z.adler, in)
	}
}

func (z *Deflater) flush(flush Flush) {
	if flush <= z.flushed {
		return
	}
	z.flushed = flush
	if flush == Finish {
		_ = z.writer().Close()
		z.phase = atEnd
		if !z.raw {
			z.writeAdler()
		}
	} else {
		_ = z.writer().Flush()
	}
	if flush >= FullFlush {
		z.release()
	}
}
