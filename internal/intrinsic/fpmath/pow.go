package fpmath

import "math"

// Pow is StrictMath.pow.
func Pow(x, y float64) float64 { return power(x, y, powPositive) }

// power settles the sign and the special cases of x**y. What it leaves to positive has a finite
// base above zero, other than 1, and a finite exponent.
func power(x, y float64, positive func(x, y float64) float64) float64 {
	a := math.Abs(x)
	switch {
	case y == 0:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case y == 1:
		return x
	case y == -1:
		return 1 / x
	case y == 2:
		return x * x
	case y == 0.5 && !math.Signbit(x):
		return math.Sqrt(x)
	case math.IsInf(y, 0) && a == 1:
		return invalid(y)
	case math.IsInf(y, 0):
		return powOutOfRange(a, y)
	}
	integer := y == math.Trunc(y)
	negative := math.Signbit(x) && integer && math.Abs(y) < 0x1p53 && int64(y)&1 != 0
	switch {
	case a == 0 || math.IsInf(a, 0):
		return negateIf(negative, powOutOfRange(a, y))
	case x < 0 && !integer:
		return invalid(x)
	case a == 1:
		return negateIf(negative, 1)
	}
	return negateIf(negative, positive(a, y))
}

// powOutOfRange returns x**y where that is known to overflow or underflow.
func powOutOfRange(x, y float64) float64 {
	if (x > 1) == (y > 0) {
		return math.Inf(1)
	}
	return 0
}

// powPositive returns 2**(y * log2 x), carrying the exponent in two parts.
func powPositive(x, y float64) float64 {
	var logHi, logLo float64
	switch {
	case magnitude(y) <= 0x41e00000: // 2**31
		logHi, logLo = log2(x)
	case high(x) < highOne-1 || high(x) > highOne:
		return powOutOfRange(x, y)
	default:
		logHi, logLo = log2NearOne(x)
	}
	yHead := head(y)
	hi, lo := mul(yHead, logHi), mul(y-yHead, logHi)+mul(y, logLo)
	const overflowMargin = 8.0085662595372944372e-17 // 1024 - log2 of the least number that rounds to infinity.
	switch sum := lo + hi; {
	case sum > 1024, sum == 1024 && lo+overflowMargin > sum-hi:
		return math.Inf(1)
	case sum < -1075, sum == -1075 && lo <= sum-hi:
		return 0
	}
	return exp2(hi, lo)
}

// resplit writes x + y, where x is the larger, as a head and the rest.
func resplit(x, y float64) (hi, lo float64) {
	hi = head(x + y)
	return hi, y - (hi - x)
}

// log2NearOne returns the logarithm of an x within 2**-20 of 1.
func log2NearOne(x float64) (hi, lo float64) {
	f := x - 1
	deficit := f * f * (0.5 - mul(f, 1.0/3-mul(f, 0.25)))
	return resplit(mul(0x1.715476p0, f), mul(f, 0x1.4ae0bf85ddf44p-26)-mul(deficit, invLn2))
}

func log2(x float64) (hi, lo float64) {
	// Expand around 1 or 1.5, whichever is nearer.
	x, k := normalize(x)
	center, centerHi, centerLo, offset := 1.0, 0.0, 0.0, int32(0x80000)
	switch fraction := high(x) & highFrac; {
	case fraction >= 0xbb67a: // sqrt 3
		x, k = scaleNormal(x, -1), k+1
	case fraction > 0x3988e: // sqrt 1.5
		center, centerHi, centerLo, offset = 1.5, 0x1.2b8034p-1, 0x1.cfdeb43cfd006p-27, 0xc0000
	}

	// s = (x - center) / (x + center)
	difference, reciprocal := x-center, 1/(x+center)
	s := mul(difference, reciprocal)
	sumHi := fromHigh((high(x)>>1 | 0x20000000) + offset)
	sumLo := x - (sumHi - center)
	sHi := head(s)
	sLo := reciprocal * ((difference - mul(sHi, sumHi)) - mul(sHi, sumLo))

	// log(x/center) = 2/3 * s * (3 + s**2 + rest)
	z := s * s
	rest := mul(z*z, poly(z, 0x1.3333333333303p-1, 0x1.b6db6db6fabffp-2, 0x1.55555518f264dp-2,
		0x1.17460a91d4101p-2, 0x1.d864a93c9db65p-3, 0x1.a7e284a454eefp-3)) + mul(sLo, sHi+s)
	square := mul(sHi, sHi)
	factorHi := head(3 + square + rest)
	factorLo := rest - ((factorHi - 3) - square)
	productHi, productLo := resplit(mul(sHi, factorHi), mul(sLo, factorHi)+mul(factorLo, s))

	const c, cHi, cLo = 0x1.ec709dc3a03fdp-1, 0x1.ec709ep-1, -0x1.e2fe0145b01f5p-28 // 2 / (3 ln 2)
	scaledHi, scaledLo := mul(cHi, productHi), mul(cLo, productHi)+mul(productLo, c)+centerLo
	n := float64(k)
	hi = head(scaledHi + scaledLo + centerHi + n)
	return hi, scaledLo - (((hi - n) - centerHi) - scaledHi)
}

// exp2 returns 2**(hi+lo), which neither overflows nor rounds to zero.
func exp2(hi, lo float64) float64 {
	var k int32
	if sum := lo + hi; magnitude(sum) > highHalf {
		k = int32(math.Round(sum))
		hi -= float64(k)
	}
	hi, lo = resplit(hi, lo)
	u, v := mul(hi, 0x1.62e43p-1), mul(lo, 0x1.62e42fefa39efp-1)+mul(hi, -0x1.05c610ca86c39p-29) // Times ln 2.
	r := u + v
	lost := v - (r - u)
	c := expSeries(r)
	return scale(1-((r*c/(c-2)-(lost+mul(r, lost)))-r), k)
}

// Cbrt is StrictMath.cbrt.
func Cbrt(x float64) float64 {
	if x == 0 || magnitude(x) >= highInf {
		return x
	}
	// A third of the exponent gives 5 bits, a rational function 23, and a step of Newton's method the rest.
	a := math.Abs(x)
	t := fromHigh(high(a)/3 + 715094163)
	if high(a) < highUnit {
		scaled := a * 0x1p54
		t = withHigh(scaled, high(scaled)/3+696219795)
	}
	s := 0x1.15f15f15f15f1p-1 + mul(t*t/a, t)
	t *= 0x1.6db6db6db6db7p-2 + 0x1.9b6db6db6db6ep0/(s+0x1.6a0ea0ea0ea0fp0-0x1.691de2532c834p-1/s)
	t = fromHigh(high(t) + 1)
	r := a / (t * t)
	return math.Copysign(t+mul(t, (r-t)/(t+t+r)), x)
}

// Hypot is StrictMath.hypot.
func Hypot(x, y float64) float64 {
	if math.IsInf(x, 0) || math.IsInf(y, 0) {
		return math.Inf(1)
	}
	if math.IsNaN(x) || math.IsNaN(y) {
		return x + y
	}
	a, b := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	highA, highB := high(a), high(b)
	if b == 0 || highA-highB > 60*highUnit {
		return a + b
	}
	unit := 1.0
	switch {
	case highA > high(0x1p500):
		unit, highA, highB = 0x1p600, highA-600*highUnit, highB-600*highUnit
	case highB < highUnit:
		unit = 0x1p-1022 // The definition keeps the unscaled high words here.
	case highB < high(0x1p-500):
		unit, highA, highB = 0x1p-600, highA+600*highUnit, highB+600*highUnit
	}
	a, b = a/unit, b/unit
	difference := a - b
	if difference > b {
		aHi := fromHigh(highA)
		return unit * math.Sqrt(mul(aHi, aHi)+(mul(b, b)+mul(a-aHi, a+aHi)))
	}
	// a*a + b*b = 2*a*b + (a-b)**2
	twiceHi, bHi := fromHigh(highA+highUnit), fromHigh(highB)
	cross := mul(twiceHi, b-bHi) + mul(a+a-twiceHi, b)
	return unit * math.Sqrt(mul(twiceHi, bHi)+(mul(difference, difference)+cross))
}

// IEEERemainder is StrictMath.IEEEremainder. Its result is exact, so Go's agrees.
func IEEERemainder(x, y float64) float64 {
	if r := math.Remainder(x, y); !math.IsNaN(r) {
		return r
	}
	return invalid(x + y)
}
