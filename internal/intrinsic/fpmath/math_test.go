package fpmath

import (
	"math"
	"testing"
)

// arguments yields the same numbers as testdata/java/math/StrictBits.java: any bit pattern, the edges
// of the algorithms' ranges and their neighbours, multiples of π/2, integers and ordinary numbers.
type arguments struct{ state uint64 }

func (a *arguments) next() uint64 {
	a.state = a.state*6364136223846793005 + 1442695040888963407
	return a.state ^ a.state>>29
}

func (a *arguments) float() float64 {
	edges := [...]float64{0, 0x1p-1074, 0x1p-1022, 0x1p-54, 0x1p-28, 0.3, 0.5, 1, 1.5, 2, 3, 22,
		math.Pi / 4, math.Pi / 2, math.Pi, 709.782712893384, 710.4758600739439, 745.1332191019411, 1023, 1024, 1074, 1075,
		0x1p31, 0x1p53, 0x1.6ac5b262ca1ffp849, math.MaxFloat64, math.Inf(1), math.Float64frombits(canonicalNaN)}
	kind, bits := a.next()>>61, int64(a.next())
	edge := edges[a.next()>>33%uint64(len(edges))]
	switch kind {
	case 0:
		return math.Float64frombits(uint64(bits))
	case 1:
		return negateIf(bits < 0, edge)
	case 2:
		return negateIf(bits < 0, math.Float64frombits(math.Float64bits(edge)+uint64(bits>>(a.next()>>59+24))))
	case 3:
		return float64(bits>>(a.next()>>59+32)) * (math.Pi / 2)
	case 4:
		return float64(bits >> 57)
	case 5:
		return float64(bits>>11) * 0x1p-52
	}
	return float64(bits>>11) * 0x1p-64 * float64(int64(1)<<(a.next()>>59))
}

const canonicalNaN = 0x7ff8 << 48

func digest(f func(x, y float64) float64, rounds int) (sum uint64) {
	var a arguments
	for range rounds {
		result := f(a.float(), a.float())
		bits := math.Float64bits(result)
		if math.IsNaN(result) {
			bits = canonicalNaN
		}
		sum = sum*31 + bits
		sum ^= sum >> 32
	}
	return sum
}

// The digests are what `java StrictBits 200000` prints on JDK 8.
func TestResultsMatchTheJDK(t *testing.T) {
	first := func(f func(float64) float64) func(x, y float64) float64 {
		return func(x, _ float64) float64 { return f(x) }
	}
	for _, tt := range []struct {
		name string
		f    func(x, y float64) float64
		want uint64
	}{
		{"sin", first(Sin), 0x3bfb39a3c2110574},
		{"cos", first(Cos), 0x4af9b7561407604c},
		{"tan", first(Tan), 0x44d60cfeb1093f58},
		{"asin", first(Asin), 0xd32dfa061b38067d},
		{"acos", first(Acos), 0x98e29ddaf61c03f0},
		{"atan", first(Atan), 0x131791adf704dfce},
		{"sinh", first(Sinh), 0x696763e3623e654b},
		{"cosh", first(Cosh), 0x3b53c49726b1332a},
		{"tanh", first(Tanh), 0x2323a2b9ba3e5772},
		{"exp", first(Exp), 0xb2585f74b66f3fa4},
		{"expm1", first(Expm1), 0x554b0b7c0332b130},
		{"log", first(Log), 0xa761c338701133b5},
		{"log10", first(Log10), 0xa6decd63daade647},
		{"log1p", first(Log1p), 0x87b0942493805ce8},
		{"cbrt", first(Cbrt), 0xc37857daa3337ce9},
		{"atan2", Atan2, 0x4b1ba22dd5f72ebb},
		{"pow", Pow, 0x6be62188e81d4e8b},
		{"hypot", Hypot, 0x68d381cc143a4725},
		{"IEEEremainder", IEEERemainder, 0x8c8538cffabb3fd8},
	} {
		if got := digest(tt.f, 200000); got != tt.want {
			t.Errorf("digest of %s = %x; want %x", tt.name, got, tt.want)
		}
	}
}
