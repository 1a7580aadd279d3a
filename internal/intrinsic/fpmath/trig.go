package fpmath

import "math"

// Sin is StrictMath.sin.
func Sin(x float64) float64 {
	switch m := magnitude(x); {
	case m <= highQuarterPi:
		return sinNearZero(x)
	case m >= highInf:
		return invalid(x)
	}
	return sinInQuadrant(reduce(x))
}

// Cos is StrictMath.cos.
func Cos(x float64) float64 {
	switch m := magnitude(x); {
	case m <= highQuarterPi:
		return cosKernel(x, 0)
	case m >= highInf:
		return invalid(x)
	}
	quadrant, r, tail := reduce(x)
	return sinInQuadrant(quadrant+1, r, tail)
}

// Tan is StrictMath.tan.
func Tan(x float64) float64 {
	switch m := magnitude(x); {
	case m <= highQuarterPi:
		return tanKernel(x, 0, false)
	case m >= highInf:
		return invalid(x)
	}
	quadrant, r, tail := reduce(x)
	return tanKernel(r, tail, quadrant&1 != 0)
}

// sinInQuadrant returns the sine of quadrant*π/2 + x + tail.
func sinInQuadrant(quadrant int32, x, tail float64) float64 {
	if quadrant&1 == 0 {
		return negateIf(quadrant&2 != 0, sinKernel(x, tail))
	}
	return negateIf(quadrant&2 != 0, cosKernel(x, tail))
}

const (
	highTiny = 0x3e400000            // 2**-27, below which the second term of a series is lost.
	sinCubic = -0x1.5555555555549p-3 // The coefficient of x**3.
)

// sinSeries returns the sine's terms from x**5 on, divided by x**5, for z = x*x.
func sinSeries(z float64) float64 {
	return poly(z, 0x1.111111110f8a6p-7, -0x1.a01a019c161d5p-13, 0x1.71de357b1fe7dp-19,
		-0x1.ae5e68a2b9cebp-26, 0x1.5d93a5acfd57cp-33)
}

func sinNearZero(x float64) float64 {
	if magnitude(x) < highTiny {
		return x
	}
	z := x * x
	return x + mul(z*x, sinCubic+mul(z, sinSeries(z)))
}

// The kernels take an angle x + tail of at most π/4.

func sinKernel(x, tail float64) float64 {
	if magnitude(x) < highTiny {
		return x
	}
	z := x * x
	cube := z * x
	return x - ((mul(z, mul(0.5, tail)-mul(cube, sinSeries(z))) - tail) - mul(cube, sinCubic))
}

func cosKernel(x, tail float64) float64 {
	m := magnitude(x)
	if m < highTiny {
		return 1
	}
	z := x * x
	series := z * poly(z, 0x1.555555555554cp-5, -0x1.6c16c16c15177p-10, 0x1.a01a019cb159p-16,
		-0x1.27e4f809c52adp-22, 0x1.1ee9ebdb4b1c4p-29, -0x1.8fae9be8838d4p-37)
	// Taking the same amount from 1 and from z/2 makes both differences exact.
	var shift float64
	switch {
	case m > 0x3fe90000: // 0.78125
		shift = 0.28125
	case m >= 0x3fd33333: // 0.3
		shift = fromHigh(m - 2*highUnit)
	}
	return (1 - shift) - ((mul(0.5, z) - shift) - (mul(z, series) - mul(x, tail)))
}

// tanKernel returns the tangent, or in an odd quadrant its negative reciprocal.
func tanKernel(x, tail float64, odd bool) float64 {
	m, negative := magnitude(x), x < 0
	if m < 0x3e300000 { // 2**-28
		if odd {
			return negativeReciprocal(x, tail)
		}
		return x
	}
	reflected := m >= 0x3fe59428 // From 0.6744 on, work with π/4 - |x|.
	if reflected {
		x, tail = (quarterPi-math.Abs(x))+(halfPiLo/2-negateIf(negative, tail)), 0
	}
	z := x * x
	w := z * z
	first := poly(w, 0x1.111111110fe7ap-3, 0x1.664f48406d637p-6, 0x1.d6d22c9560328p-9,
		0x1.344d8f2f26501p-11, 0x1.47e88a03792a6p-14, -0x1.375cbdb605373p-16)
	second := mul(z, poly(w, 0x1.ba1ba1bb341fep-5, 0x1.226e3e96e8493p-7, 0x1.7dbc8fee08315p-10,
		0x1.026f71a8d1068p-12, 0x1.2b80f32f0a7e9p-14, 0x1.b2a7074bf7ad4p-16))
	cube := z * x
	rest := tail + mul(z, mul(cube, first+second)+tail) + mul(0x1.5555555555563p-2, cube)
	tan := x + rest
	switch {
	case reflected:
		one := negateIf(odd, 1)
		return negateIf(negative, one-mul(2, x-(tan*tan/(tan+one)-rest)))
	case odd:
		return negativeReciprocal(x, rest)
	}
	return tan
}

// negativeReciprocal returns -1/(x + tail), refined to make up for the rounding of the sum.
func negativeReciprocal(x, tail float64) float64 {
	sum := x + tail
	sumHead, guess := head(sum), -1/sum
	guessHead := head(guess)
	return guessHead + mul(guess, (1+mul(guessHead, sumHead))+mul(guessHead, tail-(sumHead-x)))
}
