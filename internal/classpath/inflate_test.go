package classpath

import (
	"bytes"
	"compress/flate"
	"io"
	"math/rand/v2"
	"testing"
)

// sample mixes skewed literals, whose rare codes are long, with runs and far matches.
func sample(random *rand.Rand) []byte {
	data := []byte{1}
	for size := random.IntN(1 << random.IntN(18)); len(data) < size; {
		if random.IntN(6) > 0 {
			data = append(data, byte(random.ExpFloat64()*20))
			continue
		}
		from := len(data) - 1 - random.IntN(min(len(data), 1<<random.IntN(16)))
		for i := range random.IntN(1 << random.IntN(10)) {
			data = append(data, data[from+i])
		}
	}
	return data
}

func TestInflaterAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var z inflater
	for round := range 150 {
		original := sample(random)
		var stream bytes.Buffer
		w, _ := flate.NewWriter(&stream, []int{flate.NoCompression, flate.HuffmanOnly, 1, 6, 9}[round%5])
		half := len(original) / 2
		_, _ = w.Write(original[:half]) // A buffer takes anything.
		_ = w.Flush()
		_, _ = w.Write(original[half:])
		_ = w.Close()
		for damage := range 12 {
			packed := bytes.Clone(stream.Bytes())
			if damage == 1 {
				packed = packed[:len(packed)/2]
			} else if damage > 1 {
				packed[random.IntN(min(len(packed), 1<<damage))] ^= 1 << random.IntN(8)
			}
			got, want := make([]byte, len(original)), make([]byte, len(original))
			_, wantErr := io.ReadFull(flate.NewReader(bytes.NewReader(packed)), want)
			err := z.inflate(got, append(packed, make([]byte, inputPadding)...))
			// The library may want a few bits more of a stream that is cut short than its content needs.
			lenient := damage == 1 && err == nil && bytes.Equal(got, original)
			if !lenient && ((err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want)) {
				t.Fatalf("round %d, damage %d: got the error %v, want %v", round, damage, err, wantErr)
			}
		}
	}
}
