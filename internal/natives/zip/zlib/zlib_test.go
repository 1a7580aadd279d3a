package zlib

import (
	"bytes"
	stdzlib "compress/zlib"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/adler32"
	"io"
	"math/rand/v2"
	"testing"
)

func sample(size int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for len(text) < size {
		text = fmt.Appendf(text, "word%d ", random.IntN(3000))
	}
	return text[:size]
}

func deflateAll(z *Deflater, in []byte, room int, flush Flush) (all []byte) {
	for out := make([]byte, room); ; {
		p := z.Deflate(in, out, flush)
		all, in = append(all, out[:p.Written]...), in[p.Read:]
		if p.Finished || p.Written < room {
			return all
		}
	}
}

// inflateAll offers a new piece as soon as the last is used up, and stops when there is none.
func inflateAll(z *Inflater, in []byte, pieceSize, room int) (all []byte, last Progress, unread int, err error) {
	out := make([]byte, room)
	var piece []byte
	for len(piece)+len(in) > 0 && !last.Finished && !last.NeedsDict && err == nil {
		if len(piece) == 0 {
			piece = bytes.Clone(in[:min(pieceSize, len(in))])
			in = in[len(piece):]
		}
		last, err = z.Inflate(piece, out)
		clear(piece[:last.Read])
		all, piece = append(all, out[:last.Written]...), piece[last.Read:]
	}
	return all, last, len(piece) + len(in), err
}

func TestRoundTripInPiecesOfAnySize(t *testing.T) {
	var pool Pool
	for _, size := range []int{0, 1, 5000, 600000} {
		text := sample(size)
		for _, params := range []Params{{Level: -1}, {Level: 0}, {Level: 1}, {Level: 9, Strategy: strategyHuffmanOnly}} {
			for _, raw := range []bool{false, true} {
				packed := deflateAll(pool.NewDeflater(params, raw), text, 333, Finish)
				z := pool.NewInflater(raw)
				for _, cut := range [][2]int{{1 + size/5000, 70000}, {512, 100}, {1 << 20, 1 << 20}, {1 << 20, 7}} {
					z.Reset()
					got, last, unread, err := inflateAll(z, append(packed, "after"...), cut[0], cut[1])
					if err != nil || !last.Finished || unread != len("after") || !bytes.Equal(got, text) {
						t.Errorf("%d bytes, %+v, raw %v, cut %v: got %d bytes, %+v, %d unread, %v", size, params, raw, cut, len(got), last, unread, err)
					}
				}
			}
		}
	}
}

func TestUsedUpInputMeansAllOutputWasGiven(t *testing.T) {
	var pool Pool
	deflater, inflater := pool.NewDeflater(Params{Level: -1}, true), pool.NewInflater(true)
	defer inflater.Reset()
	for _, flush := range []Flush{SyncFlush, FullFlush, SyncFlush, Finish} {
		text := sample(3000)
		packed := deflateAll(deflater, text, 50, flush)
		if again := deflateAll(deflater, nil, 50, flush); len(again) > 0 {
			t.Errorf("repeating flush %d wrote %x", flush, again)
		}
		if got, _, _, err := inflateAll(inflater, packed, 700, 10); err != nil || !bytes.Equal(got, text) {
			t.Errorf("after flush %d: got %d bytes of %d, %v", flush, len(got), len(text), err)
		}
	}
}

func TestAnotherLibraryReadsChangesOfLevelAndADictionary(t *testing.T) {
	var pool Pool
	text, dict := sample(9000), sample(500)
	z := pool.NewDeflater(Params{Level: 9}, false)
	if err := z.SetDictionary(dict); err != nil {
		t.Fatal(err)
	}
	var packed []byte
	for level := range 9 {
		packed = append(packed, deflateAll(z, text[level*1000:][:1000], 64, NoFlush)...)
		z.SetParams(Params{Level: level}, nil, nil)
	}
	packed = append(packed, deflateAll(z, nil, 64, Finish)...)
	r, err := stdzlib.NewReaderDict(bytes.NewReader(packed), dict)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, text) {
		t.Errorf("compress/zlib read %d bytes of %d, %v", len(got), len(text), err)
	}

	inflater := pool.NewInflater(false)
	_, last, unread, _ := inflateAll(inflater, packed, 1, 64)
	if !last.NeedsDict || inflater.Adler() != adler32.Checksum(dict) {
		t.Fatalf("after the header: %+v, checksum %x", last, inflater.Adler())
	}
	if err := inflater.SetDictionary(text); !errors.Is(err, ErrWrongDictionary) {
		t.Errorf("SetDictionary(another) = %v", err)
	}
	if err := inflater.SetDictionary(dict); err != nil {
		t.Fatal(err)
	}
	if got, last, _, err := inflateAll(inflater, packed[len(packed)-unread:], 100, 64); !last.Finished || !bytes.Equal(got, text) {
		t.Errorf("got %d bytes of %d, %v", len(got), len(text), err)
	}
}

func TestFaultsAreWordedAsZlibs(t *testing.T) {
	var pool Pool
	for _, tt := range []struct{ stream, want string }{
		{"789d", "incorrect header check"},
		{"7709", "unknown compression method"},
		{"881c", "invalid window size"},
		{"789c030000000002", "incorrect data check"},
		{"789c458bb10d00300cc26eb5f9ff87a6544a194c020c11124603af97717edd3cbfeea2b49e3760d5f3001816224300000000", "invalid bit length repeat"},
		{"789c0f48cdc9c957c80091001991044900000000", "invalid block type"},
		{"789c458bb10d00300cc26eb5f9ad87a6544a194c020211124603af97717edd3cbfeea2b49e3760d5f3001816224300000000", "invalid code -- missing end-of-block"},
		{"789ca548cdc9c957c83fb6001991044900000000", "invalid code lengths set"},
		{"789ccb48b849c957c80091001991044900000000", "invalid distance code"},
		{"789ccb48cdc9ba57c80091721991044900000000", "invalid distance too far back"},
		{"789c458bb10d00300cc26eb5f9ff87a6544a1956020211124603af97717edd96bfa4a2b49e3760d5f3001816224300000000", "invalid distances set"},
		{"789ccb48cdc91e57a40091001991044900000000", "invalid literal/length code"},
		{"789c458bb10d00300cc26eb509ff87a6544a194c020266124603af97717edd3cbfeea2b49e3760d5f3001816224300000000", "invalid literal/lengths set"},
		{"789c7048cd2fc9577c0091001991044900000000", "invalid stored block lengths"},
		{"789c5c1fcdc9c957c80091001991044900000000", "too many length or distance symbols"},
	} {
		stream, _ := hex.DecodeString(tt.stream)
		for _, pieceSize := range []int{1, len(stream)} {
			if _, _, _, err := inflateAll(pool.NewInflater(false), stream, pieceSize, 100); err == nil || err.Error() != tt.want {
				t.Errorf("%s in pieces of %d: %v; want %s", tt.stream, pieceSize, err, tt.want)
			}
		}
	}
}

func BenchmarkInflate(b *testing.B) {
	for _, bb := range []struct{ size, piece int }{{4000, 4000}, {4 << 20, 512}} {
		b.Run(fmt.Sprintf("%d bytes in pieces of %d", bb.size, bb.piece), func(b *testing.B) {
			var pool Pool
			packed := deflateAll(pool.NewDeflater(Params{Level: -1}, true), sample(bb.size), 4096, Finish)
			z, out := pool.NewInflater(true), make([]byte, bb.size)
			b.SetBytes(int64(bb.size))
			b.ReportAllocs()
			for b.Loop() {
				z.Reset()
				for in := packed; len(in) > 0; {
					p, _ := z.Inflate(in[:min(bb.piece, len(in))], out)
					in = in[p.Read:]
				}
			}
		})
	}
}
