package fpmath

import "math"

// expSteps is the number of entries of expTable, which spans a factor of 2.
const expSteps = 128

// expParts writes exp(x), for |x| below 750, as 2**k * f. The hi of f is a multiple of 2**-51.
func expParts(x pair) (f pair, k int32) {
	const stepHi, stepLo = ln2Hi / expSteps, (math.Ln2 - ln2Hi) / expSteps
	steps, n := nearestInteger(mul(x.hi, expSteps/math.Ln2))
	distance := pair{x.hi - mul(steps, stepHi), x.lo - mul(steps, stepLo)}
	r := distance.rounded()
	z := r * r
	series := mul(z, (1.0/2+mul(r, 1.0/6))+mul(z, (1.0/24+mul(r, 1.0/120))+mul(z, 1.0/720)))

	// exp(r) = 1 + coarse + fine, where coarse is a multiple of 2**-26.
	coarse := (distance.hi + 0x1.8p26) - 0x1.8p26
	fine := ((distance.hi - coarse) + distance.lo) + series
	point := expTable[n&(expSteps-1)]
	return pair{mul(point.hi, 1+coarse), mul(point.lo, 1+coarse) + mul(point.rounded(), fine)}, n >> 7
}

// expOf returns exp(x), rounded. X is not a NaN.
func expOf(x pair) float64 {
	switch {
	case x.hi > 710:
		return math.Inf(1)
	case x.hi < -746:
		return 0
	}
	f, k := expParts(x)
	switch {
	case k > 1023:
		return mul(f.rounded(), twoTo(k-1)) * 2
	case k > -1022:
		return f.rounded() * twoTo(k)
	}
	// In units of the least normal number. Below 1, a sum with 1 rounds at a subnormal's last place.
	f = pair{mul(f.hi, twoTo(k+1022)), mul(f.lo, twoTo(k+1022))}
	if f.rounded() >= 1 {
		return f.rounded() * 0x1p-1022
	}
	sum := exactSum(1, f.hi)
	return ((sum.hi + (sum.lo + f.lo)) - 1) * 0x1p-1022
}

func NearestExp(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return expOf(pair{x, 0})
}

func NearestTanh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a < 0x1p-7:
		z := x * x
		return math.Copysign(a+mul(a*z, poly(z, -1.0/3, 2.0/15, -17.0/315, 62.0/2835)), x)
	case a < 16: // So far, adding 1 to the hi of exp(2a) is exact.
		f, k := expParts(pair{mul(2, a), 0})
		hi, lo := mul(f.hi, twoTo(k)), mul(f.lo, twoTo(k))
		return math.Copysign(pair{hi - 1, lo}.over(pair{hi + 1, lo}), x)
	}
	return Tanh(x) // All its error is in a term below 2**-45.
}
