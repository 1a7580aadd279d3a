package fpmath

import (
	"math"
	"math/bits"
)

const (
	logSteps    = 256 // The entries of logTable lie 1/256 apart, from 1 to 2 inclusive.
	inverseBits = 9

	// ln 2 in two parts. Like each hi in logTable, the first is a multiple of 2**-42, so that the
	// sum of one of those and a multiple of it is exact.
	wideLn2Hi = 0x1.62e42fefa38p-1
	wideLn2Lo = math.Ln2 - wideLn2Hi
)

// A logPoint is a number in [1, 2] whose inverse is short.
type logPoint struct {
	inverse int64 // In units of 2**-inverseBits.
	log     pair
}

// logOf returns the logarithm of a positive finite x.
//
// With x = 2**k * f, that is k*ln 2 + log(point) + log(1+r), where r = f/point - 1. Just below 1,
// k is -1 and the point is 2, so that the first two terms cancel exactly.
func logOf(x float64) pair {
	k := int64(-1023)
	if x < 0x1p-1022 {
		x *= 0x1p54
		k -= 54
	}
	word := int64(math.Float64bits(x))
	k += word >> 52
	fraction := word & (1<<52 - 1)
	point := &logTable[(fraction+1<<43)>>44]
	const one = 1 << (52 + inverseBits)
	r := mul(float64((fraction+1<<52)*point.inverse-one), 1.0/one) // Exact, as it is below 2**-8.

	z, rHi := r*r, leading(r)
	series := mul(r*z, (1.0/3-mul(r, 1.0/4))+mul(z, (1.0/5-mul(r, 1.0/6))+mul(z, 1.0/7-mul(r, 1.0/8))))
	linear := exactSum(mul(float64(k), wideLn2Hi)+point.log.hi, r)
	quadratic := exactSum(linear.hi, mul(-0.5*rHi, rHi))
	rest := (mul(float64(k), wideLn2Lo) + point.log.lo) - mul(0.5*(r-rHi), r+rHi)
	return pair{quadratic.hi, (rest + series) + (linear.lo + quadratic.lo)}
}

func NearestLog(x float64) float64 {
	if log, atEdge := logAtEdge(x); atEdge {
		return log
	}
	return logOf(x).rounded()
}

func NearestLog10(x float64) float64 {
	if log, atEdge := logAtEdge(x); atEdge {
		return log
	}
	const factorHi = 0x1.bcb7b1p-2
	return logOf(x).shortened().times(pair{factorHi, math.Log10E - factorHi}).rounded()
}

func NearestPow(x, y float64) float64 { return power(x, y, nearestPowPositive) }

func nearestPowPositive(x, y float64) float64 {
	if power, ok := shortPower(x, y); ok {
		return power
	}
	return expOf(logOf(x).shortened().times(pair{y, 0}.shortened()))
}

// shortPower multiplies out a whole power that has at most 64 significant bits. Those with 54, such
// as 10**23, lie exactly half-way between two doubles, where no approximation can round to even.
func shortPower(x, y float64) (power float64, ok bool) {
	word := math.Float64bits(x)
	zeros := bits.TrailingZeros64(word | 1<<52)
	if zeros < 53-64/3 || y < 3 || y > 34 || y != math.Trunc(y) || x < 0x1p-30 { // 3**34 has 54 bits.
		return 0, false
	}
	odd, product := (word&(1<<52-1)|1<<52)>>zeros, uint64(1)
	for range int(y) {
		var overflow uint64
		overflow, product = bits.Mul64(product, odd)
		if overflow != 0 {
			return 0, false
		}
	}
	return math.Ldexp(float64(product), (int(word>>52)-1075+zeros)*int(y)), true
}

func NearestCbrt(x float64) float64 {
	if x == 0 || magnitude(x) >= highInf {
		return x
	}
	const thirdHi = 0x1.555555p-2
	return math.Copysign(expOf(logOf(math.Abs(x)).shortened().times(pair{thirdHi, 1.0/3 - thirdHi})), x)
}
