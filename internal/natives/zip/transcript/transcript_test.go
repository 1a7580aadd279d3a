package transcript

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gojava/internal/zlib"
)

type memory struct {
	kept               map[Request]*Transcript
	recalled, recorded int
}

func (m *memory) Recall(first Request) *Transcript {
	if m.kept[first] != nil {
		m.recalled++
	}
	return m.kept[first]
}

func (m *memory) Remember(t *Transcript) {
	m.recorded++
	m.kept[t.Calls[0].Request] = &Transcript{slices.Clone(t.Calls), slices.Clone(t.Output)}
}

func newPool() (*Pool, *memory) {
	m := &memory{kept: map[Request]*Transcript{}}
	return &Pool{Memory: m, Streams: new(zlib.Pool)}, m
}

// pack returns a raw stream of a text that starts with a prefix.
func pack(t *testing.T, prefix string, size int) []byte {
	t.Helper()
	random, text := rand.New(rand.NewPCG(uint64(size), 0)), []byte(prefix)
	for len(text) < size {
		text = fmt.Appendf(text, "word%d ", random.IntN(500))
	}
	packed := make([]byte, 2*len(text)+100)
	p, err := new(zlib.Pool).NewDeflater(zlib.Params{Level: 6}, true).Deflate(text, packed, zlib.Finish)
	if err != nil || !p.Finished {
		t.Fatal(p, err)
	}
	return packed[:p.Written]
}

const magic = "\xCA\xFE\xBA\xBE"

type inflater interface {
	Inflate(in, out []byte) (zlib.Progress, error)
	SetDictionary([]byte) error
	Adler() uint32
	Reset()
}

// A reading is a way to read a stream. From the call numbered turn on, it does something else.
type reading struct {
	piece, room, turn int
	other             string
}

// read returns all that a caller could see.
func (r reading) read(z inflater, packed []byte) (seen []byte) {
	defer z.Reset()
	packed = slices.Clone(packed)
	for call := 0; ; call++ {
		if call == r.turn {
			switch r.other {
			case "less input":
				r.piece--
			case "less room":
				r.room--
			case "much room":
				r.room = mostOutput + 1
			case "other input":
				packed[0] ^= 0x55
			case "dictionary":
				seen = fmt.Append(seen, z.SetDictionary([]byte("a dictionary")))
			case "checksum":
				seen = fmt.Append(seen, z.Adler())
			case "no input":
				p, err := z.Inflate(nil, nil)
				seen = fmt.Append(seen, p, err)
			case "stop":
				return seen
			}
		}
		out := bytes.Repeat([]byte{'-'}, r.room)
		p, err := z.Inflate(packed[:min(r.piece, len(packed))], out)
		seen = append(fmt.Append(seen, p, err), out...)
		if packed = packed[p.Read:]; err != nil || p.Finished || p.Read+p.Written == 0 {
			return seen
		}
	}
}

func TestAnInflaterGivesWhatItWouldWithoutTranscripts(t *testing.T) {
	packed := pack(t, magic, 9000)
	for _, usual := range []reading{{piece: 600, room: 9100}, {piece: 9000, room: 2000}, {piece: 7, room: 9}} {
		for _, other := range []string{"", "less input", "less room", "much room", "other input", "dictionary", "checksum", "no input", "stop"} {
			for turn := range 3 {
				pool, _ := newPool()
				z, changed := pool.New(true), reading{usual.piece, usual.room, turn, other}
				if other == "much room" {
					changed.piece = len(packed)
				}
				for n, r := range []reading{usual, changed, changed, usual} {
					if !bytes.Equal(r.read(z, packed), r.read(pool.Streams.NewInflater(true), packed)) {
						t.Errorf("reading %d of %+v differs", n, changed)
					}
				}
			}
		}
	}
}

func TestWhatIsRemembered(t *testing.T) {
	for _, tt := range []struct {
		rule, prefix       string
		reading            reading
		recorded, recalled int
	}{
		{"a class file is inflated once", magic, reading{piece: 600, room: 9100}, 1, 2},
		{"a call without input may come first", magic, reading{piece: 600, room: 9100, other: "no input"}, 1, 2},
		{"no other data is kept", "data", reading{piece: 600, room: 9100}, 0, 0},
		{"nor a stream of too many calls", magic, reading{piece: 600, room: 10}, 0, 0},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			pool, m := newPool()
			for range 3 {
				z := pool.New(true)
				tt.reading.read(z, pack(t, tt.prefix, 9000))
				pool.Close(z)
			}
			if m.recorded != tt.recorded || m.recalled != tt.recalled {
				t.Errorf("recorded %d and recalled %d, want %d and %d", m.recorded, m.recalled, tt.recorded, tt.recalled)
			}
		})
	}
}
