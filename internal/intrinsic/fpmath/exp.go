package fpmath

import "math"

const (
	expOverflow  = 0x1.62e42fefa39efp9
	expUnderflow = -0x1.74910d52d3051p9
	invLn2       = 0x1.71547652b82fep0
	highHalfLn2  = 0x3fd62e42
	high22       = 0x40360000 // From 22 on, exp(-x) is lost beside exp(x).
)

// splitByLn2 writes x as k*ln 2 + hi - lo, with hi - lo within ln 2 / 2 of zero.
func splitByLn2(x float64) (k int32, hi, lo float64) {
	switch m := magnitude(x); {
	case m <= highHalfLn2:
		return 0, x, 0
	case m < 0x3ff0a2b2: // 1.5 ln 2
		k = int32(math.Copysign(1, x))
	default:
		k = int32(mul(invLn2, x) + math.Copysign(0.5, x))
	}
	return k, x - mul(float64(k), ln2Hi), mul(float64(k), ln2Lo)
}

// expSeries returns the c for which exp(x) = 1 + x + x*c/(2-c).
func expSeries(x float64) float64 {
	z := x * x
	return x - mul(z, poly(z, 0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14,
		-0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25))
}

// Exp is StrictMath.exp.
func Exp(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case x > expOverflow:
		return math.Inf(1)
	case x < expUnderflow:
		return 0
	case magnitude(x) < 0x3e300000: // 2**-28
		return 1 + x
	}
	k, hi, lo := splitByLn2(x)
	r := hi - lo
	c := expSeries(r)
	return scale(1-((lo-r*c/(2-c))-hi), k)
}

// scale multiplies x, which is near 1, by 2**k, rounding once if the result is subnormal.
func scale(x float64, k int32) float64 {
	if k >= -1021 {
		return scaleNormal(x, k)
	}
	return mul(scaleNormal(x, k+1000), 0x1p-1000)
}

// Expm1 is StrictMath.expm1.
func Expm1(x float64) float64 {
	switch m := magnitude(x); {
	case math.IsNaN(x), m < 0x3c900000: // 2**-54
		return x
	case x > expOverflow:
		return math.Inf(1)
	case x < 0 && m >= 0x4043687a: // 56 ln 2
		return -1
	}
	k, hi, lo := splitByLn2(x)
	r := hi - lo
	halfSquare := mul(r, 0.5*r)
	series := poly(halfSquare, 1, -0x1.11111111110f4p-5, 0x1.a01a019fe5585p-10, -0x1.4ce199eaadbb7p-14,
		0x1.0cfca86e65239p-18, -0x1.afdb76e09c32dp-23)
	t := 3 - mul(series, 0.5*r)
	e := mul(halfSquare, (series-t)/(6-mul(r, t)))
	if k == 0 {
		return r - (mul(r, e) - halfSquare)
	}
	lost := (hi - r) - lo
	e = (mul(r, e-lost) - lost) - halfSquare

	// The result is 2**k * (1 + r - e) - 1, summed in the order that loses least.
	switch {
	case k == -1:
		return mul(0.5, r-e) - 0.5
	case k == 1 && r < -0.25:
		return mul(-2, e-(r+0.5))
	case k == 1:
		return 1 + mul(2, r-e)
	case k < 0, k > 56:
		return scaleNormal(1-(e-r), k) - 1
	case k < 20:
		return scaleNormal((1-scaleNormal(1, -k))-(e-r), k)
	}
	return scaleNormal(r-(e+scaleNormal(1, -k))+1, k)
}

// halfExp returns exp(x)/2 for x of 22 or more, which is finite for a little longer than exp(x).
func halfExp(x float64) float64 {
	switch {
	case high(x) < high(expOverflow):
		return 0.5 * Exp(x)
	case x <= 0x1.633ce8fb9f87dp9:
		root := Exp(0.5 * x)
		return 0.5 * root * root
	}
	return x * math.Inf(1)
}

// Sinh is StrictMath.sinh.
func Sinh(x float64) float64 {
	m := magnitude(x)
	switch {
	case m < 0x3e300000: // 2**-28
		return x
	case m >= high22:
		return math.Copysign(halfExp(math.Abs(x)), x)
	}
	half, t := math.Copysign(0.5, x), Expm1(math.Abs(x))
	if m < highOne {
		return half * (mul(2, t) - t*t/(t+1))
	}
	return half * (t + t/(t+1))
}

// Cosh is StrictMath.cosh.
func Cosh(x float64) float64 {
	x = math.Abs(x)
	switch m := high(x); {
	case m <= highHalfLn2:
		t := Expm1(x)
		exp := 1 + t
		return 1 + t*t/(exp+exp)
	case m < high22:
		exp := Exp(x)
		return mul(0.5, exp) + 0.5/exp
	}
	return halfExp(x)
}

// Tanh is StrictMath.tanh.
func Tanh(x float64) float64 {
	switch m := magnitude(x); {
	case math.IsNaN(x), m < 0x3c800000: // 2**-55
		return x
	case m < highOne:
		t := Expm1(-2 * math.Abs(x))
		return math.Copysign(t/(t+2), x)
	case m < high22:
		return math.Copysign(1-2/(Expm1(2*math.Abs(x))+2), x)
	}
	return math.Copysign(1, x)
}
