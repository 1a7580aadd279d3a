package zlib

import (
	"bytes"
	"compress/flate"
	stdzlib "compress/zlib"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/adler32"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"testing"
)

func sample(size int) []byte {
	var text []byte
	for random := uint32(1); len(text) < size; {
		random = random*1103515245 + 12345
		text = fmt.Appendf(text, "word%d ", random>>16%3000)
	}
	return text[:size]
}

func must(p Progress, err error) Progress {
	if err != nil {
		panic(err)
	}
	return p
}

func deflateAll(z *Deflater, in []byte, room int, flush Flush) (all []byte) {
	for out := make([]byte, room); ; {
		p := must(z.Deflate(in, out, flush))
		all, in = append(all, out[:p.Written]...), in[p.Read:]
		if p.Finished || p.Written < room {
			return all
		}
	}
}

// inflateAll offers a new piece as soon as the last is used up, and stops when nothing more comes out.
func inflateAll(z *Inflater, in []byte, pieceSize, room int) (all []byte, last Progress, unread int, err error) {
	out := make([]byte, room)
	var piece []byte
	for (len(piece)+len(in) > 0 || last.Written == room) && !last.Finished && !last.NeedsDict && err == nil {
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

// The sizes and checksums are those of zlib's output.
func TestBytesAreZlibs(t *testing.T) {
	var pool Pool
	text := sample(200000)
	for _, tt := range []struct {
		params Params
		size   int
		crc    uint32
	}{
		{Params{1, DefaultStrategy}, 59227, 0x62b29338},
		{Params{2, DefaultStrategy}, 56213, 0xfc2f06d4},
		{Params{3, DefaultStrategy}, 55647, 0x389a3132},
		{Params{4, DefaultStrategy}, 50082, 0x5751eee7},
		{Params{5, DefaultStrategy}, 49877, 0x750f7729},
		{Params{6, DefaultStrategy}, 49585, 0x49ca8076},
		{Params{7, DefaultStrategy}, 49343, 0x8e4a6a40},
		{Params{8, DefaultStrategy}, 48861, 0xf397f58b},
		{Params{9, DefaultStrategy}, 48625, 0x7ca0925f},
		{Params{6, Filtered}, 49541, 0x2febe9d4},
		{Params{6, HuffmanOnly}, 93439, 0x338cb695},
	} {
		z := pool.NewDeflater(tt.params, false)
		packed := deflateAll(z, text[:1000], 4096, SyncFlush)
		packed = append(packed, deflateAll(z, text[1000:5000], 4096, FullFlush)...)
		packed = append(packed, deflateAll(z, text[5000:], 512, Finish)...)
		pool.CloseDeflater(z) // The next row must not see what this one leaves behind.
		if crc := crc32.ChecksumIEEE(packed); len(packed) != tt.size || crc != tt.crc {
			t.Errorf("%+v: %d bytes with checksum %#x; want %d, %#x", tt.params, len(packed), crc, tt.size, tt.crc)
		}
	}
}

func TestAdler32(t *testing.T) {
	for _, text := range [][]byte{nil, sample(7), sample(20001), bytes.Repeat([]byte{0xff}, 20000)} {
		if got, want := Adler32(Adler32(1, text[:len(text)/3]), text[len(text)/3:]), adler32.Checksum(text); got != want {
			t.Errorf("%d bytes: %#x, want %#x", len(text), got, want)
		}
	}
}

func TestACutStreamGivesEveryWholeToken(t *testing.T) {
	var pool Pool
	// In the fixed code, these letters take 8 bits each after a header of 3.
	const text = "abcdefghij"
	packed := deflateAll(pool.NewDeflater(Params{Level: -1}, true), []byte(text), 100, Finish)
	for size := 1; size <= len(text); size++ {
		if got, _, unread, err := inflateAll(pool.NewInflater(true), packed[:size], size, 100); string(got) != text[:size-1] || unread != 0 || err != nil {
			t.Errorf("%d bytes gave %q, %d unread, %v", size, got, unread, err)
		}
	}
}

// FuzzInflate holds an Inflater against compress/flate, on streams that either may refuse.
func FuzzInflate(f *testing.F) {
	var pool Pool
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		packed := deflateAll(pool.NewDeflater(Params{Level: random.IntN(10)}, true), sample(random.IntN(3000)), 4096, Finish)
		packed[random.IntN(len(packed))] ^= 1 << random.IntN(8)
		f.Add(packed, uint8(random.IntN(256)), uint8(random.IntN(256)))
	}
	f.Fuzz(func(t *testing.T, packed []byte, piece, room uint8) {
		want, refusal := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
		got, last, _, err := inflateAll(pool.NewInflater(true), packed, 1+int(piece), 1+int(room))
		if last.Finished != (refusal == nil) || !bytes.HasPrefix(got, want) || last.Finished && len(got) != len(want) {
			t.Errorf("got %d bytes, %+v, %v; want %d, %v", len(got), last, err, len(want), refusal)
		}
	})
}

func TestRoundTripInPiecesOfAnySize(t *testing.T) {
	var pool Pool
	for _, size := range []int{0, 1, 5000, 600000} {
		text := sample(size)
		for _, params := range []Params{{Level: -1}, {Level: 0}, {Level: 1}, {Level: 9, Strategy: HuffmanOnly}} {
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

func TestAFlushMakesAllInputRecoverable(t *testing.T) {
	var pool Pool
	deflater, inflater := pool.NewDeflater(Params{Level: -1}, true), pool.NewInflater(true)
	for _, flush := range []Flush{SyncFlush, FullFlush, SyncFlush, Finish} {
		text := sample(3000)
		packed := deflateAll(deflater, text, 4000, flush)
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
		for out, again := make([]byte, 64), true; again; {
			p := must(z.SetParams(Params{Level: level}, nil, out))
			packed, again = append(packed, out[:p.Written]...), p.NeedsParams
		}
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
					p := must(z.Inflate(in[:min(bb.piece, len(in))], out))
					in = in[p.Read:]
				}
			}
		})
	}
}

func BenchmarkDeflate(b *testing.B) {
	for _, bb := range []struct{ size, level int }{{4000, 6}, {1 << 20, 1}, {1 << 20, 6}} {
		b.Run(fmt.Sprintf("%d bytes at level %d", bb.size, bb.level), func(b *testing.B) {
			var pool Pool
			z, text, out := pool.NewDeflater(Params{Level: bb.level}, false), sample(bb.size), make([]byte, bb.size)
			b.SetBytes(int64(bb.size))
			b.ReportAllocs()
			for b.Loop() {
				z.Reset()
				must(z.Deflate(text, out, Finish))
			}
		})
	}
}
