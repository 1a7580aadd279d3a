package fpmath

import "math"

const highHalf = highOne - highUnit

// asinRatio approximates (asin(x) - x) / x for z = x*x up to 1/4.
func asinRatio(z float64) float64 {
	p := z * poly(z, 0x1.5555555555555p-3, -0x1.4d61203eb6f7dp-2, 0x1.9c1550e884455p-3,
		-0x1.48228b5688f3bp-5, 0x1.9efe07501b288p-11, 0x1.23de10dfdf709p-15)
	return p / poly(z, 1, -0x1.33a271c8a2d4bp1, 0x1.02ae59c598ac8p1, -0x1.6066c1b8d0159p-1, 0x1.3b8c5b12e9282p-4)
}

// splitRoot writes root, the square root of z, as a head and the rest of the exact root.
func splitRoot(z, root float64) (first, rest float64) {
	first = head(root)
	return first, (z - mul(first, first)) / (root + first)
}

// Asin is StrictMath.asin.
func Asin(x float64) float64 {
	m := magnitude(x)
	switch {
	case math.Abs(x) == 1:
		return math.Copysign(halfPi, x)
	case m >= highOne:
		return invalid(x)
	case m < highTiny:
		return x
	case m < highHalf:
		return x + mul(x, asinRatio(x*x))
	}
	// asin(x) = π/2 - 2*asin(sqrt((1-x)/2))
	z := mul(1-math.Abs(x), 0.5)
	root, ratio := math.Sqrt(z), asinRatio(z)
	if m >= 0x3fef3333 { // 0.975
		return negateIf(x < 0, halfPi-(mul(2, root+mul(root, ratio))-halfPiLo))
	}
	first, rest := splitRoot(z, root)
	small := mul(2*root, ratio) - (halfPiLo - mul(2, rest))
	return negateIf(x < 0, quarterPi-(small-(quarterPi-mul(2, first))))
}

// Acos is StrictMath.acos.
func Acos(x float64) float64 {
	switch m := magnitude(x); {
	case x == 1:
		return 0
	case x == -1:
		return pi
	case m >= highOne:
		return invalid(x)
	case m <= 0x3c600000: // 2**-57
		return halfPi
	case m < highHalf:
		return halfPi - (x - (halfPiLo - mul(x, asinRatio(x*x))))
	}
	z := mul(1-math.Abs(x), 0.5)
	root := math.Sqrt(z)
	correction := mul(asinRatio(z), root)
	if x < 0 {
		return pi - mul(2, root+(correction-halfPiLo))
	}
	first, rest := splitRoot(z, root)
	return 2 * (first + (correction + rest))
}

// Atan is StrictMath.atan.
func Atan(x float64) float64 {
	// The argument is moved next to 1/2, 1, 3/2 or infinity, whose arc tangent is hi + lo.
	var hi, lo float64
	a := math.Abs(x)
	switch m := magnitude(x); {
	case math.IsNaN(x), m < 0x3e200000: // 2**-29
		return x
	case m < 0x3fdc0000: // 7/16
		return x - atanDeficit(x)
	case m < 0x3fe60000: // 11/16
		a, hi, lo = (mul(2, a)-1)/(2+a), 0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56
	case m < 0x3ff30000: // 19/16
		a, hi, lo = (a-1)/(a+1), quarterPi, halfPiLo/2
	case m < 0x40038000: // 39/16
		a, hi, lo = (a-1.5)/(1+mul(1.5, a)), 0x1.f730bd281f69bp-1, 0x1.007887af0cbbdp-56
	case m < 0x44100000: // 2**66
		a, hi, lo = -1/a, halfPi, halfPiLo
	default:
		return math.Copysign(halfPi, x)
	}
	return negateIf(x < 0, hi-((atanDeficit(a)-lo)-a))
}

// atanDeficit approximates x - atan(x) for x up to 7/16.
func atanDeficit(x float64) float64 {
	z := x * x
	w := z * z
	odd := mul(z, poly(w, 0x1.555555555550dp-2, 0x1.24924920083ffp-3, 0x1.745cdc54c206ep-4,
		0x1.10d66a0d03d51p-4, 0x1.97b4b24760debp-5, 0x1.0ad3ae322da11p-6))
	even := mul(w, poly(w, -0x1.999999998ebc4p-3, -0x1.c71c6fe231671p-4, -0x1.3b0f2af749a6dp-4,
		-0x1.dde2d52defd9ap-5, -0x1.2b4442c6a6c2fp-5))
	return mul(x, odd+even)
}

// Atan2 is StrictMath.atan2.
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return x + y
	}
	if x == 1 {
		return Atan(y)
	}
	var angle float64 // Between the x axis, on either side, and the point.
	switch exponent := (magnitude(y) - magnitude(x)) >> 20; {
	case y == 0:
	case math.IsInf(x, 0) && math.IsInf(y, 0):
		angle = quarterPi
	case x == 0, math.IsInf(y, 0):
		return math.Copysign(halfPi, y)
	case math.IsInf(x, 0), x < 0 && exponent < -60:
	case exponent > 60:
		angle = halfPi
	default:
		angle = Atan(math.Abs(y / x))
	}
	if math.Signbit(x) {
		angle = pi - (angle - 2*halfPiLo)
	}
	return math.Copysign(angle, y)
}
