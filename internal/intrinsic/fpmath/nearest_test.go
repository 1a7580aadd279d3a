package fpmath

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

// A function is one of Math's, beside StrictMath's and the true one. Most ignore y.
type function struct {
	name            string
	nearest, strict func(x, y float64) float64
	exact           func(x, y *big.Float) *big.Float
	argument        func(r *rand.Rand) (x, y float64)
	digest          uint64
}

func ofX(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

// spread returns a number of either sign whose exponent is evenly spread over a range.
func spread(r *rand.Rand, from, to int) float64 {
	return negateIf(r.IntN(2) == 0, math.Ldexp(1+r.Float64(), from+r.IntN(to-from)))
}

func anyAngle(r *rand.Rand) (x, _ float64) {
	switch r.IntN(6) {
	case 0:
		return spread(r, 17, 1023), 0
	case 1:
		return mul(float64(r.IntN(100_000)), halfPi) + spread(r, -60, -5), 0
	}
	return spread(r, -30, 17), 0
}

func anyPositive(r *rand.Rand) (x, _ float64) {
	switch r.IntN(3) {
	case 0:
		return math.Abs(spread(r, -1074, 1023)), 0
	case 1:
		return 1 + spread(r, -50, -2), 0
	}
	return math.Abs(spread(r, -3, 4)), 0
}

// anyExponent reaches from underflow, through the subnormal results, to overflow.
func anyExponent(r *rand.Rand) (x, _ float64) {
	if r.IntN(2) == 0 {
		return mul(r.Float64(), 1460) - 748, 0
	}
	return spread(r, -60, 6), 0
}

func anyPower(r *rand.Rand) (x, y float64) {
	x, _ = anyPositive(r)
	exponent, _ := anyExponent(r)
	return x, exponent / Log(x)
}

func functions() []function {
	pi, ln10 := exactPi(), exactLog(exact(10))
	sin := func(x, _ *big.Float) *big.Float { return exactSin(x, 0, pi) }
	cos := func(x, _ *big.Float) *big.Float { return exactSin(x, 1, pi) }
	tan := func(x, y *big.Float) *big.Float { return quotient(sin(x, y), cos(x, y)) }
	exp := func(x, _ *big.Float) *big.Float { return exactExp(x) }
	log := func(x, _ *big.Float) *big.Float { return exactLog(x) }
	log10 := func(x, _ *big.Float) *big.Float { return quotient(exactLog(x), ln10) }
	pow := func(x, y *big.Float) *big.Float { return exactExp(product(y, exactLog(x))) }
	cbrt := func(x, _ *big.Float) *big.Float { return exactExp(quotient(exactLog(x), exact(3))) }
	tanh := func(x, _ *big.Float) *big.Float {
		e := exactExp(plus(x, x))
		return quotient(minus(e, exact(1)), plus(e, exact(1)))
	}
	moderate := func(r *rand.Rand) (x, _ float64) { return spread(r, -30, 5), 0 }
	return []function{
		{"sin", ofX(NearestSin), ofX(Sin), sin, anyAngle, 0x988c6fa4e1f60a43},
		{"cos", ofX(NearestCos), ofX(Cos), cos, anyAngle, 0x865e8ee538349970},
		{"tan", ofX(NearestTan), ofX(Tan), tan, anyAngle, 0xe18bfdc55fa481d7},
		{"exp", ofX(NearestExp), ofX(Exp), exp, anyExponent, 0x6e349c4797d07163},
		{"log", ofX(NearestLog), ofX(Log), log, anyPositive, 0x2738278298ab5422},
		{"log10", ofX(NearestLog10), ofX(Log10), log10, anyPositive, 0x6e0238957a69e76c},
		{"pow", NearestPow, Pow, pow, anyPower, 0xb1beb2ad7e19d43c},
		{"tanh", ofX(NearestTanh), ofX(Tanh), tanh, moderate, 0x30bff4d70e544272},
		{"cbrt", ofX(NearestCbrt), ofX(Cbrt), cbrt, anyPositive, 0xb499f2e65ba22290},
	}
}

// A result may miss the nearest double only where the true value is all but half-way to the next.
func TestErrorIsBarelyOverHalfAUnit(t *testing.T) {
	const rounds, limit = 3000, 0.502
	for _, f := range functions() {
		r, misses := rand.New(rand.NewPCG(1, 2)), 0
		for range rounds {
			x, y := f.argument(r)
			got, truth := f.nearest(x, y), f.exact(exact(x), exact(y))
			want := toDouble(truth)
			if got == want {
				continue
			}
			misses++
			unit := exact(math.Nextafter(want, got) - want)
			if math.IsInf(want, 0) || toDouble(quotient(minus(exact(got), truth), unit)) > limit {
				t.Errorf("%s(%x, %x) = %x; want %x", f.name, x, y, got, want)
			}
		}
		if misses > rounds/1000 {
			t.Errorf("%s misses the nearest double %d times in %d", f.name, misses, rounds)
		}
	}
}

func TestSpecialCasesAreStrictMaths(t *testing.T) {
	for _, f := range functions() {
		var a arguments
		for range 100_000 {
			x, y := a.float(), a.float()
			got, want := f.nearest(x, y), f.strict(x, y)
			apart := int64(math.Float64bits(got) - math.Float64bits(want))
			if math.IsNaN(got) != math.IsNaN(want) || !math.IsNaN(got) && (apart < -2 || apart > 2) {
				t.Fatalf("%s(%x, %x) = %x, but StrictMath has %x", f.name, x, y, got, want)
			}
		}
	}
}

// The digests are those of amd64. A product that another processor's compiler fuses changes them.
func TestEveryProcessorGivesTheSameBits(t *testing.T) {
	for _, f := range functions() {
		if got := digest(f.nearest, 1_000_000); got != f.digest {
			t.Errorf("digest of %s = %#x; want %#x", f.name, got, f.digest)
		}
	}
}

func TestExactResults(t *testing.T) {
	for n := -22; n <= 22; n++ {
		want, err := strconv.ParseFloat("1e"+strconv.Itoa(n), 64)
		if got := NearestPow(10, float64(n)); err != nil || got != want {
			t.Errorf("pow(10, %d) = %v (%v)", n, got, err)
		}
		if got := NearestLog10(want); got != float64(n) {
			t.Errorf("log10(%v) = %v", want, got)
		}
	}
	for n := -1074; n <= 1023; n++ {
		if got := NearestPow(2, float64(n)); got != math.Ldexp(1, n) {
			t.Errorf("pow(2, %d) = %x", n, got)
		}
	}
	for base := 2.0; base < 1000; base++ {
		for n, want := 1.0, exact(base); toDouble(want) < 0x1p100; n, want = n+1, product(want, exact(base)) {
			if got := NearestPow(base, n); got != toDouble(want) && want.MinPrec() <= 54 {
				t.Errorf("pow(%v, %v) = %v", base, n, got)
			}
		}
		if got := NearestCbrt(-base * base * base); got != -base {
			t.Errorf("the cube root of %v cubed is %v", -base, got)
		}
	}
	if got := NearestExp(1); got != math.E {
		t.Errorf("exp(1) = %v", got)
	}
}

func BenchmarkFunctions(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	var xs [4096]float64
	for i := range xs {
		xs[i] = 10 * r.Float64()
	}
	measure := func(f func(x, y float64) float64) func(*testing.B) {
		return func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				f(xs[i%len(xs)], xs[(i+1)%len(xs)])
			}
		}
	}
	for _, f := range functions() {
		b.Run("Math."+f.name, measure(f.nearest))
		b.Run("StrictMath."+f.name, measure(f.strict))
	}
}
