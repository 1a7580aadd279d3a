package zlib

import (
	"bufio"
	"errors"
	"io"
	"iter"

	"github.com/klauspost/compress/flate"
)

const (
	windowSize = 32 << 10

	// maxRecord bounds the input that a decoder remembers. It covers every class file that
	// java.util.zip.ZipFile hands over in one piece.
	maxRecord = 128 << 10
)

var errStarved = errors.New("out of input")

// A decoder feeds a raw stream, piece by piece, to a flate reader, which pulls its input and
// cannot go on once a read has failed.
//
// Most streams arrive whole, so a decoder first calls the reader directly and records the input.
// If that runs out, it starts again in a coroutine, where a read can wait for the next piece,
// and replays the record. It also moves to the coroutine, with no replay, when the record is full.
type decoder struct {
	flate    io.Reader
	buffered *bufio.Reader // Between flate and input, because flate is much faster on one.
	input    []byte        // What is left of the current piece.
	dict     []byte
	chunk    [windowSize]byte // The output of one step.

	record     []byte
	overflowed bool // The record lacks the latest input.
	failed     bool // The direct call ran out of input.
	delivered  int  // Output of direct calls that a replay has yet to repeat.

	resume func() (step, bool)
	stop   func()
	yield  func(step) bool // Non-nil inside the coroutine.
}

// A step is the result of a read into chunk.
type step struct {
	n   int
	err error
}

func (p *Pool) decoder(dict []byte) *decoder {
	d, ok := p.decoders.Get().(*decoder)
	if !ok {
		d = new(decoder)
		d.buffered = bufio.NewReader(d)
		d.flate = flate.NewReader(d.buffered)
	}
	d.dict, d.record, d.overflowed, d.failed, d.delivered = dict, d.record[:0], false, false, 0
	d.restart()
	return d
}

func (p *Pool) releaseDecoder(d *decoder) {
	if d.stop != nil {
		d.stop()
	}
	d.resume, d.stop, d.yield, d.dict = nil, nil, nil, nil
	p.decoders.Put(d)
}

func (d *decoder) restart() {
	d.buffered.Reset(d)
	_ = d.flate.(flate.Resetter).Reset(d.buffered, d.dict) // It cannot fail.
	reapply(flate.WithPartialBlock(), d.flate)
}

// reapply sets an option again, as Reset forgets them.
func reapply[T any](option func(*T), reader io.Reader) { option(any(reader).(*T)) }

// Read gives the flate reader its input.
func (d *decoder) Read(p []byte) (int, error) {
	for len(d.input) == 0 {
		if d.yield == nil || !d.yield(step{err: errStarved}) {
			return 0, errStarved
		}
	}
	n := copy(p, d.input)
	d.input = d.input[n:]
	return n, nil
}

// decode reads no further than the next block's end or a window's worth of output, which is
// valid until the next call. The error is io.EOF at the stream's end, and errStarved at the piece's.
func (d *decoder) decode(piece []byte) (output []byte, read int, err error) {
	if d.failed {
		if len(piece) == 0 {
			return nil, 0, errStarved
		}
		d.replay()
	}
	if d.resume == nil && len(d.record)+len(piece) > maxRecord {
		d.startCoroutine()
	}
	output, read, err = d.step(piece)
	if d.overflowed = d.overflowed || len(d.record)+read > maxRecord; !d.overflowed && !errors.Is(err, io.EOF) {
		d.record = append(d.record, piece[:read]...)
	}
	if _, corrupt := errors.AsType[flate.CorruptInputError](err); corrupt && !d.overflowed {
		err = diagnose(d.record, len(d.dict), err)
	}
	return output, read, err
}

func (d *decoder) step(piece []byte) (output []byte, read int, err error) {
	d.input = piece
	var s step
	if d.resume == nil {
		s.n, s.err = d.flate.Read(d.chunk[:])
		output = d.chunk[:s.n]
		d.delivered += s.n
		d.failed = errors.Is(s.err, errStarved)
	} else {
		s, _ = d.resume()
		repeated := min(s.n, d.delivered)
		output = d.chunk[repeated:s.n]
		d.delivered -= repeated
	}
	// The buffer is only filled when empty, so what it holds is the end of what it last took.
	read = len(piece) - len(d.input) - d.buffered.Buffered()
	_, _ = d.buffered.Discard(d.buffered.Buffered()) // It cannot fail.
	d.input = nil
	return output, read, s.err
}

func (d *decoder) replay() {
	d.failed = false
	d.restart()
	delivered := d.delivered
	d.startCoroutine()
	d.delivered = delivered
	for rest := d.record; ; {
		_, read, err := d.step(rest)
		if err != nil {
			return
		}
		rest = rest[read:]
	}
}

func (d *decoder) startCoroutine() {
	d.delivered = 0
	d.resume, d.stop = iter.Pull(func(yield func(step) bool) {
		d.yield = yield
		for {
			n, err := d.flate.Read(d.chunk[:])
			if errors.Is(err, errStarved) || !yield(step{n, err}) {
				return
			}
		}
	})
}
