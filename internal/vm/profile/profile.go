// Package profile collects samples of Java stacks, and writes them in pprof's format.
//
// The format is a protocol buffer (profile.proto). It is written here, since the library that
// knows it compiles regular expressions at every start.
package profile

import (
	"encoding/binary"
	"io"
	"time"
)

// A Frame is one line of one method.
type Frame struct {
	Method, File string
	Line         int
}

// A Profile is the time spent under each distinct stack. The zero value is empty.
type Profile struct {
	frames  map[Frame]uint64 // To their IDs, which count from 1.
	ordered []Frame
	samples map[string]*sample // By their frames' IDs, packed.
}

type sample struct {
	count uint64
	time  time.Duration
}

// Add charges some time to a stack, innermost frame first.
func (p *Profile) Add(stack []Frame, spent time.Duration) {
	if p.frames == nil {
		p.frames, p.samples = map[Frame]uint64{}, map[string]*sample{}
	}
	var ids []byte
	for _, frame := range stack {
		if p.frames[frame] == 0 {
			p.ordered = append(p.ordered, frame)
			p.frames[frame] = uint64(len(p.ordered))
		}
		ids = binary.AppendUvarint(ids, p.frames[frame])
	}
	s := p.samples[string(ids)]
	if s == nil {
		s = new(sample)
		p.samples[string(ids)] = s
	}
	s.count++
	s.time += spent
}

// A message is an encoded protocol buffer, to which fields are added by their numbers.
type message []byte

func (m message) number(field, v uint64) message {
	return binary.AppendUvarint(binary.AppendUvarint(m, field<<3), v)
}

func (m message) bytes(field uint64, v []byte) message {
	const lengthDelimited = 2
	return append(binary.AppendUvarint(binary.AppendUvarint(m, field<<3|lengthDelimited), uint64(len(v))), v...)
}

// The fields of the Profile message.
const (
	sampleTypeField = 1
	sampleField     = 2
	locationField   = 4
	functionField   = 5
	stringField     = 6
	durationField   = 10
)

// Write writes the profile of a run that took the given time.
func (p *Profile) Write(w io.Writer, duration time.Duration) error {
	var out message
	indexes := map[string]uint64{}
	text := func(s string) uint64 {
		if _, ok := indexes[s]; !ok {
			indexes[s] = uint64(len(indexes))
			out = out.bytes(stringField, []byte(s))
		}
		return indexes[s]
	}
	text("") // The format wants it first.
	for _, t := range [...][2]string{{"samples", "count"}, {"cpu", "nanoseconds"}} {
		valueType := message{}.number(1, text(t[0])).number(2, text(t[1]))
		out = out.bytes(sampleTypeField, valueType)
	}
	for i, frame := range p.ordered {
		id := uint64(i + 1) // Of the location and of its function.
		function := message{}.number(1, id).number(2, text(frame.Method)).number(4, text(frame.File))
		line := message{}.number(1, id).number(2, uint64(max(frame.Line, 0)))
		out = out.bytes(functionField, function).bytes(locationField, message{}.number(1, id).bytes(4, line))
	}
	for ids, s := range p.samples {
		out = out.bytes(sampleField, message{}.bytes(1, []byte(ids)).number(2, s.count).number(2, uint64(s.time)))
	}
	_, err := w.Write(out.number(durationField, uint64(duration)))
	return err
}
