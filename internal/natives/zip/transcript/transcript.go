// Package transcript spares a run the inflating of class files that an earlier run has inflated.
//
// What a call of a raw inflater does depends on nothing but its input, its room for output, and those of the calls
// since the stream began. A [Transcript] lists such calls with their outcomes. While a stream's calls are those of
// a transcript, they are answered from it. At the first that is not, the real inflater is given the earlier ones, and takes over.
//
// Another thread may write to the caller's arrays at any time, so what goes into a transcript is inflated from and to copies.
package transcript

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"

	"gojava/internal/cache"
	"gojava/internal/classfile"
	"gojava/internal/zlib"
)

// The bounds of a transcript. A stream that goes beyond them is just inflated.
const (
	mostCalls  = 256
	mostInput  = 64 << 10 // Of one call.
	mostOutput = 1 << 20
)

// A Request is all that a call is given.
type Request struct {
	Input cache.Key
	Room  int
}

// A Call is a request that met no fault, and its outcome.
type Call struct {
	Request
	zlib.Progress
}

// A Transcript has the first calls of a stream, and all that they wrote.
type Transcript struct {
	Calls  []Call
	Output []byte
}

// A Memory keeps transcripts.
type Memory interface {
	// Recall returns one that starts with a request, or nil.
	Recall(first Request) *Transcript
	// Remember is lent one whose output starts as a class file does.
	Remember(*Transcript)
}

// A Pool makes inflaters. Without a memory, they only inflate.
type Pool struct {
	Memory   Memory
	Streams  *zlib.Pool
	sessions sync.Pool
}

// An Inflater behaves as a [zlib.Inflater].
type Inflater struct {
	pool    *Pool
	real    *zlib.Inflater
	follows bool     // Its streams may have transcripts.
	isFresh bool     // This stream may, and has had no call.
	session *session // Nil unless this stream is being replayed or recorded.
}

type session struct {
	known    *Transcript // Nil once the real inflater has had all the calls.
	replayed int         // How much of its output has been given out.
	inputs   []byte      // Of the calls that it has answered,
	ends     []int       // each of which ends here.
	recorded Transcript
}

// New returns an inflater for raw or wrapped streams.
func (p *Pool) New(raw bool) *Inflater {
	follows := raw && p.Memory != nil
	return &Inflater{pool: p, real: p.Streams.NewInflater(raw), follows: follows, isFresh: follows}
}

// Close takes back an inflater that is no longer needed.
func (p *Pool) Close(z *Inflater) {
	z.endStream()
	p.Streams.CloseInflater(z.real)
}

// Reset abandons the stream.
func (z *Inflater) Reset() {
	z.endStream()
	z.real.Reset()
	z.isFresh = z.follows
}

// Adler is [zlib.Inflater.Adler].
func (z *Inflater) Adler() uint32 {
	z.leave()
	return z.real.Adler()
}

// SetDictionary is [zlib.Inflater.SetDictionary].
func (z *Inflater) SetDictionary(dict []byte) error {
	z.leave()
	return z.real.SetDictionary(dict)
}

// Inflate is [zlib.Inflater.Inflate].
func (z *Inflater) Inflate(in, out []byte) (zlib.Progress, error) {
	if z.isFresh && len(in) == 0 { // The JDK's streams may start so. It changes nothing, and tells no stream from another.
		return z.real.Inflate(in, out)
	}
	isFirst := z.isFresh
	if isFirst {
		z.begin()
	}
	s := z.session
	if s == nil || !s.hasRoomFor(in, out) || overlap(in, out) {
		z.leave()
		return z.real.Inflate(in, out)
	}
	start := len(s.inputs)
	s.inputs = append(s.inputs, in...)
	in = s.inputs[start:]
	request := Request{cache.Digest(in), len(out)}
	if isFirst {
		s.known = z.pool.Memory.Recall(request)
	}
	if n := len(s.ends); s.known != nil && n < len(s.known.Calls) && s.known.Calls[n].Request == request {
		p := s.known.Calls[n].Progress
		s.ends = append(s.ends, len(s.inputs))
		s.replayed += copy(out, s.known.Output[s.replayed:][:p.Written])
		return p, nil
	}
	z.catchUp()
	p, err := z.record(request, in)
	s.inputs = s.inputs[:0]
	output := s.recorded.Output
	copy(out, output[len(output)-p.Written:])
	if err != nil || len(output) < 4 || binary.BigEndian.Uint32(output) != classfile.Magic {
		z.leave()
	}
	return p, err
}

func (s *session) hasRoomFor(in, out []byte) bool {
	return len(in) <= mostInput && s.replayed+len(s.recorded.Output)+len(out) <= mostOutput && len(s.ends)+len(s.recorded.Calls) < mostCalls
}

func overlap(a, b []byte) bool {
	x, y := uintptr(unsafe.Pointer(unsafe.SliceData(a))), uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return x < y+uintptr(len(b)) && y < x+uintptr(len(a))
}

// record has the real inflater make a call, whose output is added to the recorded.
func (z *Inflater) record(request Request, in []byte) (zlib.Progress, error) {
	t := &z.session.recorded
	start := len(t.Output)
	t.Output = slices.Grow(t.Output, request.Room)
	p, err := z.real.Inflate(in, t.Output[start:start+request.Room])
	t.Output = t.Output[:start+p.Written]
	t.Calls = append(t.Calls, Call{request, p})
	return p, err
}

// catchUp gives the real inflater the calls that a transcript has answered.
func (z *Inflater) catchUp() {
	s, start := z.session, 0
	for n, end := range s.ends {
		if _, err := z.record(s.known.Calls[n].Request, s.inputs[start:end]); err != nil {
			panic("a recorded call of an inflater has failed: " + err.Error())
		}
		start = end
	}
	s.known, s.replayed, s.ends = nil, 0, s.ends[:0]
}

func (z *Inflater) begin() {
	s, ok := z.pool.sessions.Get().(*session)
	if !ok {
		s = new(session)
	}
	z.session, z.isFresh = s, false
}

// leave hands the rest of the stream to the real inflater.
func (z *Inflater) leave() {
	z.isFresh = false
	if z.session != nil {
		z.catchUp()
		z.release()
	}
}

func (z *Inflater) endStream() {
	if z.session == nil {
		return
	}
	if recorded := &z.session.recorded; len(recorded.Calls) > 0 {
		z.pool.Memory.Remember(recorded)
	}
	z.release()
}

func (z *Inflater) release() {
	s := z.session
	*s = session{inputs: s.inputs[:0], ends: s.ends[:0], recorded: Transcript{s.recorded.Calls[:0], s.recorded.Output[:0]}}
	z.pool.sessions.Put(s)
	z.session = nil
}
